"""Helpers that the Python array API lacks. Each uses the library of the array it is given."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .box import Box

Array: TypeAlias = Any  # An array of any library: the standard has no static type.
Cells: TypeAlias = NDArray[np.uint8]

BAND_CELLS = 1 << 22  # Cells that array code handles at a time, to keep temporaries small.
_DEVICE_LIBRARIES = ("jax", "torch", "cupy")
_ARRAY_METHODS = ("__array__", "__array_namespace__", "__dlpack__", "todense")
_DLPACK_CPU = 1

_namespace_by_type: dict[type, Any] = {np.ndarray: np}


def library(array: Array) -> str:
    """Return the name of the array's library, such as "numpy" or "jax", without importing any."""
    kind: type = type(array)
    return "numpy" if isinstance(array, np.ndarray) else _library_of(kind)


@cache
def _library_of(kind: type) -> str:
    """Return the device library that a type derives from, or else the type's own package."""
    packages = [base.__module__.partition(".")[0] for base in kind.__mro__]
    return next((name for name in _DEVICE_LIBRARIES if name in packages), packages[0])


def namespace(array: Array) -> Any:
    """Return the module of array API functions that work on this array.

    Hot loops call this, so the common answers are cached by type.
    """
    if (xp := _namespace_by_type.get(type(array))) is not None:
        return xp
    if isinstance(array, np.ndarray | np.generic):
        return np
    if library(array) == "jax":
        # array-api-compat would create a JAX array, which fails under `jax.transfer_guard`.
        xp = array.__array_namespace__()
    else:  # Imported only now, so that NumPy arrays never pay for it at start-up.
        xp = import_module("array_api_compat").array_namespace(array)
    if library(array) in _DEVICE_LIBRARIES:  # Other types may choose a namespace for each array.
        _namespace_by_type[type(array)] = xp
    return xp


def is_array(value: object) -> bool:
    """Return whether a value is a dense or sparse array of any library. A list is not."""
    return is_array_type(type(value))


def is_array_type(kind: type) -> bool:
    """Return whether a type's instances are dense or sparse arrays of any library."""
    return any(hasattr(kind, method) for method in _ARRAY_METHODS)


def is_packed(array: Array) -> bool:
    """Return whether an array is sparse or lazy, so that a dense copy may need far more memory."""
    if library(array) == "torch":
        return str(array.layout) != "torch.strided"
    return hasattr(type(array), "todense") or hasattr(type(array), "__dask_graph__")


def to_host(array: Array) -> NDArray[Any]:
    """Return any array, or nested lists, as a dense NumPy array, which may share its memory.

    Floats that NumPy lacks, such as bfloat16, become float32. What cannot be read raises a
    ValueError with a one-line message.
    """
    kind = type(array).__name__
    try:
        host = _fetched(_to_dense(array))
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ValueError(f"cannot read this {kind} as an array: {cause}") from error
    if host.shape == () and host.dtype == object:
        raise ValueError(f"expected an array, not {kind}")
    if host.dtype.type.__module__ == "ml_dtypes":  # JAX's low-precision types.
        return host.astype(np.int8 if "int" in host.dtype.name else np.float32)
    return host


def _to_dense(array: Array) -> Array:
    """Return a sparse array as a dense one on the same device, and any other unchanged."""
    if library(array) == "torch":
        return array.to_dense()
    return array.todense() if hasattr(type(array), "todense") else array


def _fetched(array: Array) -> NDArray[Any]:
    """Return a dense array as a NumPy array, copying it from its device if need be."""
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
        case "mlx":
            mlx = import_module("mlx.core")
            return np.asarray(array.astype(mlx.float32) if array.dtype == mlx.bfloat16 else array)
    if isinstance(array, list | tuple) and _holds_arrays(array):
        return np.array(list(map(to_host, array)))
    # An array API array may be on a device that only DLPack can copy from.
    prefers_numpy = hasattr(array, "__array__") and not hasattr(array, "__array_namespace__")
    if prefers_numpy or not hasattr(array, "__dlpack__"):
        return np.asarray(array)
    if array.__dlpack_device__()[0] == _DLPACK_CPU:  # Older exporters reject a `device` argument.
        return np.from_dlpack(array)
    return np.from_dlpack(array, device="cpu")


def _holds_arrays(items: Sequence[Any]) -> bool:
    """Return whether nested lists hold arrays, which NumPy alone may be unable to fetch."""
    kinds = set(map(type, items))
    if kinds <= {list, tuple}:
        return any(map(_holds_arrays, items))
    return any(is_array_type(kind) and not issubclass(kind, np.generic) for kind in kinds)


