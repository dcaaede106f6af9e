"""Checking a subject against its golden."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeAlias

from ..base.errors import Error
from ..readers import Clip, Still, open_clip
from .difference import compare
from .naming import mark_of
from .pending import path_from, pending_for
from .store import is_untimed, read_stored, write_golden
from .subjects import as_clip
from .tolerance import Tolerance

Action: TypeAlias = Literal["queue", "update", "report"]  # What a mismatch leads to.

_HOW_TO_ACCEPT = "to accept it, run render review or pytest --golden-update"
_HOW_TO_ACCEPT_LOOKS = "to accept all that differ only in look, run render review --accept-looks"
_ADVICE = "Run render review, or pytest --golden-update."


def check(
    subject: object,
    golden: Path,
    stored: Path,
    tolerance: Tolerance,
    root: Path,
    test: str,
    action: Action,
) -> str | None:
    """Compare a subject with the golden at `stored`. Return what differs, or None if they match.

    An update is always written to `golden`, even if `stored` is another file.
    """
    pending, actual = pending_for(golden, root), as_clip(subject)
    pending.discard()
    relative, difference = path_from(root, stored), None
    if not stored.exists():
        message = f"there is no golden at {relative}"
    elif difference := compare(_read_golden(stored), actual, tolerance):
        message = f"differs from {relative}\n{difference}"
    elif is_untimed(stored) and not tolerance.ignore_timing and next(actual.stills()).milliseconds:
        message = f"timing: {relative} has none, so it cannot guard this animation's"
    else:
        return None
    if action != "report" and golden.exists() and not mark_of(golden):
        refusal = "gridreel did not write this golden, and will not replace it; delete it first"
        raise Error(f"{message}\n{refusal}")
    if action == "update":
        write_golden(actual, golden)
    if action != "queue":
        return message
    from . import show

    write_golden(actual, pending.actual)
    kind = "changed" if stored.exists() else "added"
    if difference:
        kind = "restyled" if difference.is_only_in_look else kind
        show.save_picture(difference, pending.picture)
        items = show.report_items(difference, test, relative, _ADVICE)
    else:
        summary = message if stored.exists() else ""
        items = show.lone_items(actual, test, kind, relative, _ADVICE, summary)
    with pending.report_items.open("w") as file:
        file.writelines(json.dumps(item) + "\n" for item in items)
    pending.submit(test, kind, golden, message)
    return f"{pending.message}\n{_HOW_TO_ACCEPT_LOOKS if kind == 'restyled' else _HOW_TO_ACCEPT}"


def _read_golden(path: Path) -> Clip:
    """Read a golden, adding advice on how to repair it to any error about damage."""
    with _advising_repair():
        open_clip(path)
    clip = read_stored(path)  # A later format is refused here, and needs no repair.

    def stills() -> Iterator[Still]:
        with _advising_repair():
            yield from clip.stills()

    return clip._replace(stills=stills)


@contextmanager
def _advising_repair() -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise Error(f"{error}; restore the golden, or delete it") from None
