"""Day 11 in C. Flashes are queued, so a step's cost is its cells plus its flashes."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells
from ..plain.day11 import Run
from . import _day11

_INSIDE = np.s_[1:-1, 1:-1]


def run(energy: Cells, steps: int, checkpoint: Cells | None = None) -> Run:
    """Run `steps` steps. With a checkpoint grid, stop early on reaching it or when all flash."""
    grid = _with_border(energy)
    goal = b"" if checkpoint is None else _with_border(checkpoint)
    return Run(grid[_INSIDE], *_day11.run(grid, grid.shape[1], steps, goal))


def wave_numbers(energy: Cells) -> NDArray[np.int32]:
    """Return the wave in which each octopus will flash in the next step, or 0 for none."""
    grid = _with_border(energy)
    waves = np.zeros(grid.shape, np.int32)
    _day11.number_waves(grid, grid.shape[1], waves)
    return waves[_INSIDE]


def _with_border(energy: Cells) -> Cells:
    """Return a copy with the one-cell border of zeros that the C code needs."""
    rows, columns = energy.shape
    grid = np.zeros((rows + 2, columns + 2), np.uint8)
    grid[_INSIDE] = energy
    return grid
