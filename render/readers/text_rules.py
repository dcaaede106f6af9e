"""Heuristics that detect the format of a text, and tell its titles from its rows of cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import TypeAlias

from ..base.graphemes import cells_of
from ..solvers import text

Line: TypeAlias = text.Line

SEPARATORS = {"tsv": "\t", "semicolons": ";", "csv": ",", "spaces": " "}
NAMED_VALUES = {"false": False, "true": True, "none": None, "null": None}
NUMBER = re.compile(r"[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)

_LETTER = r"[^\W\d_]"
_NO_VALUE = rf"(?!(?i:inf|{'|'.join(NAMED_VALUES)})\b)"
# A word has three different letters, so "ooo" and "xox" are cells.
_WORD = rf"\b{_NO_VALUE}({_LETTER})\1*+({_LETTER})(?:\1|\2)*+{_LETTER}++"
_FIRST_WORD = rf"""\s*+[-=#*$>/(\["]*+ ?(?:{_LETTER}+ )?{_WORD}"""
_LABEL = re.compile(
    rf"{_FIRST_WORD}(?:[] =].*?\d|[^,;]*?:)"  # After step 3, Start:
    rf"|\s*+(?:{_LETTER}+(?: ?= ?|: )-?\d|[-=]{{2,}}+ (?:\w+ )?\d|```)"  # t=0, i: 1, == L 2 ==
)
# A lone word needs a capital, to differ from a row of letters.
_PROSE = re.compile(rf'(?={_FIRST_WORD}(?:[ =]|[.!,;"]*\s*$))(?:.*\w[ =]|\W*[A-Z][a-z])')
_RULE = re.compile(r"-{3,}|={3,}")
_DIVIDER = re.compile(rf"\d+|{_RULE.pattern}")
_REMARK = re.compile(rf"(?:^|  )\((?=[^(]*{_WORD})[^(]*\)\s*$")
# The start of ['#'], [1, 2], [[1]] or [# .]; but not of a drawing's [N] or [].
_VALUE = r"\s*+(?:-?\d|(?i:true|false|none|null|nan|np\.|-?inf))[^][\s,]*+"
_LIST = re.compile(rf"""\[\s*+['"].+['"]|\[{_VALUE}[,\s]|\[\[{_VALUE}]|^\[+[^][ ] [^][ ][] ]""")
_WORDING = re.compile(rf"{_WORD}|{_LETTER} \d|^\d+$")


def format_of(lines: Sequence[Line]) -> str:
    """Return the name of the format that the lines appear to be in.

    The first grid decides, except that symbols separated by spaces need every grid to agree.
    """
    plain = (Line(line.number, "") if _looks_like_text(line.text) else line for line in lines)
    blocks = blocks_of(plain, " \t,;") or [list(lines)]
    rows = [line.text.strip().removesuffix(";") for line in blocks[0]]
    if "[" in "".join(rows[:2]) and _LIST.search("\n".join(rows[:5])):
        return "arrays"
    for format, separator in SEPARATORS.items():
        is_between_numbers = re.search(rf"\d\.?{separator}\s*[-.]?\d", rows[0])
        if is_between_numbers or (separator != " " and all(separator in row for row in rows)):
            return format
    return "spaces" if all(map(_is_spaced, blocks)) else "chars"


def _is_spaced(block: Sequence[Line]) -> bool:
    """Return whether a block's rows are values separated by spaces.

    Only numbers and words may be padded to align them. Rows of symbols must have single spaces and
    equal indents.
    """
    rows = [line.text.split() for line in block]
    cells = {cell for row in rows for cell in row}
    if not (all(len(row) == len(rows[0]) > 1 for row in rows) and all(map(is_value, cells))):
        return False
    if any(len(cells_of(cell)) > 1 or cell.isdigit() for cell in cells):
        return True
    indents = {line.text.find(" ".join(row)) for line, row in zip(block, rows, strict=True)}
    return len(indents) == 1 and -1 not in indents


def untitled(lines: Sequence[Line], format: str, note: text.Notify) -> list[Line]:
    """Return the lines with trailing remarks in parentheses removed and titles made blank."""
    contents = [_REMARK.sub("", content) if ")" in content else content for _, content in lines]
    kept, asides = [], []
    above, below = ["", *contents[:-1]], [*contents[1:], ""]
    for line, content, *neighbours in zip(lines, contents, above, below, strict=True):
        row = "" if _is_title(content, neighbours, format) else content
        kept.append(Line(line.number, row))
        if row != line.text:
            asides.append(Line(line.number, line.text.removeprefix(row)))
    if asides:
        note(text.skipped(asides))
    return kept


def _is_title(content: str, neighbours: Sequence[str], format: str) -> bool:
    """Return whether a line reads like a title, and its neighbours do not show it to be a row."""
    if not (_looks_like_text(content) or _DIVIDER.fullmatch(content)):
        return False
    rows = [other for other in neighbours if other.strip() and not _LABEL.match(other)]
    as_wide = [row for row in rows if _width(row, format) == _width(content, format)]
    walls = [row for row in as_wide if row[0] == content[0]]
    if _LABEL.match(content):
        lists_numbers = format != "chars" and re.search(r"\d[,;\s]+\d", content)
        is_walled_in = len(walls) == 2 and not content[0].isalpha()
        return not (is_walled_in or (as_wide and lists_numbers))
    if _PROSE.match(content):
        return not (
            walls or (as_wide and content.isalpha()) or re.search(_LETTER, "".join(as_wide))
        )
    is_placed = len(rows) >= (1 if content.isdigit() else 2)  # An edge rule may be a maze's wall.
    return is_placed and not (as_wide or re.search(r"[-=\d ]", "".join(rows)))


def doubtful_rows(grids: Sequence[Sequence[str]], has_spaces: bool) -> Iterator[str]:
    """Yield the rows of drawings that may be text: they have words, or are unlike the rest."""
    symbols = [set("".join(grid)) for grid in grids]
    grids_with = Counter(chain.from_iterable(symbols))
    are_alike = len({(len(grid), len(grid[0])) for grid in grids}) == 1
    for grid in grids:
        numbered = [row for row in grid if re.search(r"\d", row)] if has_spaces else []
        if len(numbered) < len(grid) or not are_alike:
            yield from (row for row in numbered if " " in row.strip())
        for place, row in enumerate(grid):
            is_worded = "\t" in row or (has_spaces and _WORDING.search(row))
            is_foreign = (
                not are_alike and re.search(r"\w", row) and all(grids_with[c] == 1 for c in row)
            )
            is_divider = _is_lone(row, grid) and (_PROSE.match(row) or _divides_evenly(place, grid))
            if is_worded or is_foreign or is_divider:
                yield row


def _is_lone(row: str, grid: Sequence[str]) -> bool:
    """Return whether a row is its grid's only use of letters, or of a rule's "-" or "="."""
    if not (row.isalpha() or _RULE.fullmatch(row)):
        return False
    others = "".join(other for other in grid if other != row)
    return bool(others) and not re.search(_LETTER if row.isalpha() else row[0], others)


def _divides_evenly(place: int, grid: Sequence[str]) -> bool:
    """Return whether the row at `place` recurs at equal intervals, like a divider between grids."""
    rules = [at for at, row in enumerate(grid) if row == grid[place]]
    return (
        place > 1 and rules == list(range(place, len(grid), place + 1)) and rules != [len(grid) - 1]
    )


def _looks_like_text(content: str) -> bool:
    return bool(_LABEL.match(content) or _PROSE.match(content))


def _width(content: str, format: str) -> int:
    if format == "chars":
        return len(cells_of(content.rstrip()))
    return sum(bool(cell.strip()) for cell in content.split(SEPARATORS[format]))


def is_value(cell: str) -> bool:
    """Return whether a cell is a single symbol, a number, or a word such as "true" or "none"."""
    return len(cells_of(cell)) == 1 or cell.lower() in NAMED_VALUES or bool(NUMBER.fullmatch(cell))


def blocks_of(lines: Iterable[Line], blank: str | None = None) -> list[list[Line]]:
    """Split lines into blocks at those that are empty or hold only characters in `blank`."""
    runs = groupby(lines, lambda line: bool(line.text.strip(blank)))
    return [list(block) for is_filled, block in runs if is_filled]
