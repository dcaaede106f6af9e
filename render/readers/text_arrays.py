"""Arrays and lists as NumPy, PyTorch, Python or JSON print them.

NumPy's are no literals, having no commas. But in all of them the innermost brackets hold a row,
and the next ones a step.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from ..solvers import text
from .text_lines import WORDED, Block, Line, Skip, Step
from .text_tables import SAMPLE_LINES, are_values, grid_of

_QUOTED = r"""'(?:[^'\\\n]|\\.)+'|"(?:[^"\\\n]|\\.)+\""""
_ROW = re.compile(rf"""\[((?:[^][\'"]++|{_QUOTED}|['"])*+)\]""")
_PIECE = re.compile(rf"{_ROW.pattern}|[][]|[^][\n]+|\n")
_NESTED = re.compile(r"""\[\s*\[\s*(-?\d|['"]|True|False|true|false|nan|np\.)""")
_WHOLE_LINES = re.compile(rf"^[ \t[]*{_ROW.pattern}[],; \t]*$", re.MULTILINE)
_CELL = re.compile(rf"{_QUOTED}|[^\s,;]+")
_SCALAR_TYPE = re.compile(r"np\.\w+\(([^()]*)\)|np\.(True|False)_")
_WRAPPING = re.compile(r"\b(array|tensor|matrix)\(|\w+=[^\s,]+|[\s,;()]", re.IGNORECASE)
_SUMMARISED = "'...' stands for cells that were not printed; save a .npy instead"


def are_printed(lines: Sequence[Line]) -> bool:
    """Whether the first lines open nested lists, or are mostly one list each."""
    sample = list(islice((line for line in lines if line.text.strip()), SAMPLE_LINES))
    start = "\n".join(line.text for line in sample)
    untitled = [line.text for line in sample if not WORDED.search(line.text)]
    bare = sum(not re.search(r"[][]|^\s", row) for row in untitled)
    if _NESTED.search(start):
        return 2 * bare <= len(sample)
    rows = [match[1] for match in _WHOLE_LINES.finditer(start)]
    listed = [row for row in rows if len(cells := _cells(row)) > 1 and are_values(cells, row)]
    return 2 * sum(row.count("\n") + 1 for row in listed) > len(untitled)


def steps(lines: Sequence[Line], stated: bool, skip: Skip) -> Iterator[Step]:
    asides: list[Line] = []
    try:
        for block in _blocks(lines, asides):
            rows = [_cells(row.text) for row in block]
            for line, row in zip(block, rows, strict=True):
                if not row:
                    raise text.InputError("this row is empty", line.number)
                if "..." in row:
                    raise text.InputError(_SUMMARISED, line.number)
            yield block[0], grid_of(block, rows, stated)
    except GeneratorExit:  # The rest is not wanted, but what was skipped so far still counts.
        skip(asides)
        raise
    skip(asides)


def _blocks(lines: Sequence[Line], asides: list[Line]) -> Iterator[Block]:
    """What is in each row's brackets, step by step. Whatever else is said goes to `asides`."""
    block: Block = []
    opened: list[Line] = []
    at = 0
    for match in _PIECE.finditer("\n".join(line.text for line in lines) + "\n"):
        piece, line = match[0], lines[at]
        at += piece.count("\n")
        is_row = match[1] is not None and (opened or not _is_aside(line))
        if is_row:
            block.append(Line(line.number, match[1]))
        elif piece == "[":
            opened.append(line)
        elif piece == "]":
            if not opened:
                raise text.InputError("this ']' closes nothing", line.number)
            opened.pop()
        elif _WRAPPING.sub("", piece):
            if opened:
                cause = f"{piece.strip()[:20]!r} is in no whole row; is a ']' missing?"
                raise text.InputError(_SUMMARISED if "..." in piece else cause, line.number)
            if line not in asides[-1:]:
                asides.append(line)
        is_between = not opened and not is_row and (not line.text.strip() or line in asides[-1:])
        if block and (piece in ("[", "]") or is_between):
            yield block
            block = []
    if opened:
        raise text.InputError(
            "this '[' is never closed; the file may be cut short", opened[-1].number
        )
    if block:
        yield block


def _is_aside(line: Line) -> bool:
    """Brackets within a title, such as "robot at [3, 4]" or "[INFO] step 3"."""
    return bool(_WRAPPING.sub("", _ROW.sub("", line.text).partition("[")[0]))


def _cells(row: str) -> list[str]:
    if "np." in row:
        row = _SCALAR_TYPE.sub(r"\1\2", row)
    if "'" in row or '"' in row:
        return list(map(_unquoted, _CELL.findall(row)))
    return row.replace(",", " ").replace(";", " ").split()


@lru_cache
def _unquoted(cell: str) -> str:
    if not re.fullmatch(_QUOTED, cell):
        return cell
    if re.search(r"""\\[\\'"xuUt]""", cell):
        with suppress(SyntaxError, ValueError):
            # JSON writes a character past U+FFFF as two escapes.
            return str(ast.literal_eval(cell)).encode("utf-16", "surrogatepass").decode("utf-16")
    return cell[1:-1]
