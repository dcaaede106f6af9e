"""Parsers for each format of text grid. Unless the format was `stated`, ambiguity is an error."""

import ast
import csv
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, filterfalse, groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.graphemes import cells_of
from ..solvers import text
from .text_rules import NAMED_VALUES, NUMBER, SEPARATORS, Line, blocks_of, doubtful_rows, is_value

Steps: TypeAlias = Iterator[tuple[Line, NDArray[Any]]]  # Each grid's first line, and its cells.
Rows: TypeAlias = Sequence[Sequence[str]]

_QUOTED = r"""'(?:[^'\\\n]|\\.)+'|"(?:[^"\\\n]|\\.)+\""""
# A row, another bracket, or the text between them.
_TOKEN = re.compile(rf"""\[((?:[^][\'"]++|{_QUOTED}|['"])*+)\]|[][]|[^][\n]+|\n""")
_WRAPPING = re.compile(r"\b(array|tensor|matrix)\(|\b\w+=[^\s,]+|[\s,;()]", re.IGNORECASE)
_SCALAR_TYPE = re.compile(r"np\.\w+\(([^()]*)\)|np\.(True|False)_")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_MISSING = "a bracket or cells are missing here; if '...' stands for them, save a .npy instead"


def drawings(lines: Sequence[Line], stated: bool) -> Steps:
    """Yield the grids of a text in which each character is a cell."""
    blocks = _drawn_blocks(lines)
    dedented = textwrap.dedent("\n".join(line.text for line in chain(*blocks))).split("\n")
    drawn = [row.rstrip() for row in dedented]
    has_spaces = any(" " in row or not row for row in drawn)
    remaining = iter(drawn)
    grids = [[next(remaining) for _ in block] for block in blocks]
    if not stated and (row := next(doubtful_rows(grids, has_spaces), None)):
        line = list(chain(*blocks))[drawn.index(row)]
        raise text.UnclearError(f"{row.strip()[:40]!r} may be text, or a row of cells", line.number)
    for block, grid in zip(blocks, grids, strict=True):
        rows = list(map(cells_of, grid))
        width = max(1, *map(len, rows))
        if not has_spaces:  # If spaces are cells, an editor may have stripped trailing ones.
            _check_rectangular(block, rows)
        if len(rows) * width > limits.PICTURE_PIXELS:
            cause = f"this grid is {len(rows):,}x{width:,}, past the limit for a picture"
            raise text.InputError(cause, block[0].number)
        if all(isinstance(row, str) for row in rows):
            yield block[0], np.char.ljust(rows, width).view("U1").reshape(-1, width)
        else:
            yield block[0], np.array([[*row, *" " * (width - len(row))] for row in rows])


