"""The many ways to write a step, brought down to four: an array, rows, a dict or a set.

An array with a third axis, which comes last, holds colours. One on a device stays there.
"""

import math
import operator
import os
import re
import sys
from collections.abc import Collection, Mapping, Sequence
from collections.abc import Set as AbstractSet
from enum import Enum
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.errors import Error, option
from ..base.graphemes import cells_of
from ..base.host import Array, is_array_type, on_host, plain_values
from ..color.literals import DIMMEST
from ..color.true_color import two_readings_error
from ..solvers import arrays, devices

Rows: TypeAlias = list[list[Any]]
Form: TypeAlias = NDArray[Any] | Rows | dict[Any, Any] | set[Any]

_FILE_NAME = re.compile(r"[^\n\0]{1,200}\.[A-Za-z]{3,4}")
_FLAT = "expected rows and columns like the steps before it, not a flat list"


def form_of(cells: Any, channels_first: bool = False, is_reduced: bool = False) -> Form:
    """Return a step as an array, rows, a dict or a set, which may share the user's data.

    Another library's array in the host's memory is read by NumPy, unless it is to be reduced.
    """
    if type(cells) is np.ndarray:
        return _grid(cells, channels_first)
    if isinstance(cells, Mapping) and not arrays.is_array(cells):  # A sparse array may be a dict.
        is_plain = isinstance(cells, dict) and type(cells).__getitem__ is dict.__getitem__
        return cells if is_plain else dict(cells.items())  # type: ignore[return-value]
    if isinstance(cells, AbstractSet):
        return cells if isinstance(cells, set) else set(cells)
    if isinstance(cells, str | os.PathLike):
        if not isinstance(cells, str) or (_FILE_NAME.fullmatch(cells) and Path(cells).is_file()):
            raise Error(f"{cells} is a file; give render.animate a list of only the files")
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
        return _grid(arrays.adopted(cells), channels_first)
    return _grid(on_host(cells), channels_first)


def check_size(shape: Sequence[int], limit: int, kind: str) -> None:
    if math.prod(shape) > limit:
        size = "x".join(f"{length:,}" for length in shape)
        raise Error(f"its shape is {size}, past the limit of {limit:,} cells for {kind}")


def boards_in(
    batch: Any, shape_before: tuple[int, ...], is_reduced: bool
) -> tuple[list[Any], tuple[int, ...]]:
    """Return the boards of a batch and its shape, which must be that of any batches before it."""
    if isinstance(batch, list | tuple) and batch and not isinstance(batch[0], list | tuple):
        boards, shape = list(batch), (len(batch),)
    else:
        # One transfer costs less than one for each board, unless most cells need not come.
        stays = is_reduced and arrays.is_array(batch) and devices.can_work_on(batch)
        batch = arrays.adopted(batch) if stays or isinstance(batch, np.ndarray) else on_host(batch)
        if len(shape := tuple(batch.shape)) not in (3, 4) or 0 in shape:
            raise Error(f"a batch is an array of boards, rows and columns, not of shape {shape}")
        boards = [batch[board, ...] for board in range(min(shape[0], limits.PANELS + 1))]
    if shape[0] > limits.PANELS:
        raise Error(f"there may be 1 to {limits.PANELS} panels, not {shape[0]:,}")
    if shape_before and any(map(operator.ne, shape, shape_before)):
        raise Error(f"its shape is {shape}, but the batches before it were {shape_before}")
    return boards, shape


def is_row(cells: Any) -> bool:
    """Return whether a step is one row of values, which goes under those of the steps before."""
    if isinstance(cells, list | tuple):
        first = cells[0] if cells else ()
        if isinstance(first, str):
            return len(cells) > 1 and all(type(c) is str and len(cells_of(c)) == 1 for c in cells)
        if isinstance(first, Real):  # A path of complex numbers may start at 0.
            return complex not in set(map(type, cells))
        is_value = isinstance(first, Enum | np.bool | None)
        return is_value or (getattr(first, "shape", None) == () and not _is_complex(first))
    return getattr(cells, "ndim", None) == 1 and not _is_complex(cells)


def row_form(cells: Any) -> Form:
    """Return one row of values as a grid of one row."""
    if not is_row(cells):
        raise Error("expected one row of values, like the steps before it")
    if isinstance(cells, list | tuple):
        return [list(cells)]
    return form_of((cells if isinstance(cells, np.ndarray) else on_host(cells))[None, :])


def check_they_are_colors(channels: Any) -> None:
    """Refuse an array that might as well be a batch of boards with 3 or 4 cells a side."""
    count, width, depth = channels.shape
    if width != depth or count < width:
        return
    cells = on_host(channels)
    is_whole = cells.dtype.kind != "f" or (cells == np.rint(cells)).all()
    is_odd = (count > width and cells.dtype != np.uint8) or (
        cells.dtype.kind in "iu" and cells.max() < DIMMEST
    )
    if is_whole and is_odd and (cells != cells[0, 0]).any():
        raise two_readings_error(f"whole numbers of shape {cells.shape}")


def _is_complex(cells: Any) -> bool:
    return isinstance(cells, complex) or "complex" in str(getattr(cells, "dtype", ""))


def are_plain_keys(keys: Collection[Any]) -> bool:
    """Return whether all keys are numbers. Any other, such as a robot, can move unseen."""
    pairs = [key for key in keys if not isinstance(key, complex)]
    return all(isinstance(key, tuple) for key in pairs) and all(
        issubclass(kind, int | np.integer) for kind in set(map(type, chain.from_iterable(pairs)))
    )


def _grid(array: Array, channels_first: bool) -> Form:
    if array.ndim != 2 or 0 in array.shape:
        if array.ndim == 3 and 0 not in array.shape:
            return _with_channels(array, channels_first)
        if array.ndim == 1 and _is_complex(array):
            return set(on_host(array).tolist())
        raise Error(f"expected rows and columns, not shape {tuple(array.shape)}")
    if isinstance(array, np.ndarray) and array.dtype.kind == "S":
        return np.char.decode(array, "latin-1")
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
    elif not channels_first:
        cause += f"; if these are boards, give {option('batch', True)}"
    raise Error(cause)


def _listed(rows: Sequence[Any]) -> Form:
    kinds = set(map(type, rows))
    if kinds - {int} == {complex} or all(issubclass(kind, np.complexfloating) for kind in kinds):
        return set(map(complex, rows))
    if all(issubclass(kind, str) for kind in kinds):
        if len(rows) > 1 and all(len(cells_of(row)) == 1 for row in rows):
            raise Error(_FLAT)
        return _text([row.rstrip("\r\n") for row in rows])
    if any(map(is_array_type, kinds)):
        rows = [_row(row) for row in rows]
    width = _width_of(rows)
    are_pairs = width == 2 and isinstance(rows, list) and all(issubclass(k, tuple) for k in kinds)
    if are_pairs and not any(isinstance(n, str | bool | Enum | tuple | None) for n in rows[0]):
        return set(plain_values(rows))
    if type(rows[0]) is list and type(rows[0][0]) is list:  # Channels, or a batch.
        return _grid(on_host(rows), False)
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
    """Return the rows, without the blank ends of a triple-quoted string. Spaces are cells."""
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
