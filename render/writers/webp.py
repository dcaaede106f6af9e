"""Lossless animated WebP. Pillow encodes each changed rectangle; this streams the container."""

import io
import struct
from pathlib import Path

from ..base.drafts import Drafts
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import as_image
from .patches import Patch, Patcher
from .writer import FileWriter

_MOST_PIXELS_FOR_ONE_THREAD = 1_000
_IS_ANIMATED = 2
_DO_NOT_BLEND = 2
_RIFF_HEADER_BYTES = 12


class Webp(FileWriter):
    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        width, height = self.size
        self._write(bytes(_RIFF_HEADER_BYTES))
        self._write(
            _chunk(b"VP8X", struct.pack("<I", _IS_ANIMATED) + _fields(width - 1, height - 1))
        )
        self._write(_chunk(b"ANIM", struct.pack("<IH", 0, figure.plays or 0)))
        self._patcher = Patcher(even_corner=True)
        self._frames = self._encoder(self._frame, self._write)

    def add(self, picture: Picture) -> None:
        patch = self._patcher.cut(picture.parts, int(picture.milliseconds))
        self._frames.add(patch, patch.box.height * patch.box.width > _MOST_PIXELS_FOR_ONE_THREAD)

    def close(self) -> None:
        self._frames.finish()
        self._file.seek(0)
        self._file.write(b"RIFF" + struct.pack("<I", self.written - 8) + b"WEBP")
        self._file.close()

    def _frame(self, patch: Patch) -> bytes:
        still = io.BytesIO()
        image = as_image(patch.bands, self.figure.palette)
        image.save(still, "WEBP", lossless=True, quality=50, method=2)
        top, left, height, width = patch.box
        place = _fields(left // 2, top // 2, width - 1, height - 1, patch.milliseconds)
        return _chunk(
            b"ANMF", place + bytes([_DO_NOT_BLEND]) + still.getvalue()[_RIFF_HEADER_BYTES:]
        )


WRITER = Webp


def _fields(*numbers: int) -> bytes:
    """Pack numbers as WebP's 24-bit little-endian fields."""
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
