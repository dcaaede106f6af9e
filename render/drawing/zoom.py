"""A camera that starts close, and draws back as the pattern grows. It never returns."""

from typing import NamedTuple

from ..model.grid import NOWHERE, Box

_LARGEST_SCALE = 48
_FEWEST_CELLS = 12  # Along the shorter side.
_ROOM = 2  # Cells around the pattern.


class Shot(NamedTuple):
    cells: Box  # The whole ones that the picture has room for.
    scale: int


def scales(area: Box, last: int) -> range:
    """From the closest to the one at which the whole area is seen."""
    closest = min(_LARGEST_SCALE, min(area[2:]) * last // _FEWEST_CELLS)
    return range(max(closest, last), last - 1, -1)


class Zoom:
    def __init__(self, area: Box, scale: int) -> None:
        self._whole, self._last_scale = Box(0, 0, *area[2:]), scale
        self._scales = iter(scales(area, scale))
        self._reach, self._shot = NOWHERE, Shot(NOWHERE, 0)

    def shot(self, seen: Box) -> Shot:
        """Given where the pattern has now been seen. It stays the same for as long as it can."""
        self._reach = self._reach.union(seen)
        whole, (cells, scale) = self._whole, self._shot
        reach = (
            self._reach if self._reach.height else Box(whole.height // 2, whole.width // 2, 1, 1)
        )
        needed = reach.grown(_ROOM, _ROOM).overlap(whole)
        while cells.height < needed.height or cells.width < needed.width:
            scale = next(self._scales)
            rows, columns = (length * self._last_scale // scale for length in whole[2:])
            top, left = (
                needed.top - (rows - needed.height) // 2,
                needed.left - (columns - needed.width) // 2,
            )
            cells = Box(top, left, rows, columns)
        self._shot = Shot(cells.holding(needed).inside(whole), scale)
        return self._shot