def adopted(array: Array) -> Array:
    """Return a user's array in a form that we can slice and compute with, without moving it.

    PyTorch stops recording gradients. JAX chooses for itself how to shard each result, since it
    refuses most slices of an array whose sharding is explicit.
    """
    if library(array) == "torch":
        return array.detach()
    mesh = getattr(array.sharding, "mesh", None) if library(array) == "jax" else None
    if mesh is None:
        return array
    jax = import_module("jax")
    automatic = jax.sharding.Mesh(mesh.devices, mesh.axis_names)
    return jax.device_put(array, jax.sharding.NamedSharding(automatic, array.sharding.spec))


def without_users_mesh() -> AbstractContextManager[None]:
    """Return a context without the user's `jax.set_mesh`, under which adopted arrays would fail."""
    jax = sys.modules.get("jax")
    # Before 0.10, JAX had no way to set a mesh aside.
    if jax is None or jax.__version_info__ < (0, 10) or jax.sharding.get_abstract_mesh().empty:
        return nullcontext()
    context: AbstractContextManager[None] = jax.set_mesh(None)
    return context


def device_of(array: Array) -> Any:
    """Return the device for new arrays that will be combined with this one.

    It is None for a JAX array on several, whose sharding may not fit another shape.
    """
    return None if library(array) == "jax" and len(array.devices()) > 1 else array.device


def checked_cells(array: Array, highest: int, name: str = "the grid") -> Array:
    """Return a user's grid as uint8 on the same device.

    Raise a ValueError, which calls the grid `name` and says what is wrong, unless it is 2-D, is not
    empty and holds only whole numbers from 0 to `highest`.
    """
    array = _to_dense(array)
    has_namespace = library(array) in _DEVICE_LIBRARIES or hasattr(array, "__array_namespace__")
    # MLX has a namespace, but its functions take other arguments than the standard's.
    if not has_namespace or library(array) == "mlx" or isinstance(array, np.ndarray | np.generic):
        try:
            array = to_host(array)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error
    xp, array = namespace(array), adopted(array)
    if array.ndim != 2 or 0 in array.shape:
        raise ValueError(f"{name} must have rows and columns, not shape {tuple(array.shape)}")
    if not xp.isdtype(array.dtype, ("integral", "bool", "real floating")):
        raise ValueError(f"{name} must hold integers, not {array.dtype}")
    with np.errstate(invalid="ignore"):
        cells = xp.astype(array, xp.uint8, copy=False)
    # Convert back and compare, because PyTorch has no min or max for its wider unsigned types.
    overflowed = array.dtype != xp.uint8 and any(
        xp.any(xp.astype(cells[rows, :], array.dtype) != array[rows, :])
        for rows in bands(*array.shape)
    )
    if overflowed or int(xp.max(cells)) > highest:
        raise ValueError(f"{name} must hold only whole numbers from 0 to {highest}")
    return cells


def fused(function: Callable[..., Any], array: Array) -> Callable[..., Any]:
    """Return the function JIT-compiled if the array's library can do that, or else unchanged."""
    return _jit(function) if library(array) == "jax" else function


@cache
def _jit(function: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = import_module("jax").jit(function)
    return compiled


def bands(lines: int, line_length: int) -> list[slice]:
    """Return slices that split `lines` rows or columns into bands of about BAND_CELLS cells."""
    size = max(1, BAND_CELLS // line_length)
    return [slice(first, min(first + size, lines)) for first in range(0, lines, size)]


def pad(array: Array) -> Array:
    """Return a 2-D array with a one-cell border of zeros around it."""
    xp = namespace(array)
    edge_column = xp.zeros_like(array[:, :1])
    array = xp.concat([edge_column, array, edge_column], axis=1)
    edge_row = xp.zeros_like(array[:1, :])
    return xp.concat([edge_row, array, edge_row], axis=0)


def reframed(array: Array, old: Box, new: Box) -> Array:
    """Crop and zero-pad an array that covers the box `old` so that it covers the box `new`.

    The two boxes must overlap.
    """
    xp = namespace(array)
    kept = old.overlap(new)

    def zeros(*shape: int) -> Array:
        return xp.zeros(shape, dtype=array.dtype, device=device_of(array))

    left, right = (
        zeros(kept.height, kept.left - new.left),
        zeros(kept.height, new.right - kept.right),
    )
    above, below = zeros(kept.top - new.top, new.width), zeros(new.bottom - kept.bottom, new.width)
    middle = xp.concat([left, array[kept.within(old)], right], axis=1)
    return xp.concat([above, middle, below], axis=0)


def count(cells: Array) -> int:
    """Return the number of non-zero cells, counted in bands because JAX counts in 32 bits."""
    xp = namespace(cells)
    return sum(int(xp.count_nonzero(cells[rows, :])) for rows in bands(*cells.shape))
