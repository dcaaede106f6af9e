"""A layer that writes each cell's value in it: as the cell itself, or as a label on top."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import Cells
from ...base.errors import Error, option
from ...color.colors import BLACK, WHITE, Color, is_dark, legible, mix
from ...color.palette import Image, PaletteFullError
from ...color.pixels import channels_of
from ...color.scale import CellStyle, Codes
from ...color.themes import Theme
from ...data.source import Field, Source, Step
from ...options.groups import Look
from ..geometry import Geometry
from ..picture import blended
from ..text import box_art
from ..text.font import font_of
from ..text.glyphs import Characters, Labels
from .grid import Encoder
from .labels import labelled_styles
from .layer import Brush, Layer, Surface
from .tiles import TileLayer

_LEAST_CONTRAST = 3  # WCAG's, for large text and graphics.


def layers(source: Source, look: Look, below: Sequence[Layer]) -> list[Layer]:
    if source.view.shrink > 1:
        raise Error(
            f"{look.writes_in_cells} needs single cells, not shrunk blocks;"
            f" choose some with {option('viewport')}"
        )
    return [Text(source, look, [layer for layer in below if isinstance(layer, TileLayer)])]


class Text(Layer):
    """A character has its value's colour. A label, or any text on a history, stands out instead."""

    def __init__(self, source: Source, look: Look, below: Sequence[TileLayer]) -> None:
        scale, self._are_characters = (colors := source.colors).for_text(), look.cells == "text"
        self._styles, self._is_finer = labelled_styles(scale, look), scale is not colors
        self._texts = [self._text_of(style) for style in self._styles]
        self._font = font = font_of(look.font)
        self._glyphs = (
            Characters(self._texts, font)
            if self._are_characters
            else Labels(self._texts, font, in_one_size=self._is_finer)
        )
        self.smallest_scale, self.code_count = self._glyphs.smallest_side, len(self._styles) + 1
        self._encoded = Encoder(lambda *given: scale.encode(*given) + np.uint16(1), scale.dtype)
        self._has_history, grid = len(below) > 1, below[0].styles
        self._grid_words = {words for style in grid for words in (style.meaning, style.explanation)}
        self._is_over_images = bool(look.cell_styles)
        # The colours under the text for which it needs one that stands out.
        covered = below[1:] if self._are_characters else below
        self._middles = [layer.as_drawn(style).color for layer in covered for style in layer.styles]

    def codes(self, step: Step, geometry: Geometry) -> Field:
        return self._encoded(step.cells)

    def masks(self, side: int) -> NDArray[np.bool]:
        """Return the pixels that each code writes in a cell of that size."""
        return self._coverage(side) > 127

    def _coverage(self, side: int) -> Cells:
        """Return how much of each pixel each code covers, up to 255."""
        by_text, levels = self._glyphs.masks(side), self._font.levels
        shades = np.array([np.zeros((side, side), np.uint8), *map(by_text.get, self._texts)])
        covered: Cells = (np.arange(levels + 1) * 255 // levels).astype(np.uint8)[shades]
        return covered

    def brush(self, surface: Surface) -> Brush:
        side, coverage = surface.side, self._coverage(surface.side)
        masks = coverage > 0
        if self._font.is_smooth and surface.palette.colors is not None:
            raise PaletteFullError
        middles = list(surface.colors_below) if self._is_over_images else self._middles
        surface.entries(*map(_standing_out_on, middles))
        stand_out = surface.palette.mapping(_standing_out_on_each, middles)
        styles = [self._styles[0], *self._styles] if self._are_characters else []
        grounds = surface.entries(*(style.halo or style.ground for style in styles))
        own_inks = surface.entries(*(self._ink_of(style, surface.theme) for style in styles))

        def write(codes: Codes, image: Image, _: Image) -> Image:
            tiles = surface.by_cell(image)
            middles = tiles[:, :, side // 2, side // 2]
            if not self._are_characters:
                inks = stand_out(middles)
            elif (is_covered := middles != grounds[codes]).any():
                inks = np.where(is_covered, stand_out(middles), own_inks[codes])
            else:
                inks = own_inks[codes]
            if self._font.is_smooth:
                over = np.broadcast_to(inks[:, :, None, None], tiles.shape).copy()
                channels_of(over)[..., 3], under = coverage[codes], tiles.copy()
                channels_of(under)[..., :3] = blended(
                    channels_of(under)[..., :3], channels_of(over)
                )
                tiles[:] = under
            else:
                tiles += (inks[:, :, None, None] - tiles) * masks[codes]
            return image

        return write

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        style = self._styles[code - 1]
        if not (code and style.label):
            return below
        value = style.meaning if in_brief else style.explanation or style.meaning
        if self._has_history and below not in self._grid_words:
            return f"{value}, {below}"
        # Under characters, all values have one tile, so pixels show only this layer's code.
        return value if self._is_finer or in_brief else below

    def filled(self, codes: Codes, background: int) -> Codes:
        return np.zeros(codes.shape, bool)  # The grid has said.

    def _text_of(self, style: CellStyle) -> str:
        return (self._are_characters and style.symbol) or style.label

    def _ink_of(self, style: CellStyle, theme: Theme) -> Color:
        if style.halo:
            return legible(theme.page, style.halo, _LEAST_CONTRAST)
        if not (text := self._text_of(style)).strip():
            return style.ground
        color = legible(style.color, style.ground, _LEAST_CONTRAST)
        return mix(style.ground, color, box_art.SHADES.get(text, 100))


def _standing_out_on(color: Color) -> Color:
    return mix(color, WHITE if is_dark(color) else BLACK, 85)


def _standing_out_on_each(colors: Cells) -> Cells:
    rows = list(map(tuple, colors.tolist()))
    inks = {color: _standing_out_on(color) for color in set(rows)}
    return np.array(list(map(inks.__getitem__, rows)), np.uint8).reshape(-1, 3)
