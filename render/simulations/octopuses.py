"""Day 11: a grid of octopuses that charge up and flash, until they all flash at once."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..base import limits
from ..base.boxes import Box, Cells
from ..base.computing import computing
from ..base.errors import Error, note, option
from ..base.progress import progress
from ..base.schedule import Schedule
from ..data.framing import step_caption, view_of_simulation
from ..data.source import Defaults, Detail, Facts, Field, Source, Step
from ..options.groups import Input, Options, Pace, Steps
from ..solvers import arrays, puzzle_input, random_input
from ..solvers import day11 as solver
from . import inputs
from .energies import FINALE, FULL, WATER, Energies
from .simulation import Simulation

_PER_WAVE = 16  # A detail is so much for the wave of a flash, plus any energy beyond full.
_UNSYNCHRONISED_STEPS = 100
_INTERLUDE_PICTURES, _FEWEST_AROUND_A_CUT = 9, 18
# The default caps on a search: so many steps, or fewer on a grid that would take too long.
_CAP_TO_DRAW = {"steps": 10_000, "cell_steps": 10**8}
_CAP_TO_SOLVE = {"steps": 1_000_000, "cell_steps": 10**10}


class Octopuses(Simulation):
    name = "day11"
    chart = "flashes"

    def __init__(self, source: object, options: Options) -> None:
        self._energy = energy = load(source, options.input, options.steps.last)
        self._grid = grid = Box(0, 0, *energy.shape)
        self._cycles, self.framing = options.steps.cycle, options.framing
        self._counter = solver.WaveCounter(energy) if options.steps.waves else None
        self.title = f"A {grid.width} by {grid.height} grid of octopuses charging up and flashing"
        self.schedule = schedule_for(energy, options.steps, self._counter)
        self.view = view_of_simulation(grid, options.framing)
        if self.view.box.overlap(grid) != self.view.box:
            raise Error(f"{option('viewport')} reaches outside the {grid.height}x{grid.width} grid")
        if any(count > limits.PICTURES for count in accumulate(self._pictures_by_step())):
            raise Error(
                f"{option('waves')}: past the limit of {limits.PICTURES:,} pictures;"
                f" lower {option('frames')}"
            )

    def __len__(self) -> int:
        pictures = sum(self._pictures_by_step()) if self._counter else len(self.schedule)
        return pictures + _INTERLUDE_PICTURES * bool(self.schedule.cut)

    def paced(self, pace: Pace) -> Source:
        """Keep the opening and the end whole, since any stride would skip most flashes."""
        steps, room = list(self.schedule), pace.gaps + 1 - _INTERLUDE_PICTURES
        if len(self) <= pace.gaps + 1 or room < _FEWEST_AROUND_A_CUT or self._cycles:
            return super().paced(pace)
        pictures = list(self._pictures_by_step()) or [1] * len(steps)
        opening = sum(total <= room // 3 for total in accumulate(pictures))
        room -= sum(pictures[:opening])
        if not (ending := sum(total <= room for total in accumulate(reversed(pictures)))):
            return super().paced(pace)
        source = copy.copy(self)
        source.schedule = replace(self.schedule, cut=range(steps[opening], steps[-ending]))
        return source

    def interlude(self, next_step: Step) -> Iterator[Step]:
        """Yield empty water, in which three dots light up in turn."""
        _, _, rows, columns = self.view.grid
        cut = self.schedule.cut
        before, after = next(pair for pair in pairwise(self.schedule) if pair[1] >= cut.stop)
        notice, side = (
            f"{after - before:,} steps later",
            max(1, min(rows, columns) // 10),
        )
        top, left = (rows - side) // 2, max(0, (columns - 5 * side + 1) // 2)
        cells = np.full((rows, columns), WATER, np.uint8)
        for picture in range(_INTERLUDE_PICTURES):
            dot = 3 * picture // _INTERLUDE_PICTURES
            cells[Box(top, left + 2 * side * dot, side, side).slices] = FULL
            field = Field(lambda part: cells[part.slices], background=WATER)
            yield Step(next_step.number, next_step.facts, field, notice=notice)

    def _pictures_by_step(self) -> Iterator[int]:
        if self._counter:
            yield from (max(1, self._counter.waves(step)) for step in self.schedule)

    @property
    def defaults(self) -> Defaults:
        (widest,) = self.widest_facts()
        counted, delay = ("wave", "60ms") if self._counter else ("flashes", "100ms")
        count = f"{counted} {{{counted}:<{len(str(widest[counted]))}}}"
        caption = f"{step_caption(self.schedule.last)}  {count}  total {{total}}"
        return Defaults(width=480, delay=delay, caption=caption, cells="glow")

    @property
    def colors(self) -> Energies:
        return Energies(self.view.shrink, shows_waves=bool(self._counter))

    @property
    def explainer(self) -> Mapping[str, Any] | None:
        settings = {"flash": solver.FLASHING, "perWave": _PER_WAVE, "waves": bool(self._counter)}
        return {"kind": "energy", **settings} if self.view.shrink == 1 else None

    def run(self, schedule: Schedule, detailed: bool) -> Iterator[Step]:
        looks_back = detailed and bool(self._counter)
        for number, cavern, before in self._caverns(schedule, looks_back):
            for wave in range(1, cavern.waves + 1) if self._counter and cavern.waves else [None]:
                flashes = cavern.flashes if wave is None else cavern.flashes_up_to(wave)
                total = cavern.total - cavern.flashes + flashes
                facts = self._facts_of(number, flashes, total, wave or 0)
                read = partial(self._read, cavern, wave, self._all_flash(facts))
                detail = partial(self._detail, cavern, before, wave) if detailed else None
                yield Step(number, facts, Field(read, background=WATER), detail=detail)

    def _caverns(
        self, schedule: Schedule, looks_back: bool
    ) -> Iterator[tuple[int, solver.Cavern, Cells | None]]:
        """Yield the scheduled steps, and if asked the energy in view one step before each."""
        stops: Iterable[int] = schedule
        if looks_back:
            stops = sorted({*stops, *(number - 1 for number in stops if number)})
        before = None
        for number, cavern in zip(stops, solver.states(self._energy, stops), strict=True):
            if number in schedule:
                yield number, cavern, before
            if looks_back:
                before = arrays.to_host(cavern.energy[self.view.box.slices]).copy()

    def _read(self, cavern: solver.Cavern, wave: int | None, is_finale: bool, part: Box) -> Cells:
        if is_finale:
            return np.full(part[2:], FINALE, np.uint8)
        return cavern.window(self.view.cells_of(part), self.view.shrink, wave)

    def _detail(
        self, cavern: solver.Cavern, before: Cells | None, wave: int | None, part: Box
    ) -> Detail:
        """Return each cell's wave, and the energy beyond full of those that are about to flash."""
        box = self.view.box
        around = box.grown(1, 1).overlap(self._grid)
        waves, inner = arrays.to_host(cavern.wave[around.slices]), box.within(around)
        values = waves[inner].astype(np.int64) * _PER_WAVE
        if wave is not None and before is not None:
            flashed = np.pad((waves > 0) & (waves <= wave), 1)
            gained = 1 + sliding_window_view(flashed, (3, 3)).sum(axis=(2, 3))[inner]
            values += np.where(waves[inner] == wave + 1, before + gained - FULL, 0)
        return Detail(values, box)

    def _facts_of(self, step: int, flashes: int, total: int, wave: int) -> Facts:
        facts = {"step": step, "steps": self.schedule.last, "flashes": flashes, "total": total}
        return facts | {"wave": wave} if self._counter else facts

    def _all_flash(self, facts: Facts) -> bool:
        return bool(facts["flashes"] == self._grid.height * self._grid.width)

    def widest_facts(self) -> Iterable[Facts]:
        cells, last = self._grid.height * self._grid.width, self.schedule.last
        return [self._facts_of(last, cells, cells * last, max(self._pictures_by_step(), default=0))]

    def describe(self, last: Facts) -> str:
        ending = ""
        if self._cycles:
            ending = " The cycle then repeats."
        elif self._all_flash(last):
            ending = " In the last step they all flash at once."
        span = f"from step {self.schedule.first} to step {self.schedule.last}"
        if cut := self.schedule.cut:
            span += f" (leaving out {cut[0]} to {cut[-1]})"
        return f"{self.title}, {span}, with {last['total']:,} flashes by the end.{ending}"


