"""Lock files that leave nothing behind, and that a killed process does not keep."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Hold the lock file at `path`.

    Raises BlockingIOError if someone else holds it, and another OSError where locks do not work.
    """
    if sys.platform == "win32":
        # Windows cannot delete a file that is open, so whoever has it open holds the lock.
        try:
            path.unlink(missing_ok=True)
            file = os.open(path, os.O_CREAT | os.O_EXCL)
        except (PermissionError, FileExistsError):
            raise BlockingIOError from None
        try:
            yield
        finally:
            os.close(file)
            with suppress(OSError):
                path.unlink()
    else:
        import fcntl

        file = os.open(path, os.O_CREAT | os.O_RDWR | os.O_NOFOLLOW, 0o666)
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not os.fstat(file).st_nlink:  # Its last holder deleted it after we opened it.
                raise BlockingIOError
            try:
                yield
            finally:
                path.unlink(missing_ok=True)
        finally:
            os.close(file)
