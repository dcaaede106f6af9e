"""GIF, as a stream: one global palette, then each picture's changed rectangle."""

import struct
from pathlib import Path

import numpy as np

from ..base.drafts import Drafts
from ..model.grid import Cells
from ..model.picture import Band, Header, Picture, pixels
from .patches import Patch, Patcher
from .writer import FileWriter

_MOST_RUNS_FOR_ONE_THREAD = 20_000  # Below this, handing a picture over costs more than it saves.
_KEEP_PREVIOUS, _HAS_TRANSPARENCY = 1 << 2, 1
_CONTROL = struct.Struct("<3sBHBB")
_DESCRIPTOR = struct.Struct("<cHHHHB")


def compress_with_pillow(bands: list[Band], /) -> bytes:
    """The plain twin of the C core: the same pixels, in more time and bytes."""
    from PIL import GifImagePlugin, Image

    return b"".join(GifImagePlugin.getdata(Image.fromarray(pixels(bands))))[_DESCRIPTOR.size :]


try:
    from ._lzw import compress
except ImportError:
    compress = compress_with_pillow

ENCODER = "Pillow" if compress is compress_with_pillow else "C"


class Gif(FileWriter):
    def __init__(self, header: Header, path: Path, drafts: Drafts) -> None:
        super().__init__(header, path, drafts)
        assert header.palette is not None
        colours, plays = len(header.palette), header.plays
        self._spare_index = colours if colours < 256 else None
        bits = min(8, colours.bit_length())
        self._write(b"GIF89a" + struct.pack("<HHBBB", *self.size, 0xF0 | bits - 1, 0, 0))
        self._write(header.palette.tobytes().ljust(3 << bits, b"\0"))
        if plays != 1:  # GIF counts repeats after the first play; no block at all means once.
            self._write(b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", (plays or 1) - 1, 0))
        self._patcher, self._frames = Patcher(), self._encoder(self._frame, self._write)

    def add(self, picture: Picture) -> None:
        patch = self._patcher.cut(picture.parts, int(picture.milliseconds))
        indices, zoom = patch.bands[0]
        self._frames.add(patch, is_large=indices.size * zoom > _MOST_RUNS_FOR_ONE_THREAD)

    def close(self) -> None:
        self._frames.finish()
        self._write(b";")
        self._file.close()

    def _frame(self, patch: Patch) -> bytes:
        (top, left, height, width), bands, beneath, milliseconds = patch
        spare, flags = self._spare_index, _KEEP_PREVIOUS
        if spare is not None and beneath and bands[0].indices.size > 1:
            bands = [_sparse(*pair, spare) for pair in zip(bands, beneath, strict=True)]
            if any(new is not old for new, old in zip(bands, patch.bands, strict=True)):
                flags |= _HAS_TRANSPARENCY
        control = _CONTROL.pack(b"!\xf9\x04", flags, milliseconds // 10, spare or 0, 0)
        return control + _DESCRIPTOR.pack(b",", left, top, width, height, 0) + compress([*bands])


WRITER = Gif


def _sparse(band: Band, beneath: Band, transparent: int) -> Band:
    """With unchanged cells transparent, if that leaves clearly fewer runs to code."""
    unchanged = band.indices == beneath.indices
    if 3 * np.count_nonzero(unchanged) < 2 * unchanged.size:
        return band
    sparse = np.maximum(band.indices, unchanged * np.uint8(transparent))
    return Band(sparse, band.zoom) if 4 * _runs(sparse) < 3 * _runs(band.indices) else band


def _runs(indices: Cells) -> int:
    flat = indices.ravel()
    return int(np.count_nonzero(flat[1:] != flat[:-1]))
