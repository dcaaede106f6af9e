"""Stamping an RGBA image on a picture, in any number of places at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Cells
from ..color.palette import Image, Palette, PaletteFullError
from ..color.pixels import channels_of
from .picture import blended

_PIXELS_AT_A_TIME = 2**18


class Sprite:
    """An image that is ready to be stamped: its solid pixels, and those that must be blended."""

    def __init__(self, rgba: Cells, palette: Palette) -> None:
        alpha, self.size = rgba[..., 3], rgba.shape[:2]
        self._solid, self._soft = (alpha == 255).nonzero(), ((alpha > 0) & (alpha < 255)).nonzero()
        self._entries, self._soft_rgba = reserve(rgba, palette), rgba[self._soft]

    def stamp(self, image: Image, corners: NDArray[np.int64]) -> None:
        """Draw it with its top left corner at each y and x. Later ones lie over earlier ones."""
        flat = image.reshape(-1)
        for places, which in _places(self._soft, corners, image.shape):
            for some in _rounds(places) if len(corners) > 1 else [slice(None)]:
                under = flat[places[some]]
                rgb = channels_of(under)[:, :3]
                rgb[:] = blended(rgb, self._soft_rgba[which[some]])
                flat[places[some]] = under
        for places, which in _places(self._solid, corners, image.shape):
            flat[places] = self._entries[which]


def reserve(rgba: Cells, palette: Palette) -> Image:
    """Return the entries of an image's solid pixels. A translucent one calls for true colour."""
    alpha = rgba[..., 3]
    if palette.colors is not None and ((alpha > 0) & (alpha < 255)).any():
        raise PaletteFullError
    return palette.entries_of(rgba[alpha == 255][:, :3])


def _rounds(places: NDArray[Any]) -> list[Any]:
    """Return the first visit to each place, then the second, and so on, as indices."""
    order, visits = places.argsort(kind="stable"), np.arange(len(places))
    is_first = np.diff(places[order], prepend=-1) != 0
    depths = visits - np.maximum.accumulate(visits * is_first)
    return np.split(order[depths.argsort(kind="stable")], np.bincount(depths).cumsum()[:-1])


def _places(
    pixels: tuple[NDArray[Any], ...], corners: NDArray[np.int64], shape: tuple[int, ...]
) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Yield where some of a sprite's pixels land in a flattened image, and which each one is."""
    (down, across), (height, width) = pixels, shape
    if not len(down):
        return
    for at in range(0, len(corners), count := max(1, _PIXELS_AT_A_TIME // len(down))):
        tops, lefts = corners[at : at + count].T.astype(np.int32)
        rows, columns = (
            tops[:, None] + down.astype(np.int32),
            lefts[:, None] + across.astype(np.int32),
        )
        # Without their sign, negative numbers are huge.
        is_inside = (rows.view(np.uint32) < height) & (columns.view(np.uint32) < width)
        which = np.broadcast_to(np.arange(len(down)), rows.shape)
        yield (rows * width + columns)[is_inside], which[is_inside]
