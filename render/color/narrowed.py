"""The colour scale for a few whole numbers that were stored exactly, because of a skipped step."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..base import limits
from .categorical import Categorical
from .scale import CellStyle, Codes, ColorScale, Key, Shrinker, Values
from .themes import Theme
from .user_scale import Drawn


class Narrowed(ColorScale):
    """Draws them as they would have been drawn without that step."""

    dtype = np.float64

    def __init__(self, numbers: Values, drawn: Drawn) -> None:
        """`numbers` is sorted, and ends with NaN for a gap."""
        categorical = Categorical(drawn.choice)
        self._numbers = numbers
        self._codes = categorical.values_of_objects([*numbers[:-1].tolist(), None])
        self._scale = categorical.fitted(drawn._replace(categories=None, side=1))

    @classmethod
    def if_few(cls, drawn: Drawn, exact: ColorScale) -> "Narrowed | None":
        numbers, has_gaps = np.array([np.nan]), drawn.has_gaps
        for values, background in drawn.replay(exact):
            has_gaps |= bool(np.isnan(values).any())
            numbers = np.union1d(numbers, np.append(values, background))
            if len(numbers) > limits.CATEGORIES + 1:
                return None
        return cls(numbers, drawn._replace(has_gaps=has_gaps))

    def encode(self, values: Values, background: Any) -> Codes:
        codes: Codes = self._codes.take(self._numbers.searchsorted(values))
        return codes

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        return self._scale.styles(theme)

    def adjust(self, theme: Theme) -> Theme:
        return self._scale.adjust(theme)

    def values(self) -> Mapping[int, Any]:
        return self._scale.values()

    def key(self) -> Key:
        return self._scale.key()

    def shrinker(self) -> Shrinker:
        raise AssertionError("a shrunk view is fitted anew")
