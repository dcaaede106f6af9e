"""Reading WebP files.

Pillow decodes each frame but does not composite them, because it would copy the canvas each time.
"""

import io
import struct
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from ..base.boxes import Box
from ..base.limits import PICTURE_PIXELS
from ..color.pixels import Pixels
from .clip import DamageError, as_played, check_size, packed, pixels_of, read_exactly
from .frames import AnimationFile, Disposal, Rectangle, strips

_ANIMATED, _HAS_ALPHA = 0x02, 0x10
_DISPOSES, _REPLACES = 0x01, 0x02
_FRAME_HEADER = 16
_NOWHERE = Box(0, 0, 0, 0)
# One flat colour takes some 30 bytes at any size, so a small file can hold hours of decoding.
_FREE_PIXELS, _PIXELS_PER_BYTE = PICTURE_PIXELS, 100_000


def open_webp(path: Path) -> AnimationFile:
    kind, header = next(_chunks(path))
    if kind == b"VP8X":  # Opening would allocate the canvas.
        width, height = (side + 1 for side in _uint24s(header[4:], 2))
        check_size(width, height)
        if header[0] & _ANIMATED:
            return _open_animation(path, Box(0, 0, height, width))
    quiet = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
    with quiet, Image.open(path, formats=["WEBP"]) as image:
        check_size(*image.size)
        whole = Box(0, 0, image.height, image.width)
    frame = Rectangle(whole, lambda area: _draw(path.read_bytes(), whole, area), as_played(0))
    return AnimationFile(whole, lambda: iter([frame]), plays=1)


def _open_animation(path: Path, whole: Box) -> AnimationFile:
    settings = {kind: data for kind, data in _chunks(path) if kind == b"ANIM"}
    (plays,) = struct.unpack_from("<4xH", settings[b"ANIM"])
    pixels = sum(frame.box.height * frame.box.width for frame in _frames(path, whole))
    if pixels > (limit := _FREE_PIXELS + _PIXELS_PER_BYTE * path.stat().st_size):
        raise DamageError(f"its frames hold {pixels:,} pixels; the limit at its size is {limit:,}")
    return AnimationFile(whole, partial(_frames, path, whole), plays or None)


def _chunks(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """Yield the type and data of each RIFF chunk. A file with no chunks raises DamageError."""
    with path.open("rb") as file:
        end = 8 + struct.unpack("<4xI4x", read_exactly(file, 12))[0]
        if end > path.stat().st_size:
            raise DamageError("it is truncated")
        while file.tell() < max(end, 13):
            kind, length = struct.unpack("<4sI", read_exactly(file, 8))
            if file.tell() + length > end:
                raise DamageError("it is corrupt: a chunk runs past its end")
            yield kind, file.read(length + length % 2)[:length]


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def _uint24s(data: bytes, count: int) -> list[int]:
    """Return the first `count` 24-bit little-endian integers in the data."""
    fields = struct.unpack_from("3s" * count, data)
    return [int.from_bytes(field, "little") for field in fields]


def _frames(path: Path, whole: Box) -> Iterator[Rectangle]:
    # Where libwebp knows the canvas is transparent, it copies, which is more exact than blending.
    cleared = whole
    for kind, data in _chunks(path):
        if kind == b"ANMF":
            x, y, last_column, last_row, delay = _uint24s(data, 5)
            (flags,) = struct.unpack_from("<15xB", data)
            box = Box(2 * y, 2 * x, last_row + 1, last_column + 1)
            if box.overlap(whole) != box:
                raise DamageError("it is corrupt: a frame lies outside the canvas")
            copied = box if flags & _REPLACES else box.overlap(cleared)
            copied = copied._replace(top=copied.top - box.top, left=copied.left - box.left)
            draw = partial(_draw_frame, data, copied)
            disposal = Disposal.TO_TRANSPARENT if flags & _DISPOSES else Disposal.KEEP
            yield Rectangle(box, draw, as_played(delay), disposal)
            if disposal is Disposal.KEEP:
                cleared = _NOWHERE
            elif cleared != whole:
                cleared = box


def _draw_frame(frame: bytes, copied: Box, area: Pixels) -> None:
    header = _chunk(b"VP8X", bytes([_HAS_ALPHA, 0, 0, 0]) + frame[6:12])
    _draw(_chunk(b"RIFF", b"WEBP" + header + frame[_FRAME_HEADER:]), copied, area)


def _draw(still: bytes, copied: Box, area: Pixels) -> None:
    """Decode a still WebP onto the area, replacing pixels in `copied` and blending the rest."""
    top = 0
    for rows, strip in strips(area, Image.open(io.BytesIO(still), formats=["WEBP"])):
        pixels, here = pixels_of(strip), Box(top, 0, *rows.shape)
        if (inside := here.overlap(copied)) != here:
            rows[:] = _over(pixels, rows)
        rows[inside.within(here)] = pixels[inside.within(here)]
        top = here.bottom


def _over(above: Pixels, below: Pixels) -> Pixels:
    """Return `above` alpha-blended over `below`, rounding as libwebp does to match browsers."""
    over, under = above[..., None].view(np.uint8), below[..., None].view(np.uint8)
    result = np.where(over[..., 3] == 0, below, above)
    partly = (over[..., 3] > 0) & (over[..., 3] < 255)
    source, target = over[partly].astype(np.uint32), under[partly].astype(np.uint32)
    share = target[:, 3:] * (256 - source[:, 3:]) >> 8
    alpha = source[:, 3:] + share
    mixed = (source[:, :3] * source[:, 3:] + target[:, :3] * share) * (2**24 // alpha) >> 24
    result[partly] = packed(np.hstack([mixed, alpha]).astype(np.uint8))
    return result
