"""The many ways to write a step, brought down to four: an array, rows, a dict or a set.

An array with a third axis, which comes last, holds colours. One on a device stays there.
"""

import math
import operator
import sys
from collections.abc import Collection, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.computing import reading_array
from ...base.errors import Error, option
from ...base.graphemes import cells_of
from ...solvers import arrays, devices

Array: TypeAlias = arrays.Array
Rows: TypeAlias = list[list[Any]]
Form: TypeAlias = NDArray[Any] | Rows | dict[Any, Any] | set[Any]

_FARTHEST = 2**60
_FLAT = "expected rows and columns, not a flat list"


def form_of(cells: Any, channels_first: bool = False, is_reduced: bool = False) -> Form:
    """It may share the user's data, which the next step may change.

    Another library's array in the host's memory is read by NumPy, unless it is to be reduced.
    """
    if type(cells) is np.ndarray:
        return _grid(cells, channels_first)
    if isinstance(cells, Mapping):
        is_plain = isinstance(cells, dict) and type(cells).__getitem__ is dict.__getitem__
        return cells if is_plain else dict(cells.items())  # type: ignore[return-value]
    if isinstance(cells, AbstractSet):
        return cells if isinstance(cells, set) else set(cells)
    if isinstance(cells, str):
        return _text(_lines(cells))
    if isinstance(cells, list | tuple):
        return _listed(cells)
    if (pillow := sys.modules.get("PIL.Image")) and isinstance(cells, pillow.Image):
        holds_values = cells.mode[0] in "IF"
        return _grid(np.asarray(cells if holds_values else cells.convert("RGBA")), False)
    if not arrays.is_array(cells):
        kind = type(cells).__name__
        raise Error(f"expected an array, an image, rows, text, a set or a dict; not {kind}")
    if isinstance(cells, np.ndarray) and hasattr(cells, "mask") and np.ma.is_masked(cells):
        if cells.ndim != 2:
            raise Error("a masked array has rows and columns only; give colours an alpha channel")
        return _grid(cells, False)
    if arrays.is_packed(cells):
        check_size(getattr(cells, "shape", ()), limits.PICTURE_PIXELS, "a sparse or lazy array")
    elif (is_reduced or not devices.is_in_host_memory(cells)) and devices.can_work_on(cells):
        return _grid(devices.detached(cells), channels_first)
    return _grid(on_host(cells), channels_first)


def check_size(shape: Sequence[int], limit: int, kind: str) -> None:
    if math.prod(shape) > limit:
        size = "x".join(f"{length:,}" for length in shape)
        raise Error(f"its shape is {size}, past the limit of {limit:,} cells for {kind}")


def on_host(array: Any) -> NDArray[Any]:
    with reading_array():
        return arrays.to_host(array)


def plain_values(cells: Sequence[Any]) -> Sequence[Any]:
    """With any library's 0-D arrays as Python values, since they hash by identity or not at all."""
    kinds = set(map(type, cells))
    if any(issubclass(kind, tuple) for kind in kinds):
        kinds.update(map(type, chain.from_iterable(c for c in cells if isinstance(c, tuple))))
    return list(map(_plain, cells)) if any(map(_is_array_type, kinds)) else cells


def _plain(cell: Any) -> Any:
    if isinstance(cell, tuple):
        return tuple(map(_plain, cell))
    if not arrays.is_array(cell) or isinstance(cell, np.generic):
        return cell
    if (array := on_host(cell)).shape:
        raise Error(f"a cell holds an array of shape {array.shape}; for colours, stack them in one")
    return array.item()


def place_of(key: Any, xy: bool) -> tuple[int, int]:
    """A key's row and column. A complex number is x + yj."""
    try:
        row, column = map(operator.index, key)
    except (TypeError, ValueError):
        if not (isinstance(key, complex) and key.real.is_integer() and key.imag.is_integer()):
            expected = "an (x, y)" if xy else "a (row, column)"
            hint = f"; as a complex number it is {key}+0j" if isinstance(key, int) else ""
            raise Error(f"expected {expected} of integers, not {key!r}{hint}") from None
        row, column, xy = int(key.imag), int(key.real), False
    if not (-_FARTHEST < row < _FARTHEST and -_FARTHEST < column < _FARTHEST):
        raise Error(f"{key!r} is past the limit of 2**60")
    return (column, row) if xy else (row, column)


