"""Animated PNG, as a stream of changed rectangles."""

import itertools
import struct
from collections.abc import Callable, Sequence
from pathlib import Path

from ..base.drafts import Drafts
from ..base.png_chunks import chunk
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import Part
from . import png
from .encoder import Encoder
from .patches import Patch, Patcher
from .transparency import has_few_colors
from .writer import FileWriter

_MOST_PIXELS_FOR_ONE_THREAD = 10_000


class Frames:
    """The APNG chunks after the header and palette.

    `encode` returns a patch's compressed pixels, and whether they are blended with those beneath.
    """

    def __init__(
        self,
        write: Callable[[bytes], object],
        encode: Callable[[Patch], tuple[bytes, bool]],
        size: tuple[int, int],
        count: int,
        plays: int | None,
        is_packed: bool = False,
    ) -> None:
        # Where pixels share bytes, ffmpeg misplaces a frame that does not start at the left edge.
        self._patcher = Patcher(from_left_edge=is_packed)
        self._write, self._sequence = write, itertools.count()
        self._encoder: Encoder[Patch, tuple[Patch, bytes, bool]] = Encoder(
            lambda patch: (patch, *encode(patch)), self._deliver, size
        )
        self.stop = self._encoder.stop
        write(chunk(b"acTL", struct.pack(">II", count, plays or 0)))

    def add(self, parts: Sequence[Part], milliseconds: int) -> None:
        patch = self._patcher.cut(parts, milliseconds)
        self._encoder.add(patch, patch.box.height * patch.box.width > _MOST_PIXELS_FOR_ONE_THREAD)

    def close(self) -> None:
        self._encoder.finish()
        self._write(chunk(b"IEND"))

    def _deliver(self, encoded: tuple[Patch, bytes, bool]) -> None:
        patch, data, blends = encoded
        place = struct.pack(">5I", next(self._sequence), *patch.size, patch.box.left, patch.box.top)
        manner = struct.pack(">HHBB", *_delay(patch.milliseconds), 0, blends)
        self._write(chunk(b"fcTL", place + manner))
        if patch.beneath:
            self._write(chunk(b"fdAT", struct.pack(">I", next(self._sequence)) + data))
        else:
            self._write(chunk(b"IDAT", data))


class Apng(FileWriter):
    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        stored = png.Format(figure.palette, wants_transparency=figure.pictures > 1)
        self._write(stored.head(self.size))
        self._frames = Frames(
            self._write,
            stored.encode,
            self.size,
            figure.pictures,
            figure.plays,
            has_few_colors(figure.palette),
        )
        self._held.callback(self._frames.stop)

    def add(self, picture: Picture) -> None:
        self._frames.add(picture.parts, int(picture.milliseconds))

    def close(self) -> None:
        self._frames.close()
        self._file.close()


WRITER = Apng


def _delay(milliseconds: int) -> tuple[int, int]:
    """Return a delay in seconds as a numerator and a denominator that each fit in 16 bits."""
    return (milliseconds, 1000) if milliseconds < 2**16 else (milliseconds // 10, 100)
