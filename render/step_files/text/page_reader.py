"""Finding the grids in files or on screens that are all written in one way."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...base.errors import option
from ...base.graphemes import cells_of
from ...solvers import text
from ..reading import Reading
from . import points, titles
from .arrays import arrays
from .choosing import FIRST_LINES, SEPARATORS, blocks_of, format_of
from .drawings import drawings, has_spaces
from .grid import Grid, InputError, Line
from .page import Page, StandIns
from .tables import tables


class PageReader:
    """Finds the grids on each page, in the format of the first pages."""

    def __init__(self, first: Sequence[Page], reading: Reading) -> None:
        lines = [line for one in first for line in (*one.visible(), Line(0, ""))]
        self._reading = reading
        self.format = _chosen_format(lines, reading)
        self._is_stated = reading.format is not None
        self._indent: int | None = None
        self._last: object = None
        self._is_spaced = any(one.is_addressed for one in first)
        if self.format == "chars" and (reading.is_part or len(first) > 1):
            self._is_spaced |= has_spaces(self._untitled(lines)[0])

    def grids(self, one: Page) -> Iterator[Grid]:
        for grid in self._grids_of(one):
            is_new = not (one.is_addressed and one.seconds) or self._differs_from_last(grid)
            top = grid.line - 1 if one.is_addressed else 0
            if self._indent is None:
                self._indent = grid.origin[1]
            origin = top, grid.origin[1] - self._indent
            if is_new:
                yield grid._replace(origin=origin, seconds=one.seconds.get(grid.line))

    def _differs_from_last(self, grid: Grid) -> bool:
        """Return whether a recording's pause was a step, and not only a change around the grid."""
        last, self._last = self._last, (grid.line, grid.origin, grid.cells.tolist())
        return last != self._last

    def _grids_of(self, one: Page) -> Iterator[Grid]:
        note, stand_ins = partial(self._reading.note, one.source), StandIns()
        lines, stated = one.visible(), self._is_stated
        if self.format == "tuples":
            if not self._reading.has_points:
                flag = option("format", "points")
                raise InputError(f"these may be points, or rows of a grid; give {flag}, or use []")
            return points.tuples(lines, one.source)
        if self.format == "arrays":
            return arrays(lines, one.source, stated, note)
        if self.format == "chars":
            lines, asides = self._untitled(lines)
            if asides:
                note(text.skipped(asides))
            lines = _without_blank_edges(lines) if one.is_addressed else lines
            if one.paints is not None:
                lines = [stand_ins.hide(line, one.paints[line.number], "") for line in lines]
            grids = drawings(lines, one.source, stated, self._is_spaced, note)
        else:
            separator = SEPARATORS[self.format]
            if one.paints is not None:
                lines = [self._with_stand_ins(line, one, stand_ins, separator) for line in lines]
            grids = tables(lines, one.source, self.format, stated, titles.counters(lines), note)
        if one.paints is None:
            return grids
        return (grid._replace(cells=stand_ins.restore(grid.cells)) for grid in grids)

    def _with_stand_ins(self, line: Line, one: Page, stand_ins: StandIns, separator: str) -> Line:
        """Return a row of a table with its colours, if each of its cells is one character."""
        cells = one.paints[line.number] if one.paints else []
        if all(len(cells_of(cell.strip())) < 2 for cell in line.text.split(separator)):
            return stand_ins.hide(line, cells, separator)
        if any(cell.colors for cell in cells) and not titles.looks_like_text(line.text):
            self._reading.note(one.source, "its numbers are drawn, and not their colours")
        return line

    def _untitled(self, lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
        return titles.without_titles(lines, _drawn_width, False, titles.counters(lines))


def _chosen_format(lines: Sequence[Line], reading: Reading) -> str:
    """Return the format that the user stated, or else the one that the lines are in."""
    if reading.format and not reading.has_points:
        return reading.format
    if points.has_tuples(lines[:FIRST_LINES]):
        return "tuples"
    format = format_of(lines)
    return "spaces" if reading.has_points and format == "chars" else format


def _without_blank_edges(lines: Sequence[Line]) -> list[Line]:
    """Return a screen's lines without the empty rows between a grid and the titles around it."""
    kept = []
    for block in blocks_of(lines, ""):
        filled = [at for at, line in enumerate(block) if line.text.strip()]
        kept += [*block[filled[0] : filled[-1] + 1], Line(block[-1].number, "")] if filled else []
    return kept


def _drawn_width(content: str) -> int:
    return len(cells_of(content.rstrip()))
