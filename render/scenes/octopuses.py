"""Day 11: charge as a ramp, a flash as the brightest thing, and all at once as the finale."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..animation import Animation
from ..base import limits
from ..base.computing import computing
from ..base.errors import Error, note
from ..base.progress import progress
from ..model.colour import mix, ramp
from ..model.scene import Box, Detail, Scene, Shot, Style, Swatch
from ..model.themes import PLAIN, Theme
from ..options.declared import Options, listing_options
from ..pipeline import Reel
from ..solvers import arrays, puzzle_input, random_input
from ..solvers import day11 as solver
from . import sources
from .framing import Lens, drawn_steps, lens_for, step_caption, theme_for

_FULL = 9
FINALE, WATER = solver.FLASHED + 1, solver.FLASHED + 2  # Our shades, after the solver's.
_UNSYNCHRONISED_STEPS = 100
# The default caps on a search: so many steps, or fewer on a grid that would take too long.
_CAP_TO_DRAW = {"steps": 10_000, "cell_steps": 10**8}
_CAP_TO_SOLVE = {"steps": 1_000_000, "cell_steps": 10**10}


@listing_options("day11")
def day11(input: object = None, **options: Any) -> Animation:
    """The octopuses' flashes, until all flash at once.

    `input` is a path, the puzzle's text, or an array of any backend; the default is a sample.

    >>> len(day11([[7, 7], [7, 7]]))
    4
    """
    chosen = Options.read("day11", options)
    with computing():
        return Animation(Reel(Cavern(_load(input, chosen, chosen.frames), chosen).scene, chosen))


def answers(source: object, options: Options) -> Iterator[tuple[str, int | str]]:
    energy = _load(source, options, options.steps)
    if options.steps is not None:
        yield f"step {options.steps}", solver.total_flashes(energy, options.steps)
        return
    yield "part 1", solver.total_flashes(energy)
    cap = options.max_steps or _cap(energy, **_CAP_TO_SOLVE)
    fate = _search(energy, cap)
    never = fate.period and f"never (the grid repeats with period {fate.period})"
    unknown = f"unknown (no synchronised step or cycle in {cap} steps; raise --max-steps)"
    yield "part 2", fate.synchronised_at or never or unknown


def _load(source: object, options: Options, steps: int | None) -> arrays.Array:
    if size := sources.random_size(source, options):
        energy = random_input.day11(*size, options.seed or 0)
    elif sources.is_array(source):
        energy = sources.checked(source, _FULL, "the grid")
    else:
        energy = sources.read(source, "day11.txt", puzzle_input.parse_day11)
    return sources.placed(energy, options, steps or solver.PART_1_STEPS)


def _cap(energy: arrays.Array, steps: int, cell_steps: int) -> int:
    rows, columns = energy.shape
    return int(max(_UNSYNCHRONISED_STEPS, min(steps, cell_steps // (rows * columns))))


def _search(energy: arrays.Array, cap: int) -> solver.Fate:
    with progress("looking for the synchronised step", cap, "step") as report:
        return solver.fate(energy, cap, report)


class Cavern:
    def __init__(self, energy: arrays.Array, options: Options) -> None:
        self.energy = energy
        self.grid = Box(0, 0, *energy.shape)
        cap = options.max_steps or _cap(energy, **_CAP_TO_DRAW)
        if options.loop == "cycle":
            self.first, self.last = self._cycle(options, cap)
        else:
            self.first = 0
            self.last = self._finale(cap) if options.frames is None else options.frames
        if self.last > limits.STEPS:
            raise Error(f"that takes {self.last:,} steps, past the limit of {limits.STEPS:,}")

    def _finale(self, cap: int) -> int:
        fate = _search(self.energy, cap)
        if fate.synchronised_at:
            return fate.synchronised_at
        why = f"never synchronises (it repeats with period {fate.period})"
        why = why if fate.period else f"does not synchronise within {cap:,} steps (--max-steps)"
        note(f"this grid {why}; drawing {_UNSYNCHRONISED_STEPS} steps")
        return _UNSYNCHRONISED_STEPS

    def _cycle(self, options: Options, cap: int) -> tuple[int, int]:
        if options.frames is not None or options.start is not None:
            raise Error("--loop cycle chooses the steps itself; leave out --frames and --start")
        if (cycle := solver.cycle(self.energy, cap)) is None:
            raise Error(f"--loop cycle: found no cycle within {cap:,} steps; raise --max-steps")
        # Step 0 shows no flashes even if it is on the cycle.
        first, period = max(1, cycle[0]), cycle[1]
        return first, first + period - 1

    def scene(self, options: Options) -> Scene:
        steps = drawn_steps(options.but(start=options.start or self.first), self.last)
        waves, theme = bool(options.waves), theme_for(options)
        lens = lens_for(self.grid, options)
        if lens.box.overlap(self.grid) != lens.box:
            raise Error(f"--viewport reaches outside the {self.grid.height}x{self.grid.width} grid")
        cells = self.grid.height * self.grid.width
        length, most_waves = self._count_waves(steps) if waves else (len(steps), 0)
        widest = {
            "step": self.last,
            "steps": self.last,
            "flashes": cells,
            "total": cells * self.last,
        }
        if waves:
            widest["wave"] = most_waves
        counted = "wave" if waves else "flashes"
        count = f"{counted} {{{counted}:<{len(str(widest[counted]))}}}"
        return Scene(
            name="day11",
            canvas=lens.canvas,
            shots=lambda: self._shots(steps, lens, waves),
            steps=steps,
            length=length,
            theme=theme,
            swatches=_swatches(theme),
            style=Style(
                width=480,
                delay="60ms" if waves else "100ms",
                caption=f"{step_caption(self.last)}  {count}  total {{total}}",
                margin=0,
                cells="glow",
            ),
            widest_facts=lambda: [widest],
            describe=lambda: self._describe(steps[0]),
            chart="flashes",
            explain={"kind": "energy", "flash": solver.FLASHING} if lens.shrink == 1 else None,
            details=(lambda _: self._details(steps, lens.box, waves)) if lens.shrink == 1 else None,
            shrink=lens.shrink,
            anchor=lens.anchor,
        )

    def _count_waves(self, steps: Sequence[int]) -> tuple[int, int]:
        """How many pictures the waves make, and the most in one step."""
        pictures = most = 0
        for cavern in solver.states(self.energy, steps):
            pictures, most = pictures + max(1, cavern.waves), max(most, cavern.waves)
            if pictures > limits.PICTURES:
                raise Error(
                    f"--waves: past the limit of {limits.PICTURES:,} pictures; lower --frames"
                )
        return pictures, most

    def _shots(self, steps: Sequence[int], lens: Lens, waves: bool) -> Iterator[Shot]:
        for step, cavern in zip(steps, solver.states(self.energy, steps), strict=True):
            for wave in range(1, cavern.waves + 1) if waves and cavern.waves else [None]:
                cells = cavern.window(*lens, wave)
                flashes = cavern.flashes if wave is None else cavern.flashes_up_to(wave)
                if cavern.synchronised and flashes == cavern.flashes:
                    cells.fill(FINALE)
                total = cavern.total - cavern.flashes + flashes
                facts = {"step": step, "steps": self.last, "flashes": flashes, "total": total}
                if waves:
                    facts["wave"] = wave or 0
                yield Shot(cells, WATER, step, facts)

    def _details(self, steps: Sequence[int], box: Box, waves: bool) -> Iterator[Detail]:
        for cavern in solver.states(self.energy, steps):
            detail = Detail(arrays.to_host(cavern.wave[box.within(self.grid)]), box)
            yield from [detail] * (max(1, cavern.waves) if waves else 1)

    def _describe(self, first: int) -> str:
        (end,) = solver.states(self.energy, [self.last])
        finale = " In the last step they all flash at once." if end.synchronised else ""
        finale = " The cycle then repeats." if self.first else finale
        return (
            f"A {self.grid.width} by {self.grid.height} grid of octopuses charging up and flashing,"
            f" from step {first} to step {self.last}, with {end.total:,} flashes by the end."
            + finale
        )


def _swatches(theme: Theme) -> list[Swatch]:
    page, full = theme.page, theme.charge[-1]
    charges = [
        Swatch(colour, page, 100 * energy // _FULL, str(energy), meaning=f"energy {energy}")
        for energy, colour in enumerate(ramp(theme.charge, _FULL + 1))
    ]
    flash = afterglow = finale = Swatch(theme.flash, page, label="0", halo=full, meaning="flash")
    if theme is not PLAIN:
        afterglow = Swatch(mix(full, theme.flash, 55), page, 130, "0", meaning="earlier flash")
        core, lit_water = mix(theme.finale, theme.flash, 92), mix(page, theme.finale, 38)
        finale = flash._replace(colour=core, ground=lit_water, halo=theme.finale)
    return [*charges, flash, afterglow, finale, Swatch(page, page, meaning="water")]
