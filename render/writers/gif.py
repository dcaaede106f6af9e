"""GIF, as a stream: one global palette, then each picture's changed rectangle.

True-colour pictures are buffered until the last one, since their palettes are known only then.
"""

import re
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..base.boxes import Cells
from ..base.drafts import Drafts
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import Band, Part, pixels
from .patches import Patch, Patcher
from .transparency import spare_index, with_transparency
from .writer import FileWriter

if TYPE_CHECKING:
    from .gif_colors import TrueColors

_MOST_RUNS_FOR_ONE_THREAD = 20_000  # Below this, using a thread costs more than it saves.
_KEEP_PREVIOUS, _HAS_TRANSPARENCY = 1 << 2, 1
_HAS_TABLE, _FULL_DEPTH = 0x80, 0x70
_CONTROL = struct.Struct("<3sBHBB")
_DESCRIPTOR = struct.Struct("<cHHHHB")
_OUR_START = re.compile(
    rb"GIF89a(?P<size>....)(?P<flags>[\xf0-\xf7])\0\0(?P<table>(...)+?)"
    rb"(!\xff\x0bNETSCAPE2\.0\x03\x01..\0)?!\xf9\x04\x04..(?P<spare>.)\0,\0{4}(?P=size)",
    re.DOTALL,
)


def compress_with_pillow(bands: list[Band], /) -> bytes:
    """Return GIF image data without the C core: the same pixels, but slower and larger."""
    from PIL import GifImagePlugin, Image

    return b"".join(GifImagePlugin.getdata(Image.fromarray(pixels(bands))))[_DESCRIPTOR.size :]


try:
    from ._lzw import compress
except ImportError:
    compress = compress_with_pillow

ENCODER = "Pillow" if compress is compress_with_pillow else "C"


class Gif(FileWriter):
    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        self._patcher = Patcher()
        self._buffered: TrueColors | None = None
        if figure.palette is None:
            from . import gif_colors

            self._buffered = gif_colors.TrueColors(figure)
        else:
            self._begin(figure.palette, self._frame)

    def add(self, picture: Picture) -> None:
        if self._buffered:
            self._buffered.add(picture.parts, int(picture.milliseconds))
        else:
            self._add(picture.parts, int(picture.milliseconds))

    def close(self) -> None:
        if self._buffered:
            self._add_all(self._buffered)
        self._frames.finish()
        self._write(b";")
        self._file.close()

    def _begin(self, palette: Cells, encode: Callable[[Patch], bytes]) -> None:
        """Write the header, global palette and loop count, and start the frame encoder."""
        self._palette = palette
        flags, table = _color_table(palette)
        self._write(
            b"GIF89a" + struct.pack("<HHBBB", *self.size, _FULL_DEPTH | flags, 0, 0) + table
        )
        plays = self.figure.plays
        if plays != 1:  # GIF counts repeats after the first play; no block at all means once.
            self._write(b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", (plays or 1) - 1, 0))
        self._frames = self._encoder(encode, self._write)

    def _add(self, parts: Sequence[Part], milliseconds: int) -> None:
        patch = self._patcher.cut(parts, milliseconds)
        runs = sum(indices.size * zoom for indices, zoom in patch.bands)
        self._frames.add(patch, is_large=runs > _MOST_RUNS_FOR_ONE_THREAD)

    def _add_all(self, colors: "TrueColors") -> None:
        """Choose palettes for the buffered true-colour pictures, and write them all."""
        self.is_exact = colors.is_exact
        if (palette := colors.shared_palette()) is None:
            self._begin(np.array([self.figure.theme.page], np.uint8), _frame_with_own_palette)
        else:
            self._begin(palette, self._frame)
        for parts, milliseconds in colors.pictures(palette):
            self._add(parts, milliseconds)
            if self.written > self.enough:
                break

    def _frame(self, patch: Patch) -> bytes:
        """Encode a patch as a frame that uses the global palette."""
        sparse = with_transparency(patch, self._palette)
        head = _frame_head(patch, spare_index(self._palette) or 0, bool(sparse))
        return head + compress([*(sparse or patch).bands])


WRITER = Gif


def looks_like_ours(path: Path) -> bool:
    """Return whether a GIF starts as gridreel's do. This needs no marker, so it costs no bytes.

    Our first frame is opaque and covers the screen, yet it names the palette's spare index as its
    transparent one. Only a palette that is full, or has just the page's colour, may have no spare.
    """
    with path.open("rb") as file:
        found = _OUR_START.match(file.read(1024))
    if not found or len(found["table"]) != 6 << (found["flags"][0] & 7):
        return False
    colors = len(found["table"]) // 3
    return colors in (2, 256) or colors // 2 <= found["spare"][0] < colors


def _frame_with_own_palette(patch: Patch) -> bytes:
    from .gif_colors import with_own_palette

    palette, bands, is_sparse = with_own_palette(patch)
    flags, table = _color_table(palette)
    head = _frame_head(patch, len(palette) if is_sparse else 0, is_sparse, flags)
    return head + table + compress(bands)


def _frame_head(patch: Patch, spare: int, is_sparse: bool, table_flags: int = 0) -> bytes:
    top, left, height, width = patch.box
    flags = _KEEP_PREVIOUS | _HAS_TRANSPARENCY if is_sparse else _KEEP_PREVIOUS
    control = _CONTROL.pack(b"!\xf9\x04", flags, patch.milliseconds // 10, spare, 0)
    return control + _DESCRIPTOR.pack(b",", left, top, width, height, table_flags)


def _color_table(palette: Cells) -> tuple[int, bytes]:
    """Return a colour table's flags and bytes, with room for a spare index if one fits."""
    bits = min(8, len(palette).bit_length())
    return _HAS_TABLE | bits - 1, palette.tobytes().ljust(3 << bits, b"\0")
