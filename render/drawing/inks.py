"""How a colour is written into a picture: as its place in a palette, or as itself."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..model.colour import Colour, mix
from ..model.grid import Cells
from ..model.pixels import channels_of, opaque
from .tiles import Palette

Ink: TypeAlias = NDArray[Any]  # Palette indices, or pixels.

TINT = 35  # Percent.


class Inks(Protocol):
    @property
    def palette(self) -> Cells | None: ...

    def of(self, *colours: Colour) -> Ink: ...

    def of_tiles(self, indices: Cells) -> Ink:
        """For indices into the palette that tiles were made with."""

    def tinter(self, colour: Colour, among: Cells) -> Callable[[Ink], Ink]:
        """What mixes that colour into others, which are among those of the palette."""


class Indexed:
    def __init__(self, palette: Palette) -> None:
        self._palette = palette

    @property
    def palette(self) -> Cells:
        return self._palette.colours

    def of(self, *colours: Colour) -> Ink:
        return np.array(list(map(self._palette.index, colours)), np.uint8)

    def of_tiles(self, indices: Cells) -> Ink:
        return indices

    def tinter(self, colour: Colour, among: Cells) -> Callable[[Ink], Ink]:
        return self.of(*(mix(under, colour, TINT) for under in among.tolist())).take


class Direct:
    palette = None

    def __init__(self, palette: Palette) -> None:
        self._palette = palette

    def of(self, *colours: Colour) -> Ink:
        return opaque(np.array(colours, np.uint8).reshape(-1, 3))

    def of_tiles(self, indices: Cells) -> Ink:
        return opaque(self._palette.colours).take(indices)

    def tinter(self, colour: Colour, among: Cells) -> Callable[[Ink], Ink]:
        added = np.array([*colour, 255], np.uint16) * TINT + 50

        def tinted(pixels: Ink) -> Ink:
            mixed = (channels_of(pixels).astype(np.uint16) * (100 - TINT) + added) // 100
            return mixed.astype(np.uint8).view(np.uint32)[..., 0]

        return tinted
