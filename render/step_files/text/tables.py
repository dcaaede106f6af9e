"""Reading text in which separators divide the cells."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ...solvers import text
from .choosing import FIRST_LINES, SEPARATORS, blocks_of
from .grid import Grid, InputError, Line, UnclearError, is_number, is_value, values_of
from .labels import are_labels, has_labelled_edges, without_labels
from .titles import LETTER, without_titles

_COMMENT = re.compile(r"\s*(#|%|!|//)")
_BAD_CELL = re.compile(r"#(DIV/0!|N/A|[A-Z]+[!?])|\d\*{3}|\*{3} *\d+\.")  # Excel's and Fortran's.
_LONGEST_ON_A_SCREEN = 300
_LONE_NUMBER = re.compile(r" *[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)? *")
# What MATLAB, Octave, Julia and pandas do to fit a table on a screen.
_FOR_A_SCREEN = {
    "wrapped": re.compile(r"\s*Columns? \d+( (through|and|to) \d+)?:?\s*$"),
    "scaled by this factor": re.compile(r"\s*\d\.\d+e[-+]\d+ \*\s*$"),
    "shortened": re.compile(r".*\d\s+(\.\.\.|[…⋮⋱])\s+-?\d"),
}


class _Table(NamedTuple):
    lines: list[Line]
    rows: list[list[str]]
    header: list[str]  # The cells of the title just above it, if there is one.


def tables(
    lines: Sequence[Line],
    source: str,
    format: str,
    stated: bool,
    counting: Collection[str],
    note: text.Notify,
) -> Iterator[Grid]:
    """Yield the grids of a table, without its titles, headers and labels."""
    separator = SEPARATORS[format]

    def width_of(content: str) -> int:
        return sum(bool(cell.strip()) for cell in content.split(separator))

    _check_is_as_it_was(lines)
    kept, asides = without_titles(lines, width_of, True, counting)
    titles = {*_lines_without_cells(kept, separator), *_step_numbers(kept, separator)}
    if titles and _is_mostly_numbers(kept, separator):
        asides = sorted([*asides, *titles])
        kept = [line._replace(text="") if line in titles else line for line in kept]
    _check_holds_no_cells(asides)
    if asides:
        note(text.skipped(asides))
    blocks = blocks_of(kept, separator + "; \t\xa0")
    columns = slice(None) if stated or format == "spaces" else _filled(blocks, separator, note)
    headers = {line.number + 1: line for line in asides}

    def table_of(block: list[Line]) -> _Table:
        above = headers.get(block[0].number)
        rows = [_cells(line, separator)[columns] for line in block]
        header = _cells(above, separator) if above else []
        if above and above.text[0] in ' "' and len(header) == len(rows[0]) - 1:
            header.insert(0, "")  # R and pandas leave out the corner above the rows' labels.
        return _Table(block, rows, header)

    steps = (step for block in blocks for step in _split_at_headers(block, separator))
    for block, rows, header in _unwrapped(_with_headers_joined(map(table_of, steps))):
        if _is_heading(rows, stated):
            note(text.skipped(block[:1]))
            block, rows, header = block[1:], rows[1:], rows[0]
        block, rows, header = without_labels(block, rows, header, stated, note)
        yield Grid(source, block[0].number, values_of(block, rows, stated), column_names=header)


def _cells(line: Line, separator: str) -> list[str]:
    row = line.text if separator == ";" else line.text.removesuffix(";")
    if separator == " ":
        words = row.split()
        bars = words.count("|")  # Bars between all the cells only rule them off.
        is_ruled = bars > 1 and {*words[words[0] != "|" :: 2]} == {"|"} and re.search(r"\d", row)
        return [word for word in words if word != "|"] if is_ruled else words
    try:
        (cells,) = csv.reader([row], delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(f"not a row of a table: {error}", line.number) from None
    return list(cells)


def _is_mostly_numbers(lines: Sequence[Line], separator: str) -> bool:
    first = (line for line in lines[:FIRST_LINES] if not _COMMENT.match(line.text))
    rows = [_cells(line, separator)[-9:] for line in first if line.text.strip(separator + " ")]
    return 2 * sum(
        all(is_number(c.strip()) or c[0] == '"' for c in row[1:] or row if c) for row in rows
    ) > len(rows)


def _lines_without_cells(lines: Sequence[Line], separator: str) -> Iterator[Line]:
    """Yield the comments in a table of numbers, and the lines that do not fit it and lack them."""
    has_walls = any("#" in line.text.strip()[1:] and line.text[0] != "#" for line in lines)
    for at, line in enumerate(lines):
        is_plain = not line.text.encode(errors="replace").translate(None, b"0123456789+-.eE ,;\t")
        if is_plain and not re.match(r"\s*---|, , \d", line.text):
            continue
        cells = [cell.strip() for cell in _cells(line, separator)]
        around = (other for other in lines[max(0, at - 1) : at + 2] if other is not line)
        fits = any(len(_cells(other, separator)) == len(cells) for other in around)
        words = sum(not is_value(cell) for cell in cells if cell)
        is_unlike = (words > 1 or not fits) and 2 * sum(map(is_number, cells)) <= len(cells)
        is_wall = fits and (has_walls or {*cells} == {"#"})
        is_comment = _COMMENT.match(line.text) and not is_wall
        is_text = is_comment or is_unlike or words == sum(map(bool, cells))
        if is_text and not _BAD_CELL.search(line.text):
            yield line


def _step_numbers(lines: Sequence[Line], separator: str) -> list[Line]:
    """Return the lines that hold one number, if those rise and each is above a wider row."""
    pairs = pairwise([*lines, Line(0, "")])
    lone = [(line, below) for line, below in pairs if _LONE_NUMBER.fullmatch(line.text)]
    numbers = [float(line.text) for line, _ in lone]
    are_above_rows = all(separator in below.text.strip() for _, below in lone)
    return [line for line, _ in lone] if are_above_rows and numbers == sorted({*numbers}) else []


def _check_is_as_it_was(lines: Sequence[Line]) -> None:
    for line in lines[:FIRST_LINES]:
        for change, sign in _FOR_A_SCREEN.items():
            if sign.match(line.text[:_LONGEST_ON_A_SCREEN]):
                cause = f"the table was {change} to fit a screen; save it as CSV"
                raise InputError(cause, line.number)


def _check_holds_no_cells(asides: Sequence[Line]) -> None:
    """Refuse to skip lines that may be a drawing."""
    for line, following in zip(asides, [*asides[1:], None], strict=False):
        is_stacked = following and (following.number, len(following.text)) == (
            line.number + 1,
            len(line.text),
        )
        if following and is_stacked and not re.search(LETTER * 3, line.text + following.text):
            raise UnclearError("these lines may be text, or a drawing among tables", line.number)


def _filled(blocks: Sequence[Sequence[Line]], separator: str, note: text.Notify) -> slice:
    """Return the columns between those at the edges that are empty in every step."""
    texts = [line.text.strip(" ") for line in chain(*blocks)]
    left = min((len(row) - len(row.lstrip(separator)) for row in texts), default=0)
    right = min((len(row) - len(row.rstrip(separator)) for row in texts), default=0)
    if left or right:
        note(f"skipped empty columns: {left} on the left and {right} on the right")
    return slice(left, -right or None)


def _is_heading(rows: Sequence[Sequence[str]], stated: bool) -> bool:
    """Return whether a first row holds distinct names, or the table's size, above numbers."""
    first, rest = [cell.strip() for cell in rows[0] if cell != "#"], rows[1:]
    may_be_cells = stated and all(map(is_value, first)) and not {"x", "y"} <= {*first}
    if not rest or (may_be_cells and len(first) == len(rest[0])):
        return False
    if len(rest[0]) > 2 and sorted(first) == sorted([str(len(rest)), str(len(rest[0]))]):
        return True
    are_names = len(set(first)) == len(first) > 1 and all(
        name[:1].isalpha() and (len(name) == 1 or not is_value(name)) for name in first
    )
    if not are_names:
        return False
    are_numbers = [is_number(cell.strip()) for row in rest for cell in row[1:] or row]
    has_words = not all(map(is_value, first))
    return all(are_numbers) or (has_words and 3 * sum(are_numbers) >= len(are_numbers))


