"""Several facts as lines on one scale, drawn from left to right as the run goes."""

from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import Box
from ...color.choosing import distinct_hues
from ...color.colors import Color, from_hex, is_dark, legible, mix
from ...color.palette import Image, Palette, TrueColorPalette
from ...color.pixels import channels_of
from ...color.themes import Theme
from ...data.source import Step
from .. import symbols
from ..geometry import Geometry
from ..picture import Part, blended
from ..text.pen import Pen
from .decoration import Decoration, Update
from .ticks import Tick, are_apart, ticks_within

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
_ON_DARK = "#56b4e9 #e69f00 #2fc79a #f0e442 #e08fbb #f2733a"
_ON_LIGHT = "#0072b2 #d55e00 #009e73 #cc79a7 #b58000 #3a3a3a"
_PLOT_HEIGHT = 56  # In the pen's units.
_LEAST_CONTRAST = 3
_EDGE_LEVELS = 4


class LineChart(Decoration):
    """Each fact has the colour of the mark or value of that name, if there is one."""

    def __init__(
        self,
        series: Mapping[str, NDArray[np.float64]],
        steps: NDArray[np.float64],
        span: Sequence[float],
        colors: Mapping[str, Color],
        pen: Pen,
        width: int,
        theme: Theme,
    ) -> None:
        """`steps` has each picture's number. The scale holds every series, and `span`."""
        self._series, self._steps, self._pen, self._theme = series, steps, pen, theme
        hues = list(map(from_hex, (_ON_DARK if is_dark(theme.page) else _ON_LIGHT).split()))
        hues += distinct_hues(len(series) - len(hues), theme)
        self._colors = [
            legible(colors.get(name, hue), theme.page, _LEAST_CONTRAST)
            for name, hue in zip(series, hues, strict=False)
        ]
        ends = [*span, *(end(each) for each in series.values() for end in (np.nanmin, np.nanmax))]
        self.span = low, high = float(min(ends)), float(max(ends))
        low = 0 if 0 < low < high / 3 else low
        spare = (high - low) / 20 or max(1, abs(low))
        self._low, self._high = low - spare * bool(low), high + spare
        self.width, self._key = width, self._flowed_key(width)
        top, rows = self._key[-1][0] + pen.height + 4 * pen.unit, _PLOT_HEIGHT * pen.unit
        self._plot = Box(top, 0, rows, 0)
        self._ticks = ticks_within(self._low, self._high, self._fit_down)
        left = pen.padding + max(pen.width(pen.number(text)) for _, text in self._ticks) + 4
        self._plot = Box(top, left, rows, max(2, width - pen.padding - left))
        self.height = (self._plot.bottom + 3 * pen.unit + 2 * pen.height + 1) // 2 * 2

    def start(self, palette: Palette) -> Update:
        bare = self._axes()
        empty, full = (palette.entries_of(rgb) for rgb in (bare, self._with_lines(bare)))
        ends, numbers, shown = self._across(self._steps).astype(int) + 2, count(), 0
        ends[-1] = self.width

        def extend(step: Step, geometry: Geometry) -> Part | None:
            nonlocal shown
            if step.notice:
                return None
            start, shown = shown, int(ends[next(numbers)])
            if not start:
                return Part(0, 0, np.hstack([full[:, :shown], empty[:, shown:]]))
            rows = self._plot.grown(2, 0).slices[0]
            return Part(rows.start, start, full[rows, start:shown]) if shown > start else None

        return extend

    def _flowed_key(self, width: int) -> list[tuple[int, int]]:
        """Return the top and the left of each fact's dash and name."""
        pen, places = self._pen, []
        top, left = 2 * pen.unit, pen.padding
        for name in self._series:
            length = 11 * pen.unit + pen.width(pen.font.spelled(name))
            if left > pen.padding and left + length > width:
                top, left = top + pen.height, pen.padding
            places.append((top, left))
            left += length + 6 * pen.unit
        return places

    def _axes(self) -> Image:
        """Return the RGB of the chart without its lines."""
        pen, plot, (page, ink) = self._pen, self._plot, (self._theme.page, self._theme.ink)
        palette = TrueColorPalette()
        inks = palette.entries(*pen.font.shades(page, ink))
        grid, rule = palette.entries(mix(page, ink, 13), mix(page, ink, 50))
        image = np.full((self.height, self.width), inks[0])
        for name, color, (top, left) in zip(self._series, self._colors, self._key, strict=True):
            dash = Box(top + pen.height // 2 - 1, left, 3, 8 * pen.unit)
            image[dash.slices] = palette.entries(color)
            pen.write(image, top, left + 11 * pen.unit, pen.font.spelled(name), inks)
        for amount, text in self._ticks:
            row, text = int(self._down(amount)), pen.number(text)
            image[row, plot.left : plot.right] = grid if amount else rule
            pen.write(image, row - pen.height // 2, plot.left - 4 - pen.width(text), text, inks)
        image[plot.bottom, plot.left : plot.right] = rule
        for step, text in ticks_within(self._steps[0], self._steps[-1], self._fit_across, True):
            at, length = int(self._across(step)), pen.width(text)
            image[plot.bottom : plot.bottom + 2 * pen.unit + 1, at] = rule
            left = min(at - length // 2, self.width - length)
            pen.write(image, plot.bottom + 2 * pen.unit, left, text, inks)
        middle = plot.left + (plot.width - pen.width("step")) // 2
        pen.write(image, plot.bottom + pen.unit + pen.height, middle, "step", inks)
        return channels_of(image)[..., :3]

    def _with_lines(self, bare: Image) -> Image:
        image, box = bare.copy(), self._plot.grown(2, 2).overlap(Box(0, 0, *bare.shape[:2]))
        for values, color in zip(self._series.values(), self._colors, strict=True):
            points = np.column_stack([self._down(values), self._across(self._steps)])
            ends = np.vstack([points[1:], points[-1:]])
            segments = np.hstack([points, np.where(np.isnan(ends[:, :1]), points, ends)])
            distance = symbols.from_strokes(segments[~np.isnan(values)], box, self._pen.unit / 2)
            levels = np.floor((0.5 - distance).clip(0, 1) * _EDGE_LEVELS + 0.5)
            rgba = np.full((*box[2:], 4), (*color, 0), np.uint8)
            rgba[..., 3] = levels * 255 // _EDGE_LEVELS
            image[box.slices] = blended(image[box.slices], rgba)
        return image

    def _down(self, amounts: NDArray[np.float64] | float) -> NDArray[np.float64]:
        share = (self._high - np.asarray(amounts)) / (self._high - self._low)
        return np.asarray(self._plot.top + share * self._plot.height)

    def _across(self, steps: NDArray[np.float64] | float) -> NDArray[np.float64]:
        first, last = self._steps[0], self._steps[-1]
        share = (np.asarray(steps) - first) / ((last - first) or 1)
        return np.asarray(self._plot.left + share * (self._plot.width - 1))

    def _fit_down(self, ticks: Sequence[Tick]) -> bool:
        rows = [float(self._down(amount)) for amount, _ in ticks]
        return are_apart(rows, [self._pen.height] * len(rows), gap=0)

    def _fit_across(self, ticks: Sequence[Tick]) -> bool:
        columns = [float(self._across(step)) for step, _ in ticks]
        lengths = [self._pen.width(text) for _, text in ticks]
        return are_apart(columns, lengths, gap=self._pen.height)
