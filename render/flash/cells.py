"""The flash check on gridreel's own pictures. It skips captions, whose strokes are too thin."""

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
    """A flash check that is given the pictures of one play, and stops measuring once it fails."""

    def __init__(self, cell: CellSites, plays: int | None) -> None:
        self._cell, self._plays = cell, plays
        self._meter: Meter | None = None
        self._first_second: Spool[tuple[NDArray[Any], Box, Milliseconds]] = Spool()

    def add(self, cells: NDArray[Any], box: Box, milliseconds: Milliseconds) -> None:
        """Add a picture, given as the cells in the box that changed.

        The box may be empty. The first picture's box must cover the whole grid.
        """
        if (meter := self._meter) is None:
            meter = self._meter = Meter(cells.shape, self._cell, least=SAFE_AREA + 1)
        if not meter.worst:
            if meter.time <= SECOND and self._plays != 1:
                self._first_second = self._first_second.plus((cells, box, milliseconds))
            meter.show(*self._change(cells, box, milliseconds))

    @property
    def has_failed(self) -> bool:
        return bool(self._meter and self._meter.worst)

    def close(self) -> WorstSecond | None:
        """Return a second that fails, or None. This includes seconds that span a loop's restart."""
        if (meter := self._meter) is None:
            return None
        for change in meter.seam(lambda: starmap(self._change, self._first_second), self._plays):
            if meter.worst:
                break
            meter.show(*change)
        return meter.worst

    def _change(self, cells: NDArray[Any], box: Box, milliseconds: Milliseconds) -> Change:
        return [(self._colors(cells), box)] if cells.size else [], milliseconds

    def _colors(self, cells: NDArray[Any]) -> NDArray[Any]:
        return cells


class PixelCheck(_Check):
    """A flash check for cells that are opaque packed RGBA pixels, each drawn `zoom` pixels wide."""

    def __init__(self, zoom: int, plays: int | None) -> None:
        super().__init__(CellSites(zoom), plays)


class CellCheck(_Check):
    """A flash check for cells that are codes, each of which is drawn as a tile.

    Positions in a tile that have the same colour as each other for every code are tracked together,
    as one site.
    """

    def __init__(self, tiles: Cells, zoom: int, palette: Cells, plays: int | None) -> None:
        """Take `tiles` as palette indices by code, row and column, each `zoom` pixels wide."""
        by_dot = np.ascontiguousarray(tiles.reshape(len(tiles), -1).T)
        numbers: dict[bytes, int] = {}
        signatures = by_dot.view(f"V{len(tiles)}").ravel().tolist()
        site_of_dot = np.array(
            [numbers.setdefault(signature, len(numbers)) for signature in signatures]
        )
        self._sites = np.frombuffer(b"".join(numbers), np.uint8).reshape(len(numbers), -1).T.copy()
        # With one site to a cell, a code can be its own palette index.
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
