"""Day 20, Trench Map: a rule maps each 3x3 square of an infinite image to its next middle pixel.

The infinite background follows the rule too, and in every real input it blinks. It stays uniform,
though, so an image is one bit for the background and a finite mask of the foreground: the pixels
that differ from the background. The rule is restated for the mask, once for each background. Empty
space then stays empty, and no core (the C, CUDA or array-code implementation) needs to know that
anything blinks.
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
BRIGHTEST = 15  # The level of a block in which every pixel is lit.
_STEPS_PER_RUN = 256  # The limit on one call to a core, so that Ctrl-C is not held up.
_SEARCH_SIDE = 256  # Pixels or blocks a side, in each round of `Image.mark_near`.


class Board(Protocol):
    """The immutable mask of the pixels that differ from the background, as one core stores it."""

    @property
    def frame(self) -> Box:
        """Return the box that can be read."""

    @property
    def box(self) -> Box:
        """Return a box within the frame that contains every foreground pixel."""

    @property
    def size(self) -> int:
        """Return how many cells a step has to compute: those of `box`, or fewer."""

    def advanced(self, backgrounds: bytes) -> "Board":
        """Return the board after one step for each byte, which is the background before it."""

    def population(self) -> int:
        """Return the number of foreground pixels."""

    def extent(self) -> Box | None:
        """Return the tight bounding box of the foreground, or None if there is none."""

    def islands(self, most: int) -> set[Box] | None:
        """Return up to `most` small boxes that hold the foreground, or else None."""

    def crop(self, box: Box) -> Cells:
        """Return the mask in a box within the frame, as 0 or 1."""

    def block_counts(self, blocks: Box, side: int) -> NDArray[Any]:
        """Count the foreground in each side x side block of a box. All must touch the frame."""


class Image(NamedTuple):
    """The infinite image after a step. The input's top-left pixel is (0, 0)."""

    board: Board
    background: int

    @property
    def box(self) -> Box:
        """Return a box outside which all is background. It is free, but may exceed `extent()`."""
        return self.board.box

    @property
    def lit(self) -> int | None:
        """Return the number of lit pixels, or None if there are infinitely many."""
        return None if self.background else self.board.population()

    def extent(self) -> Box | None:
        """Return the tight box of the pixels that differ from the background; None if none do."""
        return self.board.extent()

    def mark_near(self, aim: Box) -> Box:
        """Return the pixel nearest to `aim` that differs from the background.

        If that is far away, return one in the nearest block that has any.
        """
        box = aim.grown(_SEARCH_SIDE // 2 - 1, _SEARCH_SIDE // 2 - 1)
        if (self.window(box) == self.background).all():
            box = self.box
        while True:
            side = -(-max(box[2:]) // _SEARCH_SIDE)
            blank = self.background * (BRIGHTEST if side > 1 else 1)
            box = nearest_block(self.window(box, side) != blank, box, side, aim)
            if side == 1:
                return box

    def window(self, box: Box, shrink: int = 1) -> Cells:
        """Return the pixels in any box, as 0 or 1.

        With `shrink`, return a level from 0 to BRIGHTEST for each shrink x shrink block instead.
        """
        if shrink > 1:
            return self._downsample(box, shrink)
        mask = np.zeros((box.height, box.width), np.uint8)
        stored = box.overlap(self.board.frame)
        if stored.height and stored.width:
            mask[stored.within(box)] = self.board.crop(stored)
        if self.background:
            mask ^= 1
        return mask

    def _downsample(self, box: Box, side: int) -> Cells:
        """Return a level from 0 to BRIGHTEST for each side x side block of a box."""
        box = whole_blocks(box, side)
        levels = np.zeros((box.height // side, box.width // side), np.uint8)
        levels += BRIGHTEST * self.background
        stored = box.overlap(self.board.frame)
        if stored.height and stored.width:
            rows, columns = (slice(s.start // side, -(-s.stop // side)) for s in stored.within(box))
            touched = levels[rows, columns]
            top, left = box.top + rows.start * side, box.left + columns.start * side
            blocks = Box(top, left, touched.shape[0] * side, touched.shape[1] * side)
            counts = self.board.block_counts(blocks, side)
            lit = side**2 - counts.astype(np.int64) if self.background else counts
            touched[:] = shades(lit, side**2, BRIGHTEST)
        return levels


def states(rule: Cells, pixels: Array | Bits, at: Iterable[int] | None = None) -> Iterator[Image]:
    """Yield the image after each step number in `at`; by default 0, 1, 2, ... without end."""
    mask_rules = np.stack([rule ^ rule[0], rule[::-1] ^ rule[-1]])
    core = cores.load("day20", pixels.rows if isinstance(pixels, Bits) else pixels)
    board: Board = core.start(mask_rules, pixels)
    del pixels  # The board has its own copy, often an eighth of the size.
    runs = [_background_sequence(rule, first) for first in (0, 1)]
    background = 0
    for gap in gaps(at):
        for done in range(0, gap, _STEPS_PER_RUN):
            run, steps = runs[background], min(gap - done, _STEPS_PER_RUN)
            if board.box.height:
                board = board.advanced(run[:steps])
            background = run[steps]
        yield Image(board, background)


def _background_sequence(rule: Cells, first: int) -> bytes:
    """Return the background `first`, then the background after each of _STEPS_PER_RUN steps.

    From the second entry on, it can only alternate or stay the same.
    """
    after = int(rule[0]), int(rule[-1])
    return bytes([first]) + bytes([after[first], after[after[first]]]) * (_STEPS_PER_RUN // 2)
