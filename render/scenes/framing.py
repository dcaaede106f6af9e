"""The choices that every scene makes alike."""

from ..base import limits
from ..base.errors import Error, note, option
from ..model.grid import Box, View
from ..options.groups import Framing

_SHRINK_ABOVE, SHRINK_TO = 2048, 1024  # Cells, then pixels, along the longer side.


def cropped(whole: Box, framing: Framing) -> Box:
    box = framing.viewport or whole
    if not box.overlap(whole).height:
        raise Error(
            f"{option('viewport')}: there is nothing to see there; the cells span {tuple(whole)}"
        )
    return box


def view_of(whole: Box, framing: Framing) -> View:
    box = cropped(whole, framing)
    side = max(box.height, box.width)
    # Whoever sets a scale wants cells of that size, for as long as a picture can hold them.
    too_large = (
        not limits.fits(box.width, box.height) if framing.has_scale else side > _SHRINK_ABOVE
    )
    if framing.shrink or not too_large:
        return View(box, framing.shrink or 1)
    shrink = -(-side // SHRINK_TO)
    note_shrink(box, shrink)
    return View(box, shrink)


def note_shrink(box: Box, shrink: int) -> None:
    note(
        f"the view has {box.height:,} rows and {box.width:,} columns, so {shrink}x{shrink} cells"
        f" are drawn as one; see {option('shrink')} and {option('viewport')}"
    )


def step_caption(last: int) -> str:
    """Padded, so that what follows does not jump as the number grows."""
    return f"step {{step:>{len(str(last))}}}/{{steps}}"
