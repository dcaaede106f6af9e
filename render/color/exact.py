"""The colour scale for numbers that are stored as they are, so that their look can wait."""

import copy
import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.boxes import Box
from ..base.errors import Error, option
from ..base.host import Array, on_host
from ..solvers import devices, summaries
from .blocks import Blocks
from .choice import ColorChoice
from .colors import Color, from_hex, is_dark, mix, ramp
from .continuous import Continuous
from .labels import ManyLabels
from .ranges import LEVELS, Range, as_numbers
from .scale import CellStyle, Codes, ColorScale, Key, Shrinker, Values
from .themes import Theme
from .user_scale import Drawn, labelled_styles

_ROBUST_PERCENTILES = 2, 98
_OF_A_SHAPE = 255, 79, 129  # Unlike the usual ramps.
_GREATEST = 1e300  # So that a span is still a float.
# From the most negative to just before zero, and from just after it to the most positive.
# They leave zero quickly, since most of a wave is far smaller than its peak.
_DIVERGING_ON_DARK = (
    "#dcf7ff #a4e4fa #6cccf2 #36a4e4 #1c62b4",
    "#b0343c #f0703a #ffa850 #ffd485 #fff3cc",
)
_DIVERGING_ON_LIGHT = (
    "#0a2558 #144484 #2468ac #4494c8 #94c4e2",
    "#f5aa86 #e0704e #c03c30 #921a28 #5c081c",
)


