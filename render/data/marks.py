"""Reading a step's marks: from a mask, from points, or from a value for each place."""

from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..base.changes import catch_up
from ..base.computing import is_the_users
from ..base.edits import Edit
from ..base.errors import Error
from ..base.host import on_host, plain_values
from ..options.groups import Options
from ..options.marks import MarkStyle, key_of
from ..solvers import arrays
from .forms import form_of
from .points import hex_shift, rows_and_columns
from .things import ARROWS, Things, directions_of, text_of

Mask: TypeAlias = NDArray[np.bool]


def marks_by_board(marks: Any, boards: int) -> list[dict[str, Any]]:
    """Return each board's marks. `boards` is 0 for a step that is not a batch.

    In a batch, a mark that is one point, a set, a dict or a 2-D mask is on every board. Any other
    has an entry for each board.
    """
    if not isinstance(marks, Mapping):
        raise Error("marks are a dict from names to points, masks or values")
    by_board: list[dict[str, Any]] = [{} for _ in range(boards or 1)]
    for name, where in marks.items():
        if not isinstance(name, str) or not name:
            raise Error(f"{name!r} cannot name a mark; use text")
        entries = _entries(name, where, boards) if boards else [where]
        for found, entry in zip(by_board, entries, strict=True):
            found[name] = entry
    return by_board


def read_mark(name: str, where: Any, options: Options, grid: tuple[int, int]) -> Mask | Things:
    """Return a mark as a mask, or else as its things. `grid` is the shape of its step."""
    style = options.look.marks.get(name, MarkStyle())
    try:
        mark = _read(where, style, options.input.coords, grid)
        if isinstance(mark, Things):
            mark.drawn_as(style)
            if mark.shape == "wall":
                _check_neighbours(mark, options.look.is_hex)
        elif not style.is_plain or style.shape == "wall":
            Things(np.argwhere(mark)[:1]).drawn_as(style)
    except (TypeError, ValueError) as error:
        if is_the_users(error):
            raise
        cause = (
            error if isinstance(error, Error) else "expected a mask, points, or a dict of values"
        )
        raise Error(f"the mark {name!r}: {cause}") from None
    return mark


def mask_edit(mask: Mask, before: Mask | None) -> tuple[Edit, Mask]:
    """Return what changed in a mask, and the copy to compare the next one with."""
    if before is None or before.shape != mask.shape:
        return Edit(Box(0, 0, *mask.shape), mask, is_keyframe=True), mask.copy()
    changed = catch_up(before, mask)
    return Edit(changed, mask[changed.slices]), before


def _read(where: Any, style: MarkStyle, coords: str, grid: tuple[int, int]) -> Mask | Things:
    if isinstance(where, Mapping):
        things = _points(_array_of(list(where)), coords, is_ordered=True)
        values = np.fromiter(plain_values(list(where.values())), object, len(where))
        return _with_values(things, values, style, coords)
    is_set = isinstance(where, AbstractSet)
    if where is None or _is_one_point(where):
        where = [where] * (where is not None)
    array = _array_of(where)
    if is_set or not _lies_over_the_grid(array, style, coords, grid):
        return _points(array, coords, is_ordered=not is_set or len(array) == 1)
    if array.dtype == bool and array.ndim == 2:
        return array
    places = np.indices(array.shape[:2], np.int32).reshape(2, -1).T
    values = np.ma.filled(array, 0).reshape(len(places), *array.shape[2:])
    things = _with_values(Things(places), values, style, coords, np.ma.getmaskarray(array))
    assert things.values is not None
    shape = {"c": "arrow", "f": "field"}.get(things.values.dtype.kind, "text")
    if shape == "text" and set(things.values.tolist()) <= {*ARROWS, "."}:
        shape = "arrow"
    # An array has to say something of every cell, so there a blank is no thing.
    has_zeros = style.color_map or 0 in style.colors or 0 in style.shapes or style.shape == "text"
    blanks = [" ", ".", ""] if things.values.dtype.kind == "U" else [] if has_zeros else [0]
    return things.where(~np.isin(things.values, blanks))._replace(shape=shape)


