"""Rectangles of cells on the infinite plane."""

from typing import NamedTuple

_new = tuple.__new__  # Makes a box in half the time, for the methods that run at every step.


class Box(NamedTuple):
    """A rectangle of cells. Its `bottom` row and `right` column lie just outside it."""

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
        """Return the box with `rows` added above and below, and `columns` on each side."""
        return Box(
            self.top - rows, self.left - columns, self.height + 2 * rows, self.width + 2 * columns
        )

    @property
    def transposed(self) -> "Box":
        return Box(self.left, self.top, self.width, self.height)

    def moved(self, rows: int, columns: int) -> "Box":
        top, left, height, width = self
        return _new(Box, (top + rows, left + columns, height, width))

    # For speed, `overlap` and `union` also avoid calling `bottom`, `min` and `max`.

    def overlap(self, other: "Box") -> "Box":
        """Return the intersection of two boxes. If it is empty, its height and width are 0."""
        top, left, height, width = self
        y, x, rows, columns = other
        bottom = top + height if top + height < y + rows else y + rows
        right = left + width if left + width < x + columns else x + columns
        top, left = top if top > y else y, left if left > x else x
        if bottom <= top or right <= left:
            return _new(Box, (top, left, 0, 0))
        return _new(Box, (top, left, bottom - top, right - left))

    def union(self, other: "Box") -> "Box":
        """Return the smallest box that contains the cells of both boxes."""
        top, left, height, width = self
        y, x, rows, columns = other
        if not (height and rows):
            return self if height else other
        bottom = top + height if top + height > y + rows else y + rows
        right = left + width if left + width > x + columns else x + columns
        top, left = top if top < y else y, left if left < x else x
        return _new(Box, (top, left, bottom - top, right - left))

    def holding(self, inner: "Box") -> "Box":
        """Return this box moved as little as possible to contain `inner`, which is no larger."""
        top = min(max(self.top, inner.bottom - self.height), inner.top)
        left = min(max(self.left, inner.right - self.width), inner.left)
        return Box(top, left, self.height, self.width)

    def inside(self, outer: "Box") -> "Box":
        """Return this box moved as little as possible to lie in `outer`, which is no smaller."""
        top = max(min(self.top, outer.bottom - self.height), outer.top)
        left = max(min(self.left, outer.right - self.width), outer.left)
        return Box(top, left, self.height, self.width)

    def within(self, outer: "Box") -> tuple[slice, slice]:
        """Return the slices that select this box from an array that covers `outer`."""
        top, left, height, width = self
        top, left = top - outer.top, left - outer.left
        return slice(top, top + height), slice(left, left + width)

    @property
    def slices(self) -> tuple[slice, slice]:
        """Return the slices that select this box from an array that starts at (0, 0)."""
        top, left, height, width = self
        return slice(top, top + height), slice(left, left + width)

    def snapped(self, rows: int, columns: int) -> "Box":
        """Return the smallest enclosing box with edges on multiples of `rows` and `columns`."""
        top, left = self.top - self.top % rows, self.left - self.left % columns
        bottom, right = self.bottom + -self.bottom % rows, self.right + -self.right % columns
        return Box(top, left, bottom - top, right - left)

    def in_blocks(self, side: int) -> "Box":
        """Return the side x side blocks that this box touches, as a box in units of blocks.

        Block (0, 0) starts at cell (0, 0).
        """
        return Box(*(cells // side for cells in self.snapped(side, side)))


NOWHERE = Box(0, 0, 0, 0)
EVERYWHERE = Box(-(2**62), -(2**62), 2**63, 2**63)
