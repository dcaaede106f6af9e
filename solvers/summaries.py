"""Downsamples a user's array on its device, to one value for each square block.

Sums of bytes are exact, so every library gives the same result for them.
"""

from collections.abc import Callable
from functools import cache, partial
from math import prod
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from . import arrays
from .arrays import Array, fused, library, namespace
from .blocks import reduce_rows
from .box import Box


class Tiling(NamedTuple):
    """A grid of square blocks. The first starts `above` rows and `left` columns before an array."""

    side: int
    above: int
    left: int

    def reduce_blocks(self, cells: Array, reduce: Callable[..., Array]) -> Array:
        """Reduce each block to one value, with a function such as sum or max."""
        by_rows = reduce_rows(cells, self.side, self.above, reduce).T
        return reduce_rows(by_rows, self.side, self.left, reduce).T

    def sums(self, cells: Array, dtype: Any) -> Array:
        """Return the sum of each block."""
        return self.reduce_blocks(cells, partial(namespace(cells).sum, dtype=dtype))

    def sizes(self, cells: Array, dtype: Any) -> Array:
        """Return how many of the array's cells lie in each block."""
        xp = namespace(cells)
        heights = self._replace(left=0).sums(xp.ones_like(cells[:, :1]), dtype)
        return heights * self._replace(above=0).sums(xp.ones_like(cells[:1, :]), dtype)

    def sum_type(self, cells: Array, greatest: int) -> Any:
        """Return a dtype wide enough to sum a block of values up to `greatest` and round its mean.

        JAX has no 64-bit types, so for large blocks it gets float32, which may round sooner.
        """
        xp = namespace(cells)
        if (2 * greatest + 1) * self.side**2 < 2**31:
            return xp.int32
        return xp.float32 if library(cells) == "jax" else xp.int64


Summary: TypeAlias = Callable[[Tiling, Array], Array]


def summarised(
    cells: Array, box: Box, side: int, convert: Callable[[Array], Array], summary: Summary
) -> NDArray[Any]:
    """Return `summary` of each side x side block of `convert(cells)`, as a NumPy array.

    `cells` covers `box`, and the blocks start at (0, 0). The host waits for the device only once.
    """
    blocks, parts = box.snapped(side, side), []
    for band in arrays.bands(blocks.height // side, side * prod(cells.shape[1:])):
        top, height = blocks.top + band.start * side, (band.stop - band.start) * side
        part = Box(top, box.left, height, box.width).overlap(box)
        values = convert(cells[part.within(box)[0], ...])
        if side > 1:
            tiling = Tiling(side, part.top % side, part.left % side)
            values = fused(_bind_tiling(summary, tiling), values)(values)
        parts.append(values)
    return arrays.to_host(parts[0] if len(parts) == 1 else namespace(cells).concat(parts, axis=0))


@cache
def _bind_tiling(summary: Summary, tiling: Tiling) -> Callable[[Array], Array]:
    """Return `summary` bound to a tiling, cached so that JAX compiles it only once."""
    return partial(summary, tiling)


def greatest(tiling: Tiling, cells: Array) -> Array:
    """Return the maximum of each block."""
    return tiling.reduce_blocks(cells, namespace(cells).max)


def mean_float(tiling: Tiling, cells: Array) -> Array:
    """Return the mean of each block of floats."""
    first = cells[0, 0]  # Summing offsets from this keeps a constant array exactly constant.
    return first + tiling.sums(cells - first, cells.dtype) / tiling.sizes(cells, cells.dtype)


@cache
def mean_level(top: int) -> Summary:
    """Return a summary that gives the rounded mean of each block of levels from 0 to `top`."""

    def summary(tiling: Tiling, levels: Array) -> Array:
        dtype = tiling.sum_type(levels, top)
        return nearest_level(tiling.sums(levels, dtype), tiling.sizes(levels, dtype), top)

    return summary


def nearest_level(sums: Array, counts: Array, top: int) -> Array:
    """Return each mean `sums / counts` as the nearest level from 0 to `top`.

    Only exact means get the lowest and highest levels, so neither a lone cell nor a lone hole
    vanishes.
    """
    xp = namespace(sums)
    lowest = xp.astype(sums > 0, xp.uint8)
    highest = top - xp.astype(sums < top * counts, xp.uint8)
    return xp.minimum(xp.maximum(nearest_byte(sums, counts), lowest), highest)


def nearest_byte(sums: Array, counts: Array) -> Array:
    """Return each mean `sums / counts` rounded to uint8. A count of 0 is taken as 1."""
    xp = namespace(sums)
    counts = xp.maximum(counts, xp.ones_like(counts))
    return xp.astype((2 * sums + counts) // (2 * counts), xp.uint8)


def mean_color(tiling: Tiling, channels: Array) -> Array:
    """Return the mean colour of each block of RGB or RGBA bytes, weighting cells by their alpha."""
    xp = namespace(channels)
    planes = [channels[:, :, channel] for channel in range(channels.shape[2])]
    dtype = tiling.sum_type(channels, 255 if len(planes) == 3 else 255**2)
    sizes = tiling.sizes(planes[0], dtype)
    if len(planes) == 3:
        return xp.stack([nearest_byte(tiling.sums(p, dtype), sizes) for p in planes], axis=2)
    alpha = xp.astype(planes.pop(), dtype)
    weights = tiling.sums(alpha, dtype)
    means = [nearest_byte(tiling.sums(xp.astype(p, dtype) * alpha, dtype), weights) for p in planes]
    return xp.stack([*means, nearest_byte(weights, sizes)], axis=2)
