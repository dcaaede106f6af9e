"""Reading anyone's GIF, APNG, WebP, PNG or folder of PNGs, one composited picture at a time."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PIL import Image

from ..base import limits
from ..base.errors import Error
from ..base.files import pngs_in
from ..base.png_chunks import SIGNATURE
from ..base.series import counting_order
from ..color.pixels import Pixels
from .clip import Clip, DamageError, Still
from .frames import AnimationFile, Rectangle
from .gif import open_gif
from .png import open_png
from .webp import open_webp

__all__ = ["AnimationFile", "Clip", "Still", "open_clip", "open_file"]

_DECODING_FAILURES = (
    OSError,
    EOFError,
    SyntaxError,
    ValueError,
    KeyError,
    struct.error,
    Image.DecompressionBombError,
)


def open_clip(path: Path) -> Clip:
    return _open_folder(path) if path.is_dir() else open_file(path).clip()


def open_file(path: Path) -> AnimationFile:
    """Open an animation. A fault in it raises an `Error`, now or when its picture is reached."""
    with path.open("rb") as file:
        start = file.read(64)
    with _naming_damage(path):
        if start.startswith(b"GIF8"):
            opened = open_gif(path)
        elif start.startswith(SIGNATURE):
            opened = open_png(path)
        elif start.startswith(b"RIFF") and start[8:12] == b"WEBP":
            opened = open_webp(path)
        elif start.startswith(b"version https://git-lfs"):
            raise DamageError("it is a Git LFS pointer, not the file itself; run git lfs pull")
        else:
            raise DamageError("it is not a GIF, PNG or WebP file" if start else "it is empty")

    def drawn(frame: Rectangle, area: Pixels) -> None:
        with _naming_damage(path):
            frame.draw(area)

    def frames() -> Iterator[Rectangle]:
        count = 0
        with _naming_damage(path):
            for count, frame in enumerate(opened.frames(), start=1):
                if count > limits.PICTURES:
                    raise DamageError(f"it is past the limit of {limits.PICTURES:,} pictures")
                yield frame._replace(draw=partial(drawn, frame))
            if not count:
                raise DamageError("it has no pictures")

    return opened._replace(frames=frames)


def _open_folder(folder: Path) -> Clip:
    found = pngs_in(folder)
    files = [found[at] for at in counting_order([path.name for path in found])]
    if not files:
        raise Error(f"{folder}: there are no PNG files in it")

    def stills() -> Iterator[Still]:
        shape = None
        for file in files:
            for still in open_clip(file).stills():
                if still.pixels.shape != (shape := shape or still.pixels.shape):
                    raise Error(f"{file}: its size is not that of the pictures before it")
                yield Still(still.pixels, None)

    def low_bytes() -> Iterator[Pixels]:
        for clip in map(open_clip, files):
            yield from clip.low_bytes() if clip.low_bytes else (s.pixels for s in clip.stills())

    return Clip(stills, low_bytes=open_clip(files[0]).low_bytes and low_bytes)


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except DamageError as error:
        raise Error(f"{path}: {error}") from None
    except _DECODING_FAILURES as error:
        raise Error(f"{path}: it is corrupt ({error})") from None
