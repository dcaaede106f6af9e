"""A fact, drawn from left to right as the run goes."""

import math
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ...base.errors import Error, option
from ...color.colors import mix
from ...color.palette import Image, Palette
from ...color.themes import Theme
from ...data.source import Facts, Source, Step
from ..geometry import Geometry
from ..picture import Part
from ..text.pen import Pen
from .decoration import Decoration, Update, faint

_PLOT_HEIGHT = 40  # In dots of the font.
_GAPS_FROM = 4  # Pixels for each bar.


def series_of(name: str, source: Source) -> NDArray[np.float64]:
    """Return a fact's value in each picture, or NaN where that is no finite number."""
    names: dict[str, None] = {}

    def value_in(facts: Facts) -> float:
        names.update({key: None for key in facts if isinstance(facts[key], int | float)})
        value = facts.get(name)
        return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else math.nan

    series = np.fromiter(map(value_in, source.facts()), np.float64)
    if np.isnan(series).all() and name not in source.per_board_facts:
        raise Error(f"{option('chart')}: {name!r} is never a number; these are: {', '.join(names)}")
    return series


def ends_of(series: NDArray[np.float64]) -> list[float]:
    """Return its least and its greatest number, if it has any."""
    return [] if np.isnan(series).all() else [float(np.nanmin(series)), float(np.nanmax(series))]


def steps_of(source: Source) -> NDArray[np.float64]:
    """Return each picture's step. Pictures that share one are spread out towards the next."""
    steps = np.array([facts["step"] for facts in source.facts()])
    if steps.dtype.kind not in "iuf" or (np.diff(steps) < 0).any():  # The user's own may be any.
        steps = np.array(list(source.schedule)).repeat(source.pictures_per_step)[: len(steps)]
    distinct, firsts = np.unique(steps, return_index=True)
    return np.asarray(np.interp(np.arange(len(steps)), firsts, distinct))


class Chart(Decoration):
    """One fact, with a bar for each picture."""

    def __init__(
        self,
        fact: str,
        series: NDArray[np.float64],
        span: tuple[float, ...],
        pen: Pen,
        width: int,
        theme: Theme,
    ) -> None:
        """Its scale holds the series, zero and `span`."""
        self._fact, self._series, self.width = fact, series, width
        self._pen, self._theme = pen, theme
        self.span = low, high = min([0, *span, *ends_of(series)]), max([0, *span, *ends_of(series)])
        self._low, self._high = low, high if high > low else 1
        self._labels = pen.number(_number(self._high)), pen.number(_number(self._low))
        self._left = 2 * pen.padding + max(map(pen.width, self._labels))
        self._top, self._rows = pen.height + 2 * pen.unit, _PLOT_HEIGHT * pen.unit
        self.height = self._top + self._rows + 4 * pen.unit
        self.height += self.height % 2
        columns = width - pen.padding - self._left
        # Where each picture's bar starts. Many may share a column.
        self._starts = np.arange(len(series) + 1) * columns // len(series)

    def start(self, palette: Palette) -> Update:
        theme = self._theme
        image, numbers = self._axes(palette), count()
        plot = image[self._top : self._top + self._rows + 1, self._left :]
        dim, lit = palette.entries(mix(theme.page, theme.ink, 8), theme.lit)

        def add_bar(step: Step, geometry: Geometry) -> Part | None:
            if step.notice:
                return None
            number = next(numbers)
            start, end = self._starts[number : number + 2].tolist()
            end = max(start + 1, end - 1 if self._starts[1] >= _GAPS_FROM else end)
            bar = plot[:, start:end]
            if math.isnan(value := self._series[number]):
                bar[1:-1][bar[1:-1] != lit] = dim
            elif value:
                first, last = sorted((self._row_of(value), self._row_of(0)))
                bar[first : last + 1] = lit
            if not number:
                return Part(0, 0, image.copy())
            return Part(self._top, self._left + start, bar.copy())

        return add_bar

    def _axes(self, palette: Palette) -> Image:
        """Return the chart without any bars."""
        pen, top, left, theme = self._pen, self._top, self._left, self._theme
        page, _, rule = palette.entries(theme.page, theme.ink, faint(theme))
        ink = palette.entries(*pen.font.shades(theme.page, theme.ink))
        image = np.full((self.height, self.width), page)
        pen.write(image, 0, left, pen.font.spelled(self._fact), ink)
        for row, label in zip((top, top + self._rows), self._labels, strict=True):
            image[row, left : self.width - pen.padding] = rule
            above = min(row - pen.height // 2, self.height - pen.height)
            pen.write(image, above, left - pen.padding - pen.width(label), label, ink)
        image[top + self._row_of(0), left : self.width - pen.padding] = rule
        return image

    def _row_of(self, value: float) -> int:
        return round(self._rows * (self._high - value) / (self._high - self._low))


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"
