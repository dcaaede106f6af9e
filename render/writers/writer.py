"""The base classes of the writers, which receive pictures and write them to draft files."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self, TypeVar

from ..base.drafts import Drafts
from ..base.errors import Error
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..options.values import TOO_FAST
from .encoder import Encoder

T = TypeVar("T")


class Writer(ABC):
    """Writes one animation in one format.

    Leaving its `with` block stops its threads and subprocesses, whether or not it was closed.
    """

    wants_detail = False
    needs_font = True  # Whether it draws text as pixels.
    repeats_plays = False  # Whether it writes every play in full, instead of a loop count.
    doubles_odd_scales = False
    flashes = False  # Set before it is closed, if its pictures fail the flash check.
    is_exact = True  # Once it is closed: false if it had to quantise the colours.
    enough = math.inf  # When only measuring size, it may stop after more than this many bytes.

    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        self.figure, self.size = figure, figure.size
        self.written = 0  # Bytes so far: at most the final size, and exact once it is closed.
        self._held = ExitStack()

    @abstractmethod
    def add(self, picture: Picture) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # After a failure, flushing would only fail again.
            self._held.close()

    def _encoder(
        self, encode: Callable[[T], bytes], deliver: Callable[[bytes], None]
    ) -> Encoder[T, bytes]:
        """Return a threaded encoder that stops when this writer's `with` block ends."""
        encoder = Encoder(encode, deliver, self.size)
        self._held.callback(encoder.stop)
        return encoder


class FileWriter(Writer):
    """A writer for a format that is one stream of bytes and has GIF's timing."""

    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        if figure.is_too_fast_for_a_gif:
            raise Error(f"{path}: {TOO_FAST}")
        self._file = drafts.open(drafts.of(path))

    def _write(self, data: bytes) -> None:
        self.written += self._file.write(data)
