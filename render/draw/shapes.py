"""The shapes of cells.

A shape divides a cell into a few zones, in integer arithmetic, and gives each zone a colour. So
nothing is quantised, and the pixels are the same on every platform. Zone 0 is the middle.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Cells
from ..color.colors import Color, mix
from ..color.scale import CellStyle
from ..color.themes import Theme

Zones: TypeAlias = tuple[Cells, list[Color]]  # Each pixel's zone, and each zone's colour.

SMALLEST_SCALE = {"square": 1, "grid": 3, "dot": 3, "glow": 5, "spark": 5, "text": 1}
SMALLEST_SCALE_FOR_DEFAULT_SHAPE = 12  # Below this, flat cells read better.


def _square(style: CellStyle, theme: Theme, side: int) -> Zones:
    return np.zeros((side, side), np.uint8), [style.color]


def _grid(style: CellStyle, theme: Theme, side: int) -> Zones:
    gap = max(1, side // 16)
    zones = np.ones((side, side), np.uint8)
    zones[gap // 2 : side - (gap + 1) // 2, gap // 2 : side - (gap + 1) // 2] = 0
    is_empty = style.color == style.ground
    return zones, [style.color, mix(style.ground, theme.ink, 12 if is_empty else 0)]


def _dot(style: CellStyle, theme: Theme, side: int) -> Zones:
    return _rings(side, [92 if side > 4 else 80]), [style.color, style.ground]


def _glow(style: CellStyle, theme: Theme, side: int) -> Zones:
    """Draw a body that swells with charge, in a halo that fades into the ground."""
    if halo := style.halo:
        colors = [style.color, mix(halo, style.color, 55), halo]
        colors += [mix(style.ground, halo, part) for part in (62, 34, 14)]
        return _rings(side, [50, 60, 70, 80, 91, 102]), [*colors, style.ground]
    body = 16 + 30 * style.charge // 100
    spread = 8 + 8 * style.charge // 100
    # Each ring costs GIF bytes, so the faintest is kept for the charges on which it shows.
    fringe = spread if style.charge > 70 else 0
    colors = [mix(style.ground, style.color, part) for part in (100, 36, 14, 0)]
    return _rings(side, [body, body + spread, body + spread + fringe]), colors


def _spark(style: CellStyle, theme: Theme, side: int) -> Zones:
    """Draw a glow with the fewest edges, since a GIF pays for each."""
    if halo := style.halo:
        colors = [style.color, mix(style.color, halo, 80), mix(style.ground, halo, 34)]
        return _rings(side, [52, 68, 92]), [*colors, style.ground]
    return _rings(side, [10 + 32 * style.charge // 100]), [style.color, style.ground]


def _rings(side: int, radii: Sequence[int]) -> Cells:
    """Count the circles that each pixel is outside of. Radii are in hundredths of half the side."""
    offsets: NDArray[np.int64] = (2 * np.arange(side, dtype=np.int64) + 1 - side) * 100
    distances = offsets[:, None] ** 2 + offsets**2
    bounds = [max((radius * side) ** 2, int(distances.min())) for radius in radii]
    return np.searchsorted(bounds, distances).astype(np.uint8)


SHAPES: dict[str, Callable[[CellStyle, Theme, int], Zones]] = {
    "square": _square,
    "grid": _grid,
    "dot": _dot,
    "glow": _glow,
    "spark": _spark,
    "text": _square,  # The text layer writes on it.
}
