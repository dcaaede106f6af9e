"""Users' values as what goes on the tape: a number for each symbol, a level, or a pixel."""

import copy
import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import Error, option
from ...model.pixels import with_colours_of
from ...options import values
from .forms import plain_values

LEVELS = 250  # In a range; the rest of the palette is left for a caption and the background.
NOTHING = 255  # Only a 256th symbol, whose number skips this, needs two bytes.
Numbers: TypeAlias = NDArray[Any]

_FEW_CELLS = 64  # For these, a Python loop beats the start-up of array calls.
_CELLS_AT_A_TIME = 1 << 15  # So that temporary floats stay in the cache.
_FEW_COLOURS = limits.COLOURS - 1  # The page is among them, and an ink may join them.


class Numbering(ABC):
    nothing: float = NOTHING  # The number of a cell that was given no value.
    step = 0  # The one being read.
    has_gaps = False  # Whether some cell is without a value.

    @property
    def dtype(self) -> type:
        """What holds every number so far."""
        return np.uint8

    @abstractmethod
    def admit(self, cells: NDArray[Any]) -> None:
        """Checks and notes the values, at less cost than numbering them."""

    @abstractmethod
    def of_array(self, cells: NDArray[Any]) -> Numbers:
        """For values that were admitted."""

    @abstractmethod
    def of_each(self, cells: Sequence[Any]) -> Numbers: ...

    def snapshot(self) -> Self:
        """A copy that later steps leave alone."""
        twin = copy.copy(self)
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin

    def of_background(self, value: Any) -> float:
        if value is None:  # Unlike a cell that is None, it leaves no gap by itself.
            return self.nothing
        number: float = self.of_each(plain_values([value])).item()
        return number


class Symbols(Numbering, dict[Any, int]):
    """Each value's number, given out in the order of their arrival."""

    def __init__(self) -> None:
        self.first_steps: dict[Hashable, int] = {}
        self.rarities: dict[int, int] = {}  # By number, for those that were shrunk as they came.

    @property
    def dtype(self) -> type:
        return np.uint16 if len(self.first_steps) == limits.COLOURS else np.uint8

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
            cause = f"a cell holds a {type(odd).__name__}; expected rows and columns"
            raise Error(f"{cause}, or for colours an array") from None

    def _numbered(self, cells: Sequence[Any]) -> Numbers:
        found = np.fromiter(map(self.__getitem__, cells), np.uint16, len(cells))
        return found.astype(self.dtype)


class _Amounts(Numbering):
    def of_each(self, cells: Sequence[Any]) -> Numbers:
        found: Numbers = np.full(len(cells), self.nothing, self.dtype)
        if present := [cell for cell in cells if cell is not None]:
            amounts = _floats(present)
            self.admit(amounts)
            places = [cell is not None for cell in cells] if len(present) < len(cells) else ...
            found[places] = self.of_array(amounts)
        self.has_gaps |= len(present) < len(cells)
        return found


class Levels(_Amounts):
    """A range, cut into so many equal parts."""

    def __init__(self, low: float, high: float, clips: bool = False, count: int = LEVELS) -> None:
        self.low, self.high, self.clips, self.count = low, high, clips, count

    def ends(self, dtype: np.dtype[Any]) -> tuple[float, float]:
        """What it admits, which takes in the ends as that type rounds them."""
        if self.clips:
            return -math.inf, math.inf
        if dtype.kind != "f" or max(-self.low, self.high) > float(np.finfo(dtype).max):
            return self.low, self.high
        low, high = np.array([self.low, self.high], dtype).tolist()
        return min(low, self.low), max(high, self.high)

    def admit(self, cells: NDArray[Any]) -> None:
        (lowest, highest), (low, high) = _extremes(cells), self.ends(cells.dtype)
        if float(lowest) < low or float(highest) > high:
            outside = lowest if float(lowest) < low else highest
            raise Error(
                f"{outside!s} is outside the range {self.low:.15g} to {self.high:.15g};"
                f" {option('clip', True)} clips it"
            )

    def of_array(self, cells: NDArray[Any]) -> Numbers:
        flat, levels = _amounts(cells).ravel(), np.empty(cells.size, np.uint8)
        may_be_outside = self.ends(flat.dtype) != (self.low, self.high)
        for start in range(0, cells.size, _CELLS_AT_A_TIME):
            part = flat[start : start + _CELLS_AT_A_TIME].astype(np.float64)
            if may_be_outside:
                part.clip(self.low, self.high, out=part)
            part -= self.low
            part /= self.high - self.low
            part *= self.count - 1
            levels[start : start + _CELLS_AT_A_TIME] = np.rint(part, out=part)
        return levels.reshape(cells.shape)


