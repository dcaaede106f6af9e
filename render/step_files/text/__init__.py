"""Reading steps from text: drawings, tables, printed arrays, JSON, points and terminal output."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby, pairwise

from ...base.errors import Error, option
from ...base.inputs import Input
from ...data.frame import Frame
from ...options.keywords import STEP_FORMATS
from ...simulations.inputs import naming_faults
from ...solvers import text
from ..reading import Reading
from . import casts, points, terminal
from .choosing import FIRST_LINES
from .grid import Grid, InputError, TwoReadingsError, UnclearError
from .json_grids import is_json, json_grids
from .page import Page
from .page_reader import PageReader
from .squares import as_seen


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
    reader = PageReader(first, reading)
    checks = _Checks(reader.format, reading)

    def grids() -> Iterator[Grid]:
        for one in chain(first, pages):
            with _naming(one.source, reading, reader.format):
                yield from checks.passed(reader.grids(one), may_have_none=one.is_screen)
        if not checks.first_height and first:
            raise Error(f"{first[0].source}: found no {'points' if reading.has_points else 'grid'}")

    is_painted = any(one.paints is not None for one in first) and reader.format == "chars"
    return as_seen(grids(), reading) if is_painted else grids()


def _pages(name: str, content: str, reading: Reading) -> Iterator[Page]:
    with _naming(name, reading):
        if not content.strip() and not reading.has_points:
            raise InputError("the input is empty")
        if casts.is_cast(content):
            yield from map(casts.without_prompts, terminal.screens(casts.output_of(content), name))
        elif re.search(r"[\x1b\f]", content) or re.fullmatch(r"(\r[^\r\n]++){2,}+\s*", content):
            yield from terminal.screens(terminal.Output(content), name)
        else:  # Joining files leaves a byte order mark at each joint.
            yield Page(name, text.numbered_lines(content.replace("\ufeff", "")), None, {})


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
                raise TwoReadingsError(
                    "this lone line may be text, or a grid of one row", grid.line
                )
        if first and height != first and self._format != "json" and not grid.origin[0]:
            remark = f"the grid at line {grid.line} has {height} rows and the first has {first}"
            self._reading.note(grid.source, remark)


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


@contextmanager
def _naming(name: str, reading: Reading, format: str = "json") -> Iterator[None]:
    """Raise a fault as an `Error` that names the input, and the flag that may settle it."""
    with naming_faults(name, () if reading.format else STEP_FORMATS):
        try:
            yield
        except TwoReadingsError as error:
            flag = option("format", format)
            raise Error(f"{name}: {error}; mend it, or give {flag} to draw it as cells") from None
