"""Reading input, and writing so that a failure leaves the old file whole and no litter."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from . import limits
from .errors import Error

PathLike: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = Path("-")


def as_path(path: PathLike) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises on "~nobody")


def input_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_text(path: Path) -> str:
    with open(0, "rb", closefd=False) if path == STANDARD_INPUT else path.open("rb") as file:
        data = file.read(limits.TEXT_BYTES + 1)
    if path.suffix.lower() == ".gz" and data.startswith(b"\x1f\x8b"):  # A browser may unpack one.
        data = _unpacked(path)
    if len(data) > limits.TEXT_BYTES:
        raise Error(f"{input_name(path)}: past the limit of {limits.TEXT_BYTES >> 20} MiB of text")
    # JSON's rule for telling UTF-8, -16 and -32 apart suits any text that starts in ASCII.
    text = data.decode(json.detect_encoding(data), errors="replace")
    if control := re.search(r"[\x00-\x08]", text):
        lines = text[: control.end()].splitlines()
        place = f"line {len(lines)}, column {len(lines[-1])}"
        raise Error(
            f"{input_name(path)}: {place}: byte {ord(control[0])} marks a binary file, not text"
        )
    return text


def _unpacked(path: Path) -> bytes:
    import gzip
    import zlib

    try:
        with gzip.open(path) as file:
            data = file.read(limits.TEXT_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Error(f"{path}: not a whole gzip file ({error})") from None
    if max(map(data.count, b"\r\n\f\x1b")) > limits.PACKED_LINES:
        raise Error(f"{path}: past the limit of {limits.PACKED_LINES:,} lines for a gzip file")
    return data


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A hidden scratch folder inside `folder`. Folders made for it go again if the block fails."""
    if folder.exists() and not folder.is_dir():
        raise Error(f"{folder}: is a file, not a folder")
    made = [parent for parent in (folder, *folder.parents) if not parent.exists()]
    scratch = folder / f".gridreel-{os.urandom(6).hex()}"
    try:
        scratch.mkdir(parents=True)
        yield scratch
        made = []
    finally:
        if scratch.is_dir():
            for draft in scratch.iterdir():
                draft.unlink()
        for empty in (scratch, *made):
            with suppress(OSError):
                empty.rmdir()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` when the block succeeds."""
    target = path.resolve() if path.is_symlink() else path
    if target.exists() and not target.is_file():
        raise Error(f"{path}: exists, and is not an ordinary file")
    with blaming(path), drafting(target.parent) as scratch:
        draft = scratch / f"draft{path.suffix.lower()}"
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Makes a system error name the path that the user gave, instead of a draft."""
    try:
        yield
    except OSError as error:
        if error.errno is not None:
            error.filename, error.filename2 = str(path), None
        raise


def size_text(size: float) -> str:
    if size < 1000:
        return f"{size:.0f} bytes"
    return f"{size / 1e3:.0f} kB" if size < 999_500 else f"{size / 1e6:.2f} MB"
