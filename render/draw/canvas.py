"""The whole picture so far, for sinks that need more than what changed."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from ..base.boxes import Box
from .picture import Band, Part


class Canvas:
    """The current picture as horizontal bands. The first picture's parts become the bands."""

    def __init__(self) -> None:
        self.bands: list[Band] = []
        self.tops: list[int] = []

    def paint(self, parts: Iterable[Part]) -> Sequence[Band]:
        """Paint the parts onto the picture, and return its bands, which the next call changes."""
        is_first = not self.bands
        for top, left, indices, zoom in parts:
            if is_first:
                self.bands.append(Band(indices.copy(), zoom))
                self.tops.append(top)
            else:
                band = self.band_at(top)
                row, column = (top - self.tops[band]) // zoom, left // zoom
                rows, columns = indices.shape
                self.bands[band].indices[row : row + rows, column : column + columns] = indices
        return self.bands

    def band_at(self, y: int) -> int:
        """Return the index of the band that holds pixel row `y`."""
        return bisect_right(self.tops, y) - 1

    def crop(self, box: Box) -> list[Band]:
        """Return a copy of the pixels in a box, whose edges must not cut through a zoomed cell."""
        top, left, height, width = box
        cropped = []
        for band_top, (indices, zoom) in zip(self.tops, self.bands, strict=True):
            first, end = max(0, top - band_top), max(0, top + height - band_top)
            part = indices[first // zoom : end // zoom, left // zoom : (left + width) // zoom]
            if part.size:
                cropped.append(Band(part.copy(), zoom))
        return cropped
