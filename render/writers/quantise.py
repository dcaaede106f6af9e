"""Colour quantisation: choosing a palette for many colours, and mapping pixels to it."""

import heapq
import mmap
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..base.boxes import Cells
from ..color.pixels import Pixels, channels_of, opaque

Points: TypeAlias = NDArray[np.float32]  # Rows of red, green and blue.

_ROUNDS = 3  # Of k-means. Each further one gains under a tenth of a decibel.
_POINTS_AT_A_TIME = 256  # So that their distances stay in the cache, and BLAS on one thread.
_CUBE = 4  # Pillow gives one answer for each cube of colours with this side.
_USE_COLOR_TABLE = 255


def choose(sample: Pixels, kept: Pixels, most: int) -> Cells:
    """Return a palette of up to `most` colours with little squared error on the sample.

    It includes the `kept` colours exactly.
    """
    points = _points(sample[(sample != kept[:, None]).all(axis=0)])
    centres: Points = np.concatenate([_points(kept), _split(points, most - len(kept))])
    for _ in range(_ROUNDS):
        nearest = _nearest(points, centres)
        counts = np.bincount(nearest, minlength=len(centres))
        counts[: len(kept)] = 0
        (moving,) = counts.nonzero()
        for channel in range(3):
            sums = np.bincount(nearest, points[:, channel], len(centres))
            centres[moving, channel] = sums[moving] / counts[moving]
    return centres.round().astype(np.uint8)


def rgb_of(colors: Pixels) -> Cells:
    return channels_of(colors)[:, :3]


class Lookup:
    """Maps each colour to a palette index: its own if the palette has it, or else a near colour's.

    The index depends on the colour alone, with no dithering, so nothing flickers or leaves a trail.
    """

    def __init__(self, palette: Cells) -> None:
        # The used part of a table of colour cubes fits in the cache; one of every colour would not.
        side = 256 // _CUBE
        corners = _cube(side).reshape(-1, side, 3) * np.uint8(_CUBE)
        table = _sparse_table(side * 256 * 256).reshape(side, 256, 256)
        table[:, :side, :side] = _mapped_by_pillow(corners, palette).reshape(side, side, side)
        self._by_cube = table.ravel()
        # Cubes that hold a palette colour are looked up exactly, for flat areas and soft gradients.
        self._by_cube[_cube_numbers(opaque(palette))] = _USE_COLOR_TABLE
        close = ((palette - palette % _CUBE)[:, None] + _cube(_CUBE).reshape(-1, 3)).reshape(-1, 3)
        self._by_color = _sparse_table(2**24)
        nearest = _nearest(close.astype(np.float32), palette.astype(np.float32))
        self._by_color[_color_numbers(opaque(close))] = nearest

    def indices(self, pixels: Pixels) -> Cells:
        """Return each pixel's palette index. A palette of 256 must hold every pixel's colour."""
        flat = pixels.ravel()
        indices = self._by_cube.take(_cube_numbers(flat))
        (close,) = (indices == _USE_COLOR_TABLE).nonzero()
        indices[close] = self._by_color.take(_color_numbers(flat.take(close)))
        return indices.reshape(pixels.shape)


def _sparse_table(length: int) -> Cells:
    """Return zeros that take memory only where they are written. NumPy's come in huge pages."""
    return np.frombuffer(mmap.mmap(-1, length), np.uint8)


def _color_numbers(pixels: Pixels) -> Pixels:
    """Return each pixel's 24-bit colour, without alpha, as an index into a table."""
    numbers: Pixels = pixels.view("<u4") & 0xFFFFFF
    return numbers


def _cube_numbers(pixels: Pixels) -> Pixels:
    """Return each pixel's colour cube: the top six bits of blue, green and red, a byte each."""
    numbers: Pixels = pixels.view("<u4") >> 2
    numbers &= 0x3F3F3F
    return numbers


def _cube(side: int) -> Cells:
    """Return every colour whose channels are below `side`, indexed by blue, green and red."""
    return np.stack(list(np.indices((side, side, side), np.uint8)[::-1]), axis=-1)


def _mapped_by_pillow(rgb: Cells, palette: Cells) -> Cells:
    """Return the palette index that Pillow chooses for each pixel, without dithering."""
    holder = Image.new("P", (1, 1))
    holder.putpalette(palette.tobytes())
    return np.asarray(Image.fromarray(rgb).quantize(palette=holder, dither=Image.Dither.NONE))


def _points(colors: Pixels) -> Points:
    return rgb_of(colors).astype(np.float32)


def _nearest(points: Points, centres: Points) -> NDArray[np.intp]:
    """Return the index of each point's nearest centre: the c with the greatest p.c - c.c / 2."""
    weights = np.vstack([centres.T, -(centres**2).sum(axis=1) / 2])
    padded, nearest = np.insert(points, 3, 1, axis=1), np.empty(len(points), np.intp)
    for start in range(0, len(points), _POINTS_AT_A_TIME):
        some = slice(start, start + _POINTS_AT_A_TIME)
        (padded[some] @ weights).argmax(axis=1, out=nearest[some])
    return nearest


class _Group:
    """A cluster of points, with a row for each channel. In a heap, the most spread comes first."""

    def __init__(self, channels: NDArray[np.float64]) -> None:
        self._channels, self.mean = channels, channels.sum(axis=1) / channels.shape[1]
        spreads = np.square(channels - self.mean[:, None]).sum(axis=1)
        self._widest = int(spreads.argmax())
        self.spread = float(spreads[self._widest])

    def __lt__(self, other: "_Group") -> bool:
        return self.spread > other.spread

    def halves(self) -> list["_Group"]:
        """Split the group at the mean of its most spread channel."""
        is_low = self._channels[self._widest] <= self.mean[self._widest]
        return [_Group(self._channels.compress(half, axis=1)) for half in (is_low, ~is_low)]


def _split(points: Points, most: int) -> Points:
    """Return starting centres for k-means: the means of `most` groups, or each colour if fewer."""
    if not len(points):
        return points
    groups = [_Group(np.ascontiguousarray(points.T, np.float64))]
    while len(groups) < most and groups[0].spread:
        for half in heapq.heappop(groups).halves():
            heapq.heappush(groups, half)
    return np.array([group.mean for group in groups], np.float32)