def _drawn_blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Split a drawing's lines into grids at blank lines.

    If spaces are cells, a full-width line of spaces is a row and not a blank line.
    """
    lengths = {len(cells_of(line.text)) for line in lines} - {0}
    has_spaces = len(lengths) == 1 or any(" " in line.text.strip() for line in lines)
    empty_row = " " * max(lengths, default=1) if has_spaces else None
    runs = groupby(lines, lambda line: bool(line.text.strip()) or line.text == empty_row)
    return [list(block) for is_grid, block in runs if is_grid]


def tables(lines: Sequence[Line], format: str, stated: bool, note: text.Notify) -> Steps:
    """Yield the grids of a text in which separators divide the cells, skipping header rows."""
    separator = SEPARATORS[format]
    blocks = blocks_of(lines, separator + "; \t\xa0")
    columns = slice(None)
    if blocks and format != "spaces" and not stated:
        # Trim the same columns from every step, so that no cell moves between steps.
        texts = [line.text.strip(" ") for line in chain(*blocks)]
        left = min(len(row) - len(row.lstrip(separator)) for row in texts)
        right = min(len(row) - len(row.rstrip(separator)) for row in texts)
        if left or right:
            note(f"skipped empty columns: {left} on the left and {right} on the right")
            columns = slice(left, -right or None)
    for block in blocks:
        rows = [_table_row(line, separator)[columns] for line in block]
        if _has_header(rows) and not (stated and all(map(is_value, rows[0]))):
            note(text.skipped(block[:1]))
            block, rows = block[1:], rows[1:]
        yield block[0], _grid(block, rows, stated)


def _table_row(line: Line, separator: str) -> list[str]:
    row = line.text if separator == ";" else line.text.removesuffix(";")
    if separator == " ":
        return row.split()
    try:
        (cells,) = csv.reader([row], delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise text.InputError(f"not a row of a table: {error}", line.number) from None
    return cells


def _has_header(rows: Rows) -> bool:
    """Return whether the first row holds distinct names, and the other rows only numbers."""
    names = [cell for cell in rows[0] if cell != "#"]  # np.savetxt starts a header with "#".
    if len(rows) < 2 or len(set(names)) < max(2, len(names)):
        return False
    are_names = all(name[:1].isalpha() and (len(name) == 1 or not is_value(name)) for name in names)
    return are_names and all(NUMBER.fullmatch(cell.strip()) for cell in chain(*rows[1:]))


def arrays(lines: Sequence[Line], stated: bool, note: text.Notify) -> Steps:
    """Yield the grids of a text that holds printed lists or arrays."""
    for block in _bracketed(lines, stated, note):
        yield block[0], _grid(block, list(map(_array_row, block)), stated)


def _array_row(line: Line) -> list[str]:
    row = _SCALAR_TYPE.sub(r"\1\2", line.text) if "np." in line.text else line.text
    is_quoted = "'" in row or '"' in row
    cells = re.findall(rf"{_QUOTED}|[^\s,]+", row) if is_quoted else row.replace(",", " ").split()
    if not cells or "..." in cells:
        raise text.InputError(_MISSING, line.number)
    return cells


def _bracketed(lines: Sequence[Line], stated: bool, note: text.Notify) -> Iterator[list[Line]]:
    """Yield the rows of each step. The innermost brackets hold a row, and the next level a step.

    The brackets are parsed by hand, because what NumPy prints is not a valid Python literal.
    """
    block: list[Line] = []
    at = depth = 0
    is_noted = False
    for piece in _TOKEN.finditer("\n".join(line.text for line in lines)):
        line = lines[at]
        at += piece[0].count("\n")
        if piece[1] is not None and (depth or _is_bare_row(line)):
            block.append(Line(line.number, piece[1]))
            continue
        is_text = piece[0] not in "[]" and bool(_WRAPPING.sub("", piece[0]))
        if (depth and is_text) or (not depth and piece[0] == "]"):
            raise text.UnclearError(_MISSING, line.number)
        if is_text and not (stated or re.search(r"\[|[^\W\d_][\w=]|```", line.text)):
            raise text.UnclearError(
                "this line is outside the brackets, but may be cells", line.number
            )
        if is_text and not is_noted:
            note(f"skipped line {line.number}'s text outside the brackets, and any more like it")
            is_noted = True
        is_between = not depth and (is_text or piece[0] == "[" or not line.text.strip())
        if block and (piece[0] == "]" or is_between):
            yield block
            block = []
        depth += (piece[0] == "[") - (piece[0] == "]")
    if depth:
        raise text.UnclearError(
            "a '[' is never closed; the file may be cut short", lines[-1].number
        )
    if block:
        yield block


def _is_bare_row(line: Line) -> bool:
    """Return whether a line is a row, and not a title like "robot at [3, 4]" or "[INFO] step 3"."""
    return not _WRAPPING.sub("", re.sub(r"\[.*\]|\[.*", "", line.text))


def _grid(block: Sequence[Line], rows: Rows, stated: bool) -> NDArray[Any]:
    """Convert rows of text cells to an array of numbers if possible, or else of objects."""
    _check_rectangular(block, rows)
    try:
        numbers = np.array(rows, np.float64)
    except ValueError:
        values: dict[str, object] = {}
        for line, row in zip(block, rows, strict=True):
            for cell in filterfalse(values.__contains__, row):
                values[cell] = _value(cell, line, stated)
        return np.array([list(map(values.get, row)) for row in rows], object)
    if not (np.abs(numbers).max() < 2**63 and (numbers == np.rint(numbers)).all()):
        return numbers
    return numbers.astype(np.uint8 if 0 <= numbers.min() <= numbers.max() < 256 else np.int64)


def _value(written: str, line: Line, stated: bool) -> object:
    """Parse a cell as a number, a boolean, None or a string."""
    cell = written.strip()
    if re.fullmatch(_QUOTED, cell):
        cell = cell[1:-1]
        if re.match(r"""\\[\\'"xuUt]""", cell):
            with suppress(SyntaxError, ValueError):  # JSON escapes a character as UTF-16.
                cell = ast.literal_eval(written).encode("utf-16", "surrogatepass").decode("utf-16")
    if not stated and (not is_value(cell) or _THOUSANDS.fullmatch(cell)):
        cause = f"{cell[:20]!r} is not clearly one number or one symbol"
        column = line.text.find(cell) + 1 or 1
        raise text.UnclearError(cause if cell else "a cell is empty", line.number, column)
    if NUMBER.fullmatch(cell):
        number = float(cell.replace(",", "."))
        return int(number) if number.is_integer() else number
    return NAMED_VALUES.get(cell.lower(), cell or None)


def _check_rectangular(block: Sequence[Line], rows: Rows) -> None:
    for line, row in zip(block, rows, strict=True):
        if len(row) != len(rows[0]):
            cause = f"ragged row: it has {len(row)} cells where the first has {len(rows[0])}"
            raise text.UnclearError(cause, line.number)
