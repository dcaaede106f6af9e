"""The colour scale for numbers in a fixed range."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..base.errors import Error, option
from ..base.host import Array
from ..solvers import summaries
from .blocks import Blocks
from .choice import ColorChoice, ramp_stops
from .choosing import no_data_color
from .colors import Color, ramp
from .ranges import LEVELS, NO_DATA_LEVEL, Range, as_floats, describe_means, spans
from .scale import CellStyle, ColorScale, Key, Shrinker, Values
from .themes import Theme
from .user_scale import Drawn, UserScale, labelled_styles, style_of_no_data, style_of_nothing


class Continuous(UserScale):
    """Numbers in a fixed range, each stored as one of its levels."""

    dtype: type = np.uint8
    nothing: float = LEVELS

    def __init__(self, choice: ColorChoice | None, span: Range) -> None:
        super().__init__(choice)
        self.range, self._has_no_data, self._has_holes = span, False, False

    def for_next_step(self) -> Self:
        return self if self._has_no_data else copy.copy(self)

    def clipping(self) -> Self:
        scale = copy.copy(self)
        scale.range = self.range._replace(clips=True)
        return scale

    def check(self, cells: NDArray[Any]) -> None:
        self._has_no_data |= not self.range.check(cells)

    def values_of(self, cells: NDArray[Any]) -> Values:
        return self.range.levels(cells, may_lack_data=self._has_no_data)

    def values_of_objects(self, cells: Sequence[Any]) -> Values:
        values: Values = np.full(len(cells), self.nothing, self.dtype)
        if present := [cell for cell in cells if cell is not None]:
            self.check(numbers := as_floats(present))
            places = [cell is not None for cell in cells] if len(present) < len(cells) else ...
            values[places] = self.values_of(numbers)
        return values

    def values_of_blocks(self, cells: Array, box: Box, side: int) -> Values:
        convert, mean = self.range.levels_on_device_of(cells), summaries.mean_level(LEVELS - 1)
        return summaries.summarised(cells, box, side, convert, mean)

    def _fit(self, drawn: Drawn) -> ColorScale:
        if (
            not isinstance(drawn.range, Range)
            or drawn.range[:2] != self.range[:2]
            or drawn.needs_exact_values
        ):
            raise Error(
                f"the steps were stored as levels of their first {option('range')};"
                " to choose their look later, give the recorder no range"
            )
        self.choice = None if self.choice and self.choice.keyed else self.choice  # It names marks.
        return self

    def shrinker(self) -> Shrinker:
        def mean_of_those_present(blocks: Blocks) -> tuple[Values, Any]:
            counts = blocks.sums(lambda levels: levels < LEVELS)
            sums = blocks.sums(lambda levels: levels * (levels < LEVELS))
            means = summaries.nearest_level(sums, counts, LEVELS - 1)
            lacks_data = (
                self._has_no_data and blocks.sums(lambda levels: levels == NO_DATA_LEVEL) > 0
            )
            return np.where(counts, means, np.uint8(LEVELS) + lacks_data), blocks.background[0]

        return mean_of_those_present

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        colors, labels = self._ramp(theme), (f"{amount:.3g}" for amount in self.range.amounts)
        styles = labelled_styles(colors, labels, self._explanations(), theme.page)
        styles += [style_of_nothing(theme.page)] * (LEVELS + 1 - len(styles))
        if self._has_no_data:
            color = no_data_color([*colors[::10], colors[-1], theme.page], self.choice)
            styles.append(style_of_no_data(color, theme.page))
        return styles

    def key(self) -> Key:
        amounts, others = self.range.amounts.tolist(), [(NO_DATA_LEVEL, "no data")]
        entries = [(level, "") for level in range(len(amounts))]
        return Key(entries, True, "", others * self._has_no_data, amounts, (self.range.clips,) * 2)

    def blank_color(self, theme: Theme) -> Color | None:
        if not self.range.low < 0 <= self.range.high:
            return None
        return self._ramp(theme)[int(self.range.levels(np.zeros(1))[0])]

    def _ramp(self, theme: Theme) -> list[Color]:
        """Return the colour of each level. The lowest is the page's, unless holes need that."""
        count, few = self.range.level_count, self.choice.few if self.choice else ()
        if few:
            return [few[level * len(few) // count] for level in range(count)]
        return ramp(ramp_stops(self.choice, theme, from_page=not self._has_holes), count)

    def _explanations(self) -> list[str]:
        amounts, clips = self.range.amounts, self.range.clips
        if self.side > 1:
            return [mean + ", once clipped" * clips for mean in describe_means(amounts)]
        ends = spans(amounts, reach=0.5)
        words = [f"{low} to {high}" for low, high in ends]
        if clips:
            words[0], words[-1] = f"{ends[0][1]} or less", f"{ends[-1][0]} or more"
        return words
