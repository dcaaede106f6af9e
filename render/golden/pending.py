"""The failures that wait for review, and the report and summary of them."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..base.drafts import replacing
from ..base.errors import Error
from .naming import is_golden_path
from .store import read_stored
from .summary import Entry, as_markdown

WORK_FOLDER = ".gridreel"
_PROJECT_MARKERS = (".git", "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini")
_FOREIGN_MARKERS = {".git", "pyvenv.cfg", "conda-meta"}  # Another repository, or an environment.
_ADVICE = (
    f"`{WORK_FOLDER}/report.html` shows them. To accept them, put that folder at the same place"
    " in your clone and run `render review`."
)


class Pending(NamedTuple):
    """The folder of a failed check that awaits review. It can be moved to any other clone.

    Its `failure.json` is written last, so a folder that has one is complete.
    """

    folder: Path

    @property
    def root(self) -> Path:
        return self.folder.parents[2]

    @property
    def actual(self) -> Path:
        return self.folder / "actual.png"

    @property
    def picture(self) -> Path:
        return self.folder / "difference.png"

    @property
    def report_items(self) -> Path:
        """The file of items for the HTML report."""
        return self.folder / "report.jsonl"

    @property
    def record_file(self) -> Path:
        return self.folder / "failure.json"

    @property
    def record(self) -> dict[str, str]:
        """The failure's test, kind and message, and its golden's digest and path from the root."""
        try:
            return {"kind": "changed", **json.loads(self.record_file.read_text())}
        except ValueError:
            raise Error(f"{self.folder}: this failure is damaged; delete it") from None

    @property
    def golden(self) -> Path:
        return self.root / self.record["golden"]

    @property
    def is_stale(self) -> bool:
        """Whether the golden has changed since the check failed, as after a pull."""
        return _digest(self.golden) != self.record["digest"]

    @property
    def message(self) -> str:
        """The failure's message, with the paths of its files on this machine."""
        lines = [self.record["message"], f"actual: {self.actual}"]
        if self.picture.exists():
            lines.append(f"picture: {self.picture}")
        return "\n".join(lines)

    def submit(self, test: str, kind: str, golden: Path, message: str) -> None:
        """Write the failure's record, which queues it for review."""
        (self.root / WORK_FOLDER / ".gitignore").write_text("*\n")
        record = {
            "test": test,
            "kind": kind,
            "golden": path_from(self.root, golden),
            "digest": _digest(golden),
            "message": message,
        }
        with replacing(self.record_file) as draft:
            draft.write_text(json.dumps(record))

    def accept(self) -> None:
        """Replace the golden with the actual animation, and remove this failure."""
        if not is_golden_path(self.golden):  # The record may have come from another machine.
            raise Error(f"{self.folder}: {self.golden} is no place for a golden")
        read_stored(self.actual)
        with replacing(self.golden) as draft:
            shutil.copyfile(self.actual, draft)
        self.discard()

    def discard(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)


def path_from(root: Path, golden: Path) -> str:
    """Return a golden's path from the root, with slashes so that it is the same on every system."""
    if golden.drive.lower() != root.drive.lower():  # No relative path leads to another drive.
        return golden.as_posix()
    return Path(os.path.relpath(golden, root)).as_posix()


def pending_for(golden: Path, root: Path) -> Pending:
    digest = hashlib.sha256(os.fsencode(path_from(root, golden))).hexdigest()[:8]
    return Pending(root / WORK_FOLDER / "pending" / f"{golden.stem}-{digest}")


def roots_around(start: Path) -> list[Path]:
    """Return the folders that have a work folder: the nearest upwards, and all in the project.

    The search begins at `start`. There can be several, as pytest's root depends on its settings and
    on where it was run.
    """
    upwards = start, *start.parents
    roots = [folder for folder in upwards if (folder / WORK_FOLDER).is_dir()][:1]
    if project := next(filter(_is_project, upwards), None):
        roots += _roots_below(project)
    return sorted(set(roots))


def _is_project(folder: Path) -> bool:
    return any((folder / marker).exists() for marker in _PROJECT_MARKERS)


def _roots_below(project: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(project):
        if Path(folder) != project and _FOREIGN_MARKERS.intersection(folders + files):
            folders.clear()
        if WORK_FOLDER in folders:
            yield Path(folder)
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]


def all_pending(root: Path) -> list[Pending]:
    """Return the failures from every run so far, including stale ones."""
    records = root.glob(f"{WORK_FOLDER}/pending/*/failure.json")
    return [Pending(record.parent) for record in sorted(records)]


def awaiting_review(root: Path) -> list[Pending]:
    """Return the failures that are not stale, which pytest, the report and `render review` use."""
    return [pending for pending in all_pending(root) if not pending.is_stale]


def write_reports(root: Path) -> dict[str, Path]:
    """Write the HTML report and Markdown summary of failures to review, and return their paths.

    A file that would have nothing to show is removed.
    """
    waiting = sorted(awaiting_review(root), key=lambda pending: pending.golden)
    files = {
        "report": root / WORK_FOLDER / "report.html",
        "summary": root / WORK_FOLDER / "summary.md",
    }
    _write_page(waiting, files["report"])
    _write_summary(waiting, files["summary"])
    return {name: path for name, path in files.items() if path.exists()}


def _write_page(waiting: list[Pending], path: Path) -> None:
    present = [pending.report_items for pending in waiting if pending.report_items.exists()]

    def items() -> Iterator[dict[str, object]]:
        for part in present:
            with part.open() as file:
                yield from map(json.loads, file)

    if present:
        from .show import save_report

        save_report(items(), path)
    else:
        path.unlink(missing_ok=True)


def _write_summary(waiting: list[Pending], path: Path) -> None:
    records = (pending.record for pending in waiting)
    if entries := [Entry(record["kind"], record["test"], record["message"]) for record in records]:
        with replacing(path) as draft:
            draft.write_text(as_markdown("golden checks", entries, _ADVICE), "utf-8")
    else:
        path.unlink(missing_ok=True)


def _digest(golden: Path) -> str:
    return hashlib.sha256(golden.read_bytes()).hexdigest() if golden.exists() else ""
