"""Colour scales for numbers in a range."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.boxes import Box
from ..base.errors import Error, option
from ..base.host import Array, on_host
from ..solvers import devices, summaries
from .blocks import Blocks
from .choice import ColorChoice, ramp_stops
from .colors import ramp
from .ranges import LEVELS, Range, as_floats, as_numbers, describe_means, extremes, spans
from .scale import CellStyle, Codes, ColorScale, Key, Shrinker, Values
from .themes import Theme
from .user_scale import Drawn, UserScale, labelled_styles, style_of_nothing


class Continuous(UserScale):
    """Numbers in a fixed range, each stored as one of its levels."""

    dtype: type = np.uint8
    nothing: float = LEVELS

    def __init__(self, choice: ColorChoice | None, span: Range) -> None:
        super().__init__(choice)
        self.range = span

    def check(self, cells: NDArray[Any]) -> None:
        self.range.check(cells)

    def store(self, cells: NDArray[Any]) -> Values:
        return self.range.levels(cells)

    def store_each(self, cells: Sequence[Any]) -> Values:
        values: Values = np.full(len(cells), self.nothing, self.dtype)
        if present := [cell for cell in cells if cell is not None]:
            self.check(numbers := as_floats(present))
            places = [cell is not None for cell in cells] if len(present) < len(cells) else ...
            values[places] = self.store(numbers)
        return values

    def store_blocks(self, cells: Array, box: Box, side: int) -> Values:
        mean = summaries.mean_level(LEVELS - 1)
        return summaries.summarised(cells, box, side, self.range.levels_beside(cells), mean)

    def _fit(self, drawn: Drawn) -> ColorScale:
        if self.choice and self.choice.keyed:
            raise Error(f"with a range, {option('colors')} is a list or a colour map")
        return self

    def shrinker(self) -> Shrinker:
        def mean_of_those_present(blocks: Blocks) -> tuple[Values, Any]:
            counts = blocks.sums(lambda levels: levels != LEVELS)
            sums = blocks.sums(lambda levels: levels * (levels != LEVELS))
            means = summaries.nearest_level(sums, counts, LEVELS - 1)
            return np.where(counts, means, np.uint8(LEVELS)), blocks.background[0]

        return mean_of_those_present

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        colors = ramp(ramp_stops(self.choice, theme, from_page=True), LEVELS)
        labels = (f"{amount:.3g}" for amount in self.range.amounts)
        styles = labelled_styles(colors, labels, self._explanations(), theme.page)
        return [*styles, style_of_nothing(theme.page)]

    def key(self) -> Key:
        low, high = self.range[:2]
        # Three digits of the span, however far it is from zero.
        digits = 3 + math.ceil(math.log10(max(1, max(abs(low), abs(high)) / (high - low))))
        labels = (f"{amount:.{digits}g}" for amount in self.range.amounts)
        return Key(list(enumerate(labels)), is_ramp=True)

    def _explanations(self) -> list[str]:
        amounts, clips = self.range.amounts, self.range.clips
        if self.side > 1:
            return [mean + ", once clipped" * clips for mean in describe_means(amounts)]
        ends = spans(amounts, reach=0.5)
        words = [f"{low} to {high}" for low, high in ends]
        if clips:
            words[0], words[-1] = f"{ends[0][1]} or less", f"{ends[-1][0]} or more"
        return words


class ExactContinuous(Continuous):
    """Numbers that are stored as they are: to find their range later, or to write them in cells."""

    dtype = np.float64
    nothing = math.nan

    def __init__(self, choice: ColorChoice | None, span: Range | None) -> None:
        super().__init__(choice, span or Range(0, 1, clips=True))
        self._finds_range = span is None

    def check(self, cells: NDArray[Any]) -> None:
        if not self._finds_range:
            self.range.check(cells)
        elif not np.isfinite(extremes(cells)).all():
            raise Error(f"a cell is infinite; give {option('range')} two numbers, and clip")

    def store(self, cells: NDArray[Any]) -> Values:
        numbers = as_numbers(cells)
        return numbers.astype(np.promote_types(numbers.dtype, np.float32)).reshape(cells.shape)

    def store_blocks(self, cells: Array, box: Box, side: int) -> Values:
        if side == 1:
            return self.store(on_host(cells))
        convert = self.store if isinstance(cells, np.ndarray) else devices.as_floats
        return summaries.summarised(cells, box, side, convert, summaries.mean_float)

    def _fit(self, drawn: Drawn) -> ColorScale:
        self._drawn = drawn
        if self._finds_range:
            self.range = _range_of(drawn, self)
        return super()._fit(drawn)

    def encode(self, values: Values, background: Any) -> Codes:
        levels = self.range._replace(clips=True).levels
        if not (absent := np.isnan(values)).any():
            return levels(values)
        return np.where(absent, np.uint8(LEVELS), levels(np.where(absent, 0, values)))

    def shrinker(self) -> Shrinker:
        def mean_of_those_present(blocks: Blocks) -> tuple[Values, Any]:
            # Measured from one of its values, an even field stays even.
            least = np.fmin.reduce(blocks.edit.values, None, initial=blocks.background[0])
            counts = blocks.sums(lambda numbers: ~np.isnan(numbers))
            sums = blocks.sums(lambda numbers: np.nan_to_num(numbers - np.float64(least)))
            return np.where(counts, least + sums / counts.clip(1), np.nan), blocks.background[0]

        return mean_of_those_present

    def for_text(self) -> ColorScale:
        return _Rounded(self, self._drawn)


class _Rounded(ColorScale):
    """A code for each number that is written in a cell, to three digits of the range."""

    dtype = np.float64

    def __init__(self, colors: ExactContinuous, drawn: Drawn) -> None:
        self._colors, (low, high) = colors, colors.range[:2]
        self._decimals = 2 - math.floor(math.log10(high - low))
        if high - low < 1e6:  # Whole numbers stay whole, for as long as they fit in a cell.
            self._decimals = max(0, self._decimals)
        self._numbers = np.array([np.nan])  # Sorted, with NaN last for a cell that has no value.
        for values, background in drawn.replay(colors):
            found = self._round(np.append(values, background))
            self._numbers = np.union1d(self._numbers, found)
            if len(self._numbers) > limits.CELL_TEXTS:
                raise Error(
                    f"the cells hold more than {limits.CELL_TEXTS:,} different numbers to write;"
                    f" round them, or choose a {option('viewport')}"
                )

    def encode(self, values: Values, background: Any) -> Codes:
        return self._numbers.searchsorted(self._round(values)).astype(np.uint16)

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        styles = self._colors.styles(theme)
        *codes, nothing = self._colors.encode(self._numbers, None)
        labels = (f"{number:.7g}" for number in self._numbers)
        pairs = zip(codes, labels, strict=False)
        return [
            *(
                styles[code]._replace(label=text, meaning=text, explanation="")
                for code, text in pairs
            ),
            styles[nothing],
        ]

    def shrinker(self) -> Shrinker:
        return self._colors.shrinker()

    def _round(self, values: Values) -> Values:
        return np.round(values, self._decimals) + 0.0  # Adding zero turns -0.0 into 0.0.


def _range_of(drawn: Drawn, scale: ColorScale) -> Range:
    """Return the range from the least to the greatest number that is drawn."""
    low = high = np.nan
    for values, _ in drawn.replay(scale):
        low = np.fmin.reduce(values, None, initial=low)
        high = np.fmax.reduce(values, None, initial=high)
    low, high = (0.0, 0.0) if np.isnan(low) else (float(low), float(high))
    if high - low == np.inf:
        raise Error(f"the values span more than a float can; give {option('range')} two numbers")
    return Range(low, high if high > low else low + max(1, abs(low)))
