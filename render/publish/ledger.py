"""Which pictures embeds have written to a folder, so that a rerun can remove its old ones."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..base.errors import note
from .output import Job

_FILE_NAME = ".gridreel.json"
_ENDINGS = r"(-dark|-light)?(\.gif|\.png|\.webp|-poster\.png)"


class _Entry(NamedTuple):
    stem: str
    is_named: bool  # If not, the stem came from the folder, whose name may have changed since.
    sha256: str  # A file that someone has changed is theirs.


class Ledger:
    def __init__(self, folder: Path, stem: str, is_named: bool, job: Job) -> None:
        self._folder, self._stem, self._is_named, self._job = folder, stem, is_named, job
        self._draft = job.drafts.of(folder / _FILE_NAME)

    def close(self, digests: Mapping[Path, str]) -> None:
        """Records these pictures, and has those that they supersede removed."""
        entries = {
            path.name: _Entry(self._stem, self._is_named, digest)
            for path, digest in digests.items()
        }
        earlier = self._read()
        # By the file, since two names may be one where case is ignored.
        needed = [path for path in [*digests, *self._job.paths] if path.is_file()]
        others, unknown = [], []
        for path in sorted(self._folder.iterdir()):
            entry = earlier.get(path.name)
            is_alike = re.fullmatch(re.escape(self._stem) + _ENDINGS, path.name)
            if not (entry or is_alike) or not path.is_file() or any(map(path.samefile, needed)):
                continue
            if entry and entry.stem != self._stem and (entry.is_named or self._is_named):
                entries[path.name] = entry
                others.append(path)
            elif entry and not path.is_symlink() and digest_of(path) == entry.sha256:
                self._job.drafts.remove(path)
            else:
                unknown.append(path)
        _note_left(others, "from an embed of another name")
        _note_left(unknown, "changed, or not on record as written by an embed")
        fields = {name: entry._asdict() for name, entry in entries.items()}
        self._draft.write_text(json.dumps(fields, indent=1, sort_keys=True) + "\n", "ascii")

    def _read(self) -> dict[str, _Entry]:
        try:
            fields = json.loads((self._folder / _FILE_NAME).read_bytes())
            return {name: _Entry(**entry) for name, entry in fields.items()}
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            return {}  # Without a record, nothing is removed.


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _note_left(paths: list[Path], why: str) -> None:
    if paths:
        more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
        note(f"left {paths[0]}{more} in place: {why}")
