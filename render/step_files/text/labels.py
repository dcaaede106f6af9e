"""Taking the labels of rows and columns off a table."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...solvers import text
from .grid import Line, Rows, TwoReadingsError, is_number, is_value
from .titles import LETTER

_FEWEST_COUNTED = 4  # A shorter row or column may count from 0 by chance.
_INDEX_NAMES = {"", "index", "row", "unnamed: 0"}


def without_labels(
    block: list[Line], rows: list[list[str]], header: list[str], stated: bool, note: text.Notify
) -> tuple[list[Line], list[list[str]], list[str]]:
    """Return a table's lines, its rows of cells and its columns' names, if it has any.

    `header` holds the cells of a title above it. A table with labels on both edges has a corner
    that is missing, empty or a word.
    """
    if has_labelled_edges(rows, stated):
        note(f"skipped the labels in line {block[0].number} and in the first column")
        cells = [[cell or "nan" for cell in row[1:]] for row in rows[1:]]  # As pandas means it.
        return block[1:], cells, rows[0][1 - len(rows[1]) :]
    if not stated and len(rows) > 1 and _is_index(rows[0], rows[1:], block[0], "row"):
        note(text.skipped(block[:1]))
        return block[1:], rows[1:], rows[0]
    if _has_row_labels(block[0], rows, header, stated):
        note("skipped the labels in the first column")
        return block, [row[1:] for row in rows], header[1 - len(rows[0]) :]
    return block, rows, header


def has_labelled_edges(rows: Rows, stated: bool) -> bool:
    top, *rest = rows
    if len(rest) < 2 or (width := len(rest[0])) < 3 or any(len(row) != width for row in rest):
        return False
    corner = top[0].strip() if top else ""
    has_corner = len(top) == width and (_is_name(corner) if corner else not stated)
    if not (has_corner or len(top) == width - 1):
        return False
    return are_labels(top[1 - width :]) and are_labels(_first_of(rest))


def _has_row_labels(line: Line, rows: Rows, header: Sequence[str], stated: bool) -> bool:
    """Return whether the first column is of labels: by the header, or by being unlike the rest."""
    labels, cells = _first_of(rows), [row[1:] for row in rows]
    if header and cells[0] and len(header) == len(rows[0]) and header[0].lower() in _INDEX_NAMES:
        return are_labels(labels)
    if len(cells[0]) > 1 and all(_is_name(label) and not is_value(label) for label in labels):
        return are_labels(labels) and all(is_value(cell.strip()) for cell in cells[0] if cell)
    return not stated and len(cells[0]) > 2 and _is_index(labels, cells, line, "column")


def _is_name(cell: str) -> bool:
    return bool(re.search(rf"{LETTER}|\d[]:,]+$", cell)) and not is_number(cell)


def _first_of(rows: Rows) -> list[str]:
    return [row[0].strip() if row else "" for row in rows]


def are_labels(cells: Sequence[str]) -> bool:
    """Return whether cells are different words, or numbers that count or have an even pace."""
    with suppress(ValueError), np.errstate(all="ignore"):
        numbers = np.array(cells, float)
        if len(numbers) < 3:
            return numbers.tolist() in ([0], [1], [0, 1], [1, 2])
        gaps = np.diff(numbers)
        return bool(gaps[0] and np.allclose(gaps, gaps[0], rtol=0.05))
    return len(set(cells)) == len(cells) and all(cells) and not any(map(is_number, cells))


def _is_index(edge: Sequence[str], others: Rows, line: Line, kind: str) -> bool:
    """Return whether a first row or column that counts from 0 is unlike the numbers beside it."""
    if len(edge) < _FEWEST_COUNTED or any(cell != str(at) for at, cell in enumerate(edge)):
        return False
    try:
        numbers = np.array(others, float)
    except ValueError:
        return False
    if (numbers != np.rint(numbers)).any() or numbers.max() < len(edge) - 2:
        return True
    cause = f"the first {kind} counts from 0, and may be labels or cells"
    raise TwoReadingsError(cause, line.number)
