"""The flash check on our own pictures. The caption's strokes are too thin to count."""

from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box, Cells
from ..base.spool import Spool
from ..draw.picture import Milliseconds
from .meter import CellSites, Change, Meter, has_red
from .wcag import SAFE_AREA, SECOND, WorstSecond


class _Check:
    """Watches one play, until it fails."""

    def __init__(self, cell: CellSites, plays: int | None) -> None:
        self._cell, self._plays = cell, plays
        self._meter: Meter | None = None
        self._opening: Spool[tuple[NDArray[Any], Box, Milliseconds]] = Spool()

    def add(self, cells: NDArray[Any], box: Box, milliseconds: Milliseconds) -> None:
        """The cells in the box that changed, which may be empty. The first covers the grid."""
        if (meter := self._meter) is None:
            meter = self._meter = Meter(cells.shape, self._cell, least=SAFE_AREA + 1)
        if not meter.worst:
            if meter.time <= SECOND and self._plays != 1:
                self._opening = self._opening.plus((cells, box, milliseconds))
            meter.show(*self._change(cells, box, milliseconds))

    def close(self) -> WorstSecond | None:
        """A second that fails, if there is one, counting the loop's seam."""
        if (meter := self._meter) is None:
            return None
        for change in meter.seam(lambda: starmap(self._change, self._opening), self._plays):
            if meter.worst:
                break
            meter.show(*change)
        return meter.worst

    def _change(self, cells: NDArray[Any], box: Box, milliseconds: Milliseconds) -> Change:
        return [(self._colors(cells), box)] if cells.size else [], milliseconds

    def _colors(self, cells: NDArray[Any]) -> NDArray[Any]:
        return cells


class PixelCheck(_Check):
    """For cells that are opaque RGBA pixels, packed in a uint32, each `zoom` pixels wide."""

    def __init__(self, zoom: int, plays: int | None) -> None:
        super().__init__(CellSites(zoom), plays)


class CellCheck(_Check):
    """For cells that are shades. A tile's dots that are alike in every shade are one site."""

    def __init__(self, tiles: Cells, zoom: int, palette: Cells, plays: int | None) -> None:
        """`tiles` holds palette indices by shade, row and column; each is `zoom` pixels wide."""
        by_dot = np.ascontiguousarray(tiles.reshape(len(tiles), -1).T)
        numbers: dict[bytes, int] = {}
        looks = by_dot.view(f"V{len(tiles)}").ravel().tolist()
        site_of_dot = np.array([numbers.setdefault(look, len(numbers)) for look in looks])
        self._sites = np.frombuffer(b"".join(numbers), np.uint8).reshape(len(numbers), -1).T.copy()
        # With one site to a cell, a shade can be its own palette index.
        colors = palette[self._sites[:, 0]] if len(numbers) == 1 else palette
        rgba = np.insert(colors, 3, 255, axis=1).tobytes()
        sees_red = has_red(palette[np.bincount(self._sites.ravel()).nonzero()])
        super().__init__(
            CellSites(zoom, site_of_dot.reshape(tiles.shape[1:]), rgba, sees_red), plays
        )

    def _colors(self, cells: NDArray[Any]) -> NDArray[Any]:
        if self._sites.shape[1] == 1:
            return cells
        return self._sites.take(cells, axis=0).reshape(len(cells), -1)
