"""Where in a grid there is something to see, for cameras to aim at."""

import numpy as np
from numpy.typing import NDArray

from ..base.changes import box_of
from .grid import Box, Shades
from .scene import Scene
from .themes import DEFAULT_THEME, THEMES


class Finder:
    """A cell counts unless it is of the background's kind. The theme makes no difference."""

    def __init__(self, scene: Scene) -> None:
        self._kinds = None
        if not scene.is_true_colour:
            self._kinds = np.array(scene.pattern(THEMES[DEFAULT_THEME]).kinds, np.uint16)

    def box_in(self, cells: Shades, background: int) -> Box:
        return box_of(self.seen_in(cells, background))

    def seen_in(self, cells: Shades, background: int) -> NDArray[np.bool]:
        if self._kinds is None:
            return np.not_equal(cells, background)
        return np.take(self._kinds != self._kinds[background], cells)
