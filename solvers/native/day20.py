"""Day 20 in C, with a bit for each mark.

A dense board is one rectangle, with a thread for each band of rows. A sparse one is only the tiles
that have something in them. Each turns into the other when that would be quicker.
"""

import os
from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells
from ..bits import Bits
from ..box import Box
from . import _day20

SIMD = True  # Off, it is the portable loop even where the CPU has better.
THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORK_PER_THREAD = 1 << 23  # Cell updates. Fewer take less time than starting the thread.
SPARSE = 1 / 64  # A board with a smaller share of marks is tiled, until it has twice that share.
_STEPS_PER_PASS = 32
_SIDE = 48  # Of a tile. Its row is the middle six bytes of a word, as tiles.h has it.
_TILE = np.dtype([("row", np.int64), ("column", np.int64), ("bits", np.uint8, (_SIDE, 8))])

T = TypeVar("T")


def start(rules: Cells, pixels: Cells | Bits) -> "DenseBoard":
    bits = (pixels if isinstance(pixels, Bits) else Bits.of(pixels)).rows
    frame = Box(0, 0, bits.shape[0], 8 * bits.shape[1])
    # A pass of no steps finds the tight box and the population.
    return DenseBoard(_day20.tabulate(rules.tobytes()), bits, frame, frame, 0).passed(b"")


class _Counted:
    """A board whose tight box and population were found by the pass that made it."""

    def __init__(self, tables: bytes, box: Box, population: int) -> None:
        self.tables, self.box, self._population = tables, box, population

    def population(self) -> int:
        return self._population

    def extent(self) -> Box | None:
        return self.box if self._population else None

    @property
    def _density(self) -> float:
        return self._population / self._cells_in_a_pass

    @property
    def _cells_in_a_pass(self) -> int:
        return (self.box.height + 2 * _STEPS_PER_PASS) * (self.box.width + 2 * _STEPS_PER_PASS)


class DenseBoard(_Counted):
    def __init__(self, tables: bytes, bits: Cells, frame: Box, box: Box, population: int) -> None:
        super().__init__(tables, box, population)
        self.bits, self.frame = bits, frame  # The rows of a `Bits`.

    def advanced(self, backgrounds: bytes) -> "DenseBoard | TiledBoard":
        if self._density < SPARSE:
            return self._tiled().passed(backgrounds)
        board = self
        for done in range(0, len(backgrounds), _STEPS_PER_PASS):
            if board.box.height:
                board = board.passed(backgrounds[done : done + _STEPS_PER_PASS])
        return board

    def passed(self, backgrounds: bytes) -> "DenseBoard":
        steps = len(backgrounds)
        top, left, height, width = frame = self.box.grown(steps, steps).snapped(1, 8)
        bits, job = np.empty((height, width // 8), np.uint8), (self.tables, backgrounds, SIMD)

        def fill(first: int, end: int) -> "_day20.Census":
            band = Box(top + first, left, end - first, width)
            return _day20.advance(self.bits, self.frame, bits[first:end], band, job)

        boxes, counts = zip(*_in_bands(fill, height, height * width * max(steps, 1)), strict=True)
        box = reduce(Box.union, map(Box._make, boxes))
        return DenseBoard(self.tables, bits, frame, box, sum(counts))

    def _tiled(self) -> "TiledBoard":
        frame = self.box.snapped(_SIDE, _SIDE)
        bits = np.empty((frame.height, frame.width // 8), np.uint8)
        _day20.advance(self.bits, self.frame, bits, frame, (self.tables, b"", SIMD))
        grid = _in_tiles(bits)
        rows, columns = np.nonzero(np.bitwise_or.reduce(grid, axis=2).any(axis=2))
        tiles = np.zeros(len(rows), _TILE)
        tiles["row"], tiles["column"] = rows + frame.top // _SIDE, columns + frame.left // _SIDE
        tiles["bits"][..., 1:-1] = grid[rows, columns]
        return TiledBoard(self.tables, tiles, self.box, self._population)

    @property
    def size(self) -> int:
        return self.box.height * self.box.width

    def crop(self, box: Box) -> Cells:
        return _unpacked(self.bits, self.frame, box)

    def block_counts(self, blocks: Box, side: int) -> NDArray[np.int64]:
        counts = np.zeros((blocks.height // side, blocks.width // side), np.int64)

        def fill(first: int, end: int) -> None:
            band = Box(blocks.top + first * side, blocks.left, (end - first) * side, blocks.width)
            _day20.count_blocks(self.bits, self.frame, counts[first:end], band, side)

        _in_bands(fill, len(counts), work=blocks.height * blocks.width)
        return counts


class TiledBoard(_Counted):
    def __init__(self, tables: bytes, tiles: NDArray[np.void], box: Box, population: int) -> None:
        super().__init__(tables, box, population)
        self.tiles, self.frame = tiles, box

    def advanced(self, backgrounds: bytes) -> "DenseBoard | TiledBoard":
        if self._density >= 2 * SPARSE and 4 * self.size >= self._cells_in_a_pass:
            dense = DenseBoard(self.tables, *self._laid_out(self.box), self.box, self._population)
            return dense.advanced(backgrounds)
        return self.passed(backgrounds)

    def passed(self, backgrounds: bytes) -> "TiledBoard":
        job = self.tables, backgrounds, SIMD
        tiles, (box, population) = _day20.advance_tiles(self.tiles, job)
        return TiledBoard(self.tables, np.frombuffer(tiles, _TILE), Box(*box), population)

    def _laid_out(self, box: Box) -> tuple[Cells, Box]:
        """The tiles that touch a box as one rectangle of bits, and its frame."""
        frame = box.snapped(_SIDE, _SIDE)
        bits = np.zeros((frame.height, frame.width // 8), np.uint8)
        top, left, height, width = frame.in_blocks(_SIDE)
        rows, columns = self.tiles["row"] - top, self.tiles["column"] - left
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        _in_tiles(bits)[rows[inside], columns[inside]] = self.tiles["bits"][inside, :, 1:-1]
        return bits, frame

    @property
    def size(self) -> int:
        return len(self.tiles) * _SIDE**2

    def crop(self, box: Box) -> Cells:
        return _unpacked(*self._laid_out(box), box)

    def block_counts(self, blocks: Box, side: int) -> NDArray[np.int64]:
        counts = np.zeros((blocks.height // side, blocks.width // side), np.int64)
        _day20.count_tiles(self.tiles, counts, blocks, side)
        return counts


def _unpacked(bits: Cells, frame: Box, box: Box) -> Cells:
    rows, columns = box.within(frame)
    first_byte, spare = divmod(columns.start, 8)
    part = bits[rows, first_byte:]
    return np.unpackbits(part, axis=1, count=spare + box.width, bitorder="little")[:, spare:]


def _in_tiles(bits: Cells) -> Cells:
    """A view by a tile's row and column, and then by the row and byte within it."""
    return bits.reshape(len(bits) // _SIDE, _SIDE, -1, _SIDE // 8).swapaxes(1, 2)


def _in_bands(fill: Callable[[int, int], T], rows: int, work: int) -> list[T]:
    """The results of fill(first row, end row), for as many bands as are worth a thread."""
    threads = min(THREADS, rows, work // WORK_PER_THREAD)
    if threads < 2:
        return [fill(0, rows)]
    from concurrent.futures import ThreadPoolExecutor

    own, *others = pairwise(rows * band // threads for band in range(threads + 1))
    with ThreadPoolExecutor(len(others)) as pool:  # Not kept: it would not survive a fork.
        running = [pool.submit(fill, *band) for band in others]
        return [fill(*own), *(future.result() for future in running)]
