"""Where in a grid there is something to see, for cameras to aim at."""

import numpy as np

from .grid import NOWHERE, Box, Shades
from .scene import Scene
from .themes import DEFAULT_THEME, THEMES


class Finder:
    """A cell counts unless it is of the background's kind. The theme makes no difference."""

    def __init__(self, scene: Scene) -> None:
        self._kinds = None
        if not scene.is_true_colour:
            self._kinds = np.array(scene.pattern(THEMES[DEFAULT_THEME]).kinds, np.uint16)

    def box_in(self, cells: Shades, background: int) -> Box:
        if self._kinds is None:
            seen = cells != background
        else:
            seen = (self._kinds != self._kinds[background]).take(cells)
        rows, columns = (np.flatnonzero(seen.any(axis=axis)).tolist() for axis in (1, 0))
        if not rows:
            return NOWHERE
        return Box(rows[0], columns[0], rows[-1] - rows[0] + 1, columns[-1] - columns[0] + 1)
