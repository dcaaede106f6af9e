"""Questions about a user's array, answered on its device so that little crosses to the host."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import arrays
from .arrays import Array, Cells, fused, library, namespace

_USUAL = ("bool", "uint8", "int8", "int16", "int32", "int64", "float32", "float64")
_NARROW_FLOATS = ("float16", "bfloat16")
_WIDE_UNSIGNED = ("uint16", "uint32", "uint64")  # PyTorch cannot even compare these.


class Span(NamedTuple):
    """Every value from one to the other, as 0-D arrays."""

    low: Array
    high: Array


def can_work_on(array: Array) -> bool:
    """Whether the functions here take it. Any other array has to come to the host whole."""
    name = library(array)
    if name not in ("torch", "jax", "cupy", "array_api_strict") or arrays.is_packed(array):
        return False
    if name == "torch":
        is_usable = not array.is_meta and _type_name(array) not in _WIDE_UNSIGNED
    elif name == "cupy":  # It computes on its current device, wherever the operands are.
        is_usable = array.device == import_module("cupy").cuda.Device()
    else:
        is_usable = name != "jax" or _has_cells(array)
    if name in ("torch", "cupy") and not find_spec("array_api_compat"):
        return False
    return is_usable and _type_name(array) in (*_USUAL, *_NARROW_FLOATS, *_WIDE_UNSIGNED)


def is_in_host_memory(array: Array) -> bool:
    """If so, NumPy can read it where it is."""
    match library(array):
        case "torch":
            return bool(array.is_cpu)
        case "jax":
            return _has_cells(array) and all(d.platform == "cpu" for d in array.devices())
    return False


def _has_cells(array: Array) -> bool:
    """A JAX array has none while it is traced, or once it was donated."""
    return hasattr(array, "is_deleted") and not array.is_deleted()


def detached(array: Array) -> Array:
    """The same cells, but no work on them is remembered for a gradient."""
    return array.detach() if library(array) == "torch" else array


def copied(array: Array) -> Array:
    return namespace(array).asarray(array, copy=True)


def number_type(array: Array) -> np.dtype[Any]:
    """NumPy's name for the type in which its values are compared."""
    name = _type_name(array)
    return np.dtype("uint8" if name == "bool" else "float32" if name in _NARROW_FLOATS else name)


def _type_name(array: Array) -> str:
    return str(array.dtype).rpartition(".")[2]


def _numbers(array: Array) -> Array:
    xp = namespace(array)
    return xp.astype(array, getattr(xp, number_type(array).name), copy=False)


def as_floats(array: Array) -> Array:
    xp = namespace(array)
    return _numbers(array) if number_type(array).kind == "f" else xp.astype(array, xp.float32)


def as_bytes(array: Array) -> Array:
    """Of integers that fit, or with true as 255."""
    xp = namespace(array)
    cells = xp.astype(array, xp.uint8, copy=False)
    return cells * 255 if array.dtype == xp.bool else cells


def _beside(array: Array, table: NDArray[Any]) -> Array:
    if library(array) == "jax":  # It moves the table itself, also to an array that is sharded.
        return table
    return namespace(array).asarray(table, device=array.device)


def in_bands(array: Array) -> Iterator[Array]:
    """A few rows at a time, to keep temporaries small."""
    bands = arrays.bands(array.shape[0], prod(array.shape[1:]))
    return iter([array]) if len(bands) == 1 else (array[rows, ...] for rows in bands)


def first_with_other(steps: Sequence[Array], known: Span | NDArray[Any]) -> int:
    """Which is the first to hold a value that is not known, or else their count. One wait.

    They are alike in type and device, and `known` is a span or sorted values of `number_type`.
    """
    like = steps[0]
    if isinstance(known, Span):
        lower = partial(fused(_if_outside, like), *(_beside(like, end) for end in known))
    else:
        lower = partial(fused(_if_not_among, like), _beside(like, _padded(known)))
    first = _beside(like, np.array(len(steps), np.int32))
    for index in reversed(range(len(steps))):
        for band in in_bands(steps[index]):
            first = lower(band, index, first)
    return int(arrays.to_host(first))


def _if_outside(low: Array, high: Array, cells: Array, index: int, otherwise: Array) -> Array:
    xp, cells = namespace(cells), _numbers(cells)
    is_inside = xp.all((cells >= low) & (cells <= high))  # NaN is not.
    return xp.where(is_inside, otherwise, xp.full_like(otherwise, index))


def _if_not_among(known: Array, cells: Array, index: int, otherwise: Array) -> Array:
    xp, flat = namespace(cells), _flat(cells)
    is_among = xp.all(_taken(known, xp.searchsorted(known[:-1], flat)) == flat)
    return xp.where(is_among, otherwise, xp.full_like(otherwise, index))


