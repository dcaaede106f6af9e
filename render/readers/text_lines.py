"""What drawings, tables and printed arrays share: lines, as a terminal would have shown them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, TypeAlias

from numpy.typing import NDArray

from ..solvers import text

Line: TypeAlias = text.Line
Block: TypeAlias = list[Line]
Step: TypeAlias = tuple[Line, NDArray[Any]]  # Where it starts, and its cells.
Skip: TypeAlias = Callable[[list[Line]], None]

# Only ever a tie-break: "t=0" above a grid three wide has the shape of a row.
WORDED = re.compile(r"[^\W\d_]{3}[ :=)]|\w [^\W\d_]{3}|[^\W\d_][ :=]+-?\d|^\s*```")

# ECMA-48's control sequences, strings and escapes; and the mark that joining two files leaves.
_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x1b]*\x1b\\|[ -/]*[0-~])|\ufeff")
# Reset, restore the cursor, go home or up, erase the screen, or change to the other one.
_REDRAW = re.compile(r"\f|\x1b[c8M]|\x1b\[(?:u|[\d;]*[HfAF]|[123]J|\?1049[hl])")
_COLOUR = re.compile(r"\x1b\[[0;]*[1-9][\d;:]*m")
_PLACE = re.compile(r"\x1b\[(\d*);?(\d*)[Hf]")


def screen_lines(content: str, note: text.Notify) -> list[Line]:
    """Without terminal codes, and with a blank line wherever the screen is drawn anew."""
    lines = text.numbered_lines(content)
    if not any(char in content for char in "\x1b\f\ufeff"):
        return lines
    if _COLOUR.search(content):
        note("terminal colours are dropped, so cells that differ only in colour look the same")
    shown: list[Line] = []
    corners = {(1, 1)}
    for number, raw in lines:
        corners.update((int(r[:9] or 0) or 1, int(c[:9] or 0) or 1) for r, c in _PLACE.findall(raw))
        if len(corners) > 2:  # Home, and the corner of a grid that starts elsewhere.
            raise text.InputError(
                "the cursor jumps about the screen; print each grid whole", number
            )
        for part in _REDRAW.split(raw):
            shown += Line(number, _CODE.sub("", part)), Line(number, "")
        shown.pop()
    return shown


def blocks_of(lines: Iterable[Line], is_row: Callable[[Line], object]) -> list[Block]:
    return [list(block) for rows, block in groupby(lines, lambda line: bool(is_row(line))) if rows]


def check_even(block: Block, rows: Sequence[Sequence[str]]) -> None:
    for line, row in zip(block, rows, strict=True):
        if len(row) != len(rows[0]):
            cause = f"ragged row: it has {len(row)} cells where the first has {len(rows[0])}"
            raise text.UnclearError(cause, line.number)
