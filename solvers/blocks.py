"""Shrinking: each square block of cells becomes one shade, to which every cell contributes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Array, Cells, bands, namespace, to_host
from .box import Box

_LARGEST_SIDE_IN_INT32 = 8192  # With cells of up to 31. JAX has no wider integer.


def block_sums(read: Callable[[Box], Array], cells: Box, blocks: Box, side: int) -> NDArray[Any]:
    """The sum of each block of a box, taken on the device. Every block has some of `cells`."""
    sums = []
    for band in bands(blocks.height // side, side * cells.width):
        top, height = blocks.top + band.start * side, (band.stop - band.start) * side
        part = Box(top, blocks.left, height, blocks.width).overlap(cells)
        array = read(part)
        across = _sums_down(array, side, part.top - top, namespace(array).int32).T
        if side > _LARGEST_SIDE_IN_INT32:
            across = to_host(across).astype(np.int64)
        sums.append(to_host(_sums_down(across, side, part.left - blocks.left, across.dtype)).T)
    return np.concatenate(sums)


def whole_blocks(box: Box, side: int) -> Box:
    """The box, extended down and to the right to a whole number of blocks."""
    return Box(box.top, box.left, box.height + -box.height % side, box.width + -box.width % side)


def nearest_block(occupied: NDArray[np.bool], box: Box, side: int, aim: Box) -> Box:
    """Of the blocks that a box is cut into, the occupied one nearest to the cell `aim`."""
    corners = np.argwhere(occupied) * side + box[:2]
    top, left = corners[np.hypot(*(corners + side // 2 - aim[:2]).T).argmin()].tolist()
    return Box(top, left, side, side)


def _sums_down(cells: Array, side: int, above: int, dtype: Any) -> Array:
    return folded_down(cells, side, above, partial(namespace(cells).sum, dtype=dtype))


def folded_down(cells: Array, side: int, above: int, fold: Callable[..., Array]) -> Array:
    """Each `side` rows as one, starting that far above the array, which is never padded."""
    xp = namespace(cells)
    rows, columns = cells.shape
    head = min(-above % side, rows)
    tail = rows - (rows - head) % side
    runs = [(0, head, head), (head, tail, side), (tail, rows, rows - tail)]
    groups = [xp.reshape(cells[a:b, :], (-1, size, columns)) for a, b, size in runs if a < b]
    return xp.concat([fold(group, axis=1) for group in groups], axis=0)


def shades(amounts: NDArray[Any], full: NDArray[Any] | int, brightest: int) -> Cells:
    """amounts / full to the nearest of 0..brightest, but the two ends only where they are exact.

    So a lone cell never vanishes, and neither does a lone hole.
    """
    if isinstance(full, int) and full + 1 < amounts.size:
        return shades(np.arange(full + 1), full, brightest).take(amounts)
    nearest = (2 * brightest * amounts.astype(np.int64) + full) // (2 * full)
    clipped: Cells = nearest.clip(amounts > 0, brightest - (amounts < full)).astype(np.uint8)
    return clipped
