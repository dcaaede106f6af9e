"""GIF, as a stream: one global palette, then each picture's changed rectangle."""

import struct
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from ..model.picture import Band, Picture, pixels
from ..model.scene import Cells
from ..pipeline import Reel
from .changes import Patch, patches
from .threads import encoded

_MOST_RUNS_FOR_ONE_THREAD = 20_000  # Below this, handing a picture over costs more than it saves.
_KEEP_PREVIOUS = 1 << 2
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


def write(reel: Reel, pictures: Iterable[Picture], path: Path) -> None:
    colours, plays = len(reel.palette), reel.timing.plays
    spare_index = colours if colours < 256 else None
    bits = min(8, colours.bit_length())
    with path.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<HHBBB", *reel.camera.size, 0xF0 | bits - 1, 0, 0))
        file.write(reel.palette.tobytes().ljust(3 << bits, b"\0"))
        if plays != 1:  # GIF counts repeats after the first play; no block at all means once.
            file.write(b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", (plays or 1) - 1, 0))
        encode, parts, size = partial(_frame, spare_index), patches(pictures), reel.camera.size
        is_busy = size[0] * size[1] // reel.tiles.zoom > _MOST_RUNS_FOR_ONE_THREAD
        file.writelines(encoded(encode, parts, size) if is_busy else map(encode, parts))
        file.write(b";")


def _frame(spare_index: int | None, patch: Patch) -> bytes:
    bands, flags = list(patch.bands), _KEEP_PREVIOUS
    if spare_index is not None and patch.beneath:
        pairs = zip(bands, patch.beneath, strict=True)
        bands = [_sparse(band, under.indices, spare_index) for band, under in pairs]
        flags |= any(new is not old for new, old in zip(bands, patch.bands, strict=True))
    control = struct.pack(
        "<3sBHBB", b"!\xf9\x04", flags, patch.milliseconds // 10, spare_index or 0, 0
    )
    return control + _DESCRIPTOR.pack(b",", patch.left, patch.top, *patch.size, 0) + compress(bands)


def _sparse(band: Band, beneath: Cells, transparent: int) -> Band:
    """With unchanged cells transparent, if that leaves clearly fewer runs to code."""
    unchanged = band.indices == beneath
    if 3 * np.count_nonzero(unchanged) < 2 * unchanged.size:
        return band
    sparse = np.maximum(band.indices, unchanged * np.uint8(transparent))
    return Band(sparse, band.zoom) if 4 * _runs(sparse) < 3 * _runs(band.indices) else band


def _runs(indices: Cells) -> int:
    flat = indices.ravel()
    return int(np.count_nonzero(flat[1:] != flat[:-1]))
