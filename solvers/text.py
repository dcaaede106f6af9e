"""Parses text grids with one character per cell. Every skipped row is reported."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Cells

Notify: TypeAlias = Callable[[str], None]

_SEPARATORS = ' \t,;"\N{NO-BREAK SPACE}'
_WITHOUT_SEPARATORS = str.maketrans("", "", _SEPARATORS)
_LONGEST_NUMBER_IN_A_TITLE = 4  # A year.


class InputError(ValueError):
    """An error at a line and column of an input text."""

    def __init__(self, cause: str, line: int = 1, column: int = 1) -> None:
        super().__init__(f"line {line}, column {column}: {cause}")


class UnclearError(InputError):
    """An error in text that may be valid in a format other than the one it was read as."""


class Alphabet(NamedTuple):
    """The characters that stand for cell values, and how error messages describe them."""

    symbols: str  # In the order of their values.
    description: str


class Line(NamedTuple):
    """A line of the input, with its number counted from 1."""

    number: int
    text: str

    @property
    def cells(self) -> str:
        """Return the line's text without separators such as spaces and commas."""
        return self.text.translate(_WITHOUT_SEPARATORS)

    def error(self, cause: str, cell: int = 0) -> InputError:
        """Return an error that points at this line's cell number `cell`, or just past its last."""
        columns = [at for at, char in enumerate(self.text, 1) if char not in _SEPARATORS] or [0]
        column = columns[cell] if cell < len(columns) else columns[-1] + 1
        return InputError(cause, self.number, column)


def numbered_lines(text: str) -> list[Line]:
    """Split text at LF, CRLF or CR into lines numbered from 1."""
    # Converting line ends twice leaves several CRs before the LF.
    texts = [part for line in text.split("\n") for part in line.rstrip("\r").split("\r")]
    return [Line(*pair) for pair in enumerate(texts, start=1)]


def data_blocks(lines: Sequence[Line], alphabet: Alphabet, note: Notify) -> list[list[Line]]:
    """Return the groups of lines between blank ones, without a title or code fence around them.

    `note` is told of the lines that were skipped.
    """
    non_blank = [line for line in lines if line.cells]
    if not non_blank:
        raise InputError("the input is empty")
    clean = (line.cells for line in reversed(non_blank) if not line.cells.strip(alphabet.symbols))
    width = len(next(clean, ""))
    is_data = [not _is_prose(line, alphabet, width) for line in non_blank]
    if not any(is_data):
        raise non_blank[0].error(
            f"found no grid, only text; expected rows of {alphabet.description}"
        )
    first, last = is_data.index(True), len(is_data) - is_data[::-1].index(True)
    for line in lines:
        touches = line.number in (non_blank[first].number - 1, non_blank[last - 1].number + 1)
        if touches and not line.cells and line.text.strip():
            note(f"skipped line {line.number}: it has separators but no cells")
    for prose in filter(None, (non_blank[:first], non_blank[last:])):
        note(skipped(prose))
    blocks: list[list[Line]] = []
    for line in non_blank[first:last]:
        if not blocks or line.number > blocks[-1][-1].number + 1:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def skipped(lines: Sequence[Line]) -> str:
    """Return the note that tells the user these lines were skipped."""
    more = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    text = lines[0].text.strip()[:40]
    return f"skipped line {lines[0].number} ({text!r}){more}: not part of the grid"


def _is_prose(line: Line, alphabet: Alphabet, width: int) -> bool:
    """Return whether a line is a title or a code fence, rather than a row with a typo.

    `width` is the length of a valid row, or 0 if there is none.
    """
    cells = line.cells
    leading = len(cells) - len(cells.lstrip(alphabet.symbols))
    if leading == len(cells):
        return False
    symbols = sum(map(cells.count, alphabet.symbols))
    if not symbols or re.fullmatch(r"\d{4}-\d\d-\d\d", cells):
        return True
    too_many = _LONGEST_NUMBER_IN_A_TITLE + 1
    words = re.findall(f"[^{_SEPARATORS}]+", line.text)
    lone_cells = sum(len(word) == 1 and word in alphabet.symbols for word in words)
    return not (
        not re.search(r"[^\W\d_]{2}", line.text)
        or leading >= min(width or too_many, too_many)
        or re.search(f"[{re.escape(alphabet.symbols)}]{{{too_many}}}", line.text)
        or (len(words) == 1 and (leading or len(cells) == width))
        or (len(cells) == width and 2 * symbols > width)
        or 2 * lone_cells > len(words)
    )


def read_row(line: Line, alphabet: Alphabet) -> str:
    """Return a row's cell characters, or raise an InputError at a stray or unseparated one."""
    cells = line.cells
    if rest := cells.lstrip(alphabet.symbols):
        cause = f"stray character {rest[0]!r}; expected {alphabet.description}"
        raise line.error(cause, len(cells) - len(rest))
    separated = len(cells) < len(line.text.strip(_SEPARATORS))
    if separated and (joined := re.search(f"[^{_SEPARATORS}]{{2,}}", line.text)):
        cause = f"{joined[0][:12]!r} is not one cell, yet this row has separators between cells"
        raise InputError(cause, line.number, joined.start() + 1)
    return cells


def read_grid(blocks: Sequence[Sequence[Line]], alphabet: Alphabet) -> Cells:
    """Return the lines as a 2-D array, or raise an InputError unless they form one rectangle."""
    lines = [line for block in blocks for line in block]
    rows = [read_row(line, alphabet) for line in lines]
    if len(blocks) > 1:
        raise InputError("a blank line inside the grid", blocks[0][-1].number + 1)
    widths = [len(row) for row in rows]
    usual = max(dict.fromkeys(widths), key=widths.count)
    for line, width in zip(lines, widths, strict=True):
        if width != usual:
            cause = f"ragged row: it has {width} cells where other rows have {usual}"
            raise line.error(cause, min(width, usual))
    _check_no_column_is_empty(lines, usual)
    return values("".join(rows), alphabet).reshape(len(rows), usual)


def _check_no_column_is_empty(lines: Sequence[Line], width: int) -> None:
    """Refuse a grid that has lost a column, which leaves every row as short as the others.

    Separators at the edges are usual, so those count only if a square grid would be the result.
    """
    for line in lines:
        if hole := re.search(r'[^\s,;"][ "]*[,;\t][ "]*[,;\t](?=.*[^\s,;"])', line.text):
            raise InputError("a cell is empty; fill it in", line.number, hole.end())
    separators = min(max(map(line.text.count, ",;\t")) for line in lines)
    if len(lines) > width > 1 and (_has_wide_gap(lines) or separators + 1 == len(lines)):
        cause = "a column is empty; fill it in, or remove its separators"
        raise InputError(cause, lines[0].number)


def _has_wide_gap(lines: Sequence[Line]) -> bool:
    """Return whether cells stand in spaced columns, of which two are twice as far apart."""
    places = {tuple(cell.start() for cell in re.finditer(r"\S", line.text)) for line in lines}
    gaps = set(np.diff(places.pop()).tolist()) if len(places) == 1 else set()
    return len(gaps) > 1 and 1 < min(gaps) <= max(gaps) / 2


def values(cells: str, alphabet: Alphabet) -> Cells:
    """Return each character's index in the alphabet, as a 1-D array."""
    table = bytes.maketrans(alphabet.symbols.encode(), bytes(range(len(alphabet.symbols))))
    return np.frombuffer(bytearray(cells.encode().translate(table)), np.uint8)