def _array_of(where: Any) -> NDArray[Any]:
    if isinstance(where, np.ndarray):
        return where
    if arrays.is_array(where):
        return on_host(where)
    items = where if isinstance(where, str) else list(where)
    if not items:
        return np.empty((0, 2), np.int64)
    if isinstance(items[0], str):
        return np.asarray(form_of(items))
    if isinstance(items[0], AbstractSet):  # The two sides of a wall.
        items = list(map(tuple, items))
    return np.array(items if isinstance(items[0], list) else plain_values(items))


def _lies_over_the_grid(
    array: NDArray[Any], style: MarkStyle, coords: str, grid: tuple[int, int]
) -> bool:
    """Return whether an array has a value for each cell, and is not a list of points."""
    if array.ndim < 2 or array.dtype.kind in "bUO":
        return array.ndim >= 2
    is_complex = array.dtype.kind == "c"
    point = array.shape[-1] in (2, 2 + (coords == "axial")) or is_complex
    if array.ndim == 3 or is_complex:
        are_pairs = array.shape[1] == 2 and point
        return not are_pairs or (style.shape != "wall" and array.shape[:2] == grid)
    return not point or (array.shape == grid and (style.shape == "text" or bool(style.color_map)))


def _points(array: NDArray[Any], coords: str, is_ordered: bool) -> Things:
    if not array.size:
        return Things(np.empty((0, 2), np.int64), is_ordered=is_ordered)
    if array.dtype.kind == "i" and array.shape[1:] == (2,) and coords != "axial":
        return Things(array[:, :: -1 if coords == "xy" else 1].astype(np.int64), None, is_ordered)
    points = rows_and_columns(array, coords)
    if points.ndim == 3 and points.shape[1] == 2:
        across, down = (points[:, 1] - points[:, 0]).T[::-1]
        return Things(points[:, 0], across + down * 1j, shape="wall")
    if points.ndim != 2:
        raise TypeError
    is_whole = (points == np.rint(points)).all()
    return Things(points, None, is_ordered, "fill" if is_whole else "circle")


def _with_values(
    things: Things,
    values: NDArray[Any],
    style: MarkStyle,
    coords: str,
    is_masked: NDArray[np.bool] | None = None,
) -> Things:
    """Return things with their values as floats, text or directions, less any that have none."""
    has_value = np.ones(len(values), bool)
    if is_masked is not None:
        has_value &= ~is_masked.reshape(len(values), -1).any(axis=1)
    if style.is_directed or values.ndim == 2 or values.dtype.kind == "c":
        values = directions_of(values, coords)
    elif values.dtype.kind == "O":
        has_value &= [value is not None for value in values]
        keys = [key_of(0 if value is None else value) for value in values]
        are_numbers = all(isinstance(key, float) for key in keys)
        values = np.array(keys if are_numbers else list(map(text_of, keys)))
    elif values.dtype.kind != "U":
        values = values.astype(np.promote_types(values.dtype, np.float32))
    if values.dtype.kind != "U":
        has_value &= np.isfinite(values)
    return things._replace(values=values).where(has_value)


def _check_neighbours(walls: Things, is_hex: bool) -> None:
    assert walls.values is not None
    down, across, rows = walls.values.imag, walls.values.real, walls.points[:, 0]
    apart = np.abs(down) + np.abs(across)
    if is_hex:
        apart = np.abs(across + hex_shift(rows + down) - hex_shift(rows)) + np.abs(down) / 2
    if (odd := np.flatnonzero((apart != 1) | (np.abs(down) > 1))).size:
        raise Error(f"the cells of pair {odd[0]} are not neighbours, so no wall lies between them")


def _entries(name: str, where: Any, boards: int) -> list[Any]:
    where = on_host(where) if arrays.is_array(where) else where
    is_mask = isinstance(where, np.ndarray) and where.dtype == bool and where.ndim == 2
    if is_mask or _is_one_point(where) or not isinstance(where, list | tuple | np.ndarray):
        return [where] * boards
    if len(where) != boards:
        raise Error(
            f"the mark {name!r} has {len(where)} entries for {boards} boards;"
            " give one for each board, or a set for them all"
        )
    return list(where)


def _is_one_point(where: Any) -> bool:
    if isinstance(where, np.ndarray):
        return bool(where.shape == (2,) and where.dtype.kind != "c")
    if isinstance(where, tuple | list) and len(where) == 2:
        return all(isinstance(n, Real) or getattr(n, "shape", None) == () for n in where)
    return isinstance(where, complex)
