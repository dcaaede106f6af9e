"""Grids with separators between their cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.graphemes import cells_of
from ..solvers import text
from .text_lines import WORDED, Block, Line, Skip, Step, blocks_of, check_even

DELIMITERS = {"csv": ",", "semicolons": ";", "tsv": "\t", "spaces": " "}
SAMPLE_LINES = 40

_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_GROUPED_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_LISTED_NUMBERS = re.compile(r"\d[ ,;\t\xa0]+[-.]?\d")
_WORDS = {"false": False, "true": True, "none": None, "null": None}
_EDGES = ",; \t\xa0"


def format_of(lines: Sequence[Line]) -> str | None:
    """The one that reads most of the first lines; None if the lines are no table."""

    def is_untitled(line: Line) -> bool:
        return bool(line.text.strip(_EDGES)) and not _is_title(line)

    def is_row(line: Line, format: str) -> bool:
        cells = list(filter(None, _split(line._replace(text=line.text.strip(_EDGES)), format)))
        return len(cells) > 1 and are_values(cells, line.text)

    sample = list(islice(filter(is_untitled, lines), SAMPLE_LINES))
    format = max(DELIMITERS, key=lambda format: sum(is_row(line, format) for line in sample))
    numeric = [line for line in sample if _LISTED_NUMBERS.search(line.text)]
    if numeric and 2 * len(numeric) >= len(sample):
        return format
    # Lone symbols between spaces may be a drawing, unless they line up as a table's do.
    if format != "spaces":
        lines = lines[: 10 * SAMPLE_LINES]
    for block in _without_answer(blocks_of(lines, is_untitled)):
        if not all(is_row(line, format) for line in block):
            return None
        if format == "spaces" and len({len(_split(line, format)) for line in block}) > 1:
            return None
    return format if sample else None


def steps(lines: Sequence[Line], format: str, stated: bool, skip: Skip) -> Iterator[Step]:
    lines = [line if line.text.strip(_EDGES) else Line(line.number, "") for line in lines]
    titles = set() if stated else {line for line in lines if line.text and _is_title(line)}
    blocks = blocks_of(lines, lambda line: line.text and line not in titles)
    if not stated:
        grids = _without_answer(blocks)
        titles.update(chain.from_iterable(blocks[len(grids) :]))
        blocks = [block[1:] if _has_header(block, format) else block for block in grids]
        titles.update(old[0] for old, new in zip(grids, blocks, strict=True) if old is not new)
    skip(sorted(titles))
    for block in blocks:
        rows = [_split(line, format) for line in block]
        yield block[0], grid_of(block, rows if stated else _trimmed(rows), stated)


def are_values(cells: Sequence[str], row: str) -> bool:
    """Only numbers and words need aligning: wide gaps between lone symbols are a drawing's."""
    distinct = set(cells)
    if all(len(cell) == 1 and not cell.isdigit() for cell in distinct):
        return "  " not in row.strip()
    return all(map(_is_value, distinct))


def grid_of(block: Block, rows: Sequence[Sequence[str]], stated: bool) -> NDArray[Any]:
    check_even(block, rows)
    with suppress(ValueError):
        return _whole_if_possible(np.array(rows, np.float64))
    distinct = set(chain.from_iterable(rows))
    if not stated and (unclear := {cell for cell in distinct if not _is_clear(cell)}):
        line, cell = next(
            (line, cell)
            for line, row in zip(block, rows, strict=True)
            for cell in row
            if cell in unclear
        )
        raise text.UnclearError(_why_unclear(cell), line.number, line.text.find(cell) + 1 or 1)
    values = {cell: _value(cell) for cell in distinct}
    return np.array([list(map(values.get, row)) for row in rows], object)


def _split(line: Line, format: str) -> list[str]:
    row = line.text
    if format == "spaces":
        cells = row.split()
    else:
        try:
            (cells,) = csv.reader([row], delimiter=DELIMITERS[format], skipinitialspace=True)
        except csv.Error as error:
            raise text.InputError(f"not a row of a table: {error}", line.number) from None
        if any(space in row for space in " \t\xa0"):
            cells = list(map(str.strip, cells))
    if "'" in row or '"' in row:
        return [re.sub(r"""^(["'])(.+)\1$""", r"\2", cell) for cell in cells]
    return cells


def _trimmed(rows: list[list[str]]) -> list[list[str]]:
    """Without the columns at either side that hold nothing, or a mark that ends each row."""
    for row in rows:
        if len(row[-1]) > 1:
            row[-1] = row[-1].rstrip(";,")
    filled = [at for at, column in enumerate(zip_longest(*rows)) if any(column)] or [0]
    return [row[filled[0] : filled[-1] + 1] for row in rows]


def _is_title(line: Line) -> bool:
    """Worded, and not just a row with a slip in it."""
    row = line.text
    if not ((_has_letters(row) or "`" in row) and WORDED.search(row)):
        return False
    cells = re.split(f"[{_EDGES}]+", row.strip(_EDGES))
    is_row = "=" not in cells and all(map(_is_value, cells))
    has_numbers = re.search(r"\d[,;\t]\d", row) or (len(cells) > 1 and _are_numbers(cells[:2]))
    return not (is_row or has_numbers)


def _without_answer(blocks: list[Block]) -> list[Block]:
    """A table has separators, so lone numbers after the last are none."""
    is_answer = len(blocks) > 1 and _are_numbers([line.text.strip() for line in blocks[-1]])
    return blocks[:-1] if is_answer and "," not in blocks[-1][0].text else blocks


def _has_header(block: Block, format: str) -> bool:
    """Whether distinct names stand over nothing but numbers."""
    if len(block) < 2 or not _has_letters(block[0].text):
        return False
    names = _split(block[0], format)
    return (
        len(set(names)) == len(names)
        and all(name[:1].isalpha() and name.lower() not in ("nan", "inf") for name in names)
        and all(_are_numbers(_split(line, format)) for line in block[1:])
    )


def _has_letters(row: str) -> bool:
    """Other than an exponent's. It is a quick way past the rows of a big table."""
    return any(map(str.isalpha, set(row) - {"e", "E"}))


def _are_numbers(cells: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))


def _is_value(cell: str) -> bool:
    return len(cells_of(cell)) == 1 or cell.lower() in _WORDS or _are_numbers([cell])


def _is_clear(cell: str) -> bool:
    return _is_value(cell) and not _GROUPED_OR_DECIMAL.fullmatch(cell)


def _why_unclear(cell: str) -> str:
    if not cell:
        return "this row has an empty cell, which may be a slip or the background"
    if _is_value(cell):
        return f"the comma in {cell!r} may mark thousands; a stated format takes it for a point"
    return f"{cell[:20]!r} is neither a number nor one symbol, so it may not be a cell"


def _value(cell: str) -> object:
    if _NUMBER.fullmatch(cell):
        number = float(cell.replace(",", "."))
        return int(number) if number.is_integer() else number
    return _WORDS.get(cell.lower(), cell or None)


def _whole_if_possible(numbers: NDArray[np.float64]) -> NDArray[Any]:
    if not (np.abs(numbers).max() < 2**63 and (numbers == np.rint(numbers)).all()):
        return numbers
    return numbers.astype(np.uint8 if 0 <= numbers.min() <= numbers.max() < 256 else np.int64)
