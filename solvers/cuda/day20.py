"""Day 20 on a GPU, with 32 cells to a word and the rule compiled into the kernel as a circuit.

The stored box grows and is trimmed as in the array code, where it is always whole words wide.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array, Cells, namespace, reframed, to_host
from ..bits import Bits
from ..box import Box
from ..plain.day20 import ArrayBoard, frame_around
from . import circuit, kernels

_WORD = 32
_STRIP = 16  # Rows for each thread of a step.
_MEASURING_THREADS = 1 << 17  # Few, since all of them add to the same totals.


def start(rules: Cells, pixels: Array | Bits) -> "CudaBoard":
    """Return the board for an input image, given the mask's rule for each background."""
    box = Box(0, 0, *pixels.shape)
    packed, frame = _in_words(box.snapped(1, _WORD)), frame_around(box)
    given = pixels.rows if isinstance(pixels, Bits) else pixels
    xp = namespace(given)
    mask = xp.zeros((packed.height, packed.width), dtype=xp.uint32, device=given.device)
    if isinstance(pixels, Bits):
        mask.view(xp.uint8)[:, : given.shape[1]] = given
    else:
        _launch("pack", mask.size, xp.ascontiguousarray(given), *given.shape, mask, packed.width)
    programs = [kernels.source("day20_step") + circuit.as_cuda(rule.tolist()) for rule in rules]
    mask = xp.ascontiguousarray(reframed(mask, packed, _in_words(frame)))
    return CudaBoard(programs, mask, frame, box)


class CudaBoard(ArrayBoard):
    """A `day20.Board` whose mask is packed into 32-bit words, and whose rules are CUDA source."""

    def _mask_for_frame(self, frame: Box) -> Array:
        mask = reframed(self.mask, _in_words(self.frame), _in_words(frame))
        return namespace(mask).ascontiguousarray(mask)

    def _next_mask(self, rule: str) -> Array:
        mask = namespace(self.mask).empty_like(self.mask)
        kernels.launch(rule, "step", mask.size // _STRIP, self.mask, mask, *mask.shape)
        return mask

    def population(self) -> int:
        return self._measure()[0]

    def extent(self) -> Box | None:
        population, up, left, down, right = self._measure()
        if not population:
            return None
        frame = self.frame
        height, width = up + down - frame.height, left + right - frame.width
        return Box(frame.bottom - up, frame.right - left, height, width)

    def _measure(self) -> list[int]:
        """Return the number of foreground pixels, then how far up, left, down and right they go.

        Each distance is measured from the opposite edge of the frame.
        """
        mask, xp = self.mask, namespace(self.mask)
        results = xp.zeros(5, dtype=xp.uint64, device=mask.device)
        _launch("measure", min(mask.size, _MEASURING_THREADS), mask, *mask.shape, results)
        return [int(result) for result in to_host(results)]

    def crop(self, box: Box) -> Cells:
        return self.block_counts(box, side=1)

    def block_counts(self, blocks: Box, side: int) -> NDArray[Any]:
        mask, xp = self.mask, namespace(self.mask)
        corner = blocks.top - self.frame.top, blocks.left - self.frame.left
        shape = blocks.height // side, blocks.width // side
        counts = xp.empty(shape, dtype=xp.int64, device=mask.device)
        _launch("count_blocks", counts.size, mask, *mask.shape, counts, *corner, *shape, side)
        return to_host(counts.astype(np.min_scalar_type(side**2)))  # Fewer bytes to move.


def _in_words(box: Box) -> Box:
    """Return a box with its columns counted in 32-bit words instead of cells."""
    return Box(box.top, box.left // _WORD, box.height, box.width // _WORD)


def _launch(kernel: str, threads: int, *arguments: Array | int) -> None:
    kernels.launch(kernels.source("day20"), kernel, threads, *arguments)
