"""Inspects and maps a user's array on its device, so that little is copied to the host."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import arrays
from .arrays import Array, Cells, fused, library, namespace

_COMMON_TYPES = ("bool", "uint8", "int8", "int16", "int32", "int64", "float32", "float64")
_NARROW_FLOATS = ("float16", "bfloat16")
_WIDE_UNSIGNED = ("uint16", "uint32", "uint64")  # PyTorch cannot even compare these.


def can_work_on(array: Array) -> bool:
    """Return whether this module supports the array. Any other must be copied to the host whole."""
    name = library(array)
    if name not in ("torch", "jax", "cupy", "array_api_strict") or arrays.is_packed(array):
        return False
    if name == "torch":
        is_usable = not array.is_meta and _type_name(array) not in _WIDE_UNSIGNED
    elif name == "cupy":  # CuPy computes on its current device, wherever the operands are.
        is_usable = array.device == import_module("cupy").cuda.Device()
    else:
        is_usable = name != "jax" or _has_data(array)
    return is_usable and _type_name(array) in (*_COMMON_TYPES, *_NARROW_FLOATS, *_WIDE_UNSIGNED)


def is_in_host_memory(array: Array) -> bool:
    """Return whether a PyTorch or JAX array is in host memory, where NumPy can read it in place."""
    match library(array):
        case "torch":
            return bool(array.is_cpu)
        case "jax":
            return _has_data(array) and all(d.platform == "cpu" for d in array.devices())
    return False


def _has_data(array: Array) -> bool:
    """Return whether a JAX array holds data. It does not while traced, or after it was donated."""
    return hasattr(array, "is_deleted") and not array.is_deleted()


def copied(array: Array) -> Array:
    """Return a copy of the array on the same device."""
    cells = array.detach() if library(array) == "torch" else array
    return namespace(array).asarray(cells, copy=True)


def number_type(array: Array) -> np.dtype[Any]:
    """Return the NumPy dtype in which the array's values are compared."""
    name = _type_name(array)
    return np.dtype("uint8" if name == "bool" else "float32" if name in _NARROW_FLOATS else name)


def _type_name(array: Array) -> str:
    """Return the name of the array's dtype without its library's prefix, such as "uint8"."""
    return str(array.dtype).rpartition(".")[2]


def _as_numbers(array: Array) -> Array:
    """Return the array with booleans as uint8 and 16-bit floats as float32."""
    xp = namespace(array)
    return xp.astype(array, getattr(xp, number_type(array).name), copy=False)


def as_floats(array: Array) -> Array:
    """Return the array as float32, unless it is already float64."""
    xp = namespace(array)
    return _as_numbers(array) if number_type(array).kind == "f" else xp.astype(array, xp.float32)


def are_whole(floats: Array) -> bool:
    """Return whether all floats of an array are whole numbers that fit in an int32."""
    xp = namespace(floats)
    agree = [xp.all(xp.astype(as_integers(band), band.dtype) == band) for band in in_bands(floats)]
    return bool(arrays.to_host(xp.stack(agree)).all())


def as_integers(floats: Array) -> Array:
    """Return an array of floats as int32."""
    xp = namespace(floats)
    return xp.astype(floats, xp.int32)


def as_bytes(array: Array) -> Array:
    """Return the array as uint8, with True as 255. Integers must already fit in a byte."""
    xp = namespace(array)
    cells = xp.astype(array, xp.uint8, copy=False)
    return cells * 255 if array.dtype == xp.bool else cells


def _to_device_of(array: Array, table: NDArray[Any]) -> Array:
    """Return a NumPy table in a form that can be combined with `array` on its device."""
    if library(array) == "jax":  # JAX moves the table itself, even for a sharded array.
        return table
    return namespace(array).asarray(table, device=array.device)


def in_bands(array: Array) -> Iterator[Array]:
    """Yield the array a few rows at a time, to keep temporaries small."""
    bands = arrays.bands(array.shape[0], prod(array.shape[1:]))
    return iter([array]) if len(bands) == 1 else (array[rows, ...] for rows in bands)


def _flatten(cells: Array) -> Array:
    """Return the cells as a 1-D array of their `number_type`."""
    xp = namespace(cells)
    flat = xp.reshape(_as_numbers(cells), (-1,))
    return flat.contiguous() if library(flat) == "torch" else flat  # Or searchsorted warns.


def _pad_table(table: NDArray[Any]) -> NDArray[Any]:
    """Repeat a table's last entry up to one of a few lengths, as JAX compiles for each length."""
    length = next(length for length in (4, 16, 256) if length >= len(table))
    return np.pad(table, (0, length - len(table)), "edge")


def extremes(cells: Array) -> NDArray[Any]:
    """Return an array's minimum and maximum on the host. Both are NaN if any cell is."""
    ends = [fused(_min_max, cells)(band) for band in in_bands(cells)]
    return arrays.to_host(_min_max(namespace(cells).concat(ends)))


