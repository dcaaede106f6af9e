"""Day 20 in C, with a bit for each mark.

A dense board is one rectangle, with a thread for each band of rows. A sparse one is only the tiles
that have something in them. Each turns into the other when that would be quicker.
"""

import os
from collections.abc import Callable
from functools import cached_property, reduce
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells
from ..bits import Bits
from ..box import NOWHERE, Box
from . import _day20

SIMD = True  # Off, it is the portable loop even where the CPU has better.
THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORK_PER_THREAD = 1 << 23  # Cell updates. Fewer take less time than starting the thread.
SPARSE = 1 / 64  # A board with a smaller share of marks is tiled, until it has twice that share.
_STEPS_PER_PASS = 32
_WORD = 64  # Frames are whole words wide, which makes counting quick.
_SIDE = 48  # Of a tile. Its row is the middle six bytes of a word, as tiles.h has it.
_TILE = np.dtype([("row", np.int64), ("column", np.int64), ("bits", np.uint8, (_SIDE, 8))])

T = TypeVar("T")


def start(rules: Cells, pixels: Cells | Bits) -> "DenseBoard":
    bits = (pixels if isinstance(pixels, Bits) else Bits.of(pixels)).rows
    frame = Box(0, 0, bits.shape[0], 8 * bits.shape[1])
    # A pass of no steps widens the frame to whole words and finds the tight box.
    return DenseBoard(_day20.tabulate(rules.tobytes()), bits, frame, frame).passed(b"")


class DenseBoard:
    def __init__(self, tables: bytes, bits: Cells, frame: Box, box: Box) -> None:
        self.tables, self.frame = tables, frame
        self.bits = bits  # The leftmost of a byte's eight marks is its lowest bit.
        self.box = box  # Always tight: a pass finds it on the way.

    def advanced(self, backgrounds: bytes) -> "DenseBoard | TiledBoard":
        if self.population() < SPARSE * _cost_of_dense(self.box):
            return self._tiled().passed(backgrounds)
        board = self
        for done in range(0, len(backgrounds), _STEPS_PER_PASS):
            if board.box.height:
                board = board.passed(backgrounds[done : done + _STEPS_PER_PASS])
        return board

    def passed(self, backgrounds: bytes) -> "DenseBoard":
        steps = len(backgrounds)
        top, left, height, width = frame = self.box.grown(steps, steps).snapped(1, _WORD)
        bits, job = np.empty((height, width // 8), np.uint8), (self.tables, backgrounds, SIMD)

        def fill(first: int, end: int) -> Box:
            band = Box(top + first, left, end - first, width)
            return Box(*_day20.advance(self.bits, self.frame, bits[first:end], band, job))

        box = reduce(Box.union, _in_bands(fill, height, work=height * width * steps))
        return DenseBoard(self.tables, bits, frame, box)

    def _tiled(self) -> "TiledBoard":
        frame = self.box.snapped(_SIDE, _SIDE)
        bits = np.empty((frame.height, frame.width // 8), np.uint8)
        _day20.advance(self.bits, self.frame, bits, frame, (self.tables, b"", SIMD))
        grid = _in_tiles(bits)
        rows, columns = np.nonzero(np.bitwise_or.reduce(grid, axis=2).any(axis=2))
        tiles = np.zeros(len(rows), _TILE)
        tiles["row"], tiles["column"] = rows + frame.top // _SIDE, columns + frame.left // _SIDE
        tiles["bits"][..., 1:-1] = grid[rows, columns]
        return TiledBoard(self.tables, tiles, self.box)

    @property
    def size(self) -> int:
        return self.box.height * self.box.width

    def population(self) -> int:
        return self._population

    @cached_property
    def _population(self) -> int:
        return int(np.bitwise_count(self.bits.view(np.uint64)).sum())

    def extent(self) -> Box | None:
        return None if self.box == NOWHERE else self.box

    def crop(self, box: Box) -> Cells:
        rows, columns = box.within(self.frame)
        first_byte, spare = divmod(columns.start, 8)
        bits = self.bits[rows, first_byte:]
        return np.unpackbits(bits, axis=1, count=spare + box.width, bitorder="little")[:, spare:]

    def block_counts(self, blocks: Box, side: int) -> NDArray[np.int64]:
        counts = np.zeros((blocks.height // side, blocks.width // side), np.int64)

        def fill(first: int, end: int) -> None:
            band = Box(blocks.top + first * side, blocks.left, (end - first) * side, blocks.width)
            _day20.count_blocks(self.bits, self.frame, counts[first:end], band, side)

        _in_bands(fill, len(counts), work=blocks.height * blocks.width)
        return counts


class TiledBoard:
    def __init__(self, tables: bytes, tiles: NDArray[np.void], box: Box) -> None:
        self.tables, self.tiles = tables, tiles
        self.frame = self.box = box

    def advanced(self, backgrounds: bytes) -> "DenseBoard | TiledBoard":
        cost = _cost_of_dense(self.box)
        if 4 * self.size >= cost and self.population() >= 2 * SPARSE * cost:
            return self._dense(self.box).advanced(backgrounds)
        return self.passed(backgrounds)

    def passed(self, backgrounds: bytes) -> "TiledBoard":
        tiles, box = _day20.advance_tiles(self.tiles, (self.tables, backgrounds, SIMD))
        return TiledBoard(self.tables, np.frombuffer(tiles, _TILE), Box(*box))

    def _dense(self, box: Box) -> DenseBoard:
        """Of the tiles that touch a box."""
        frame = box.snapped(_SIDE, np.lcm(_SIDE, _WORD).item())
        bits = np.zeros((frame.height, frame.width // 8), np.uint8)
        top, left, height, width = frame.in_blocks(_SIDE)
        rows, columns = self.tiles["row"] - top, self.tiles["column"] - left
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        _in_tiles(bits)[rows[inside], columns[inside]] = self.tiles["bits"][inside, :, 1:-1]
        return DenseBoard(self.tables, bits, frame, box)

    @property
    def size(self) -> int:
        return len(self.tiles) * _SIDE**2

    def population(self) -> int:
        return int(np.bitwise_count(self.tiles["bits"].view(np.uint64)).sum())

    def extent(self) -> Box | None:
        return None if self.box == NOWHERE else self.box

    def crop(self, box: Box) -> Cells:
        return self._dense(box).crop(box)

    def block_counts(self, blocks: Box, side: int) -> NDArray[np.int64]:
        counts = np.zeros((blocks.height // side, blocks.width // side), np.int64)
        _day20.count_tiles(self.tiles, counts, blocks, side)
        return counts


def _in_tiles(bits: Cells) -> Cells:
    """A view by a tile's row and column, and then by the row and byte within it."""
    return bits.reshape(len(bits) // _SIDE, _SIDE, -1, _SIDE // 8).swapaxes(1, 2)


def _cost_of_dense(box: Box) -> int:
    """The cells in a pass."""
    return (box.height + 2 * _STEPS_PER_PASS) * (box.width + 2 * _STEPS_PER_PASS)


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
