"""How far a user's steps are shrunk, and playing them so."""

from collections.abc import Callable, Iterator

import numpy as np

from ...base import limits
from ...base.errors import Error, option
from ...model.grid import Box, Shades, Step, View
from ...model.schedule import Schedule
from ...model.tape import Tape
from ...options.groups import Framing
from ..framing import SHRINK_TO
from .blends import Blend
from .blocks import Blocks, whole_steps
from .numbering import Numbers


def side_for(covered: Box, framing: Framing) -> int:
    """Of the blocks. One of our choosing is a power of two, so that it can grow with the canvas."""
    canvas = framing.viewport or framing.bounds or covered
    longest, side = max(canvas.height, canvas.width), framing.shrink or 1
    if not (framing.shrink or limits.fits(canvas.width, canvas.height)):
        side = 1 << ((longest - 1) // SHRINK_TO).bit_length()
    blocks = _from_corner(canvas, framing).in_blocks(side)
    if longest > limits.CANVAS_SIDE:
        advice = f"choose a {'smaller ' if framing.viewport else ''}viewport"
    elif not limits.fits(blocks.width, blocks.height):
        advice = f"choose a viewport or a greater {option('shrink')}"
    else:
        return side
    size = f"{canvas.height:,}x{canvas.width:,}"
    raise Error(f"the canvas covers {size} cells, past the limit; {advice}")


def corner_of(framing: Framing) -> tuple[int, int]:
    """Where blocks start. It has to be known before the canvas is."""
    return (framing.viewport or framing.bounds or Box(0, 0, 0, 0))[:2]


def _from_corner(box: Box, framing: Framing) -> Box:
    top, left = corner_of(framing)
    return box.moved(-top, -left)


class Shrunk:
    """A tape, seen in blocks."""

    def __init__(self, tape: Tape, blend: Blend, canvas: Box, side: int, framing: Framing) -> None:
        self._tape, self.blend, self._framing = tape, blend, framing
        self._canvas = top, left, height, width = _from_corner(canvas, framing)
        above, before = top % side, left % side
        box = Box(canvas.top - above, canvas.left - before, height + above, width + before)
        self.view = View(box, side)

    def play(self, wanted: Schedule, shades: Callable[[Numbers], Shades]) -> Iterator[Step]:
        grid: Shades = np.empty(0)
        blend = self.blend.afresh()

        def window(box: Box, shrink: int) -> Shades:
            return grid

        for (number, facts, stored, nanoseconds), edit in whole_steps(self._tape, wanted):
            places = None if edit.places is None else edit.places - corner_of(self._framing)
            edit = edit._replace(box=_from_corner(edit.box, self._framing), places=places)
            background: Numbers = np.array([stored], self.blend.dtype)
            seen = Blocks(edit, background, self._canvas, self.view.shrink)
            grid = shades(blend.of_blocks(seen))
            margin = shades(self.blend.of_background(background))[0]
            yield Step(number, facts, window, margin, nanoseconds=nanoseconds)
