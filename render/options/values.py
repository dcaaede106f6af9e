"""Parsers of option values. Each takes the command line's text or a Python value."""

import math
import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from ..base import limits
from ..base.boxes import Box
from ..base.computing import is_the_users
from ..base.errors import Error, on_command_line, option
from ..base.files import as_path
from ..color.choice import ColorChoice
from ..color.colors import parse_color

T = TypeVar("T")

SANS = "sans"  # The name of our smooth font.
BAR = "colorbar"  # The key of the colour bar among labels.
MILLISECOND = 10**6
SECOND = 10**9
SHORTEST_IN_A_GIF, LONGEST_IN_A_GIF = 20 * MILLISECOND, 655_350 * MILLISECOND
_SHORTEST_IN_A_VIDEO = SECOND // 60
TOO_FAST = (
    "the fastest is 20ms a picture (50 fps), or 60 fps for MP4: GIF counts in units of 10ms,"
    " and browsers slow a delay of 10ms or less down to 100ms"
)
_MOST_CATEGORIES = 20
_NUMBER = r"(\d{1,15}(?:\.\d*)?|\.\d+)"


def read_option(name: str, read: Callable[[Any], T], value: Any) -> T:
    """Parse a value with `read`, and put the option's name before any error."""
    try:
        return read(value)
    except Error as error:
        raise Error(f"{option(name)}: {error}") from None


def whole(lowest: int, highest: int) -> Callable[[Any], int]:
    """Return a parser of whole numbers from `lowest` to `highest`."""

    def read(value: Any) -> int:
        try:
            number = int(value) if isinstance(value, str) else operator.index(value)
        except (TypeError, ValueError):
            number = None
        if number is None or isinstance(value, bool) or number < lowest:
            raise Error(f"expected a whole number from {lowest} to {highest:,}, not {value!r}")
        if number > highest:
            raise Error(f"{number:,} is past the limit of {highest:,}")
        return number

    return read


def one_of(names: Iterable[str]) -> Callable[[Any], str]:
    """Return a parser that accepts only these names."""

    def read(value: Any) -> str:
        if not isinstance(value, str) or value not in names:
            raise Error(f"expected one of {', '.join(names)}; not {value!r}")
        return value

    return read


def switch(value: Any) -> bool:
    if value not in (True, False):
        raise Error(f"expected True or False, not {value!r}")
    return bool(value)


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise Error(f"expected text, not {value!r}")
    return value


def file(value: Any) -> Path:
    """Return the absolute path of a file that must exist."""
    if not isinstance(value, str | os.PathLike):
        raise Error(f"expected a file's path, not {value!r}")
    if not os.path.isfile(path := as_path(value)):  # noqa: PTH113 (pathlib's can raise)
        raise Error(f"there is no file {os.fspath(value)!r}")
    return path.absolute()


def font(value: Any) -> Path | str:
    try:
        return SANS if isinstance(value, str) and value == SANS else file(value)
    except Error as error:
        raise Error(f"{error}; give {SANS}, or a font's file") from None


def facts(value: Any) -> str | tuple[str, ...]:
    """Parse one fact's name, or a list of them, which as text has commas."""
    if isinstance(value, str) and "," not in value:
        return value
    if not (names := tuple(dict.fromkeys(filter(None, map(text, listed(value)))))):
        raise Error("expected the name of at least one fact")
    return names


def labels(value: Any) -> dict[Any, str]:
    """Parse a dict of names, or the name of the colour bar. A flag may say "#=wall,.=floor"."""
    if isinstance(value, str):
        value = pairs(value, "NAME") if "=" in value and on_command_line.get() else {BAR: value}
    if not isinstance(value, Mapping):
        raise Error(f"expected a name for the colour bar, or a dict of names; not {value!r}")
    return {key: words(name) for key, name in value.items()}


def template(value: Any) -> str:
    """Parse a caption's template. False means no caption."""
    return "" if value is False else words(value)