def are_plain_keys(keys: Collection[Any]) -> bool:
    """Any other, such as a robot or a pair of tensors, can move with nothing to show it."""
    pairs = [key for key in keys if not isinstance(key, complex)]
    return all(isinstance(key, tuple) for key in pairs) and all(
        issubclass(kind, int | np.integer) for kind in set(map(type, chain.from_iterable(pairs)))
    )


@cache
def _is_array_type(kind: type) -> bool:
    return arrays.is_array_type(kind) and not issubclass(kind, np.generic)


def _grid(array: Array, channels_first: bool) -> Form:
    if array.ndim != 2 or 0 in array.shape:
        if array.ndim == 3 and 0 not in array.shape:
            return _with_channels(array, channels_first)
        raise Error(f"expected rows and columns, not shape {tuple(array.shape)}")
    holds_objects = isinstance(array, np.ndarray) and array.dtype.kind not in "buifU"
    form: Form = array.tolist() if holds_objects else array
    return form


def _with_channels(array: Array, channels_first: bool) -> Form:
    moved: NDArray[Any] = array
    if channels_first:
        moved = arrays.namespace(array).permute_dims(array, (1, 2, 0))
    if moved.shape[2] == 1:
        return _grid(moved[..., 0], False)
    holds_numbers = not isinstance(array, np.ndarray) or array.dtype.kind in "buif"
    if moved.shape[2] in (3, 4) and holds_numbers:
        return moved
    shape = tuple(array.shape)
    cause = f"expected rows, columns and 3 or 4 numbers for a colour, not shape {shape}"
    if shape[2 if channels_first else 0] in (1, 3, 4):
        cause += f"; try {option('channels', 'last' if channels_first else 'first')}"
    raise Error(cause)


def _listed(rows: Sequence[Any]) -> Form:
    kinds = set(map(type, rows))
    if all(issubclass(kind, str) for kind in kinds):
        if len(rows) > 1 and all(len(cells_of(row)) == 1 for row in rows):
            raise Error(_FLAT)
        return _text([row.rstrip("\r\n") for row in rows])
    if any(map(_is_array_type, kinds)):
        rows = [_row(row) for row in rows]
    width = _width_of(rows)
    if width == 2 and isinstance(rows, list) and all(issubclass(kind, tuple) for kind in kinds):
        raise Error("are these pairs points or rows? Make them a set, or a list of lists")
    return [row if type(row) is list else list(row) for row in rows]


def _row(row: Any) -> Any:
    if not arrays.is_array(row):
        return row
    return (row if isinstance(row, np.ndarray) else on_host(row)).tolist()


def _text(rows: Sequence[str]) -> Form:
    cells = rows if all(map(str.isascii, rows)) else list(map(cells_of, rows))
    width = _width_of(cells)
    if all(isinstance(row, str) for row in cells):
        return np.array(cells, str).view("U1").reshape(-1, width)
    return np.array(list(map(list, cells)))


def _lines(text: str) -> list[str]:
    """Without the blank ends of a triple-quoted string. Spaces are cells."""
    rows = text.strip("\r\n").splitlines()
    if len(rows) > 1 and rows[-1].isspace() and len(rows[-1]) != len(cells_of(rows[-2])):
        rows.pop()
    return rows


def _width_of(rows: Sequence[Any]) -> int:
    try:
        widths = list(map(len, rows))
    except TypeError:
        raise Error(_FLAT) from None
    if not any(widths):
        raise Error("the grid is empty")
    if len(set(widths)) > 1:
        number, width = next(pair for pair in enumerate(widths) if pair[1] != widths[0])
        raise Error(f"row {number} has {width} cells where row 0 has {widths[0]}")
    return widths[0]
