"""Grouping changed pixels, so that each group can be marked."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box

_BLOCKS_ACROSS = 32  # Bounds the work and the number of marks, whatever the picture's size.
_SMALLEST_BLOCK = 2


def clusters(changed: NDArray[np.bool_]) -> Iterator[Box]:
    """Yield the bounding box of each group of nearby changed pixels, from the top down."""
    side = max(_SMALLEST_BLOCK, -(-max(changed.shape) // _BLOCKS_ACROSS))
    blocks = changed
    for axis in (1, 0):
        blocks = np.logical_or.reduceat(blocks, range(0, changed.shape[axis], side), axis)
    for component in _connected_components(blocks):
        around = _bounds(component)
        top, left = around.top * side, around.left * side
        near = changed[top : around.bottom * side, left : around.right * side]
        own = component[around.slices].repeat(side, 0).repeat(side, 1)
        box = _bounds(near & own[: len(near), : near.shape[1]])
        yield Box(top + box.top, left + box.left, box.height, box.width)


def _connected_components(blocks: NDArray[np.bool_]) -> Iterator[NDArray[np.bool_]]:
    """Yield a mask for each group of blocks that touch at an edge or a corner."""
    unseen = {(row, column) for row, column in np.argwhere(blocks).tolist()}
    while unseen:
        component, frontier = np.zeros_like(blocks), {min(unseen)}
        while frontier:
            unseen -= frontier
            component[tuple(zip(*frontier, strict=True))] = True
            frontier = unseen.intersection(
                near for y, x in frontier for near in product((y - 1, y, y + 1), (x - 1, x, x + 1))
            )
        yield component


def _bounds(mask: NDArray[np.bool_]) -> Box:
    rows, columns = (np.flatnonzero(mask.any(axis)).tolist() for axis in (1, 0))
    return Box(rows[0], columns[0], rows[-1] + 1 - rows[0], columns[-1] + 1 - columns[0])
