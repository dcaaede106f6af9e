"""PNG and APNG. Pillow decodes each rectangle; its own blending gets partial alpha wrong."""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ..base.png_chunks import SIGNATURE, chunk
from .clip import Clip, DamageError, Pixels, Still, as_played, check_size, pixels_of, read_exactly

_TO_TRANSPARENT, _TO_PREVIOUS = 1, 2


def open_png(path: Path) -> Clip:
    found = {kind: data for kind, data in chunks(path) if kind == b"acTL"}
    plays = struct.unpack(">II", found[b"acTL"])[1] if found else 0
    return Clip(lambda: _stills(path), plays or None)


def chunks(path: Path) -> Iterator[tuple[bytes, bytes]]:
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
    """The latest chunk of each kind, and the image data, for each picture."""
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


def _stills(path: Path) -> Iterator[Still]:
    canvas = None
    for latest, data in _rectangles(path):
        size = struct.unpack_from(">II", latest[b"IHDR"])
        if b"acTL" not in latest:
            yield Still(_decode(latest, size, data), None)
            return
        width, height, left, top, delay, unit, disposal, blend = struct.unpack(
            ">4x4I2H2B", latest[b"fcTL"]
        )
        if left + width > size[0] or top + height > size[1]:
            raise DamageError("it is corrupt: a frame lies outside the canvas")
        canvas = np.zeros(size[::-1], np.uint32) if canvas is None else canvas
        area = np.s_[top : top + height, left : left + width]
        shown = part = _decode(latest, (width, height), data)
        if blend or part.shape != canvas.shape:
            shown = canvas.copy()
            shown[area] = _over(part, canvas[area]) if blend else part
        yield Still(shown, as_played(1000 * delay / (unit or 100)))
        if disposal == _TO_TRANSPARENT:
            canvas = shown.copy()
            canvas[area] = 0
        elif disposal != _TO_PREVIOUS:
            canvas = shown


def _decode(latest: dict[bytes, bytes], size: tuple[int, ...], data: bytes) -> Pixels:
    header = chunk(b"IHDR", struct.pack(">II", *size) + latest[b"IHDR"][8:])
    colours = b"".join(chunk(kind, latest[kind]) for kind in (b"PLTE", b"tRNS") if kind in latest)
    still = SIGNATURE + header + colours + chunk(b"IDAT", data) + chunk(b"IEND")
    return pixels_of(Image.open(io.BytesIO(still), formats=["PNG"]))


def _over(above: Pixels, below: Pixels) -> Pixels:
    layers = (Image.fromarray(Still(pixels.copy(), None).rgba) for pixels in (below, above))
    return pixels_of(Image.alpha_composite(*layers))
