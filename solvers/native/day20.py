"""Day 20 in C, with one bit for each pixel.

A dense board is one rectangle, with a thread for each band of rows. A sparse board stores only the
tiles that are not empty. Each converts to the other when that would be quicker. A pass is one call
into C, which takes several steps.
"""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells
from ..bits import Bits
from ..box import Box
from . import CPU_COUNT, _day20

SIMD = True  # If False, the portable loop is used even where the CPU has a faster one.
THREADS = CPU_COUNT
WORK_PER_THREAD = 1 << 23  # Cell updates. Fewer take less time than starting the thread.
SPARSE = 1 / 64  # A board is tiled below this foreground density, until it has twice as much.
_STEPS_PER_PASS = 32
_TILE_SIDE = 48  # A tile's row is the middle six bytes of a word, as in tiles.h.
_TILE = np.dtype([("row", np.int64), ("column", np.int64), ("bits", np.uint8, (_TILE_SIDE, 8))])

T = TypeVar("T")


def start(rules: Cells, pixels: Cells | Bits) -> "DenseBoard":
    """Return the board for an input image, given the mask's rule for each background."""
    bits = (pixels if isinstance(pixels, Bits) else Bits.of(pixels)).rows
    frame = Box(0, 0, bits.shape[0], 8 * bits.shape[1])
    # A pass of no steps finds the tight box and the population.
    return DenseBoard(_day20.tabulate(rules.tobytes()), bits, frame, frame, 0).after_pass(b"")


class _MeasuredBoard:
    """A board that knows its tight bounding box and population from the pass that made it."""

    def __init__(self, tables: bytes, box: Box, population: int) -> None:
        self.tables, self.box, self._population = tables, box, population

    def population(self) -> int:
        return self._population

    def extent(self) -> Box | None:
        return self.box if self._population else None

    def islands(self, most: int) -> set[Box] | None:
        return None

    @property
    def _density(self) -> float:
        return self._population / self._cells_in_a_pass

    @property
    def _cells_in_a_pass(self) -> int:
        """Return the area of the box, with room for the growth of one full dense pass."""
        return (self.box.height + 2 * _STEPS_PER_PASS) * (self.box.width + 2 * _STEPS_PER_PASS)


