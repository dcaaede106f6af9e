"""Steps that another program wrote: drawings, tables or printed arrays, or a 3-D .npy."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ..base.errors import Error, option
from ..scenes import sources
from ..solvers import text
from . import text_arrays, text_drawings, text_tables
from .text_lines import Line, screen_lines

FORMATS = ("chars", *text_tables.DELIMITERS, "arrays")


def read_steps(path: Path, format: str | None = None) -> Iterable[object]:
    sources.check_format(path, format, FORMATS)
    if not sources.is_npy(path):
        return _text_steps(path, format)
    if (steps := sources.read_npy(path)).ndim not in (3, 4):
        raise Error(f"{path}: expected steps, rows and columns, not shape {steps.shape}")
    return steps


def _text_steps(path: Path, format: str | None) -> Iterator[NDArray[Any]]:
    with sources.reading(path, "") as (content, note):
        yield from parse_steps(content, note, format)


def parse_steps(
    content: str, note: text.Notify, format: str | None = None
) -> Iterator[NDArray[Any]]:
    """A stated format is taken at its word: any cell is a value, and no line is a title."""

    def skip(lines: list[Line]) -> None:
        if lines:
            note(f"{text.skipped(lines)}; if it is, give {option('format')}")

    lines, stated = screen_lines(content, note), format is not None
    if format == "arrays" or (not stated and text_arrays.are_printed(lines)):
        steps = text_arrays.steps(lines, stated, skip)
    elif format != "chars" and (table := format or text_tables.format_of(lines)):
        steps = text_tables.steps(lines, table, stated, skip)
    else:
        steps = text_drawings.steps(lines, stated, skip)
    heights: list[int] = []
    for line, grid in steps:
        if len(heights) < 2 and len(grid) not in heights:
            heights.append(len(grid))
            if len(heights) == 2:
                first = f"the first has {heights[0]}"
                note(f"the grid at line {line.number} has {len(grid)} rows and {first}")
        yield grid
    if not heights:
        raise text.InputError("the input is empty")
