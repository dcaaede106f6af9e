"""Random inputs that a seed fixes for good, since golden files depend on them.

NumPy promises that PCG64's raw stream never changes. It makes no such promise for the
methods of Generator, so none is used.
"""

from math import ceil
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .arrays import Array, Cells, namespace
from .bits import Bits
from .day20 import RULE_LENGTH

# Whole numbers of raw words, so their values change no result.
_CELLS_AT_A_TIME = 1 << 15
_CELLS_TO_MOVE = 1 << 24


def day11(height: int, width: int, seed: int, like: Array = None) -> Array:
    """Given an array, it goes to that one's device in parts, and is never whole on the host."""
    stream, cells = np.random.PCG64(seed), height * width
    if like is None or isinstance(like, np.ndarray):
        return _energies(stream, cells).reshape(height, width)
    xp = namespace(like)
    sizes = (min(_CELLS_TO_MOVE, cells - done) for done in range(0, cells, _CELLS_TO_MOVE))
    parts = [xp.asarray(_energies(stream, size), device=like.device) for size in sizes]
    return xp.reshape(xp.concat(parts), (height, width))


def day20(height: int, width: int, seed: int) -> tuple[Cells, Bits]:
    """A rule whose background blinks, and an image."""
    stream = np.random.PCG64(seed)
    rule = np.unpackbits(_draw(stream, "u1", RULE_LENGTH // 8), bitorder="little")
    rule[0], rule[-1] = 1, 0
    rows = np.empty((height, ceil(width / 8)), np.uint8)
    bits = _draw(stream, "u1", ceil(height * width / 8) + 1)
    # The rows follow each other bit by bit, so every eighth starts at the same place in a byte.
    for row in range(min(8, height)):
        first, shift = divmod(row * width, 8)
        own = rows[row::8]
        stretches = sliding_window_view(bits[first:], rows.shape[1] + 1)[::width][: len(own)]
        own[:] = stretches[:, :-1]
        if shift:
            own >>= shift
            own |= stretches[:, 1:] << 8 - shift
    rows[:, -1] &= 255 >> -width % 8
    return rule, Bits(rows, width)


def _energies(stream: "np.random.PCG64", count: int) -> Cells:
    energies = np.empty(count, np.uint8)
    for at in range(0, count, _CELLS_AT_A_TIME):
        piece = energies[at : at + _CELLS_AT_A_TIME]
        piece[:] = _draw(stream, "<u2", piece.size).astype(np.uint32) * 10 >> 16
    return energies


def _draw(stream: "np.random.PCG64", dtype: str, count: int) -> NDArray[Any]:
    words = stream.random_raw(ceil(count * np.dtype(dtype).itemsize / 8))
    return words.astype("<u8", copy=False).view(dtype)[:count]