def distinct(cells: Array) -> NDArray[Any]:
    """Return the sorted distinct values of an array of integers or booleans."""
    xp, found = namespace(cells), np.unique(extremes(cells))
    low, high = int(found[0]), int(found[-1])
    if high - low > 255:
        parts = [xp.unique_values(band) for band in in_bands(cells)]
        found = np.unique(arrays.to_host(xp.unique_values(xp.concat(parts))))
    elif high - low > 1:
        between = np.array(range(low, high + 1), found.dtype)
        offsets = (
            xp.astype(band - _to_device_of(band, found[:1]), xp.uint8) for band in in_bands(cells)
        )
        found = between[tally(offsets, len(between)) > 0]
    return found.astype(bool) if _type_name(cells) == "bool" else found


def _min_max(cells: Array) -> Array:
    """Return the minimum and the maximum as an array of two, on the device."""
    xp, cells = namespace(cells), _as_numbers(cells)
    ends = xp.stack([xp.min(cells), xp.max(cells)])
    if library(cells) == "jax" and number_type(cells).kind == "f":  # Its shards' NaNs get lost.
        return xp.where(xp.any(xp.isnan(cells)), xp.nan, ends)
    return ends


def tally(bands: Iterable[Array], length: int) -> NDArray[np.int64]:
    """Return how often each value occurs in all the bands, which hold bytes below `length`."""
    counts = [_bincount(namespace(band).reshape(band, (-1,)), length) for band in bands]
    total: NDArray[np.int64] = arrays.to_host(namespace(counts[0]).stack(counts)).sum(0, np.int64)
    return total


def _bincount(flat: Array, length: int) -> Array:
    """Return how often each byte below `length` occurs in a 1-D array, on the device."""
    xp = namespace(flat)
    if library(flat) == "jax":
        return xp.bincount(flat, length=length)
    if hasattr(xp, "bincount"):
        return xp.bincount(flat, minlength=length)
    last = xp.searchsorted(
        xp.sort(flat), _to_device_of(flat, np.arange(length, dtype="B")), side="right"
    )
    return xp.diff(last, prepend=xp.zeros_like(last[:1]))


def staircase(tops: NDArray[Any], heights: Cells, like: Array) -> Callable[[Array], Array]:
    """Return a function that maps each cell of an array to the output value of its bin.

    `tops` holds the bins' sorted, inclusive upper edges, and `heights` their output values. The
    function takes arrays of the same library and device as `like`.
    """
    if tops.dtype == np.uint8:
        table = heights[tops[:-1].searchsorted(np.arange(256))]
        return partial(fused(_look_up, like), _to_device_of(like, table))
    tables = (_to_device_of(like, _pad_table(table)) for table in (tops, heights))
    if (fit := _fit_uniform_bins(tops[:-1])) is not None:
        return partial(fused(_digitize_uniform, like), _to_device_of(like, fit), *tables)
    return partial(fused(_digitize, like), *tables)


def _fit_uniform_bins(edges: NDArray[Any]) -> NDArray[np.float32] | None:
    """Return [first edge, bins per unit, last index], or None unless edges are nearly uniform."""
    if len(edges) < 2:
        return None
    with np.errstate(all="ignore"):
        approx, last = edges.astype(np.float32), np.float32(len(edges) - 1)
        slope = last / (approx[-1] - approx[0])
        is_uniform = np.abs((approx - approx[0]) * slope - np.arange(len(edges))).max() < 0.25
    is_normal = 1e-30 < slope < 1e30  # Devices may flush the smallest floats to zero.
    return np.array([approx[0], slope, last]) if is_uniform and is_normal else None


def _digitize_uniform(fit: Array, edges: Array, outputs: Array, cells: Array) -> Array:
    """Return the output value of each cell's bin, without a search, for nearly uniform bins.

    Arithmetic on `fit`, from `_fit_uniform_bins`, finds the nearest edge, and one comparison finds
    the side. The result is the same as that of `_digitize`.
    """
    xp, flat = namespace(cells), _flatten(cells)
    approx = (xp.astype(flat, xp.float32, copy=False) - fit[0]) * fit[1] + 0.5
    nearest = xp.astype(xp.minimum(xp.maximum(approx, xp.zeros_like(fit[2])), fit[2]), xp.int32)
    bins = nearest + xp.astype(flat > _take(edges, nearest), xp.int32)
    return xp.reshape(_take(outputs, bins), cells.shape)


def _look_up(table: Array, cells: Array) -> Array:
    """Return `table[cells]` for byte cells and a table of 256 bytes."""
    if isinstance(cells, np.ndarray):  # Several times as fast as `take`.
        return np.ndarray(cells.shape, np.uint8, cells.tobytes().translate(table.tobytes()))
    xp = namespace(cells)
    return xp.reshape(_take(table, xp.astype(_flatten(cells), xp.int32)), cells.shape)


def _take(table: Array, indices: Array) -> Array:
    """Return `table[indices]` for 1-D indices that are not negative."""
    if library(table) == "torch":  # The compat `take` adds three passes, for negative indices.
        return table.index_select(0, indices)
    return namespace(table).take(table, indices)


def _digitize(edges: Array, outputs: Array, cells: Array) -> Array:
    """Return the output value of each cell's bin, found by searching the inclusive upper edges."""
    xp = namespace(cells)
    return xp.reshape(_take(outputs, xp.searchsorted(edges[:-1], _flatten(cells))), cells.shape)
