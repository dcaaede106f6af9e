"""Reading tables whose rows are points, and noticing those that may be."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.errors import Error, option
from ...data.frame import Frame
from ...data.source import Facts
from ..reading import Reading
from .choosing import blocks_of
from .grid import Grid, InputError, Line, values_of, without_types

_NUMBER = r"\s*([-+]?\d[\d.]*)\s*"
_CELL = r"""\s*('[^']*'|"[^"]*"|[^\s,(){}[\]]+)"""
_TUPLE = re.compile(rf"\({_NUMBER},{_NUMBER}(?:,{_CELL}\s*)?\)(?:\s*:{_CELL})?")
_NO_POINTS = re.compile(r"\s*(set\(\)|\[]|\{})\s*")
AXES = (("x", "y"), ("col", "row"), ("column", "row"), ("c", "r"), ("j", "i"))
_TIMES = ("step", "t", "time", "frame", "tick", "generation", "gen", "iteration", "iter")
_FEWEST_POINTS, _FEWEST_SCATTERED = 4, 10
_FEWEST_IN_A_FIELD = 9
_FARTHEST = 2**53


class _Points(NamedTuple):
    """One step's points, as two coordinates and perhaps a value for each."""

    grid: Grid
    places: NDArray[np.float64]
    values: NDArray[Any] | None
    time: float | None = None


def has_tuples(lines: Sequence[Line]) -> bool:
    """Return whether most of a text is points in parentheses, such as `{(1, 2), (3, 4)}`."""
    text = "\n".join(line.text[:2000] for line in lines if re.search(r"\d|[#.]{2}", line.text))
    text = without_types(text)
    inside = sum(len(point[0]) for point in _TUPLE.finditer(text))
    return inside > len(re.sub(r"[\s,[\]{}]", "", _TUPLE.sub("", text)))


def tuples(lines: Sequence[Line], source: str) -> Iterator[Grid]:
    """Yield the steps of points in parentheses: a line each, unless lines hold one point each."""
    lines = [Line(number, without_types(text)) for number, text in lines]
    holding = [
        line
        if _TUPLE.search(line.text) or _NO_POINTS.fullmatch(line.text)
        else Line(line.number, "")
        for line in lines
    ]
    are_lists = any(re.search(r"[]}]\s*$|\).*\(", line.text) for line in holding)
    are_open = any(line.text.rstrip().endswith(",") for line in holding)
    blocks = blocks_of(holding)
    if are_lists and not are_open:
        blocks = [[line] for line in chain(*blocks)]
    for block in blocks:
        found = [(line, point) for line in block for point in _TUPLE.findall(line.text)]
        rows = [list(filter(None, point)) for _, point in found]
        cells = values_of([line for line, _ in found], rows, True) if rows else np.zeros((0, 2))
        yield Grid(source, block[0].number, cells)


def check_is_no_list_of_points(grid: Grid, height_before: int | None, format: str) -> None:
    """Refuse a table that has the look of points, since it may as well be a narrow grid."""
    is_resized = height_before not in (None, len(grid.cells))
    if _named_axes(grid) or (
        (is_resized or height_before is None) and _has_places(grid, is_resized)
    ):
        what = "x and y" if grid.cells.shape[1] == 2 else "x, y and a value"
        raise InputError(
            f"these rows may be points, each with {what}, or a grid of {grid.cells.shape[1]}"
            f" columns; give {option('format', 'points')} or {option('format', format)}",
            grid.line,
        )


def _has_places(grid: Grid, is_resized: bool) -> bool:
    """Return whether the first columns of a tall and narrow table tell most of its rows apart."""
    if grid.cells.ndim != 2 or grid.cells.dtype.kind == "U":
        return False
    count, width = grid.cells.shape
    fewest = 2 if is_resized and width == 2 else _FEWEST_POINTS * (1 + (width == 4))
    if width not in (2, 3, 4) or count < fewest:
        return False
    try:
        places = grid.cells[:, : max(2, width - 1)].astype(np.float64)
    except (ValueError, TypeError):
        return False
    rows = list(map(tuple, places[: _period_of(places) if width == 3 else count].tolist()))
    if len(set(rows)) < 0.8 * len(rows) or (width == 4 and (np.diff(places[:, 0]) < 0).any()):
        return False
    if set(places.flat) <= {0, 1}:  # So few can differ by chance, but are not then in order.
        return rows == sorted(rows) or rows == sorted(rows, key=lambda row: row[::-1])
    has_lines = any(2 * len(set(column)) <= count for column in places.T.tolist())
    return bool(has_lines or count >= _FEWEST_SCATTERED or (places == np.rint(places)).all())


