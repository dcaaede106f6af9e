"""Copying a step without reading it, and telling when a user should have."""

import copy
import operator
from collections.abc import Mapping, MutableSequence, Sequence
from collections.abc import Set as AbstractSet
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from ..base.host import on_host
from ..solvers import arrays, devices
from .forms import are_plain_keys
from .frame import Frame

_FEWEST_TO_DOUBT = 3
_UNCHANGING = (str, Number, Enum, np.generic, type(None))


def copy_of(step: Any) -> Any:
    """Return a copy of a step, a mark or a fact, which later changes leave alone."""
    if isinstance(step, np.ndarray):
        return step.copy()
    if isinstance(step, dict | set) and not are_plain_keys(list(islice(step, 1))):
        with suppress(TypeError):  # Its keys, such as robots, may move.
            places = [tuple(map(operator.index, key)) for key in step]
            return (
                dict(zip(places, step.values(), strict=True))
                if isinstance(step, dict)
                else set(places)
            )
    if isinstance(step, dict | set):
        return step.copy()
    if isinstance(step, _UNCHANGING):
        return step
    if isinstance(step, Frame):
        marks = copies_of(step.marks) if isinstance(step.marks, Mapping) else step.marks
        origin, facts = copy_of(step.origin), copies_of(step.facts)
        return replace(step, cells=copy_of(step.cells), origin=origin, facts=facts, marks=marks)
    if isinstance(step, list | tuple):
        if not step or isinstance(step[0], (*_UNCHANGING, tuple)):
            return copy.copy(step)
        return [row.copy() if _is_plain_row(row) else copy_of(row) for row in step]
    if arrays.is_array(step) and not arrays.is_packed(step):
        return devices.copied(step) if devices.can_work_on(step) else on_host(step).copy()
    if isinstance(step, Mapping) and not arrays.is_array(step):
        return dict(step.items())
    if isinstance(step, AbstractSet):
        return set(step)
    if isinstance(step, MutableSequence):
        return copy.copy(step)
    return step.copy() if hasattr(step, "copy") else step


def copies_of(named: Mapping[str, Any]) -> dict[str, Any]:
    return {name: copy_of(value) for name, value in named.items()}


def _is_plain_row(row: object) -> bool:
    return type(row) is list and not (row and type(row[0]) is list)


def are_one_grid(steps: Sequence[object]) -> bool:
    """Return whether all steps share their cells, as after `frames.append(grid)` in a loop."""
    if len(steps) < _FEWEST_TO_DOUBT or (first := _storage(steps[0])) is None:
        return False
    return all(_storage(step) == first for step in steps)


def _storage(step: Any) -> object:
    """Return where a step keeps its cells, if it can be changed in place."""
    if isinstance(step, Frame):
        cells = None if step.marks else _storage(step.cells)  # Marks may move over a still field.
        return cells and (cells, step.origin)
    if isinstance(step, np.ndarray):
        return step.ctypes.data, step.shape, step.strides
    if arrays.library(step) == "torch" and not arrays.is_packed(step):
        return step.data_ptr(), step.shape, step.stride()
    if isinstance(step, list) and step and isinstance(step[0], list):
        return list(map(id, step))
    return id(step) if isinstance(step, list | dict | set) else None
