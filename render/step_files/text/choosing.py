"""Choosing a text's format, from the whole of its first steps."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from ...base.graphemes import cells_of
from .grid import Line, is_number, is_value
from .titles import counters, looks_like_text

SEPARATORS = {"tsv": "\t", "semicolons": ";", "csv": ",", "spaces": " "}
FIRST_LINES = 300

# The start of ['#'], [1, 2], [[1]] or [# .]; but not of a drawing's [N] or [].
_VALUE = r"\s*+(?:-?\d|(?i:true|false|none|null|nan|np\.|-?inf))[^][\s,]*+"
_LIST = re.compile(rf"""\[\s*+['"].+['"]|\[{_VALUE}[,\s]|\[\[{_VALUE}]|^\[+[^][ ] [^][ ][] ]""")
_BRACKETED = re.compile(r"""\[(?:'.'|[^][])*+(?:]|\Z)""")
_LONGEST_LOOKED_AT = 2000  # Characters of a line.


def format_of(lines: Sequence[Line]) -> str:
    """Return the format in which most of the first lines are written, leaving out titles."""
    first = [Line(number, _start_of(text)) for number, text in lines[:FIRST_LINES]]
    blocks = _untitled_blocks(first) or [first]
    rows = [line.text.strip().removesuffix(";") for block in blocks for line in block]
    if _is_bracketed("\n".join(rows)) or _is_bracketed("\n".join(line.text for line in first)):
        return "arrays"
    votes = {format: _votes_for(separator, rows) for format, separator in SEPARATORS.items()}
    best = max(votes, key=votes.__getitem__)
    if 2 * votes[best][1] >= len(rows) > 0:
        return best
    for format in ("tsv", "semicolons", "csv"):
        separator = SEPARATORS[format]
        if 2 * sum(all(separator in line.text for line in block) for block in blocks) > len(blocks):
            return format
    # A later step may show that the spaces between symbols are cells.
    are_spaced = " " in "".join(rows[:9]) and all(
        map(_is_spaced, _untitled_blocks(lines) or blocks)
    )
    return "spaces" if are_spaced else "chars"


def _votes_for(separator: str, rows: Sequence[str]) -> tuple[int, int]:
    """Count the rows that a separator parts into numbers, and those where it is between any two."""
    between = re.compile(rf'\d\.?"?{separator}\s*"?[-+.]?\d|^\[\d+,]{separator}')  # R's label too.
    tabled = [row.split(separator.strip(" ") or None) for row in rows if between.search(row)]
    clean = sum(all(is_number(cell.strip(' "')) for cell in row[1:-1] or row) for row in tabled)
    return clean, len(tabled)


def _start_of(text: str) -> str:
    """Return as much of a line as tells its format, without half a cell at its end."""
    return text if len(text) <= _LONGEST_LOOKED_AT else text[:_LONGEST_LOOKED_AT].rsplit(" ", 1)[0]


def blocks_of(lines: Iterable[Line], blank: str | None = None) -> list[list[Line]]:
    """Split lines into blocks at those that are empty or hold only characters in `blank`."""
    runs = groupby(lines, lambda line: bool(line.text.strip(blank)))
    return [list(block) for is_filled, block in runs if is_filled]


def _untitled_blocks(lines: Sequence[Line]) -> list[list[Line]]:
    counting = counters(lines)
    kept = (
        Line(number, "" if text in counting or looks_like_text(text) else text)
        for number, text in lines
    )
    return blocks_of(kept, " \t,;")


def _is_bracketed(text: str) -> bool:
    """Return whether a text has lists of values, and more of its cells are in them than outside."""
    text = re.sub(r"\[\d+,]|\[,\d+]", "", text)  # R's labels.
    if "[" not in text or not _LIST.search(text):
        return False
    inside = sum(len(re.findall(r"[^][\s,]+", row)) for row in _BRACKETED.findall(text))
    outside = re.findall(r"(?<![\w=.])-?\d[\d.]*|[#.]{2,}", _BRACKETED.sub(" ", text))
    return inside > len(outside)


def _is_spaced(block: Sequence[Line]) -> bool:
    """Return whether a block's rows are values separated by spaces.

    Only numbers and words may be padded to align them. Rows of symbols must have single spaces and
    equal indents.
    """
    rows = [line.text.split() for line in block]
    cells = {cell for row in rows for cell in row}
    if not (rows and all(len(row) == len(rows[0]) > 1 for row in rows)):
        return False
    if not all(map(is_value, cells)):
        return False
    if any(len(cells_of(cell)) > 1 or cell.isdigit() for cell in cells):
        return True
    indents = {line.text.find(" ".join(row)) for line, row in zip(block, rows, strict=True)}
    return len(indents) == 1 and -1 not in indents