class DenseBoard(_MeasuredBoard):
    """A `day20.Board` stored as one rectangle of bit-packed rows that covers `frame`."""

    def __init__(self, tables: bytes, bits: Cells, frame: Box, box: Box, population: int) -> None:
        super().__init__(tables, box, population)
        self.bits, self.frame = bits, frame  # The rows of a `Bits`.

    def advanced(self, backgrounds: bytes) -> "DenseBoard | TiledBoard":
        """Return the board after one step for each background, as tiles if it starts sparse."""
        if self._density < SPARSE:
            return self._to_tiled().after_pass(backgrounds)
        board = self
        for done in range(0, len(backgrounds), _STEPS_PER_PASS):
            if board.box.height:
                board = board.after_pass(backgrounds[done : done + _STEPS_PER_PASS])
        return board

    def after_pass(self, backgrounds: bytes) -> "DenseBoard":
        """Return the dense board after one step for each background, all in one pass."""
        steps = len(backgrounds)
        top, left, height, width = frame = self.box.grown(steps, steps).snapped(1, 8)
        bits, job = np.empty((height, width // 8), np.uint8), (self.tables, backgrounds, SIMD)

        def fill(first: int, end: int) -> "_day20.Stats":
            band = Box(top + first, left, end - first, width)
            return _day20.advance(self.bits, self.frame, bits[first:end], band, job)

        boxes, counts = zip(
            *_run_in_bands(fill, height, height * width * max(steps, 1)), strict=True
        )
        box = reduce(Box.union, map(Box._make, boxes))
        return DenseBoard(self.tables, bits, frame, box, sum(counts))

    def _to_tiled(self) -> "TiledBoard":
        frame = self.box.snapped(_TILE_SIDE, _TILE_SIDE)
        bits = np.empty((frame.height, frame.width // 8), np.uint8)
        _day20.advance(self.bits, self.frame, bits, frame, (self.tables, b"", SIMD))
        grid = _tile_view(bits)
        rows, columns = np.nonzero(np.bitwise_or.reduce(grid, axis=2).any(axis=2))
        tiles = np.zeros(len(rows), _TILE)
        tiles["row"] = rows + frame.top // _TILE_SIDE
        tiles["column"] = columns + frame.left // _TILE_SIDE
        tiles["bits"][..., 1:-1] = grid[rows, columns]
        return TiledBoard(self.tables, tiles, self.box, self._population)

    @property
    def size(self) -> int:
        return self.box.height * self.box.width

    def crop(self, box: Box) -> Cells:
        return _unpack_box(self.bits, self.frame, box)

    def block_counts(self, blocks: Box, side: int) -> NDArray[np.int64]:
        counts = np.zeros((blocks.height // side, blocks.width // side), np.int64)

        def fill(first: int, end: int) -> None:
            band = Box(blocks.top + first * side, blocks.left, (end - first) * side, blocks.width)
            _day20.count_blocks(self.bits, self.frame, counts[first:end], band, side)

        _run_in_bands(fill, len(counts), work=blocks.height * blocks.width)
        return counts


class TiledBoard(_MeasuredBoard):
    """A `day20.Board` stored as a list of the square tiles that are not empty."""

    def __init__(self, tables: bytes, tiles: NDArray[np.void], box: Box, population: int) -> None:
        super().__init__(tables, box, population)
        self.tiles, self.frame = tiles, box

    def advanced(self, backgrounds: bytes) -> "DenseBoard | TiledBoard":
        """Return the board after one step for each background, made dense if that is quicker."""
        if self._density >= 2 * SPARSE and 4 * self.size >= self._cells_in_a_pass:
            dense = DenseBoard(self.tables, *self._to_bits(self.box), self.box, self._population)
            return dense.advanced(backgrounds)
        return self.after_pass(backgrounds)

    def after_pass(self, backgrounds: bytes) -> "TiledBoard":
        """Return the tiled board after one step for each background, all in one pass."""
        job = self.tables, backgrounds, SIMD
        tiles, (box, population) = _day20.advance_tiles(self.tiles, job)
        return TiledBoard(self.tables, np.frombuffer(tiles, _TILE), Box(*box), population)

    def _to_bits(self, box: Box) -> tuple[Cells, Box]:
        """Return the tiles that touch a box as one rectangle of bits, and the box it covers."""
        frame = box.snapped(_TILE_SIDE, _TILE_SIDE)
        bits = np.zeros((frame.height, frame.width // 8), np.uint8)
        top, left, height, width = frame.in_blocks(_TILE_SIDE)
        rows, columns = self.tiles["row"] - top, self.tiles["column"] - left
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        _tile_view(bits)[rows[inside], columns[inside]] = self.tiles["bits"][inside, :, 1:-1]
        return bits, frame

    @property
    def size(self) -> int:
        return len(self.tiles) * _TILE_SIDE**2

    def islands(self, most: int) -> set[Box] | None:
        if len(self.tiles) > most:
            return None
        corners = zip(self.tiles["row"].tolist(), self.tiles["column"].tolist(), strict=True)
        return {Box(r * _TILE_SIDE, c * _TILE_SIDE, _TILE_SIDE, _TILE_SIDE) for r, c in corners}

    def crop(self, box: Box) -> Cells:
        return _unpack_box(*self._to_bits(box), box)

    def block_counts(self, blocks: Box, side: int) -> NDArray[np.int64]:
        counts = np.zeros((blocks.height // side, blocks.width // side), np.int64)
        _day20.count_tiles(self.tiles, counts, blocks, side)
        return counts


def _unpack_box(bits: Cells, frame: Box, box: Box) -> Cells:
    """Return one byte for each cell of `box`, from bit-packed rows that cover `frame`."""
    rows, columns = box.within(frame)
    first_byte, spare = divmod(columns.start, 8)
    part = bits[rows, first_byte:]
    return np.unpackbits(part, axis=1, count=spare + box.width, bitorder="little")[:, spare:]


def _tile_view(bits: Cells) -> Cells:
    """Return a view of bit-packed rows, indexed by tile row, tile column, row and byte."""
    return bits.reshape(len(bits) // _TILE_SIDE, _TILE_SIDE, -1, _TILE_SIDE // 8).swapaxes(1, 2)


def _run_in_bands(fill: Callable[[int, int], T], rows: int, work: int) -> list[T]:
    """Call fill(first row, end row) for bands of rows in parallel, and return the results.

    `work`, in cell updates, decides how many threads are worth starting.
    """
    threads = min(THREADS, rows, work // WORK_PER_THREAD)
    if threads < 2:
        return [fill(0, rows)]
    from concurrent.futures import ThreadPoolExecutor

    own, *others = pairwise(rows * band // threads for band in range(threads + 1))
    with ThreadPoolExecutor(len(others)) as pool:  # Not kept: it would not survive a fork.
        running = [pool.submit(fill, *band) for band in others]
        return [fill(*own), *(future.result() for future in running)]
