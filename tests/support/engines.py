"""Every way to run a solver: each library, and each core that a NumPy array can be sent to."""

import os
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from render.solvers.cuda import kernels

import host_cuda
from outside import library, missing
from render.solvers import arrays, backends, cores, native

C_CORES = ["c", "c-portable", "c-threaded", "c-tiled", "c-tiled-portable"]
ON_THE_CPU = [*C_CORES, "numpy", "array_api_strict", "torch", "jax", "cuda-on-host"]
ON_A_GPU = [pytest.param(f"{name}@cuda", marks=pytest.mark.gpu) for name in backends.BACKENDS[1:]]
LIBRARIES = ["array_api_strict", "torch", "jax", *ON_A_GPU]  # Whose arrays are not NumPy's.


class Engine(NamedTuple):
    name: str
    from_numpy: Callable

    def array(self, grid):
        return self.from_numpy(np.array(grid, np.uint8))

    def bits(self, bits):
        return bits._replace(rows=self.from_numpy(bits.rows))

    def for_all(self, **strategies):
        """Runs the decorated property at once. JAX compiles for each shape, so it gets few."""
        share = 2 / 3 if self.name in C_CORES else 1 / 4
        examples = 2 if self.name.startswith("jax") else int(share * settings().max_examples)
        return lambda check: settings(max_examples=examples)(given(**strategies)(check))()


def set_up(name, monkeypatch):
    if name.endswith("@cuda"):
        return Engine(name, _on_gpu(name.removesuffix("@cuda")))
    if name in ("torch", "jax"):
        library(name)
        return Engine(name, lambda array: backends.place(array, name, "cpu", work=0))
    if name == "array_api_strict":
        strict = library(name)  # Off its default device, any careless mixing of arrays raises.
        return Engine(name, lambda array: strict.asarray(array, device=strict.Device("device1")))
    if name in C_CORES:
        if not native.BUILT:
            missing("the C core")
        from render.solvers.native import day20

        monkeypatch.setattr(day20, "SIMD", not name.endswith("portable"))
        if name != "c":  # Which alone changes between dense and tiled.
            monkeypatch.setattr(day20, "SPARSE", float("inf") if "tiled" in name else 0)
        if name == "c-threaded":
            monkeypatch.setattr(day20, "THREADS", 3)
            monkeypatch.setattr(day20, "WORK_PER_THREAD", 1)
    elif name == "numpy":
        monkeypatch.setattr(native, "BUILT", False)
        monkeypatch.setattr(arrays, "BAND_CELLS", 2000)
    else:
        monkeypatch.setattr(cores, "choose", lambda _: "cuda")
        monkeypatch.setattr(kernels, "launch", host_cuda.launch)
    return Engine(name, np.asarray)


def _on_gpu(backend):
    def from_numpy(array):
        return backends.place(array, backend, "cuda", work=0)

    try:
        from_numpy(np.zeros(1, np.uint8))
    except backends.BackendError as error:
        required = backend in os.environ.get("GRIDREEL_TEST_GPU", "").split()
        (pytest.fail if required else pytest.skip)(str(error))
    return from_numpy
