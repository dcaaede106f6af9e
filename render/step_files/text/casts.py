"""Reading asciinema's recordings, in versions 1 to 3 of its format."""

import math
import re
from itertools import accumulate
from typing import Any

from .grid import InputError, Line
from .json_grids import values_in
from .page import Page
from .terminal import LARGEST_SCREEN, Output
from .titles import WORD

_HEADER = re.compile(r'\s*\{(?=.{0,999}?"version"\s*:\s*[123]\b).{0,999}?"(width|cols)"', re.DOTALL)
_PROMPT = re.compile(rf"(?:(?=.*{WORD})\S.*[$#%>❯]|[$%❯➜])(?: .*)?|exit|logout")  # noqa: RUF001
_SIZE_KEYS = ("cols", "width"), ("rows", "height")


def is_cast(content: str) -> bool:
    has_events = re.search(r'"stdout"\s*:\s*\[|[\r\n]\[\s*[\d.]+\s*,\s*"\w"', content[:5000])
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
            gap = time - last if header["version"] == 2 else time  # The others store the gaps.
            waited, last = waited + min(max(float(gap), 0), longest), time
            if kind == "o" and isinstance(text, str):
                texts.append(text)
                seconds.append(waited)
    except (TypeError, ValueError, KeyError, AttributeError, OverflowError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError("this is not as asciinema writes it", line) from None
    if not (0 < columns <= LARGEST_SCREEN and 0 < rows <= LARGEST_SCREEN and math.isfinite(waited)):
        raise InputError(f"a recording's screen may have 1 to {LARGEST_SCREEN:,} rows and columns")
    starts = [0, *accumulate(map(len, texts))][:-1]
    return Output("".join(texts), starts, seconds, (columns, rows))


def without_prompts(screen: Page) -> Page:
    """Return a recording's screen without the lines of its shell."""
    lines = [Line(n, "" if _PROMPT.fullmatch(row.rstrip()) else row) for n, row in screen.lines]
    return screen._replace(lines=lines, is_screen=True)
