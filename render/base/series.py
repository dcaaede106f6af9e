"""The numbers in the names of files, which put them in order and sort them into series."""

import re
from collections.abc import Sequence
from typing import TypeAlias

# A name's words and numbers in turn, starting and ending with words.
_Parts: TypeAlias = tuple[str | float, ...]

_DECIMAL = r"\d+(?:[.p]\d+)?(?:[eE][-+]\d+)?"  # Some write 0p25, to keep dots out of names.
_READINGS = (
    rf" *((?:(?<![^\W_])-(?<!--))?{_DECIMAL})",  # A hyphen after a letter or a digit joins words.
    rf" *(-?{_DECIMAL})",  # t-1.5 beside t0.5
)
_WHOLE = r" *(\d+)"


def counting_order(names: Sequence[str]) -> list[int]:
    """Return the indices of those names, in the order of the numbers in them."""
    parsed = _parsed(names)
    return sorted(range(len(names)), key=lambda at: (parsed[at], names[at]))


def series_in(names: Sequence[str]) -> dict[str, list[int]]:
    """Group the indices of names that differ only in their numbers, under a name like `f*.png`."""
    series: dict[str, list[int]] = {}
    for at, parts in enumerate(_parsed(names)):
        series.setdefault("*".join(map(str, parts[::2])), []).append(at)
    return series


def _parsed(names: Sequence[str]) -> list[_Parts]:
    """Split the names by the reading of their numbers that puts them in the fewest series."""

    def split(number: str) -> list[_Parts]:
        pieces = map(re.compile(number).split, names)
        return [tuple(_number(p) if at % 2 else p for at, p in enumerate(each)) for each in pieces]

    if _are_dotted_integers(names):
        return split(_WHOLE)
    return min(map(split, _READINGS), key=lambda parsed: len({parts[::2] for parts in parsed}))


def _are_dotted_integers(names: Sequence[str]) -> bool:
    """Return whether names hold 1.9 and 1.10, which no program writes for decimals."""
    endings = {tuple(re.findall(r"\d[.p](\d+)", name)) for name in names}
    for digits in zip(*filter(None, endings), strict=False):
        if len(set(map(len, digits))) > 1 and any(re.search(r"\d0$", some) for some in digits):
            return True
    return False


def _number(text: str) -> float:
    # A float would round a time in nanoseconds.
    return int(text) if text.isdecimal() else float(text.replace("p", "."))
