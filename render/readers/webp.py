"""WebP, which libwebp composites and checks itself."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageSequence

from .clip import Clip, DamageError, Still, as_played, check_size, pixels_of


def open_webp(path: Path) -> Clip:
    with path.open("rb") as file:
        header = file.read(30)
    if int.from_bytes(header[4:8], "little") + 8 > path.stat().st_size:
        raise DamageError("it is truncated")
    if header[12:16] == b"VP8X":  # Opening would allocate the canvas.
        check_size(*(int.from_bytes(header[at : at + 3], "little") + 1 for at in (24, 27)))
    quiet = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
    with quiet, Image.open(path, formats=["WEBP"]) as image:
        check_size(*image.size)
        return Clip(lambda: _stills(path), image.info.get("loop") or None)


def _stills(path: Path) -> Iterator[Still]:
    with Image.open(path, formats=["WEBP"]) as image:
        for frame in ImageSequence.Iterator(image):
            yield Still(pixels_of(frame), as_played(frame.info.get("duration", 0)))
