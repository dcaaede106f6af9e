"""A file's lines, or a screen's, and how the colours of a screen stay with its cells."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...color.painted import Painted
from .grid import InputError, Line

_FIRST_STAND_IN, _STAND_INS = 0xF0000, 2**17 - 2  # Unicode's private planes.


class Page(NamedTuple):
    source: str
    lines: list[Line]
    paints: dict[int, list[Painted]] | None  # Each line's cells, if there are colours.
    seconds: dict[int, float]  # When each line was printed, if that is known.
    is_screen: bool = False  # If so, it may hold only a shell's prompt.
    is_addressed: bool = False  # Whether its lines are numbered by their rows on the screen.

    def visible(self) -> list[Line]:
        """Return its lines, with a block for each coloured space that is not among words."""
        if self.paints is None:
            return self.lines
        return [
            line
            if 2 * sum(map(str.isalnum, line.text)) > len(line.text) or not line.text
            else Line(line.number, "".join(map(_seen, self.paints[line.number])))
            for line in self.lines
        ]


class StandIns(dict[Painted, str]):
    """A private character for each coloured cell, so that the readers of plain text keep it."""

    def __missing__(self, cell: Painted) -> str:
        if len(self) == _STAND_INS:
            raise InputError(f"past the limit of {_STAND_INS:,} colours on a screen")
        return self.setdefault(cell, chr(_FIRST_STAND_IN + len(self)))

    def hide(self, line: Line, cells: Sequence[Painted], separator: str) -> Line:
        """Return a line, or what was left of it by its title, with its coloured cells replaced."""
        shown = cells[: len(line.text)]
        return Line(
            line.number, "".join(self[c] if c.colors and str(c) != separator else c for c in shown)
        )

    def restore(self, cells: NDArray[Any]) -> NDArray[Any]:
        """Return an array with the painted symbols in place of those that stood in for them."""
        originals: dict[Any, Any] = {stand_in: cell for cell, stand_in in self.items()}
        flat = cells.ravel().tolist()
        for cell in set(flat) - originals.keys():
            originals[cell] = Painted(cell) if isinstance(cell, str) else cell
        return np.fromiter(map(originals.get, flat), object, len(flat)).reshape(cells.shape)


def _seen(cell: Painted) -> str:
    return "█" if cell.colors and str(cell) == " " else cell


def has_double_cells(grids: Sequence[NDArray[Any]]) -> bool:
    """Return whether coloured cells come in pairs, as programs print them to look square."""
    has_colors = any(getattr(cell, "colors", ()) for cells in grids for cell in cells.flat)
    return has_colors and all(are_pairs(cells) and cells.shape[1] > 2 for cells in grids)


def are_pairs(cells: NDArray[Any]) -> bool:
    return not cells.shape[1] % 2 and bool((cells[:, ::2] == cells[:, 1::2]).all())


def has_half_blocks(grids: Sequence[NDArray[Any]]) -> bool:
    return any(_is_halved(cell) for cells in grids for cell in set(cells.flat))


def halves(cells: NDArray[Any]) -> NDArray[Any]:
    """Return two rows for each, since a coloured half block shows two cells."""
    rows = [
        [Painted("█", (cell.colors[half],)) if _is_halved(cell) else cell for cell in row]
        for row in cells.tolist()
        for half in (0, 1)
    ]
    return np.array(rows, object)


def _is_halved(cell: object) -> bool:
    return isinstance(cell, Painted) and str(cell) == "▀" and len(cell.colors) == 2
