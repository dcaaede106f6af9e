"""Which of a user's steps are read and kept, when their number may be unknown until the end."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from collections.abc import Set as AbstractSet
from dataclasses import replace
from typing import Any

import numpy as np

from ...base import limits
from ...base.errors import Error, note, option
from ...model.frame import Frame
from ...options.groups import Options
from ...options.values import duration
from ...solvers import arrays
from .recording import Recording
from .scene import DELAY, OwnSteps

_LEAST_SPARE = 2  # Steps kept for each that will be drawn, so that a stride near the best is left.
_FEWEST_TO_DOUBT = 3


class Chooser:
    """Keeps every so many steps. Under a length, the stride doubles whenever it has kept plenty."""

    def __init__(self, options: Options, count: int | None = None) -> None:
        self.recording, self._options = Recording(options), options
        steps = options.steps
        self.due = self._first = steps.start or 0  # The next step to keep.
        self._every, self._plenty = steps.every, None
        if options.past.is_shown:  # A history needs the steps that are not drawn, too.
            self.due, self._every = 0, 1
        elif (pace := options.timing.pace(duration(DELAY))) and count is None:
            self._plenty = 2 * _LEAST_SPARE * pace.gaps
        elif pace and count:
            last = count - 1 if steps.last is None else min(steps.last, count - 1)
            self._every = pace.stride(last - self._first)
        self._kept = -1

    def keep(self) -> None:
        """The step that was read last, because it is due or is the last."""
        if (number := self.recording.last) > self._kept:
            self.recording.keep()
            self._kept = number
        if number == self.due:
            if (number - self._first) // self._every == self._plenty:
                self._every *= 2
            self.due += self._every

    def scene(self) -> OwnSteps:
        self.recording.settle()
        self.keep()
        options = self._options
        schedule = options.steps.schedule(self.recording.last)
        every = schedule.every if options.past.is_shown else self._every
        has_spares = self._plenty or options.past.is_shown
        if has_spares and (pace := options.timing.pace(duration(DELAY))):
            every *= pace.stride((schedule.last - schedule.first) / every)
        return OwnSteps(self.recording, replace(schedule, every=every), options)


def read_all(steps: Iterable[object], options: Options) -> OwnSteps:
    if isinstance(steps, str | Mapping | AbstractSet) or getattr(steps, "ndim", None) == 2:
        raise Error("expected a list or a generator of steps; to draw one grid, put it in a list")
    if not isinstance(steps, Iterable):
        raise Error(f"expected a list or a generator of steps, not {type(steps).__name__}")
    if isinstance(steps, Sequence) and _are_one_grid(steps):
        note(
            f"all {len(steps):,} steps are the same object, so their pictures are all alike;"
            " copy a grid that you change in place, or add it to a render.Recorder"
        )
    chooser = Chooser(options, len(steps) if isinstance(steps, Sized) else None)
    # A generator may spoil a step, and only then show that it was the last.
    may_spoil = not isinstance(steps, list | tuple | np.ndarray)
    read, last = chooser.recording.read, options.steps.last
    for number, step in enumerate(steps):
        if number > limits.STEPS:
            raise Error(
                f"past the limit of {limits.STEPS:,} steps; end an endless run with"
                f" {option('frames', 1000)}"
            )
        read(number, step, is_due := number == chooser.due, may_spoil)
        if is_due:
            chooser.keep()
        if number == last:
            break
    if chooser.recording.last < 0:
        raise Error("there are no steps; a generator can be used only once")
    return chooser.scene()


def _are_one_grid(steps: Sequence[object]) -> bool:
    """As after `frames.append(grid)`, or an append of a view or a shallow copy."""
    if len(steps) < _FEWEST_TO_DOUBT or (first := _storage(steps[0])) is None:
        return False
    return all(_storage(step) == first for step in steps)


def _storage(step: Any) -> object:
    """Where a step that can be changed in place keeps its cells."""
    if isinstance(step, Frame):
        cells = None if step.marks else _storage(step.cells)  # Marks may move over a still field.
        return cells and (cells, step.origin)
    if isinstance(step, np.ndarray):
        return step.ctypes.data, step.shape, step.strides
    if arrays.library(step) == "torch" and not step.is_sparse:
        return step.data_ptr(), step.shape, step.stride()
    if isinstance(step, list) and step and isinstance(step[0], list):
        return list(map(id, step))
    return id(step) if isinstance(step, list | dict | set) else None
