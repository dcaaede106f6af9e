"""Reading steps that another program wrote: drawings, tables, printed arrays or a .npy file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ..base.errors import Error
from ..simulations import inputs
from ..solvers import text
from . import text_grids, text_rules
from .text_rules import Line

FORMATS = ("chars", *text_rules.SEPARATORS, "arrays")

# ECMA-48 control sequences, strings and escapes, and the byte order mark left by joining files.
_ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x1b]*\x1b\\|[ -/]*[0-~])|\ufeff")
# Reset, restore the cursor, go home or up, erase the screen, or toggle the alternate screen.
_REDRAW = re.compile(r"\f|\x1b[c8M]|\x1b\[(?:u|[\d;]*[HfAF]|[123]J|\?1049[hl])")
_COLOR = re.compile(r"\x1b\[[0;]*[1-9][\d;:]*m")
_CURSOR_JUMP = re.compile(r"\x1b\[(?![01]?(?:;[01]?)?[Hf])([\d;]+)[Hf]")


def read_steps(path: Path, format: str | None = None) -> Iterable[object]:
    inputs.check_format(path, format, FORMATS)
    if not inputs.is_npy(path):
        return _text_steps(path, format)
    if (steps := inputs.read_npy(path)).ndim not in (2, 3, 4, 5):
        raise Error(f"{path}: expected steps, rows and columns, not shape {steps.shape}")
    return list(steps) if steps.ndim == 2 else steps  # Rows, which stack.


def _text_steps(path: Path, format: str | None) -> Iterator[NDArray[Any]]:
    with inputs.reading(path, "", () if format else FORMATS) as (content, note):
        yield from parse_steps(content, note, format)


def parse_steps(
    content: str, note: text.Notify, format: str | None = None
) -> Iterator[NDArray[Any]]:
    """Yield each grid in a text, detecting the format unless it is given."""
    lines, stated = _screen_lines(content, note), format is not None
    format = format or text_rules.format_of(lines)
    if format == "arrays":
        steps = text_grids.arrays(lines, stated, note)
    elif format == "chars":
        steps = text_grids.drawings(text_rules.untitled(lines, format, note), stated)
    else:
        steps = text_grids.tables(text_rules.untitled(lines, format, note), format, stated, note)
    first, is_noted = 0, False
    for line, grid in steps:
        first = first or len(grid)
        if len(grid) == 1 < first and not stated:
            raise text.UnclearError("this lone line may be text, or a grid of one row", line.number)
        if len(grid) != first and not is_noted:
            note(f"the grid at line {line.number} has {len(grid)} rows and the first has {first}")
            is_noted = True
        yield grid
    if not first:
        raise (
            text.UnclearError("found no grid")
            if content.strip()
            else text.InputError("the input is empty")
        )


def _screen_lines(content: str, note: text.Notify) -> list[Line]:
    """Return the lines without terminal escape codes, adding a blank line at each screen redraw."""
    lines = text.numbered_lines(content)
    if not any(char in content for char in "\x1b\f\ufeff"):
        return lines
    if _COLOR.search(content):
        note("terminal colours are dropped, so cells that differ only in colour look the same")
    shown: list[Line] = []
    corners: set[str] = set()
    for number, raw in lines:
        corners.update(_CURSOR_JUMP.findall(raw))
        if len(corners) > 1:
            raise text.InputError(
                "the cursor jumps about the screen; print each grid whole", number
            )
        for part in _REDRAW.split(raw):
            shown += Line(number, _ESCAPE_CODE.sub("", part)), Line(number, "")
        shown.pop()
    return shown
