"""Cutting the square tiles of cells into hexagons, and packing those."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Cells
from ..color.colors import Color, mix
from ..color.palette import Image, Palette
from ..color.themes import Theme
from .geometry import Lattice
from .symbols import SMOOTH_FROM

_LINED_FROM = 7  # Pixels across. Smaller hexagons have no lines between them.
_BLENDS = 3  # Steps from a cell's colour to that of the lines.


class Hexagons:
    """The cutter for one size of cell."""

    def __init__(
        self, lattice: Lattice, palette: Palette, theme: Theme, colors: Iterable[Color]
    ) -> None:
        """`colors` has all that the tiles may hold."""
        self._lattice, line, colors = lattice, mix(theme.page, theme.ink, 14), list(colors)
        self._zones = [_zones(lattice, is_shifted) for is_shifted in (False, True)]
        self._blends = {
            part: palette.mapping(partial(_towards, line, part), colors)
            for part in range(1, _BLENDS + 1)
            if (self._zones[0] == part).any() or (self._zones[1] == part).any()
        }

    def pack(self, squares: Image, starts_shifted: bool, around: Image) -> Image:
        """Return an image of square cells as one of hexagons, with a colour around them."""
        width, pitch, height, shift = lattice = self._lattice
        rows, columns = len(squares) // width, squares.shape[1] // width
        # A hexagon is taller than a square, whose first and last rows of pixels fill its tips.
        taller = (np.arange(height) - (height - width) // 2).clip(0, width - 1)
        tiles = squares.reshape(rows, width, columns, width)[:, taller].swapaxes(1, 2)
        image = np.full(((rows + 2) * pitch, columns * width + shift), around)
        for first in range(min(rows, 2)):  # Every other row, since those do not overlap.
            is_shifted = starts_shifted != bool(first)
            some, zones = tiles[first::2], self._zones[is_shifted]
            for part, blend in self._blends.items():
                some[:, :, zones == part] = blend(some[:, :, zones == part])
            place = image[first * pitch :, shift * is_shifted :][: len(some) * 2 * pitch]
            cells = place[:, : columns * width].reshape(len(some), 2 * pitch, columns, width)
            np.copyto(cells[:, :height].swapaxes(1, 2), some, where=zones >= 0)
        return image[: lattice.span(rows, columns)[0]]


def hexagon_mask(width: int) -> NDArray[np.bool]:
    """Return the pixels of one hexagon."""
    return _zones(Lattice.of(width, is_hex=True), is_shifted=False) >= 0


def _zones(lattice: Lattice, is_shifted: bool) -> NDArray[np.int8]:
    """Return -1 for each pixel outside a hexagon, and for the rest how much of the line it has."""
    width, pitch, height, shift = lattice
    y, x = np.mgrid[:height, :width] + 0.5 - np.array([height / 2, width / 2])[:, None, None]
    right = width - shift if is_shifted else shift
    neighbours = [(0, width), (0, -width)]
    neighbours += [(down, right - back) for down in (pitch, -pitch) for back in (0, width)]
    inside = np.full(y.shape, np.inf)  # How far from the nearest edge.
    for down, across in neighbours:
        length = np.sqrt(down * down + across * across)
        inside = np.minimum(inside, length / 2 - (y * down + x * across) / length)
    lined = (max(1, width / 20) / 2 + 0.5 - inside).clip(0, 1) * (width >= _LINED_FROM)
    parts = np.rint(lined * _BLENDS) if width >= SMOOTH_FROM else (lined >= 0.55) * _BLENDS
    return np.where(inside >= -1e-9, parts, -1).astype(np.int8)


def _towards(line: Color, part: int, colors: Cells) -> Cells:
    mixed = colors.astype(np.uint16) * (_BLENDS - part) + np.array(line, np.uint16) * part
    return ((mixed + _BLENDS // 2) // _BLENDS).astype(np.uint8)
