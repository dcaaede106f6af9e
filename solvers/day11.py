"""Day 11, Dumbo Octopus: energy rises, and flashes spread to neighbours in waves.

An octopus flashes at most once in a step, so the order of flashes cannot matter. A core (the C,
CUDA or array-code implementation) takes them in any order, and replays a step wave by wave only
when asked. About half of all random grids never synchronise. They fall into a cycle, which Brent's
method finds by comparing with one saved grid, the checkpoint.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np

from . import cores
from .arrays import Array, Cells, count, namespace, to_host
from .blocks import block_sums, shades, whole_blocks
from .box import Box
from .plain import day11 as plain
from .plain.day11 import FULL, Run, same, sum_3x3
from .schedule import gaps

PART_1_STEPS = 100
FLASHING, FLASHED = 10, 11  # The levels that follow the energies 0 to 9.
_LEVEL_OF_ENERGY = np.array([FLASHING, *range(1, FULL + 1)], np.uint8)
_FEW_CELLS = 4096  # Below this, one slow array call beats four quick ones.
_SYNCHRONISED_PERIOD = FULL + 1

# Limits on one call to a core, so that Ctrl-C and progress reports are not held up.
_STEPS_PER_RUN, _CELLS_PER_RUN = 1 << 10, 1 << 24


class Core(Protocol):
    """The functions that each implementation of day 11 provides."""

    def run(self, energy: Array, steps: int, checkpoint: Array | None = None) -> Run:
        """Run `steps` steps. With a checkpoint, stop early on reaching it or when all flash."""

    def wave_numbers(self, energy: Array) -> Array:
        """Return the wave in which each octopus will flash in the next step, or 0 for none."""


class WaveCounter:
    """A core that records how many waves each step has, so that a search counts them as it runs."""

    def __init__(self, energy: Array) -> None:
        self._core, self._energy = _core(energy), energy
        self._counts = array("I", [0])

    def run(self, energy: Array, steps: int, checkpoint: Array | None = None) -> Run:
        """Run exactly one step, whatever `steps` is, and record its number of waves."""
        self._counts.append(int(namespace(energy).max(self._core.wave_numbers(energy))))
        run = self._core.run(energy, 1)
        self._energy = run.energy
        return run

    def wave_numbers(self, energy: Array) -> Array:
        return self._core.wave_numbers(energy)

    def waves(self, step: int) -> int:
        """Return the number of waves in a step.

        Steps that no search has run must first be asked for in increasing order.
        """
        if (skipped := step - len(self._counts)) >= 0:
            self._counts.extend([0] * skipped)
            self.run(_advance(self._core, self._energy, skipped)[0], 1)
        return self._counts[step]


class Cavern:
    """The grid of octopuses after a step."""

    def __init__(self, energy: Array, before: Array | None, flashes: int, total: int) -> None:
        self.energy = energy  # uint8
        self.flashes = flashes  # In this step.
        self.total = total  # Since the start.
        self._before = before  # The energy a step ago; None at the start.

    @property
    def synchronised(self) -> bool:
        """Return whether every octopus flashed in this step."""
        rows, columns = self.energy.shape
        return bool(self.flashes == rows * columns)

    @cached_property
    def wave(self) -> Array:
        """Return the wave in which each octopus flashed, as int32: from 1, or 0 if it did not."""
        if self.flashes:
            return _core(self._before).wave_numbers(self._before)
        xp = namespace(self.energy)
        return xp.zeros_like(self.energy, dtype=xp.int32)

    @cached_property
    def waves(self) -> int:
        """Return the number of waves in this step."""
        return int(namespace(self.wave).max(self.wave)) if self.flashes else 0

    def flashes_up_to(self, wave: int) -> int:
        """Return how many octopuses flashed in this step's waves 1 to `wave`."""
        return self.flashes - count(self.wave > wave)

    def window(self, box: Box, shrink: int = 1, wave: int | None = None) -> Cells:
        """Return the levels in a box of the grid, after the step or just after one of its waves.

        With `shrink`, each block gets its mean level, in which all that have flashed count as
        FLASHING.
        """
        rows, columns = self.energy.shape
        if not (0 <= box.top < box.bottom <= rows and 0 <= box.left < box.right <= columns):
            raise ValueError(f"{box} is not inside the {rows}x{columns} grid")
        if shrink == 1:
            return to_host(self._levels(box, wave, FLASHED)).copy()
        return mean_shades(partial(self._levels, wave=wave, earlier_level=FLASHING), box, shrink)

    def _levels(self, box: Box, wave: int | None, earlier_level: int) -> Array:
        """Return a box's levels on the device. Flashes before `wave` get `earlier_level`."""
        grid = Box(0, 0, *self.energy.shape)
        if wave is None or self._before is None:
            energy = self.energy[box.within(grid)]
            return _levels_after_step(energy) if self.flashes else energy  # The input may hold a 0.
        around = box.grown(1, 1).overlap(grid)
        near = around.within(grid)
        cells = _levels_after_wave(self._before[near], self.wave[near], wave, earlier_level)
        return cells[box.within(around)]


