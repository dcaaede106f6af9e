"""What the layers that draw across cells share: shapes, images, lines and walls."""

import copy
from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import NOWHERE, Box, Cells, View
from ...color.palette import Image, Palette
from ...data.source import Field, Step
from ...data.things import Things
from ...options.marks import MarkStyle
from ..geometry import Geometry
from .layer import Layer, marked


class Drawing(NamedTuple):
    """What an overlay has on the stage in one picture."""

    # For each thing, the top, left, bottom and right of its pixels, and whatever else tells it.
    items: NDArray[np.float64]
    draw: Callable[[Image, Box], None]  # Draws on the image of a box of the stage.

    def changed_since(self, before: "Drawing | None") -> Box:
        """Return a box of pixels around all that differs."""
        items = self.items
        if before:
            count = min(len(items), len(before.items))
            differ = np.flatnonzero((items[:count] != before.items[:count]).any(axis=1))
            both = (
                each[rows]
                for each in (items, before.items)
                for rows in (differ, slice(count, None))
            )
            items = np.concatenate(list(both))
        if not len(items):
            return NOWHERE
        top, left = map(int, np.floor(items[:, :2].min(axis=0)))
        bottom, right = map(int, np.ceil(items[:, 2:4].max(axis=0)))
        return Box(top, left, bottom - top, right - left)


class Overlay(Layer):
    """A mark that is drawn in pixels, over all other layers. Its codes only say where it is.

    A subclass defines `drawing`, and a `brush` that asks for its colours and then draws nothing.
    """

    order = 4
    is_mark = True
    code_count = 2

    def __init__(self, name: str, style: MarkStyle, view: View) -> None:
        self._name, self._style, self._view = name, style, view

    @abstractmethod
    def drawing(self, step: Step, geometry: Geometry, palette: Palette) -> Drawing:
        """Return what it draws in a picture."""

    def sample(self, code: int, cell: int) -> Cells | None:
        """Return as RGBA what it draws in the middle of a cell with that code, if that is known."""
        return None

    def for_one_play(self) -> Self:
        return copy.copy(self)

    def codes(self, step: Step, geometry: Geometry) -> Field:
        return step.marks[self._name]

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        return marked(below, self._name, in_brief) if code and self._name else below

    def things_in(self, step: Step, geometry: Geometry) -> Things:
        """Return its things, in the rows and columns of the grid."""
        if (things := step.things.get(self._name)) is None:  # It is a mask.
            window = geometry.window
            return Things(np.argwhere(step.marks[self._name].read(window)) + window[:2])
        (top, left, _, _), shrink = self._view
        things = things.drawn_as(self._style).moved(-top, -left)
        return (
            things if shrink == 1 else things._replace(points=(things.points + 0.5) / shrink - 0.5)
        )