def _flat(cells: Array) -> Array:
    xp = namespace(cells)
    flat = xp.reshape(_numbers(cells), (-1,))
    return flat.contiguous() if library(flat) == "torch" else flat  # Or its search warns.


def _padded(table: NDArray[Any]) -> NDArray[Any]:
    """To one of a few lengths, because JAX compiles for each."""
    length = next(length for length in (4, 16, 256) if length >= len(table))
    return np.pad(table, (0, length - len(table)), "edge")


def distinct(cells: Array) -> NDArray[Any]:
    """The values in an array of integers, sorted."""
    xp = namespace(cells)
    ends = xp.concat([fused(_ends, cells)(band) for band in in_bands(cells)])
    found = np.unique(arrays.to_host(_ends(ends)))
    low, high = int(found[0]), int(found[-1])
    if high - low > 255:
        parts = [xp.unique_values(band) for band in in_bands(cells)]
        found = np.unique(arrays.to_host(xp.unique_values(xp.concat(parts))))
    elif high - low > 1:
        between = np.array(range(low, high + 1), found.dtype)
        offsets = (xp.astype(band - _beside(band, found[:1]), xp.uint8) for band in in_bands(cells))
        found = between[tally(offsets, len(between)) > 0]
    return found.astype(bool) if _type_name(cells) == "bool" else found


def _ends(cells: Array) -> Array:
    xp, cells = namespace(cells), _numbers(cells)
    return xp.stack([xp.min(cells), xp.max(cells)])


def tally(bands: Iterable[Array], length: int) -> NDArray[np.int64]:
    """How often each byte below that length occurs in them all."""
    counts = [_counts(namespace(band).reshape(band, (-1,)), length) for band in bands]
    total: NDArray[np.int64] = arrays.to_host(namespace(counts[0]).stack(counts)).sum(0, np.int64)
    return total


def _counts(flat: Array, length: int) -> Array:
    xp = namespace(flat)
    if library(flat) == "jax":
        return xp.bincount(flat, length=length)
    if hasattr(xp, "bincount"):
        return xp.bincount(flat, minlength=length)
    last = xp.searchsorted(xp.sort(flat), _beside(flat, np.arange(length, dtype="B")), side="right")
    return xp.diff(last, prepend=xp.zeros_like(last[:1]))


def staircase(tops: NDArray[Any], heights: Cells, like: Array) -> Callable[[Array], Array]:
    """What gives each cell the height of the first of the sorted tops that is not below it."""
    if tops.dtype == np.uint8:
        table = heights[tops[:-1].searchsorted(np.arange(256))]
        return partial(fused(_looked_up, like), _beside(like, table))
    tables = (_beside(like, _padded(table)) for table in (tops, heights))
    if (line := _line_through(tops[:-1])) is not None:
        return partial(fused(_leapt, like), _beside(like, line), *tables)
    return partial(fused(_climbed, like), *tables)


def _line_through(tops: NDArray[Any]) -> NDArray[np.float32] | None:
    """The first top, the stairs in a unit, and the last index; if the stairs are nearly even."""
    if len(tops) < 2:
        return None
    with np.errstate(all="ignore"):
        rough, last = tops.astype(np.float32), np.float32(len(tops) - 1)
        slope = last / (rough[-1] - rough[0])
        is_even = np.abs((rough - rough[0]) * slope - np.arange(len(tops))).max() < 0.25
    is_normal = 1e-30 < slope < 1e30  # Devices may take the smallest floats for zero.
    return np.array([rough[0], slope, last]) if is_even and is_normal else None


def _leapt(line: Array, tops: Array, heights: Array, cells: Array) -> Array:
    """`_climbed` with no search: arithmetic finds the nearest top, and a comparison the side."""
    xp, flat = namespace(cells), _flat(cells)
    rough = (xp.astype(flat, xp.float32, copy=False) - line[0]) * line[1] + 0.5
    nearest = xp.astype(xp.minimum(xp.maximum(rough, xp.zeros_like(line[2])), line[2]), xp.int32)
    stairs = nearest + xp.astype(flat > _taken(tops, nearest), xp.int32)
    return xp.reshape(_taken(heights, stairs), cells.shape)


def _looked_up(table: Array, cells: Array) -> Array:
    if isinstance(cells, np.ndarray):  # Several times as fast as `take`.
        return np.ndarray(cells.shape, np.uint8, cells.tobytes().translate(table.tobytes()))
    xp = namespace(cells)
    return xp.reshape(_taken(table, xp.astype(_flat(cells), xp.int32)), cells.shape)


def _taken(table: Array, indices: Array) -> Array:
    if library(table) == "torch":  # Its adapter makes three more passes, for negative indices.
        return table.index_select(0, indices)
    return namespace(table).take(table, indices)


def _climbed(tops: Array, heights: Array, cells: Array) -> Array:
    xp = namespace(cells)
    return xp.reshape(_taken(heights, xp.searchsorted(tops[:-1], _flat(cells))), cells.shape)
