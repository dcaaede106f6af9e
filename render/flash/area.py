"""Measuring how many flashing pixels fit in one field of vision.

The arrays hold dots. A dot is a square of one colour, `zoom` pixels on a side.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .wcag import FIELD

Mask: TypeAlias = NDArray[np.bool_]

FINE_SQUARE = 3  # Pixels. Smaller squares that flash against each other are exempt.


def counted(direction: NDArray[np.int8], zoom: int) -> Mask:
    """Return a mask of the flashing dots that count, leaving out fine, balanced patterns.

    `direction` is 1 or -1 for each dot's last transition, or 0 if the dot does not flash.
    """
    if zoom >= FINE_SQUARE:
        return direction.astype(np.bool_)
    # Pack rising and falling dots into two bit strings, padded above, below and between rows.
    padding, (rows, columns) = (FINE_SQUARE - 1) // zoom, direction.shape
    stride = -(-(columns + padding) // 64)
    planes = np.zeros((2, rows + 2 * padding + 1, 8 * stride), np.uint8)
    for plane, sign in zip(planes, (1, -1), strict=True):
        bits = np.packbits(direction == sign, axis=1, bitorder="little")
        plane[padding + 1 : -padding, : bits.shape[1]] = bits
    bit_planes = planes.view("<u8").reshape(2, -1)
    # Mark the top left corner of each square that holds a dot going in the opposite direction.
    opposed = bit_planes[::-1].copy()
    for _ in range(padding):
        opposed[:, :-1] |= opposed[:, :-1] >> 1 | opposed[:, 1:] << 63
        opposed[:, :-stride] |= opposed[:, stride:]
    # A dot counts if any square around it is clear. The rest are a fine, balanced pattern.
    clear = ~opposed
    for _ in range(padding):
        clear[:, 1:] |= clear[:, 1:] << 1 | clear[:, :-1] >> 63
        clear[:, stride:] |= clear[:, :-stride]
    kept = (
        np.bitwise_or(*(bit_planes & clear))
        .astype("<u8")
        .reshape(-1, stride)[padding + 1 : -padding]
    )
    return np.unpackbits(kept.view(np.uint8), 1, columns, "little").view(np.bool_)


def largest_area(flashing: Mask, zoom: int, least: int) -> int:
    """Return the most flashing pixels in any field of vision, or 0 if that is under `least`."""
    # Squares of 8 dots are quick to count, and show which fields could hold enough.
    eights = np.bitwise_count(np.packbits(flashing, axis=1))
    if int(eights.sum()) * zoom**2 < least:
        return 0
    squares = np.add.reduceat(eights, np.arange(0, len(eights), 8), dtype=np.uint8)
    reach = [-(-side // (8 * zoom)) + 1 for side in FIELD]
    rows, columns = (_window_sums(squares, *reach) >= -(-least // zoom**2)).nonzero()
    if not len(rows):
        return 0
    dots = flashing[
        8 * rows.min() : 8 * (rows.max() + reach[0]),
        8 * columns.min() : 8 * (columns.max() + reach[1]),
    ]
    pixels = dots.repeat(zoom, 1).repeat(zoom, 0) if zoom > 1 else dots
    area = int(_window_sums(pixels, *FIELD).max())
    return area if area >= least else 0


def _window_sums(counts: NDArray[Any], rows: int, columns: int) -> NDArray[np.int32]:
    """Return the sum of every window of `rows` by `columns`, clipped to the array's size."""
    sums = np.zeros((len(counts) + 1, counts.shape[1] + 1), np.int32)
    counts.cumsum(1, np.int32, out=sums[1:, 1:])
    columns, rows = min(columns, counts.shape[1]), min(rows, len(counts))
    strips = (sums[:, columns:] - sums[:, :-columns]).cumsum(0, np.int32)
    windows: NDArray[np.int32] = strips[rows:] - strips[:-rows]
    return windows
