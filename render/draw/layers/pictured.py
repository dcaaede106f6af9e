"""A grid in which some values are drawn as shapes or images, as the option `cells` says."""

from collections.abc import Callable

import numpy as np

from ...base.boxes import Cells
from ...base.errors import Error, option
from ...color.choosing import entry_for, is_blank
from ...color.palette import Image
from ...color.scale import Codes, ColorScale
from ...data.things import ARROWS
from ...options.groups import Look
from ...options.marks import MarkStyle
from .. import symbols
from ..picture import on_tile
from .grid import Grid
from .layer import Chip, LegendItems, Surface
from .stamps import Stamp, rgba_of

_PREFERRED_SCALE = 12


class PicturedGrid(Grid):
    """They lie on an empty cell, which has its own image if a blank has one."""

    is_flat = False
    preferred_scale = _PREFERRED_SCALE

    def __init__(self, colors: ColorScale, look: Look) -> None:
        super().__init__(colors, look)
        if not (values := colors.values()):
            raise Error(
                f"a look for each value in {option('cells')} needs steps with few values,"
                " which are not shrunk to their means; try marks"
            )
        looks = {code: entry_for(value, look.cell_styles) for code, value in values.items()}
        self._looks = {code: style for code, style in looks.items() if style}
        floors = (style for key, style in look.cell_styles.items() if is_blank(key) and style.art)
        self._floor, self._ground = next(floors, None), colors.adjust(look.theme).ground
        self._blanks = {code for code, value in values.items() if is_blank(value)}
        sides = (max(art.rgba.shape[:2]) for style in self._looks.values() for art in style.art)
        self.art_side = max(sides, default=0)

    def tiler(self, surface: Surface) -> Callable[[Codes], Image]:
        side, rgb = (
            surface.side,
            np.stack([self._tile(n, surface.side) for n in range(self.code_count)]),
        )
        tiles = surface.entries_of(rgb)
        return lambda codes: tiles[codes].swapaxes(1, 2).reshape(len(codes) * side, -1)

    def legend(self, items: LegendItems) -> LegendItems:
        def chip(code: int, label: str) -> Chip:
            def image(side: int) -> Cells:
                return np.pad(self._tile(code, side), [(0, 0), (0, 0), (0, 1)], constant_values=255)

            return Chip(
                self.styles[code].color, label, image=image if code in self._looks else None
            )

        key = self._colors.key()
        return LegendItems([chip(code, label) for code, label in [*key.entries, *key.others]])

    def _tile(self, code: int, side: int) -> Cells:
        if not (style := self._looks.get(code)):
            return np.full((side, side, 3), self.styles[code].color, np.uint8)
        tile = np.full((side, side, 3), self._ground, np.uint8)
        for each in (self._floor, style) if self._floor and self._floor is not style else (style,):
            tile = on_tile(tile, self._image(each, code, side))
        return tile

    def _image(self, style: MarkStyle, code: int, side: int) -> Cells:
        own = self.styles[code]
        # A blank's colour is like the ground's, on which its shape would be lost.
        color = style.color or (self._look.theme.ink if code in self._blanks else own.color)
        opacity, way = 1 if style.opacity is None else style.opacity, symbols.UP
        if style.is_directed:
            way = ARROWS.get(own.label, way)
        stamp = Stamp(style.shape or "fill", color, opacity, way, own.label)
        return rgba_of(stamp, side, style.size, self._look)
