"""Day 20 in array code, with one byte for each pixel and a table look-up.

The stored box, or frame, has a margin and is refitted only when the foreground may have reached its
edge. So the array's shape seldom changes, which matters because JAX compiles anew for each shape.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array, Cells, bands, count, device_of, fused, namespace, pad, reframed, to_host
from ..bits import Bits
from ..blocks import block_sums
from ..box import NOWHERE, Box

_MARGIN = 32


def frame_around(box: Box) -> Box:
    """Return the box to store for a foreground box: it has a margin, and aligned edges."""
    return box.grown(_MARGIN, _MARGIN).snapped(_MARGIN, _MARGIN)


def start(rules: Cells, pixels: Array | Bits) -> "ArrayBoard":
    """Return the board for an input image, given the mask's rule for each background."""
    if isinstance(pixels, Bits):
        pixels = pixels.cells()
    box = Box(0, 0, *pixels.shape)
    frame = frame_around(box)
    on_device = [namespace(pixels).asarray(rule, device=device_of(pixels)) for rule in rules]
    return ArrayBoard(on_device, reframed(pixels, box, frame), frame, box)


class ArrayBoard:
    """A `day20.Board` whose mask is an array of bytes, of any library, that covers `frame`."""

    def __init__(self, rules: list[Any], mask: Array, frame: Box, box: Box) -> None:
        self.rules, self.mask, self.frame, self.box = rules, mask, frame, box

    @property
    def size(self) -> int:
        return self.box.height * self.box.width

    def advanced(self, backgrounds: bytes) -> Self:
        board = self
        for background in backgrounds:
            reach = board.box.grown(1, 1)
            if reach.overlap(board.frame) != reach:
                board = board._refit_frame()
                if board.box == NOWHERE:
                    break
            mask = board._next_mask(self.rules[background])
            board = type(self)(self.rules, mask, board.frame, board.box.grown(1, 1))
        return board

    def _refit_frame(self) -> Self:
        """Return the board with a tight box and a new frame around it; if empty, with no box."""
        if (box := self.extent()) is None:
            return type(self)(self.rules, self.mask, self.frame, NOWHERE)
        frame = frame_around(box)
        return type(self)(self.rules, self._mask_for_frame(frame), frame, box)

    def _mask_for_frame(self, frame: Box) -> Array:
        """Return the mask, cropped and padded to cover another frame."""
        return reframed(self.mask, self.frame, frame)

    def _next_mask(self, rule: Any) -> Array:
        """Return the mask after one step of a rule."""
        enhance = fused(_enhance, self.mask)
        pieces = []
        for band in bands(self.frame.height, self.frame.width):
            top, bottom = max(band.start - 1, 0), min(band.stop + 1, self.frame.height)
            with_neighbours = enhance(rule, self.mask[top:bottom, :])
            pieces.append(with_neighbours[band.start - top : band.stop - top, :])
        return namespace(self.mask).concat(pieces, axis=0)

    def population(self) -> int:
        return count(self.mask)

    def extent(self) -> Box | None:
        xp = namespace(self.mask)
        rows, columns = (np.flatnonzero(to_host(xp.max(self.mask, axis=a))) for a in (1, 0))
        if not rows.size:
            return None
        top, left = self.frame.top + int(rows[0]), self.frame.left + int(columns[0])
        return Box(top, left, int(np.ptp(rows)) + 1, int(np.ptp(columns)) + 1)

    def islands(self, most: int) -> set[Box] | None:
        return None

    def crop(self, box: Box) -> Cells:
        return to_host(self._read(box))

    def block_counts(self, blocks: Box, side: int) -> NDArray[Any]:
        return block_sums(self._read, blocks.overlap(self.frame), blocks, side)

    def _read(self, box: Box) -> Array:
        """Return the mask in a box within the frame, on the device."""
        return self.mask[box.within(self.frame)]


def _enhance(rule: Array, mask: Array) -> Array:
    """Return the rule's entry for each cell's 3x3 square, with zeros beyond the edges."""
    xp = namespace(mask)
    padded = pad(mask)
    triples = xp.astype(padded[:, :-2] * 4 + padded[:, 1:-1] * 2 + padded[:, 2:], xp.int16)
    index = triples[:-2, :] * 64 + triples[1:-1, :] * 8 + triples[2:, :]
    return xp.reshape(xp.take(rule, xp.astype(xp.reshape(index, (-1,)), xp.int32)), index.shape)
