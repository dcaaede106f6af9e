"""A range of numbers cut into equal levels, and the same cut made on any device."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Cells
from ..base.errors import Error, option
from ..base.host import Array
from ..solvers import devices

LEVELS = 250  # The rest of the palette is left for a caption and the background.
NO_DATA_LEVEL = LEVELS + 1  # The code after that of a gap.

_CELLS_AT_A_TIME = 1 << 15  # So that temporary floats stay in the cache.
_MOST_PLAIN_DIGITS = 9


class Range(NamedTuple):
    low: float
    high: float
    clips: bool = False
    level_count: int = LEVELS

    @property
    def amounts(self) -> NDArray[np.float64]:
        """The number that each level stands for."""
        return np.linspace(self.low, self.high, self.level_count)

    def check(self, cells: NDArray[Any]) -> bool:
        """Refuse a number outside the range, unless it clips. Return whether all are finite."""
        numbers = as_numbers(cells)
        lowest, highest = numbers.min(), numbers.max()
        if not (are_finite := math.isfinite(lowest) and math.isfinite(highest)):
            if not (numbers := numbers[np.isfinite(numbers)]).size:
                return False
            lowest, highest = numbers.min(), numbers.max()
        if not self.clips:
            self._check_is_inside(lowest)
            self._check_is_inside(highest)
        return are_finite

    def levels(self, cells: NDArray[Any], may_lack_data: bool = False) -> Cells:
        """Return the nearest level to each number, which must have been checked.

        With `may_lack_data`, NaN gets `NO_DATA_LEVEL`, and so does infinity unless it is clipped.
        """
        flat, levels = as_numbers(cells).ravel(), np.empty(cells.size, np.uint8)
        may_be_outside = self.clips or not _roundings(self.low, self.high) <= {self.low, self.high}
        for start in range(0, cells.size, _CELLS_AT_A_TIME):
            part = flat[start : start + _CELLS_AT_A_TIME].astype(np.float64)
            if may_lack_data and not self.clips:
                part[np.isinf(part)] = np.nan
            if may_be_outside:
                part.clip(self.low, self.high, out=part)
            if self.low:
                part -= self.low
            part /= self.high - self.low
            part *= self.level_count - 1
            if may_lack_data:
                part[np.isnan(part)] = NO_DATA_LEVEL
            levels[start : start + _CELLS_AT_A_TIME] = np.rint(part, out=part)
        return levels.reshape(cells.shape)

    def levels_on_device_of(self, like: Array) -> Callable[[Array], Array]:
        """Return `levels` for parts of that array, as a function that runs on its device.

        Levels are defined in float64, which JAX lacks, so a device compares with a table instead.
        """
        if isinstance(like, np.ndarray) and like.dtype not in (bool, np.uint8):
            return self.levels
        tops = _greatest_of_each_level(self._replace(clips=True), devices.number_type(like))
        # The last lies outside the range.
        levels = self.levels(tops.astype(float).clip(self.low, self.high))
        return devices.staircase(tops, levels, like)

    def _check_is_inside(self, number: Any) -> None:
        """Refuse a number outside the range, unless it is an end as a narrower float has it."""
        is_rounded_end = number.dtype.kind == "f" and float(number) in _roundings(*self[:2])
        if not (is_rounded_end or self.low <= float(number) <= self.high):
            raise Error(
                f"{number!s} is outside the range {self.low:.15g} to {self.high:.15g};"
                f" {option('clip', True)} clips it"
            )


@lru_cache
def _roundings(low: float, high: float) -> set[float]:
    """Return those ends as float32, float16 and bfloat16 round them."""
    ends = np.array([low, high])
    with np.errstate(over="ignore"):
        singles, halves = ends.astype(np.float32), ends.astype(np.float16)
    bits = singles.view(np.uint32)
    brains = ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view(np.float32)  # Ties to even.
    return {*singles.tolist(), *halves.tolist(), *brains.tolist()}


def as_numbers(cells: NDArray[Any]) -> NDArray[Any]:
    return as_floats(cells.ravel().tolist()) if cells.dtype.kind == "U" else cells


def as_floats(cells: Sequence[Any]) -> NDArray[np.float64]:
    try:
        return np.fromiter(map(float, cells), np.float64, len(cells))
    except (TypeError, ValueError, OverflowError):
        raise Error("with a range, or among many numbers, every cell must be a number") from None


def spans(amounts: NDArray[np.float64], reach: float) -> list[tuple[str, str]]:
    """Return what lies within so many levels of each, rounded outwards to the digits that tell."""
    low, high = Decimal(str(amounts[0])), Decimal(str(amounts[-1]))
    level = (high - low) / (len(amounts) - 1)
    unit = Decimal(1).scaleb(level.adjusted() - 1)
    style = "f" if abs(unit.adjusted()) <= _MOST_PLAIN_DIGITS else "e"

    def edge(levels: float, outwards: Callable[[Decimal], int]) -> str:
        amount = min(high, max(low, low + level * Decimal(levels)))
        rounded = (outwards(amount / unit) * unit).normalize()
        return format(rounded, style) if rounded else "0"

    return [
        (edge(at - reach, math.floor), edge(at + reach, math.ceil)) for at in range(len(amounts))
    ]


def describe_means(amounts: NDArray[np.float64]) -> list[str]:
    """Describe each level of a block, which was rounded twice and so is known only roughly."""
    return [f"mean about {low} to {high}" for low, high in spans(amounts, reach=1)]


@lru_cache
def _greatest_of_each_level(span: Range, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Find the greatest value of that type in each level, by bisecting the type's bit patterns."""
    ends = (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    low, high = (np.full(span.level_count, end) for end in _sortable(np.array(ends, dtype), dtype))
    for _ in range(8 * dtype.itemsize):
        middle = (low >> 1) + (high >> 1) + ((low | high) & 1)
        numbers = _sortable(middle, dtype).view(dtype).astype(np.float64)
        fits = span.levels(numbers) <= np.arange(span.level_count)
        low, high = np.where(fits, middle, low), np.where(fits, high, middle - (middle > low))
    return np.unique(_sortable(low, dtype).view(dtype))


def _sortable(values: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Turn the bits of floats into integers that sort as the floats do, or those back into bits."""
    if dtype.kind != "f":
        return values
    bits = values.view(f"i{dtype.itemsize}")
    return np.where(bits < 0, bits ^ np.iinfo(bits.dtype).max, bits)
