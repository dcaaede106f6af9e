"""Our rules for values, restated as tables in a step's own type, which any device can follow.

Levels are defined in float64, which JAX lacks. Comparisons with a table need no arithmetic.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...model.grid import Cells
from ...solvers import devices
from .forms import Array
from .numbering import Floats, Levels, Numbering, Symbols, TrueColour


def known_values(numbering: Numbering, cells: Array) -> devices.Span | NDArray[Any] | None:
    """Those of the array's type that would be admitted and bring nothing new, if there are any."""
    dtype = devices.number_type(cells)
    if isinstance(numbering, Symbols):
        values = _symbols_of_type(numbering, dtype)
        if len(values) and int(values[-1]) - int(values[0]) < len(values):
            return devices.Span(values[0, ...], values[-1, ...])
        return values if len(values) else None
    if isinstance(numbering, Floats):
        largest = float(np.finfo(dtype if dtype.kind == "f" else float).max)
        return _span(-largest, largest, dtype)
    levels = numbering.levels if isinstance(numbering, TrueColour) else numbering
    if not isinstance(levels, Levels) or (levels is not numbering and dtype == np.uint8):
        return None if dtype.kind == "f" else _span(0, 255, dtype)
    return _span(*levels.ends(dtype), dtype)


def translator(
    rule: Callable[[NDArray[Any]], Cells], numbering: Numbering, cells: Array
) -> Callable[[Array], Array]:
    """The rule, for parts of that array. It gives one byte to values that have one number."""
    if isinstance(cells, np.ndarray) and cells.dtype not in (bool, np.uint8):
        return rule
    dtype = devices.number_type(cells)
    if isinstance(numbering, Symbols):
        tops = _symbols_of_type(numbering, dtype)
        return devices.staircase(tops, rule(tops), cells)
    assert isinstance(numbering, Levels)
    ends = numbering.low, numbering.high
    tops = _tops(*ends, numbering.count, dtype)
    # The last lies outside the range, where the rule need not hold.
    return devices.staircase(tops, rule(tops.astype(float).clip(*ends)), cells)


def _symbols_of_type(symbols: Symbols, dtype: np.dtype[Any]) -> NDArray[Any]:
    if dtype.kind == "f":
        return np.empty(0, dtype)
    low, high = _extremes(dtype)
    whole: Iterable[Any] = (value for value in symbols.first_steps if _is_whole(value))
    return np.array(sorted(int(value) for value in whole if low <= value <= high), dtype)


def _is_whole(value: Any) -> bool:
    try:
        return bool(value == int(value))
    except (TypeError, ValueError, OverflowError):
        return False


def _extremes(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    return (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


@lru_cache
def _span(low: float, high: float, dtype: np.dtype[Any]) -> devices.Span | None:
    below, top = _last(lambda values: [values[0] < low, values[1] <= high], 2, dtype)
    if float(below) < low and below < _extremes(dtype)[1]:
        below = np.nextafter(below, dtype.type(np.inf)) if dtype.kind == "f" else below + 1
    is_empty = not low <= float(below) <= float(top) <= high
    return None if is_empty else devices.Span(np.array(below), np.array(top))


@lru_cache
def _tops(low: float, high: float, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """The greatest value of each level."""
    level_of = Levels(low, high, True, count).of_array
    return np.unique(_last(lambda values: level_of(values) <= np.arange(count), count, dtype))


def _last(
    holds: Callable[[NDArray[np.float64]], Any], count: int, dtype: np.dtype[Any]
) -> NDArray[Any]:
    """For so many conditions, the greatest value that meets each, or else the type's least."""
    ends = np.array(_extremes(dtype), dtype)
    low, high = (np.full(count, end) for end in _in_order(ends, dtype))
    for _ in range(8 * dtype.itemsize):
        middle = (low >> 1) + (high >> 1) + ((low | high) & 1)
        is_met = holds(_in_order(middle, dtype).view(dtype).astype(np.float64))
        low, high = np.where(is_met, middle, low), np.where(is_met, high, middle - (middle > low))
    return _in_order(low, dtype).view(dtype)


def _in_order(values: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """The bits of floats as integers that sort as the floats do, or those back to the bits."""
    if dtype.kind != "f":
        return values
    bits = values.view(f"i{dtype.itemsize}")
    return np.where(bits < 0, bits ^ np.iinfo(bits.dtype).max, bits)