def mean_shades(read: Callable[[Box], Array], box: Box, side: int) -> Cells:
    """Return the mean level of each side x side block of a box.

    `read` returns the levels, from 0 to FLASHING, in any part of the box.
    """
    sums = block_sums(read, box, whole_blocks(box, side), side)
    heights, widths = (np.diff(np.r_[0:length:side, length]) for length in box[2:])
    means = shades(sums, side**2 * FLASHING, FLASHING)
    # The last blocks may have fewer cells.
    means[-1, :] = shades(sums[-1, :], heights[-1] * widths * FLASHING, FLASHING)
    means[:, -1] = shades(sums[:, -1], heights * widths[-1] * FLASHING, FLASHING)
    return means


def _levels_after_step(energy: Array) -> Array:
    """Return the energies with each 0, an octopus that just flashed, replaced by FLASHING."""
    if isinstance(energy, np.ndarray) and energy.size < _FEW_CELLS:
        return _LEVEL_OF_ENERGY.take(energy)
    xp = namespace(energy)
    return energy + xp.astype(energy == 0, xp.uint8) * FLASHING


def _levels_after_wave(before: Array, waves: Array, wave: int, earlier_level: int) -> Array:
    """Return the levels just after one wave of a step.

    `before` is the energy before the step, and `waves` the wave in which each octopus flashes.
    Those that flash in `wave` get FLASHING, and those that flashed before it get `earlier_level`.
    """
    xp = namespace(before)
    flashed = (waves > 0) & (waves <= wave)
    energy = before + 1 + sum_3x3(xp.astype(flashed, xp.uint8))
    charging = xp.minimum(energy, xp.full_like(energy, FULL))
    flash = FLASHING + xp.astype(waves < wave, xp.uint8) * (earlier_level - FLASHING)
    return xp.where(flashed, flash, charging)


class Fate(NamedTuple):
    """Whether a grid synchronises or cycles. Neither field is set if the search gave up."""

    synchronised_at: int | None = None
    period: int | None = None


class _SearchResult(NamedTuple):
    """What a search for synchronisation or a cycle found."""

    fate: Fate
    run: Run  # From the start to where it stopped.

    @property
    def period(self) -> int | None:
        """Return the period with which the grid repeats, synchronised or not; None if unknown."""
        return _SYNCHRONISED_PERIOD if self.fate.synchronised_at else self.fate.period


def states(energy: Array, at: Iterable[int] | None = None) -> Iterator[Cavern]:
    """Yield the grid after each step number in `at`; by default 0, 1, 2, ... without end."""
    core = _core(energy)
    cavern = Cavern(energy, before=None, flashes=0, total=0)
    for gap in gaps(at):
        if gap:
            before, skipped = _advance(core, cavern.energy, gap - 1)
            energy, _, flashes = core.run(before, 1)
            cavern = Cavern(energy, before, flashes, cavern.total + skipped + flashes)
        yield cavern