def _split_at_headers(block: list[Line], separator: str) -> Iterator[list[Line]]:
    """Split lines wherever their header comes again, as when tables are appended to one file."""
    top, start = [cell.strip() for cell in _cells(block[0], separator)], 0
    counts = len(top) > 3 and top[1:] == [str(at) for at in range(1, len(top))]
    is_unlike_a_row = (not top[0] or top[1:2] == ["0"]) and are_labels(top[1:])
    is_header = (
        (counts and top[0] == "0")
        or (len(top) > 2 and not is_number(top[0]) and is_unlike_a_row)
        or (len(block) > 1 and len(top) == 2 < len(_cells(block[1], separator)))  # A size.
    )
    for at, line in enumerate(block if is_header else ()):
        if at > start + 1 and line.text == block[0].text:
            yield block[start:at]
            start = at
    yield block[start:]


def _with_headers_joined(tables: Iterator[_Table]) -> Iterator[_Table]:
    """Join a lone row of labels to the table below, from which pandas parts it by a name."""
    for table in tables:
        below = next(tables, None) if len(table.rows) == 1 else None
        is_close = below and below.lines[0].number == table.lines[0].number + 2
        if below and is_close and has_labelled_edges(rows := table.rows + below.rows, False):
            yield _Table(table.lines + below.lines, rows, [])
        else:
            yield from filter(None, (table, below))


def _unwrapped(parts: Iterator[_Table]) -> Iterator[_Table]:
    """Join the parts of a table that R or pandas wrapped, which have the same row labels."""
    last: _Table | None = None
    for part in parts:
        if part.header[:1] != [""] or not all(part.rows):
            yield from filter(None, (last, part))
            last = None
        elif last and _goes_on(last, part):
            rows = [left + right[1:] for left, right in zip(last.rows, part.rows, strict=True)]
            last = _Table(last.lines, rows, last.header + part.header[1:])
        else:
            yield from filter(None, [last])
            last = part
    yield from filter(None, [last])


def _goes_on(table: _Table, part: _Table) -> bool:
    has_same_labels = [row[0] for row in table.rows] == [row[0] for row in part.rows]
    return has_same_labels and not set(table.header) & set(part.header[1:])
