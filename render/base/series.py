"""The numbers in the names of files, which put them in order and sort them into series."""

import re
from collections.abc import Sequence
from typing import TypeAlias

# A name's words and numbers in turn, starting and ending with words.
_Parts: TypeAlias = tuple[str | float, ...]

_DECIMAL = r"\d+(?:\.\d+)?(?:[eE][-+]\d+)?"
_READINGS = (
    rf"((?:(?<![^\W_])-(?<!--))?{_DECIMAL})",  # A hyphen after a letter or a digit joins words.
    rf"(-?{_DECIMAL})",  # t-1.5 beside t0.5
    r"(\d+)",  # 1.1 beside 1.10
)


def counting_order(names: Sequence[str]) -> list[int]:
    """Return the indices of those names, in the order of the numbers in them."""
    return sorted(range(len(names)), key=list(zip(_parsed(names), names, strict=True)).__getitem__)


def series_in(names: Sequence[str]) -> dict[str, list[int]]:
    """Group the indices of names that differ only in their numbers, under a name like `f*.png`."""
    series: dict[str, list[int]] = {}
    for at, parts in enumerate(_parsed(names)):
        series.setdefault("*".join(map(str, parts[::2])), []).append(at)
    return series


def _parsed(names: Sequence[str]) -> list[_Parts]:
    """Split the names by the reading that tells the most apart, in the fewest series."""

    def split(number: str) -> list[_Parts]:
        pieces = map(re.compile(number).split, names)
        return [tuple(_number(p) if at % 2 else p for at, p in enumerate(each)) for each in pieces]

    def merit(parsed: list[_Parts]) -> tuple[int, int]:
        return len(set(parsed)), -len({parts[::2] for parts in parsed})

    return max(map(split, _READINGS), key=merit)


def _number(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)  # A time in nanoseconds is too long.
