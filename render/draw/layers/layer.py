"""What a layer does, and what it is given to draw with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import Cells
from ...color.colors import Color
from ...color.palette import Image, Palette
from ...color.scale import Codes
from ...color.themes import Theme
from ...data.source import Field, Step
from ..geometry import Geometry

# Draws the codes of some cells over the image of those cells, and returns it. The lowest layer gets
# an empty image. A mark also gets the image as it was before any mark. Results are cached, and the
# cells need not be neighbours, so each cell's pixels must depend on nothing but its own codes.
Brush: TypeAlias = Callable[[Codes, Image, Image], Image]


class Surface(NamedTuple):
    """What a panel's layers draw on, for one size of cell."""

    palette: Palette
    theme: Theme
    shape: str
    side: int  # Of a cell in the image. It is 1 if all is flat, and writers then enlarge it.
    colors_below: dict[Color, None]  # Those that lie under any marks. A layer adds its own.

    def entries(self, *colors: Color) -> Image:
        """Return what to write for each colour, and note that marks may lie over it."""
        self.colors_below.update(dict.fromkeys(colors))
        return self.palette.entries(*colors)

    def entries_of(self, rgb: Cells) -> Image:
        """Return what to write for an image's colours, as `entries` does."""
        entries = self.palette.entries_of(rgb)
        if self.palette.colors is not None:
            used = self.palette.colors[np.unique(entries)].tolist()
            self.colors_below.update(dict.fromkeys(map(tuple, used)))
        return entries

    def by_cell(self, image: Image) -> Image:
        """Return a view of an image by row of cells, column of cells, and then pixel."""
        side = self.side
        return image.reshape(len(image) // side, side, -1, side).swapaxes(1, 2)


class Chip(NamedTuple):
    color: Color
    label: str
    is_hollow: bool = False
    image: Callable[[int], Cells] | None = None  # Gives its RGBA, for a side in pixels.


class LegendItems(NamedTuple):
    values: Sequence[Chip] = ()
    is_ramp: bool = False  # If so, the values are in order, and are shown as a colour bar.
    name: str = ""  # Of the bar.
    marks: Sequence[Chip] = ()
    amounts: Sequence[
        float
    ] = ()  # The number that each value stands for, if the bar is of numbers.
    clips: tuple[bool, bool] = False, False  # Whether its ends stand for all beyond them too.


class Layer(ABC):
    """Gives each cell a code, and draws it. Above the lowest layer, code 0 draws nothing.

    A subclass sets `code_count`, and defines `codes`, `brush` and `describe`. Plays share one
    instance, so a layer that remembers anything must return a fresh copy from `for_one_play`.
    """

    code_count: int  # Codes run from 0 to one less than this.
    order = 0  # Of drawing: 0 for the grid, a history and text; 1 to 4 for marks.
    is_mark = False  # If so, its brush gets the unmarked image, and a camera leaves room around it.
    is_flat = False  # Whether it draws a square cell all in one colour.
    smallest_scale = 1
    preferred_scale = 1  # The default scale is at least this, unless the picture would be huge.
    art_side = 0  # If it has pixel art, the default scale is a multiple of this.
    covers_margin = False  # Whether it has codes there, other than its background.
    needs_every_step = False  # If so, `see` is called. A recording keeps them all for a history.
    alt_text = ""  # What it adds to the description of the picture.

    @abstractmethod
    def codes(self, step: Step, geometry: Geometry) -> Field:
        """Return the codes of a step that is drawn. Boxes are in the grid's rows and columns.

        `step.cells` has values as they are stored. The grid's `encoded` turns them into its codes.
        """

    @abstractmethod
    def brush(self, surface: Surface) -> Brush:
        """Return the function that draws its codes. All its colours must be asked for now."""

    @abstractmethod
    def describe(self, code: int, below: str, in_brief: bool) -> str:
        """Return what can be said of a cell with that code, given what the layers below say.

        A golden's message is brief, and the player's explanation is not.
        """

    def for_one_play(self) -> Self:
        """Return the layer for one play, which is a copy if it has anything to remember."""
        return self

    def see(self, step: Step) -> None:  # noqa: B027
        """Take note of each step, drawn or not, before `codes`. This needs `needs_every_step`."""

    def legend(self, items: LegendItems) -> LegendItems:
        """Return what the legend shows, given what the layers before it put there."""
        return items

    def filled(self, codes: Codes, background: int) -> NDArray[np.bool]:
        """Return which cells a camera should keep in view."""
        return np.not_equal(codes, background)


class MarkLayer(Layer):
    """The layer of one mark. Its code is 1 where the mark is, unless a subclass says more."""

    is_mark = True
    code_count = 2

    def __init__(self, name: str) -> None:
        self._name = name
        self.label = name  # What the legend, the player and a failed golden call it.

    def codes(self, step: Step, geometry: Geometry) -> Field:
        return step.marks[self._name]

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        return marked(below, self.label, in_brief) if code and self._name else below


def marked(words: str, mark: str, in_brief: bool) -> str:
    """Return what is said of a cell, with one more of its marks."""
    lead = ", marked " if in_brief else "\nmarked: "
    return f"{words}, {mark}" if lead in words else f"{words}{lead}{mark}"
