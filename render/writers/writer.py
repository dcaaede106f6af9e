"""What every format's writer is: a sink that fills drafts."""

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
    """Leaving its `with` block ends its threads and programs, whether or not it was closed."""

    wants_detail = False
    needs_font = True  # Whether it shows words as pixels.
    repeats_plays = False  # Whether a number of plays is written out instead of noted.
    doubles_odd_scales = False
    flashes = False  # It is told, before it is closed, if its pictures fail the flash check.
    is_exact = True  # Once it is closed: false if it had to quantise the colours.
    enough = math.inf  # In a size trial, it may stop once it has written more than this.

    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        self.figure, self.size = figure, figure.size
        self.written = 0  # Bytes so far: never more than the whole, and exact once it is closed.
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
        encoder = Encoder(encode, deliver, self.size)
        self._held.callback(encoder.stop)
        return encoder


class FileWriter(Writer):
    """For a format that is one stream of bytes, with GIF's timing."""

    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        if figure.is_too_fast_for_a_gif:
            raise Error(f"{path}: {TOO_FAST}")
        self._file = drafts.open(drafts.of(path))

    def _write(self, data: bytes) -> None:
        self.written += self._file.write(data)