def duration(value: Any, shortest: int = SHORTEST_IN_A_GIF) -> int:
    """Parse how long a picture shows, and return it in nanoseconds."""
    return _playable(nanoseconds(value), shortest)


def delay(value: Any) -> int:
    """Parse a delay into nanoseconds. It may be as short as a video allows."""
    return duration(value, _SHORTEST_IN_A_VIDEO)


def nanoseconds(value: Any) -> int:
    """Parse a time into nanoseconds. A bare number is refused: libraries disagree on its unit."""
    if isinstance(value, timedelta):
        return value // timedelta(microseconds=1) * 1000
    if not (match := re.fullmatch(rf"{_NUMBER} ?(ms|s)", str(value).strip())):
        raise Error(f"expected a time with its unit, such as '200ms' or '1.5s', not {value!r}")
    return round(float(match[1]) * (SECOND if match[2] == "s" else MILLISECOND))


def length(value: Any) -> int:
    """Parse the length of one play, and return it in nanoseconds."""
    if (total := nanoseconds(value)) < 2 * SHORTEST_IN_A_GIF:
        raise Error("the shortest is 40ms, for two pictures")
    return total


def duration_or_zero(value: Any) -> int:
    is_zero = value == timedelta(0) or re.fullmatch(r"0+(\.0*)?(ms|s)?", str(value))
    return 0 if is_zero else duration(value)


def rate(value: Any) -> int:
    """Parse a rate in pictures a second, and return the nanoseconds for each picture."""
    try:
        per_second = float(value)
    except (TypeError, ValueError):
        per_second = math.nan
    if not 1e-9 < per_second < math.inf:
        raise Error(f"expected a positive number, not {value!r}")
    return _playable(round(SECOND / per_second), _SHORTEST_IN_A_VIDEO)


def _playable(nanoseconds: int, shortest: int) -> int:
    """Return a picture's duration, or raise Error if it is too short or too long."""
    if nanoseconds < shortest:
        raise Error(TOO_FAST)
    if nanoseconds > LONGEST_IN_A_GIF:
        raise Error("a GIF can show a picture for 655.35s at most")
    return nanoseconds


def loop(value: Any) -> int | str:
    """Parse "forever", "cycle" or a number of plays."""
    if value in ("forever", "cycle"):
        return str(value)
    try:
        return whole(1, 65_535)(value)
    except Error:
        raise Error(f"expected forever, cycle, or 1 to 65,535 plays; not {value!r}") from None


def byte_size(value: Any) -> int:
    units = {"": 1, "b": 1, "k": 10**3, "kb": 10**3, "m": 10**6, "mb": 10**6}
    units |= {"kib": 2**10, "mib": 2**20, "gb": 10**9, "gib": 2**30}
    match = re.fullmatch(rf"{_NUMBER} ?([a-z]*)", str(value).strip().lower())
    if not match or match[2] not in units or (size := float(match[1]) * units[match[2]]) < 1:
        raise Error(f"expected a size such as '500kB' or '2MiB', not {value!r}")
    return round(size)


def listed(value: Any) -> list[Any]:
    """Return the items of a sequence, or of text split at the commas outside parentheses."""
    if isinstance(value, str):
        return [item.strip() for item in re.split(r",(?![^(]*\))", value)]
    if not isinstance(value, Iterable):
        raise Error(f"expected a list, not {value!r}")
    return list(value)


def steps(value: Any) -> list[int]:
    if not (items := listed(value)):
        raise Error("expected at least one step")
    return [whole(0, 2**63)(item) for item in items]


def box(value: Any) -> Box:
    if not isinstance(value, Iterable) or len(items := listed(value)) != 4:
        raise Error(f"expected top, left, height and width, not {value!r}")
    top, left = map(whole(-(2**31), 2**31), items[:2])
    height, width = map(whole(1, 2**31), items[2:])
    return Box(top, left, height, width)


