"""A grid that was found in a text, and how its written cells become values."""

import ast
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import filterfalse
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.graphemes import cells_of
from ...solvers import text

Line: TypeAlias = text.Line
InputError: TypeAlias = text.InputError
UnclearError: TypeAlias = text.UnclearError
Rows: TypeAlias = Sequence[Sequence[str]]

QUOTED = r"""'(?:[^'\\\n]|\\.)+'|"(?:[^"\\\n]|\\.)+\""""
# Fortran writes the exponent of a double with a D, and one of three digits with no letter.
NUMBER = re.compile(
    r"[-+]?((\d+([.,]\d*)?|[.,]\d+)([ed][-+]?\d+)?|\d\.\d+[-+]\d{3}|nan|inf(inity)?)", re.IGNORECASE
)
NAMED_VALUES = {"false": False, "true": True, "none": None, "null": None, "na": float("nan")}
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class TwoReadingsError(text.UnclearError):
    """An error in text that is read as cells once the user has stated its format."""


class Grid(NamedTuple):
    """A step's cells, where they were found, and what was written around them."""

    source: str
    line: int  # Its first.
    cells: NDArray[Any]
    origin: tuple[int, int] = (0, 0)
    column_names: Sequence[str] = ()
    facts: Mapping[str, Any] = {}
    seconds: float | None = None  # When it was printed, if that is known.


def is_value(cell: str) -> bool:
    """Return whether a cell is a single symbol, a number, or a word such as "true" or "none"."""
    is_quoted = len(cell) == 3 and cell[0] == cell[2] == '"'
    return is_number(cell) or is_quoted or len(cells_of(cell)) == 1


def is_number(cell: str) -> bool:
    """Return whether a cell is a number, or a word such as "true" or "none"."""
    return bool(NUMBER.fullmatch(cell)) or cell.lower() in NAMED_VALUES


def without_types(text: str) -> str:
    """Return a text with NumPy's `np.int64(1)` and `np.True_` written plainly."""
    return re.sub(r"np\.\w+\(([^()]*)\)|np\.(True|False)_", r"\1\2", text)


def values_of(block: Sequence[Line], rows: Rows, stated: bool) -> NDArray[Any]:
    """Convert rows of written cells to an array of numbers if possible, or else of objects."""
    check_rectangular(block, rows)
    try:
        return narrowed(np.array(rows, np.float64))
    except ValueError:
        values: dict[str, object] = {}
        for line, row in zip(block, rows, strict=True):
            for cell in filterfalse(values.__contains__, row):
                values[cell] = _value(cell, line, stated)
        return np.array([list(map(values.get, row)) for row in rows], object)


def narrowed(numbers: NDArray[np.float64]) -> NDArray[Any]:
    """Return floats as integers, if all are whole."""
    if not (numbers.size and np.abs(numbers).max() < 2**63 and (numbers == np.rint(numbers)).all()):
        return numbers
    return numbers.astype(np.uint8 if 0 <= numbers.min() <= numbers.max() < 256 else np.int64)


def characters(rows: Sequence[str], line: int) -> NDArray[Any]:
    """Return the visible characters of some rows, with the short ones filled out by spaces."""
    cells = list(map(cells_of, rows))
    width = max(1, *map(len, cells))
    if len(cells) * width > limits.PICTURE_PIXELS:
        raise InputError(
            f"this grid is {len(rows):,}x{width:,}, past the limit for a picture", line
        )
    if all(isinstance(row, str) for row in cells):
        return np.char.ljust(cells, width).view("U1").reshape(-1, width)
    return np.array([[*row, *" " * (width - len(row))] for row in cells])


def check_rectangular(block: Sequence[Line], rows: Rows) -> None:
    for line, row in zip(block, rows, strict=True):
        if len(row) != len(rows[0]):
            cause = f"ragged row: it has {len(row)} cells where the first has {len(rows[0])}"
            raise UnclearError(cause, line.number)


def _value(written: str, line: Line, stated: bool) -> object:
    """Parse a cell as a number, a boolean, None or a string."""
    cell = written.strip()
    if re.fullmatch(QUOTED, cell):
        cell = cell[1:-1]
        if re.match(r"""\\[\\'"xuUt]""", cell):
            with suppress(SyntaxError, ValueError):  # JSON escapes a character as UTF-16.
                cell = ast.literal_eval(written).encode("utf-16", "surrogatepass").decode("utf-16")
    if not stated and (not is_value(cell) or _THOUSANDS.fullmatch(cell)):
        cause = f"{cell[:20]!r} is not clearly one number or one symbol"
        column = line.text.find(cell) + 1 or 1
        raise TwoReadingsError(cause if cell else "a cell is empty", line.number, column)
    if NUMBER.fullmatch(cell):
        number = float(re.sub(r"[dD]|(?<=\d)(?=[-+])", "e", cell.replace(",", ".")))
        return int(number) if number.is_integer() else number
    return NAMED_VALUES.get(cell.lower(), cell or None)
