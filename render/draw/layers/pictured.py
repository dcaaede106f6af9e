"""A grid in which some values are drawn as shapes or images, as the option `cells` says."""

from collections.abc import Callable

import numpy as np

from ...base.boxes import Cells
from ...base.errors import Error, option
from ...color.choosing import entry_for, is_blank
from ...color.palette import Image
from ...color.scale import Codes
from ...data.source import Source
from ...data.things import ARROWS
from ...options.groups import Look
from ...options.marks import MarkStyle
from .. import symbols
from ..picture import on_tile
from .grid import Grid
from .layer import Chip, LegendItems, Surface
from .stamp_looks import Stamp

_PREFERRED_SCALE = 12


class PicturedGrid(Grid):
    """Shapes and images lie on a floor, which is a blank or else the commonest plain value."""

    is_flat = False
    preferred_scale = _PREFERRED_SCALE

    def __init__(self, source: Source, look: Look) -> None:
        super().__init__(colors := source.colors, look)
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
        if not self._blanks and (floor := self._commonest_plain_code(source)) is not None:
            self._ground = self.styles[floor].color
        sides = (max(art.rgba.shape[:2]) for style in self._looks.values() for art in style.art)
        self.art_side = max(sides, default=0)

    def _commonest_plain_code(self, source: Source) -> int | None:
        """Return the code that most cells of the first step have, of those that may be a floor."""
        codes = self.encoded(next(source.steps()).cells).read(source.view.grid)
        counts, values = np.bincount(codes.ravel()), self._colors.values()
        present: list[int] = np.flatnonzero(counts).tolist()
        plain = [c for c in present if c not in self._looks and values.get(c) != "#"]
        return max(plain, key=counts.__getitem__, default=None)

    def tiler(self, surface: Surface) -> Callable[[Codes], Image]:
        side = surface.side
        tiles = surface.entries_of(np.stack([self._tile(n, side) for n in range(self.code_count)]))
        return lambda codes: tiles[codes].swapaxes(1, 2).reshape(len(codes) * side, -1)

    def _chip_of(self, code: int, label: str) -> Chip:
        def image(side: int) -> Cells:
            return np.pad(self._tile(code, side), [(0, 0), (0, 0), (0, 1)], constant_values=255)

        return Chip(self.styles[code].color, label, image=image if code in self._looks else None)

    def legend(self, items: LegendItems) -> LegendItems:
        items = super().legend(items)  # A bar would hide the looks of those on it.
        return items._replace(is_ramp=items.is_ramp and not any(c.image for c in items.values))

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
        opacity, way = style.alpha, symbols.UP
        if style.is_directed:
            way = ARROWS.get(own.label, way)
        stamp = Stamp(style.shape or "fill", color, opacity, way, own.label)
        return stamp.rgba(side, style.size, self._look)
