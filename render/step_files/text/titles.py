"""Telling the titles in a text from its rows of cells."""

import re
from collections.abc import Callable, Collection, Sequence

from .grid import NAMED_VALUES, Line

LETTER = r"[^\W\d_]"
_NO_VALUE = rf"(?!(?i:inf|infinity|{'|'.join(NAMED_VALUES)})\b)"
# A word has three different letters, so "ooo" and "xox" are cells.
WORD = rf"\b{_NO_VALUE}({LETTER})\1*+({LETTER})(?:\1|\2)*+{LETTER}++"
RULE = re.compile(r"-{3,}|={3,}")

_OPENING = r"""\s*+[-=#*$>/%!(\["]*+ ?"""
_FIRST_WORD = rf"{_OPENING}(?:{LETTER}+ )?{WORD}"
_LABEL = re.compile(
    rf"{_FIRST_WORD}(?:[] =].*?\d|[^,;]*?:)"  # After step 3, Start:
    rf"|(?:\s*+|{_OPENING}(?<= )){LETTER}+(?: ?= *|: +)-?\d"  # t=0, # t = 0.5, i: 1
    r"|\s*+(?:[-=]{2,}+ (?:\w+ )?\d|```)"  # == L 2 ==
)
# A lone word needs a capital or a number, to differ from a row of letters.
PROSE = re.compile(
    rf'(?={_FIRST_WORD}(?:[ =]|[_#]?\d*[.!,;"]*\s*$))(?:.*\w[ =]|\W*[A-Z][a-z]|.*\d)'
)
_DIVIDER = re.compile(rf"\d+|{RULE.pattern}")
_REMARK = re.compile(rf"(?:^|  )\((?=[^(]*{WORD})[^(]*\)\s*$")
_COUNTED = re.compile(r"(\D*+)(\d{1,18}(?:\.\d+)?)(\D*)")
_LONGEST_COUNTER = 40
_MOST_KINDS = 50  # Of lines with one number. With more, digits are cells.


def looks_like_text(content: str) -> bool:
    return bool(_LABEL.match(content) or PROSE.match(content))


def counters(lines: Sequence[Line]) -> set[str]:
    """Return the lines that count the steps, such as "T0", "T1" and "T2".

    They differ only in a number that rises, and few of their other characters are in other lines.
    """
    alike: dict[tuple[str, str], list[re.Match[str]]] = {}
    matches = [
        len(line.text) <= _LONGEST_COUNTER and _COUNTED.fullmatch(line.text) for line in lines
    ]
    for above, match, below in zip([None, *matches], matches, [*matches[1:], None], strict=False):
        # Lines of one kind that touch are numbered rows.
        if match and not any(other and other[3] == match[3] != "" for other in (above, below)):
            alike.setdefault((match[1].strip(), match[3].strip()), []).append(match)
    found: set[str] = set()
    for (before, after), kind in alike.items():
        numbers, words = [float(match[2]) for match in kind], before + after
        if len(numbers) > 1 and numbers == sorted(set(numbers)) and len(alike) < _MOST_KINDS:
            texts = {match[0] for match in kind}
            others = set("".join(line.text for line in lines if line.text not in texts))
            if others and 2 * sum(char in others for char in words) < len(words):
                found |= texts
    return found


def without_titles(
    lines: Sequence[Line], width_of: Callable[[str], int], is_table: bool, known: Collection[str]
) -> tuple[list[Line], list[Line]]:
    """Return the lines with their titles and remarks made blank, and what was taken out.

    `known` holds lines that are titles, whatever they look like.
    """
    contents = [_REMARK.sub("", content) if ")" in content else content for _, content in lines]
    kept, asides = [], []
    above, below = ["", *contents][:-1], [*contents, ""][1:]
    for line, content, *neighbours in zip(lines, contents, above, below, strict=True):
        is_title = content in known or _is_title(content, neighbours, width_of, is_table)
        kept.append(Line(line.number, row := "" if is_title else content))
        if row != line.text:
            asides.append(Line(line.number, line.text.removeprefix(row)))
    return kept, asides


def _is_title(
    content: str, neighbours: Sequence[str], width_of: Callable[[str], int], is_table: bool
) -> bool:
    """Return whether a line reads like a title, and its neighbours do not show it to be a row."""
    if not (looks_like_text(content) or _DIVIDER.fullmatch(content)):
        return False
    rows = [other for other in neighbours if other.strip() and not _LABEL.match(other)]
    as_wide = [row for row in rows if width_of(row) == width_of(content)]
    walls = [row for row in as_wide if row[0] == content[0]]
    if _LABEL.match(content):
        lists_numbers = is_table and re.search(r"\d[,;\s]+\d", content)
        is_walled_in = len(walls) == 2 and not content[0].isalpha()
        return not (is_walled_in or (as_wide and lists_numbers))
    if PROSE.match(content):
        return not (walls or (as_wide and content.isalpha()) or re.search(LETTER, "".join(as_wide)))
    is_placed = len(rows) >= (1 if content.isdigit() else 2)  # An edge rule may be a maze's wall.
    return is_placed and not (as_wide or re.search(r"[-=\d ]", "".join(rows)))
