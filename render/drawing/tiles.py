"""From shades to palette indices. Each shade has one tile, whatever the scene or the shape.

A shape divides a cell into a few zones, in integer arithmetic, and gives each a colour. So
nothing is quantised, and a flat square is simply a tile of one pixel that writers enlarge.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.errors import Error, option
from ..model.colour import BLACK, WHITE, Colour, is_dark, mix
from ..model.grid import Cells
from ..model.picture import Tiles
from ..model.scene import Scene, Swatch
from ..model.themes import PLAIN, Theme
from ..options.groups import Look
from . import characters
from .font import CAPITAL_HEIGHT, HEADROOM, OURS, Font, font_of

Zones: TypeAlias = tuple[Cells, list[Colour]]

SMALLEST_SCALE = {"square": 1, "grid": 3, "dot": 3, "glow": 5, "spark": 5}
SMALLEST_SCALE_FOR_DIGITS = 9
SMALLEST_SCALE_FOR_DEFAULT_SHAPE = 12  # Below this, flat cells read better.


class Palette:
    """Colours, numbered in the order in which they are first asked for."""

    def __init__(self) -> None:
        self._numbers: dict[Colour, int] = {}

    def index(self, colour: Colour) -> int:
        if len(self._numbers) == limits.COLOURS and colour not in self._numbers:
            raise Error(
                f"this look needs more than {limits.COLOURS} colours;"
                f" use {option('cells', 'square')}, {option('no_caption', True)} or fewer colours"
            )
        return self._numbers.setdefault(colour, len(self._numbers))

    @property
    def colours(self) -> Cells:
        return np.array(list(self._numbers), np.uint8).reshape(-1, 3)


def layer(tiles: NDArray[Any]) -> Callable[[Cells], NDArray[Any]]:
    """A function that puts each cell's tile in its place."""
    if (side := tiles.shape[1]) > 1:
        return lambda cells: tiles[cells].swapaxes(1, 2).reshape(len(cells) * side, -1)
    if tiles.dtype != np.uint8:
        return tiles.ravel().take
    if np.array_equal(tiles.ravel(), np.arange(len(tiles))):
        return lambda cells: cells
    table = tiles.tobytes().ljust(limits.COLOURS, b"\0")
    return lambda cells: np.ndarray(cells.shape, np.uint8, cells.tobytes().translate(table))


@cache
def body_of(shape: str, side: int) -> NDArray[np.bool_]:
    """The pixels of a cell that a mark fills."""
    divide = {"square": _square, "grid": _grid}.get(shape, _dot)
    zones, _ = divide(Swatch(WHITE, BLACK), PLAIN, side)
    return ~zones.astype(bool)


def smallest_scale(look: Look, scene: Scene) -> int:
    if look.cells == "text":
        _, swatches = scene.swatches(look.theme)
        return characters.Typeface(swatches, font_of(look.font)).smallest_side
    return SMALLEST_SCALE_FOR_DIGITS if look.digits else SMALLEST_SCALE[look.cells or "square"]


