"""Chooses a day's core: its C, CUDA or array-code implementation. All give the same results."""

from importlib import import_module
from typing import Any

from . import native
from .arrays import Array, library


def choose(array: Array) -> str:
    """Return the name of the package that runs this array: "native", "cuda" or "plain"."""
    name = library(array)
    if name == "numpy" and native.BUILT:
        return "native"
    return "cuda" if name == "cupy" else "plain"


def load(day: str, array: Array) -> Any:
    """Import and return the module `day`, such as "day11", of the core that runs this array."""
    return import_module(f".{choose(array)}.{day}", __package__)
