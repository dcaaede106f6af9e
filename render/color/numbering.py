"""Numbering the different values in a user's cells, quickly."""

import math
import numbers
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.computing import is_the_users
from ..base.errors import Error

NOTHING = 0  # The number of a cell that has no value.
NO_DATA = math.inf  # The one value that stands for NaN, infinity and masked cells.

_FEW_CELLS = 64  # For these, a Python loop beats the start-up of array calls.
_BYTE = 256


class UnnumberedError(Exception):
    """Its value is a float that is not whole, or is one more than there is room for."""


class Numbering(dict[Any, int]):
    """Each value's number, given out from 1 in the order in which they arrive."""

    def __init__(self, earlier: "Numbering | None" = None) -> None:
        super().__init__(earlier or {})
        self.known: tuple[Hashable, ...] = earlier.known if earlier else ()  # All but None.

    def __missing__(self, value: Any) -> int:
        if value is None:
            return self.setdefault(None, NOTHING)
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
            if math.isfinite(value) and not float(value).is_integer():
                raise UnnumberedError(value)
            # To Python, 1.0 is the key 1.
            value = int(float(value)) if math.isfinite(value) else NO_DATA
        if value not in self:
            if len(self.known) == limits.CATEGORIES:
                raise UnnumberedError(value)
            self.known += (value,)
        return self.setdefault(value, len(self.known))

    @property
    def dtype(self) -> type:
        return np.uint8 if len(self.known) < _BYTE else np.uint16

    def add(self, cells: NDArray[Any]) -> None:
        """Give a number to each value that has none yet, in sorted order."""
        if cells.dtype.kind == "f":
            self.of_each(cells.ravel()[:_FEW_CELLS].tolist())  # Most floats fail at once.
            cells = _integers_if_whole(cells)
        between = cells if cells.size <= _FEW_CELLS else _values_between_extremes(cells)
        if between is None or not self.keys() >= set(between.ravel().tolist()):
            self.of_each(distinct(cells).tolist())

    def of_array(self, cells: NDArray[Any]) -> NDArray[Any]:
        """Return the numbers of values that were added."""
        if cells.size <= _FEW_CELLS:
            found = list(map(self.__getitem__, cells.ravel().tolist()))
            return np.array(found, self.dtype).reshape(cells.shape)
        if cells.dtype.kind == "f":
            cells = _integers_if_whole(cells)
        if self.dtype != np.uint8 or (between := _values_between_extremes(cells)) is None:
            values = np.unique(cells)
            return self.of_each(values.tolist()).take(values.searchsorted(cells))
        table = bytes(self.get(value, NOTHING) for value in between.tolist()).ljust(_BYTE)
        return np.ndarray(cells.shape, np.uint8, _offsets(cells, between).translate(table))

    def of_each(self, cells: Sequence[Any]) -> NDArray[Any]:
        """Return the numbers of any Python objects, and number those that are new."""
        try:
            found = np.fromiter(map(self.__getitem__, cells), np.uint16, len(cells))
        except TypeError as error:
            if is_the_users(error):
                raise
            odd = next((cell for cell in cells if not isinstance(cell, Hashable)), ())
            cause = f"a cell holds a {type(odd).__name__}; expected rows and columns"
            raise Error(f"{cause}, or for colours an array") from None
        return found.astype(self.dtype)


def distinct(cells: NDArray[Any]) -> NDArray[Any]:
    """Return the values in an array, sorted, several times as fast as NumPy can if they are few."""
    if cells.size <= _FEW_CELLS:
        return np.array(sorted(set(cells.ravel().tolist())), cells.dtype)
    cells = _integers_if_whole(cells) if cells.dtype.kind == "f" else cells
    if (between := _values_between_extremes(cells)) is None:
        return np.unique(cells)
    found = {0, len(between) - 1}
    rest = _offsets(cells, between) if len(between) > 2 else b""
    while rest:
        found.update(rest[:_BYTE])
        rest = rest.translate(None, bytes(found))
    return between[sorted(found)]


def _values_between_extremes(cells: NDArray[Any]) -> NDArray[Any] | None:
    """Return every value from the least to the greatest, or None if a byte cannot count them."""
    if (codes := _as_integers(cells)) is None:
        return None
    low, high = int(codes.min()), int(codes.max())
    if high - low >= _BYTE:
        return None
    return np.array(range(low, high + 1), codes.dtype).view(cells.dtype)


def _as_integers(cells: NDArray[Any]) -> NDArray[Any] | None:
    """Return integers in the values' own bytes and order, if they have such a form."""
    if cells.dtype.kind in "ui":
        return cells
    if cells.dtype.kind == "b":
        return cells.view(np.uint8)
    return cells.view(np.uint32) if cells.dtype == "U1" else None


def _offsets(cells: NDArray[Any], between: NDArray[Any]) -> bytes:
    """Return each cell's place among the values between the extremes."""
    codes, least = _as_integers(cells), _as_integers(between[:1])
    assert codes is not None
    assert least is not None
    return (codes.astype(np.uint8) - least.astype(np.uint8)).tobytes()


def _integers_if_whole(floats: NDArray[Any]) -> NDArray[Any]:
    """Return floats as integers, which are quicker to number, if that changes none of them."""
    with np.errstate(invalid="ignore"):
        integers = floats.astype(np.int32)
    return integers if (integers == floats).all() else floats
