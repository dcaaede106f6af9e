"""The parts of a PNG, at the smallest bit depth."""

import io
import struct
import zlib
from collections.abc import Sequence, Sized

import numpy as np

from ..base.boxes import Cells
from ..base.png_chunks import SIGNATURE, chunk
from ..draw.picture import Band, as_image, pixels
from .patches import Patch
from .transparency import has_few_colors, is_ramp, spare_index, with_transparency

RGB, PALETTE, RGBA = 2, 3, 6  # Colour types.


class Format:
    """The PNG encoding of pictures with a given palette, or in RGB if there is none."""

    def __init__(self, palette: Cells | None, wants_transparency: bool = False) -> None:
        self._palette = palette
        self._depth = 8 if palette is None else bit_depth(palette)
        # Where pixels share bytes, transparency gains little.
        is_worth_it = wants_transparency and not has_few_colors(palette)
        self._spare_index = spare_index(palette) if is_worth_it else None

    def head(self, size: tuple[int, int], mark: bytes = b"") -> bytes:
        """Return everything before the image data. `mark` is a chunk to put after the header."""
        if self._palette is None:
            return header(size, 8, RGB) + mark
        start, colors = header(size, self._depth) + mark, self._palette.tobytes()
        if not self._spare_index:
            return start + chunk(b"PLTE", colors)
        alphas = b"\xff" * self._spare_index + b"\0"
        return start + chunk(b"PLTE", colors + colors[:3]) + chunk(b"tRNS", alphas)

    def encode(self, patch: Patch) -> tuple[bytes, bool]:
        """Return a patch's compressed pixels, and whether any of them are transparent."""
        if self._palette is None:
            return self._filtered(patch.bands), False
        sparse = with_transparency(patch, self._palette) if self._spare_index else None
        bands = (sparse or patch).bands
        if is_ramp(self._palette):  # Its indices may be as smooth as colours, so a strip is tried.
            strips = self._filtered(_strip(patch.bands)), image_data(_strip(bands), self._depth)
            if len(strips[0]) < len(strips[1]):
                return self._filtered(patch.bands), False
        return image_data(bands, self._depth), bool(sparse)

    def _filtered(self, bands: Sequence[Band]) -> bytes:
        """Return the pixels with a filter chosen for each row, which Pillow does in C."""
        from PIL import Image

        # Pillow does not filter indices, unless they pass for greys.
        image = as_image(bands, None) if self._palette is None else Image.fromarray(pixels(bands))
        image.save(still := io.BytesIO(), "PNG", compress_level=4 if self._palette is None else 6)
        data, at, parts = still.getvalue(), len(SIGNATURE), []
        while at < len(data):
            length, kind = struct.unpack_from(">I4s", data, at)
            if kind == b"IDAT":
                parts.append(data[at + 8 : at + 8 + length])
            at += length + 12
        return b"".join(parts)


def _strip(bands: Sequence[Band]) -> list[Band]:
    """Return the middle eighth of the band that has the most pixels."""
    indices, zoom = max(bands, key=lambda band: band.indices.size * band.zoom**2)
    rows = min(len(indices), max(4, len(indices) // 8))
    return [Band(indices[(len(indices) - rows) // 2 :][:rows], zoom)]


def bit_depth(choices: Sized) -> int:
    """Return the smallest PNG bit depth that can index all the choices."""
    return next(depth for depth in (1, 2, 4, 8) if len(choices) <= 1 << depth)


def header(size: tuple[int, int], depth: int, color_type: int = PALETTE) -> bytes:
    """Return the PNG signature and the IHDR chunk."""
    fields = struct.pack(">IIBBBBB", *size, depth, color_type, 0, 0, 0)
    return SIGNATURE + chunk(b"IHDR", fields)


def image_data(bands: Sequence[Band], depth: int) -> bytes:
    """Return the compressed scanlines of palette indices, at `depth` bits each."""
    # Short matches cost more than they save when a byte holds eight pixels.
    deflate = zlib.compressobj(
        7, strategy=zlib.Z_FILTERED if depth == 1 else zlib.Z_DEFAULT_STRATEGY
    )
    return (
        b"".join(deflate.compress(_scanlines(band, depth).data) for band in bands) + deflate.flush()
    )


def _scanlines(band: Band, depth: int) -> Cells:
    """Return a band's rows with filter type 0 (none), since filters hide flat cells' repeats."""
    indices, zoom = band
    rows = pack_bits(indices.repeat(zoom, axis=1) if zoom > 1 else indices, depth)
    lines = np.zeros((len(rows), zoom, 1 + rows.shape[1]), np.uint8)
    lines[:, :, 1:] = rows[:, None]
    return lines


def pack_bits(indices: Cells, depth: int) -> Cells:
    """Pack rows at `depth` bits a value, highest bits first, padded to whole bytes."""
    if depth == 1:
        return np.packbits(indices, axis=1)
    per_byte = 8 // depth
    packed = np.zeros((len(indices), -(-indices.shape[1] // per_byte)), np.uint8)
    for place in range(per_byte):
        column = indices[:, place::per_byte]
        packed[:, : column.shape[1]] |= column * np.uint8(1 << 8 - depth * (place + 1))
    return packed
