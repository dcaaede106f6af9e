"""A rectangle of cells on the infinite plane."""

from typing import NamedTuple


class Box(NamedTuple):
    top: int
    left: int
    height: int
    width: int

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def right(self) -> int:
        return self.left + self.width

    def grown(self, rows: int, columns: int) -> "Box":
        """With that many more rows above and below, and columns to the left and right."""
        return Box(
            self.top - rows, self.left - columns, self.height + 2 * rows, self.width + 2 * columns
        )

    @property
    def transposed(self) -> "Box":
        return Box(self.left, self.top, self.width, self.height)

    def moved(self, rows: int, columns: int) -> "Box":
        top, left, height, width = self
        return Box(top + rows, left + columns, height, width)

    # These run for every step, so they avoid the calls that `bottom`, `min` and `max` would be.

    def overlap(self, other: "Box") -> "Box":
        """What lies in both. If nothing does, it has neither height nor width."""
        top, left, height, width = self
        y, x, rows, columns = other
        bottom = top + height if top + height < y + rows else y + rows
        right = left + width if left + width < x + columns else x + columns
        top, left = top if top > y else y, left if left > x else x
        if bottom <= top or right <= left:
            return Box(top, left, 0, 0)
        return Box(top, left, bottom - top, right - left)

    def union(self, other: "Box") -> "Box":
        """The smallest box around the cells of both."""
        top, left, height, width = self
        y, x, rows, columns = other
        if not (height and rows):
            return self if height else other
        bottom = top + height if top + height > y + rows else y + rows
        right = left + width if left + width > x + columns else x + columns
        top, left = top if top < y else y, left if left < x else x
        return Box(top, left, bottom - top, right - left)

    def within(self, outer: "Box") -> tuple[slice, slice]:
        """Where this box lies in an array that covers `outer`."""
        top, left, height, width = self
        top, left = top - outer.top, left - outer.left
        return slice(top, top + height), slice(left, left + width)

    @property
    def slices(self) -> tuple[slice, slice]:
        """Where it lies in an array that starts at (0, 0)."""
        top, left, height, width = self
        return slice(top, top + height), slice(left, left + width)

    def snapped(self, rows: int, columns: int) -> "Box":
        """The smallest box around this one whose edges lie on multiples of those numbers."""
        top, left = self.top - self.top % rows, self.left - self.left % columns
        bottom, right = self.bottom + -self.bottom % rows, self.right + -self.right % columns
        return Box(top, left, bottom - top, right - left)

    def in_blocks(self, side: int) -> "Box":
        """The square blocks that it touches, counted from the one that starts at (0, 0)."""
        return Box(*(cells // side for cells in self.snapped(side, side)))


NOWHERE = Box(0, 0, 0, 0)
EVERYWHERE = Box(-(2**62), -(2**62), 2**63, 2**63)
