"""A contact sheet: labelled pictures side by side in one still image."""

from collections.abc import Sequence
from pathlib import Path

from ..base import limits
from ..base.boxes import Box, Cells
from ..base.drafts import Drafts, blaming
from ..base.errors import Error, option
from ..base.files import PathLike
from ..color.palette import TrueColorPalette
from ..color.pixels import channels_of
from ..color.themes import Theme
from ..draw.decorations.table import SHEET, Table
from ..draw.picture import Band, as_image
from ..draw.text import caption
from ..draw.text.font import OURS, Font
from .output import Saved


def write_contact_sheet(
    pictures: Sequence[tuple[Cells, str]],
    columns: int,
    theme: Theme,
    path: Path,
    drafts: Drafts,
    font: Font = OURS,
) -> Saved:
    """Write the draft of a PNG that shows some RGB pictures, each over its label."""
    labels = [label for _, label in pictures]
    height = max(len(rgb) for rgb, _ in pictures)
    width = max(caption.narrowest_width(labels, font), *(rgb.shape[1] for rgb, _ in pictures))
    (lines := caption.Lines(labels, width, font)).check()
    table = Table(
        width, [height] * -(-len(labels) // columns), labels, lines, columns, SHEET, theme
    )
    if not limits.fits(table.width, table.height):
        raise Error(
            f"{path}: would be {table.width:,}x{table.height:,} pixels;"
            f" lower {option('scale')} or show fewer steps"
        )
    sheet = table.image(TrueColorPalette())
    for slot, (rgb, _) in zip(table.slots, pictures, strict=True):
        channels_of(sheet)[*Box(slot.top, slot.left, *rgb.shape[:2]).slices, :3] = rgb
    with blaming(path):
        as_image([Band(sheet, 1)], None).save(draft := drafts.of(path), "PNG")
    return Saved(path, table.width, table.height, draft.stat().st_size, len(pictures), 0)


def check_sheet_path(path: PathLike) -> None:
    if Path(path).suffix.lower() != ".png":
        raise Error(f"{path}: a sheet is a .png file")
