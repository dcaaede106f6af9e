"""Parsers for Life patterns: RLE, .cells, Life 1.05 and 1.06, and plain grids."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Cells
from .puzzle_input import PIXELS
from .text import (
    Alphabet,
    InputError,
    Line,
    Notify,
    UnclearError,
    data_blocks,
    numbered_lines,
    read_grid,
    skipped,
)

FORMATS = ("rle", "cells", "lif", "grid")
MOST_CELLS = 1 << 30  # In the pattern's bounding box: 32,768 x 32,768.

SizeCheck: TypeAlias = Callable[[int, int], None]

_BITS = Alphabet("01", "0 or 1")
_HEADER = re.compile(r"\s*x\s*=\s*(-?\d{1,18})[\s,]*y\s*=\s*(-?\d{1,18})(?:.*?rule\s*=(.*))?", re.I)
_PAIR = re.compile(r"\s*([-+]?[0-9]{1,18})[\s,]+([-+]?[0-9]{1,18})\s*")
# RLE with no header still has a '$' or a '!', or else is one row with a count or a 'b'.
_BARE_RLE = re.compile(r"[\s\dbo.Axy]*+[$!]|(?=.*[\db])(?=.*[oA])[ \dbo.A]+\Z")
_OTHER_FORMATS = {"[M2]": "macrocell", "#MCell": "MCell"}


class _Run(NamedTuple):
    """A horizontal run of live cells, with its line and column in the text for error messages."""

    row: int
    first: int
    end: int
    line: int
    column: int


def parse_pattern(
    text: str, note: Notify, format: str | None = None, check: SizeCheck = lambda *_: None
) -> tuple[Cells, str | None]:
    """Return a pattern's cells, from its top left to its last live ones, and its rule or None.

    `check` is called with the height and width before the cells are allocated, and may raise.
    """
    lines = numbered_lines(text)
    for start, name in _OTHER_FORMATS.items():
        if text.startswith(start):
            raise InputError(f"this is a {name} file; save the pattern as RLE or .cells")
    lines = _skip_size_line(lines, note)
    match format or _detect_format(lines):
        case "rle":
            return _read_rle(lines, note, check)
        case "lif":
            return _runs_to_grid(_lif_runs(lines), check, crop=True), _rule_in_comment(lines, "#R")
        case "grid":
            alphabet = _detect_alphabet(lines) or PIXELS
            return read_grid(data_blocks(lines, alphabet, note), alphabet), None
    return _runs_to_grid(_plain_text_runs(lines), check), None


def _skip_size_line(lines: list[Line], note: Notify) -> list[Line]:
    """Drop a first line that only gives the grid's height and width, in either order."""
    non_blank = [line for line in lines if line.text.strip()]
    if len(non_blank) < 2 or not (size := _PAIR.fullmatch(non_blank[0].text)):
        return lines
    shape = [len(non_blank) - 1, max(len(line.cells) for line in non_blank[1:])]
    if sorted(map(int, size.groups())) != sorted(shape) or _PAIR.fullmatch(non_blank[1].text):
        return lines
    note(skipped(non_blank[:1]))
    return lines[non_blank[0].number :]


def _detect_format(lines: Sequence[Line]) -> str:
    """Return the name of the pattern's format, judged by syntax that each format must have."""
    texts = [text for line in lines if (text := line.text.strip())]
    if texts and texts[0].startswith("#Life 1.0"):
        return "lif"
    code = "\n".join(text for text in texts if text[0] not in "#!" or text == texts[-1] == "!")
    if any(map(_HEADER.match, texts)) or _BARE_RLE.match(code):
        return "rle"
    has_circles = any(re.fullmatch(r"\.*+[Oo*][.Oo*]*", text) for text in texts)
    has_coordinates = any(_PAIR.fullmatch(text) and text.strip("01, \t") for text in texts)
    return "grid" if _detect_alphabet(lines) and not (has_circles or has_coordinates) else "cells"


def _detect_alphabet(lines: Sequence[Line]) -> Alphabet | None:
    """Return the alphabet in which some row with a live cell is written, or None."""
    rows = [line.cells for line in lines]
    for alphabet in (PIXELS, _BITS):
        if any(alphabet.symbols[1] in row and not row.strip(alphabet.symbols) for row in rows):
            return alphabet
    return None


def _rule_in_comment(lines: Sequence[Line], prefix: str) -> str | None:
    """Return the rule from the first comment line with this prefix, such as "#R", or None."""
    words = (line.text.split(maxsplit=1) for line in lines if line.text.startswith(prefix))
    return next((pair[1].strip() for pair in words if len(pair) == 2 and pair[0] == prefix), None)


