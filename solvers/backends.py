"""Moves arrays to a library and a device. A request that cannot be met gets a one-line error."""

import re
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from . import native
from .arrays import Array, library, to_host

BACKENDS = ("numpy", "torch", "jax", "cupy")

# From this many cell updates, JAX on the CPU repays its import and compile time against NumPy
# without the C core. Nothing on a CPU beats the C core, and a GPU is used only on request.
JAX_PAYS_FROM = 2 * 10**9

_OUT_OF_MEMORY = re.compile(
    "out of memory|RESOURCE_EXHAUSTED|can't allocate memory|array is too big"
    "|launch needs more blocks",  # JAX on a GPU, for an array far larger than any memory.
    re.IGNORECASE,
)


class BackendError(RuntimeError):
    """The error for a backend that is missing, lacks the device or ran out of memory."""


class Report(NamedTuple):
    """What one backend can do on this machine."""

    backend: str
    devices: tuple[str, ...]  # Empty if the backend does not work here.
    detail: str  # Its version and the core that it runs, or why it does not work.


def place(array: Array, backend: str = "auto", device: str | None = None, *, work: int) -> Array:
    """Return the array on the given backend and device, moving it if need be.

    `work` is the number of cells times the number of steps. "auto" uses it to choose a backend for
    a NumPy array.
    """
    if backend == "auto":
        backend = library(array)
        if backend == "numpy":
            backend, device = _choose_backend(work, device)
    elif backend not in BACKENDS:
        raise BackendError(f"unknown backend {backend!r}; choose auto, {', '.join(BACKENDS)}")
    if backend == library(array) and (device is None or (backend, device) == ("numpy", "cpu")):
        return array
    if backend not in BACKENDS:
        raise BackendError(f"cannot move an array of {backend} to the device {device!r}")
    return _transfer_function(backend, device)(to_host(array))


def _choose_backend(work: int, device: str | None) -> tuple[str, str | None]:
    """Return the fastest CPU backend, and its device, for `work` cell updates of a NumPy array."""
    if device not in (None, "cpu"):
        raise BackendError(f"the device {device!r} needs a backend by name: torch, jax or cupy")
    if not native.BUILT and work >= JAX_PAYS_FROM and find_spec("jax"):
        return "jax", "cpu"
    return "numpy", None


def as_backend_error(error: Exception) -> BackendError | None:
    """Return a BackendError if `error` is one, or is any library's way of running out of memory."""
    if isinstance(error, BackendError):
        return error
    matches = isinstance(error, RuntimeError | ValueError) and _OUT_OF_MEMORY.search(str(error))
    if matches or isinstance(error, MemoryError):
        return BackendError(f"out of memory ({_first_line(error)}); try a smaller board")
    return None


def survey() -> list[Report]:
    """Return a report on each backend. This imports every one that is installed."""
    return [_report(backend) for backend in BACKENDS]


def _report(backend: str) -> Report:
    try:
        module, devices = _load(backend)
    except BackendError as error:
        return Report(backend, (), str(error))
    c_core = f"C core ({native.INSTRUCTION_SET})"
    core = {
        "numpy": c_core if native.BUILT else "array code: the C core was not built",
        "cupy": "CUDA kernels",
    }.get(backend, "array code")
    return Report(backend, tuple(devices), f"{module.__version__}, {core}")


def _transfer_function(backend: str, device: str | None) -> Callable[[Array], Array]:
    """Return a function that moves a NumPy array to a device, or to the backend's default one."""
    module, devices = _load(backend)
    name = next(iter(devices)) if device is None else device
    for spelling in (name, f"{name}:0", name.removesuffix(":0")):
        if spelling in devices:
            return lambda array: _move(module, array, devices[spelling])
    raise BackendError(f"{backend} has no device {device!r} here, only {', '.join(devices)}")


def _move(module: Any, array: Array, device: Any) -> Array:
    """Return a NumPy array as an array of the library `module`, on one of its devices."""
    match module.__name__:
        case "torch":  # PyTorch can share neither a read-only array nor one with negative strides.
            shareable = (
                array if array.flags.c_contiguous and array.flags.writeable else array.copy()
            )
            return module.from_numpy(shareable).to(device)
        case "jax":
            return module.device_put(array, device)
        case "cupy":
            device.use()  # CuPy computes on its current device, wherever the operands are.
    return module.asarray(array)


def _load(backend: str) -> tuple[Any, dict[str, Any]]:
    """Import a backend, and return its module and its devices by name, the default first."""
    try:
        module = import_module(backend)
        return module, _devices_by_name(module)
    except ModuleNotFoundError as error:
        cause = f"the {backend} backend needs {error.name}, which is not installed"
        extra = "[cupy-cuda12] or [cupy-cuda13]" if backend == "cupy" else f"[{backend}]"
        raise BackendError(f"{cause}: install gridreel with its {extra} extra") from error
    except Exception as error:  # A missing driver or a broken install can raise anything.
        raise BackendError(f"{backend} does not work here: {_first_line(error)}") from error


def _devices_by_name(module: Any) -> dict[str, Any]:
    match module.__name__:
        case "torch":
            names = ["cpu", *(f"cuda:{number}" for number in range(module.cuda.device_count()))]
            names += ["mps"] if module.backends.mps.is_available() else []
            return {name: name for name in names}
        case "jax":
            kind = module.default_backend().replace("gpu", "cuda")
            found = {f"{kind}:{n}": device for n, device in enumerate(module.local_devices())}
            return ({} if kind == "cpu" else found) | {"cpu": module.devices("cpu")[0]}
        case "cupy":
            numbers = range(module.cuda.runtime.getDeviceCount())
            module.arange(1).get()  # A missing NVRTC shows only when a kernel first runs.
            return {f"cuda:{number}": module.cuda.Device(number) for number in numbers}
    return {"cpu": "cpu"}


def _first_line(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
