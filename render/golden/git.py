"""Asking git what a working tree held earlier."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from ..base.errors import Error


class Revision(NamedTuple):
    """A git revision. File names are relative to the top of the working tree, with slashes."""

    name: str  # As the user wrote it.
    top: Path
    tree: str  # A hash, which git cannot take for an option or a file.

    @classmethod
    def find(cls, name: str, folder: Path) -> Self:
        """Look up a revision in the repository around `folder`. "main..." is where we left main."""
        top = Path(_line(folder, "rev-parse", "--show-toplevel")).resolve()
        with suppress(Error):
            other, is_fork, own = name.partition("...")
            found = _line(top, "rev-parse", "--verify", "--end-of-options", other or name)
            if is_fork:
                own = _line(top, "rev-parse", "--verify", "--end-of-options", own or "HEAD")
                found = _line(top, "merge-base", found, own)
            if not found.startswith("^"):  # A leading ^ excludes a commit instead of naming it.
                return cls(name, top, _line(top, "rev-parse", "--verify", f"{found}^{{tree}}"))
        message = f"git knows no commit named {name!r}"
        if _line(top, "rev-parse", "--is-shallow-repository") == "true":
            message += "; this clone is shallow, so fetch it or run git fetch --unshallow"
        raise Error(message)

    def touched_files(self) -> dict[str, str | None]:
        """Map each file that differs from this revision to its old blob's hash, or to None."""
        untracked = _fields(self.top, "ls-files", "-z", "--others", "--exclude-standard")
        touched: dict[str, str | None] = dict.fromkeys(untracked)
        fields = _fields(
            self.top, "diff", "-z", "--raw", "--no-abbrev", "--no-renames", self.tree, "--"
        )
        for facts, file in zip(fields[::2], fields[1::2], strict=True):
            mode, _, blob, *_ = facts.removeprefix(":").split()
            touched[file] = blob if mode.startswith("100") else None  # Not a link or submodule.
        return touched

    def read(self, file: str, blob: str) -> bytes:
        """Return a blob as a checkout would write it, using Git LFS if it is set up."""
        return _git(self.top, "cat-file", "--filters", f"--path={file}", blob)


def _line(folder: Path, *words: str) -> str:
    """Run git and return its one line of output."""
    return os.fsdecode(_git(folder, *words)).removesuffix("\n")


def _fields(folder: Path, *words: str) -> list[str]:
    """Run git and return the NUL-separated fields of its output."""
    return os.fsdecode(_git(folder, *words)).split("\0")[:-1]


def _git(folder: Path, *words: str) -> bytes:
    try:
        done = subprocess.run(["git", *words], cwd=folder, capture_output=True, check=False)
    except FileNotFoundError:
        raise Error("git is not installed, or not on the PATH") from None
    if done.returncode:
        complaint = " ".join(done.stderr.decode(errors="replace").split())
        raise Error(f"git: {complaint.removeprefix('fatal: ')}")
    return done.stdout
