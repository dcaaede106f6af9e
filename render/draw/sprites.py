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
    def __init__(self, rgba: Cells, palette: Palette) -> None:
        """Its colours are added to the palette, which must be true colour if any is translucent."""
        alpha, self.shape = rgba[..., 3], rgba.shape[:2]
        self._solid, self._soft = (alpha == 255).nonzero(), ((alpha > 0) & (alpha < 255)).nonzero()
        if len(self._soft[0]) and palette.colors is not None:
            raise PaletteFullError
        self._entries, self._blended = (
            palette.entries_of(rgba[self._solid][:, :3]),
            rgba[self._soft],
        )

    def stamp(self, image: Image, corners: NDArray[np.int64]) -> None:
        """Draw it with its top left corner at each y and x. Later ones lie over earlier ones."""
        flat = image.reshape(-1)
        for places, which in _places(self._soft, corners, image.shape):
            under = flat[places]
            channels_of(under)[:, :3] = blended(channels_of(under)[:, :3], self._blended[which])
            flat[places] = under
        for places, which in _places(self._solid, corners, image.shape):
            flat[places] = self._entries[which]


def _places(
    pixels: tuple[NDArray[Any], ...], corners: NDArray[np.int64], shape: tuple[int, ...]
) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Yield where some of a sprite's pixels land in a flattened image, and which each one is."""
    (down, across), (height, width) = pixels, shape
    count = max(1, _PIXELS_AT_A_TIME // max(1, len(down)))
    for at in range(0, len(corners) * bool(len(down)), count):
        tops, lefts = corners[at : at + count].T.astype(np.int32)
        rows, columns = (
            tops[:, None] + down.astype(np.int32),
            lefts[:, None] + across.astype(np.int32),
        )
        is_inside = (rows.view(np.uint32) < height) & (columns.view(np.uint32) < width)
        which = np.broadcast_to(np.arange(len(down)), rows.shape)
        yield (rows * width + columns)[is_inside], which[is_inside]
