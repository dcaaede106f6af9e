"""The colour scale for more ids than can each have a colour, as of clusters or grains."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..base import limits
from .blocks import Blocks
from .choice import ColorChoice
from .choosing import distinct_hues, no_data_color
from .scale import CellStyle, Codes, ColorScale, Shrinker, Values
from .themes import Theme
from .user_scale import Drawn, style_of_no_data, style_of_nothing

_HUES = 233  # A Fibonacci number, so that the last is as far from the first as from the one before.
_NOTHING, _NO_DATA, _BLANK, _FIRST_ID = range(4)  # Codes.


class ManyLabels(ColorScale):
    """Ids take the hues in turn. Each has a code of its own, unless they are very many."""

    dtype = np.float64

    def __init__(self, drawn: Drawn, choice: ColorChoice) -> None:
        self._choice, self._is_shrunk = choice, drawn.side > 1
        self._ids: Values | None = np.empty(0)
        for values, background in drawn.replay(self):
            found = np.append(values, background)
            self._ids = np.union1d(self._ids, found[np.isfinite(found) & (found != 0)])
            if len(self._ids) > limits.CELL_TEXTS:
                self._ids = None
                break

    def encode(self, values: Values, background: Any) -> Codes:
        ids = np.where(np.isfinite(values), values, 0)
        codes = _FIRST_ID + (ids % _HUES if self._ids is None else self._ids.searchsorted(ids))
        special = [np.isnan(values), np.isinf(values), values == 0]
        return np.select(special, [_NOTHING, _NO_DATA, _BLANK], codes).astype(np.uint16)

    def shrinker(self) -> Shrinker:
        def greatest(blocks: Blocks) -> tuple[Values, Any]:
            above = blocks.greatest(lambda values: np.nan_to_num(values, posinf=0))
            below = blocks.greatest(lambda values: -np.nan_to_num(values, posinf=0))
            others = np.where(blocks.greatest(np.isposinf), np.inf, 0)
            return np.where(above, above, np.where(below, -below, others)), blocks.background[0]

        return greatest

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        page, hues = theme.page, distinct_hues(_HUES, theme)
        if self._ids is None:
            ids = [("", f"an id that leaves {n} when divided by {_HUES}") for n in range(_HUES)]
        else:
            ids = [(f"{n:.15g}", "includes " * self._is_shrunk + f"{n:.15g}") for n in self._ids]
        return [
            style_of_nothing(page),
            style_of_no_data(no_data_color([page, *hues], self._choice), page),
            CellStyle(theme.ground, page, label="0", meaning="0"),
            *(
                CellStyle(hues[at % _HUES], page, label=label, meaning=meaning)
                for at, (label, meaning) in enumerate(ids)
            ),
        ]