def answers(source: object, options: Options) -> Iterator[tuple[str, int | str]]:
    energy = load(source, options.input, options.steps.last)
    if (steps := options.steps.last) is not None:
        with progress("solving", steps, "step", may_end_early=True) as report:
            total = solver.total_flashes(energy, steps, report)
        yield f"step {steps}", total
        return
    yield "part 1", solver.total_flashes(energy)
    cap = options.steps.max_steps or _cap(energy, **_CAP_TO_SOLVE)
    fate = _search(energy, cap)
    never = fate.period and f"never (the grid repeats with period {fate.period})"
    unknown = f"unknown (no synchronised step or cycle in {cap} steps; raise {option('max_steps')})"
    yield "part 2", fate.synchronised_at or never or unknown


def load(source: object, given: Input, steps: int | None) -> arrays.Array:
    steps = steps or solver.PART_1_STEPS
    if size := inputs.random_size(source, given):
        one_cell = inputs.placed(np.zeros((1, 1), np.uint8), given, steps * size[0] * size[1])
        with computing():
            return random_input.day11(*size, given.seed or 0, like=one_cell)
    if inputs.is_array(source):
        energy = inputs.checked(source, FULL, "the grid")
    else:
        energy = inputs.read(source, "day11.txt", puzzle_input.parse_day11)
    return inputs.placed(energy, given, steps)


