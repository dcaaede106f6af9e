"""Animated PNG, as a stream of changed rectangles."""

import itertools
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..base.png_chunks import chunk
from ..model.picture import Picture
from ..pipeline import Reel
from . import png
from .changes import Patch, patches
from .threads import encoded


class Part(NamedTuple):
    """A rectangle that replaces what is beneath it."""

    left: int
    top: int
    size: tuple[int, int]
    milliseconds: int
    data: bytes


def write(reel: Reel, pictures: Iterable[Picture], path: Path) -> None:
    size, depth = reel.camera.size, png.bit_depth(reel.palette)

    def encode(patch: Patch) -> Part:
        data = png.image_data(patch.bands, depth)
        return Part(patch.left, patch.top, patch.size, patch.milliseconds, data)

    with path.open("wb") as file:
        file.write(png.header(size, depth) + chunk(b"PLTE", reel.palette.tobytes()))
        write_parts(file, encoded(encode, patches(pictures), size), len(reel), reel.timing.plays)


def write_parts(file: BinaryIO, parts: Iterable[Part], count: int, plays: int | None) -> None:
    """Everything after the header and the palette."""
    file.write(chunk(b"acTL", struct.pack(">II", count, plays or 0)))
    sequence = itertools.count()
    for number, part in enumerate(parts):
        place = struct.pack(">5I", next(sequence), *part.size, part.left, part.top)
        file.write(chunk(b"fcTL", place + struct.pack(">HHBB", *_delay(part.milliseconds), 0, 0)))
        if number == 0:
            file.write(chunk(b"IDAT", part.data))
        else:
            file.write(chunk(b"fdAT", struct.pack(">I", next(sequence)) + part.data))
    file.write(chunk(b"IEND"))


def _delay(milliseconds: int) -> tuple[int, int]:
    """As a fraction of a second with 16-bit terms."""
    return (milliseconds, 1000) if milliseconds < 2**16 else (milliseconds // 10, 100)
