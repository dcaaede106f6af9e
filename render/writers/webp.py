"""Lossless animated WebP. Pillow encodes each changed rectangle; this streams the container."""

import io
import struct
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..base.drafts import Drafts
from ..color.pixels import channels_of, opaque
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import Band, as_image, pixels
from .patches import Patch, Patcher
from .transparency import has_few_colors, is_ramp, with_transparency
from .writer import FileWriter

_MOST_PIXELS_FOR_ONE_THREAD = 1_000
# Among few colours, one more costs bits all over a picture, so it must save more than a caption.
_LEAST_SHARE_AMONG_FEW = 0.5
_IS_ANIMATED, _HAS_ALPHA = 2, 16
_DO_NOT_BLEND = 2
_RIFF_HEADER_BYTES = 12


class Webp(FileWriter):
    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        self._has_alpha = False
        # More effort saves up to a sixth on a field, and takes half as long again.
        self._effort: Any = (
            {"quality": 75, "method": 4}
            if is_ramp(figure.palette)
            else {"quality": 50, "method": 2}
        )
        self._write(self._head())
        self._patcher = Patcher(even_corner=True)
        self._frames = self._encoder(self._frame, self._write)

    def add(self, picture: Picture) -> None:
        patch = self._patcher.cut(picture.parts, int(picture.milliseconds))
        self._frames.add(patch, patch.box.height * patch.box.width > _MOST_PIXELS_FOR_ONE_THREAD)

    def close(self) -> None:
        self._frames.finish()
        self._file.seek(0)
        self._file.write(self._head())
        self._file.close()

    def _head(self) -> bytes:
        """Return the chunks before the frames, which are right only once those are written."""
        width, height = self.size
        flags = _IS_ANIMATED | _HAS_ALPHA * self._has_alpha
        return (
            struct.pack("<4sI4s", b"RIFF", max(0, self.written - 8), b"WEBP")
            + _chunk(b"VP8X", struct.pack("<I", flags) + _fields(width - 1, height - 1))
            + _chunk(b"ANIM", struct.pack("<IH", 0, self.figure.plays or 0))
        )

    def _frame(self, patch: Patch) -> bytes:
        palette, still = self.figure.palette, io.BytesIO()
        sparse = with_transparency(patch, palette, _LEAST_SHARE_AMONG_FEW * has_few_colors(palette))
        if sparse:
            self._has_alpha = True
            image = Image.fromarray(channels_of(pixels(map(self._as_pixels, sparse.bands))))
        else:
            image = as_image(patch.bands, palette)
        image.save(still, "WEBP", lossless=True, **self._effort)
        top, left, height, width = patch.box
        place = _fields(left // 2, top // 2, width - 1, height - 1, patch.milliseconds)
        flags = bytes([0 if sparse else _DO_NOT_BLEND])
        return _chunk(b"ANMF", place + flags + still.getvalue()[_RIFF_HEADER_BYTES:])

    def _as_pixels(self, band: Band) -> Band:
        """Return a band's pixels, of which the index after the palette's last is transparent."""
        if (palette := self.figure.palette) is None:
            return band
        return Band(np.append(opaque(palette), np.uint32(0)).take(band.indices), band.zoom)


WRITER = Webp


def _fields(*numbers: int) -> bytes:
    """Pack numbers as WebP's 24-bit little-endian fields."""
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
