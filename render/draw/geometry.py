"""Where a panel's cells lie among its pixels, and back."""

from typing import NamedTuple

from ..base.boxes import Box


class Geometry(NamedTuple):
    """One picture's placing of a grid. Boxes are in the grid's rows and columns."""

    window: Box  # The cells that are shown: all of the grid, unless a camera follows something.
    area: Box  # The window and the margin around it, which at `scale` fill the stage.
    scale: int  # Pixels along the side of a cell.
    shot: Box  # The part of the area that is on the stage: all, unless a camera has come close.
    cell_size: int  # In the shot.

    @classmethod
    def of(cls, window: Box, margin: tuple[int, int], scale: int) -> "Geometry":
        area = window.grown(*margin)
        return cls(window, area, scale, area, scale)

    @property
    def stage(self) -> Box:
        """The pixels that show cells."""
        return Box(0, 0, self.area.height * self.scale, self.area.width * self.scale)

    def with_window(self, window: Box) -> "Geometry":
        area = self.area.moved(window.top - self.window.top, window.left - self.window.left)
        return self._replace(window=window, area=area, shot=area)

    def pixel_of(self, row: int, column: int) -> tuple[int, int]:
        """Return the top and the left of a cell. A shot that leaves room is centred."""
        _, (_, _, rows, columns), scale, (top, left, height, width), size = self
        above, beside = (rows * scale - height * size) // 2, (columns * scale - width * size) // 2
        return above + (row - top) * size, beside + (column - left) * size

    def cell_at(self, y: int, x: int) -> tuple[int, int]:
        """Return the row and the column of the cell that has that pixel."""
        top, left = self.pixel_of(0, 0)
        return (y - top) // self.cell_size, (x - left) // self.cell_size
