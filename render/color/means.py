"""The colour scale for blocks of integers, each of which is drawn as its mean."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, cast

import numpy as np

from ..base import limits
from ..base.boxes import Cells
from ..solvers import summaries
from .blocks import Blocks
from .colors import Color, lifted
from .numbering import NO_DATA, NOTHING
from .ranges import LEVELS, describe_means
from .scale import CellStyle, ColorScale, Key, Shrinker, Values
from .themes import Theme
from .user_scale import labelled_styles, style_of_no_data, style_of_nothing

_DENSITIES = 15


class IntegerMeans(ColorScale):
    """Levels from 0 to `top`, coloured between the colours that the integers themselves have.

    A step that was shrunk as it came is stored as floats, since later steps may widen the span.
    """

    dtype = np.uint16

    def __init__(
        self,
        numbers: Mapping[Hashable, int],
        has_gaps: bool,
        colors: Callable[[Theme], tuple[dict[Hashable, Color], Color]],
        shows_lone_cells: bool,
    ) -> None:
        """`numbers` has each integer's number, and `colors` gives theirs and the background's."""
        self._colors, self._shows_lone_cells = colors, shows_lone_cells
        self._no_data = numbers.get(NO_DATA)
        numbers = {value: number for value, number in numbers.items() if value != NO_DATA}
        integers = cast(list[int], list(numbers))
        ends = [*integers, 0] if has_gaps or len(integers) < 2 else integers
        self._low = min(ends)
        self._span = span = max(1, max(ends) - self._low)
        self.top = min(LEVELS - 1, span * -(-_DENSITIES // span))
        self.amounts = np.linspace(float(self._low), float(self._low + span), self.top + 1)
        self.level_of_number = np.zeros(limits.CATEGORIES + 1, np.uint8)
        self.level_of_number[list(numbers.values())] = self._levels_of(integers)

    def shrinker(self) -> Shrinker:
        level_of_gap = self._levels_of([0])[0]  # As in the choice of colours, a gap is a zero.
        nothing = np.uint8(self.top + 1)

        def mean(blocks: Blocks) -> tuple[Values, Any]:
            counts = blocks.sums(lambda stored: (stored != NOTHING) | (stored.dtype.kind == "f"))
            sums = blocks.sums(self._levels) + (blocks.sizes - counts) * level_of_gap
            sizes = blocks.sizes
            if self._no_data:
                sizes = sizes - blocks.sums(self._lacks_data)
            means = summaries.nearest_level(sums, sizes, self.top)
            means[sizes == 0] = nothing + 1
            has_background = blocks.background[0] != NOTHING
            background = self._levels(blocks.background)[0] if has_background else nothing
            return np.where(counts, means, nothing), background

        return mean

    def adjust(self, theme: Theme) -> Theme:
        return theme.with_background(self._colors(theme)[1])

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        colors, background = self._colors(theme)
        no_data = colors.pop(NO_DATA, None)
        stops = cast(dict[int, Color], {self._low: background} | colors)
        integers, page = sorted(stops), self.adjust(theme).page
        channels = np.array([stops[integer] for integer in integers]).T
        mixed = np.rint([np.interp(self.amounts, np.array(integers, float), c) for c in channels])
        between = [(red, green, blue) for red, green, blue in mixed.astype(int).T.tolist()]
        if self._shows_lone_cells and between[0] == background and len(integers) > 1:
            between = lifted(between, end=int(self._levels_of(integers[1:2])[0]))
        # Only a block whose cells are all at one end gets that end's level.
        words = describe_means(self.amounts)
        words[0], words[-1] = f"mean {self._low}", f"mean {self._low + self._span}"
        styles = [*labelled_styles(between, self._labels(), words, page), style_of_nothing(page)]
        return [*styles, style_of_no_data(no_data, page)] if no_data else styles

    def key(self) -> Key:
        others = [(self.top + 2, "no data")] if self._no_data else []
        return Key(list(enumerate(self._labels())), True, "", others, self.amounts.tolist())

    def _lacks_data(self, stored: Values) -> Values:
        lacks: Values = (stored == self._no_data) & (stored.dtype.kind != "f")
        return lacks

    def _labels(self) -> list[str]:
        return [f"{amount:.3g}" for amount in self.amounts]

    def _levels(self, stored: Values) -> Cells:
        is_mean = stored.dtype.kind == "f"
        return self._levels_of(stored) if is_mean else self.level_of_number.take(stored)

    def _levels_of(self, amounts: Any) -> Cells:
        shares = ((np.asarray(amounts, float) - self._low) / self._span).clip(0, 1)
        levels: Values = np.rint(shares * self.top).clip(shares > 0, self.top - (shares < 1))
        return levels.astype(np.uint8)
