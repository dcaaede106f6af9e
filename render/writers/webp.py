"""Lossless animated WebP. Pillow codes each changed rectangle; the container is streamed here."""

import io
import struct
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from ..model.picture import Picture, as_image
from ..model.scene import Cells
from ..pipeline import Reel
from .changes import Patch, patches
from .threads import encoded

_IS_ANIMATED = 2
_DO_NOT_BLEND = 2
_RIFF_HEADER_BYTES = 12


def write(reel: Reel, pictures: Iterable[Picture], path: Path) -> None:
    width, height = size = reel.camera.size
    with path.open("wb") as file:
        file.seek(_RIFF_HEADER_BYTES)
        file.write(
            _chunk(b"VP8X", struct.pack("<I", _IS_ANIMATED) + _fields(width - 1, height - 1))
        )
        file.write(_chunk(b"ANIM", struct.pack("<IH", 0, reel.timing.plays or 0)))
        parts = patches(pictures, even_corner=True)
        file.writelines(encoded(partial(_frame, reel.palette), parts, size))
        header = b"RIFF" + struct.pack("<I", file.tell() - 8) + b"WEBP"
        file.seek(0)
        file.write(header)


def _frame(palette: Cells, patch: Patch) -> bytes:
    still = io.BytesIO()
    as_image(patch.bands, palette).save(still, "WEBP", lossless=True, quality=50, method=2)
    width, height = patch.size
    place = _fields(patch.left // 2, patch.top // 2, width - 1, height - 1, patch.milliseconds)
    return _chunk(b"ANMF", place + bytes([_DO_NOT_BLEND]) + still.getvalue()[_RIFF_HEADER_BYTES:])


def _fields(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