class ExactContinuous(Continuous):
    """A gap is stored as NaN, and a cell that has no data as infinity."""

    dtype = np.float64
    nothing = math.nan

    def __init__(self, choice: ColorChoice | None, span: Range | None) -> None:
        """Steps are checked against `span`, if it is given."""
        super().__init__(choice, span or Range(0, 1))
        self._fixed_range, self._diverges = span, False
        self._clipped_ends: tuple[bool, bool] | None = None  # If that is known.
        self._is_off_centre = False  # Whether a diverging ramp has its zero away from the middle.
        self._named: dict[float, Color] = {}  # Numbers that have a colour of their own.

    def for_next_step(self) -> Self:
        return self

    def check(self, cells: NDArray[Any]) -> None:
        if self._fixed_range and not (self.choice and self.choice.numbers):
            self._fixed_range.check(cells)

    def survey(self, cells: Array) -> frozenset[int] | None:
        return None if self.choice and self.choice.numbers else super().survey(cells)

    def clipping(self) -> Self:
        scale = copy.copy(self)
        scale._fixed_range = self._fixed_range and self._fixed_range._replace(clips=True)
        return scale

    def values_of(self, cells: NDArray[Any]) -> Values:
        numbers = as_numbers(cells)
        values = numbers.astype(np.promote_types(numbers.dtype, np.float32)).reshape(cells.shape)
        if not (is_finite := np.isfinite(values)).all():
            if self._fixed_range and self._fixed_range.clips:
                np.nan_to_num(values, copy=False, nan=np.inf)  # Infinities are clipped instead.
            else:
                values[~is_finite] = np.inf
        return values

    def values_of_blocks(self, cells: Array, box: Box, side: int) -> Values:
        if side == 1:
            return self.values_of(on_host(cells))
        convert = self.values_of if isinstance(cells, np.ndarray) else devices.as_floats
        are_labels = self.choice and self.choice.is_labels
        summary = summaries.greatest if are_labels else summaries.mean_float
        return summaries.summarised(cells, box, side, convert, summary)

    def _fit(self, drawn: Drawn) -> ColorScale:
        if self.choice and self.choice.is_labels:
            return ManyLabels(drawn, self.choice)
        self._drawn = drawn
        self._has_holes = drawn.has_holes and not isinstance(drawn.range, Range)
        self._named = dict.fromkeys(drawn.pictured, _OF_A_SHAPE)
        self._named |= self.choice.numbers if self.choice else {}
        self.choice = None if self.choice and self.choice.keyed else self.choice
        low, high, are_whole = self._survey_values(drawn)
        self.are_whole = are_whole and self.side == 1
        self._has_numbers = low <= high or isinstance(drawn.range, Range)
        if are_whole and drawn.range is None and self.side == 1:
            from .narrowed import Narrowed

            if narrowed := Narrowed.if_few(drawn, self):
                return narrowed
        if isinstance(drawn.range, Range):
            self.range = drawn.range
            if low <= high:
                self.range.check(np.array([low, high]))
        elif drawn.range == "robust" and low < high:
            self.range = self._robust_range(drawn, low, high)
        elif drawn.range or low > high:
            self.range = _from(low, high) if low <= high else Range(0, 1)
        else:
            self.range = self._default_range(low, high, are_whole)
        return self

    def _survey_values(self, drawn: Drawn) -> tuple[float, float, bool]:
        """Return the least and greatest number on the ramp, and whether all are whole."""
        low, high, are_whole = math.inf, -math.inf, True
        for values, background in drawn.replay(self):
            self._has_no_data |= bool(background == np.inf)
            if self._named or not np.isfinite(ends := (values.min(), values.max())).all():
                self._has_no_data |= bool((values == np.inf).any())
                values = values[np.isfinite(values) & ~self._is_named(values)]
                ends = values.min(initial=np.inf), values.max(initial=-np.inf)
            low, high = min(low, float(ends[0])), max(high, float(ends[1]))
            are_whole = are_whole and bool((values == np.rint(values)).all())
        return max(low, -_GREATEST), min(high, _GREATEST), are_whole

    def _robust_range(self, drawn: Drawn, least: float, greatest: float) -> Range:
        """Return the range of all but the outliers. Between both signs, zero keeps its colour."""
        sample = drawn.sample(self).astype(np.float64)
        sample = sample[np.isfinite(sample) & ~self._is_named(sample)]
        low, high = np.percentile(sample, _ROBUST_PERCENTILES).tolist() if len(sample) else (0, 0)
        if low == high and len(rest := sample[sample != low]):  # A still medium hides the rest.
            low = min(low, np.percentile(rest, _ROBUST_PERCENTILES[0], method="higher"))
            high = max(high, np.percentile(rest, _ROBUST_PERCENTILES[1], method="lower"))
        low, high = (float(low), float(high)) if low < high else (least, greatest)
        self._clipped_ends = least < low, high < greatest
        self._is_off_centre = _has_both_signs(low, high) and (
            not self.choice or self.choice.diverges
        )
        return Range(low, high, clips=True)

    def _default_range(self, low: float, high: float, are_whole: bool) -> Range:
        """Return a range about zero for floats of both signs, or else that of the numbers."""
        reach = max(-low, high)
        if _has_both_signs(low, high) and (self.choice.diverges if self.choice else not are_whole):
            self._diverges = not self.choice
            return Range(-reach, reach, level_count=LEVELS - 1)  # Odd, so that zero has a level.
        return _from(min(low, 0), max(high, 0)) if low == high else Range(low, high)

    def encode(self, values: Values, background: Any) -> Codes:
        levels = self.range._replace(clips=True).levels
        if (is_finite := np.isfinite(values)).all():
            codes = levels(values)
        else:
            others = np.uint8(LEVELS) + (values == np.inf)
            codes = np.where(is_finite, levels(np.where(is_finite, values, 0)), others)
        if self._named:
            codes = codes.astype(np.uint16)
            for code, number in enumerate(self._named, start=LEVELS + 1 + self._has_no_data):
                codes[_equal(values, number)] = code
        return codes

    def shrinker(self) -> Shrinker:
        def is_on_ramp(numbers: Values) -> NDArray[np.bool]:
            return np.isfinite(numbers) & ~self._is_named(numbers)

        def mean_of_those_present(blocks: Blocks) -> tuple[Values, Any]:
            # Measured from one of its values, an even field stays even.
            least = np.fmin.reduce(blocks.edit.values, None, initial=blocks.background[0])
            least = np.float64(least if np.isfinite(least) else 0)
            counts = blocks.sums(is_on_ramp)
            sums = blocks.sums(lambda numbers: np.where(is_on_ramp(numbers), numbers - least, 0))
            means, empty = least + sums / counts.clip(1), counts == 0
            if empty.any():
                means[empty] = np.where(blocks.sums(np.isposinf), np.inf, np.nan)[empty]
            for number in self._named:  # It takes a block of which it has at least half.
                cells = blocks.sums(partial(_equal, number=number))
                means[(cells > 0) & (cells >= counts)] = number
            return means, blocks.background[0]

        return mean_of_those_present

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        labels = [f"{number:g}" for number in self._named]
        named = labelled_styles(self._named.values(), labels, labels, theme.page)
        return [*super().styles(theme), *named]

    def key(self) -> Key:
        key, first = super().key(), LEVELS + 1 + self._has_no_data
        named = [(code, f"{number:g}") for code, number in enumerate(self._named, start=first)]
        if not self._has_numbers:
            return Key(others=[*named, *key.others])
        return key._replace(others=[*named, *key.others], clips=self._clipped_ends or key.clips)

    def values(self) -> Mapping[int, Any]:
        numbers = (int(number) if number % 1 == 0 else number for number in self._named)
        return dict(enumerate(numbers, start=LEVELS + 1 + self._has_no_data))

    def for_text(self) -> ColorScale:
        return _Rounded(self, self._drawn)

    def _ramp(self, theme: Theme) -> list[Color]:
        if not (self._diverges or self._is_off_centre):
            return super()._ramp(theme)
        sides = _DIVERGING_ON_DARK if is_dark(theme.page) else _DIVERGING_ON_LIGHT
        below, above = (list(map(from_hex, side.split())) for side in sides)
        zero = mix(theme.page, theme.ink, 18 * self._has_holes)
        stops = self.choice.listed if self.choice else [*below, zero, *above]
        if not self._is_off_centre:
            return ramp(stops, self.range.level_count)
        centred, reach = ramp(stops, 2 * LEVELS + 1), max(-self.range.low, self.range.high)
        return [centred[round(LEVELS * (1 + amount / reach))] for amount in self.range.amounts]

    def _is_named(self, values: Values) -> NDArray[np.bool]:
        found = np.zeros(values.shape, bool)
        for number in self._named:
            found |= _equal(values, number)
        return found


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
        styles, codes = self._colors.styles(theme), self._colors.encode(self._numbers, None)
        texts = (f"{number:.7g}" if math.isfinite(number) else "" for number in self._numbers)
        return [
            styles[code]._replace(label=text, meaning=text, explanation="")
            if text
            else styles[code]
            for code, text in zip(codes, texts, strict=True)
        ]

    def shrinker(self) -> Shrinker:
        return self._colors.shrinker()

    def _round(self, values: Values) -> Values:
        return np.round(values, self._decimals) + 0.0  # Adding zero turns -0.0 into 0.0.


def _has_both_signs(low: float, high: float) -> bool:
    return min(-low, high) > max(-low, high) / LEVELS  # Less than that is rounding.


def _from(low: float, high: float) -> Range:
    return Range(low, high if high > low else low + max(1, abs(low)))


def _equal(values: Values, number: float) -> NDArray[np.bool]:
    """Return which values are that number, which they may have held as a float32."""
    found: NDArray[np.bool] = (values == number) | (values == float(np.float32(number)))
    return found
