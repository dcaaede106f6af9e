"""What the layers that draw across cells share: shapes, images, lines and walls."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import NOWHERE, Box, Cells, View
from ...base.errors import Error
from ...color.palette import Image, Palette
from ...data.source import Source, Step
from ...data.things import Things
from ...options.marks import MarkStyle
from ..geometry import Geometry
from .layer import Brush, MarkLayer, Surface


class Drawing(NamedTuple):
    """What an overlay has on the stage in one picture."""

    boxes: NDArray[Any]  # For each thing, the top, left, bottom and right of its pixels.
    looks: NDArray[Any]  # For each thing, a row of numbers that differs if its pixels do.
    draw: Callable[[Image, Box], None]  # Draws on the image of a box of the stage.

    def changed_since(self, before: "Drawing | None") -> Box:
        """Return a box of pixels around all that differs."""
        boxes = self.boxes
        if before:
            count = min(len(boxes), len(before.boxes))
            differs = (boxes[:count] != before.boxes[:count]).any(axis=1)
            differs |= (self.looks[:count] != before.looks[:count]).any(axis=1)
            same = np.flatnonzero(~differs)
            boxes = np.concatenate([np.delete(each, same, 0) for each in (boxes, before.boxes)])
        if not len(boxes):
            return NOWHERE
        top, left = map(int, np.floor(boxes[:, :2].min(axis=0)))
        bottom, right = map(int, np.ceil(boxes[:, 2:].max(axis=0)))
        return Box(top, left, bottom - top, right - left)


class Overlay(MarkLayer):
    """A mark that is drawn in pixels, over all other layers. Its codes only say where it is."""

    order = 4

    def __init__(self, name: str, style: MarkStyle, view: View) -> None:
        super().__init__(name)
        self._style, self._view = style, view

    @abstractmethod
    def reserve_colors(self, palette: Palette, cell: int) -> None:
        """Ask for every colour that it may draw on cells of that size."""

    @abstractmethod
    def drawing(self, step: Step, geometry: Geometry, palette: Palette) -> Drawing:
        """Return what it draws in a picture."""

    def sample(self, code: int, cell: int) -> Cells | None:
        """Return as RGBA what it draws in the middle of a cell with that code, if that is known."""
        return None

    def for_one_play(self) -> Self:
        return copy.copy(self)

    def brush(self, surface: Surface) -> Brush:
        self.reserve_colors(surface.palette, surface.side)
        return lambda codes, image, unmarked: image

    def all_things(self, source: Source) -> Iterator[Things]:
        """Yield its things in each drawn step, and refuse any that its style cannot draw."""
        for number, things in source.things_of(self._name):
            try:
                yield things.suited_to(self._style)
            except Error as error:
                raise Error(f"step {number}: the mark {self._name!r}: {error}") from None

    def things_in(self, step: Step, geometry: Geometry) -> Things:
        """Return its things, in the rows and columns of the grid."""
        if (things := step.things.get(self._name)) is None:  # It is a mask.
            window = geometry.window
            return Things(np.argwhere(step.marks[self._name].read(window)) + window[:2])
        (top, left, _, _), shrink = self._view
        things = things.suited_to(self._style).moved(-top, -left)
        return (
            things if shrink == 1 else things._replace(points=(things.points + 0.5) / shrink - 0.5)
        )
