"""One step's cells, grouped in the square blocks that a shrunk picture draws as one."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..base.edits import Edit
from ..solvers import arrays

Measure: TypeAlias = Callable[[NDArray[Any]], NDArray[Any]]  # A number for each value.


class Blocks:
    """A whole step, as one edit of its background. Blocks start at (0, 0).

    No canvas of single cells is built, so a few points may lie any distance apart.
    """

    def __init__(self, edit: Edit, background: NDArray[Any], canvas: Box, side: int) -> None:
        self.edit, self.background, self.side, self._canvas = edit, background, side, canvas
        self._blocks = canvas.in_blocks(side)

    @cached_property
    def sizes(self) -> NDArray[np.float64]:
        """The number of the canvas's cells in each block."""
        return np.outer(*_lengths(self._canvas, self.side))

    def sums(self, measure: Measure) -> NDArray[np.float64]:
        """Add up a measure over each block. Cells that the step leaves out are background."""
        sums = self._reduce(np.add, measure)
        if of_background := measure(self.background)[0]:
            sums += self._background_counts * of_background
        return sums

    def greatest(self, measure: Measure) -> NDArray[np.intp]:
        """Return the greatest measure among each block's given cells, or 0 if it has none."""
        return self._reduce(np.maximum, measure).astype(np.intp)

    def bands(self) -> Iterator[NDArray[Any]]:
        """Yield the given values a few rows at a time."""
        values = self.edit.values
        return (values[rows] for rows in arrays.bands(len(values), values[:1].size or 1))

    @cached_property
    def _background_counts(self) -> NDArray[np.float64]:
        return self.sizes - self._reduce(np.add, np.ones_like)

    def _reduce(self, fold: np.ufunc, measure: Measure) -> NDArray[np.float64]:
        box, values, places, _, unit, _ = self.edit
        grid = np.zeros(self._blocks[2:])
        if places is not None:
            at = places // self.side - self._blocks[:2]
            fold.at(grid, tuple(at.T), measure(values).astype(float))
            return grid
        (top, left, _, width), ratio = box.in_blocks(unit), self.side // unit
        heights, widths = _lengths(box, unit)
        for rows in arrays.bands(len(values), width or 1):
            part = measure(values[rows]).astype(float)
            if unit > 1 and fold is np.add:  # Each value stands for the cells of a smaller block.
                part *= np.outer(heights[rows], widths)
            band = Box(top + rows.start, left, *part.shape)
            if ratio > 1:
                for axis, lengths in enumerate(_lengths(band, ratio)):
                    part = fold.reduceat(part, (lengths.cumsum() - lengths).astype(int), axis)
            target = grid[band.in_blocks(ratio).within(self._blocks)]
            fold(target, part, out=target)
        return grid


def _lengths(box: Box, side: int) -> list[NDArray[np.float64]]:
    """Return how many of a box's rows each row of blocks has, and the same for its columns."""
    return [
        np.diff(np.arange(-(start % side), length + side, side).clip(0, length)).astype(float)
        for start, length in ((box.top, box.height), (box.left, box.width))
    ]
