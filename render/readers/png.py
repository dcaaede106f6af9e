"""Reading PNG and APNG files.

Pillow decodes each frame but does not composite them, because it blends partial alpha wrongly.
"""

import io
import struct
import zlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..base.boxes import Box
from ..base.png_chunks import SIGNATURE, chunk
from ..color.pixels import Pixels, channels_of
from .clip import DamageError, Still, as_played, check_size, opaque_palette, pixels_of, read_exactly
from .frames import AnimationFile, Disposal, Rectangle, few_rows, strips

_DISPOSALS = {1: Disposal.TO_TRANSPARENT, 2: Disposal.TO_PREVIOUS}
_GREY, _RGB = 0, 2
# For each colour type: Pillow's mode, a raw mode that keeps the low bytes, and where R, G, B and A
# then are. The last channel is an opaque one that we add.
_LOW_BYTES = {
    _GREY: ("I;16", "I;16B", [0, 0, 0, 1]),
    _RGB: ("RGB", "RGB;16L", [0, 1, 2, 3]),
    4: ("RGBA", "RGBA", [1, 1, 1, 3]),
    6: ("RGBA", "RGBA;16L", [0, 1, 2, 3]),
}


class _Format(NamedTuple):
    header: bytes  # What follows the size: depth, colour type, compression, filter and interlace.
    palette: bytes
    transparency: bytes


def open_png(path: Path) -> AnimationFile:
    found = {kind: data for kind, data in chunks(path) if kind in (b"IHDR", b"acTL")}
    width, height = struct.unpack_from(">II", found[b"IHDR"])
    plays = struct.unpack(">II", found[b"acTL"])[1] if b"acTL" in found else 0
    whole = Box(0, 0, height, width)
    low = partial(_frames, path, whole, _draw_low_bytes) if found[b"IHDR"][8] == 16 else None
    return AnimationFile(whole, partial(_frames, path, whole, _draw), plays or None, low_frames=low)


