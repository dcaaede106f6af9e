"""The flash check on our own pictures. It follows cells, and turns to pixels where they flash."""

import numpy as np

from ..model.grid import Box, Cells
from ..model.picture import Band
from .meter import SAFE_AREA, SECOND, Finding, Light, Meter, Sites, largest_area, light_of


class CellCheck(Meter):
    """Watches one play, until it fails. The caption's strokes are too thin to count."""

    def __init__(self, tiles: Cells, zoom: int, palette: Cells, plays: int | None) -> None:
        """`tiles` holds palette indices by shade, row and column; each is `zoom` pixels wide."""
        super().__init__()
        self._zoom, self._plays = zoom, plays
        self._opening: list[tuple[Cells, int]] = []
        sites, site_of_pixel = np.unique(tiles.reshape(len(tiles), -1), axis=1, return_inverse=True)
        self._site_of_pixel = site_of_pixel.reshape(tiles.shape[1:])
        self._site_areas = np.bincount(site_of_pixel.ravel()) * zoom**2
        self._lights = light_of(palette[sites])
        self.sees_red = bool(self._lights.is_red.any())

    def light(self, shades: Sites) -> Light:
        return Light(*(table.take(shades, axis=0) for table in self._lights))

    def area(self, directions: Sites, shape: tuple[int, ...]) -> int:
        if np.count_nonzero(directions, axis=0) @ self._site_areas <= SAFE_AREA:
            return 0
        laid = directions.reshape(*shape, -1)[..., self._site_of_pixel].swapaxes(1, 2)
        rows = laid.reshape(len(laid) * laid.shape[1], -1)
        return largest_area(Band(rows, self._zoom).enlarged())

    def add(self, cells: Cells, box: Box, milliseconds: int) -> None:
        """The shades in the box that changed, which may be empty. The first covers the grid."""
        whole = self._whole.copy() if self._opening else cells.copy()
        whole[box.top : box.bottom, box.left : box.right] = cells
        self._whole: Cells = whole
        if self.time <= SECOND:
            self._opening.append((whole, milliseconds))
        if not (self.worst and self.worst.fails):
            self.show(whole, milliseconds)

    def close(self) -> Finding | None:
        """A second that fails, if there is one, counting the loop's seam."""
        if not (self.worst and self.worst.fails):
            self.show_the_seam(lambda: self._opening, self._plays)
        return self.worst if self.worst and self.worst.fails else None
