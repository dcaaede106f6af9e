"""What happened to some goldens, in Markdown for a CI job's page or a comment."""

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

_MOST_BYTES = 60_000  # A comment on GitHub holds 65,536 characters.


class Entry(NamedTuple):
    kind: str  # changed, restyled, added, removed, renamed or damaged
    title: str
    detail: str = ""


def tally(entries: Sequence[Entry]) -> str:
    """Return a count of the entries by kind, such as "2 changed, 1 removed"."""
    counts = Counter(entry.kind for entry in entries)
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items())


def as_markdown(subject: str, entries: Sequence[Entry], advice: str = "") -> str:
    """Return a Markdown summary of the entries.

    Only `advice` is read as Markdown. The rest is shown as code, so that it cannot be taken for
    markup.
    """
    blocks, spent = [f"### {_span(subject)}: {tally(entries) or 'no differences'}"], 0
    for number, entry in enumerate(entries):
        block = f"- **{entry.kind}** {_span(entry.title)}"
        if entry.detail:
            block += f"\n{indent(_fenced(entry.detail), '  ')}"
        if (spent := spent + len(block.encode()) + 2) > _MOST_BYTES:
            blocks.append(f"Left out for lack of room: {tally(entries[number:])}.")
            break
        blocks.append(block)
    if advice:
        blocks.append(advice)
    return "\n\n".join(blocks) + "\n"


def printable(text: str) -> str:
    """Return the text on one line, escaping control characters and a file name's invalid bytes."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _span(text: str) -> str:
    ticks = _ticks_around(text, 1)
    return f"{ticks} {printable(text)} {ticks}"


def _fenced(text: str) -> str:
    fence = _ticks_around(text, 3)
    return "\n".join([fence, *map(printable, text.split("\n")), fence])


def _ticks_around(text: str, fewest: int) -> str:
    """Return a run of backticks longer than any in the text, so that the text cannot close it."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
