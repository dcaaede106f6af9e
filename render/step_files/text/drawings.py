"""Reading text in which each character is a cell."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from ...base.graphemes import cells_of
from ...solvers import text
from .grid import Grid, Line, TwoReadingsError, characters, check_rectangular
from .titles import LETTER, PROSE, RULE, WORD

_WORDING = re.compile(rf"{WORD}|{LETTER} \d|^\d+$")
_SEPARATED_NUMBERS = re.compile(r"\W*-?\d+(\.\d+)?(\s*[,;:|&/]\s*-?\d+(\.\d+)?)+\W*")
_DECIMAL = re.compile(r"\s*-?\d+\.\d+(e[-+]?\d+)?", re.IGNORECASE)
_BORDER = re.compile(r"\s*[+┌└╔╚╭╰][-─═]+[+┐┘╗╝╮╯]\s*")
_ROW_NUMBER = re.compile(r"^ *([0-9]{1,6})[:|]? (?=[^\d\s])")
_FEWEST_IN_A_COLUMN = 4


def has_spaces(lines: Sequence[Line]) -> bool:
    """Return whether a drawing's spaces are cells, and not only its indentation."""
    drawn = textwrap.dedent("\n".join(line.text.rstrip() for line in lines))
    return " " in drawn


def drawings(
    lines: Sequence[Line], source: str, stated: bool, spaced: bool, note: text.Notify
) -> Iterator[Grid]:
    """Yield the grids of a drawing, each placed at the indentation that they all share.

    `spaced` says that spaces are known to be cells, from other files or screens.
    """
    blocks = [step for block in _blocks(lines, spaced) for step in _split_at_borders(block)]
    if not stated and blocks and all(map(_has_row_numbers, blocks)):
        note("skipped the number before each row")
        blocks = [[Line(n, _ROW_NUMBER.sub("", row)) for n, row in block] for block in blocks]
    filled = [line.text for line in chain(*blocks) if line.text.strip()]
    indent = min((len(row) - len(row.lstrip()) for row in filled), default=0)
    grids = [[line.text[indent:].rstrip() for line in block] for block in blocks]
    drawn = list(chain(*grids))
    spaced = spaced or any(" " in row or not row for row in drawn)
    if not stated and (doubt := next(_doubts(grids, spaced), None)):
        row, other_reading = doubt
        cause = f"{row.strip()[:40]!r} may be {other_reading}, or a row of cells"
        raise TwoReadingsError(cause, list(chain(*blocks))[drawn.index(row)].number)
    for block, grid in zip(blocks, grids, strict=True):
        if not spaced:  # If spaces are cells, an editor may have stripped trailing ones.
            check_rectangular(block, list(map(cells_of, grid)))
        yield Grid(source, block[0].number, characters(grid, block[0].number), (0, indent))


def _blocks(lines: Sequence[Line], spaced: bool) -> list[list[Line]]:
    """Split a drawing's lines into grids at blank lines.

    If spaces are cells, a full-width line of spaces is a row and not a blank line.
    """
    lengths = {len(cells_of(line.text)) for line in lines} - {0}
    may_be_spaced = len(lengths) == 1 or any(" " in line.text.strip() for line in lines)
    empty_row = " " * max(lengths, default=1) if may_be_spaced else None

    def is_row(line: Line) -> bool:
        return bool(line.text if spaced else line.text.strip()) or line.text == empty_row

    return [list(block) for is_grid, block in groupby(lines, is_row) if is_grid]


def _split_at_borders(block: list[Line]) -> Iterator[list[Line]]:
    """Split a drawing between the bottom of one box and the top of the next."""
    start = 0
    for at in range(2, len(block) - 2) if _BORDER.fullmatch(block[0].text) else ():
        if block[at].text == block[0].text and _BORDER.fullmatch(block[at - 1].text):
            yield block[start:at]
            start = at
    yield block[start:]


def _has_row_numbers(block: Sequence[Line]) -> bool:
    first = _ROW_NUMBER.match(block[0].text)
    if not (first and int(first[1]) < 2 < len(block)):
        return False
    found = (_ROW_NUMBER.match(line.text) for line in block)
    return all(match and int(match[1]) == at for at, match in enumerate(found, int(first[1])))


def _doubts(grids: Sequence[Sequence[str]], spaced: bool) -> Iterator[tuple[str, str]]:
    """Yield the rows that may be something else, and what: numbers, or text."""
    grids_with = Counter(chain.from_iterable(set("".join(grid)) for grid in grids))
    are_alike = len({(len(grid), len(grid[0])) for grid in grids}) == 1
    for grid in grids:
        if _holds_numbers(grid):
            yield next(filter(re.compile(r"\d").search, grid)), "numbers"
        numbered = [row for row in grid if re.search(r"\d", row)] if spaced else []
        if len(numbered) < len(grid) or not are_alike:
            yield from ((row, "text") for row in numbered if " " in row.strip())
        for place, row in enumerate(grid):
            is_worded = "\t" in row or (spaced and _WORDING.search(row))
            is_foreign = (
                not are_alike and re.search(r"\w", row) and all(grids_with[c] == 1 for c in row)
            )
            is_divider = _is_lone(row, grid) and (PROSE.match(row) or _divides_evenly(place, grid))
            if is_worded or is_foreign or is_divider:
                yield (
                    row,
                    "text between steps, where a blank line would do" if is_divider else "text",
                )


def _holds_numbers(grid: Sequence[str]) -> bool:
    """Return whether drawing a grid's characters would draw numbers digit by digit."""
    if not (rows := [row for row in grid if re.search(r"\d", row)]):
        return False
    is_column = len(grid) >= _FEWEST_IN_A_COLUMN and all(re.fullmatch(r"\d", row) for row in grid)
    are_separated = len(rows) > 1 and all(map(_SEPARATED_NUMBERS.fullmatch, rows))
    return is_column or are_separated or all(map(_DECIMAL.fullmatch, grid))


def _is_lone(row: str, grid: Sequence[str]) -> bool:
    """Return whether a row is its grid's only use of letters, or of a rule's "-" or "="."""
    if not (row.isalpha() or RULE.fullmatch(row)):
        return False
    others = "".join(other for other in grid if other != row)
    return bool(others) and not re.search(LETTER if row.isalpha() else row[0], others)


def _divides_evenly(place: int, grid: Sequence[str]) -> bool:
    """Return whether the row at `place` recurs at equal intervals, like a divider between grids."""
    rules = [at for at, row in enumerate(grid) if row == grid[place]]
    return (
        place > 1 and rules == list(range(place, len(grid), place + 1)) and rules != [len(grid) - 1]
    )
