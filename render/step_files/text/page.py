"""A file's lines, or a screen's, and how the colours of a screen stay with its cells."""

import re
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
            if _is_writing(line.text)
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


def _is_writing(text: str) -> bool:
    """Return whether a line is of words or numbers, whose spaces are no cells even if coloured."""
    has_numbers = re.fullmatch(r"(?: {0,7}+-?[\d.]++)*+ *", text) and len(text.split()) > 2
    return bool(has_numbers) or not text or 2 * sum(map(str.isalnum, text)) > len(text)


def _seen(cell: Painted) -> str:
    return "█" if cell.colors and str(cell) == " " else cell