class Floats(_Amounts):
    """The values themselves, since their range is known only at the end."""

    nothing = math.nan

    @property
    def dtype(self) -> type:
        return np.float64

    def admit(self, cells: NDArray[Any]) -> None:
        if not np.isfinite(_extremes(cells)).all():
            raise Error(f"a cell is infinite; give {option('range')} two numbers, and clip")

    def of_array(self, cells: NDArray[Any]) -> Numbers:
        amounts = _amounts(cells)
        return amounts.astype(np.promote_types(amounts.dtype, np.float32)).reshape(cells.shape)


class TrueColour(Numbering):
    """True colour: RGBA bytes as one number, which is 0 wherever alpha is."""

    nothing = 0

    def __init__(self, levels: Levels | None) -> None:
        """`levels` turns channels into bytes."""
        self.levels = levels
        self.colours: Numbers | None = np.zeros(1, np.uint32)  # Until they are too many.

    @property
    def dtype(self) -> type:
        return np.uint32

    def packed(self, channels: NDArray[Any]) -> Numbers:
        """From rows, columns and 3 or 4 channels."""
        if channels.dtype != np.uint8:
            channels = self._as_bytes(channels)
        rgba = np.full((*channels.shape[:2], 4), 255, np.uint8)
        for channel in range(channels.shape[2]):  # Several times as fast as one assignment.
            rgba[..., channel] = channels[..., channel]
        pixels = rgba.view(np.uint32)[..., 0]
        return pixels if channels.shape[2] == 3 else pixels * (rgba[..., 3] > 0)

    def bytes_of(self, channels: NDArray[Any]) -> NDArray[np.uint8]:
        return channels if channels.dtype == np.uint8 else self._as_bytes(channels)

    def _as_bytes(self, channels: NDArray[Any]) -> NDArray[np.uint8]:
        if self.levels:
            self.levels.admit(channels)
            return self.levels.of_array(channels)
        if channels.dtype.kind == "b":
            return np.where(channels, np.uint8(255), np.uint8(0))
        if channels.dtype.kind not in "iu" or channels.min() < 0 or channels.max() > 255:
            example = option("range", (0, 1))
            raise Error(
                f"colours that are not 0 to 255 as integers need a range, such as {example}"
            )
        return channels.astype(np.uint8)

    def admit(self, cells: NDArray[Any]) -> None:
        """Every pixel is a colour."""

    def of_array(self, cells: NDArray[Any]) -> Numbers:
        if self.colours is not None:
            self.colours = with_colours_of(cells, self.colours, _FEW_COLOURS)
        return cells

    def of_each(self, cells: Sequence[Any]) -> Numbers:
        row = np.array([list(map(values.colour, cells))], np.uint8)
        return self.of_array(self.packed(row)).ravel()


def _codes(cells: NDArray[Any]) -> NDArray[Any]:
    """Integers in the values' own bytes and order; longer strings give a span that is too wide."""
    if cells.dtype.kind in "ui":
        return cells
    if cells.dtype.kind == "b":
        return cells.view(np.uint8)
    return cells.view(np.uint32) if cells.dtype == "U1" else np.array([0, limits.COLOURS])


def _offsets(codes: NDArray[Any], low: int) -> bytes:
    return (codes.astype(np.uint8) - np.uint8(low % 256)).tobytes()


def _extremes(cells: NDArray[Any]) -> tuple[Any, Any]:
    amounts = _amounts(cells)
    if math.isnan(lowest := amounts.min()):
        raise _float_error(is_nan=True)
    return lowest, amounts.max()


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
    examples = f"{option('range', (0, 1))} or {option('range', 'auto')}"
    return Error(f"floats need a range, such as {examples}")
