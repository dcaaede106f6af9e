"""Trench Map: each pixel of an infinite image becomes the rule's entry for its 3x3 square.

The twist is that the infinite background follows the rule too, and in every real input it
blinks. It stays uniform, though, so an image is one bit for the background and a finite
board that marks the pixels that differ from it. With the rule restated for marks, once for
each background, blank space stays blank, and no core needs to know that anything blinks.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from . import cores
from .arrays import Array, Cells
from .bits import Bits
from .blocks import nearest_block, shades, whole_blocks
from .box import Box
from .schedule import gaps

RULE_LENGTH = 512
PART_STEPS = (2, 50)
BRIGHTEST = 15  # The shade of a block in which every pixel is lit.
_STEPS_PER_RUN = 256  # A core is handed this many at a time, so that Ctrl-C gets its turn.
_SEARCH = 256  # Pixels or blocks a side, in each round of looking for a mark.


class Board(Protocol):
    """The marks, as one core stores them. A board never changes."""

    @property
    def frame(self) -> Box:
        """What can be read."""

    @property
    def box(self) -> Box:
        """A part of the frame that holds every mark."""

    @property
    def size(self) -> int:
        """The cells that a step costs: those of the box, or fewer."""

    def advanced(self, backgrounds: bytes) -> "Board":
        """After one step from each of those backgrounds."""

    def population(self) -> int: ...

    def extent(self) -> Box | None: ...

    def crop(self, box: Box) -> Cells:
        """The marks in a part of the frame."""

    def block_counts(self, blocks: Box, side: int) -> NDArray[Any]:
        """The number of marks in each block of a box. Every block touches the frame."""


class Image(NamedTuple):
    """The infinite image after a step. The input's top-left pixel is (0, 0)."""

    board: Board
    background: int

    @property
    def box(self) -> Box:
        """Outside it, all is background. It may be looser than `extent()`, but it is free."""
        return self.board.box

    @property
    def lit(self) -> int | None:
        """How many pixels are lit; None for infinitely many."""
        return None if self.background else self.board.population()

    def extent(self) -> Box | None:
        """The tight box of the pixels that differ from the background, if any do."""
        return self.board.extent()

    def mark_near(self, aim: Box) -> Box:
        """The nearest pixel unlike the background or, if that is far, one in the nearest block."""
        box = aim.grown(_SEARCH // 2 - 1, _SEARCH // 2 - 1)
        if (self.window(box) == self.background).all():
            box = self.box
        while True:
            side = -(-max(box[2:]) // _SEARCH)
            blank = self.background * (BRIGHTEST if side > 1 else 1)
            box = nearest_block(self.window(box, side) != blank, box, side, aim)
            if side == 1:
                return box

    def window(self, box: Box, shrink: int = 1) -> Cells:
        """Any box's pixels, as 0 or 1; or its shrink x shrink blocks, as 0 to BRIGHTEST."""
        if shrink > 1:
            return self._shrunk(box, shrink)
        marks = np.zeros((box.height, box.width), np.uint8)
        stored = box.overlap(self.board.frame)
        if stored.height and stored.width:
            marks[stored.within(box)] = self.board.crop(stored)
        if self.background:
            marks ^= 1
        return marks

    def _shrunk(self, box: Box, side: int) -> Cells:
        box = whole_blocks(box, side)
        picture = np.zeros((box.height // side, box.width // side), np.uint8)
        picture += BRIGHTEST * self.background
        stored = box.overlap(self.board.frame)
        if stored.height and stored.width:
            rows, columns = (slice(s.start // side, -(-s.stop // side)) for s in stored.within(box))
            touched = picture[rows, columns]
            top, left = box.top + rows.start * side, box.left + columns.start * side
            blocks = Box(top, left, touched.shape[0] * side, touched.shape[1] * side)
            marks = self.board.block_counts(blocks, side)
            lit = side**2 - marks.astype(np.int64) if self.background else marks
            touched[:] = shades(lit, side**2, BRIGHTEST)
        return picture


def states(rule: Cells, pixels: Array | Bits, at: Iterable[int] | None = None) -> Iterator[Image]:
    """The image after each of those numbers of steps; by default 0, 1, 2, ... endlessly."""
    rules_for_marks = np.stack([rule ^ rule[0], rule[::-1] ^ rule[-1]])
    core = cores.load("day20", pixels.rows if isinstance(pixels, Bits) else pixels)
    board: Board = core.start(rules_for_marks, pixels)
    del pixels  # The board has its own copy, often an eighth of the size.
    runs = [_backgrounds(rule, first) for first in (0, 1)]
    background = 0
    for gap in gaps(at):
        for done in range(0, gap, _STEPS_PER_RUN):
            run, steps = runs[background], min(gap - done, _STEPS_PER_RUN)
            if board.box.height:
                board = board.advanced(run[:steps])
            background = run[steps]
        yield Image(board, background)


def _backgrounds(rule: Cells, first: int) -> bytes:
    """Before and after each step of a run. From the second on, they can only alternate or stay."""
    after = int(rule[0]), int(rule[-1])
    return bytes([first]) + bytes([after[first], after[after[first]]]) * (_STEPS_PER_RUN // 2)
