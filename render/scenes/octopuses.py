"""Day 11: charge as a ramp, a flash as the brightest thing, and all at once as the finale."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..base import limits
from ..base.computing import computing
from ..base.errors import Error, note, option
from ..base.progress import progress
from ..model.colour import WHITE, mix, ramp
from ..model.grid import Box, Cells, Detail, Facts, Step, View
from ..model.scene import Key, Pattern, Scene, Style, Swatch
from ..model.schedule import Schedule
from ..model.themes import PLAIN, Theme
from ..options.groups import Input, Options, Steps
from ..solvers import arrays, puzzle_input, random_input
from ..solvers import day11 as solver
from . import sources
from .framing import step_caption, view_of

_FULL = 9
FINALE, WATER = solver.FLASHED + 1, solver.FLASHED + 2  # Our shades, after the solver's.
_PER_WAVE = 16  # A detail is so much for the wave of a flash, plus any energy beyond full.
_UNSYNCHRONISED_STEPS = 100
# The default caps on a search: so many steps, or fewer on a grid that would take too long.
_CAP_TO_DRAW = {"steps": 10_000, "cell_steps": 10**8}
_CAP_TO_SOLVE = {"steps": 1_000_000, "cell_steps": 10**10}


class Octopuses(Scene):
    name = "day11"
    chart = "flashes"

    def __init__(self, source: object, options: Options) -> None:
        self._energy = energy = load(source, options.input, options.steps.last)
        self._grid = grid = Box(0, 0, *energy.shape)
        self._cycles, self._has_shrink = options.steps.cycle, bool(options.framing.shrink)
        self._counter = solver.WaveCounter(energy) if options.steps.waves else None
        self.title = f"A {grid.width} by {grid.height} grid of octopuses charging up and flashing"
        self.schedule = schedule_for(energy, options.steps, self._counter)
        self.view = view_of(grid, options.framing)
        if self.view.box.overlap(grid) != self.view.box:
            raise Error(f"{option('viewport')} reaches outside the {grid.height}x{grid.width} grid")
        if self.view.shrink == 1:
            self.explain = {
                "kind": "energy",
                "flash": solver.FLASHING,
                "perWave": _PER_WAVE,
                "waves": bool(self._counter),
            }
        if any(count > limits.PICTURES for count in accumulate(self._pictures_by_step())):
            raise Error(
                f"{option('waves')}: past the limit of {limits.PICTURES:,} pictures;"
                f" lower {option('frames')}"
            )

    def __len__(self) -> int:
        return sum(self._pictures_by_step()) if self._counter else len(self.schedule)

    def _pictures_by_step(self) -> Iterator[int]:
        if self._counter:
            yield from (max(1, self._counter.waves(step)) for step in self.schedule)

    @property
    def style(self) -> Style:
        (widest,) = self.widest_facts()
        counted, delay = ("wave", "60ms") if self._counter else ("flashes", "100ms")
        count = f"{counted} {{{counted}:<{len(str(widest[counted]))}}}"
        caption = f"{step_caption(self.schedule.last)}  {count}  total {{total}}"
        return Style(width=480, delay=delay, caption=caption, cells="glow")

    def steps(self, detailed: bool) -> Iterator[Step]:
        detailed = detailed and self.view.shrink == 1
        for number, cavern, before in self._caverns(looks_back=detailed and bool(self._counter)):
            for wave in range(1, cavern.waves + 1) if self._counter and cavern.waves else [None]:
                flashes = cavern.flashes if wave is None else cavern.flashes_up_to(wave)
                total = cavern.total - cavern.flashes + flashes
                facts = self._facts(number, flashes, total, wave or 0)
                window = partial(_window, cavern, wave, self._all_flash(facts))
                detail = self._detail(cavern, before, wave) if detailed else None
                yield Step(number, facts, window, WATER, detail=detail)

    def _caverns(self, looks_back: bool) -> Iterator[tuple[int, solver.Cavern, Cells | None]]:
        """The drawn steps, and if asked the energy in view one step before each."""
        stops: Iterable[int] = self.schedule
        if looks_back:
            stops = sorted({*stops, *(number - 1 for number in stops if number)})
        before = None
        for number, cavern in zip(stops, solver.states(self._energy, stops), strict=True):
            if number in self.schedule:
                yield number, cavern, before
            if looks_back:
                before = arrays.to_host(cavern.energy[self.view.box.slices]).copy()

    def _detail(self, cavern: solver.Cavern, before: Cells | None, wave: int | None) -> Detail:
        """Shades stop at full, but between waves those that are about to flash hold more."""
        box = self.view.box
        around = box.grown(1, 1).overlap(self._grid)
        waves, inner = arrays.to_host(cavern.wave[around.slices]), box.within(around)
        values = waves[inner].astype(np.int64) * _PER_WAVE
        if wave is not None and before is not None:
            flashed = np.pad((waves > 0) & (waves <= wave), 1)
            gained = 1 + sliding_window_view(flashed, (3, 3)).sum(axis=(2, 3))[inner]
            values += np.where(waves[inner] == wave + 1, before + gained - _FULL, 0)
        return Detail(values, box)

    def shrunk(self, side: int) -> Scene | None:
        if self._has_shrink or self.view.shrink > 1:
            return None
        scene = copy.copy(self)
        scene.view, scene.explain = View(self.view.box, side), Scene.explain
        return scene

    def as_blocks(self, step: Step, cells: Cells) -> Step:
        box, side = self.view
        single = np.minimum(cells, solver.FLASHING)
        shown = solver.mean_shades(lambda part: single[part.within(box)], box, side)
        if self._all_flash(step.facts):
            shown.fill(FINALE)
        return Step(step.number, step.facts, lambda *_: shown, WATER)

    def key(self) -> Key:
        entries = [(energy, str(energy)) for energy in range(_FULL + 1)]
        entries.append((solver.FLASHING, "flash"))
        return Key(entries, is_ramp=True, name="energy" if self.view.shrink == 1 else "mean energy")

    def pattern(self, theme: Theme) -> Pattern:
        kinds = [int(_FULL < shade < WATER) for shade in range(WATER + 1)]
        return Pattern(kinds, longest_wait=_FULL + 1)

    def _facts(self, step: int, flashes: int, total: int, wave: int) -> Facts:
        facts = {"step": step, "steps": self.schedule.last, "flashes": flashes, "total": total}
        return facts | {"wave": wave} if self._counter else facts

    def _all_flash(self, facts: Facts) -> bool:
        return bool(facts["flashes"] == self._grid.height * self._grid.width)

    def widest_facts(self) -> Iterable[Facts]:
        cells, last = self._grid.height * self._grid.width, self.schedule.last
        return [self._facts(last, cells, cells * last, max(self._pictures_by_step(), default=0))]

    def describe(self, last: Facts) -> str:
        ending = ""
        if self._cycles:
            ending = " The cycle then repeats."
        elif self._all_flash(last):
            ending = " In the last step they all flash at once."
        span = f"from step {self.schedule.first} to step {self.schedule.last}"
        return f"{self.title}, {span}, with {last['total']:,} flashes by the end.{ending}"

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        page, full = theme.page, theme.charge[-1]
        charges = [
            Swatch(colour, page, 100 * energy // _FULL, str(energy), meaning=f"energy {energy}")
            for energy, colour in enumerate(ramp(theme.charge, _FULL + 1))
        ]
        if self.view.shrink > 1:
            charges = [
                s._replace(explanation=f"mean energy about {s.label}, with a flash as {_FULL + 1}")
                for s in charges
            ]
        elif self._counter:
            charges[-1] = charges[-1]._replace(explanation=f"energy {_FULL} or more")
        flash = afterglow = finale = Swatch(
            theme.flash, page, label="0", halo=full, meaning="flash"
        )
        if theme.lamp:
            core, halo = theme.lamp
            flash = flash._replace(colour=core, halo=halo)
            afterglow = Swatch(mix(page, halo, 70), page, 130, "0", meaning="earlier flash")
            finale = flash._replace(colour=mix(core, WHITE, 50), ground=mix(page, halo, 10))
        elif theme is not PLAIN:
            afterglow = Swatch(mix(full, theme.flash, 55), page, 130, "0", meaning="earlier flash")
            core, lit_water = mix(theme.finale, theme.flash, 92), mix(page, theme.finale, 38)
            finale = flash._replace(colour=core, ground=lit_water, halo=theme.finale)
        return theme, [*charges, flash, afterglow, finale, Swatch(page, page, meaning="water")]


def _window(
    cavern: solver.Cavern, wave: int | None, is_finale: bool, box: Box, shrink: int
) -> Cells:
    cells = cavern.window(box, shrink, wave)
    if is_finale:
        cells.fill(FINALE)
    return cells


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
    if size := sources.random_size(source, given):
        one_cell = sources.placed(np.zeros((1, 1), np.uint8), given, steps * size[0] * size[1])
        with computing():
            return random_input.day11(*size, given.seed or 0, like=one_cell)
    if sources.is_array(source):
        energy = sources.checked(source, _FULL, "the grid")
    else:
        energy = sources.read(source, "day11.txt", puzzle_input.parse_day11)
    return sources.placed(energy, given, steps)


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
