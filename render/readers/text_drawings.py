"""Grids in which each visible character is a cell.

Lines that stack into rectangles are rows, and show what rows are made of. Other lines are judged
against them: text is what neither has their shape nor uses their symbols.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.graphemes import cells_of
from ..solvers import text
from .text_lines import WORDED, Block, Line, Skip, Step, blocks_of, check_even


def steps(lines: Sequence[Line], stated: bool, skip: Skip) -> Iterator[Step]:
    if not stated:
        lines, asides = _rows_and_text(lines)
    blocks = _blocks(lines)
    if not stated:
        if _ends_in_an_answer(blocks):
            asides += blocks.pop()
        skip(sorted(asides))
    drawn = _dedented([line for block in blocks for line in block])
    has_spaces = any(" " in row or not row for row in drawn)
    remaining = iter(drawn)
    for block in blocks:
        rows = [next(remaining) for _ in block]
        if has_spaces:  # They are cells here, and editors strip those at the end of a line.
            width = max(1, *map(_width, rows))
            if len(rows) * width > limits.PICTURE_PIXELS:
                cause = f"this grid is {len(rows):,}x{width:,}, past the limit for a picture"
                raise text.InputError(cause, block[0].number)
            rows = [row + " " * (width - _width(row)) for row in rows]
        cells = list(map(cells_of, rows))
        check_even(block, cells)
        yield block[0], _array(cells)


def _array(rows: Sequence[Sequence[str]]) -> NDArray[np.str_]:
    if all(isinstance(row, str) for row in rows):
        return np.array(rows).view("U1").reshape(len(rows), -1)
    return np.array(list(map(list, rows)))


class _Rows:
    """What the lines that are surely rows have in common."""

    def __init__(self, lines: Sequence[Line], worded: set[Line]) -> None:
        blocks = blocks_of((line for line in lines if line not in worded), _is_filled)
        pairs = (pair for block in blocks for pair in pairwise(block))
        self.sure = {
            line for pair in pairs if _width(pair[0].text) == _width(pair[1].text) for line in pair
        }
        plain = list(chain.from_iterable(blocks))
        rows = self.sure or plain
        self.symbols = set("".join(line.text for line in rows)) | {" "}
        self.widths = {_width(line.text) for line in rows}
        self.are_solid = 2 * len(self.sure) > len(plain) and not any(
            " " in row for row in _dedented(list(rows))
        )

    def are_unlike(self, text: str) -> bool:
        """Whether most of its characters are in no row."""
        visible = "".join(text.split())
        return 2 * sum(char not in self.symbols for char in visible) > len(visible)

    def are_unlike_words(self, text: str) -> bool:
        """One new letter may be a piece on the board, and digits may be anything."""
        new = set(text) - self.symbols - set("0123456789")
        return len(new) > 1 or (bool(new) and "```" in text)

    def before_remark(self, text: str) -> str | None:
        """The row in the likes of ".A.  (A hides B)"."""
        for gap in re.finditer(r"(?<=\S)\s+(?=\S)", text):
            row, remark = text[: gap.start()], text[gap.end() :]
            # As in "After step 3" or "-- Tick 3 --", above a grid as wide as the first word.
            starts_a_title = len(gap[0]) == 1 and (row.strip().isalpha() or remark.endswith(row))
            if (
                _width(row) in self.widths
                and not (starts_a_title or self.are_unlike(row))
                and self.are_unlike_words(remark)
                and (self.are_solid or WORDED.search(remark))
            ):
                return row
            if gap.start() > 8 * max(self.widths, default=0):  # No cell has so many code points.
                break
        return None

    def is_text(self, line: Line, is_worded: bool, around: Sequence[Line]) -> bool:
        """`around` holds the lines that touch it."""
        fits = [_width(other.text) in (0, _width(line.text)) for other in around]
        digits = set(filter(str.isdigit, line.text))
        is_unlike = self.are_unlike(line.text)
        if is_worded and (
            self.are_unlike_words(line.text)
            or (self.are_solid and (is_unlike or digits - self.symbols))
        ):
            return bool(digits) or fits != [True, True]
        if not (self.sure and is_unlike) or any(fits):
            return False
        if not self.are_solid:  # Rows may have any width here, and any symbols.
            return not around and sum(map(str.isalnum, line.text)) > 1
        # One symbol among spaces could be part of the drawing, like a ball above a wall.
        return not (around and " " in line.text.rstrip() and len(set(line.text)) == 2)


def _rows_and_text(lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """The lines, with text blanked so that it ends a grid; and that text."""
    worded = {
        line for line in lines if re.search("[ :=)`]", line.text) and WORDED.search(line.text)
    }
    rows = _Rows(lines, worded)
    kept = list(lines)
    asides: list[Line] = []
    if all(line in worded for line in lines if line.text):  # There is nothing to judge them by.
        return kept, asides
    for at, line in enumerate(lines):
        if not _is_filled(line) or line in rows.sure:
            continue
        around = [other for other in lines[max(at - 1, 0) : at + 2] if other is not line]
        around = [o for o in around if _is_filled(o) or len(o.text) == len(line.text)]
        if around and (row := rows.before_remark(line.text)):
            kept[at] = line._replace(text=row)
            asides.append(line._replace(text=line.text.removeprefix(row)))
        elif rows.is_text(line, line in worded, around):
            kept[at] = line._replace(text="")
            asides.append(line)
    return kept, asides


def _ends_in_an_answer(blocks: Sequence[Block]) -> bool:
    """Whether a number or two follow grids that they cannot be one of."""
    if len(blocks) < 2 or len(last := blocks[-1]) > 2:
        return False
    if not all(re.fullmatch(r"\s*-?\d+\s*", line.text) for line in last):
        return False
    *earlier, shape = ((len(block), max(_width(line.text) for line in block)) for block in blocks)
    if shape in earlier:
        return False
    if not any(re.search(r"\d", line.text) for block in blocks[:-1] for line in block):
        return True
    if len(set(earlier)) == 1 and shape[1] != earlier[0][1]:
        return len(earlier) > 1 or shape[0] < earlier[0][0]
    if shape[0] < min(height for height, _ in earlier):
        raise text.UnclearError("these digits may be a last grid or an answer", last[0].number)
    return False


def _blocks(lines: Sequence[Line]) -> list[Block]:
    """Where spaces are cells, a full-width line of them is a row; elsewhere it is blank."""
    lengths = {line: len(cells_of(line.text)) for line in lines}
    widest = max(lengths.values())
    has_spaces = {*lengths.values()} <= {0, widest} or any(
        " " in line.text.strip() for line in lines
    )
    return blocks_of(
        lines, lambda line: _is_filled(line) or (has_spaces and 0 < lengths[line] == widest)
    )


def _dedented(lines: Sequence[Line]) -> list[str]:
    dedented = textwrap.dedent("\n".join(line.text for line in lines))
    return [row.rstrip() for row in dedented.split("\n")]


def _is_filled(line: Line) -> bool:
    return bool(line.text.strip())


def _width(text: str) -> int:
    return len(cells_of(text.rstrip()))