def schedule_for(
    energy: arrays.Array, steps: Steps, counter: solver.WaveCounter | None = None
) -> Schedule:
    cap = steps.max_steps or _cap(energy, **_CAP_TO_DRAW)
    if steps.cycle:
        first, last = _cycle(energy, steps, cap, counter)
        steps = steps._replace(start=first)
    else:
        last = _finale(energy, cap, counter) if steps.last is None else steps.last
    if last > limits.STEPS:
        raise Error(f"that takes {last:,} steps, past the limit of {limits.STEPS:,}")
    return steps.schedule(last)


def _cap(energy: arrays.Array, steps: int, cell_steps: int) -> int:
    rows, columns = energy.shape
    return int(max(_UNSYNCHRONISED_STEPS, min(steps, cell_steps // (rows * columns))))


def _search(
    energy: arrays.Array, cap: int, counter: solver.WaveCounter | None = None
) -> solver.Fate:
    with progress("looking for the synchronised step", cap, "step", may_end_early=True) as report:
        return solver.fate(energy, cap, report, counter)


def _finale(energy: arrays.Array, cap: int, counter: solver.WaveCounter | None) -> int:
    fate = _search(energy, cap, counter)
    if fate.synchronised_at:
        return fate.synchronised_at
    why = f"does not synchronise within {cap:,} steps ({option('max_steps')})"
    if fate.period:
        why = f"never synchronises (it repeats with period {fate.period})"
    note(f"this grid {why}; drawing {_UNSYNCHRONISED_STEPS} steps")
    return _UNSYNCHRONISED_STEPS


def _cycle(
    energy: arrays.Array, steps: Steps, cap: int, counter: solver.WaveCounter | None
) -> tuple[int, int]:
    asked = option("loop", "cycle")
    if steps.last is not None or steps.start is not None:
        raise Error(
            f"{asked} chooses the steps itself; leave out {option('frames')} and {option('start')}"
        )
    if (cycle := solver.cycle(energy, cap, counter)) is None:
        raise Error(f"{asked}: found no cycle within {cap:,} steps; raise {option('max_steps')}")
    # Step 0 shows no flashes even if it is on the cycle.
    first, period = max(1, cycle[0]), cycle[1]
    return first, first + period - 1
