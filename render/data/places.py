"""The many ways to give a mark, each read as a mask or as things."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.errors import Error
from ..base.host import on_host, plain_values
from ..options.marks import MarkStyle, key_of
from ..solvers import arrays
from .forms import form_of
from .points import point_lengths, rows_and_columns
from .things import ARROWS, BLANKS, Things, directions_of

Mask: TypeAlias = NDArray[np.bool]


def read_places(where: Any, style: MarkStyle, coords: str, grid: tuple[int, int]) -> Mask | Things:
    """Return what the user gave for a mark. `grid` is the shape of its step."""
    if arrays.is_array(where) and not isinstance(where, np.ndarray):
        where = on_host(where)
    if isinstance(where, Mapping):
        return _from_dict(where, style, coords)
    if where is None or is_one_point(where):
        return _from_points(_array_of([where]), coords)
    if _are_indices(where):
        return _from_points(np.stack(list(map(on_host, where)), axis=1), "rc")
    array = _array_of(where)
    if isinstance(where, AbstractSet):
        return _from_points(array, coords)._replace(is_ordered=len(array) == 1)
    if array.shape == (2, *grid) and grid[1] != 2:  # Two components, as from np.gradient.
        array = np.moveaxis(array, 0, -1)
    if not _lies_over_the_grid(array, style, coords, grid):
        return _from_points(array, coords)
    return array if array.dtype == bool and array.ndim == 2 else _from_grid(array, style, coords)


def is_one_point(where: Any) -> bool:
    if isinstance(where, np.ndarray):
        return where.shape in ((2,), (3,)) and where.dtype.kind in "iuf"
    if isinstance(where, tuple | list) and len(where) in (2, 3):
        return all(isinstance(n, Real) or _is_real_array(n) for n in where)
    return isinstance(where, complex)


def _is_real_array(number: Any) -> bool:
    return getattr(number, "shape", None) == () and not isinstance(number, complex)


def _are_indices(where: Any) -> bool:
    """Return whether it is an array of rows and one of columns, as np.where gives."""
    if not (type(where) is tuple and len(where) == 2 and all(map(arrays.is_array, where))):
        return False
    rows = on_host(where[0])
    # Two points look the same, but np.where's arrays are views with gaps in their memory.
    return rows.ndim == 1 and (len(rows) != 2 or not rows.flags.contiguous)


def _from_dict(where: Mapping[Any, Any], style: MarkStyle, coords: str) -> Things:
    """Read a dict from points to values, or one from names to points."""
    if isinstance(next(iter(where), ()), str | Real):
        things = _from_points(_array_of(list(where.values())), coords)
        names = np.array(list(map(str, where)))
        return things._replace(ids=names if things.ids is None else names[things.ids])
    values = np.fromiter(plain_values(list(where.values())), object, len(where))
    return _with_values(_from_points(_array_of(list(where)), coords), values, style, coords)


def _from_grid(array: NDArray[Any], style: MarkStyle, coords: str) -> Things:
    """Read an array with a value for each cell."""
    if array.ndim > 3 or (array.ndim == 3 and array.shape[2] not in point_lengths(coords)):
        raise Error(f"expected a value or a pair for each cell, not the shape {array.shape}")
    places = np.indices(array.shape[:2], np.int32).reshape(2, -1).T
    values = np.ma.filled(array, 0).reshape(len(places), *array.shape[2:])
    is_masked = np.ma.getmaskarray(array).reshape(len(places), -1).any(axis=1)
    things = _with_values(Things(places[~is_masked]), values[~is_masked], style, coords)
    found = np.asarray(things.values)
    if found.dtype.kind == "U":
        things = things.where(~np.isin(found, BLANKS))
    elif not style.shows_zero:
        things = things.where(np.not_equal(found, 0))
    return things._replace(default_shape=_shape_for(things.values))


def _shape_for(values: NDArray[Any] | None) -> str:
    if values is None or not len(values):
        return "fill"
    if values.dtype.kind == "U":
        return "arrow" if set(values.tolist()) <= ARROWS.keys() else "text"
    return "arrow" if values.dtype.kind == "c" else "wash"


def _array_of(where: Any) -> NDArray[Any]:
    """Return any collection as an array, with NaN for a point that is None."""
    if isinstance(where, np.ndarray) and where.ndim > 1:
        return where
    items: Sequence[Any] = where if isinstance(where, str) else list(where)
    if (first := next((item for item in items if item is not None), None)) is None:
        return np.empty((0, 2), np.int64)
    if isinstance(first, str):
        return np.asarray(form_of(items))
    if isinstance(first, AbstractSet):  # The two sides of a wall.
        items = list(map(tuple, items))
    elif arrays.is_array(first) and first.ndim:
        items = [item if item is None else on_host(item) for item in items]
    elif not isinstance(first, list):
        items = plain_values(items)
    if any(item is None for item in items):
        gap = np.full(np.shape(first), np.nan)
        items = [gap if item is None else item for item in items]
    return np.array(items)


def _lies_over_the_grid(
    array: NDArray[Any], style: MarkStyle, coords: str, grid: tuple[int, int]
) -> bool:
    """Return whether an array has a value for each cell, and is not a list of points."""
    if array.ndim < 2 or array.dtype.kind in "bUO":
        return array.ndim >= 2
    is_complex = array.dtype.kind == "c"
    ends_in_points = array.shape[-1] in point_lengths(coords) or is_complex
    if array.ndim == 3 or is_complex:
        are_pairs = array.shape[1] == 2 and ends_in_points
        return not are_pairs or (style.shape not in ("wall", "line") and array.shape[:2] == grid)
    wants_values = style.shape == "text" or bool(style.color_map)
    return not ends_in_points or (array.shape == grid and wants_values)


def _from_points(array: NDArray[Any], coords: str) -> Things:
    """Read points, or pairs of them. One that is NaN or masked is absent, but keeps its number."""
    if not array.size:
        return Things(np.empty((0, 2), np.int64), is_ordered=True)
    if np.ma.is_masked(array):
        array = np.ma.filled(array + 0.0, np.nan)
    if array.dtype.kind == "i" and array.shape[1:] == (2,) and coords != "axial":  # Exactly.
        rows_first = np.array(array[:, :: -1 if coords == "xy" else 1], np.int64)
        return Things(rows_first, is_ordered=True)
    points = rows_and_columns(np.asarray(array), coords)
    is_there = ~np.isnan(points.reshape(len(points), -1).sum(axis=1))
    if points.ndim == 3 and points.shape[1] == 2:
        down, across = (points[:, 1] - points[:, 0]).T
        return Things(points[:, 0], across + down * 1j, default_shape="wall").where(is_there)
    if points.ndim != 2:
        raise TypeError
    things = Things(points, is_ordered=True).where(is_there)
    are_whole = (things.points == np.rint(things.points)).all()
    return things._replace(default_shape="fill" if are_whole else "circle")


def _with_values(things: Things, values: NDArray[Any], style: MarkStyle, coords: str) -> Things:
    """Return things with their values as floats, text or directions, less any that have none."""
    has_value = np.ones(len(values), bool)
    if values.dtype.kind == "O" and all(isinstance(value, str) for value in values):
        values = values.astype(str)
    if (
        values.dtype.kind == "U"
    ):  # Arrows stay text, so that `y_up` leaves them pointing as they do.
        return things._replace(values=values)
    if style.is_directed or values.ndim == 2 or values.dtype.kind == "c":
        values = directions_of(values, coords)
    elif values.dtype.kind == "O":
        has_value &= [value is not None for value in values]
        values = np.where(has_value, values, 0)
        are_numbers = all(isinstance(value, Real | np.bool) for value in values)
        values = values.astype(np.float64) if are_numbers else np.array(list(map(key_of, values)))
    else:
        values = values.astype(np.promote_types(values.dtype, np.float32))
    if values.dtype.kind != "U":
        has_value &= np.isfinite(values)
    return things._replace(values=values).where(has_value)
