"""What the solvers need beyond the Python array API. The array picks the library."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .box import Box

Array: TypeAlias = Any  # Of any library: the standard has no static type.
Cells: TypeAlias = NDArray[np.uint8]

BAND_CELLS = 1 << 22  # Array code works on this many at a time, to keep its temporaries small.
_NEED_ADAPTERS = ("torch", "cupy")  # Their own namespaces do not follow the standard.
_ARRAY_METHODS = ("__array__", "__array_namespace__", "__dlpack__", "todense")
_DLPACK_CPU = 1


def library(array: Array) -> str:
    """Such as "numpy", "torch", "jax" or "cupy", found without importing any of them."""
    kind: type = type(array)
    return "numpy" if isinstance(array, np.ndarray) else _library_of(kind)


@cache
def _library_of(kind: type) -> str:
    packages = [base.__module__.partition(".")[0] for base in kind.__mro__]
    return next((name for name in ("jax", *_NEED_ADAPTERS) if name in packages), packages[0])


def namespace(array: Array) -> Any:
    if isinstance(array, np.ndarray):
        return np
    if (name := library(array)) in _NEED_ADAPTERS:
        return import_module(f"array_api_compat.{name}")
    return array.__array_namespace__()


def is_array(value: object) -> bool:
    """Whether it is an array of some library, dense or sparse. A list is not."""
    return is_array_type(type(value))


def is_array_type(kind: type) -> bool:
    return any(hasattr(kind, method) for method in _ARRAY_METHODS)


def is_packed(array: Array) -> bool:
    """Whether it is sparse or lazy, so that its cells may need far more memory than it has."""
    if library(array) == "torch":
        return str(array.layout) != "torch.strided"
    return hasattr(type(array), "todense") or hasattr(type(array), "__dask_graph__")


def to_host(array: Array) -> NDArray[Any]:
    """Any array, or nested lists, as a dense NumPy array; or a ValueError of one line.

    The result may share memory with it. Floats that NumPy lacks, such as bfloat16, become float32.
    """
    kind = type(array).__name__
    try:
        host = _fetched(_dense(array))
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ValueError(f"cannot read this {kind} as an array: {cause}") from error
    if host.shape == () and host.dtype == object:
        raise ValueError(f"expected an array, not {kind}")
    if host.dtype.type.__module__ == "ml_dtypes":  # JAX's narrow numbers.
        return host.astype(np.int8 if "int" in host.dtype.name else np.float32)
    return host


def _dense(array: Array) -> Array:
    """On the same device."""
    if library(array) == "torch":
        return array.to_dense()
    return array.todense() if hasattr(type(array), "todense") else array


def _fetched(array: Array) -> NDArray[Any]:
    match library(array):
        case "numpy" | "jax":
            return np.asarray(array)
        case "torch":
            torch = import_module("torch")
            if array.is_floating_point() and array.dtype not in (torch.float16, torch.float64):
                array = array.float()
            return np.asarray(array.numpy(force=True))
        case "cupy":
            return np.asarray(array.get())
    # The standard's arrays may be on a device that only DLPack can leave.
    prefers_numpy = hasattr(array, "__array__") and not hasattr(array, "__array_namespace__")
    if prefers_numpy or not hasattr(array, "__dlpack__"):
        return np.asarray(array)
    if array.__dlpack_device__()[0] == _DLPACK_CPU:  # Older exporters refuse to be given a device.
        return np.from_dlpack(array)
    return np.from_dlpack(array, device="cpu")


def checked_cells(array: Array, highest: int, name: str = "the grid") -> Array:
    """A user's grid as uint8 on its own device, or a ValueError that says what is wrong."""
    array = _dense(array)
    known = library(array) in _NEED_ADAPTERS or hasattr(array, "__array_namespace__")
    if not known or isinstance(array, np.ndarray | np.generic):
        try:
            array = to_host(array)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error
    xp = namespace(array)
    if array.ndim != 2 or 0 in array.shape:
        raise ValueError(f"{name} must have rows and columns, not shape {tuple(array.shape)}")
    if not xp.isdtype(array.dtype, ("integral", "bool")):
        raise ValueError(f"{name} must hold integers, not {array.dtype}")
    cells = xp.astype(array, xp.uint8, copy=False)
    # Not min and max of the original: PyTorch has neither for its wider unsigned types.
    wrapped = array.dtype != xp.uint8 and any(
        xp.any(xp.astype(cells[rows, :], array.dtype) != array[rows, :])
        for rows in bands(*array.shape)
    )
    if wrapped or int(xp.max(cells)) > highest:
        raise ValueError(f"{name} must hold only values from 0 to {highest}")
    return cells


def fused(function: Callable[..., Any], array: Array) -> Callable[..., Any]:
    """The function, compiled as a whole if the array's library can do that."""
    return _jit(function) if library(array) == "jax" else function


@cache
def _jit(function: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = import_module("jax").jit(function)
    return compiled


def bands(lines: int, line_length: int) -> list[slice]:
    """That many rows or columns, cut into runs of about BAND_CELLS cells."""
    size = max(1, BAND_CELLS // line_length)
    return [slice(first, min(first + size, lines)) for first in range(0, lines, size)]


def pad(array: Array) -> Array:
    """The 2-D array with a border of zeros around it."""
    xp = namespace(array)
    side = xp.zeros_like(array[:, :1])
    array = xp.concat([side, array, side], axis=1)
    lid = xp.zeros_like(array[:1, :])
    return xp.concat([lid, array, lid], axis=0)


def reframed(array: Array, old: Box, new: Box) -> Array:
    """An array that covers `old`, cropped and padded with zeros to cover `new`. The two overlap."""
    xp = namespace(array)
    kept = old.overlap(new)

    def zeros(*shape: int) -> Array:
        return xp.zeros(shape, dtype=array.dtype, device=array.device)

    left, right = (
        zeros(kept.height, kept.left - new.left),
        zeros(kept.height, new.right - kept.right),
    )
    above, below = zeros(kept.top - new.top, new.width), zeros(new.bottom - kept.bottom, new.width)
    middle = xp.concat([left, array[kept.within(old)], right], axis=1)
    return xp.concat([above, middle, below], axis=0)


def count(cells: Array) -> int:
    """How many cells are not zero. In bands, because JAX counts in 32 bits."""
    xp = namespace(cells)
    return sum(int(xp.count_nonzero(cells[rows, :])) for rows in bands(*cells.shape))
