"""The colour scale of day 20 and Life, whose cells are lit or dark."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..color.blocks import Blocks
from ..color.colors import Color, lifted, luminance, mix, ramp
from ..color.scale import CellStyle, Codes, ColorScale, Key, Pattern, Shrinker, Values
from ..color.themes import PLAIN, Theme
from ..options.groups import Framing
from ..solvers import blocks as solver_blocks
from ..solvers import day20

BRIGHTEST = day20.BRIGHTEST

_SOFT_BLINK = 0.06  # Of relative luminance; a flash starts at 0.10.


class TwoStates(ColorScale):
    """A cell's value is 0 or 1, and a block's is its share of lit cells, from 0 to `BRIGHTEST`.

    In the soft view, a second run of codes is for the steps in which the background is lit.
    """

    dtype = np.uint8

    def __init__(
        self, framing: Framing, side: int, background_stays_dark: bool, has_lone_cells: bool
    ) -> None:
        self._has_lone_cells = has_lone_cells
        self._view, self._is_shrunk = framing.background, side > 1
        self._inverts, self._stays_dark = framing.background != "true", background_stays_dark
        self.shows_shares = side > 1 and framing.blocks == "mean"
        self._top = BRIGHTEST if self.shows_shares else 1
        self._names = ("background", "not background") if self._inverts else ("dark", "lit")

    def encode(self, values: Values, background: Any) -> Codes:
        if self._is_shrunk and not self.shows_shares:  # Any cell that differs turns its block over.
            values = (values != background).view(np.uint8) ^ np.uint8(bool(background))
        if background and self._inverts:
            return (2 * self._top + 1 if self._view == "soft" else self._top) - values
        return values

    def shrinker(self) -> Shrinker:
        def share_lit(blocks: Blocks) -> tuple[Values, Any]:
            # A block at the edge goes on into the background, so it is always whole.
            (background,), size = blocks.background, blocks.side**2
            differing = blocks.sums(lambda cells: cells != background).astype(np.int64)
            lit = size - differing if background else differing
            return solver_blocks.shades(lit, size, BRIGHTEST), BRIGHTEST * int(background)

        return share_lit

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        grounds = [theme.ground, _soft_blink(theme)] if self._view == "soft" else [theme.ground]
        between = (f"about {n / self._top:.0%} {self._names[1]}" for n in range(1, self._top))
        meanings, explanations = [self._names[0], *between, self._names[1]], self._explanations()
        return [
            CellStyle(
                color,
                ground,
                label=f"{level:X}",
                meaning=meanings[level],
                symbol=".#"[level > 0],
                explanation=explanations[level],
            )
            for ground in grounds
            for level, color in enumerate(self._ramp(ground, theme))
        ]

    def names(self) -> list[str]:
        top = BRIGHTEST if self._is_shrunk else 1
        return ["dark", *(f"about {n / top:.0%} lit" for n in range(1, top)), "lit"]

    def name_codes(self, values: Values, background: Any) -> Codes:
        return values

    def values(self) -> Mapping[int, Any]:
        codes = range(0 if self.shows_shares else 4 if self._view == "soft" else 2)
        return {code: code % 2 == 1 for code in codes}

    def key(self) -> Key:
        if not self.shows_shares:
            return Key(list(enumerate(self._names)))
        entries = [(level, f"{level / self._top:.0%}") for level in range(self._top + 1)]
        return Key(entries, is_ramp=True, name=self._names[1])

    def pattern(self, theme: Theme) -> Pattern:
        return Pattern([*range(self._top + 1)] * (2 if self._view == "soft" else 1))

    def _ramp(self, ground: Color, theme: Theme) -> list[Color]:
        colors = ramp([ground, theme.lit], self._top + 1)
        return lifted(colors, self._top) if self._has_lone_cells and theme is not PLAIN else colors

    def _explanations(self) -> list[str]:
        if self.shows_shares:  # A block gets the nearest level, but only a pure one gets an end.
            edges = [0, *(100 * (n + 0.5) / self._top for n in range(1, self._top - 1)), 100]
            spans = (f"{math.floor(low)}% to {math.ceil(high)}%" for low, high in pairwise(edges))
            return ["", *(f"{span} {self._names[1]}" for span in spans), ""]
        words = [f"wholly or partly {name}" * self._is_shrunk for name in self._names]
        return ["", words[1]] if self._inverts or self._stays_dark else words


def _soft_blink(theme: Theme) -> Color:
    """Return the background with as much of the lit colour in it as does not make a flash."""
    mixes = (mix(theme.ground, theme.lit, part) for part in range(16, -1, -1))
    return next(c for c in mixes if abs(luminance(c) - luminance(theme.ground)) < _SOFT_BLINK)
