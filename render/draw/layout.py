"""Laying out a lone grid: how large its cells are, its margin, and what goes above and below."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..base import limits
from ..base.boxes import Box
from ..base.errors import Error, option
from ..data.source import Source
from ..options.groups import Look, Timing
from .cameras import DEFAULT_WINDOW
from .figure import Figure, PlacedDecoration, PlacedPanel
from .geometry import Geometry
from .layers import layers_for
from .layers.layer import Layer
from .panel import Panel
from .shapes import SMALLEST_SCALE_FOR_DEFAULT_SHAPE
from .surroundings import Surroundings
from .text.choosing import with_font, words_of
from .text.font import font_of
from .text.pen import Pen

if TYPE_CHECKING:
    from .decorations.axes import Axes

_WIDEST_WITH_LARGE_LETTERS = 1400
_LARGEST_PIXEL_ART = 64
_CHEAP_TO_DETAIL = 2**16  # Cells, for which what a player needs is stored just in case.


class TooWideError(Error):
    """No scale meets the option `width`."""


def figure_of(source: Source, look: Look, timing: Timing) -> Figure:
    """Return the figure of one panel."""
    if look.chart:  # Its scale depends on the whole run.
        grid = source.view.grid
        source = stored(source, look, detailed=grid.height * grid.width <= _CHEAP_TO_DETAIL)
    look = with_font(look, words_of(source, look, template_of(source, look)))
    return _Layout(source, look, timing).choose()


def stored(source: Source, look: Look, detailed: bool) -> Source:
    """Return the source with what that look needs of it stored, unless that would be too much."""
    if look.camera == "follow":  # It sees little of a canvas that may be huge.
        return source
    every_step = look.shows_history or (look.shows_rings and source.view.shrink == 1)
    return source.stored(every_step, detailed and not look.shows_history)


def smallest_scale(layers: Sequence[Layer]) -> int:
    return max(layer.smallest_scale for layer in layers)


def template_of(source: Source, look: Look) -> str:
    """Return the template of the caption, or nothing if there is none."""
    template = look.caption
    if template is None:
        template = source.defaults.caption if source.defaults.has_caption else ""
    return f"{template}  ({source.caveat})" if template and source.caveat else template


class _Layout:
    """Finds the scale of a lone grid."""

    def __init__(self, source: Source, look: Look, timing: Timing) -> None:
        self._source, self._look, self._timing = source, look, timing
        self._layers, self._theme = layers_for(source, look), source.colors.adjust(look.theme)
        self._window, margin = source.view.grid, source.defaults.margin
        if look.camera == "follow":
            size = map(min, look.window or DEFAULT_WINDOW, self._window[2:])
            self._window, margin = Box(0, 0, *size), 0
        self._margin = margin if look.margin is None else look.margin
        self._area = self._window.grown(self._margin, self._margin)
        self._template = template_of(source, look)
        self._surroundings = Surroundings(look, self._template, source, self._layers, self._theme)
        self._narrowest, self._smallest = self._surroundings.narrowest, smallest_scale(self._layers)
        self._art_side = max(layer.art_side for layer in self._layers)
        if look.width and look.is_even:
            self._smallest += self._smallest % 2

    def choose(self) -> Figure:
        look, smallest = self._look, self._smallest
        if look.scale and look.scale < smallest_scale(self._layers):
            wanted = option("digits") if look.digits else option("cells", look.cells)
            raise Error(f"{wanted} needs a {option('scale')} of {smallest} or more")
        scale = look.scale or self._default_scale()
        if look.width:
            for scale in self._scales_within(look.width):
                if limits.fits(*(figure := self._at(scale)).size):
                    return figure
            self._check_width(look.width)
            scale = smallest
        figure = self._at(scale)
        check_size(*figure.size, can_scale_down=scale > smallest)
        if scale > limits.TILE_SIDE and (
            figure.leader.shape != "square" or look.digits or not figure.leader.is_tiled
        ):
            raise Error(
                f"{option('scale')} is {limits.TILE_SIDE} at most,"
                " except for square cells without digits"
            )
        return figure

    def _default_scale(self) -> int:
        _, _, rows, columns = self._area
        # A tall grid is fitted by its height, so that it does not become a tower.
        fitting = round(self._source.defaults.width / max(columns, rows / 1.5))
        large = 2 * self._smallest
        if self._look.cells == "text" and large * max(rows, columns) <= _WIDEST_WITH_LARGE_LETTERS:
            fitting = max(fitting, large)
        largest = _WIDEST_WITH_LARGE_LETTERS // max(rows, columns)
        fitting = max(fitting, min(largest, max(layer.preferred_scale for layer in self._layers)))
        if 0 < self._art_side <= min(max(fitting, _LARGEST_PIXEL_ART), largest):
            fitting = max(1, round(fitting / self._art_side)) * self._art_side
        return max(fitting, self._smallest)

    def _geometry(self, scale: int) -> Geometry:
        """Return the geometry with as much more margin at its sides as the words need."""
        lacking = 0 if self._look.axes else self._narrowest - self._area.width * scale
        more = max(0, -(-lacking // (2 * scale)))
        (top, *_), shrink = self._source.view
        hex_row = (top if shrink == 1 else 0) if self._look.is_hex else None
        geometry = Geometry.of(self._window, (self._margin, self._margin + more), scale, hex_row)
        glides = self._look.camera == "follow" and self._source.gliding_marks
        return geometry.with_bleed() if glides and geometry.area == geometry.window else geometry

    def _axes(self, geometry: Geometry) -> "Axes | None":
        if not self._look.axes:
            return None
        from .decorations.axes import Axes

        pen = Pen.for_width(font_of(self._look.font), geometry.stage.width)
        return Axes(self._source, geometry, self._narrowest, pen, self._theme)

    def _width_at(self, scale: int) -> int:
        return (self._axes(geometry := self._geometry(scale)) or geometry.stage).width

    def _at(self, scale: int) -> Figure:
        source, look, geometry = self._source, self._look, self._geometry(scale)
        has_room = scale >= SMALLEST_SCALE_FOR_DEFAULT_SHAPE
        shape = look.cells or (source.defaults.cells if has_room else "square")
        panel = Panel(source, look, self._timing, self._theme, self._layers, geometry, shape)
        axes = self._axes(geometry)
        height, width = (axes.height, axes.width) if axes else geometry.stage[2:]
        column = axes.column if axes else None
        stage, bottom, decorations = self._surroundings.around(width, height, 0, column)
        placed = PlacedPanel(panel, stage.top, 0)
        if axes:
            placed = PlacedPanel(panel, stage.top + axes.panel_box.top, axes.panel_box.left)
            decorations.append(PlacedDecoration(axes, stage.top, 0, 0))
            for ruler in axes.rulers():
                decorations.append(PlacedDecoration(ruler, *ruler.box.moved(stage.top, 0)[:2], 0))
        return Figure(look, (width, bottom), stage, self._template, (placed,), tuple(decorations))

    def _scales_within(self, width: int) -> Iterator[int]:
        """Yield the scales that fit, largest first. Margins are whole cells, so there are gaps."""
        look, smallest = self._look, self._smallest
        largest = min(width // self._area.width, max(smallest, look.scale or limits.TILE_SIDE))
        for scale in reversed(range(smallest, largest + 1, 2 if look.is_even else 1)):
            if scale > self._art_side > 0 and scale % self._art_side:
                continue  # The art's pixels would be unequal.
            stage = self._geometry(scale).stage
            if self._width_at(scale) <= width and limits.fits(stage.width, stage.height):
                yield scale

    def _check_width(self, width: int) -> None:
        if (least := self._width_at(self._smallest)) > width:
            raise TooWideError(
                f"{option('width', width)}: the picture needs {least:,} pixels at its smallest"
                f" {'even ' if self._look.is_even else ''}scale, {self._smallest};"
                f" {self._how_to_narrow(width)}"
            )

    def _how_to_narrow(self, width: int) -> str:
        columns = width // self._smallest - 2 * self._margin
        if columns >= self._window.width or self._narrowest > width:
            return "leave out its caption, title, legend, axes or chart"
        if columns < 1:
            return f"lower {option('margin')}"
        if self._look.writes_in_cells or self._look.camera == "follow":
            return f"show at most {columns:,} columns of cells"
        shrink = -(-self._source.view.box.width // columns)
        return f"try {option('shrink', shrink)} or {option('viewport')}"


def check_size(width: int, height: int, can_scale_down: bool) -> None:
    if not limits.fits(width, height):
        advice = f"see {option('viewport')} and {option('shrink')}"
        if can_scale_down:
            advice = f"lower {option('scale')}"
        raise Error(
            f"the picture would be {width:,}x{height:,} pixels, past the limit of"
            f" {limits.PICTURE_SIDE:,} a side and {limits.PICTURE_PIXELS:,} in all; {advice}"
        )
