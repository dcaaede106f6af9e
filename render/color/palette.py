"""How a colour is written into a picture: as its index in a palette, or as an RGBA pixel."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.boxes import Cells
from .colors import Color
from .pixels import channels_of, opaque

Image: TypeAlias = NDArray[Any]  # Palette indices, or pixels.
Recolor: TypeAlias = Callable[[Cells], Cells]  # From rows of RGB to rows of RGB.


class PaletteFullError(Exception):
    """A figure has too many colours for indices, or blends them, and so needs true colour."""


class Palette(Protocol):
    @property
    def colors(self) -> Cells | None:
        """The RGB of each index, or None in true colour."""

    def entries(self, *colors: Color) -> Image:
        """Return what to write into a picture for each of those colours."""

    def entries_of(self, rgb: Cells) -> Image:
        """Return what to write for each colour in an array whose last axis is RGB."""

    def mapping(self, recolor: Recolor, among: Iterable[Color]) -> Callable[[Image], Image]:
        """Return a function that recolours parts of a picture, whose colours are among those."""


class IndexedPalette:
    """Colours, numbered in the order in which they are first asked for."""

    def __init__(self) -> None:
        self._indices: dict[Color, int] = {}

    @property
    def colors(self) -> Cells:
        return np.array(list(self._indices), np.uint8).reshape(-1, 3)

    def entries(self, *colors: Color) -> Image:
        indices = [self._indices.setdefault(color, len(self._indices)) for color in colors]
        if len(self._indices) > limits.COLORS:
            raise PaletteFullError
        return np.array(indices, np.uint8)

    def entries_of(self, rgb: Cells) -> Image:
        pixels, places = np.unique(opaque(rgb.reshape(-1, 3)), return_inverse=True)
        colors = map(tuple, channels_of(pixels[: limits.COLORS + 1])[:, :3].tolist())
        return self.entries(*colors)[places].reshape(rgb.shape[:-1])

    def mapping(self, recolor: Recolor, among: Iterable[Color]) -> Callable[[Image], Image]:
        old, table = list(among), np.zeros(limits.COLORS, np.uint8)
        new = recolor(np.array(old, np.uint8).reshape(-1, 3))
        table[self.entries(*old)] = self.entries(*map(tuple, new.tolist()))
        return table.take


class TrueColorPalette:
    colors = None

    def entries(self, *colors: Color) -> Image:
        return opaque(np.array(colors, np.uint8).reshape(-1, 3))

    def entries_of(self, rgb: Cells) -> Image:
        return opaque(rgb.reshape(-1, 3)).reshape(rgb.shape[:-1])

    def mapping(self, recolor: Recolor, among: Iterable[Color]) -> Callable[[Image], Image]:
        def recolored(pixels: Image) -> Image:
            return opaque(recolor(channels_of(pixels.ravel())[:, :3])).reshape(pixels.shape)

        return recolored
