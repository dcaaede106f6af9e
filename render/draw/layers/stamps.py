"""Marks that put a shape, an arrow, a text or an image at each of their places."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Self

import numpy as np

from ...base.boxes import Box, Cells
from ...color.colors import Color
from ...color.palette import Image, Palette
from ...data.source import Field, Source, Step
from ...data.things import Things, text_of
from ...options.groups import Look
from ...options.marks import MarkStyle, key_of
from .. import symbols
from ..geometry import Geometry
from ..sprites import Sprite, reserve
from ..text.font import font_of
from .layer import Chip, LegendItems, marked
from .overlay import Drawing, Overlay
from .stamp_looks import MOST_VALUES, Stamp, StampChooser

_PREFERRED_SCALES = {"arrow": 16, "triangle": 12, "text": 24, "star": 12, "wash": 1, "fill": 1}


class Stamps(Overlay):
    """A mark with a stamp at each place. Its code is 1, or from 2 up it tells the value there."""

    _sprite: Callable[..., Sprite]  # Each play has its own cache.
    _numbers: dict[Stamp, int]  # These tell stamps apart from picture to picture.

    def __init__(
        self, name: str, style: MarkStyle, source: Source, look: Look, color: Color
    ) -> None:
        super().__init__(name, style, source.view)
        theme, self._look = source.colors.adjust(look.theme), look
        self._chooser = StampChooser(name, style, color, theme, self.all_things(source))
        values, picking = self._chooser.values, {*style.colors, *style.shapes}
        labels = ((key_of(value), label) for value, label in look.labels.items())
        self._value_labels = {key: label for key, label in labels if key in picking}
        self._longest_text = 0  # In dots, so that all the texts have one size.
        if style.shape == "text":
            font = font_of(look.font)
            texts = map(font.spelled, map(text_of, values or [name]))
            self._longest_text = max(map(font.width, texts))
        self._coded_values = values if len(values) <= MOST_VALUES else []
        self.code_count = 2 + len(self._coded_values)
        preferred = _PREFERRED_SCALES.get(str(style.shape), 8)
        self.preferred_scale = max(preferred, self._longest_text + 2)
        art_side = max((max(art.rgba.shape[:2]) for art in style.art), default=0)
        self.art_side = round(art_side / (style.size or 1))

    def for_one_play(self) -> Self:
        layer = super().for_one_play()
        layer._sprite, layer._numbers = lru_cache(1024)(layer._new_sprite), {}
        return layer

    def codes(self, step: Step, geometry: Geometry) -> Field:
        if not self._coded_values:
            return super().codes(step, geometry)
        things, grid = self.things_in(step, geometry), self._view.grid
        things, codes = things.where(things.inside(grid)), np.zeros(grid[2:], np.uint8)
        codes[*things.cells().T] = 1
        if things.values is not None:
            code_of = {key_of(v): code for code, v in enumerate(self._coded_values, start=2)}
            distinct, which = np.unique(things.values, return_inverse=True)
            found = [code_of.get(key_of(value), 1) for value in distinct.tolist()]
            codes[*things.cells().T] = np.array(found, np.uint8)[which]
        return Field(lambda box: codes[box.slices])

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        if code < 2:
            return super().describe(code, below, in_brief)
        value = self._coded_values[code - 2]
        name = self._value_labels.get(key_of(value)) or text_of(value)
        return marked(below, f"{self.label} ({name})", in_brief)

    def reserve_colors(self, palette: Palette, cell: int) -> None:
        for stamp in self._chooser.every_color():
            reserve(self._rgba(stamp, cell), palette)
            if self._style.is_directed:  # Another direction may have other shades.
                reserve(symbols.faded(symbols.shades(cell, stamp.color), stamp.opacity), palette)

    def drawing(self, step: Step, geometry: Geometry, palette: Palette) -> Drawing:
        things, cell = self.things_in(step, geometry), geometry.cell_size
        reach = math.ceil((self._style.size or 1) / 2 - 0.5)  # Cells, beyond its own.
        things = things.where(things.inside(geometry.window.grown(reach, reach)))
        stamps, which = self._chooser.stamps_of(things)
        sprites = [self._sprite(stamp, cell, palette) for stamp in stamps]
        sizes = np.array([sprite.size for sprite in sprites]).reshape(-1, 2)[which]
        corners = np.floor(geometry.middles_of(things.points) - sizes / 2 + 0.5).astype(np.int64)
        numbers = np.array([self._numbers.setdefault(s, len(self._numbers)) for s in stamps])

        def draw(image: Image, box: Box) -> None:
            is_near = (corners < (box.bottom, box.right)) & (corners + sizes > box[:2])
            near = np.flatnonzero(is_near.all(axis=1))
            near = near[which[near].argsort(kind="stable")]
            for alike in np.split(near, np.flatnonzero(np.diff(which[near])) + 1):
                if len(alike):
                    sprites[which[alike[0]]].stamp(image, corners[alike] - box[:2])

        return Drawing(np.hstack([corners, corners + sizes]), numbers[which, None], draw)

    def sample(self, code: int, cell: int) -> Cells | None:
        values = np.array([self._coded_values[code - 2]]) if code > 1 else None
        if values is None and self._chooser.values:
            return None
        (stamp,), _ = self._chooser.stamps_of(Things(np.zeros((1, 2)), values))
        return self._rgba(stamp, cell)

    def legend(self, items: LegendItems) -> LegendItems:
        examples = self._chooser.examples(self.label, self._value_labels)
        chips = [Chip(s.color, label, image=partial(self._chip, s)) for s, label in examples]
        return items._replace(marks=[*items.marks, *chips])

    def _chip(self, stamp: Stamp, side: int) -> Cells:
        way = 1 if self._style.shape == "arrow" else stamp.direction
        return stamp._replace(direction=way, text="a").rgba(side, 1, self._look)

    def _rgba(self, stamp: Stamp, cell: int) -> Cells:
        return stamp.rgba(cell, self._style.size, self._look, self._longest_text)

    def _new_sprite(self, stamp: Stamp, cell: int, palette: Palette) -> Sprite:
        return Sprite(self._rgba(stamp, cell), palette)
