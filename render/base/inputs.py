"""Opening an input, which may be a pipe or packed with gzip, and reading its text."""

import errno
import json
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property
from io import BufferedIOBase, BufferedReader, RawIOBase
from pathlib import Path
from typing import IO, Any

from . import limits
from .errors import Error
from .files import STANDARD_INPUT, input_name

_START_BYTES, _CHUNK_BYTES = 512, 2**20
# It is given all that has been read of an input, whenever more has come.
input_watcher = ContextVar[Callable[[bytearray], None] | None]("input_watcher", default=None)


class Input:
    """A file or standard input that is being read, unpacked if it was packed with gzip."""

    def __init__(self, path: Path, file: BufferedIOBase, held: ExitStack) -> None:
        self.path, self.name, self._held = path, input_name(path), held
        self.start = file.read(16) + file.read1(_START_BYTES)  # A slow pipe is not waited for.
        self.is_packed = self.start.startswith(b"\x1f\x8b")
        self._is_on_disk = path != STANDARD_INPUT and file.seekable() and not self.is_packed
        self.stream: BufferedReader[Any] = BufferedReader(_Rejoined(self.start, file, self.name))
        if self.is_packed:
            import gzip

            unpacked = held.enter_context(gzip.GzipFile(fileobj=self.stream))
            self.stream = BufferedReader(_Rejoined(b"", unpacked, self.name))
            self.start = self.stream.read(_START_BYTES)
            self.stream = BufferedReader(_Rejoined(self.start, self.stream, self.name))

    @cached_property
    def on_disk(self) -> Path:
        """The path of a file with its contents, which for a pipe is a temporary copy."""
        return self.path if self._is_on_disk else self.copied(self.stream)

    def copied(self, stream: IO[bytes]) -> Path:
        """Copy a stream to a temporary file, which lasts as long as this input is open."""
        from tempfile import TemporaryDirectory

        folder = self._held.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        with Path(folder, "copy").open("wb") as copy:
            while chunk := stream.read(_CHUNK_BYTES):
                if copy.tell() + len(chunk) > limits.UNPACKED_BYTES:
                    most = limits.UNPACKED_BYTES >> 30
                    raise Error(f"{self.name}: past the limit of {most} GiB; name a plain file")
                copy.write(chunk)
        return Path(copy.name)

    def text(self) -> str:
        """Return all its text, unless it is binary or too big."""
        data, watcher = bytearray(), input_watcher.get()
        while chunk := self.stream.read1(min(_CHUNK_BYTES, limits.TEXT_BYTES + 1 - len(data))):
            data += chunk
            if watcher:
                watcher(data)
        if len(data) > limits.TEXT_BYTES:
            raise Error(f"{self.name}: past the limit of {limits.TEXT_BYTES >> 20} MiB of text")
        if self.is_packed and max(map(data.count, b"\r\n\f\x1b")) > limits.PACKED_LINES:
            most = f"{limits.PACKED_LINES:,} lines"
            raise Error(f"{self.name}: past the limit of {most} for a gzip file")
        # JSON's rule for telling UTF-8, -16 and -32 apart suits any text that starts in ASCII.
        text = data.decode(json.detect_encoding(data), errors="replace")
        # A terminal's codes include the bell and the backspace.
        if control := re.search(r"[\x00-\x06]" if "\x1b" in text else r"[\x00-\x08]", text):
            lines = text[: control.end()].splitlines()
            place = f"line {len(lines)}, column {len(lines[-1])}"
            raise Error(
                f"{self.name}: {place}: byte {ord(control[0])} marks a binary file, not text"
            )
        return text


class _Rejoined(RawIOBase):
    """The bytes that were read from a stream, and then the rest of it, since a pipe cannot seek."""

    def __init__(self, start: bytes, rest: BufferedIOBase, name: str) -> None:
        self._start, self._rest, self._name = start, rest, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._start[: len(buffer)] or self._rest.read1(len(buffer))
        except (OSError, EOFError, zlib.error) as error:
            if getattr(error, "errno", None):
                raise
            raise Error(f"{self._name}: not a whole gzip file ({error})") from None
        buffer[: len(data)], self._start = data, self._start[len(data) :]
        return len(data)


@contextmanager
def opened(path: Path) -> Iterator[Input]:
    """Open a file, or standard input, to be read."""
    if path != STANDARD_INPUT and path.is_dir():  # Windows would say that permission is denied.
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    is_piped = path == STANDARD_INPUT
    with open(0, "rb", closefd=False) if is_piped else path.open("rb") as file, ExitStack() as held:
        yield Input(path, file, held)


def read_text(path: Path) -> str:
    with opened(path) as source:
        return source.text()
