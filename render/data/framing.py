"""Choosing which cells are in view, and how many of them are drawn as one."""

from ..base import limits
from ..base.boxes import NOWHERE, Box, View
from ..base.errors import Error, note, option
from ..options.groups import Framing

_SHRINK_ABOVE, SHRINK_TO = 2048, 1024  # Cells, then pixels, along the longer side.


def cropped(whole: Box, framing: Framing) -> Box:
    """Return the viewport, or else the whole canvas."""
    box = framing.viewport or whole
    if not box.overlap(whole).height:
        raise Error(
            f"{option('viewport')}: there is nothing to see there; the cells span {tuple(whole)}"
        )
    return box


def view_of_simulation(whole: Box, framing: Framing) -> View:
    """Return the view of a canvas that is known from the start."""
    box = cropped(whole, framing)
    side = max(box.height, box.width)
    # Whoever sets a scale wants cells of that size, for as long as a picture can hold them.
    too_large = (
        not limits.fits(box.width, box.height) if framing.has_scale else side > _SHRINK_ABOVE
    )
    if framing.shrink or not too_large:
        return View(box, framing.shrink or 1)
    note_shrink(box, shrink := -(-side // SHRINK_TO))
    return View(box, shrink)


def view_of_recording(canvas: Box, side: int, framing: Framing) -> View:
    """Return the view of a canvas, grown up and to the left to where its blocks start."""
    top, left = block_corner(framing)
    above, before = (canvas.top - top) % side, (canvas.left - left) % side
    box = Box(
        canvas.top - above, canvas.left - before, canvas.height + above, canvas.width + before
    )
    return View(box, side)


def block_side(extent: Box, framing: Framing) -> int:
    """Return the side of a recording's blocks, given the cells that it covers.

    One of our choosing is a power of two, so that steps stored in smaller blocks still line up.
    """
    canvas = framing.viewport or framing.bounds or extent
    longest, side = max(canvas.height, canvas.width), framing.shrink or 1
    if not (framing.shrink or limits.fits(canvas.width, canvas.height)):
        side = 1 << ((longest - 1) // SHRINK_TO).bit_length()
    blocks = view_of_recording(canvas, side, framing).grid
    if longest > limits.CANVAS_SIDE:
        advice = f"choose a {'smaller ' if framing.viewport else ''}viewport"
    elif not limits.fits(blocks.width, blocks.height):
        advice = f"choose a viewport or a greater {option('shrink')}"
    else:
        return side
    size = f"{canvas.height:,}x{canvas.width:,}"
    raise Error(f"the canvas covers {size} cells, past the limit; {advice}")


def block_corner(framing: Framing) -> tuple[int, int]:
    """Return where a recording's blocks start, which has to be known before its canvas is."""
    return (framing.viewport or framing.bounds or NOWHERE)[:2]


def note_shrink(box: Box, shrink: int) -> None:
    note(
        f"the view has {box.height:,} rows and {box.width:,} columns, so {shrink}x{shrink} cells"
        f" are drawn as one; see {option('shrink')} and {option('viewport')}"
    )


def step_caption(last: int) -> str:
    """Return the start of a default caption, padded so that what follows does not jump."""
    return f"step {{step:>{len(str(last))}}}/{{steps}}"