def chunks(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """Yield the type and data of each chunk in a PNG file, verifying its checksum."""
    with path.open("rb") as file:
        file.seek(len(SIGNATURE))
        kind, size = b"", path.stat().st_size
        while kind != b"IEND":
            length, kind = struct.unpack(">I4s", read_exactly(file, 8))
            data = read_exactly(file, min(length, size))
            if read_exactly(file, 4) != zlib.crc32(data, zlib.crc32(kind)).to_bytes(4):
                raise DamageError(f"it is corrupt: a checksum fails at byte {file.tell():,}")
            if kind == b"IHDR":
                check_size(*struct.unpack_from(">II", data))
            yield kind, data


def _rectangles(path: Path) -> Iterator[tuple[dict[bytes, bytes], bytes]]:
    """Yield, for each frame, the latest chunk of each type and the compressed image data."""
    latest: dict[bytes, bytes] = {}
    parts, count = [], 0
    for kind, data in chunks(path):
        if kind in (b"IDAT", b"fdAT"):
            parts.append(data if kind == b"IDAT" else data[4:])
        elif kind in (b"fcTL", b"IEND") and parts:
            # In an APNG, an image without a frame control is for old viewers only.
            if b"fcTL" in latest or b"acTL" not in latest:
                count += 1
                yield latest, b"".join(parts)
            parts = []
        latest[kind] = data
    if b"acTL" in latest and count != (promised := int.from_bytes(latest[b"acTL"][:4])):
        raise DamageError(f"it is corrupt: it has {count} of its {promised} frames")


def _frames(path: Path, whole: Box, draw_on: Callable[..., None]) -> Iterator[Rectangle]:
    for latest, data in _rectangles(path):
        form = _Format(latest[b"IHDR"][8:], latest.get(b"PLTE", b""), latest.get(b"tRNS", b""))
        if b"acTL" not in latest:
            yield Rectangle(whole, partial(draw_on, form, data, False), None)
            return
        width, height, left, top, delay, unit, disposal, blend = struct.unpack(
            ">4x4I2H2B", latest[b"fcTL"]
        )
        box = Box(top, left, height, width)
        if box.overlap(whole) != box or not width * height:
            raise DamageError("it is corrupt: a frame lies outside the canvas")
        milliseconds = as_played(Fraction(1000 * delay, unit or 100))
        draw = partial(draw_on, form, data, blend)
        yield Rectangle(box, draw, milliseconds, _DISPOSALS.get(disposal, Disposal.KEEP))


def _draw(form: _Format, data: bytes, blend: bool, area: Pixels) -> None:
    image = _decode(form, area.shape, data)
    if (palette := opaque_palette(image)) is not None:  # A fast path for most goldens.
        indices = np.asarray(image)
        for few in few_rows(area):
            palette.take(indices[few], mode="clip", out=area[few])
        return
    shown, top = _opaque_mask(form, image, data), 0
    for rows, strip in strips(area, image):
        pixels = pixels_of(strip)
        if shown is not None:
            pixels = pixels * shown[top : top + len(rows)]
        rows[:] = _over(pixels, rows) if blend else pixels
        top += len(rows)


def _draw_low_bytes(form: _Format, data: bytes, blend: bool, area: Pixels) -> None:
    """Draw the second byte of each 16-bit channel, which Pillow's own decoding drops."""
    _, color_type, *_, interlace = form.header
    mode, raw_mode, channels = _LOW_BYTES[color_type]
    image = Image.frombytes(mode, area.shape[::-1], data, "zip", raw_mode, interlace)
    low = np.dstack([np.asarray(image), np.full(area.shape, 255)]).astype(np.uint8)
    is_drawn = (
        channels_of(pixels_of(_decode(form, area.shape, data)))[..., 3:] > 0 if blend else True
    )
    np.copyto(channels_of(area), low[..., channels], where=is_drawn)


def _decode(form: _Format, shape: tuple[int, ...], data: bytes) -> Image.Image:
    """Decode a frame with Pillow, by wrapping its data in a PNG of its own."""
    parts = [SIGNATURE, chunk(b"IHDR", struct.pack(">II", *shape[::-1]) + form.header)]
    if form.palette:
        parts.append(chunk(b"PLTE", form.palette))
    if form.transparency and form.header[1] not in (_GREY, _RGB):
        parts.append(chunk(b"tRNS", form.transparency))
    still = b"".join([*parts, chunk(b"IDAT", data), chunk(b"IEND")])
    return Image.open(io.BytesIO(still), formats=["PNG"])


def _opaque_mask(form: _Format, image: Image.Image, data: bytes) -> NDArray[np.bool_] | None:
    """Return a mask of the pixels that are not the transparent colour, or None if there is none.

    Pillow cannot do this, because it compares colours only at 8 bits.
    """
    depth, color_type, *_, interlace = form.header
    if not form.transparency or color_type not in (_GREY, _RGB):
        return None
    key = np.frombuffer(form.transparency, ">u2", count=1 if color_type == _GREY else 3)
    samples = np.atleast_3d(np.asarray(image.convert("L") if depth == 1 else image))
    if depth < 16:
        key = (key * (255 // (2**depth - 1))).astype(np.uint8)
    elif color_type == _RGB:  # Pillow keeps only high bytes, so swap them to get the low ones.
        low = Image.frombytes("RGB", image.size, data, "zip", "RGB;16L", interlace)
        samples = samples.astype(np.uint16) << 8 | np.asarray(low)
    shown: NDArray[np.bool_] = (samples != key).any(axis=2)
    return shown


def _over(above: Pixels, below: Pixels) -> Pixels:
    """Return `above` alpha-blended over `below`."""
    layers = (Image.fromarray(Still(pixels.copy(), None).rgba) for pixels in (below, above))
    return pixels_of(Image.alpha_composite(*layers))
