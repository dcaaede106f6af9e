"""Where a panel's cells lie among its pixels, and back."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..data.points import HEX_PITCH, hex_shift


class Lattice(NamedTuple):
    """How cells of one size are packed. A square's corner is that of its pixels; see `Geometry`."""

    width: int
    pitch: int  # From one row to the next.
    height: int  # Of a cell. A hexagon's top and bottom reach into the rows beside it.
    shift: int  # Of an odd row, to the right.

    @classmethod
    def of(cls, size: int, is_hex: bool) -> "Lattice":
        if not is_hex:
            return cls(size, size, size, 0)
        pitch = round(size * HEX_PITCH)
        return cls(size, pitch, pitch + 2 * ((pitch + 3) // 6), size // 2)

    def span(self, rows: int, columns: int) -> tuple[int, int]:
        """Return the height and the width in pixels of so many cells."""
        return (rows - 1) * self.pitch + self.height, columns * self.width + self.shift

    def room(self, height: int, width: int) -> tuple[int, int]:
        """Return how many rows and columns fit in so many pixels."""
        return (height - self.height) // self.pitch + 1, (width - self.shift) // self.width


class Geometry(NamedTuple):
    """One picture's placing of a grid. Boxes of cells are in the grid's rows and columns."""

    window: Box  # The cells that are shown: all of the grid, unless a camera follows something.
    area: Box  # The window and the margin around it, which at `scale` fill the stage.
    scale: int  # Pixels across a cell.
    shot: Box  # The part of the area that is on the stage: all, unless a camera has come close.
    cell_size: int  # In the shot.
    hex_row: int | None = None  # For hexagons, the number of row 0. Odd rows are shifted.
    bleed: int = 0  # The area reaches so many cells past the stage, for a camera that glides.
    lag: tuple[int, int] = (0, 0)  # Pixels down and across by which such a camera is still behind.

    @classmethod
    def of(
        cls, window: Box, margin: tuple[int, int], scale: int, hex_row: int | None
    ) -> "Geometry":
        area = window.grown(*margin)
        return cls(window, area, scale, area, scale, hex_row)

    @property
    def is_hex(self) -> bool:
        return self.hex_row is not None

    @property
    def lattice(self) -> Lattice:
        return Lattice.of(self.cell_size, self.is_hex)

    @property
    def stage(self) -> Box:
        """The pixels that show cells."""
        on_stage = self.area.grown(-self.bleed, -self.bleed)
        height, width = Lattice.of(self.scale, self.is_hex).span(*on_stage[2:])
        if self.is_hex:  # Even, as video needs.
            height, width = height + height % 2, width + width % 2
        return Box(0, 0, height, width)

    def with_window(self, window: Box) -> "Geometry":
        area = self.area.moved(window.top - self.window.top, window.left - self.window.left)
        return self._replace(window=window, area=area, shot=area)

    def with_bleed(self) -> "Geometry":
        area = self.area.grown(1, 1)
        return self._replace(area=area, shot=area, bleed=1)

    def is_shifted(self, row: int) -> bool:
        return self.hex_row is not None and (self.hex_row + row) % 2 == 1

    def pixels_of(self, cells: Box) -> Box:
        """Return the box of pixels around some cells. A shot that leaves room is centred."""
        lattice, shot, (_, _, height, width) = self.lattice, self.shot, self.stage
        tall, wide = lattice.span(*shot[2:])
        top = (height - tall) // 2 + (cells.top - shot.top) * lattice.pitch
        left = (width - wide) // 2 + (cells.left - shot.left) * lattice.width
        return Box(top, left, *lattice.span(*cells[2:])).moved(*self.lag)

    def cells_of(self, pixels: Box) -> Box:
        """Return a box around the cells of the shot that have any of those pixels."""
        (width, pitch, height, shift), corner = self.lattice, self.pixels_of(Box(0, 0, 1, 1))
        top, left, *_ = box = pixels.moved(-corner.top, -corner.left)
        first, before = (top - height) // pitch + 1, (left - shift) // width
        rows, columns = (box.bottom - 1) // pitch + 1 - first, (box.right - 1) // width + 1 - before
        return Box(first, before, rows, columns).overlap(self.shot)

    def middles_of(self, points: NDArray[Any]) -> NDArray[np.float64]:
        """Return the y and the x of points, of which whole ones are the middles of cells."""
        (width, pitch, height, shift), corner = self.lattice, self.pixels_of(Box(0, 0, 1, 1))
        middles: NDArray[np.float64] = points * (pitch, width) + (height / 2, width / 2)
        if self.hex_row is not None:
            middles[:, 1] += 2 * shift * hex_shift(points[:, 0] + self.hex_row % 2)
        return middles + corner[:2]

    def cell_at(self, y: int, x: int) -> tuple[int, int]:
        """Return the row and the column of the cell whose middle is nearest to that pixel."""
        corner, lattice = self.pixels_of(Box(0, 0, 1, 1)), self.lattice
        guess = np.array([(y - corner.top) // lattice.pitch, (x - corner.left) // lattice.width])
        near = guess - [(0, 0), (0, 1), (1, 0), (1, 1)]
        distances = np.square(self.middles_of(near) - (y + 0.5, x + 0.5)).sum(axis=1)
        row, column = near[distances.argmin()].tolist()
        return row, column
