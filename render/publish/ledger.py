"""The record of the files that an embed wrote, so that a rerun replaces and removes only those."""

import hashlib
import json
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..base.drafts import not_ours, note_left
from ..writers import gif
from . import snippets
from .output import Job

_ENDINGS = r"(-dark|-light)?(\.gif|\.png|\.webp|-poster\.png)"


class Name(NamedTuple):
    """The common start of one figure's file names."""

    stem: str
    is_named: bool  # Whether the user chose it.


_SHARED = Name("", is_named=True)  # The snippets belong to whichever figure was written last.


class _Entry(NamedTuple):
    stem: str
    is_named: bool
    sha256: str  # A file that no longer matches this belongs to the user.


class Ledger:
    """The record of an embed's folder, as it is when this object is made.

    The record may be missing, as in a folder from the first release or a clone that ignores it.
    Then a snippet in our format counts as ours, and so do the pictures that it shows if they still
    look like ours. There is no way to tell whether its text was edited, so a hidden copy is kept.
    """

    FILE_NAME = ".gridreel.json"

    def __init__(self, folder: Path) -> None:
        self._folder, self._entries = folder, _read_entries(folder / self.FILE_NAME)
        self._known_from_snippets: set[str] = set()
        self._size = 0, 0  # The width and height of the pictures that the snippets show.
        for name in snippets.FILE_NAMES:
            with suppress(OSError, UnicodeError):
                if shown := snippets.pictures_shown((folder / name).read_text("utf-8")):
                    self._known_from_snippets |= {name, *shown.names}
                    self._size = shown.size

    def default_stem(self) -> str | None:
        """Return the file name stem of an earlier run that was given no name, if there was one."""
        if self._entries:
            return next((e.stem for e in self._entries.values() if not e.is_named), None)
        posters = sorted(name for name in self._known_from_snippets if name.endswith("-poster.png"))
        if len(posters) > 1:
            return posters[0].removesuffix("-dark-poster.png")
        return posters[0].removesuffix("-poster.png") if posters else None

    def may_replace(self, path: Path, draft: Path) -> bool:
        """Return whether nothing of the user's would be lost if `draft` took that path."""
        if not path.exists():
            return True
        entry, digest = self._entries.get(path.name), _digest(path)
        is_ours = digest == entry.sha256 if entry else self._is_recognized(path)
        return is_ours or digest == _digest(draft)

    def _is_recognized(self, path: Path) -> bool:
        """Return whether a file that is not in the record is ours, judging by the snippets."""
        if path.name in snippets.FILE_NAMES or path.name not in self._known_from_snippets:
            return path.name in self._known_from_snippets
        return gif.looks_like_ours(path) if path.suffix == ".gif" else _size_of(path) == self._size

    def make_room(self, name: Name, drafts: Mapping[Path, Path], job: Job) -> str:
        """Check that a figure's drafts may replace their paths, and return the new record's text.

        The figure's old pictures are marked for removal, and unrecorded snippets are backed up.
        """
        entries = {}
        for path, draft in drafts.items():
            if not self.may_replace(path, draft):
                raise not_ours(path, "embed in another folder")
            is_snippet = path.name in snippets.FILE_NAMES
            is_unrecorded = path.name not in self._entries and path.exists()
            if is_snippet and is_unrecorded and _digest(path) != _digest(draft):
                shutil.copyfile(path, job.drafts.of(path.with_name(f".{path.name}.old")))
            owner = _SHARED if is_snippet else name
            entries[path.name] = _Entry(*owner, _digest(draft))
        entries |= self._remove_superseded(name.stem, [*drafts, *job.paths], job)
        fields = {file: entry._asdict() for file, entry in entries.items()}
        return json.dumps(fields, indent=1, sort_keys=True) + "\n"

    def _remove_superseded(self, stem: str, needed: list[Path], job: Job) -> dict[str, _Entry]:
        """Remove the figure's old pictures, and return the entries of the other figures."""
        needed = list(filter(Path.is_file, needed))
        others, unknown = [], []
        for path in sorted(filter(Path.is_file, self._folder.iterdir())):
            entry = self._entries.get(path.name)
            is_alike = re.fullmatch(re.escape(stem) + _ENDINGS, path.name)
            # Compare files, not names, since the file system may ignore case.
            if not (entry or is_alike) or any(map(path.samefile, needed)):
                continue
            if entry and entry.stem != stem:
                others.append(path)
            elif entry and not path.is_symlink() and _digest(path) == entry.sha256:
                job.drafts.remove(path)
            else:
                unknown.append(path)
        note_left(others, "from an embed of another name")
        note_left(unknown, "changed, or not on record as written by an embed")
        return {path.name: self._entries[path.name] for path in others}


def _read_entries(path: Path) -> dict[str, _Entry]:
    try:
        entries = {name: _Entry(**entry) for name, entry in json.loads(path.read_bytes()).items()}
        # A stem becomes part of a path, so it must be that of a file in this folder.
        return {n: e for n, e in entries.items() if Path(n).name == n and n.startswith(e.stem)}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}  # Without a record, nothing is removed.


def _digest(path: Path) -> str:
    """Return a file's SHA-256, ignoring the style of line endings in a snippet."""
    if path.name in snippets.FILE_NAMES:  # Git may change their line endings.
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _size_of(path: Path) -> tuple[int, int] | None:
    from PIL import Image

    with suppress(OSError), Image.open(path) as image:
        return image.size
    return None
