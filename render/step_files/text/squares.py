"""Undoing the ways in which programs make a terminal's tall characters look square."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.errors import Error, option
from ...color.painted import Painted
from ..reading import Reading
from .grid import Grid

_FIRST_STEPS = 8


def as_seen(grids: Iterator[Grid], reading: Reading) -> Iterator[Grid]:
    """Take two characters that make a square for one cell, and a half block for two cells."""
    first = list(islice(grids, _FIRST_STEPS))
    are_halved = _has_half_blocks([grid.cells for grid in first])
    are_doubled = not (are_halved or reading.format) and _has_double_cells(
        [grid.cells for grid in first]
    )
    for grid in chain(first, grids):
        top, left = grid.origin
        if are_halved:
            grid = grid._replace(cells=_halves(grid.cells), origin=(2 * top, left))
        elif are_doubled:
            if not _are_pairs(grid.cells):
                raise Error(
                    f"{grid.source}: line {grid.line}: cells were two characters wide until here;"
                    f" give {option('format', 'chars')} to draw each character"
                )
            grid = grid._replace(cells=grid.cells[:, ::2], origin=(top, left // 2))
        yield grid


def _has_double_cells(grids: Sequence[NDArray[Any]]) -> bool:
    """Return whether coloured cells come in pairs, as programs print them to look square."""
    has_colors = any(getattr(cell, "colors", ()) for cells in grids for cell in cells.flat)
    return has_colors and all(_are_pairs(cells) and cells.shape[1] > 2 for cells in grids)


def _are_pairs(cells: NDArray[Any]) -> bool:
    return not cells.shape[1] % 2 and bool((cells[:, ::2] == cells[:, 1::2]).all())


def _has_half_blocks(grids: Sequence[NDArray[Any]]) -> bool:
    return any(_is_halved(cell) for cells in grids for cell in set(cells.flat))


def _halves(cells: NDArray[Any]) -> NDArray[Any]:
    """Return two rows for each, since a coloured half block shows two cells."""
    rows = [
        [Painted("█", (cell.colors[half],)) if _is_halved(cell) else cell for cell in row]
        for row in cells.tolist()
        for half in (0, 1)
    ]
    return np.array(rows, object)


def _is_halved(cell: object) -> bool:
    return isinstance(cell, Painted) and str(cell) == "▀" and len(cell.colors) == 2
