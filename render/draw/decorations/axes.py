"""A frame around a grid, with ticks at round rows and columns."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...base.boxes import Box, even
from ...color.palette import Image, Palette
from ...color.themes import Theme
from ...data.source import Source, Step
from ..geometry import Geometry
from ..picture import Part
from ..text.pen import Pen
from .decoration import Decoration, Update, rule_of, unchanging
from .ticks import Tick, are_apart, ticks_within

_DOWN, _ACROSS = 0, 1


class Axes(Decoration):
    """The page around a panel, and the frame. Its rulers are decorations of their own."""

    def __init__(
        self, source: Source, geometry: Geometry, narrowest: int, pen: Pen, theme: Theme
    ) -> None:
        """It leaves room for words that are `narrowest` pixels wide, even beside a thin grid."""
        self.source, self.pen, self.theme, self.tick_length = source, pen, theme, 2 * pen.unit
        margin = geometry.window.top - geometry.area.top
        reach = source.view.grid.grown(margin, margin)
        ends = source.cell_at(*reach[:2]), source.cell_at(reach.bottom - 1, reach.right - 1)
        row_label_width, column_label_width = (
            max(pen.width(pen.number(str(end[axis]))) for end in ends) for axis in (_DOWN, _ACROSS)
        )
        left = even(
            max(pen.padding + row_label_width + 2 * self.tick_length, column_label_width // 2)
        )
        self.panel_box = Box(even(pen.height // 2), left, *geometry.stage[2:])
        self.column = self.panel_box._replace(width=max(narrowest, self.panel_box.width))
        self.height = even(self.panel_box.bottom + self.tick_length + pen.height + pen.unit)
        self.width = even(self.column.right + max(column_label_width // 2 + 2, 2 * pen.padding))

    def rulers(self) -> list["Ruler"]:
        frame = self.panel_box.grown(1, 1)
        beside = Box(0, 0, frame.bottom, frame.left)
        below = Box(frame.bottom, 0, self.height - frame.bottom, self.width)
        return [Ruler(self, _DOWN, beside), Ruler(self, _ACROSS, below)]

    def start(self, palette: Palette) -> Update:
        page, rule = palette.entries(self.theme.page, rule_of(self.theme))
        image = np.full((self.height, self.width), page)
        image[self.panel_box.grown(1, 1).slices] = rule
        return unchanging(image)


class Ruler(Decoration):
    """The ticks and numbers along one side, which are drawn again whenever a camera moves."""

    def __init__(self, axes: Axes, axis: int, box: Box) -> None:
        self._axes, self._axis, self.box = axes, axis, box
        _, _, self.height, self.width = box

    def start(self, palette: Palette) -> Update:
        axes, shown = self._axes, None
        inks = palette.entries(*axes.pen.font.shades(axes.theme.page, axes.theme.ink))
        (rule,) = palette.entries(rule_of(axes.theme))

        def update(step: Step, geometry: Geometry) -> Part | None:
            nonlocal shown
            if geometry == shown:
                return None
            shown = geometry
            return Part(0, 0, self._image(geometry, inks, rule))

        return update

    def _image(self, geometry: Geometry, inks: Image, rule: Image) -> Image:
        pen, length, panel = self._axes.pen, self._axes.tick_length, self._axes.panel_box
        image = np.full((self.height, self.width), inks[0])
        extent = panel.height if self._axis == _DOWN else panel.width
        for number, text in self._ticks(geometry):
            if not 0 <= (at := self._place_of(number, geometry)) < extent:
                continue
            text, at = pen.number(text), at + panel[self._axis]
            if self._axis == _DOWN:
                image[at, -length:] = rule
                top = min(at - pen.height // 2, self.height - pen.height * 3 // 4)
                pen.write(image, top, self.width - length - pen.unit - pen.width(text), text, inks)
            else:
                image[:length, at] = rule
                pen.write(image, length, at - pen.width(text) // 2 + 1, text, inks)
        return image

    def _ticks(self, geometry: Geometry) -> list[Tick]:
        source, shot = self._axes.source, geometry.shot
        ends = source.cell_at(*shot[:2]), source.cell_at(shot.bottom - 1, shot.right - 1)
        low, high = sorted(end[self._axis] for end in ends)
        high += source.view.shrink - 1
        return ticks_within(low, high, partial(self._have_room, geometry), are_whole=True)

    def _have_room(self, geometry: Geometry, ticks: Sequence[Tick]) -> bool:
        """Both rulers want the same room, unless their numbers are long, so their gaps agree."""
        pen, places = self._axes.pen, [self._place_of(number, geometry) for number, _ in ticks]
        texts = (text if self._axis == _ACROSS else "" for _, text in ticks)
        lengths = [max(pen.width("000"), pen.width(text)) for text in texts]
        return are_apart(places, lengths, gap=pen.height * 0.8)

    def _place_of(self, number: float, geometry: Geometry) -> int:
        """Return the pixel at the middle of the simulation's row or column of that number."""
        source, point = self._axes.source, np.zeros((1, 2))
        sign = -1 if source.is_flipped and self._axis == _DOWN else 1
        cells = sign * number - source.view.box[self._axis]
        point[0, self._axis] = (cells + 0.5) / source.view.shrink - 0.5
        if self._axis == _ACROSS:
            point[0, _DOWN] = geometry.shot.bottom - 1  # Of hexagons, the row that it touches.
        return int(geometry.middles_of(point)[0, self._axis] // 1)
