"""Grouping changed pixels, so that each group can be marked."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box

_BLOCKS_ACROSS = 32  # Bounds the work and the number of marks, whatever the picture's size.
_SMALLEST_BLOCK = 2


def clusters(changed: NDArray[np.bool_]) -> Iterator[Box]:
    """The tight box of each group of neighbouring changes, from the top."""
    side = max(_SMALLEST_BLOCK, -(-max(changed.shape) // _BLOCKS_ACROSS))
    blocks = changed
    for axis in (1, 0):
        blocks = np.logical_or.reduceat(blocks, range(0, changed.shape[axis], side), axis)
    for island in _islands(blocks):
        around = _bounds(island)
        top, left = around.top * side, around.left * side
        near = changed[top : around.bottom * side, left : around.right * side]
        own = island[around.slices].repeat(side, 0).repeat(side, 1)
        box = _bounds(near & own[: len(near), : near.shape[1]])
        yield Box(top + box.top, left + box.left, box.height, box.width)


def _islands(blocks: NDArray[np.bool_]) -> Iterator[NDArray[np.bool_]]:
    """A mask for each group of blocks that touch, if only at a corner."""
    unseen = {(row, column) for row, column in np.argwhere(blocks).tolist()}
    while unseen:
        island, shore = np.zeros_like(blocks), {min(unseen)}
        while shore:
            unseen -= shore
            island[tuple(zip(*shore, strict=True))] = True
            shore = unseen.intersection(
                near for y, x in shore for near in product((y - 1, y, y + 1), (x - 1, x, x + 1))
            )
        yield island


def _bounds(mask: NDArray[np.bool_]) -> Box:
    rows, columns = (np.flatnonzero(mask.any(axis)).tolist() for axis in (1, 0))
    return Box(rows[0], columns[0], rows[-1] + 1 - rows[0], columns[-1] + 1 - columns[0])
