"""What goes above and below a figure's stage."""

from collections.abc import Sequence

from ..base.boxes import Box
from ..base.errors import Error, option
from ..color.themes import Theme
from ..data.source import Source
from ..options.groups import Look
from .decorations.chart import Chart, series_of, steps_of
from .decorations.decoration import Decoration, Inset
from .decorations.words import Caption, Title
from .figure import PlacedDecoration
from .layers.layer import Layer, LegendItems
from .panel import legend_of
from .text import caption
from .text.font import font_of
from .text.pen import Pen

_NARROWEST_FIGURE = 240  # Pixels in which a legend or a chart can be read.


class Surroundings:
    """A figure's own title, legend, chart and caption, before its width is known."""

    def __init__(
        self, look: Look, template: str, source: Source, layers: Sequence[Layer], theme: Theme
    ) -> None:
        self._look, self._template, self._theme = look, template, theme
        self._font = font_of(look.font)
        facts = source.widest_facts() if template else ()
        self._captions = caption.outlines(template, facts, self._font)
        self._series = {look.labels.get(name, name): series_of(name, source) for name in look.chart}
        self._steps = steps_of(source) if look.charts_lines else None
        items = legend_of(layers, look) if look.legend or look.charts_lines else LegendItems()
        self._named_colors = {chip.label: chip.color for chip in [*items.values, *items.marks]}
        self._legend = items if look.legend else None
        if self._legend and not (self._legend.values or self._legend.marks):
            raise Error(f"{option('legend')}: these steps have no values or marks to explain")

    @property
    def narrowest(self) -> int:
        """The fewest pixels across in which they can be read."""
        words = {*self._captions, self._look.title} - {""}
        needed = max(
            self._look.narrowest, caption.narrowest_width(words, self._font) if words else 0
        )
        return max(needed, _NARROWEST_FIGURE) if self._look.legend or self._look.chart else needed

    def around(
        self, width: int, height: int, panel_index: int, column: Box | None = None
    ) -> tuple[Box, int, list[PlacedDecoration]]:
        """Place them around a stage. Return its box, the height of the whole, and their places.

        They line up with the sides of `column`, if that is given.
        """
        above, below = self._decorations(width, column)
        stage = Box(sum(each.height for each in above), 0, height, width)
        placed = []
        for top, decorations in (0, above), (stage.bottom, below):
            for decoration in decorations:
                placed.append(PlacedDecoration(decoration, top, 0, panel_index))
                top += decoration.height
        return stage, top, placed

    def _decorations(
        self, width: int, column: Box | None
    ) -> tuple[list[Decoration], list[Decoration]]:
        """Return those that go above the stage, and those that go below it."""
        look, font, theme, span = self._look, self._font, self._theme, self._look.chart_span
        pen = Pen.for_width(font, column.width if column else width)
        room = Box(0, 0, 1, width)
        if column:
            room = Box(0, column.left, 1, column.width).grown(0, pen.padding).overlap(room)

        def lined_up(decoration: Decoration) -> Decoration:
            return Inset(decoration, room.left, width, theme.page) if column else decoration

        below = []
        if self._legend:
            from .decorations.legend import Legend

            below.append(lined_up(Legend(self._legend, pen, room.width, theme)))
        if self._steps is not None:
            from .decorations.line_chart import LineChart, colors_of

            colors = colors_of(self._series, self._named_colors, theme)
            sides = room.grown(0, -pen.padding)
            below.append(
                LineChart(self._series, self._steps, span, colors, pen, sides, width, theme)
            )
        else:
            for name, series in self._series.items():
                below.append(lined_up(Chart(name, series, span, pen, room.width, theme)))
        if self._template:
            below.append(lined_up(Caption(self._template, self._captions, room.width, font, theme)))
        return [lined_up(Title(look.title, room.width, font, theme))] if look.title else [], below
