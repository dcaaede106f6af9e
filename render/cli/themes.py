"""`render themes`: draw both puzzles in each theme, on one sheet."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from ..api import day11, day20
from ..base.drafts import Drafts, not_ours
from ..base.files import as_path
from ..color.themes import DARK_AND_LIGHT, THEMES
from ..publish.contact_sheet import check_sheet_path, write_contact_sheet

_DEFAULT_OUTPUT = Path("outputs/themes.png")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE.png", help="default outputs/themes.png")


def execute(arguments: Namespace) -> int:
    path = _DEFAULT_OUTPUT if arguments.output is None else as_path(arguments.output)
    check_sheet_path(path)
    panels = []
    for pair in DARK_AND_LIGHT:
        for name, page in zip(pair, ("dark", "light"), strict=True):
            (cavern,) = day11(start=5, frames=5, scale=25, theme=name, no_caption=True)
            (trench,) = day20(start=50, scale=2, margin=5, theme=name, no_caption=True)
            panels.append((np.hstack([cavern, trench]), f"{name}, for {page} pages"))
    with Drafts() as drafts:
        saved = write_contact_sheet(panels, 2, THEMES["chalk"], path, drafts)
        if arguments.output is None and path.exists() and not _is_part_of(path, drafts.find(path)):
            raise not_ours(path, "name an output with -o")
    print(saved)
    return 0


def _is_part_of(path: Path, sheet: Path) -> bool:
    """Return whether the picture at `path` is the top of the sheet, so replacing it is safe."""
    with suppress(OSError), Image.open(path) as old, Image.open(sheet) as new:
        return np.array_equal(np.asarray(old), np.asarray(new)[: old.height])
    return False
