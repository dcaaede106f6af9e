"""Steps, and the view that turns them into grids.

A grid has one small integer, a shade, for each cell. In true colour it has a pixel instead.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.changes import catch_up
from ..solvers import box

Box: TypeAlias = box.Box
Cells: TypeAlias = NDArray[np.uint8]
Shades: TypeAlias = NDArray[Any]  # Bytes, or in true colour pixels.
Facts: TypeAlias = Mapping[str, Any]
NOWHERE, EVERYWHERE = box.NOWHERE, box.EVERYWHERE


class Detail(NamedTuple):
    """What the player needs, beyond the shades, to explain a cell."""

    values: NDArray[Any]
    box: Box
    outside: int | None = None  # The value everywhere else, if there is one.
    is_previous_step: bool = False  # If so, a picture of that step can stand in for it.


class Sight(NamedTuple):
    """What a following camera asks of a step, which may be far too large to read whole."""

    box: Box  # Around what there is to follow.
    cell_near: Callable[[Box], Box]  # A cell of that, as near as can be to another.
    detail: Callable[[Box], Detail] | None = None  # The step's `detail`, for just a window.


class Step(NamedTuple):
    """A simulation at one time, with its cells still where they were computed."""

    number: int
    facts: Facts
    window: Callable[[Box, int], Shades]  # The shades in a box, with blocks of that side as one.
    background: int  # The shade of the margin.
    changed: Box = EVERYWHERE  # At most this differs from the step before.
    nanoseconds: int | None = None  # None for the animation's delay.
    detail: Detail | None = None
    marks: Callable[[Box, int], Cells] | None = None  # Like `window`, with a bit for each mark.
    shift: tuple[int, int] = (0, 0)  # How far a camera has moved the view.
    sight: Sight | None = None


class Grid(NamedTuple):
    """What is seen of a step, as a change to the grid before it.

    The first is whole, and so is any with a new background.
    """

    cells: Shades
    changed: Box  # Where those cells go; the view's top left is (0, 0).
    step: Step


class View(NamedTuple):
    """The cells that are drawn. All cropping and shrinking goes through here."""

    box: Box
    shrink: int = 1

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of its grids."""
        return -(-self.box.height // self.shrink), -(-self.box.width // self.shrink)

    def cell_at(self, row: int, column: int) -> tuple[int, int]:
        """The first true cell of one in a grid."""
        return self.box.top + row * self.shrink, self.box.left + column * self.shrink

    def blocks_of(self, region: Box) -> Box:
        """Where some true cells are in a grid."""
        return region.moved(-self.box.top, -self.box.left).in_blocks(self.shrink)

    def place_in(self, wider: "View") -> Box | None:
        """Where its grids lie in that view's, unless their blocks do not line up."""
        top, left = self.box.top - wider.box.top, self.box.left - wider.box.left
        if top % self.shrink or left % self.shrink:
            return None
        return Box(top // self.shrink, left // self.shrink, *self.shape)

    def watch(self, steps: Iterable[Step]) -> Iterator[Grid]:
        whole = Box(0, 0, *self.shape)
        shown, background = np.empty(0, np.uint8), None
        for step in steps:
            if step.background != background:
                shown, background, changed = step.window(*self).copy(), step.background, whole
            elif self.shrink > 1:
                changed = catch_up(shown, step.window(*self))
            elif (suspect := step.changed.overlap(self.box)).height:
                rows, columns = suspect.within(self.box)
                changed = catch_up(shown[rows, columns], step.window(suspect, 1))
                changed = changed.moved(rows.start, columns.start)
            else:
                changed = NOWHERE
            yield Grid(shown[changed.slices].copy(), changed, step)
