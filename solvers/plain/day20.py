"""Day 20 in array code: a byte for each mark, and a table look-up.

The frame has room to spare and is refitted only when the marks may have reached its edge.
So the array's shape seldom changes, which matters to JAX: it compiles anew for each shape.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array, Cells, bands, count, fused, namespace, pad, reframed, to_host
from ..bits import Bits
from ..blocks import block_sums
from ..box import NOWHERE, Box

ROOM = 32


def frame_around(box: Box) -> Box:
    return box.grown(ROOM, ROOM).snapped(ROOM, ROOM)


def start(rules: Cells, pixels: Array | Bits) -> "ArrayBoard":
    if isinstance(pixels, Bits):
        pixels = pixels.cells()
    box = Box(0, 0, *pixels.shape)
    frame = frame_around(box)
    on_device = [namespace(pixels).asarray(rule, device=pixels.device) for rule in rules]
    return ArrayBoard(on_device, reframed(pixels, box, frame), frame, box)


class ArrayBoard:
    def __init__(self, rules: list[Any], marks: Array, frame: Box, box: Box) -> None:
        self.rules, self.marks, self.frame, self.box = rules, marks, frame, box

    @property
    def size(self) -> int:
        return self.box.height * self.box.width

    def advanced(self, backgrounds: bytes) -> Self:
        board = self
        for background in backgrounds:
            reach = board.box.grown(1, 1)
            if reach.overlap(board.frame) != reach:
                board = board._refitted()
                if board.box == NOWHERE:
                    break
            marks = board._stepped(self.rules[background])
            board = type(self)(self.rules, marks, board.frame, board.box.grown(1, 1))
        return board

    def _refitted(self) -> Self:
        if (box := self.extent()) is None:
            return type(self)(self.rules, self.marks, self.frame, NOWHERE)
        frame = frame_around(box)
        return type(self)(self.rules, self._reframed(frame), frame, box)

    def _reframed(self, frame: Box) -> Array:
        return reframed(self.marks, self.frame, frame)

    def _stepped(self, rule: Any) -> Array:
        enhance = fused(_enhance, self.marks)
        pieces = []
        for band in bands(self.frame.height, self.frame.width):
            top, bottom = max(band.start - 1, 0), min(band.stop + 1, self.frame.height)
            with_neighbours = enhance(rule, self.marks[top:bottom, :])
            pieces.append(with_neighbours[band.start - top : band.stop - top, :])
        return namespace(self.marks).concat(pieces, axis=0)

    def population(self) -> int:
        return count(self.marks)

    def extent(self) -> Box | None:
        xp = namespace(self.marks)
        rows, columns = (np.flatnonzero(to_host(xp.max(self.marks, axis=a))) for a in (1, 0))
        if not rows.size:
            return None
        top, left = self.frame.top + int(rows[0]), self.frame.left + int(columns[0])
        return Box(top, left, int(np.ptp(rows)) + 1, int(np.ptp(columns)) + 1)

    def crop(self, box: Box) -> Cells:
        return to_host(self._part(box))

    def block_counts(self, blocks: Box, side: int) -> NDArray[Any]:
        return block_sums(self._part, blocks.overlap(self.frame), blocks, side)

    def _part(self, box: Box) -> Array:
        return self.marks[box.within(self.frame)]


def _enhance(rule: Array, marks: Array) -> Array:
    xp = namespace(marks)
    padded = pad(marks)
    triples = xp.astype(padded[:, :-2] * 4 + padded[:, 1:-1] * 2 + padded[:, 2:], xp.int16)
    index = triples[:-2, :] * 64 + triples[1:-1, :] * 8 + triples[2:, :]
    return xp.reshape(xp.take(rule, xp.astype(xp.reshape(index, (-1,)), xp.int32)), index.shape)
