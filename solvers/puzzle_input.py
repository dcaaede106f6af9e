"""Parsers for the inputs of day 11 and day 20."""

import re
from collections.abc import Sequence
from itertools import accumulate

from .arrays import Cells
from .day20 import RULE_LENGTH
from .text import (
    Alphabet,
    Line,
    Notify,
    data_blocks,
    numbered_lines,
    read_grid,
    read_row,
    skipped,
    values,
)

DIGITS = Alphabet("0123456789", "digits")
PIXELS = Alphabet(".#", "'#' or '.'")
# 5.0 and 5.0e+00, or 5,0 between semicolons.
_WHOLE_FLOAT = re.compile(
    r"(?<![\w.])(\d)(?:\.0*(?:[eE][-+]?0+)?(?![\w.])|(?<!,.),0+(?=;)|(?<=;.),0+(?![\w.,]))"
)


def parse_day11(text: str, note: Notify) -> Cells:
    """Return the grid of energies in a day 11 input. `note` is told of any skipped lines."""
    # Spaces take the place of the zeros, so that an error still has the right column.
    lines = numbered_lines(_WHOLE_FLOAT.sub(lambda whole: whole[1].ljust(len(whole[0])), text))
    _refuse_other_day(lines, DIGITS, PIXELS, "this looks like a day 20 input, not day 11")
    return read_grid(data_blocks(_without_labels(lines, note), DIGITS, note), DIGITS)


def _without_labels(lines: list[Line], note: Notify) -> list[Line]:
    """Return a square grid without the numbers that pandas gives its columns, and maybe rows."""
    header, *rows = [line for line in lines if line.text.strip()] or [Line(1, "")]
    labels = ",".join(map(str, range(len(rows))))
    if len(rows) < 3 or header.text.strip() not in (labels, f",{labels}"):
        return lines
    note(skipped([header]))
    has_index = header.text.startswith(",")
    return [Line(number, text.partition(",")[2] if has_index else text) for number, text in rows]


def parse_day20(text: str, note: Notify) -> tuple[Cells, Cells]:
    """Return the rule and the image in a day 20 input. `note` is told of skips and guesses."""
    lines = numbered_lines(text)
    _refuse_other_day(lines, PIXELS, DIGITS, "this looks like a day 11 input, not day 20")
    rule_lines, *image_blocks = data_blocks(lines, PIXELS, note)
    if not image_blocks:
        widths = {len(line.cells) for line in rule_lines}
        if len(rule_lines) > 1 and len(widths) == 1 and RULE_LENGTH % widths.pop():
            raise rule_lines[0].error(f"this is an image with no rule of {RULE_LENGTH} above it")
        rule_lines, image_lines = _split_after_rule(rule_lines, note)
        image_blocks = [image_lines]
    rule = "".join(read_row(line, PIXELS) for line in rule_lines)
    last = rule_lines[-1]
    if len(rule) != RULE_LENGTH:
        cause = f"the rule has {len(rule)} entries; it needs {RULE_LENGTH}"
        raise last.error(cause, max(0, len(last.cells) + RULE_LENGTH - len(rule)))
    if not image_blocks[0]:
        raise last.error("no image follows the rule", len(last.cells))
    return values(rule, PIXELS), read_grid(image_blocks, PIXELS)


def _split_after_rule(lines: list[Line], note: Notify) -> tuple[list[Line], list[Line]]:
    """Split lines with no blank one between them into the rule and the image.

    The rule ends at the line end that brings its length nearest to RULE_LENGTH.
    """
    misses = [abs(total - RULE_LENGTH) for total in accumulate(len(line.cells) for line in lines)]
    end = misses.index(min(misses)) + 1
    rule, image = lines[:end], lines[end:]
    if end > 1 and image and len(rule[-1].cells) == len(image[0].cells):
        note(f"no blank line ends the rule, so line {rule[-1].number} was read as its last")
    return rule, image


def _refuse_other_day(lines: Sequence[Line], own: Alphabet, other: Alphabet, cause: str) -> None:
    """Raise an InputError with `cause` if the rows are mostly in the other day's alphabet."""

    def rows_of(alphabet: Alphabet) -> list[Line]:
        return [
            line for line in lines if (cells := line.cells) and not cells.strip(alphabet.symbols)
        ]

    def cells_in(rows: list[Line]) -> int:
        return sum(len(line.cells) for line in rows)

    # Require a wide margin, since a year in a title or a few dots prove nothing.
    foreign = rows_of(other)
    if cells_in(foreign) > 4 * cells_in(rows_of(own)):
        raise foreign[0].error(cause)
