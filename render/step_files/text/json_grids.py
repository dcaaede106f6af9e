"""Reading JSON and JSON Lines: grids, lists of grids, and objects that hold them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.series import counting_order
from ..reading import Reading
from ..records import check_has_one_grid, fact_name, steps_of, steps_of_record
from .grid import Grid, InputError, UnclearError, characters, narrowed
from .points import AXES

_DEEPEST = 8
_BETWEEN = re.compile(r"[\s,\x1e\ufeff]*")
_NAME = re.compile(r"[A-Za-z]{2,}|#(?:[\da-fA-F]{3}){1,2}")


def is_json(content: str) -> bool:
    """Return whether a text is JSON. Printed lists may be too, but a list on each line is a row."""
    if re.match(r'[\s[]*\{\s*"', content):
        return True
    if not re.match(r'\s*\[\s*(\[|"[^"\\]{2}|])', content):
        return False
    try:
        return bool(sum(1 for _ in values_in(content)))
    except InputError:
        return False


def values_in(content: str) -> Iterator[tuple[int, Any]]:
    """Yield each of the JSON values in a text, with the number of the line on which it starts."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (gap := _BETWEEN.match(content, end)) and gap.end() < len(content):
        line, start = line + content.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(content, start)
        except json.JSONDecodeError as error:
            raise InputError(f"not valid JSON: {error.msg}", error.lineno, error.colno) from None
        except (ValueError, RecursionError):
            raise InputError("its JSON is too deep, or has too long a number", line) from None
        yield line, value


def json_grids(content: str, source: str, reading: Reading) -> Iterator[Grid]:
    """Yield the grids in a text of JSON."""
    values = values_in(content)
    first, second = next(values, None), next(values, None)
    if first and _are_points([first[1]]):  # A line for each point.
        first, second = (first[0], [value for _, value in values_in(content)]), None
        values = iter(())
    is_part = reading.is_part or second is not None
    for some in (filter(None, (first, second)), values):
        for line, value in some:
            yield from _Value(source, line, reading).grids(value, is_part, 0)


class _Value:
    """Finds the grids in one value."""

    def __init__(self, source: str, line: int, reading: Reading) -> None:
        self._source, self._line, self._reading = source, line, reading

    def grids(self, value: Any, is_part: bool, depth: int) -> Iterator[Grid]:
        if depth > _DEEPEST:
            raise InputError("its lists and objects lie too deep to be grids", self._line)
        if isinstance(value, dict):
            yield from self._in_object(value, is_part, depth)
        elif _are_points(value):
            names = list(value[0])
            cells = self._array([[point.get(name) for name in names] for point in value])
            yield self._grid(cells)._replace(column_names=names)
        elif (array := self._array(value)) is not None and array.ndim > 1:
            is_points = self._reading.has_points and array.ndim > 2
            steps = array if is_points else steps_of(array, self._source, self._reading, is_part)
            yield from map(self._grid, steps)
        elif array is None and isinstance(value, list) and isinstance(value[0], list | dict | str):
            for item in value:
                yield from self.grids(item, True, depth + 1)
        else:
            raise InputError("expected a grid, which is a list of equal rows", self._line)

    def _in_object(self, record: Mapping[str, Any], is_part: bool, depth: int) -> Iterator[Grid]:
        arrays = {key: self._array(value) for key, value in record.items()}
        regular = {key: array for key, array in arrays.items() if array is not None}
        inner = [key for key in record if key not in regular and _holds_rows(record[key])]
        place = f"{self._source}: line {self._line}"
        if any(array.ndim > 1 for array in regular.values()):
            if inner:
                self._reading.note(self._source, f"skipped all but one grid ({inner[0]})")
            for frame in steps_of_record(regular, place, self._reading, is_part):
                yield self._grid(frame.cells)._replace(facts=frame.facts)
        elif inner:
            check_has_one_grid(inner, place)
            numbers = {fact_name(k): v for k, v in record.items() if type(v) in (int, float)}
            for at in counting_order(inner):
                for grid in self.grids(record[inner[at]], is_part, depth + 1):
                    yield grid._replace(facts={**numbers, **grid.facts}) if is_part else grid
        else:
            self._reading.note(
                self._source, f"skipped an object with no list of rows (line {self._line})"
            )

    def _grid(self, cells: Any) -> Grid:
        if cells is None:
            raise InputError("expected a number or a symbol for each point", self._line)
        return Grid(self._source, self._line, cells)

    def _array(self, value: Any) -> NDArray[Any] | None:
        """Return a value as an array of cells, or None if it is ragged or holds objects."""
        if value == []:
            return np.zeros((0, 2) if self._reading.has_points else 0)
        if isinstance(value, str) and "\n" in value.strip("\n"):
            return characters(value.strip("\n").splitlines(), self._line)
        try:
            array = np.array(value, object)
        except ValueError:
            return None
        kinds = set(map(type, array.ravel().tolist()))
        if kinds & {list, dict} or array.ndim > _DEEPEST:
            return None
        if kinds <= {int, float}:
            try:
                return narrowed(array.astype(np.float64))
            except OverflowError:
                raise InputError("a number is too large", self._line) from None
        if kinds == {str} and array.ndim and any("\n" in text for text in array.flat):
            return None
        return self._rows_split(array) if kinds == {str} and array.ndim else array

    def _rows_split(self, texts: NDArray[Any]) -> NDArray[Any]:
        """Return the characters of texts that are rows, such as "#..#". Words are cells."""
        rows: list[str] = texts.ravel().tolist()
        cells = characters(rows, self._line)
        are_equal = len({len(row) for row in rows}) == 1
        if cells.shape[1] == 1 or not (are_equal or any(" " in row for row in rows)):
            return texts
        if all(map(_NAME.fullmatch, rows)) and texts.ndim > 1 and self._reading.format != "json":
            if rows[0][0] == "#":
                return texts
            raise UnclearError(
                f"{rows[0][:20]!r} may be a row (json) or a cell (arrays)", self._line
            )
        return cells.reshape(*texts.shape, -1)


def _are_points(value: Any) -> bool:
    """Return whether a value is a list of objects that each have a place and no grid."""
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(item, dict) for item in value)
        and any(value[0].keys() >= {*axes} for axes in AXES)
        and not any(isinstance(item, list | dict) for item in value[0].values())
    )


def _holds_rows(value: Any, depth: int = 0) -> bool:
    """Return whether a list of lists, of text or of points lies anywhere in a value."""
    if not isinstance(value, list | dict) or depth > _DEEPEST:
        return isinstance(value, str) and "\n" in value.strip("\n")
    items = list(value.values()) if isinstance(value, dict) else value
    is_grid = isinstance(value, list) and len(value) > 0 and isinstance(value[0], list | str)
    return is_grid or _are_points(value) or any(_holds_rows(item, depth + 1) for item in items)
