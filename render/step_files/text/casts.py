"""Reading asciinema's recordings, in versions 1 to 3 of its format."""

import math
import re
from itertools import accumulate
from typing import Any

from .grid import InputError
from .json_grids import values_in
from .terminal import LARGEST_SCREEN, Output

_HEADER = re.compile(r'\s*\{(?=.{0,999}?"version"\s*:\s*[123]\b).{0,999}?"(width|cols)"', re.DOTALL)
_SIZE_KEYS = ("cols", "width"), ("rows", "height")


def is_cast(content: str) -> bool:
    has_events = re.search(r'"stdout"\s*:\s*\[|\n\[\s*[\d.]+\s*,\s*"\w"', content[:5000])
    return bool(has_events and _HEADER.match(content))


def output_of(content: str) -> Output:
    """Return what a recording's program wrote, and when, with idle times cut as a player would."""
    values = values_in(re.sub(r"(?m)^#.*", "", content))
    line, header = next(values)
    texts: list[str] = []
    seconds: list[float] = []
    try:
        size = header.get("term") or header
        columns, rows = (int(size.get(new, size.get(old))) for new, old in _SIZE_KEYS)
        longest = float(header.get("idle_time_limit") or math.inf)
        events: Any = values
        if header["version"] == 1:
            events = ((line, (delay, "o", text)) for delay, text in header["stdout"])
        last = waited = 0.0
        for line, (time, kind, text) in events:  # noqa: B007 (a fault names its line)
            gap, last = time - last * (header["version"] == 2), time  # Others count from the last.
            waited += min(max(float(gap), 0), longest)
            if kind == "o":
                texts.append(text + "")
                seconds.append(waited)
    except (TypeError, ValueError, KeyError, AttributeError, OverflowError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError("this is not as asciinema writes it", line) from None
    if not (0 < columns <= LARGEST_SCREEN and 0 < rows <= LARGEST_SCREEN and math.isfinite(waited)):
        raise InputError(f"a recording's screen may have 1 to {LARGEST_SCREEN:,} rows and columns")
    starts = [0, *accumulate(map(len, texts))][:-1]
    return Output("".join(texts), starts, seconds, (columns, rows))
