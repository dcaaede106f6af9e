"""Compiles and launches kernels. This is the only code in the CUDA core that needs CuPy itself."""

from functools import cache, lru_cache
from importlib import import_module
from importlib.resources import files
from typing import Any

import numpy as np

from ..arrays import Array

_BLOCK = 256


@cache
def source(name: str) -> str:
    """Return the source of the packaged file `name`.cu, with common.cu put before it."""
    return "".join((files(__package__) / f"{part}.cu").read_text() for part in ("common", name))


def launch(text: str, kernel: str, threads: int, *arguments: Array | int) -> None:
    """Queue a kernel from the source `text` on the device of its first argument.

    Arrays must be contiguous.
    """
    first: Array = arguments[0]
    values = tuple(np.int64(v) if isinstance(v, int | np.integer) else v for v in arguments)
    with first.device:
        _compiled(text, kernel)((-(-threads // _BLOCK),), (_BLOCK,), values)


@lru_cache(maxsize=64)
def _compiled(text: str, kernel: str) -> Any:
    return import_module("cupy").RawKernel(text, kernel)
