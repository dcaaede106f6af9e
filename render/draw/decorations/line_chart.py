"""Several facts as lines on one scale, drawn from left to right as the run goes."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import Box, even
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
from .chart import ends_of
from .decoration import Decoration, Update, rule_of
from .ticks import Tick, are_alike, are_apart, ticks_within

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
_ON_DARK = "#56b4e9 #e69f00 #2fc79a #f0e442 #e08fbb #f2733a"
_ON_LIGHT = "#0072b2 #d55e00 #009e73 #cc79a7 #b58000 #3a3a3a"
_PLOT_HEIGHT = 56  # In the pen's units.
_LEAST_CONTRAST = 3
_EDGE_LEVELS = 4


def colors_of(names: Collection[str], known: Mapping[str, Color], theme: Theme) -> list[Color]:
    """Return each fact's colour, which is that of the mark or value of its name if there is one."""
    hues = list(map(from_hex, (_ON_DARK if is_dark(theme.page) else _ON_LIGHT).split()))
    hues += distinct_hues(len(names) - len(hues), theme)
    chosen = map(known.get, names, hues)
    return [legible(color, theme.page, _LEAST_CONTRAST) for color in chosen]


class LineChart(Decoration):
    """A key, and under it a plot with a line for each fact."""

    def __init__(
        self,
        series: Mapping[str, NDArray[np.float64]],
        steps: NDArray[np.float64],
        span: Sequence[float],
        colors: Sequence[Color],
        pen: Pen,
        sides: Box,
        width: int,
        theme: Theme,
    ) -> None:
        """`steps` has each picture's number. The plot keeps within `sides`, and holds `span`."""
        self._series, self._steps, self._colors = series, steps, colors
        self._pen, self._theme, self.width = pen, theme, width
        amounts = [*span, *(end for each in series.values() for end in ends_of(each))] or [0]
        self.span = min(amounts), max(amounts)
        self._key = self._flowed_key(sides)
        top, rows = self._key[-1][0] + pen.height + 4 * pen.unit, _PLOT_HEIGHT * pen.unit
        self._rows = _Scale(*_with_room(*self.span), top + rows, top)
        self._ticks = ticks_within(self._rows.low, self._rows.high, self._fit_down)
        longest = max(pen.width(pen.number(text)) for _, text in self._ticks)
        left = max(sides.left, pen.padding + longest + 4)
        self._plot = Box(top, left, rows, max(2, sides.right - left))
        self._columns = _Scale(steps[0], steps[-1], left, self._plot.right - 1)
        self.height = even(self._plot.bottom + 3 * pen.unit + 2 * pen.height)

    def start(self, palette: Palette) -> Update:
        bare = self._axes()
        empty, full = (palette.entries_of(rgb) for rgb in (bare, self._with_lines(bare)))
        reaches = iter([*self._columns.place_of(self._steps[:-1]).astype(int) + 2, self.width])
        shown = 0  # Columns of the full chart.

        def extend(step: Step, geometry: Geometry) -> Part | None:
            nonlocal shown
            if step.notice:
                return None
            before, shown = shown, int(next(reaches))
            if not before:
                return Part(0, 0, np.hstack([full[:, :shown], empty[:, shown:]]))
            rows = self._plot.grown(2, 0).slices[0]
            return Part(rows.start, before, full[rows, before:shown]) if shown > before else None

        return extend

    def _flowed_key(self, sides: Box) -> list[tuple[int, int]]:
        """Return the top and the left of each fact's dash and name."""
        pen, places = self._pen, []
        top, left = 2 * pen.unit, sides.left
        for name in self._series:
            length = 11 * pen.unit + pen.width(pen.font.spelled(name))
            if left > sides.left and left + length > sides.right:
                top, left = top + pen.height, sides.left
            places.append((top, left))
            left += length + 6 * pen.unit
        return places

    def _axes(self) -> Image:
        """Return the RGB of the chart without its lines."""
        pen, plot, (page, ink) = self._pen, self._plot, (self._theme.page, self._theme.ink)
        palette = TrueColorPalette()
        inks = palette.entries(*pen.font.shades(page, ink))
        grid, rule = palette.entries(mix(page, ink, 13), rule_of(self._theme))
        image = np.full((self.height, self.width), inks[0])
        for name, color, (top, left) in zip(self._series, self._colors, self._key, strict=True):
            dash = Box(top + pen.height // 2 - 1, left, 3, 8 * pen.unit)
            image[dash.slices] = palette.entries(color)
            pen.write(image, top, left + 11 * pen.unit, pen.font.spelled(name), inks)
        for amount, text in self._ticks:
            row, text = int(self._rows.place_of(amount)), pen.number(text)
            image[row, plot.left : plot.right] = grid if amount else rule
            pen.write(image, row - pen.height // 2, plot.left - 4 - pen.width(text), text, inks)
        image[plot.bottom, plot.left : plot.right] = rule
        first, last = self._steps[[0, -1]].tolist()
        for step, text in ticks_within(first, last, self._fit_across, first % 1 == last % 1 == 0):
            at, length = int(self._columns.place_of(step)), pen.width(text)
            image[plot.bottom : plot.bottom + 2 * pen.unit + 1, at] = rule
            left = min(at - length // 2, self.width - length)
            pen.write(image, plot.bottom + 2 * pen.unit, left, pen.number(text), inks)
        middle = plot.left + (plot.width - pen.width("step")) // 2
        pen.write(image, plot.bottom + pen.unit + pen.height, middle, "step", inks)
        return channels_of(image)[..., :3]

    def _with_lines(self, bare: Image) -> Image:
        image, box = bare.copy(), self._plot.grown(2, 2).overlap(Box(0, 0, *bare.shape[:2]))
        for values, color in zip(self._series.values(), self._colors, strict=True):
            points = np.column_stack(
                [self._rows.place_of(values), self._columns.place_of(self._steps)]
            )
            points = points[
                ~np.isnan(values)
            ]  # So a fact that is given now and then is a line too.
            segments = np.hstack([points, np.vstack([points[1:], points[-1:]])])
            radius = self._pen.unit * (1.5 if len(points) == 1 else 0.5)
            distance = symbols.from_strokes(segments, box, radius)
            levels = np.floor((0.5 - distance).clip(0, 1) * _EDGE_LEVELS + 0.5)
            rgba = np.full((*box[2:], 4), (*color, 0), np.uint8)
            rgba[..., 3] = levels * 255 // _EDGE_LEVELS
            image[box.slices] = blended(image[box.slices], rgba)
        return image

    def _fit_down(self, ticks: Sequence[Tick]) -> bool:
        rows = [float(self._rows.place_of(amount)) for amount, _ in ticks]
        return are_apart(rows, [self._pen.height] * len(rows), gap=0)

    def _fit_across(self, ticks: Sequence[Tick]) -> bool:
        columns = [float(self._columns.place_of(step)) for step, _ in ticks]
        lengths = [self._pen.width(text) for _, text in ticks]
        return are_apart(columns, lengths, gap=self._pen.height)


class _Scale(NamedTuple):
    """The way from numbers to pixels, along one side of a plot."""

    low: float
    high: float
    at_low: int
    at_high: int

    def place_of(self, amounts: NDArray[np.float64] | float) -> NDArray[np.float64]:
        share = (np.asarray(amounts) - self.low) / ((self.high - self.low) or 1)
        return np.asarray(self.at_low + share * (self.at_high - self.at_low))


def _with_room(low: float, high: float) -> tuple[float, float]:
    """Return a little more than that span, or from zero if it nearly reaches that."""
    low = 0 if 0 < low < high / 3 else low
    spare = abs(high) / 2 or 1 if are_alike(low, high) else (high - low) / 20
    return low - spare if low else 0, high + spare
