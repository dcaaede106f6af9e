"""Cameras, which change a panel's geometry from picture to picture."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import NOWHERE, Box
from ..base.changes import box_of
from ..data.source import Field, Mirror, Source, Step, Target
from ..solvers import blocks
from .geometry import Geometry, Lattice
from .layers.grid import Grid

DEFAULT_WINDOW = 36, 48

_LARGEST_SCALE = 48
_FEWEST_CELLS = 12  # Along the shorter side of the closest shot.
_ROOM = 2  # Cells around the pattern.


class Fit:
    """Starts close, and draws back as the pattern grows. It never returns."""

    def __init__(self, geometry: Geometry) -> None:
        self._sizes = iter(self.cell_sizes(geometry))
        self._reach, self._shot, self._size = NOWHERE, NOWHERE, 0

    @staticmethod
    def cell_sizes(geometry: Geometry) -> range:
        """Return the sizes that a cell may have, from the closest shot's to the widest's."""
        scale = geometry.scale
        closest = min(_LARGEST_SCALE, min(geometry.area[2:]) * scale // _FEWEST_CELLS)
        return range(max(closest, scale), scale - 1, -1)

    def frame(self, geometry: Geometry, seen: Box) -> Geometry:
        """Return a shot of all that has been seen, which stays the same for as long as it can."""
        area, shot = geometry.area, self._shot
        self._reach = self._reach.union(seen)
        needed = (self._reach if self._reach.height else _centre(area)).grown(_ROOM, _ROOM)
        top, left, height, width = needed = needed.overlap(area)
        while shot.height < height or shot.width < width:
            self._size = next(self._sizes)
            room = Lattice.of(self._size, geometry.is_hex).room(*geometry.stage[2:])
            rows, columns = map(min, room, area[2:])
            shot = Box(top - (rows - height) // 2, left - (columns - width) // 2, rows, columns)
        self._shot = shot.holding(needed).inside(area)
        return geometry._replace(shot=self._shot, cell_size=self._size)


class Follow:
    """Keeps a wanderer in a window of fixed size: the first mark, or else whatever changes.

    It moves only when the wanderer leaves the middle third, and then no further than it must, so
    that a wobble does not shake it. A wanderer that comes apart, and leaves nothing to see in its
    middle, is from then on followed by its nearest piece.
    """

    def __init__(self, source: Source, layer: Grid) -> None:
        self._grid, self._layer, self._cells = source.view.grid, layer, Mirror()
        self._pictures_per_step, self._pictures_left = source.pictures_per_step, 0
        self._window, self._move = NOWHERE, np.zeros(2, int)
        self._middle = self._centre = NOWHERE
        self._is_apart = False
        self._marked: NDArray[np.bool] | None = None

    def aim(self, geometry: Geometry, step: Step) -> Geometry:
        rows, columns = geometry.window[2:]
        if (target := self._target(step)).box.height:
            if not self._is_apart:
                self._centre = _centre(target.box)
                self._is_apart = _is_hollow(target, rows, columns)
            if self._is_apart:
                self._centre = target.cell_near(self._centre)
            if not self._middle.height:
                self._middle = self._centre.grown(rows // 6, columns // 6)
            self._middle = self._middle.holding(self._centre)
        top, left, height, width = self._middle if self._middle.height else self._grid
        window = Box(top + (height - rows) // 2, left + (width - columns) // 2, rows, columns)
        geometry = geometry.with_window(window.inside(self._grid))
        return self._gliding(geometry, step) if geometry.bleed else geometry

    def _gliding(self, geometry: Geometry, step: Step) -> Geometry:
        """Return the view on its way from the last window, which takes the pictures of a step."""
        window, (width, pitch, _, _) = geometry.window, geometry.lattice
        if not step.is_between:
            before = self._window if self._window.height else window
            self._move = np.subtract(window[:2], before[:2]).clip(-1, 1)
            self._window, self._pictures_left = window, self._pictures_per_step
        down, across = self._move * (pitch, width) * self._pictures_left // self._pictures_per_step
        self._pictures_left -= 1
        shown = geometry.area.overlap(self._grid)
        return geometry._replace(window=shown, lag=(int(down), int(across)))

    def _target(self, step: Step) -> Target:
        for mark in step.marks.values():  # Only the first, since two may be far apart.
            return self._newly_marked(mark)
        if step.target:
            return step.target()
        codes = self._layer.encoded(step.cells)
        changed = self._cells.update(codes, self._grid, self._grid)
        filled = self._layer.filled(self._cells.cells[changed.slices], codes.background)
        if filled.any():
            return _target_of(filled, changed)
        return Target(changed, lambda cell: cell.inside(changed))

    def _newly_marked(self, mark: Field) -> Target:
        if self._marked is None:
            self._marked = np.zeros(self._grid[2:], bool)
        changed = mark.changed.overlap(self._grid)
        now = mark.read(changed).astype(bool)
        new, self._marked[changed.slices] = now > self._marked[changed.slices], now
        return _target_of(new, changed)


def _target_of(cells: NDArray[np.bool], box: Box) -> Target:
    return Target(box_of(cells).moved(*box[:2]), partial(blocks.nearest_block, cells, box, 1))


def _centre(box: Box) -> Box:
    return Box(box.top + box.height // 2, box.left + box.width // 2, 1, 1)


def _is_hollow(target: Target, rows: int, columns: int) -> bool:
    """Return whether a window of that size on its centre would miss even the nearest of it."""
    if target.box.height <= rows and target.box.width <= columns:
        return False
    centre = _centre(target.box)
    return not centre.grown(rows // 2, columns // 2).overlap(target.cell_near(centre)).height
