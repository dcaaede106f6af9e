"""Bringing any library's arrays, and the numbers in them, to NumPy and Python."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..solvers import arrays
from .computing import reading_array
from .errors import Error

Array: TypeAlias = arrays.Array  # Any library's.


def on_host(array: Any) -> NDArray[Any]:
    """Return any array as a NumPy array, which may share its memory."""
    with reading_array():
        return arrays.to_host(array)


def plain_values(cells: Sequence[Any]) -> Sequence[Any]:
    """Replace arrays and lists with numbers and tuples, which hash by their value."""
    kinds = set(map(type, cells))
    if list in kinds:  # Such as a colour.
        return list(map(_plain, cells))
    if any(issubclass(kind, tuple) for kind in kinds):
        kinds.update(map(type, chain.from_iterable(c for c in cells if isinstance(c, tuple))))
    return list(map(_plain, cells)) if any(map(is_array_type, kinds)) else cells


@cache
def is_array_type(kind: type) -> bool:
    """Return whether that type is some library's array, and not one of NumPy's scalars."""
    return arrays.is_array_type(kind) and not issubclass(kind, np.generic)


def _plain(cell: Any) -> Any:
    if isinstance(cell, tuple | list):
        return tuple(map(_plain, cell))
    kind: type = type(cell)
    if not is_array_type(kind):
        return cell
    if (array := on_host(cell)).shape:
        if array.shape in ((2,), (3,), (4,)):  # A point, a direction or a colour.
            return tuple(array.tolist())
        raise Error(f"a cell holds an array of shape {array.shape}; for colours, stack them in one")
    return array.item()
