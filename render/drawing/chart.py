"""A fact, drawn from left to right as the run goes."""

import math
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ..base.errors import Error, option
from ..model.colour import mix
from ..model.grid import Facts, Step
from ..model.picture import Part
from ..model.themes import Theme
from .inks import Inks
from .legend import faint
from .pen import Pen
from .strips import Brush, Strip

_PLOT_HEIGHT = 40  # In dots of the font.
_GAPS_FROM = 4  # Pixels for each bar.


def series_of(name: str, all_facts: Iterable[Facts]) -> NDArray[np.float64]:
    """Its value in each picture; NaN where that is no finite number."""
    names: dict[str, None] = {}

    def value_in(facts: Facts) -> float:
        names.update({key: None for key in facts if isinstance(facts[key], int | float)})
        value = facts.get(name)
        return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else math.nan

    series = np.fromiter(map(value_in, all_facts), np.float64)
    if np.isnan(series).all():
        raise Error(f"{option('chart')}: {name!r} is never a number; these are: {', '.join(names)}")
    return series


class Chart(Strip):
    def __init__(
        self,
        name: str,
        series: NDArray[np.float64],
        span: tuple[float, float],
        pen: Pen,
        width: int,
    ) -> None:
        """Its scale holds the series and `span`."""
        self._name, self._series, self._pen, self._width = pen.spelled(name), series, pen, width
        self.span = low, high = min(span[0], np.nanmin(series)), max(span[1], np.nanmax(series))
        self._low, self._high = low, high if high > low else 1
        self._labels = _number(self._high), _number(self._low)
        self._left = 2 * pen.padding + max(map(pen.width, self._labels))
        self._top, self._rows = pen.height + 2 * pen.zoom, _PLOT_HEIGHT * pen.zoom
        self.height = self._top + self._rows + 4 * pen.zoom
        self.height += self.height % 2
        columns = width - pen.padding - self._left
        # Where each picture's bar starts. Many may share a column.
        self._starts = np.arange(len(series) + 1) * columns // len(series)

    def ink(self, inks: Inks, theme: Theme) -> None:
        pen, top, left = self._pen, self._top, self._left
        dim = mix(theme.page, theme.ink, 8)
        page, ink, self._rule, self._dim, self._bar = inks.of(
            theme.page, theme.ink, faint(theme), dim, theme.lit
        )
        self._empty = pixels = np.full((self.height, self._width), page)
        pen.write(pixels, 0, left, self._name, ink)
        for row, label in zip((top, top + self._rows), self._labels, strict=True):
            pixels[row, left : self._width - pen.padding] = self._rule
            above = min(row - pen.height // 2, self.height - pen.height)
            pen.write(pixels, above, left - pen.padding - pen.width(label), label, ink)
        pixels[top + self._row_of(0), left : self._width - pen.padding] = self._rule

    def brush(self, top: int) -> Brush:
        pixels, numbers = self._empty.copy(), count()
        plot = pixels[self._top : self._top + self._rows + 1, self._left :]

        def paint(_: Step) -> Part | None:
            number = next(numbers)
            start, end = self._starts[number : number + 2].tolist()
            end = max(start + 1, end - 1 if self._starts[1] >= _GAPS_FROM else end)
            bar = plot[:, start:end]
            if math.isnan(value := self._series[number]):
                bar[1:-1][bar[1:-1] != self._bar] = self._dim
            elif value:
                first, last = sorted((self._row_of(value), self._row_of(0)))
                bar[first : last + 1] = self._bar
            if not number:
                return Part(top, 0, pixels.copy())
            return Part(top + self._top, self._left + start, bar.copy())

        return paint

    def _row_of(self, value: float) -> int:
        return round(self._rows * (self._high - value) / (self._high - self._low))


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"
