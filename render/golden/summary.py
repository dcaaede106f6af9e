"""What happened to some goldens, in Markdown for a CI job's page or a comment."""

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

_ROOM = 60_000  # Bytes. A comment on GitHub holds 65,536 characters.


class Entry(NamedTuple):
    kind: str  # changed, added, removed or renamed
    title: str
    detail: str = ""


def tally(entries: Sequence[Entry]) -> str:
    """Such as "2 changed, 1 removed"."""
    counts = Counter(entry.kind for entry in entries)
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items())


def as_markdown(subject: str, entries: Sequence[Entry], advice: str = "") -> str:
    """Only `advice` is read as Markdown. The rest is shown as code, where nothing is markup."""
    blocks, spent = [f"### {_span(subject)}: {tally(entries) or 'no differences'}"], 0
    for number, entry in enumerate(entries):
        block = f"- **{entry.kind}** {_span(entry.title)}"
        if entry.detail:
            block += f"\n{indent(_fenced(entry.detail), '  ')}"
        if (spent := spent + len(block.encode()) + 2) > _ROOM:
            blocks.append(f"Left out for lack of room: {tally(entries[number:])}.")
            break
        blocks.append(block)
    if advice:
        blocks.append(advice)
    return "\n\n".join(blocks) + "\n"


def printable(text: str) -> str:
    """On one line, with escapes for control characters and for a file name's stray bytes."""
    return "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in text)


def _span(text: str) -> str:
    ticks = _ticks_around(text, 1)
    return f"{ticks} {printable(text)} {ticks}"


def _fenced(text: str) -> str:
    fence = _ticks_around(text, 3)
    return "\n".join([fence, *map(printable, text.split("\n")), fence])


def _ticks_around(text: str, fewest: int) -> str:
    """More backticks than any run in the text, which so cannot close them."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
