"""Paths, text input and sizes."""

import errno
import json
import os
import re
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from io import BufferedReader
from pathlib import Path
from typing import TypeAlias

from . import limits
from .errors import Error

PathLike: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = Path("-")
# It is given all that has been read of an input, whenever more has come.
input_watcher = ContextVar[Callable[[bytearray], None] | None]("input_watcher", default=None)


def as_path(path: PathLike) -> Path:
    """Return a Path with any leading `~` expanded."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises on "~nobody")


def input_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def pngs_in(folder: Path) -> list[Path]:
    """Return the files that are read when that folder is an input."""
    return [p for p in folder.iterdir() if p.suffix.lower() == ".png" and p.name[0] != "."]


def short_names(paths: Sequence[Path], *, with_file_name: bool = False) -> list[str]:
    """Name each path by the fewest parts that distinguish it, so as to reveal no more of it.

    `/home/sam/r1/out.txt` and `/home/sam/r2/out.txt` become `r1` and `r2`.
    """
    whole = [_with_home_hidden(path) for path in paths]
    folders = _without_shared_start([path.parent.parts[bool(path.anchor) :] for path in whole])
    # A file's name is cut to its stem, unless two files differ in nothing but their suffixes.
    needs_suffix = len({(path.parent, path.stem) for path in whole}) < len(set(whole))
    files = [path.name if with_file_name or needs_suffix else path.stem for path in whole]
    names = files if with_file_name or len(set(files)) > 1 else [""] * len(files)
    for depth in range(1, max(map(len, folders)) + 1):
        outer = (parts[-depth] if depth <= len(parts) else "" for parts in folders)
        longer = ["/".join(filter(None, pair)) for pair in zip(outer, names, strict=True)]
        if len(set(longer)) > len(set(names)):
            names = longer
    return [name or file for name, file in zip(names, files, strict=True)]


def _without_shared_start(folders: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    while all(folders) and len({parts[0] for parts in folders}) == 1:
        folders = [parts[1:] for parts in folders]
    return folders


def _with_home_hidden(path: Path) -> Path:
    whole, home = Path(os.path.abspath(path)), as_path("~")  # noqa: PTH100 (links keep their names)
    return "~" / whole.relative_to(home) if whole.is_relative_to(home) else whole


def _read_as_it_comes(file: BufferedReader) -> bytes:
    """Return a file's bytes, or one more than the limit."""
    data, watcher = bytearray(), input_watcher.get()
    while chunk := file.read1(min(1 << 20, limits.TEXT_BYTES + 1 - len(data))):
        data += chunk
        if watcher:
            watcher(data)
    return bytes(data)


def read_text(path: Path) -> str:
    """Return the text of a file, a gzip file or standard input, unless it is binary or too big."""
    if path != STANDARD_INPUT and path.is_dir():  # Windows would say that permission is denied.
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    with open(0, "rb", closefd=False) if path == STANDARD_INPUT else path.open("rb") as file:
        data = _read_as_it_comes(file)
    if path.suffix.lower() == ".gz" and data.startswith(b"\x1f\x8b"):  # A browser may unpack one.
        data = _read_gzip(path)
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


def _read_gzip(path: Path) -> bytes:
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


def size_text(size: float) -> str:
    """Format a number of bytes for people, such as "12 kB"."""
    if size < 1000:
        return f"{size:.0f} bytes"
    return f"{size / 1e3:.0f} kB" if size < 999_500 else f"{size / 1e6:.2f} MB"
