"""Still figures: labelled pictures, side by side."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..base import limits
from ..base.drafts import Drafts, blaming
from ..base.errors import Error, option
from ..base.files import PathLike
from ..drawing import caption
from ..drawing.font import OURS, Font
from ..model.colour import mix
from ..model.grid import Box, Cells
from ..model.themes import Theme
from .output import Saved

_GAP = 12


def draft_montage(
    panels: Sequence[tuple[Cells, str]],
    columns: int,
    theme: Theme,
    path: Path,
    drafts: Drafts,
    font: Font = OURS,
) -> Saved:
    """Each panel is an RGB picture and its label."""
    from PIL import Image

    labels = [label for _, label in panels]
    height = max(len(picture) for picture, _ in panels)
    width = max(caption.narrowest_width(labels, font), *(picture.shape[1] for picture, _ in panels))
    strip = caption.Lines(labels, width, font)
    if strip.refusal:
        raise Error(strip.refusal)
    across, down = width + _GAP, height + strip.height + _GAP
    size = _GAP + across * min(columns, len(panels)), _GAP + down * -(-len(panels) // columns)
    if not limits.fits(*size):
        raise Error(
            f"{path}: would be {size[0]:,}x{size[1]:,} pixels;"
            f" lower {option('scale')} or show fewer steps"
        )
    sheet = Image.new("RGB", size, mix(theme.page, theme.ink, 20))
    inks = np.array([theme.page, theme.ink], np.uint8)
    for number, (picture, label) in enumerate(panels):
        left, top = _GAP + number % columns * across, _GAP + number // columns * down
        sheet.paste(theme.page, (left, top, left + width, top + height))
        sheet.paste(Image.fromarray(picture), (left, top))
        dots = strip.dots(label)
        letters = strip.enlarged(dots, Box(0, 0, *dots.shape), inks)
        sheet.paste(Image.fromarray(letters), (left, top + height))
    with blaming(path):
        sheet.save(draft := drafts.of(path), "PNG")
    return Saved(path, *size, draft.stat().st_size, len(panels), 0)


def room_for_each(width: int, columns: int) -> int:
    """The widest that pictures and their labels may be, in a montage of that width."""
    return (width - _GAP) // columns - _GAP


def check_sheet_path(path: PathLike) -> None:
    if Path(path).suffix.lower() != ".png":
        raise Error(f"{path}: a sheet is a .png file")
