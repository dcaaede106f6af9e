"""Random inputs that never change for a given seed, since golden files depend on them.

NumPy promises that PCG64's raw stream never changes. It makes no such promise for the methods of
Generator, so none is used.
"""

from math import ceil
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .arrays import Array, Cells, namespace
from .bits import Bits
from .day20 import RULE_LENGTH

# Each uses a whole number of 64-bit random words, so these sizes do not affect the result.
_CELLS_AT_A_TIME = 1 << 15
_CELLS_TO_MOVE = 1 << 24


def day11(height: int, width: int, seed: int, like: Array = None) -> Array:
    """Return a random grid of energies from 0 to 9.

    Given an array `like`, the grid goes to its device in parts, and is never whole on the host.
    """
    stream, cells = np.random.PCG64(seed), height * width
    if like is None or isinstance(like, np.ndarray):
        return _random_energies(stream, cells).reshape(height, width)
    xp = namespace(like)
    sizes = (min(_CELLS_TO_MOVE, cells - done) for done in range(0, cells, _CELLS_TO_MOVE))
    parts = [xp.asarray(_random_energies(stream, size), device=like.device) for size in sizes]
    return xp.reshape(xp.concat(parts), (height, width))


def day20(height: int, width: int, seed: int) -> tuple[Cells, Bits]:
    """Return a random rule whose background blinks, and a random image."""
    stream = np.random.PCG64(seed)
    rule = np.unpackbits(_random_integers(stream, "u1", RULE_LENGTH // 8), bitorder="little")
    rule[0], rule[-1] = 1, 0
    rows = np.empty((height, ceil(width / 8)), np.uint8)
    bits = _random_integers(stream, "u1", ceil(height * width / 8) + 1)
    # The stream has no padding between rows, so every eighth row starts at the same bit offset.
    for row in range(min(8, height)):
        first, shift = divmod(row * width, 8)
        same_offset = rows[row::8]
        windows = sliding_window_view(bits[first:], rows.shape[1] + 1)[::width][: len(same_offset)]
        same_offset[:] = windows[:, :-1]
        if shift:
            same_offset >>= shift
            same_offset |= windows[:, 1:] << 8 - shift
    rows[:, -1] &= 255 >> -width % 8
    return rule, Bits(rows, width)


def _random_energies(stream: "np.random.PCG64", count: int) -> Cells:
    energies = np.empty(count, np.uint8)
    for at in range(0, count, _CELLS_AT_A_TIME):
        piece = energies[at : at + _CELLS_AT_A_TIME]
        piece[:] = _random_integers(stream, "<u2", piece.size).astype(np.uint32) * 10 >> 16
    return energies


def _random_integers(stream: "np.random.PCG64", dtype: str, count: int) -> NDArray[Any]:
    """Return `count` integers of a dtype, cut from the stream's raw little-endian words."""
    words = stream.random_raw(ceil(count * np.dtype(dtype).itemsize / 8))
    return words.astype("<u8", copy=False).view(dtype)[:count]