def make_tiles(
    swatches: Sequence[Swatch], theme: Theme, shape: str, look: Look, scale: int, palette: Palette
) -> Tiles:
    digits, font = look.digits, font_of(look.font)
    side = 1 if shape == "square" and not digits else scale
    if side > limits.TILE_SIDE:
        raise Error(
            f"{option('scale')} is {limits.TILE_SIDE} at most,"
            " except for square cells without digits"
        )
    divide = characters.TextShape(swatches, font, side) if shape == "text" else _SHAPES[shape]
    tiles = []
    for swatch in swatches:
        if digits:
            swatch = swatch._replace(charge=140)  # A glow's body must hold the digit.
        zones, colours = divide(swatch, theme, side)
        if digits and swatch.label:
            zones, colours = _labelled(zones, colours, swatch.label, font)
        used = np.bincount(zones.ravel(), minlength=len(colours))
        numbers = [palette.index(c) if n else 0 for c, n in zip(colours, used, strict=True)]
        tiles.append(np.array(numbers, np.uint8)[zones])
    return Tiles(np.stack(tiles), scale // side)


def _square(swatch: Swatch, theme: Theme, side: int) -> Zones:
    return np.zeros((side, side), np.uint8), [swatch.colour]


def _grid(swatch: Swatch, theme: Theme, side: int) -> Zones:
    gap = max(1, side // 16)
    zones = np.ones((side, side), np.uint8)
    zones[gap // 2 : side - (gap + 1) // 2, gap // 2 : side - (gap + 1) // 2] = 0
    is_empty = swatch.colour == swatch.ground
    return zones, [swatch.colour, mix(swatch.ground, theme.ink, 12 if is_empty else 0)]


def _dot(swatch: Swatch, theme: Theme, side: int) -> Zones:
    radius = 92 if side > 4 else 80
    return _rings(side, [radius]), [swatch.colour, swatch.ground]


def _glow(swatch: Swatch, theme: Theme, side: int) -> Zones:
    """A body that swells with charge, in a halo that fades into the ground."""
    if halo := swatch.halo:
        colours = [swatch.colour, mix(halo, swatch.colour, 55), halo]
        colours += [mix(swatch.ground, halo, part) for part in (62, 34, 14)]
        return _rings(side, [50, 60, 70, 80, 91, 102]), [*colours, swatch.ground]
    body = 16 + 30 * swatch.charge // 100
    spread = 8 + 8 * swatch.charge // 100
    # Each ring costs GIF bytes, so the faintest is kept for the charges on which it shows.
    fringe = spread if swatch.charge > 70 else 0
    colours = [mix(swatch.ground, swatch.colour, part) for part in (100, 36, 14, 0)]
    return _rings(side, [body, body + spread, body + spread + fringe]), colours


def _spark(swatch: Swatch, theme: Theme, side: int) -> Zones:
    """A glow with the fewest edges: a GIF pays for each, and most of them are around charges."""
    if halo := swatch.halo:
        colours = [swatch.colour, mix(swatch.colour, halo, 80), mix(swatch.ground, halo, 34)]
        return _rings(side, [52, 68, 92]), [*colours, swatch.ground]
    return _rings(side, [10 + 32 * swatch.charge // 100]), [swatch.colour, swatch.ground]


def _rings(side: int, radii: Sequence[int]) -> Cells:
    """How many circles each pixel is outside of; radii are in hundredths of half the side."""
    offsets: NDArray[np.int64] = (2 * np.arange(side, dtype=np.int64) + 1 - side) * 100
    distances = offsets[:, None] ** 2 + offsets**2
    bounds = [max((radius * side) ** 2, int(distances.min())) for radius in radii]
    return np.searchsorted(bounds, distances).astype(np.uint8)


def _labelled(zones: Cells, colours: list[Colour], label: str, font: Font) -> Zones:
    side = len(zones)
    if refusal := font.refusal(label):
        raise Error(f"{option('digits')}: {refusal}")
    if font is OURS:
        letters = font.lettering(label)[HEADROOM:, :-1]
        if not letters[CAPITAL_HEIGHT:].any():
            letters = letters[:CAPITAL_HEIGHT]
    else:
        letters = characters.cropped([label], font)[label]
    if (needed := max(letters.shape)) > side:
        raise Error(f"{option('digits')}: {label!r} needs a {option('scale')} of {needed} or more")
    zoom = max(1, min(side // (font.line_height + 8), side // (needed + 2)))
    letters = letters.repeat(zoom, axis=0).repeat(zoom, axis=1)
    top, left = ((side - length) // 2 for length in letters.shape)
    zones = zones.copy()
    zones[top : top + letters.shape[0], left : left + letters.shape[1]][letters > 0] = len(colours)
    return zones, [*colours, mix(colours[0], WHITE if is_dark(colours[0]) else BLACK, 85)]


_SHAPES: dict[str, Callable[[Swatch, Theme, int], Zones]] = {
    "square": _square,
    "grid": _grid,
    "dot": _dot,
    "glow": _glow,
    "spark": _spark,
}
