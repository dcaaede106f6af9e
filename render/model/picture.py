"""What sinks get: palette indices or true colours, still one for each cell where cells are flat."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .grid import Box, Cells, Facts, Grid
from .pixels import channels_of
from .scene import Scene, Swatch
from .themes import Theme

if TYPE_CHECKING:
    from PIL import Image

Milliseconds: TypeAlias = int | Fraction  # A video or an APNG may have sixtieths of a second.


class Band(NamedTuple):
    """A horizontal slice of a picture, in which each index covers `zoom` by `zoom` pixels."""

    indices: NDArray[Any]
    zoom: int

    def enlarged(self) -> NDArray[Any]:
        if self.zoom == 1:
            return self.indices
        return self.indices.repeat(self.zoom, axis=1).repeat(self.zoom, axis=0)


class Part(NamedTuple):
    """Indices at a place in the picture, in pixels: some cells, or some of a caption."""

    top: int
    left: int
    indices: NDArray[Any]
    zoom: int = 1

    @property
    def box(self) -> Box:
        top, left, indices, zoom = self
        return Box(top, left, len(indices) * zoom, indices.shape[1] * zoom)


class Placing(NamedTuple):
    """Where a grid's first cell is on the stage, which a zoom may put far outside it."""

    top: int
    left: int
    scale: int


class Picture(NamedTuple):
    """A change to the picture before it. Sinks share it, so it is never altered.

    The first one's parts are the picture's bands. Any later part lies in one, and has its zoom.
    """

    parts: Sequence[Part]
    milliseconds: Milliseconds
    grid: Grid  # What it was drawn from, with the margin.
    placing: Placing


class Tiles(NamedTuple):
    indices: Cells  # By shade, row and column.
    zoom: int  # How much writers enlarge them.

    @property
    def scale(self) -> int:
        return int(self.indices.shape[1]) * self.zoom


class Header(NamedTuple):
    """What a sink is told before the first picture."""

    size: tuple[int, int]  # Width and height in pixels.
    palette: Cells | None  # None for true colour: every index is then an opaque pixel.
    pictures: int
    plays: int | None  # None: for ever.
    tick: Milliseconds  # Of which every picture lasts a whole number.
    is_too_fast_for_a_gif: bool
    stage: Box  # The band that shows cells.
    stage_zoom: int
    is_composed: bool  # Whether the stage holds more than each cell's tile, in its own place.
    # The rest is for sinks that follow cells instead of pixels.
    area: Box  # The view's grid, which starts at (0, 0), and the margin around it.
    tiles: Tiles
    swatches: Sequence[Swatch]
    theme: Theme
    title: str
    caption: Callable[[Facts], str]  # Also where the picture shows none.
    pictured_bands: Sequence[int]  # Those beside the stage that hold more than text.
    scene: Scene


class Sink(Protocol):
    """Whoever made it closes it after the last picture."""

    def add(self, picture: Picture) -> None: ...


def size_of(bands: Sequence[Band]) -> tuple[int, int]:
    """Width and height in pixels."""
    height = sum(len(indices) * zoom for indices, zoom in bands)
    return bands[0].indices.shape[1] * bands[0].zoom, height


def pixels(bands: Iterable[Band]) -> NDArray[Any]:
    parts = [band.enlarged() for band in bands]
    return np.concatenate(parts) if len(parts) > 1 else parts[0]


def coloured(bands: Iterable[Band], palette: Cells | None) -> Cells:
    """As a new (height, width, 3) array of RGB."""
    return pixels(Band(_rgb(indices, palette), zoom) for indices, zoom in bands)


def _rgb(indices: NDArray[Any], palette: Cells | None) -> Cells:
    if palette is None:
        return channels_of(indices).take([0, 1, 2], axis=2)
    return palette.take(indices, axis=0)


def as_image(bands: Iterable[Band], palette: Cells | None) -> "Image.Image":
    from PIL import Image

    if palette is None:
        return Image.fromarray(channels_of(pixels(bands))).convert("RGB")
    image = Image.fromarray(pixels(bands))
    image.putpalette(palette.tobytes())
    return image