def _read_rle(lines: Sequence[Line], note: Notify, check: SizeCheck) -> tuple[Cells, str | None]:
    """Return an RLE pattern's cells and rule, and tell `note` if its header disagrees."""
    rule, header = _rule_in_comment(lines, "#r"), None
    body = [line for line in lines if line.text.strip()[:1] not in "#"]
    for index, line in enumerate(body):
        if header := _HEADER.match(line.text):
            if index:
                note(f"skipped the text before the header in line {line.number}")
            body, rule = body[index + 1 :], (header[3] or "").strip() or rule
            break
    non_blank = [line for line in body if line.text.strip()]
    if len(non_blank) > 1 and all(re.fullmatch(r"[.Oo*\s]+", line.text) for line in non_blank):
        raise InputError(
            "these rows are a drawing, not RLE; remove any header", non_blank[0].number
        )
    cells = _runs_to_grid(_rle_runs(body, rule), check)
    height, width = cells.shape
    if header and (width > int(header[1]) or height > int(header[2])):
        stated = f"x = {header[1]}, y = {header[2]}"
        note(f"the header says {stated}, but the cells need {width}, {height}")
    elif header and height < int(header[2]) and not any("!" in line.text for line in body):
        note(f"the pattern may be cut short: it has no '!', and {height} of its {header[2]} rows")
    return cells, rule


def _rle_runs(body: Sequence[Line], rule: str | None) -> Iterator[_Run]:
    """Yield the runs of live cells in an RLE body. `rule` is only for an error message."""
    row = column = count = 0
    for number, text in body:
        for index, char in enumerate(text, start=1):
            if "0" <= char <= "9":  # A count and its tag may be on different lines.
                if re.match(r"\s+[0-9]", text[index : index + 9]):
                    raise UnclearError("two numbers in a row are no RLE", number, index)
                count = min(10 * count + int(char), MOST_CELLS + 1)
                continue
            run = count or 1
            is_prefix = char in "xy" and "A" <= text[index : index + 1] <= "X"
            if char in "oAxy" and not is_prefix:  # Collections mark some live cells with x and y.
                yield _Run(row, column, column + run, number, index)
                column += run
            elif char in "b.":
                column += run
            elif char == "$":
                row, column = row + run, 0
            elif char == "!":
                return
            elif char.isspace():
                continue
            elif re.match("[B-X]|[p-y][A-X]", text[index - 1 : index + 1]):
                whose = f"the rule {rule[:40]!r}" if rule else "this pattern"
                cause = f"{whose} has many states; only two-state patterns are supported"
                raise InputError(cause, number, index)
            else:
                cause = f"stray character {char!r}; expected a count, 'b', 'o', '$' or '!'"
                raise InputError(cause, number, index)
            count = 0


def _plain_text_runs(lines: Sequence[Line]) -> Iterator[_Run]:
    """Yield the runs of live cells in a .cells file."""
    rows = (line for line in lines if not line.text.startswith("!"))
    for row, line in enumerate(dropwhile(lambda line: not line.text.strip(), rows)):
        yield from _row_runs(line, row, 0)


def _lif_runs(lines: Sequence[Line]) -> Iterator[_Run]:
    """Yield the runs of live cells in a Life 1.05 or 1.06 file.

    Life 1.05 draws blocks, each under "#P x y". Life 1.06 lists each live cell's x and y.
    """
    row = left = 0
    for line in lines:
        text = line.text.strip()
        if text.startswith("#P"):
            if not (corner := _PAIR.fullmatch(text[2:] or "0 0")):
                raise InputError("expected '#P' and two whole numbers", line.number)
            left, row = map(int, corner.groups())
        elif cell := _PAIR.fullmatch(text):
            x, y = map(int, cell.groups())
            yield _Run(y, x, x + 1, line.number, 1)
        elif text and not text.startswith("#"):
            yield from _row_runs(line._replace(text=text), row, left)
            row += 1


def _row_runs(line: Line, row: int, left: int) -> Iterator[_Run]:
    """Yield the runs of live cells in one line of '.', 'O' and '*' that starts at (row, left)."""
    if stray := re.search(r"[^.Oo*]", line.text.rstrip()):
        cause = f"stray character {stray[0]!r}; expected '.', 'O' or '*', or a header"
        raise UnclearError(cause, line.number, stray.end())
    for run in re.finditer(r"[Oo*]+", line.text):
        yield _Run(row, left + run.start(), left + run.end(), line.number, run.end())


def _runs_to_grid(runs: Iterable[_Run], check: SizeCheck, crop: bool = False) -> Cells:
    """Return a grid of the runs. It starts at (0, 0) or, with `crop`, fits the live cells."""
    kept = array("q")  # A tenth of the memory of a list of runs.
    top = left = bottom = right = 0
    for row, first, end, line, column in runs:
        if crop and not kept:
            top, left, bottom, right = row, first, row, first
        top, left = min(top, row), min(left, first)
        bottom, right = max(bottom, row + 1), max(right, end)
        if (bottom - top) * (right - left) > MOST_CELLS:
            size = f"{bottom - top:,} x {right - left:,}"
            cause = f"the pattern spans {size} cells or more; the limit is {MOST_CELLS:,}"
            raise InputError(cause, line, column)
        kept.extend((row, first, end))
    if not kept:
        raise InputError("the pattern has no live cells")
    check(bottom - top, right - left)
    cells, numbers = np.zeros((bottom - top, right - left), np.uint8), iter(kept)
    for row, first, end in zip(numbers, numbers, numbers, strict=True):
        cells[row - top, first - left : end - left] = 1
    return cells
