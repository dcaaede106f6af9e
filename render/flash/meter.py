"""Finding the second of an animation that flashes most. The cost depends on what changes."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box, Cells
from ..color.colors import linear
from ..draw.picture import Milliseconds
from .area import FINE_SQUARE, counted, largest_area
from .wcag import FIELD, FIELD_AREA, KINDS, RED_SHARE, SECOND, WorstSecond

try:
    from ._sites import Sites
except ImportError:
    from .plain_sites import Sites

Patch: TypeAlias = tuple[NDArray[Any], Box]  # The colours of the sites in a box of cells.
Change: TypeAlias = tuple[Collection[Patch], Milliseconds]

_LINEAR = np.array([linear(level) for level in range(256)], np.float32)
_PIECE = 1024  # Area is measured in squares of this many pixels a side, to bound memory.


class CellSites(NamedTuple):
    """How a cell's dots are grouped into sites, which are sets of pixels that share a colour.

    A cell's sites lie side by side in a row of a patch.
    """

    zoom: int = 1
    site_of_dot: NDArray[np.intp] = np.zeros((1, 1), np.intp)
    palette: bytes = b""  # RGBA. Without one, colours are packed RGBA pixels.
    sees_red: bool = True  # Tracking redness doubles the work, so it is off where nothing is red.


def has_red(rgb: Cells) -> bool:
    """Return whether any of the RGB colours is a saturated red, as WCAG defines it."""
    red, green, blue = _LINEAR[rgb.reshape(-1, 3).T]
    return bool(((red > 0) & (red >= RED_SHARE * (red + green + blue))).any())


class Meter:
    """Finds the worst second of flashing, given what changes from picture to picture.

    It ignores flashing areas of fewer than `least` pixels.
    """

    def __init__(
        self, shape: tuple[int, ...], cell: CellSites, least: int = 1, page: int = 0
    ) -> None:
        """Start measuring a grid of `shape` cells.

        `page` is the grey level behind transparent pixels, and wherever the first picture has no
        patch.
        """
        self._cell, self._least, self._whole = cell, least, Box(0, 0, *shape)
        self._site_areas = np.bincount(cell.site_of_dot.ravel()) * cell.zoom**2
        self._per_cell, self._largest_site = len(self._site_areas), int(self._site_areas.max())
        self._cell_side = len(cell.site_of_dot) * cell.zoom
        size = shape[0], shape[1] * self._per_cell
        self._sites = Sites(*size, cell.palette, cell.sees_red, page, _LINEAR.tobytes())
        # The last second's transitions, each batch with the time at which it expires.
        self._recent: deque[tuple[Milliseconds, Box, Any]] = deque()
        # For each kind, where the area may have grown since it was last measured.
        self._unmeasured: tuple[set[Box], ...] = set(), set()
        self._started = False
        self.time: Milliseconds = 0
        self.worst: WorstSecond | None = None

    def show(self, patches: Collection[Patch], milliseconds: Milliseconds) -> None:
        """Add the next picture, given as its changed patches. Overlapping patches must agree."""
        if self._started:
            self._follow(patches)
        else:
            self._started = True
            for colors, box in patches:
                self._sites.start(colors, box.top, box.left * self._per_cell)
        self.time += milliseconds

    def seam(self, play: Callable[[], Iterable[Change]], plays: int | None) -> Iterator[Change]:
        """Yield the changes in the second after the first play ends, as the animation loops."""
        end = self.time + SECOND
        for _ in range(1, plays or SECOND):
            for change in play():
                if self.time > end:
                    return
                yield change

    def _follow(self, patches: Collection[Patch]) -> None:
        """Drop the transitions that are a second old, count the new ones, and measure the area."""
        sites, recent, boxes, most = self._sites, self._recent, [], (0, 0)
        while recent and recent[0][0] <= self.time:
            _, box, turns = recent.popleft()
            sites.forget(turns)
            boxes.append(box)  # What stops flashing no longer balances its neighbours.
        for colors, box in patches:
            turns, (general, red) = sites.follow(colors, box.top, box.left * self._per_cell)
            if turns:
                recent.append((self.time + SECOND, box, turns))
            if general or red:
                most = max(most[0], general), max(most[1], red)
                boxes.append(box)
        for kind, flashing in enumerate(sites.flashing()):
            if flashing * self._largest_site >= self._least:
                self._unmeasured[kind].update(boxes)
                if most[kind]:
                    self._measure(kind, most[kind])

    def _measure(self, kind: int, transitions: int) -> None:
        """Update `worst` if the area with this kind of flash is now worse."""
        ceiling = min(FIELD_AREA, self._sites.flashing()[kind] * self._largest_site)
        for piece in self._pieces(self._unmeasured[kind]):
            # An equal area is worse only if it flashes more often.
            least = self._least + bool(self.worst and transitions <= self.worst.transitions)
            if least <= ceiling and (area := self._area(kind, piece, least)):
                self.worst, self._least = (
                    WorstSecond(area, transitions, KINDS[kind], self.time),
                    area,
                )
        self._unmeasured[kind].clear()

    def _pieces(self, boxes: Iterable[Box]) -> Iterator[Box]:
        """Yield boxes of cells that together hold every field of vision affected by `boxes`."""
        side = -(-_PIECE // self._cell_side)
        rows, columns = (-(-(pixels + FINE_SQUARE) // self._cell_side) for pixels in FIELD)
        corners: dict[tuple[int, int], Box] = {}  # The fields' top left corners, grouped by square.
        for top, left, height, width in boxes:
            reach = Box(top - rows, left - columns, height + rows + 2, width + columns + 2)
            reach = reach.overlap(self._whole)
            for y, x in product(
                range(reach.top - reach.top % side, reach.bottom, side),
                range(reach.left - reach.left % side, reach.right, side),
            ):
                part = reach.overlap(Box(y, x, side, side))
                corners[y, x] = part.union(corners.get((y, x), part))
        for top, left, height, width in corners.values():
            yield Box(top, left, height + rows, width + columns).overlap(self._whole)

    def _area(self, kind: int, piece: Box, least: int) -> int:
        """Return the largest flashing area in a field within `piece`, or 0 if under `least`."""
        zoom, site_of_dot = self._cell.zoom, self._cell.site_of_dot
        side, per_cell, padding = len(site_of_dot), self._per_cell, FINE_SQUARE - 1
        top, left, height, width = around = piece.grown(padding, padding).overlap(self._whole)
        found = self._sites.directions(kind, top, left * per_cell, height, width * per_cell)
        directions = np.frombuffer(found, np.int8).reshape(height, -1)
        if np.count_nonzero(directions) * self._largest_site < least:
            return 0
        if side > 1:
            cells = directions.reshape(height, width, per_cell)
            if np.count_nonzero(cells, axis=(0, 1)) @ self._site_areas < least:
                return 0
            directions = cells[..., site_of_dot].swapaxes(1, 2).reshape(height * side, -1)
        inner, outer = (Box(*(side * cells for cells in box)) for box in (piece, around))
        return largest_area(counted(directions, zoom)[inner.within(outer)], zoom, least)
