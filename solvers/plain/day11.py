"""Day 11 in array code. Each wave is one sweep of the grid, in which all that are ready flash."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..arrays import Array, count, fused, namespace, pad

FULL = 9


class Run(NamedTuple):
    """The result of some steps: the final energy, the steps taken and the flashes in them."""

    energy: Array
    steps: int
    flashes: int


def step(energy: Array) -> tuple[Array, int]:
    """Return the next energy and the number of flashes."""
    xp = namespace(energy)
    for raised, flashed in _waves(energy):  # noqa: B007
        pass
    return raised * xp.astype(~flashed, xp.uint8), count(flashed)


def wave_numbers(energy: Array) -> Array:
    """Return the wave in which each octopus will flash in the next step, or 0 for none."""
    xp = namespace(energy)
    waited = xp.zeros_like(energy, dtype=xp.int32)
    for _, flashed in _waves(energy):
        waited = waited + xp.astype(~flashed, xp.int32)
    return waited * xp.astype(flashed, xp.int32)


def run(
    energy: Array,
    steps: int,
    checkpoint: Array | None = None,
    step: Callable[[Array], tuple[Array, int]] = step,
) -> Run:
    """Run `steps` steps. With a checkpoint grid, stop early on reaching it or when all flash."""
    rows, columns = energy.shape
    total = 0
    for done in range(1, steps + 1):
        energy, flashes = step(energy)
        total += flashes
        if checkpoint is not None and (flashes == rows * columns or same(energy, checkpoint)):
            return Run(energy, done, total)
    return Run(energy, steps, total)


def _waves(energy: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the energy and which have flashed, before a step's first wave and after each wave."""
    xp = namespace(energy)
    flash = fused(_flash_wave, energy)
    energy, flashed = energy + 1, xp.zeros_like(energy, dtype=xp.bool)
    ready = energy > FULL
    yield energy, flashed
    while xp.any(ready):
        energy, flashed, ready = flash(energy, flashed, ready)
        yield energy, flashed


def _flash_wave(energy: Array, flashed: Array, ready: Array) -> tuple[Array, Array, Array]:
    """Flash the octopuses that are ready, and return the new energy, `flashed` and `ready`."""
    xp = namespace(energy)
    energy, flashed = energy + sum_3x3(xp.astype(ready, xp.uint8)), flashed | ready
    return energy, flashed, (energy > FULL) & ~flashed


def sum_3x3(cells: Array) -> Array:
    """Return the sum of each cell and its eight neighbours, with zeros beyond the edges."""
    padded = pad(cells)
    triples = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    return triples[:-2, :] + triples[1:-1, :] + triples[2:, :]


def same(one: Array, other: Array) -> bool:
    """Return whether two arrays of one shape are equal."""
    return bool(namespace(one).all(one == other))
