"""Checking against a golden, and the failures that wait for review."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from ..base.drafts import replacing
from ..base.errors import Error
from ..readers import Clip
from .difference import Difference, compare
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


def all_pending(start: Path) -> list[Pending]:
    """Those of the nearest project at or above `start`."""
    for root in (start, *start.parents):
        if (root / WORK_FOLDER).is_dir():
            return [
                Pending(p.parent)
                for p in sorted(root.glob(f"{WORK_FOLDER}/pending/*/failure.json"))
            ]
    return []


def check(
    subject: object, golden: Path, tolerance: Tolerance, root: Path, test: str, action: Action
) -> str | None:
    """None if it matches; else what differs."""
    pending, actual = pending_for(golden, root), as_clip(subject)
    pending.discard()
    relative, difference = os.path.relpath(golden, root), None
    if not golden.exists():
        message = f"there is no golden at {relative}"
    elif difference := _compare_with(golden, actual, tolerance):
        message = f"differs from {relative}\n{difference}"
    elif is_untimed(golden) and not tolerance.ignore_timing and next(actual.stills()).milliseconds:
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
        with (pending.folder / "report.jsonl").open("w") as file:
            file.writelines(json.dumps(item) + "\n" for item in show.report_items(difference, test))
    record = {"test": test, "golden": relative, "digest": _digest(golden), "message": message}
    (pending.folder / "failure.json").write_text(json.dumps(record))
    return f"{message}\n{_HOW_TO_ACCEPT}"


def _compare_with(golden: Path, actual: Clip, tolerance: Tolerance) -> Difference | None:
    try:
        return compare(read_stored(golden), actual, tolerance)
    except Error as error:
        is_damaged = str(error).startswith(f"{golden}: it is")
        raise Error(f"{error}" + "; restore the golden, or delete it" * is_damaged) from None


def _digest(golden: Path) -> str:
    return hashlib.sha256(golden.read_bytes()).hexdigest() if golden.exists() else ""


def write_report(failed_goldens: Iterable[Path], root: Path) -> Path | None:
    """One page for all of them that have something to compare."""
    parts = (pending_for(golden, root).folder / "report.jsonl" for golden in sorted(failed_goldens))
    present = [part for part in parts if part.exists()]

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
