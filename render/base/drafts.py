"""Writing so that a failure or an interruption leaves the old files whole, and no litter."""

import errno
import os
import re
import signal
import stat
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from .errors import Error

_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
STOP_SIGNALS = [stop for stop in signal.Signals if stop.name in _STOPS]
_SCRATCH = ".gridreel-"
_SCRATCH_PATTERN = _SCRATCH + "[0-9a-f]" * 12
_SECONDS_TO_CLAIM = 60
_SECONDS_TO_LET_GO = 2  # A virus scanner or a preview holds a file only for a moment.


class Drafts:
    """Files that are written out of sight, and take their places together if the block succeeds."""

    def __init__(self, spared: Iterable[Path] = ()) -> None:
        self._spared = [path for path in spared if path.exists()]
        self._scratch: dict[Path, Path] = {}  # A hidden folder in each real one.
        self._made: list[Path] = []
        self._stale: list[Path] = []
        self._files, self._claims = ExitStack(), ExitStack()

    def of(self, path: Path) -> Path:
        """Where to write what will become `path`."""
        with blaming(path):
            _check_name(path)
            self._check_is_no_input(path)
            _check_replaceable(path)
            target = Path(os.path.realpath(path))
            draft = self._scratch_in(target.parent) / target.name
            try:
                draft.open("xb").close()  # An interrupted `touch` would leave it open.
            except FileExistsError:
                raise Error(f"{path}: two outputs would be this one file") from None
        return draft

    def open(self, draft: Path) -> BinaryIO:
        """It is closed at the end, if not before: Windows cannot remove a file that is open."""
        with _uninterrupted():
            return self._files.enter_context(draft.open("wb"))

    def discard(self, path: Path) -> None:
        """Drops its draft, and leaves the path as it is."""
        target = Path(os.path.realpath(path))
        (self._scratch[target.parent] / target.name).unlink()

    def remove(self, path: Path) -> None:
        """Has that file go when the drafts arrive."""
        self._check_is_no_input(path)
        _check_replaceable(path)
        self._stale.append(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with _uninterrupted():
            try:
                with suppress(OSError):  # After a failure, flushing would only fail again.
                    self._files.close()
                if failure is None:
                    self._move_into_place()
            finally:
                for scratch in self._scratch.values():
                    _remove(scratch)
                self._claims.close()
                for folder in reversed(self._made):
                    with suppress(OSError):  # It is not empty.
                        folder.rmdir()

    def _check_is_no_input(self, path: Path) -> None:
        if path.exists() and any(map(path.samefile, self._spared)):
            raise Error(f"{path}: the output would replace the input")

    def _scratch_in(self, folder: Path) -> Path:
        if folder not in self._scratch:
            self._made += [made for made in [*folder.parents[::-1], folder] if not made.exists()]
            _remove_abandoned(folder)
            self._scratch[folder] = scratch = folder / f"{_SCRATCH}{os.urandom(6).hex()}"
            scratch.mkdir(parents=True)
            with _uninterrupted():
                self._claims.enter_context(_claim(scratch))
        return self._scratch[folder]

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


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` when the block succeeds."""
    with Drafts() as drafts, blaming(path):
        yield drafts.of(path)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        blame(error, path)
        raise


def blame(error: OSError, path: Path) -> None:
    """Makes a system error name the path that the user gave, instead of a draft."""
    if error.errno is not None:
        error.filename, error.filename2 = str(path), None


def _check_name(path: Path) -> None:
    """Windows would take what follows a colon for a hidden stream, and leave an empty file."""
    name = str(path).removeprefix(path.drive)
    if sys.platform == "win32" and (barred := re.search(r'[<>:"|?*]', name)):
        raise Error(f"{path}: a name cannot hold {barred[0]} on Windows")


def _check_replaceable(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):  # Windows does not tell the two apart.
        nearest = next((parent for parent in path.parents if parent.exists()), None)
        if nearest and not nearest.is_dir():
            raise Error(f"{nearest}: is a file, not a folder") from None
        return
    if not stat.S_ISREG(mode):
        raise Error(f"{path}: exists, and is not an ordinary file")
    # A rename needs no leave from the file that it replaces, and root needs none at all.
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "It is read-only", str(path))


def _wait_until_closed(path: Path) -> None:
    """Windows neither moves nor replaces an open file, and would not even rename it to itself."""
    deadline = time.monotonic() + _SECONDS_TO_LET_GO
    while path.exists():
        with suppress(PermissionError):
            path.rename(path)
            return
        if time.monotonic() > deadline:
            raise Error(f"{path}: cannot be replaced; close any program that has it open")
        time.sleep(0.05)


@contextmanager
def _claim(scratch: Path) -> Iterator[bool]:
    """Whether we hold its lock, which the system releases even if its holder is killed."""
    with ExitStack() as held:
        is_ours = False
        with suppress(OSError):
            if sys.platform == "win32":  # There the lock is a file that goes when it is closed.
                lock = os.open(f"{scratch}.lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
                held.callback(os.close, lock)
                is_ours = scratch.resolve() == scratch  # A link is not ours to empty.
            else:
                import fcntl

                held.callback(os.close, lock := os.open(scratch, os.O_RDONLY | os.O_NOFOLLOW))
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_ours = True
        yield is_ours


def _remove_abandoned(folder: Path) -> None:
    for scratch in folder.glob(_SCRATCH_PATTERN):
        with suppress(OSError):
            # One that is new and empty may be just about to be claimed.
            if any(scratch.iterdir()) or time.time() - scratch.stat().st_mtime > _SECONDS_TO_CLAIM:
                with _claim(scratch) as is_abandoned:
                    if is_abandoned:
                        _remove(scratch)


def _remove(scratch: Path) -> None:
    with suppress(OSError):
        for draft in scratch.iterdir():
            draft.unlink()
        scratch.rmdir()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts off Ctrl-C and its like until the block has ended."""
    arrived: list[int] = []
    on_main_thread = threading.current_thread() is threading.main_thread()  # Others get none.
    try:
        with ExitStack() as restoring:
            for stop in STOP_SIGNALS:
                if on_main_thread and signal.getsignal(stop) not in (None, signal.SIG_IGN):
                    handler = signal.signal(stop, lambda number, _: arrived.append(number))
                    restoring.callback(signal.signal, stop, handler)
            yield
    finally:
        if arrived:
            signal.raise_signal(arrived[0])
