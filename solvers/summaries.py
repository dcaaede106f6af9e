"""One value for each block of a user's array, worked out on its device.

Sums of bytes are exact, so every library gives the same.
"""

from collections.abc import Callable
from functools import cache, partial
from math import prod
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from . import arrays
from .arrays import Array, fused, library, namespace
from .blocks import folded_down
from .box import Box


class Tiling(NamedTuple):
    """Square blocks, the first of which starts above and to the left of an array by so much."""

    side: int
    above: int
    left: int

    def folded(self, cells: Array, fold: Callable[..., Array]) -> Array:
        across = folded_down(cells, self.side, self.above, fold).T
        return folded_down(across, self.side, self.left, fold).T

    def sums(self, cells: Array, dtype: Any) -> Array:
        return self.folded(cells, partial(namespace(cells).sum, dtype=dtype))

    def sizes(self, cells: Array, dtype: Any) -> Array:
        """How many of the array's cells each block has."""
        xp = namespace(cells)
        heights = self._replace(left=0).sums(xp.ones_like(cells[:, :1]), dtype)
        return heights * self._replace(above=0).sums(xp.ones_like(cells[:1, :]), dtype)

    def sum_type(self, cells: Array, greatest: int) -> Any:
        """With room to round the sum of a block. JAX has no 64 bits, so it may round sooner."""
        xp = namespace(cells)
        if (2 * greatest + 1) * self.side**2 < 2**31:
            return xp.int32
        return xp.float32 if library(cells) == "jax" else xp.int64


Summary: TypeAlias = Callable[[Tiling, Array], Array]


def summarised(
    cells: Array, box: Box, side: int, convert: Callable[[Array], Array], summary: Summary
) -> NDArray[Any]:
    """Of an array that covers that box, in blocks that start at (0, 0). It waits once."""
    blocks, parts = box.snapped(side, side), []
    for band in arrays.bands(blocks.height // side, side * prod(cells.shape[1:])):
        top, height = blocks.top + band.start * side, (band.stop - band.start) * side
        part = Box(top, box.left, height, box.width).overlap(box)
        values = convert(cells[part.within(box)[0], ...])
        if side > 1:
            tiling = Tiling(side, part.top % side, part.left % side)
            values = fused(_tiled(summary, tiling), values)(values)
        parts.append(values)
    return arrays.to_host(parts[0] if len(parts) == 1 else namespace(cells).concat(parts, axis=0))


@cache
def _tiled(summary: Summary, tiling: Tiling) -> Callable[[Array], Array]:
    """The same function each time, so that it is compiled once."""
    return partial(summary, tiling)


def greatest(tiling: Tiling, cells: Array) -> Array:
    return tiling.folded(cells, namespace(cells).max)


def mean_float(tiling: Tiling, cells: Array) -> Array:
    first = cells[0, 0]  # Measured from this, an even field stays even.
    return first + tiling.sums(cells - first, cells.dtype) / tiling.sizes(cells, cells.dtype)


@cache
def mean_level(top: int) -> Summary:
    def summary(tiling: Tiling, levels: Array) -> Array:
        dtype = tiling.sum_type(levels, top)
        return nearest_level(tiling.sums(levels, dtype), tiling.sizes(levels, dtype), top)

    return summary


def nearest_level(sums: Array, counts: Array, top: int) -> Array:
    """The two ends only where they are exact, so that neither a lone cell nor a hole vanishes."""
    xp = namespace(sums)
    lowest = xp.astype(sums > 0, xp.uint8)
    highest = top - xp.astype(sums < top * counts, xp.uint8)
    return xp.minimum(xp.maximum(nearest_byte(sums, counts), lowest), highest)


def nearest_byte(sums: Array, counts: Array) -> Array:
    xp = namespace(sums)
    counts = xp.maximum(counts, xp.ones_like(counts))
    return xp.astype((2 * sums + counts) // (2 * counts), xp.uint8)


def mean_colour(tiling: Tiling, channels: Array) -> Array:
    """Of RGB or RGBA bytes. A cell counts for as much as it is opaque."""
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
