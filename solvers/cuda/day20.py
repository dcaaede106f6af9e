"""Day 20 on a GPU: 32 marks to a word, and the rule compiled into the kernel as a circuit.

The frame grows and is trimmed as in the array code, whose frames are whole words wide.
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
    box = Box(0, 0, *pixels.shape)
    packed, frame = _in_words(box.snapped(1, _WORD)), frame_around(box)
    given = pixels.rows if isinstance(pixels, Bits) else pixels
    xp = namespace(given)
    marks = xp.zeros((packed.height, packed.width), dtype=xp.uint32, device=given.device)
    if isinstance(pixels, Bits):
        marks.view(xp.uint8)[:, : given.shape[1]] = given
    else:
        _launch("pack", marks.size, xp.ascontiguousarray(given), *given.shape, marks, packed.width)
    programs = [kernels.source("day20_step") + circuit.as_cuda(rule.tolist()) for rule in rules]
    marks = xp.ascontiguousarray(reframed(marks, packed, _in_words(frame)))
    return CudaBoard(programs, marks, frame, box)


class CudaBoard(ArrayBoard):
    def _reframed(self, frame: Box) -> Array:
        marks = reframed(self.marks, _in_words(self.frame), _in_words(frame))
        return namespace(marks).ascontiguousarray(marks)

    def _stepped(self, rule: str) -> Array:
        marks = namespace(self.marks).empty_like(self.marks)
        kernels.launch(rule, "step", marks.size // _STRIP, self.marks, marks, *marks.shape)
        return marks

    def population(self) -> int:
        return self._measured()[0]

    def extent(self) -> Box | None:
        population, up, left, down, right = self._measured()
        if not population:
            return None
        frame = self.frame
        height, width = up + down - frame.height, left + right - frame.width
        return Box(frame.bottom - up, frame.right - left, height, width)

    def _measured(self) -> list[int]:
        marks, xp = self.marks, namespace(self.marks)
        results = xp.zeros(5, dtype=xp.uint64, device=marks.device)
        _launch("measure", min(marks.size, _MEASURING_THREADS), marks, *marks.shape, results)
        return [int(result) for result in to_host(results)]

    def crop(self, box: Box) -> Cells:
        return self.block_counts(box, side=1)

    def block_counts(self, blocks: Box, side: int) -> NDArray[Any]:
        marks, xp = self.marks, namespace(self.marks)
        corner = blocks.top - self.frame.top, blocks.left - self.frame.left
        shape = blocks.height // side, blocks.width // side
        counts = xp.empty(shape, dtype=xp.int64, device=marks.device)
        _launch("count_blocks", counts.size, marks, *marks.shape, counts, *corner, *shape, side)
        return to_host(counts.astype(np.min_scalar_type(side**2)))  # Fewer bytes to move.


def _in_words(box: Box) -> Box:
    return Box(box.top, box.left // _WORD, box.height, box.width // _WORD)


def _launch(kernel: str, threads: int, *arguments: Array | int) -> None:
    kernels.launch(kernels.source("day20"), kernel, threads, *arguments)
