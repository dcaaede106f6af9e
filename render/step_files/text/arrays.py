"""Reading lists and arrays as programs print them, which need not be valid in any language."""

import re
from collections.abc import Iterator, Sequence

from ...solvers import text
from .grid import QUOTED, Grid, Line, values_of, without_types

# A row, another bracket, or the text between them.
_TOKEN = re.compile(rf"""\[((?:[^][\'"]++|{QUOTED}|['"])*+)\]|[][]|[^][\n]+|\n""")
_WRAPPING = re.compile(
    r"\b(array|tensor|matrix)\(|^(bool|u?int\d+|float\d+)(?=\[|$)|\b\w+=[^\s,]+|[\s,;()]",
    re.IGNORECASE,
)
_MISSING = "a bracket or cells are missing here; if '...' stands for them, save a .npy instead"


def arrays(lines: Sequence[Line], source: str, stated: bool, note: text.Notify) -> Iterator[Grid]:
    """Yield the grids of a text that holds printed lists or arrays."""
    for block in _bracketed(lines, stated, note):
        # Julia and MATLAB put a whole grid in one pair of brackets, with ";" between its rows.
        is_whole = all(";" in line.text and "'" not in line.text for line in block)
        grids = (
            [[Line(n, row) for row in rows.split(";")] for n, rows in block]
            if is_whole
            else [block]
        )
        for rows in grids:
            yield Grid(source, rows[0].number, values_of(rows, list(map(_array_row, rows)), stated))


def _array_row(line: Line) -> list[str]:
    row = without_types(line.text)
    is_quoted = "'" in row or '"' in row
    cells = re.findall(rf"{QUOTED}|[^\s,]+", row) if is_quoted else row.replace(",", " ").split()
    if not cells or "..." in cells:
        raise text.InputError(_MISSING, line.number)
    return cells


def _bracketed(lines: Sequence[Line], stated: bool, note: text.Notify) -> Iterator[list[Line]]:
    """Yield the rows of each step. The innermost brackets hold a row, and the next level a step.

    The brackets are parsed by hand, because what NumPy prints is not a valid Python literal.
    """
    block: list[Line] = []
    at = depth = 0
    is_noted = False
    for piece in _TOKEN.finditer("\n".join(line.text for line in lines)):
        line = lines[at]
        at += piece[0].count("\n")
        if piece[1] is not None and (depth or _is_bare_row(line)):
            block.append(Line(line.number, piece[1]))
            continue
        is_text = piece[0] not in "[]" and bool(_WRAPPING.sub("", piece[0]))
        if (depth and is_text) or (not depth and piece[0] == "]"):
            raise text.UnclearError(_MISSING, line.number)
        if is_text and not (stated or re.search(r"\[|[^\W\d_][\w=]|```", line.text)):
            raise text.UnclearError(
                "this line is outside the brackets, but may be cells", line.number
            )
        if is_text and not is_noted:
            note(f"skipped line {line.number}'s text outside the brackets, and any more like it")
            is_noted = True
        is_between = not depth and (is_text or piece[0] == "[" or not line.text.strip())
        if block and (piece[0] == "]" or is_between):
            yield block
            block = []
        depth += (piece[0] == "[") - (piece[0] == "]")
    if depth:
        raise text.UnclearError(
            "a '[' is never closed; the file may be cut short", lines[-1].number
        )
    if block:
        yield block


def _is_bare_row(line: Line) -> bool:
    """Return whether a line is a row, and not a title like "robot at [3, 4]" or "[INFO] step 3"."""
    return not _WRAPPING.sub("", re.sub(r"\[.*\]|\[.*", "", line.text))
