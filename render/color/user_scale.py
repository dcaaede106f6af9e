"""The colour scales for users' steps, which learn the values as they come."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..base.errors import Error
from ..base.host import Array, plain_values
from ..solvers import devices
from .choice import ColorChoice
from .colors import Color
from .ranges import Range
from .scale import GAP, MISSING, CellStyle, ColorScale, Values


class OutgrownError(Error):
    """A step holds values that its scale cannot store, but that this wider one can."""

    def __init__(self, wider: "UserScale") -> None:
        super().__init__()
        self.wider = wider


class Drawn(NamedTuple):
    """What is known of the steps that are drawn, once a recording has ended."""

    choice: ColorChoice | None
    side: int  # Of the blocks that are drawn as one.
    categories: frozenset[int] | None  # The stored values that they hold; None for all.
    is_text: bool  # Whether cells are drawn as their characters.
    has_gaps: bool  # Whether any cell of the canvas has no value.
    has_holes: bool  # Whether they are dicts, of which one leaves out some of the canvas.
    range: Range | Literal["auto", "robust"] | None
    needs_exact_values: bool  # Whether numbers are written in cells, or have colours of their own.
    pictured: Sequence[float]  # The numbers that have a shape or an image.
    may_be_boards: bool  # Whether nothing says that arrays with channels hold colours.
    # Plays them with a scale, and yields the values in view that each changes, and its background.
    replay: Callable[[ColorScale], Iterator[tuple[Values, Any]]]
    sample: Callable[[ColorScale], Values]  # All their cells, or a fair million of them.


class UserScale(ColorScale):
    """A scale that first turns a user's cells into values to store, and then is `fitted` to them.

    One that reading can change returns a copy from `for_next_step`.
    """

    nothing: float  # The value that is stored for a cell that has none.
    has_categories = False
    side = 1

    def __init__(self, choice: ColorChoice | None) -> None:
        self.choice = choice

    def for_next_step(self) -> Self:
        """Return a scale to read a step with, so that this one stays as it is."""
        return self

    def clipping(self) -> Self:
        """Return the scale that clips a number outside its range, instead of refusing it."""
        return self

    @abstractmethod
    def check(self, cells: NDArray[Any]) -> None:
        """Learn these cells' values, or refuse them, at less cost than storing them."""

    @abstractmethod
    def values_of(self, cells: NDArray[Any]) -> Values:
        """Return the values to store for cells that were checked."""

    @abstractmethod
    def values_of_objects(self, cells: Sequence[Any]) -> Values:
        """Check a list of Python objects, and return the values to store."""

    @abstractmethod
    def values_of_blocks(self, cells: Array, box: Box, side: int) -> Values:
        """Return a value for each block of an array that was checked, worked out on its device.

        The array covers `box`, and blocks start at (0, 0).
        """

    def value_of_background(self, value: Any) -> Any:
        return (
            self.nothing if value is None else self.values_of_objects(plain_values([value])).item()
        )

    def survey(self, cells: Array) -> frozenset[int] | None:
        """Check a whole array where it lives, and return its categories, if this scale has any.

        Return None if it has NaN or infinity, and so must be read cell by cell on the host.
        """
        is_here = isinstance(cells, np.ndarray)
        for part in devices.in_bands(cells) if is_here else [devices.extremes(cells)]:
            if part.dtype.kind == "f" and not np.isfinite(part).all():
                return None
            self.check(part)
        return frozenset()

    def categories_in(self, values: Values) -> frozenset[int]:
        """Return the categories among some stored values, if this scale has any."""
        return frozenset()

    def fitted(self, drawn: Drawn) -> ColorScale:
        """Return the scale that draws those steps."""
        scale = copy.copy(self)
        scale.choice, scale.side = drawn.choice, drawn.side
        return scale._fit(drawn)

    def _fit(self, drawn: Drawn) -> ColorScale:
        return self


def labelled_styles(
    colors: Iterable[Color], labels: Iterable[str], explanations: Iterable[str], page: Color
) -> list[CellStyle]:
    return [
        CellStyle(color, page, label=label, meaning=repr(label), explanation=explanation)
        for color, label, explanation in zip(colors, labels, explanations, strict=True)
    ]


def style_of_nothing(page: Color) -> CellStyle:
    return CellStyle(page, page, meaning=GAP)


def style_of_no_data(color: Color, page: Color) -> CellStyle:
    return CellStyle(color, page, meaning=MISSING)
