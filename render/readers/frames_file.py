"""Steps that another program wrote: text grids between blank lines, or a 3-D .npy."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

from ..base.errors import Error
from ..scenes import sources
from ..solvers import text

Blocks: TypeAlias = list[list[text.Line]]

_SEPARATOR = re.compile(r"[ \t]*[,;\t][ \t]*| +")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_LISTED_NUMBERS = re.compile(r"\d[ ,;\t]+[-.]?\d")
_COMMAS = re.compile(r"\d[,;\t]\d")
_WORD = re.compile(r"[^\W\d_]{3,}[ :]|[^\W\d_]{2,} \d|^\w+ ?= ?\d|^\s*```")
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


def read_steps(path: Path) -> Iterable[object]:
    if not sources.is_npy(path):
        return sources.read(path, "", parse_steps)
    if (steps := sources.read_npy(path)).ndim != 3:
        raise Error(f"{path}: expected steps, rows and columns, not shape {steps.shape}")
    return steps


def parse_steps(content: str, note: Callable[[str], None]) -> list[Sequence[Any]]:
    lines = _without_titles(text.numbered_lines(_TERMINAL_CODE.sub("", content)), note)
    blocks = list(_blocks(lines))
    if not blocks:
        raise text.InputError("the input is empty")
    grids = _tables(blocks) if _is_table(blocks) else _drawings(blocks)
    for block, grid in zip(blocks, grids, strict=True):
        if len(grid) != len(grids[0]):
            note(
                f"the grid at line {block[0].number} has {len(grid)} rows"
                f" and the first has {len(grids[0])}"
            )
            break
    return ["\n".join(grid) if isinstance(grid[0], str) else grid for grid in grids]


def _tables(blocks: Blocks) -> list[Sequence[Any]]:
    rows = [[_cells(line.text) for line in block] for block in blocks]
    are_numbers = all(_NUMBER.fullmatch(cell) for grid in rows for row in grid for cell in row)
    read = _number if are_numbers else str
    return [
        _even(block, [list(map(read, row)) for row in grid])
        for block, grid in zip(blocks, rows, strict=True)
    ]


def _drawings(blocks: Blocks) -> list[Sequence[Any]]:
    drawn = textwrap.dedent("\n".join(line.text for block in blocks for line in block))
    bare = (row.rstrip() for row in drawn.split("\n"))
    grids = [[next(bare) for _ in block] for block in blocks]
    if any(" " in row or not row for grid in grids for row in grid):
        # Spaces are cells here, and editors strip those at the end of a line.
        return [[row.ljust(max(1, *map(len, grid))) for row in grid] for grid in grids]
    return [_even(block, grid) for block, grid in zip(blocks, grids, strict=True)]


def _without_titles(lines: list[text.Line], note: Callable[[str], None]) -> list[text.Line]:
    """A title, like "After step 3:", is worded, has symbols that no row has, and ends a grid."""
    worded = {line for line in lines if _WORD.search(line.text) and not _COMMAS.search(line.text)}
    symbols = set("".join(line.text for line in lines if line not in worded))
    titles = {
        line
        for line in worded
        if symbols and len(set(line.text) - symbols - set(" 0123456789")) > ("`" not in line.text)
    }
    if titles:
        note(text.skipped(sorted(titles)))
    return [line._replace(text="") if line in titles else line for line in lines]


def _blocks(lines: Sequence[text.Line]) -> Iterator[list[text.Line]]:
    """Where spaces are cells, a full-width line of them is a row; elsewhere it is blank."""
    widest = max(len(line.text) for line in lines)
    has_spaces = any(" " in line.text.strip() for line in lines) or all(
        len(line.text) in (0, widest) for line in lines
    )

    def is_row(line: text.Line) -> bool:
        return bool(line.text.strip() or (has_spaces and 0 < len(line.text) == widest))

    return (list(block) for filled, block in groupby(lines, is_row) if filled)


def _cells(row: str) -> list[str]:
    """Also of a row as Python or NumPy prints it."""
    bare = row.strip(" \t,;")
    bare = bare.strip("[] ") if bare[:1] + bare[-1:] == "[]" else bare
    return [re.sub(r"""^(["'])(.+)\1$""", r"\2", cell) for cell in _SEPARATOR.split(bare)]


def _is_table(blocks: Blocks) -> bool:
    """Whether every row is numbers or lone symbols, with separators between them."""
    lines = [line for block in blocks for line in block]
    if 2 * sum(bool(_LISTED_NUMBERS.search(line.text)) for line in lines) < len(lines):
        # Lone symbols between spaces may be a drawing, unless they line up as a table's do.
        counts = ({len(_cells(line.text)) for line in block} for block in blocks)
        return all(_is_separated(line.text) for line in lines) and all(len(n) == 1 for n in counts)
    for line in lines:
        if not _is_separated(line.text):
            raise text.InputError(
                "this row of a table has a missing or unreadable cell", line.number
            )
    return True


def _is_separated(row: str) -> bool:
    cells = _cells(row)
    are_cells = all(len(cell) == 1 or _NUMBER.fullmatch(cell) for cell in cells)
    return len(cells) > 1 and are_cells and ("  " not in row.strip() or any(map(str.isdigit, row)))


def _number(cell: str) -> int | float:
    value = float(cell)
    return int(value) if value.is_integer() else value


def _even(block: Sequence[text.Line], rows: Sequence[Sequence[Any]]) -> Sequence[Any]:
    for line, row in zip(block, rows, strict=True):
        if len(row) != len(rows[0]):
            cause = f"ragged row: it has {len(row)} cells where the first has {len(rows[0])}"
            raise text.InputError(cause, line.number)
    return rows
