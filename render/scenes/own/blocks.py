"""The steps on a tape, laid over the blocks of a shrunk picture. No canvas of cells is built."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...model.grid import NOWHERE, Box
from ...model.schedule import Schedule
from ...model.tape import Edit, Label, Tape
from ...solvers import arrays
from .numbering import Numbers

Measure: TypeAlias = Callable[[Numbers], NDArray[Any]]


class Blocks:
    """One whole step on a canvas, all measured from a corner at which blocks start."""

    def __init__(self, edit: Edit, background: Numbers, canvas: Box, side: int) -> None:
        self.edit, self.background, self._canvas, self._side = edit, background, canvas, side
        self._blocks = canvas.in_blocks(side)

    @cached_property
    def sizes(self) -> NDArray[np.float64]:
        """How many cells each block has."""
        return np.outer(*_lengths(self._canvas, self._side))

    @cached_property
    def _uncovered(self) -> NDArray[np.float64]:
        return self.sizes - self._gathered(np.add, np.ones_like)

    def sums(self, measure: Measure) -> NDArray[np.float64]:
        """Over all the cells of each block, of which those that were not given are background."""
        sums = self._gathered(np.add, measure)
        if of_background := measure(self.background)[0]:
            sums += self._uncovered * of_background
        return sums

    def greatest(self, measure: Measure) -> NDArray[np.intp]:
        """Over the cells that were given, and 0."""
        return self._gathered(np.maximum, measure).astype(np.intp)

    def bands(self) -> Iterator[Numbers]:
        values = self.edit.values
        return (values[rows] for rows in arrays.bands(len(values), values[:1].size or 1))

    def _gathered(self, fold: np.ufunc, measure: Measure) -> NDArray[np.float64]:
        box, values, places, _, unit = self.edit
        grid = np.zeros(self._blocks[2:])
        if places is not None:
            at = places // self._side - self._blocks[:2]
            fold.at(grid, tuple(at.T), measure(values).astype(float))
            return grid
        (top, left, _, width), ratio = box.in_blocks(unit), self._side // unit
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
    """How many of a box's rows each row of blocks has, and the same for its columns."""
    return [
        np.diff(np.arange(-(start % side), length + side, side).clip(0, length)).astype(float)
        for start, length in ((box.top, box.height), (box.left, box.width))
    ]


def whole_steps(tape: Tape, wanted: Schedule) -> Iterator[tuple[Label, Edit]]:
    """Each as one edit of the background. Steps that were sparse stay so."""
    whole = Edit(NOWHERE, np.empty(0))
    cells: dict[tuple[int, int], float] | None = None
    for label, edit in tape.edits(wanted.last):
        number, _, background, _ = label
        if edit.wipes:
            whole, cells = edit._replace(values=edit.values.copy()), None
        if edit.places is not None:
            cells = cells or {}
            for (row, column), value in zip(
                edit.places.tolist(), edit.values.tolist(), strict=True
            ):
                cells[row, column] = value
                if value == background or (np.isnan(value) and np.isnan(background)):
                    del cells[row, column]
        elif edit.box.height and not edit.wipes:
            if whole.values.itemsize < edit.values.itemsize:
                whole = whole._replace(values=whole.values.astype(edit.values.dtype))
            whole.values[edit.box.within(whole.box)] = edit.values
        if number in wanted:
            if cells is not None:
                places = np.array(list(cells), np.int64).reshape(-1, 2)
                whole = Edit(NOWHERE, np.array(list(cells.values()), edit.values.dtype), places)
            yield label, whole
