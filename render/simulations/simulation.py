"""What the built-in simulations share: running a solver, or replaying what it gave."""

import copy
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Self

from ..base.boxes import Box, View
from ..base.computing import computing
from ..base.edits import Edit
from ..base.progress import progress
from ..base.schedule import Schedule
from ..base.spool import Spool
from ..data.source import Facts, Mirror, Source, Step
from ..data.store import StepSummary, Store
from ..options.groups import Framing


class _StoredRun(NamedTuple):
    store: Store  # In the rows and columns of the view's grid.
    view: View
    has_every_step: bool
    is_detailed: bool


class Simulation(Source):
    """A source whose solver runs anew for each play, unless it has been stored.

    A subclass sets `schedule`, `view` and `framing`, and defines `run`.
    """

    framing: Framing
    _stored: _StoredRun | None = None
    _facts: Spool[Facts] | None = None

    @abstractmethod
    def run(self, schedule: Schedule, detailed: bool) -> Iterator[Step]:
        """Run the solver, and yield those steps."""

    def steps(self, every_step: bool = False, detailed: bool = False) -> Iterator[Step]:
        schedule = Schedule(0, self.schedule.last) if every_step else self.schedule
        detailed = detailed and self.view.shrink == 1
        if self._stored and (view := self._view_of_stored(every_step, detailed)):
            return self._stored.store.play(schedule, view, view.box, self.colors)
        return self.run(schedule, detailed)

    def facts(self) -> Iterator[Facts]:
        if self._facts is None:
            summaries = self._stored.store.summaries() if self._stored else self.steps()
            self._facts = Spool.of(step.facts for step in summaries)
        return (facts for facts in self._facts if facts["step"] in self.schedule)

    def thinned(self, every: int) -> Self:
        source = copy.copy(self)
        source.schedule = replace(self.schedule, every=every)
        return source

    def can_shrink(self, side: int) -> bool:
        return self.view.shrink == 1 and not self.framing.shrink

    def shrunk(self, side: int) -> Self:
        source = copy.copy(self)
        source.view = View(self.view.box, side)
        return source

    def stored(self, every_step: bool, detailed: bool) -> Self:
        detailed = detailed and self.view.shrink == 1
        if self._view_of_stored(every_step, detailed):
            return self
        store, mirror, grid, background = Store(), Mirror(), self.view.grid, None
        with computing(), progress("simulating", self.schedule.last, "step") as report:
            for step in self.steps(every_step, detailed):
                report(step.number)
                changed = mirror.update(step.cells, grid, grid)
                is_keyframe, background = step.cells.background != background, step.cells.background
                edit = Edit(changed, mirror.cells[changed.slices], is_keyframe=is_keyframe)
                summary = StepSummary(step.number, step.facts, background)
                store = store.plus(summary, edit, {}, step.detail and step.detail(grid))
        source = copy.copy(self)
        source._stored = _StoredRun(store, self.view, every_step, detailed)
        return source

    def _view_of_stored(self, every_step: bool, detailed: bool) -> View | None:
        """Return our view as one of the stored grid, or None if that lacks something we need."""
        stored = self._stored
        if not stored or every_step > stored.has_every_step or detailed > stored.is_detailed:
            return None
        (box, side), unit = self.view, stored.view.shrink
        down, across = box.top - stored.view.box.top, box.left - stored.view.box.left
        if down % unit or across % unit:
            return None
        return View(Box(down // unit, across // unit, *View(box, unit).grid[2:]), side // unit)