def total_flashes(
    energy: Array, steps: int = PART_1_STEPS, progress: Callable[[int], object] | None = None
) -> int:
    """Return the number of flashes in the first `steps` steps.

    Once the grid repeats, whole periods are counted without being run.
    """
    core = _core(energy)
    found = _search(core, energy, steps, progress)
    if not found.period:
        return found.run.flashes
    periods, rest = divmod(steps - found.run.steps, found.period)
    energy, in_rest = _advance(core, found.run.energy, rest)
    in_period = in_rest + _advance(core, energy, found.period - rest)[1] if periods else 0
    return found.run.flashes + periods * in_period + in_rest


def fate(
    energy: Array,
    max_steps: int,
    progress: Callable[[int], object] | None = None,
    counter: WaveCounter | None = None,
) -> Fate:
    """Return the first step at which all flash, or the period of a cycle that rules that out."""
    return _search(counter or _core(energy), energy, max_steps, progress).fate


def cycle(
    energy: Array, max_steps: int, counter: WaveCounter | None = None
) -> tuple[int, int] | None:
    """Return the first step whose grid recurs and its period, or None if `fate` would give up."""
    core = _core(energy)
    found = _search(counter or core, energy, max_steps)
    if not (period := found.period):
        return None
    on_cycle = found.run.steps - (found.fate.period or 0)
    # Two grids a period apart agree from the cycle's first step on, so bisect for that step.
    before_cycle, pair = 0, [energy, _advance(core, energy, period)[0]]
    if same(*pair):
        return 0, period
    while stride := (on_cycle - before_cycle) // 2:
        later = [_advance(core, grid, stride)[0] for grid in pair]
        if same(*later):
            on_cycle = before_cycle + stride
        else:
            before_cycle, pair = before_cycle + stride, later
    return on_cycle, period


def _search(
    core: Core, energy: Array, max_steps: int, progress: Callable[[int], object] | None = None
) -> _SearchResult:
    """Run until all flash, the grid repeats or `max_steps` is reached.

    This is Brent's method: the checkpoint moves to the current grid at steps 1, 2, 4, 8, ...
    """
    checkpoint, checkpoint_step, done, total, found = energy, 0, 0, 0, Fate()
    while done < max_steps and found == Fate():
        next_checkpoint_step = 2 * checkpoint_step or 1
        steps = min(next_checkpoint_step - done, max_steps - done, _max_steps_per_run(energy))
        energy, steps, flashes = core.run(energy, steps, checkpoint)
        done, total = done + steps, total + flashes
        if not count(energy):
            found = Fate(synchronised_at=done)
        elif same(energy, checkpoint):
            found = Fate(period=done - checkpoint_step)
        elif done == next_checkpoint_step:
            checkpoint, checkpoint_step = energy, done
        if progress:
            progress(done)
    return _SearchResult(found, Run(energy, done, total))


def _advance(core: Core, energy: Array, steps: int) -> tuple[Array, int]:
    """Return the energy after `steps` steps, and the number of flashes in them."""
    total = 0
    while steps > 0:
        energy, done, flashes = core.run(energy, min(steps, _max_steps_per_run(energy)))
        steps -= done
        total += flashes
    return energy, total


def _max_steps_per_run(energy: Array) -> int:
    rows, columns = energy.shape
    return int(min(_STEPS_PER_RUN, _CELLS_PER_RUN // (rows * columns) + 1))


def _core(energy: Array) -> Core:
    """Return the fastest core that can run this grid."""
    rows, columns = energy.shape
    if (rows + 2) * (columns + 2) >= 1 << 32:  # The fast cores queue cells by 32-bit index.
        return plain
    core: Core = cores.load("day11", energy)
    return core
