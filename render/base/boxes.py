"""Rectangles of cells, and the part of a simulation that a picture shows."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..solvers import box

Box: TypeAlias = box.Box
Cells: TypeAlias = NDArray[np.uint8]
NOWHERE, EVERYWHERE = box.NOWHERE, box.EVERYWHERE


class View(NamedTuple):
    """The cells that are drawn, and the side of the square blocks of them that are drawn as one.

    What it shows is called the grid. The grid has one cell for each block, and starts at (0, 0).
    """

    box: Box
    shrink: int = 1

    @property
    def grid(self) -> Box:
        return Box(0, 0, -(-self.box.height // self.shrink), -(-self.box.width // self.shrink))

    def cell_at(self, row: int, column: int) -> tuple[int, int]:
        """Return the simulation's first cell in the block at that place in the grid."""
        return self.box.top + row * self.shrink, self.box.left + column * self.shrink

    def cells_of(self, part: Box) -> Box:
        """Return the simulation's cells that lie in a part of the grid."""
        if self.shrink == 1:
            return part.moved(self.box.top, self.box.left)
        corner = self.cell_at(part.top, part.left)
        return Box(*corner, part.height * self.shrink, part.width * self.shrink).overlap(self.box)

    def blocks_of(self, cells: Box) -> Box:
        """Return the part of the grid that holds some of the simulation's cells."""
        moved = cells.moved(-self.box.top, -self.box.left)
        return moved.in_blocks(self.shrink) if self.shrink > 1 and cells.height else moved


def even(length: int) -> int:
    """Round a length up to an even one, as video needs."""
    return length + length % 2
