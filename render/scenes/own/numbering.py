"""Users' values as small numbers: each its own, or levels of a range."""

import math
import numbers
from collections.abc import Hashable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import Error, option
from .forms import plain_values

LEVELS = 250  # In a range; the rest of the palette is left for a caption and the background.
# The number of a cell that was given no value. Only a 256th value, which skips it, needs two bytes.
NOTHING = 255
Numbers: TypeAlias = NDArray[np.uint8 | np.uint16]

_FEW_CELLS = 64  # For these, a Python loop beats the start-up of array calls.
_CELLS_AT_A_TIME = 1 << 15  # So that temporary floats stay in the cache.


class Numbering(Protocol):
    step: int  # The one being read.
    has_gaps: bool  # Whether some cell was None.

    def admit(self, cells: NDArray[Any]) -> None:
        """Checks and notes the values, at less cost than numbering them."""

    def of_array(self, cells: NDArray[Any]) -> Numbers:
        """For values that were admitted."""

    def of_each(self, cells: Sequence[Any]) -> Numbers: ...


class Symbols(dict[Any, int]):
    """Each value's number, given out in the order of their arrival."""

    def __init__(self) -> None:
        self.step, self.has_gaps = 0, False
        self.first_steps: dict[Hashable, int] = {}

    def __missing__(self, value: Any) -> int:
        if value is None:
            self.has_gaps = True
            return self.setdefault(None, NOTHING)
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
            if not float(value).is_integer():
                raise _float_error(math.isnan(value))
            value = int(float(value))  # To Python, 1.0 is the key 1.
        if (count := len(self.first_steps)) == limits.COLOURS:
            raise Error(f"more than {limits.COLOURS} colours are needed; give numbers a range")
        self.first_steps.setdefault(value, self.step)
        return self.setdefault(value, count + (count == NOTHING))

    def admit(self, cells: NDArray[Any]) -> None:
        if cells.dtype.kind == "f":
            raise _float_error(bool(np.isnan(cells).any()))
        if cells.size > _FEW_CELLS or not self.keys() >= set(cells.ravel().tolist()):
            self._numbered(self._unseen(cells).tolist())

    def _unseen(self, cells: NDArray[Any]) -> NDArray[Any]:
        """At least the values that have no number yet, sorted."""
        codes = _codes(cells)
        low, high = int(codes.min()), int(codes.max())
        if high - low >= limits.COLOURS:
            return np.unique(cells)
        between = np.array(range(low, high + 1), codes.dtype).view(cells.dtype)
        seen = bytes(at for at, value in enumerate(between.tolist()) if value in self)
        if len(seen) == len(between):
            return between[:0]
        others = _offsets(codes, low).translate(None, seen)
        return between[np.flatnonzero(np.bincount(np.frombuffer(others, np.uint8)))]

    def of_array(self, cells: NDArray[Any]) -> Numbers:
        if cells.size <= _FEW_CELLS:
            return self._numbered(cells.ravel().tolist()).reshape(cells.shape)
        codes = _codes(cells)
        low, high = int(codes.min()), int(codes.max())
        if high - low >= limits.COLOURS or len(self.first_steps) == limits.COLOURS:
            distinct = np.unique(cells)
            return self._numbered(distinct.tolist()).take(distinct.searchsorted(cells))
        between = np.array(range(low, high + 1), codes.dtype).view(cells.dtype)
        table = bytes(self.get(value, 0) for value in between.tolist()).ljust(limits.COLOURS)
        return np.ndarray(cells.shape, np.uint8, _offsets(codes, low).translate(table))

    def of_each(self, cells: Sequence[Any]) -> Numbers:
        try:
            return self._numbered(cells)
        except TypeError:
            odd = next(cell for cell in cells if not _is_hashable(cell))
            raise Error(
                f"a cell holds a {type(odd).__name__}; expected rows and columns only"
            ) from None

    def _numbered(self, cells: Sequence[Any]) -> Numbers:
        found = np.fromiter(map(self.__getitem__, cells), np.uint16, len(cells))
        return found if len(self.first_steps) == limits.COLOURS else found.astype(np.uint8)


class Levels:
    def __init__(self, low: float, high: float) -> None:
        self.step, self.has_gaps = 0, False
        self.low, self.high = low, high

    def admit(self, cells: NDArray[Any]) -> None:
        cells = _amounts(cells)
        lowest, highest = float(cells.min()), float(cells.max())
        if math.isnan(lowest):
            raise _float_error(is_nan=True)
        if lowest < self.low or highest > self.high:
            outside = lowest if lowest < self.low else highest
            raise Error(f"{outside} is outside the range {self.low:g} to {self.high:g}")

    def of_array(self, cells: NDArray[Any]) -> Numbers:
        flat, levels = _amounts(cells).ravel(), np.empty(cells.size, np.uint8)
        for start in range(0, cells.size, _CELLS_AT_A_TIME):
            part = flat[start : start + _CELLS_AT_A_TIME].astype(np.float64)
            part -= self.low
            part /= self.high - self.low
            part *= LEVELS - 1
            levels[start : start + _CELLS_AT_A_TIME] = np.rint(part, out=part)
        return levels.reshape(cells.shape)

    def of_each(self, cells: Sequence[Any]) -> Numbers:
        levels = np.full(len(cells), NOTHING, np.uint8)
        if present := [cell for cell in cells if cell is not None]:
            amounts = _floats(present)
            self.admit(amounts)
            places = [cell is not None for cell in cells] if len(present) < len(cells) else ...
            levels[places] = self.of_array(amounts)
        self.has_gaps |= len(present) < len(cells)
        return levels


def number_of(background: Any, numbering: Numbering) -> int:
    if background is None:  # Unlike a cell that is None, it leaves no gap by itself.
        return NOTHING
    return int(numbering.of_each(plain_values([background]))[0])


def _codes(cells: NDArray[Any]) -> NDArray[Any]:
    """Integers in the values' own bytes and order; longer strings give a span that is too wide."""
    if cells.dtype.kind in "ui":
        return cells
    if cells.dtype.kind == "b":
        return cells.view(np.uint8)
    return cells.view(np.uint32) if cells.dtype == "U1" else np.array([0, limits.COLOURS])


def _offsets(codes: NDArray[Any], low: int) -> bytes:
    return (codes.astype(np.uint8) - np.uint8(low % 256)).tobytes()


def _amounts(cells: NDArray[Any]) -> NDArray[Any]:
    return _floats(cells.ravel().tolist()) if cells.dtype.kind == "U" else cells


def _floats(cells: Sequence[Any]) -> NDArray[np.float64]:
    try:
        return np.fromiter(map(float, cells), np.float64, len(cells))
    except (TypeError, ValueError, OverflowError):
        raise Error("with a range, every cell must be a number") from None


def _is_hashable(cell: object) -> bool:
    try:
        hash(cell)
    except TypeError:
        return False
    return True


def _float_error(is_nan: bool) -> Error:
    if is_nan:
        return Error("a cell is NaN")
    return Error(f"floats need a range, such as {option('range', (0, 1))}")
