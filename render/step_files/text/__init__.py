"""Reading steps from text: drawings, tables, printed arrays, JSON, points and terminal output."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain, groupby, islice, pairwise

from ...base.errors import Error, option
from ...base.files import Input
from ...base.graphemes import cells_of
from ...data.frame import Frame
from ...options.keywords import STEP_FORMATS
from ...simulations.inputs import naming_faults
from ...solvers import text
from ..reading import Reading
from . import casts, page, points, terminal, titles
from .arrays import arrays
from .choosing import FIRST_LINES, SEPARATORS, blocks_of, format_of
from .drawings import drawings, has_spaces
from .grid import Grid, InputError, Line, UnclearError
from .json_grids import is_json, json_grids
from .page import Page, StandIns
from .tables import tables

_FIRST_STEPS = 8
_PROMPT = re.compile(rf"(?:(?=.*{titles.WORD})\S.*[$#%>❯]|[$%❯➜])(?: .*)?|exit|logout")  # noqa: RUF001


def text_steps(sources: Iterable[Input], reading: Reading) -> Iterator[Frame]:
    return steps_in(((source.name, source.text()) for source in sources), reading)


def steps_in(texts: Iterable[tuple[str, str]], reading: Reading) -> Iterator[Frame]:
    """Yield the steps in some texts, each of which comes with its name."""

    def is_in_json(named: tuple[str, str]) -> bool:
        is_wanted = reading.format in (None, "points") and is_json(named[1])
        return reading.format == "json" or (is_wanted and not casts.is_cast(named[1]))

    kinds = groupby(texts, is_in_json)
    grids = chain.from_iterable(
        (_json_grids if in_json else _written_grids)(some, reading) for in_json, some in kinds
    )
    yield from points.point_steps(grids, reading) if reading.has_points else _timed(grids, reading)


def _json_grids(texts: Iterable[tuple[str, str]], reading: Reading) -> Iterator[Grid]:
    checks = _Checks("json", reading)
    for name, content in texts:
        with _naming(name, reading):
            yield from checks.passed(json_grids(content, name, reading))


def _written_grids(texts: Iterable[tuple[str, str]], reading: Reading) -> Iterator[Grid]:
    """Yield the grids of files or screens, which are all read in the way that suits the first."""
    pages = chain.from_iterable(_pages(name, content, reading) for name, content in texts)
    first: list[Page] = []
    while sum(len(one.lines) for one in first) < FIRST_LINES and (one := next(pages, None)):
        first.append(one)
    reader = _PageReader(first, reading)
    checks = _Checks(reader.format, reading)

    def grids() -> Iterator[Grid]:
        for one in chain(first, pages):
            with _naming(one.source, reading):
                yield from checks.passed(reader.grids(one), may_have_none=one.is_screen)
        if not checks.first_height and first:
            raise Error(f"{first[0].source}: found no grid on any screen")

    is_painted = any(one.paints is not None for one in first) and reader.format == "chars"
    return _as_seen(grids(), reading) if is_painted else grids()


def _pages(name: str, content: str, reading: Reading) -> Iterator[Page]:
    with _naming(name, reading):
        if not content.strip() and not reading.has_points:
            raise InputError("the input is empty")
        if casts.is_cast(content):
            yield from map(_without_prompts, terminal.screens(casts.output_of(content), name))
        elif re.search(r"[\x1b\f]", content):
            yield from terminal.screens(terminal.Output(content), name)
        else:  # Joining files leaves a byte order mark at each joint.
            yield Page(name, text.numbered_lines(content.replace("\ufeff", "")), None, {})


def _without_prompts(screen: Page) -> Page:
    lines = [Line(n, "" if _PROMPT.fullmatch(row.rstrip()) else row) for n, row in screen.lines]
    return screen._replace(lines=lines, is_screen=True)


class _PageReader:
    """Finds the grids on each page, in the format of the first pages."""

    def __init__(self, first: Sequence[Page], reading: Reading) -> None:
        lines = [line for one in first for line in (*one.visible(), Line(0, ""))]
        self._reading = reading
        self.format = reading.format or "points"
        if self.format == "points" and not points.has_tuples(lines[:FIRST_LINES]):
            self.format = format_of(lines)
        if reading.has_points and self.format == "chars":
            self.format = "spaces"
        self._is_stated = reading.format == self.format != "points"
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
        if self.format == "points":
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
            grids = drawings(lines, one.source, stated, self._is_spaced)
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


def _without_blank_edges(lines: Sequence[Line]) -> list[Line]:
    """Return a screen's lines without the empty rows between a grid and the titles around it."""
    kept = []
    for block in blocks_of(lines, ""):
        filled = [at for at, line in enumerate(block) if line.text.strip()]
        kept += [*block[filled[0] : filled[-1] + 1], Line(block[-1].number, "")] if filled else []
    return kept


