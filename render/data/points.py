"""Reading a user's points, in any of their coordinates, as rows and columns."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.errors import Error

FARTHEST = 2**60
HEX_PITCH = 0.8660254037844386  # The distance between rows of hexagons, in cells.

_EXPECTED = {"rc": "a (row, column)", "xy": "an (x, y)", "axial": "a (q, r) or a (q, r, s)"}


def place_of(key: Any, coords: str) -> tuple[int, int]:
    """Return a point's row and column. A complex number is x + yj, or q + rj."""
    try:
        first, second, *third = map(operator.index, key)
        if third and (coords, third) != ("axial", [-first - second]):
            raise ValueError
    except (TypeError, ValueError):
        if not (isinstance(key, complex) and key.real.is_integer() and key.imag.is_integer()):
            hint = f"; as a complex number it is {key}+0j" if isinstance(key, int) else ""
            hint += " that add up to 0" * (coords == "axial")
            raise Error(f"expected {_EXPECTED[coords]} of integers{hint}, not {key!r}") from None
        first, second, coords = int(key.real), int(key.imag), coords.replace("rc", "xy")
    if not (-FARTHEST < first < FARTHEST and -FARTHEST < second < FARTHEST):
        raise Error(f"{key!r} is past the limit of 2**60")
    if coords == "rc":
        return first, second
    return (second, first) if coords == "xy" else (second, first + second // 2)


def point_lengths(coords: str) -> tuple[int, ...]:
    """Return how many numbers a point may have."""
    return (2, 3) if coords == "axial" else (2,)


def rows_and_columns(points: NDArray[Any], coords: str) -> NDArray[np.float64]:
    """Return an array of points, which may be fractional, as rows and columns on its last axis."""
    if points.dtype.kind == "c":
        points, coords = np.stack([points.real, points.imag], -1), coords.replace("rc", "xy")
    if points.dtype.kind not in "iuf" or points.shape[-1] not in point_lengths(coords):
        raise Error(f"expected each point to be {_EXPECTED[coords]}")
    if (np.abs(points := points.astype(np.float64)) >= FARTHEST).any():
        raise Error("a point is past the limit of 2**60")
    if points.shape[-1] == 3 and (np.abs(points.sum(axis=-1)) > 1e-6).any():
        raise Error("the three numbers of a point must add up to 0")
    if coords == "rc":
        return points
    row, across = points[..., 1], points[..., 0]
    return np.stack([row, across if coords == "xy" else across + row / 2 - hex_shift(row)], -1)


def hex_shift(rows: NDArray[Any]) -> NDArray[np.float64]:
    """Return how many cells to the right a row of hexagons lies: half a cell if it is odd."""
    shift: NDArray[np.float64] = (1 - np.abs(rows % 2 - 1)) / 2
    return shift
