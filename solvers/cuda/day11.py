"""Day 11 on a GPU. Waves are launched in batches, and the host waits only after each batch."""

from functools import partial

from ..arrays import Array, namespace, to_host
from ..plain import day11 as plain
from . import kernels

_FIRST_BATCH, _LARGEST_BATCH = 32, 1024
_MOST_THREADS = 1 << 18  # About what a large GPU runs at once.


def step(before: Array, numbers: Array | int = 0) -> tuple[Array, int]:
    """Return the next energy and the number of flashes.

    If `numbers` is an array, the wave of each flash is written to it.
    """
    xp = namespace(before)
    rows, columns = before.shape
    cells = rows * columns
    energy = xp.zeros(cells + -cells % 4, dtype=xp.uint8, device=before.device)
    queue = xp.empty(cells, dtype=xp.uint32, device=before.device)
    fronts = xp.zeros((3, 2), dtype=xp.uint32, device=before.device)
    launch, threads = partial(kernels.launch, kernels.source("day11")), min(cells, _MOST_THREADS)

    launch("charge", threads, xp.ascontiguousarray(before), energy, cells, queue, fronts)
    first, batch, waiting = 1, _FIRST_BATCH, True
    while waiting:
        for wave in range(first, first + batch):
            launch("flash", threads, energy, rows, columns, queue, fronts, wave, numbers)
        first, batch = first + batch, min(2 * batch, _LARGEST_BATCH)
        flashes, waiting = to_host(fronts)[first % 3].tolist()
    launch("settle", threads, energy, cells)
    return energy[:cells].reshape(rows, columns), flashes


def wave_numbers(energy: Array) -> Array:
    """Return the wave in which each octopus will flash in the next step, or 0 for none."""
    xp = namespace(energy)
    numbers = xp.zeros(energy.shape, dtype=xp.int32, device=energy.device)
    step(energy, numbers)
    return numbers


run = partial(plain.run, step=step)