def _period_of(places: NDArray[np.float64]) -> int:
    """Return after how many rows the same places come again, as when steps follow unmarked."""
    period = int(next(iter(np.flatnonzero((places[1:] == places[:1]).all(axis=1)) + 1), 0))
    fits = period >= _FEWEST_POINTS and not len(places) % period
    return period if fits and (places[period:] == places[:-period]).all() else len(places)


def point_steps(grids: Iterable[Grid], reading: Reading) -> Iterator[Frame]:
    """Yield the steps in tables of points."""
    parts = (part for grid in _with_headers(grids) for part in _points_in(grid, reading))
    steps = _whole_steps(parts)
    first = list(islice(steps, 2))
    lattice = _lattice_of(first)
    for grid, places, values, _ in chain(first, steps):
        cells = _on_lattice(grid, places, lattice) if lattice else _whole(grid, places)
        yield _step_of(cells, values, reading.coords, grid.facts)


def _step_of(
    cells: NDArray[np.int64], values: NDArray[Any] | None, coords: str | None, facts: Facts
) -> Frame:
    """Return points as a set or a dict, or as an array if they fill a rectangle."""
    points = cells if coords else cells[:, ::-1]  # Ours are x and y, and the recorder's are not.
    if values is None:
        return Frame(set(map(tuple, points.tolist())), facts=facts)
    if len(points) >= _FEWEST_IN_A_FIELD and coords != "axial":
        corner = points.min(axis=0)
        rows, columns = (points - corner).T[:: -1 if coords == "xy" else 1]
        height, width = int(rows.max()) + 1, int(columns.max()) + 1
        if height * width == len(points) == len(np.unique(rows * width + columns)):
            field = np.empty((height, width), values.dtype)
            field[rows, columns] = values
            return Frame(field, origin=tuple(corner.tolist()), facts=facts)
    return Frame(dict(zip(map(tuple, points.tolist()), values.tolist(), strict=True)), facts=facts)


def _with_headers(grids: Iterable[Grid]) -> Iterator[Grid]:
    """Give each table the last header that named x and y, since one may serve a whole file."""
    names: Sequence[str] = ()
    for grid in grids:
        names = grid.column_names if _named_axes(grid) else names
        yield grid._replace(column_names=names or grid.column_names)


def _named_axes(grid: Grid) -> list[int] | None:
    """Return the columns that a header names as x and y, or as column and row."""
    names = _names(grid)
    found = (pair for pair in AXES if set(pair) <= set(names))
    are_letters = "".join(names).startswith("abc")
    return None if are_letters else next(([names.index(n) for n in pair] for pair in found), None)


def _names(grid: Grid) -> list[str]:
    names = [name.strip('" #') for name in grid.column_names if name != "#"]
    names = [name if name == "T" else name.lower() for name in names]  # T is a temperature.
    return names if grid.cells.ndim == 2 and len(names) == grid.cells.shape[1] else []


