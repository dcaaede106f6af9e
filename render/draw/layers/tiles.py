"""What the grid and a history share: a style for each code, drawn as a tile in the cell's shape."""

from collections.abc import Callable, Sequence

import numpy as np

from ...base import limits
from ...color.palette import Image
from ...color.scale import CellStyle, Codes
from ...options.groups import Look
from ..picture import enlarged
from ..shapes import SHAPES, SMALLEST_SCALE
from .layer import Chip, Layer, Surface

_CHARGE_UNDER_A_DIGIT, _CHARGE_UNDER_A_NUMBER = 140, 290  # A glow's body must hold its text.


class TileLayer(Layer):
    is_flat = True

    def __init__(self, styles: Sequence[CellStyle], look: Look) -> None:
        self.styles, self.code_count, self._look = styles, len(styles), look
        are_digits = all(len(style.label) <= 1 for style in styles)
        self._charge = _CHARGE_UNDER_A_DIGIT if are_digits else _CHARGE_UNDER_A_NUMBER
        self.smallest_scale = SMALLEST_SCALE[look.cells or "square"]

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        style = self.styles[code]
        return style.meaning if in_brief else style.explanation or style.meaning

    def as_drawn(self, style: CellStyle) -> CellStyle:
        """Return the style as it is drawn under any text. Its colour is that of the middle."""
        return style._replace(charge=self._charge) if self._look.digits else style

    def chip(self, style: CellStyle, label: str) -> Chip:
        # As text, a flash fills its cell with its halo.
        return Chip(style.halo if style.halo and self._look.cells == "text" else style.color, label)

    def tiler(self, surface: Surface) -> Callable[[Codes], Image]:
        """Return a function that puts each cell's tile in its place, in a new image."""
        styles, side, shape = list(map(self.as_drawn, self.styles)), surface.side, surface.shape
        if shape not in ("square", "text"):
            tiles = np.stack([draw_style(style, surface) for style in styles])
            return lambda codes: tiles[codes].swapaxes(1, 2).reshape(len(codes) * side, -1)
        colors = _look_up(surface.entries(*(style.color for style in styles)))
        return colors if side == 1 else lambda codes: enlarged(colors(codes), side)


def draw_style(style: CellStyle, surface: Surface) -> Image:
    zones, colors = SHAPES[surface.shape](style, surface.theme, surface.side)
    counts = np.bincount(zones.ravel(), minlength=len(colors))
    used = (
        color if count else colors[zones[0, 0]] for color, count in zip(colors, counts, strict=True)
    )
    return surface.entries(*used)[zones]


def _look_up(table: Image) -> Callable[[Codes], Image]:
    if table.dtype != np.uint8 or len(table) > limits.COLORS:
        return table.take
    if np.array_equal(table, np.arange(len(table))):
        return lambda codes: codes.astype(np.uint8)
    padded = table.tobytes().ljust(limits.COLORS, b"\0")

    def translated(codes: Codes) -> Image:  # Several times as fast as `take`.
        data = bytearray(codes.astype(np.uint8, copy=False).data)
        return np.ndarray(codes.shape, np.uint8, data.translate(padded))

    return translated
