"""The lowest layer: each cell's present value, in the colour that the source's scale gives it."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...color.colors import BLACK, to_hex
from ...color.palette import Image
from ...color.pixels import channels_of, on_page, opaque
from ...color.scale import CellStyle, Codes, ColorScale, Values
from ...color.themes import DEFAULT_THEME, THEMES
from ...data.source import Field, Source, Step
from ...options.groups import Look
from ..geometry import Geometry
from ..picture import enlarged
from ..shapes import SHAPES
from .labels import labelled_styles, labels_by_code
from .layer import Brush, Chip, Layer, LegendItems, Surface
from .tiles import TileLayer, draw_style


def layers(source: Source, look: Look, below: Sequence[Layer]) -> list[Layer]:
    if look.shows_rings and source.view.shrink == 1:
        from .rings import Rings

        return [Rings(source, look)]
    if look.cell_styles:
        from .pictured import PicturedGrid

        return [PicturedGrid(source, look)]
    kind = TrueColorGrid if source.colors.is_true_color else Grid
    return [kind(source.colors, look)]


class Encoder:
    """Turns a field of values into one of codes."""

    def __init__(self, encode: Callable[[Values, Any], Codes], dtype: type) -> None:
        self._encode = encode
        self._code_of = lru_cache(4)(
            lambda value: encode(np.full((1, 1), value, dtype), value).item()
        )

    def __call__(self, values: Field) -> Field:
        read, changed, background = values
        return Field(
            lambda box: self._encode(read(box), background), changed, self._code_of(background)
        )


class Grid(TileLayer):
    def __init__(self, colors: ColorScale, look: Look) -> None:
        super().__init__(labelled_styles(colors, look), look)
        self._colors, self.encoded = colors, Encoder(colors.encode, colors.dtype)

    def codes(self, step: Step, geometry: Geometry) -> Field:
        return self.encoded(step.cells)

    def brush(self, surface: Surface) -> Brush:
        lay = self.tiler(surface)
        return lambda codes, *_: lay(codes)

    def value_of(self, code: int) -> int:
        """Return the code that the source's own colour scale has for a cell with that code."""
        return code

    def as_drawn(self, style: CellStyle) -> CellStyle:
        if self._look.cells == "text":  # A stroke cannot outshine its neighbours, so a flash fills.
            return style._replace(color=style.halo or style.ground)
        return super().as_drawn(style)

    def legend(self, items: LegendItems) -> LegendItems:
        key, labels = self._colors.key(), labels_by_code(self._colors, self._look)
        values, others = (
            [self._chip_of(code, labels.get(code, label)) for code, label in entries]
            for entries in (key.entries, key.others)
        )
        if key.is_ramp and key.amounts:  # A bar has no room for names.
            others += [self._chip_of(c, labels[c]) for c, _ in key.entries if c in labels]
        return LegendItems(values, key.is_ramp, key.name, others, key.amounts, key.clips)

    def _chip_of(self, code: int, label: str) -> Chip:
        """Return a chip in the shape of its cells, if that is more than a square."""
        style, look = self.styles[code], self._look
        is_letter = look.cells == "text" and label != style.label and style.label.strip()
        is_shaped = look.is_hex or look.cells in ("dot", "glow", "spark")
        if style.color == style.ground or not (is_letter or is_shaped):
            return self.chip(style, label)
        from .stamp_looks import Stamp

        shape = "text" if is_letter else "fill" if look.is_hex else "circle"
        stamp = Stamp(shape, style.color, text=style.symbol or style.label)
        return Chip(style.color, label, image=partial(stamp.rgba, size=0.86, look=look))

    def filled(self, codes: Codes, background: int) -> NDArray[np.bool]:
        return np.take(self._kinds != self._kinds[background], codes)

    @cached_property
    def _kinds(self) -> NDArray[np.uint16]:
        # In one theme, so that the dark and the light pictures have the same camera.
        return np.array(self._colors.pattern(THEMES[DEFAULT_THEME]).kinds, np.uint16)


class TrueColorGrid(Grid):
    """Its codes are opaque pixels, which are too many to have a tile each."""

    def __init__(self, colors: ColorScale, look: Look) -> None:
        super().__init__(colors, look)
        self._ground = look.theme.ground
        self.encoded = Encoder(lambda pixels, _: on_page(pixels, self._ground), colors.dtype)

    def brush(self, surface: Surface) -> Brush:
        if surface.shape == "square":
            return lambda pixels, *_: enlarged(pixels.copy(), surface.side)
        # A shape mixes a colour with its ground, so a grey of 100 on black gives the percentages.
        zones, greys = SHAPES[surface.shape](
            CellStyle((100,) * 3, BLACK), surface.theme, surface.side
        )
        empty = draw_style(CellStyle(self._ground, self._ground), surface)
        return partial(self._shaped, surface, zones, [grey[0] for grey in greys], empty)

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        red, green, blue, _ = np.uint32(code).tobytes()
        return "drawn as " * (not in_brief) + to_hex((red, green, blue))

    def filled(self, codes: Codes, background: int) -> NDArray[np.bool]:
        return np.not_equal(codes, background)

    def _shaped(
        self,
        surface: Surface,
        zones: Codes,
        parts: list[int],
        empty: Image,
        pixels: Codes,
        *_: Image,
    ) -> Image:
        rgb, ground = channels_of(pixels)[..., :3].astype(np.uint16), np.array(self._ground)
        mixes = [(rgb * part + ground * (100 - part) + 50) // 100 for part in parts]
        by_zone = opaque(np.stack(mixes, axis=2).astype(np.uint8).reshape(-1, 3))
        tiles = by_zone.reshape(*pixels.shape, -1)[:, :, zones]
        tiles[(rgb == ground).all(axis=2)] = empty
        return tiles.swapaxes(1, 2).reshape(len(pixels) * surface.side, -1)