def _points_in(grid: Grid, reading: Reading) -> Iterator[_Points]:
    """Yield a table's points, split into steps if it has a column of times."""
    names, axes = _names(grid), _named_axes(grid)
    width = grid.cells.shape[-1]
    if grid.cells.ndim != 2 or not (axes or width in (2, 3, 4)):
        raise _fault(grid, "expected rows of x y, of x y value, or of step x y value")
    time = next((names.index(name) for name in _TIMES if name in names), None)
    if not axes:
        time, axes = (0, [1, 2]) if width == 4 or (time, width) == (0, 3) else (None, [0, 1])
    elif reading.coords == "rc":
        axes.reverse()
    others = [at for at in range(width) if at not in (time, *axes)]
    if len(others) > 1:
        reading.note(grid.source, f"the values are those of the last column ({names[others[-1]]})")
    try:
        numbers = grid.cells[:, axes if time is None else [*axes, time]].astype(np.float64)
    except (ValueError, TypeError):
        raise _fault(grid, "a point's place is not two numbers") from None
    steps: Sequence[Any] = [slice(None)]
    if time is not None:
        order = numbers[:, 2].argsort(kind="stable")
        steps = np.split(order, np.flatnonzero(np.diff(numbers[order, 2])) + 1)
    elif others and (period := _period_of(numbers)):
        steps = [slice(at, at + period) for at in range(0, len(numbers), period)]
    for rows in steps:
        values = grid.cells[rows, others[-1]] if others else None
        when = None if time is None else next(iter(numbers[rows, 2]), None)
        yield _Points(grid, numbers[rows, :2], values, when)


def _whole_steps(parts: Iterator[_Points]) -> Iterator[_Points]:
    """Join the parts that have one time, or the lines of a field as gnuplot's `splot` takes it."""
    first = list(islice(parts, 2))
    axis = next((axis for axis in (0, 1) if _are_scans(first, axis)), None)
    step = 0

    def step_of(part: _Points) -> float:
        nonlocal step
        if part.time is not None:
            return part.time
        step += axis is None or bool((part.places[:1, axis] == first[0].places[0, axis]).any())
        return step

    for _, group in groupby(chain(first, parts), step_of):
        joined = list(group)
        values = [part.values for part in joined if part.values is not None]
        if 0 < len(values) < len(joined):
            raise _fault(joined[0].grid, "only some of these points have values")
        places = np.concatenate([part.places for part in joined])
        yield _Points(joined[0].grid, places, np.concatenate(values) if values else None)


def _are_scans(parts: Sequence[_Points], axis: int) -> bool:
    """Return whether two blocks of one file are parallel lines of a field, across that axis."""
    if len(parts) < 2 or any(part.values is None or len(part.places) < 2 for part in parts):
        return False
    one, other = (part.places for part in parts)
    are_lines = all((places[:, axis] == places[0, axis]).all() for places in (one, other))
    are_beside = one[0, axis] != other[0, axis] and parts[0].grid.source == parts[1].grid.source
    return are_lines and are_beside and np.array_equal(one[:, 1 - axis], other[:, 1 - axis])


def _lattice_of(first: Sequence[_Points]) -> list[NDArray[np.float64]] | None:
    """Return the places along each axis, if the first steps are a field with its own spacing."""
    if not first or any(points.values is None for points in first):
        return None
    lattice = [np.unique(column) for column in np.concatenate([p.places for p in first]).T]
    crossings = len(lattice[0]) * len(lattice[1])
    if any(len(np.unique(points.places, axis=0)) != crossings for points in first):
        return None
    if any((places != np.rint(places)).any() for places in lattice):
        return lattice
    # A few whole points may form a rectangle by chance.
    gaps = [set(np.diff(places).tolist()) for places in lattice]
    is_even = min(map(len, lattice)) > 2 and all(len(each) == 1 for each in gaps)
    return lattice if is_even and gaps != [{1}, {1}] else None


def _on_lattice(
    grid: Grid, places: NDArray[np.float64], lattice: Sequence[NDArray[np.float64]]
) -> NDArray[np.int64]:
    if not all(map(np.all, map(np.isin, places.T, lattice))):
        raise _fault(grid, "a point is not at any of the first step's places")
    return np.stack(list(map(np.searchsorted, lattice, places.T)), axis=1)


def _whole(grid: Grid, places: NDArray[np.float64]) -> NDArray[np.int64]:
    if not ((places == np.rint(places)) & (np.abs(places) < _FARTHEST)).all():
        raise _fault(grid, "these points are not on a grid; round them to whole cells")
    return places.astype(np.int64)


def _fault(grid: Grid, cause: str) -> Error:
    return Error(f"{grid.source}: {f'line {grid.line}: ' * bool(grid.line)}{cause}")
