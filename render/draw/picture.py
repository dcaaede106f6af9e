"""The pieces of a picture, as palette indices or pixels. A flat cell is stored as one value."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box, Cells
from ..color.pixels import channels_of

if TYPE_CHECKING:
    from PIL import Image

Milliseconds: TypeAlias = int | Fraction  # A video or an APNG may have sixtieths of a second.


class Band(NamedTuple):
    """A horizontal slice of a picture, in which each index covers `zoom` by `zoom` pixels."""

    indices: NDArray[Any]
    zoom: int

    def enlarged(self) -> NDArray[Any]:
        """Return the indices with one entry for each pixel."""
        return enlarged(self.indices, self.zoom)


class Part(NamedTuple):
    """A rectangle of indices at a pixel position: some cells, or part of a caption."""

    top: int
    left: int
    indices: NDArray[Any]
    zoom: int = 1

    @property
    def box(self) -> Box:
        top, left, indices, zoom = self
        return Box(top, left, len(indices) * zoom, indices.shape[1] * zoom)

    def moved(self, down: int, across: int) -> "Part":
        if not (down or across):
            return self
        return Part(self.top + down, self.left + across, self.indices, self.zoom)


def enlarged(image: NDArray[Any], times: int) -> NDArray[Any]:
    """Return an image with each pixel repeated across and down, or itself if `times` is 1."""
    return image if times == 1 else image.repeat(times, axis=1).repeat(times, axis=0)


def pixels(bands: Iterable[Band]) -> NDArray[Any]:
    """Return the bands enlarged and stacked into one array."""
    parts = [band.enlarged() for band in bands]
    return np.concatenate(parts) if len(parts) > 1 else parts[0]


def colored(bands: Iterable[Band], palette: Cells | None) -> Cells:
    """Return the bands as a new (height, width, 3) array of RGB."""
    return pixels(Band(_rgb(indices, palette), zoom) for indices, zoom in bands)


def _rgb(indices: NDArray[Any], palette: Cells | None) -> Cells:
    if palette is None:
        return channels_of(indices).take([0, 1, 2], axis=2)
    return palette.take(indices, axis=0)


def as_image(bands: Iterable[Band], palette: Cells | None) -> "Image.Image":
    """Return the bands as a Pillow image: paletted, or RGB if there is no palette."""
    from PIL import Image

    if palette is None:
        return Image.fromarray(channels_of(pixels(bands))).convert("RGB")
    image = Image.fromarray(pixels(bands))
    image.putpalette(palette.tobytes())
    return image


def blended(under: Cells, rgba: Cells) -> Cells:
    """Return RGB with RGBA laid over it."""
    alpha = rgba[..., 3:].astype(np.uint16)
    mixed: NDArray[np.uint16] = (under * (255 - alpha) + rgba[..., :3] * alpha + 127) // 255
    return mixed.astype(np.uint8)


def on_tile(tile: Cells, rgba: Cells) -> Cells:
    """Return a square of RGB with RGBA laid over its middle, and cut off at its edges."""
    more = [max(0, len(tile) - length) // 2 for length in rgba.shape[:2]]
    rgba = np.pad(rgba, [(more[0], more[0]), (more[1], more[1]), (0, 0)])
    top, left = ((length - len(tile)) // 2 for length in rgba.shape[:2])
    return blended(tile, rgba[top : top + len(tile), left : left + len(tile)])