def _drawn_width(content: str) -> int:
    return len(cells_of(content.rstrip()))


class _Checks:
    """Compares each grid with the first, to catch a reading that went wrong."""

    def __init__(self, format: str, reading: Reading) -> None:
        self._format, self._reading, self.first_height = format, reading, 0

    def passed(self, grids: Iterable[Grid], may_have_none: bool = False) -> Iterator[Grid]:
        grid = None
        for grid in grids:
            if not self._reading.has_points:
                self._check(grid)
            self.first_height = self.first_height or len(grid.cells) or 1
            yield grid
        if not (grid or may_have_none or self._reading.has_points):
            raise UnclearError("found no grid")

    def _check(self, grid: Grid) -> None:
        first, height = self.first_height, len(grid.cells)
        if not self._reading.format:
            points.check_is_no_list_of_points(grid, first or None, self._format)
            if height == 1 < first and self._format != "json" and grid.origin == (0, 0):
                raise UnclearError("this lone line may be text, or a grid of one row", grid.line)
        if first and height != first and self._format != "json" and not grid.origin[0]:
            remark = f"the grid at line {grid.line} has {height} rows and the first has {first}"
            self._reading.note(grid.source, remark)


def _as_seen(grids: Iterator[Grid], reading: Reading) -> Iterator[Grid]:
    """Take two characters that make a square for one cell, and a half block for two cells."""
    first = list(islice(grids, _FIRST_STEPS))
    are_halved = page.has_half_blocks([grid.cells for grid in first])
    are_doubled = not (are_halved or reading.format) and page.has_double_cells(
        [grid.cells for grid in first]
    )
    for grid in chain(first, grids):
        top, left = grid.origin
        if are_halved:
            grid = grid._replace(cells=page.halves(grid.cells), origin=(2 * top, left))
        elif are_doubled:
            if not page.are_pairs(grid.cells):
                raise Error(
                    f"{grid.source}: line {grid.line}: cells were two characters wide until here;"
                    f" give {option('format', 'chars')} to draw each character"
                )
            grid = grid._replace(cells=grid.cells[:, ::2], origin=(top, left // 2))
        yield grid


def _timed(grids: Iterator[Grid], reading: Reading) -> Iterator[Frame]:
    """Yield the grids as steps. In a recording, each lasts until the next was printed."""
    if (first := next(grids, None)) is None:
        return
    every = chain([first], grids)
    is_timed = first.seconds is not None  # Only then do we read ahead.
    pairs = pairwise(chain(every, [None])) if is_timed else ((grid, None) for grid in every)
    for grid, following in pairs:
        assert grid
        gap = 1000 * ((following.seconds or 0) - (grid.seconds or 0)) if following else None
        origin = grid.origin[::-1] if reading.coords == "xy" else grid.origin
        yield Frame(grid.cells, origin=origin, facts=grid.facts, duration=reading.duration(gap))


def _naming(name: str, reading: Reading) -> AbstractContextManager[None]:
    return naming_faults(name, () if reading.format else STEP_FORMATS)
