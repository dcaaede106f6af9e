"""`render themes`: both puzzles in each theme."""

from argparse import ArgumentParser, Namespace

import numpy as np

from ..api import day11, day20
from ..model.themes import DARK_AND_LIGHT, THEMES
from ..publish.montage import save_montage

_PAIRS_BY_DEFAULT = 3  # A released picture never changes, and this sheet was released with those.


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        default="outputs/themes.png",
        metavar="FILE.png",
        help="default %(default)s",
    )
    parser.add_argument("--all", action="store_true", help="every theme, not only the first six")


def execute(arguments: Namespace) -> int:
    panels = []
    for pair in DARK_AND_LIGHT if arguments.all else DARK_AND_LIGHT[:_PAIRS_BY_DEFAULT]:
        for name, page in zip(pair, ("dark", "light"), strict=True):
            (cavern,) = day11(start=5, frames=5, scale=25, theme=name, no_caption=True)
            (trench,) = day20(start=50, scale=2, margin=5, theme=name, no_caption=True)
            panels.append((np.hstack([cavern, trench]), f"{name}, for {page} pages"))
    print(save_montage(panels, 2, THEMES["chalk"], arguments.output))
    return 0
