"""Writing files so that a failure or an interruption leaves the old ones whole, and no others."""

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from .errors import Error, note
from .files import pngs_in
from .interrupts import uninterrupted
from .locks import lock

_PREFIX = ".gridreel-"
_SCRATCH_PATTERN = _PREFIX + "[0-9a-f]" * 12
_SECONDS_TO_LET_GO = 2  # A virus scanner or a preview holds a file only for a moment.
_SECONDS_FOR_ANOTHER_RUN = 300  # It may have 100,000 files to move into place.
_SECONDS_BETWEEN_TRIES = 0.05


class Drafts:
    """Temporary files, which all move to their real paths if the `with` block succeeds.

    They never replace or remove one of `inputs`, nor add a picture to an input that is a folder.
    """

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        present = [path for path in inputs if path.exists()]
        self._input_folders = [path for path in present if path.is_dir()]
        pictures = (path for folder in self._input_folders for path in pngs_in(folder))
        self._inputs = {_identity(path) for path in (*present, *pictures) if path.exists()}
        inside = (path for path in present if path.parent in self._input_folders)
        self._suffixes_read = {".png", *(path.suffix.lower() for path in inside)}
        self._scratch: dict[Path, Path] = {}  # A hidden folder in each real one.
        self._made: list[Path] = []
        self._stale: list[Path] = []
        self._last_checks: list[tuple[Path, Callable[[], None]]] = []
        self._files, self._locks = ExitStack(), ExitStack()

    def of(self, path: Path) -> Path:
        """Create an empty draft that will become `path`, and return the draft's path."""
        with blaming(path):
            _check_name(path)
            self._check_leaves_inputs_alone(path)
            _check_replaceable(path)
            target = Path(os.path.realpath(path))
            draft = self._scratch_in(target.parent) / target.name
            try:
                draft.open("xb").close()  # An interrupted `touch` would leave it open.
            except FileExistsError:
                raise Error(f"{path}: two outputs would be this one file") from None
        return draft

    def open(self, draft: Path) -> BinaryIO:
        """Open a draft until the block ends. It is closed then, or Windows could not remove it."""
        with uninterrupted():
            return self._files.enter_context(draft.open("wb"))

    def find(self, path: Path) -> Path:
        """Return the draft that `of` made for `path`. Deleting the draft leaves `path` as it is."""
        target = Path(os.path.realpath(path))
        return self._scratch[target.parent] / target.name

    def remove(self, path: Path) -> None:
        """Mark a file to be removed when the drafts move into place."""
        self._check_leaves_inputs_alone(path)
        _check_replaceable(path)
        self._stale.append(path)

    def before_moving(self, folder: Path, check: Callable[[], None]) -> None:
        """Call `check` just before the drafts move, when no other run can change that folder."""
        self._last_checks.append((folder, check))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self._lock_and_check()
                with uninterrupted():
                    self._files.close()
                    self._move_into_place()
        finally:
            with uninterrupted():
                self._clean_up()

    def _check_leaves_inputs_alone(self, path: Path) -> None:
        real = Path(os.path.realpath(path))
        if real.exists() and _identity(real) in self._inputs:
            raise Error(f"{path}: the output would replace the input")
        folder = Path(os.path.realpath(path.parent))
        would_be_read = path.suffix.lower() in self._suffixes_read and folder.exists()
        if would_be_read and any(map(folder.samefile, self._input_folders)):
            raise Error(f"{path}: the next run would read this as input; write it elsewhere")

    def _scratch_in(self, folder: Path) -> Path:
        """Return the hidden folder that holds a folder's drafts, creating both if needed."""
        if folder not in self._scratch:
            self._made += [made for made in [*folder.parents[::-1], folder] if not made.exists()]
            folder.mkdir(parents=True, exist_ok=True)
            _remove_abandoned(folder)
            self._scratch[folder] = scratch = folder / f"{_PREFIX}{os.urandom(6).hex()}"
            with uninterrupted(), suppress(OSError):  # Tells other runs that this one is alive.
                self._locks.enter_context(lock(scratch.with_suffix(".lock")))
            scratch.mkdir()
        return self._scratch[folder]

    def _lock_and_check(self) -> None:
        # Every run locks in the same order, so that no two wait for each other.
        for real in sorted({os.path.realpath(folder) for folder, _ in self._last_checks}):
            self._wait_for_lock(Path(real, f"{_PREFIX}lock"))
        for folder, check in self._last_checks:
            with blaming(folder):
                check()

    def _wait_for_lock(self, path: Path) -> None:
        deadline = time.monotonic() + _SECONDS_FOR_ANOTHER_RUN
        with suppress(OSError):  # Some network drives have no locks.
            while True:
                with uninterrupted(), suppress(BlockingIOError):
                    return self._locks.enter_context(lock(path))
                if time.monotonic() > deadline:
                    raise Error(f"{path.parent}: another run is still writing there; end it first")
                time.sleep(_SECONDS_BETWEEN_TRIES)

    def _move_into_place(self) -> None:
        moves = {
            draft: folder / draft.name
            for folder, scratch in self._scratch.items()
            for draft in scratch.iterdir()
        }
        if sys.platform == "win32":
            for path in (*moves, *moves.values(), *self._stale):
                _wait_until_closed(path)
        for draft, target in moves.items():
            with blaming(target):
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                draft.replace(target)
        for path in self._stale:
            path.unlink(missing_ok=True)

    def _clean_up(self) -> None:
        with suppress(OSError):  # After a failure, flushing would only fail again.
            self._files.close()
        for scratch in self._scratch.values():
            _remove(scratch)
        self._locks.close()
        for folder in reversed(self._made):
            with suppress(OSError):  # It is not empty.
                folder.rmdir()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` when the block succeeds."""
    with Drafts() as drafts, blaming(path):
        yield drafts.of(path)


def not_ours(path: Path, other_way: str) -> Error:
    """Return the error for a user's file that has the name of one of our outputs."""
    return Error(
        f"{path}: gridreel did not write this, or it has been changed since, so it will not be"
        f" replaced; move it away, or {other_way}"
    )


def note_left(paths: list[Path], why: str) -> None:
    """Tell the user of any files that look like our old output, but were not removed."""
    if paths:
        more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
        note(f"left {paths[0]}{more} in place: {why}")


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Make any OSError raised in the block name `path` as its file."""
    try:
        yield
    except OSError as error:
        blame(error, path)
        raise


def blame(error: OSError, path: Path) -> None:
    """Make an OSError name the path that the user gave, instead of a draft."""
    if error.errno is not None:
        error.filename, error.filename2 = str(path), None


def _identity(path: Path) -> tuple[int, int]:
    """Return a file's device and inode, which are the same under any link or spelling."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _check_name(path: Path) -> None:
    # Windows would take what follows a colon for a hidden stream, and leave an empty file.
    name = str(path).removeprefix(path.drive)
    if sys.platform == "win32" and (barred := re.search(r'[<>:"|?*]', name)):
        raise Error(f"{path}: a name cannot hold {barred[0]} on Windows")


def _check_replaceable(path: Path) -> None:
    """Raise an error unless `path` is a writable ordinary file, or could be created."""
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):  # Windows does not tell the two apart.
        nearest = next((parent for parent in path.parents if parent.exists()), None)
        if nearest and not nearest.is_dir():
            raise Error(f"{nearest}: is a file, not a folder") from None
        return
    if not stat.S_ISREG(mode):
        raise Error(f"{path}: exists, and is not an ordinary file")
    # rename() ignores the target's permissions, and so does root.
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "It is read-only", str(path))


def _wait_until_closed(path: Path) -> None:
    """Wait until Windows can rename the file to itself, which it cannot while it is open."""
    deadline = time.monotonic() + _SECONDS_TO_LET_GO
    while path.exists():
        with suppress(PermissionError):
            path.rename(path)
            return
        if time.monotonic() > deadline:
            raise Error(f"{path}: cannot be replaced; close any program that has it open")
        time.sleep(_SECONDS_BETWEEN_TRIES)


def _remove_abandoned(folder: Path) -> None:
    """Remove the drafts of runs that were killed, which no longer hold their locks."""
    for scratch in folder.glob(_SCRATCH_PATTERN):
        with suppress(OSError), lock(scratch.with_suffix(".lock")):
            if scratch.resolve() == scratch:  # A link is not ours to empty.
                _remove(scratch)


def _remove(scratch: Path) -> None:
    with suppress(OSError):
        for draft in scratch.iterdir():
            draft.unlink()
        scratch.rmdir()
