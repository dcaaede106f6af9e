"""Downsampling: each square block of cells becomes one level, to which every cell contributes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Array, Cells, bands, namespace, to_host
from .box import Box

_LARGEST_SIDE_IN_INT32 = 8192  # For cell values up to 31. JAX has no wider integer.


def block_sums(read: Callable[[Box], Array], cells: Box, blocks: Box, side: int) -> NDArray[Any]:
    """Return the sum of each side x side block of the box `blocks`, added up on the device.

    `read` returns the values in any part of the box `cells`, which every block must overlap.
    """
    sums = []
    for band in bands(blocks.height // side, side * cells.width):
        top, height = blocks.top + band.start * side, (band.stop - band.start) * side
        part = Box(top, blocks.left, height, blocks.width).overlap(cells)
        array = read(part)
        row_sums = _sum_rows(array, side, part.top - top, namespace(array).int32).T
        if side > _LARGEST_SIDE_IN_INT32:
            row_sums = to_host(row_sums).astype(np.int64)
        sums.append(to_host(_sum_rows(row_sums, side, part.left - blocks.left, row_sums.dtype)).T)
    return np.concatenate(sums)


def whole_blocks(box: Box, side: int) -> Box:
    """Return the box extended down and to the right to a whole number of side x side blocks."""
    return Box(box.top, box.left, box.height + -box.height % side, box.width + -box.width % side)


def nearest_block(occupied: NDArray[np.bool], box: Box, side: int, aim: Box) -> Box:
    """Return the occupied block that is nearest to the cell `aim`.

    `occupied` has one flag for each side x side block of `box`.
    """
    corners = np.argwhere(occupied) * side + box[:2]
    top, left = corners[np.hypot(*(corners + side // 2 - aim[:2]).T).argmin()].tolist()
    return Box(top, left, side, side)


def _sum_rows(cells: Array, side: int, above: int, dtype: Any) -> Array:
    return reduce_rows(cells, side, above, partial(namespace(cells).sum, dtype=dtype))


def reduce_rows(cells: Array, side: int, above: int, reduce: Callable[..., Array]) -> Array:
    """Reduce each group of `side` rows to one row, with a function such as sum or max.

    The first group starts `above` rows above the array. The array is never padded, so the first and
    last groups may be short.
    """
    xp = namespace(cells)
    rows, columns = cells.shape
    head = min(-above % side, rows)
    tail = rows - (rows - head) % side
    runs = [(0, head, head), (head, tail, side), (tail, rows, rows - tail)]
    groups = [xp.reshape(cells[a:b, :], (-1, size, columns)) for a, b, size in runs if a < b]
    return xp.concat([reduce(group, axis=1) for group in groups], axis=0)


def shades(amounts: NDArray[Any], full: NDArray[Any] | int, brightest: int) -> Cells:
    """Return each fraction `amounts / full` as the nearest level from 0 to `brightest`.

    Only exact fractions get the lowest and highest levels, so neither a lone cell nor a lone hole
    vanishes.
    """
    if isinstance(full, int) and full + 1 < amounts.size:
        return shades(np.arange(full + 1), full, brightest).take(amounts)
    nearest = (2 * brightest * amounts.astype(np.int64) + full) // (2 * full)
    clipped: Cells = nearest.clip(amounts > 0, brightest - (amounts < full)).astype(np.uint8)
    return clipped
