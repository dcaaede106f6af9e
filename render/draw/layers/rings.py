"""Day 20's grid as growth rings: a lit cell has the colour of the time when it was reached."""

import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import Cells
from ...color.colors import Color, is_dark, luminance, mix, ramp
from ...color.past import even_spans, span_text
from ...color.scale import CellStyle, Codes
from ...color.themes import Theme
from ...data.source import Field, Source, Step
from ...options.groups import Look
from ..geometry import Geometry
from .grid import Grid
from .layer import LegendItems

_RINGS = 8  # Each one costs bytes in a GIF.
_DARK, _UNREACHED = 0, 1  # Codes. Those of the rings follow.
# Of relative luminance, of which a flash takes 0.10. The eye needs more of it on a light page.
_BLINK_ON_DARK, _BLINK_ON_LIGHT = 0.078, 0.098


class Rings(Grid):
    """The pattern reaches a cell when that cell or one beside it differs from the background."""

    needs_every_step = True
    alt_text = "Colour shows when the pattern reached each cell."

    def __init__(self, source: Source, look: Look) -> None:
        super().__init__(source.colors, look)
        self._grid, self._spans = source.view.grid, even_spans(0, source.schedule.last, _RINGS)
        dark, lit = self.styles
        colors = [_lit_background(look.theme), *_ring_colors(look.theme, len(self._spans))]
        self.styles: list[CellStyle] = [dark, *(lit._replace(color=color) for color in colors)]
        self.code_count = len(self.styles)
        self._if_lit: Cells = np.empty((0, 0), np.uint8)  # The code of each cell, when it is lit.

    def for_one_play(self) -> Self:
        layer = copy.copy(self)
        layer._if_lit = np.full(self._grid[2:], _UNREACHED, np.uint8)
        return layer

    def see(self, step: Step) -> None:
        if (box := step.cells.changed.grown(1, 1).overlap(self._grid)).height:
            ring = next(at for at, span in enumerate(self._spans) if step.number in span)
            codes = self._if_lit[box.slices]
            is_near = _widened(step.cells.read(box) != step.cells.background)
            codes += (is_near & (codes == _UNREACHED)).view(np.uint8) * np.uint8(ring + 1)

    def codes(self, step: Step, geometry: Geometry) -> Field:
        read, changed, background = step.cells
        return Field(
            lambda box: read(box) * self._if_lit[box.slices], changed.grown(1, 1), background
        )

    def value_of(self, code: int) -> int:
        return int(code != _DARK)

    def legend(self, items: LegendItems) -> LegendItems:
        pairs = zip(self.styles[_UNREACHED + 1 :], self._spans, strict=True)
        chips = [self.chip(style, span_text(span)) for style, span in pairs]
        return items._replace(values=chips, is_ramp=True, name="lit, by step reached")

    def filled(self, codes: Codes, background: int) -> NDArray[np.bool]:
        differs: NDArray[np.bool] = (codes == _DARK) != (background == _DARK)
        return differs


def _widened(mask: NDArray[np.bool]) -> NDArray[np.bool]:
    """Return a mask with the eight neighbours of each of its cells added."""
    rows = mask.copy()
    rows[1:] |= mask[:-1]
    rows[:-1] |= mask[1:]
    both = rows.copy()
    both[:, 1:] |= rows[:, :-1]
    both[:, :-1] |= rows[:, 1:]
    return both


def _ring_colors(theme: Theme, count: int) -> list[Color]:
    """Return colours that stand out more and more, from the oldest ring to the newest."""
    return ramp(theme.spectrum()[84:240], count) if count > 1 else [theme.lit]


def _lit_background(theme: Theme) -> Color:
    """Return the strongest tint of the ground whose blink is still too gentle to be a flash."""
    ground, tint = theme.ground, theme.charge[len(theme.charge) // 2]
    mixes = (mix(ground, tint, part) for part in range(100, -1, -1))
    most = _BLINK_ON_DARK if is_dark(ground) else _BLINK_ON_LIGHT
    return next(color for color in mixes if abs(luminance(color) - luminance(ground)) <= most)
