"""How a working tree's goldens differ from those at a git revision."""

import filecmp
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

import numpy as np

from ..base.errors import Error
from ..readers import Clip, Still
from .difference import Difference, compare
from .git import Revision
from .naming import FOLDER, is_golden_path
from .store import read_stored
from .summary import Entry
from .tolerance import Tolerance

_NO_PICTURE = Clip(lambda: iter([Still(np.zeros((8, 64), np.uint32), None)]))


class Change(NamedTuple):
    """What has happened to one golden since a revision."""

    kind: Literal["changed", "added", "removed", "renamed", "tolerated", "damaged"]
    golden: str
    clip: Clip  # As it is now, unless it was removed.
    difference: Difference | None = None
    old_name: str | None = None
    old_clip: Clip | None = None  # Set if it passed, perhaps only because of the tolerance.
    damage: str = ""

    @property
    def entry(self) -> Entry:
        detail = f"was {self.old_name}" if self.old_name else str(self.difference or self.damage)
        return Entry(self.kind, self.golden, detail)

    def report_items(self, tolerance: Tolerance) -> Iterator[dict[str, Any]]:
        from .show import lone_items, report_items, tolerated_items

        if self.difference:
            return report_items(self.difference, self.golden)
        if self.old_clip:
            return tolerated_items(self.old_clip, self.clip, tolerance, self.golden)
        title = f"{self.golden}, renamed from {self.old_name}" if self.old_name else self.golden
        return lone_items(self.clip, title, self.kind, summary=self.damage)


@contextmanager
def changes_since(ref: str, paths: Sequence[Path], tolerance: Tolerance) -> Iterator[list[Change]]:
    """Yield a list of the changes to goldens since `ref`, in `paths` or the whole working tree.

    The changes' clips can be read only until the `with` block ends.
    """
    revision = Revision.find(ref, Path.cwd())
    # After a failure a copy may still be open, and then Windows cannot remove it.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        old, new = {}, {}
        for number, (file, blob) in enumerate(_files_to_compare(revision, paths)):
            if blob:
                old[file] = Path(scratch, f"{number}.old")
                old[file].write_bytes(revision.read(file, blob))
            if (now := revision.top / file).is_file() and not now.is_symlink():
                new[file] = now
        yield list(_changes(ref, old, new, tolerance))


def _files_to_compare(revision: Revision, paths: Sequence[Path]) -> list[tuple[str, str | None]]:
    """Return the name and old blob of each changed golden under `paths`.

    A changed file that `paths` names directly is included even if it is not a golden.
    """
    touched = {PurePosixPath(file): blob for file, blob in revision.touched_files().items()}
    places = [_path_in_repository(path, revision.top) for path in paths]
    for path, place in zip(paths, places, strict=True):
        if not (path.exists() or any(file.is_relative_to(place) for file in touched)):
            raise Error(f"{path}: there is no such file or folder, here or at {revision.name}")
        if path.is_file() and path.suffix == ".py":
            raise Error(f"{path}: name its goldens' folder, {path.parent / FOLDER / path.stem}")
    folders = places or [PurePosixPath()]
    return [
        (str(file), touched[file])
        for file in sorted(touched)
        if file in places or (is_golden_path(file) and any(map(file.is_relative_to, folders)))
    ]


def _path_in_repository(path: Path, top: Path) -> PurePosixPath:
    """Return a path relative to the top of the working tree, or raise Error if it is outside."""
    full = path.resolve()
    owner = next((folder for folder in (full, *full.parents) if (folder / ".git").exists()), top)
    if owner != top or not full.is_relative_to(top):
        raise Error(f"{path}: it is not part of the repository at {top}")
    return PurePosixPath(full.relative_to(top).as_posix())


def _changes(
    ref: str, old: dict[str, Path], new: dict[str, Path], tolerance: Tolerance
) -> Iterator[Change]:
    def change_of(file: str, renamed_from: str | None) -> Change:
        was = read_stored(old[file]) if file in old else None
        now = read_stored(new[file]) if file in new else None
        if was and now:
            if difference := compare(was, now, tolerance):
                return Change("changed", file, now, difference)
            return Change("tolerated", file, now, old_clip=was)
        clip = was or now or _NO_PICTURE
        deque(clip.stills(), maxlen=0)  # To find any damage now.
        kind: Any = "removed" if was else "renamed" if renamed_from else "added"
        return Change(kind, file, clip, old_name=renamed_from)

    for file, renamed_from in _files_and_old_names(old, new):
        try:
            yield change_of(file, renamed_from)
        except Error as error:
            damage = str(error)
            for copies, name in (
                (old, f"{ref}:{file}"),
                (new, file),
            ):  # A copy's path would not help.
                damage = damage.replace(str(copies[file]), name) if file in copies else damage
            yield Change("damaged", file, _NO_PICTURE, damage=damage)


def _files_and_old_names(
    old: dict[str, Path], new: dict[str, Path]
) -> Iterator[tuple[str, str | None]]:
    """Yield each file that was changed, added or removed, and its old name if it was renamed."""
    gone = [file for file in old if file not in new]
    yield from ((f, None) for f in new if f in old and not _same_bytes(old[f], new[f]))
    # Git's own search for renames would miss the files that it does not track yet.
    for file in (file for file in new if file not in old):
        if was := next((other for other in gone if _same_bytes(old[other], new[file])), None):
            gone.remove(was)
        yield file, was
    yield from ((file, None) for file in gone)


def _same_bytes(one: Path, other: Path) -> bool:
    return filecmp.cmp(one, other, shallow=False)
