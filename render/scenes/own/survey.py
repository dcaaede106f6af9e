"""Checking and noting every value of steps that are too large, or too far away, to be copied here.

Each answer from a device means waiting for it. So steps pile up there, and one question is asked
of the pile: which is the first with a value that is new or wrong?
"""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...solvers import devices
from .forms import Array, on_host
from .numbering import Numbering, Symbols, TrueColour
from .staircases import known_values

_MOST_STEPS, _MOST_BYTES = 256, 2**27  # In the pile.


class Survey:
    def __init__(self) -> None:
        self._pile: dict[int, Array] = {}  # By step number.
        self._kind: object = None
        self._bytes = 0

    def add(self, cells: Array, numbering: Numbering, can_wait: bool) -> None:
        """The step that the numbering is at."""
        if isinstance(cells, np.ndarray):
            self.settle(numbering)
            _admit(cells, numbering)
            return
        if (kind := (type(cells), str(cells.dtype), cells.device)) != self._kind:
            self.settle(numbering)
            self._kind = kind
        self._bytes += prod(cells.shape) * devices.number_type(cells).itemsize
        can_wait = can_wait and self._bytes <= _MOST_BYTES and len(self._pile) < _MOST_STEPS
        self._pile[numbering.step] = devices.copied(cells) if can_wait else cells
        if not can_wait:
            self.settle(numbering)

    def settle(self, numbering: Numbering) -> None:
        """After an error, the numbering is at the step that has the fault."""
        numbers, steps = list(self._pile), list(self._pile.values())
        self._pile, self._bytes, now = {}, 0, numbering.step
        while steps:
            known = known_values(numbering, steps[0])
            if (at := 0 if known is None else devices.first_with_other(steps, known)) == len(steps):
                break
            numbering.step = numbers[at]
            if isinstance(numbering, Symbols) and devices.number_type(steps[at]).kind != "f":
                numbering.admit(devices.distinct(steps[at]))
            else:  # Only to say what is wrong with it.
                _admit(on_host(steps[at]), numbering)
            del numbers[: at + 1], steps[: at + 1]
        numbering.step = now


def _admit(cells: NDArray[Any], numbering: Numbering) -> None:
    for band in devices.in_bands(cells):
        if isinstance(numbering, TrueColour):
            numbering.bytes_of(band)
        else:
            numbering.admit(band)
