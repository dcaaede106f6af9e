"""What writers get: palette indices, still one per cell where cells are flat."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .scene import Cells, Shot

if TYPE_CHECKING:
    from PIL import Image


class Band(NamedTuple):
    """A horizontal slice of a picture, in which each index covers `zoom` by `zoom` pixels."""

    indices: NDArray[Any]
    zoom: int

    def enlarged(self) -> Cells:
        if self.zoom == 1:
            return self.indices
        return self.indices.repeat(self.zoom, axis=1).repeat(self.zoom, axis=0)


class Picture(NamedTuple):
    bands: Sequence[Band]  # The grid, then any caption.
    milliseconds: int
    cells: Cells  # The shades that the first band was drawn from.
    shot: Shot


def size_of(bands: Sequence[Band]) -> tuple[int, int]:
    """Width and height in pixels."""
    height = sum(len(indices) * zoom for indices, zoom in bands)
    return bands[0].indices.shape[1] * bands[0].zoom, height


def pixels(bands: Iterable[Band]) -> Cells:
    parts = [band.enlarged() for band in bands]
    return np.concatenate(parts) if len(parts) > 1 else parts[0]


def as_image(bands: Iterable[Band], palette: Cells) -> "Image.Image":
    from PIL import Image

    image = Image.fromarray(pixels(bands))
    image.putpalette(palette.tobytes())
    return image
