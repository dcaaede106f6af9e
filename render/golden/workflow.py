"""Checking against a golden, and the failures that wait for review."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from ..base.drafts import replacing
from ..base.errors import Error
from ..readers import Clip, Still, open_clip
from .difference import compare
from .store import is_untimed, read_stored, write_golden
from .subjects import as_clip
from .tolerance import Tolerance

Action: TypeAlias = Literal["queue", "update", "report"]  # What a mismatch leads to.

WORK_FOLDER = ".gridreel"
_HOW_TO_ACCEPT = "to accept it, run render review or pytest --golden-update"


class Pending(NamedTuple):
    """A failure's folder, in which `failure.json` is written last."""

    folder: Path

    @property
    def actual(self) -> Path:
        return self.folder / "actual.png"

    @property
    def picture(self) -> Path:
        return self.folder / "difference.png"

    @property
    def report_items(self) -> Path:
        """Absent if there was nothing to compare with."""
        return self.folder / "report.jsonl"

    @property
    def record(self) -> dict[str, str]:
        """Its test, its message, and its golden's digest and path from the project's root."""
        return dict(json.loads((self.folder / "failure.json").read_text()))

    @property
    def golden(self) -> Path:
        return self.folder.parents[2] / self.record["golden"]

    @property
    def is_stale(self) -> bool:
        """Whether the golden has changed since, as after a pull."""
        return _digest(self.golden) != self.record["digest"]

    def accept(self) -> None:
        read_stored(self.actual)
        with replacing(self.golden) as draft:
            shutil.copyfile(self.actual, draft)
        self.discard()

    def discard(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)


def pending_for(golden: Path, root: Path) -> Pending:
    digest = hashlib.sha256(os.fsencode(os.path.relpath(golden, root))).hexdigest()[:8]
    return Pending(root / WORK_FOLDER / "pending" / f"{golden.stem}-{digest}")


def nearest_root(start: Path) -> Path:
    """The project at or above `start` in which a check has failed, if there is one."""
    return next((root for root in (start, *start.parents) if (root / WORK_FOLDER).is_dir()), start)


def all_pending(root: Path) -> list[Pending]:
    """From every run so far."""
    records = root.glob(f"{WORK_FOLDER}/pending/*/failure.json")
    return [Pending(record.parent) for record in sorted(records)]


def awaiting_review(root: Path) -> list[Pending]:
    """What pytest counts, the report shows and `render review` offers."""
    return [pending for pending in all_pending(root) if not pending.is_stale]


def check(
    subject: object,
    golden: Path,
    stored: Path,
    tolerance: Tolerance,
    root: Path,
    test: str,
    action: Action,
) -> str | None:
    """None if it matches `stored`; else what differs. Only `golden` is ever written."""
    pending, actual = pending_for(golden, root), as_clip(subject)
    pending.discard()
    relative, difference = os.path.relpath(stored, root), None
    if not stored.exists():
        message = f"there is no golden at {relative}"
    elif difference := compare(_read_golden(stored), actual, tolerance):
        message = f"differs from {relative}\n{difference}"
    elif is_untimed(stored) and not tolerance.ignore_timing and next(actual.stills()).milliseconds:
        message = f"timing: {relative} has none, so it cannot guard this animation's"
    else:
        return None
    if action == "update":
        write_golden(actual, golden)
    if action != "queue":
        return message
    from . import show

    write_golden(actual, pending.actual)
    (root / WORK_FOLDER / ".gitignore").write_text("*\n")
    message += f"\nactual: {pending.actual}"
    if difference:
        show.save_picture(difference, pending.picture)
        message += f"\npicture: {pending.picture}"
        with pending.report_items.open("w") as file:
            file.writelines(json.dumps(item) + "\n" for item in show.report_items(difference, test))
    record = {
        "test": test,
        "golden": os.path.relpath(golden, root),
        "digest": _digest(golden),
        "message": message,
    }
    with replacing(pending.folder / "failure.json") as draft:
        draft.write_text(json.dumps(record))
    return f"{message}\n{_HOW_TO_ACCEPT}"


def _read_golden(path: Path) -> Clip:
    """Its damage, unlike a subject's, comes with advice."""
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


def _digest(golden: Path) -> str:
    return hashlib.sha256(golden.read_bytes()).hexdigest() if golden.exists() else ""


def write_report(root: Path) -> Path | None:
    """One page for all the failures that await review and have something to compare."""
    waiting = sorted(awaiting_review(root), key=lambda pending: pending.golden)
    present = [pending.report_items for pending in waiting if pending.report_items.exists()]

    def items() -> Iterator[dict[str, object]]:
        for part in present:
            with part.open() as file:
                yield from map(json.loads, file)

    path = root / WORK_FOLDER / "report.html"
    if not present:
        path.unlink(missing_ok=True)
        return None
    from .show import save_report

    save_report(items(), path)
    return path