def pairs(text: str, what: str = "LOOK") -> dict[str, str]:
    """Parse text such as "#=gold,.=navy". Any character can be a key, even a comma."""
    pair = r"(.[^=,]*)=((?:[^,(]|\([^)]*\))*),?"
    if rest := re.sub(pair, "", text).strip():
        raise Error(f"expected VALUE={what}, not {rest!r}")
    return {key.strip() or key: name.strip() for key, name in re.findall(pair, text)}


def colors(value: Any) -> ColorChoice:
    """Parse a list of colours, a colour map, or a colour per value: a dict, or "#=gold,.=navy"."""
    if isinstance(value, str) and "=" in value:
        value = pairs(value, "COLOUR")
    if isinstance(value, Mapping) and value:
        return ColorChoice(keyed={key: parse_color(name) for key, name in value.items()})
    if isinstance(value, str) and value == "labels":
        return ColorChoice(is_labels=True)
    return color_ramp(value)


def color_ramp(value: Any) -> ColorChoice:
    """Parse a list of colours, or a colour map."""
    if callable(value):  # Matplotlib's colour maps and cmap's.
        return _from_callable(value)
    if len(items := listed(value)) > 1:
        return ColorChoice(tuple(map(parse_color, items)))
    return _named_map(value)


def _from_callable(color_map: Any) -> ColorChoice:
    """Sample a callable colour map at 256 levels, and at NaN for its colour of missing values."""
    try:
        *table, missing = color_map(np.append(np.linspace(0, 1, 256), np.nan))
        found = _from_table(table)
        if len(missing) == 4 and missing[3] == 1:
            found = found._replace(no_data=_from_table([missing]).listed[0])
        return found
    except (TypeError, ValueError, IndexError) as error:
        if is_the_users(error):
            raise
        raise Error(f"{color_map!r} does not map an array of 0 to 1 to colours") from None


def _from_table(table: Any) -> ColorChoice:
    """Return the colour map for rows of red, green and blue from 0 to 1."""
    rows = tuple(parse_color(round(255 * level) for level in row[:3]) for row in table)
    few = tuple(dict.fromkeys(rows))
    return ColorChoice(rows, is_map=True, few=few if len(few) <= _MOST_CATEGORIES else ())


def _named_map(value: Any) -> ColorChoice:
    """Look up a colour map by name in cmap's catalogue. The suffix "_r" reverses it."""
    import logging

    import cmap

    def silence(_: object) -> bool:
        return False

    # For a name that several collections have, cmap makes its choice and then logs a warning.
    (log := logging.getLogger("cmap")).addFilter(silence)
    try:
        name = str(value)
        entry = cmap.Catalog()[name.removesuffix("_r")]
        table = cmap.Colormap(entry.qualified_name).lut(256)[:: -1 if name.endswith("_r") else 1]
    except (KeyError, ValueError):
        examples = "'black,gold', or a colour map such as viridis"
        raise Error(f"expected two or more colours, such as {examples}; not {value!r}") from None
    finally:
        log.removeFilter(silence)
    return _from_table(table)


def dimensions(value: Any) -> tuple[int, int]:
    """Parse a height and a width, such as "100x200"."""
    items = re.split(r"\s*[xX\u00d7]\s*", value) if isinstance(value, str) else listed(value)
    if len(items) != 2:
        raise Error(f"expected a height and a width, such as 100x200, not {value!r}")
    height, width = map(whole(1, limits.BOARD_CELLS), items)
    return height, width


def interval(value: Any) -> tuple[float, float] | Literal["auto", "robust"]:
    if isinstance(value, str) and value in ("auto", "robust"):
        return "auto" if value == "auto" else "robust"
    try:
        low, high = map(float, listed(value))
    except (TypeError, ValueError):
        low = high = math.nan
    if not 0 < high - low < math.inf:
        raise Error(
            f"expected a lowest and a higher value, such as 0,1, or auto or robust; not {value!r}"
        )
    return low, high


def words(value: Any) -> str:
    """Parse text that is no longer than a caption may be."""
    if len(text(value)) > limits.CAPTION_CHARACTERS:
        raise Error(f"longer than the limit of {limits.CAPTION_CHARACTERS} characters")
    return str(value)
