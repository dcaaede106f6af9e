"""Marks that are drawn with a pen: a line through points, walls, and outlines of hexagons."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import NOWHERE, Box, Cells, View
from ...color.colors import Color
from ...color.palette import Image, Palette
from ...data.source import Field, Step
from ...options.marks import MarkStyle
from .. import symbols
from ..geometry import Geometry
from ..sprites import Sprite
from ..symbols import Floats
from .layer import Brush, Chip, LegendItems, Surface
from .overlay import Drawing, Overlay

_OUTLINE_SIZE, _CHIP_SIZE = 0.1, 0.3
_CORNER = np.zeros((1, 2), np.int64)


class Line(Overlay):
    """Joins its points in order."""

    preferred_scale = 6

    def __init__(self, name: str, style: MarkStyle, view: View, color: Color) -> None:
        super().__init__(name, style, view)
        self._color, self._opacity = color, 1 if style.opacity is None else style.opacity
        self._size = style.size or symbols.SIZES.get(str(style.shape), _OUTLINE_SIZE)

    def segments(self, step: Step, geometry: Geometry) -> Floats:
        """Return the y and x of the start and of the end of each stroke, in pixels."""
        middles = geometry.middles_of(self.things_in(step, geometry).points)
        return np.hstack([middles[:-1], middles[1:]] if len(middles) > 1 else [middles] * 2)

    def brush(self, surface: Surface) -> Brush:
        shades = symbols.shades(surface.side, self._color)
        Sprite(symbols.faded(shades, self._opacity), surface.palette)
        return lambda codes, image, unmarked: image

    def drawing(self, step: Step, geometry: Geometry, palette: Palette) -> Drawing:
        segments, cell = self.segments(step, geometry), geometry.cell_size
        ends, reach = segments.reshape(-1, 2, 2), self._size * cell / 2 + cell / 32 + 3

        def draw(image: Image, box: Box) -> None:
            if len(segments):
                rgba = symbols.strokes(segments, box, cell, self._size, self._color)
                Sprite(symbols.faded(rgba, self._opacity), palette).stamp(image, _CORNER)

        return Drawing(np.hstack([ends.min(1) - reach, ends.max(1) + reach, segments]), draw)

    def legend(self, items: LegendItems) -> LegendItems:
        chip = Chip(self._color, self._name, image=self._dash)
        return items._replace(marks=[*items.marks, chip]) if self._name else items

    def _dash(self, side: int) -> Cells:
        across = np.array([[side / 2, -side, side / 2, 2 * side]])
        dash = symbols.strokes(across, Box(0, 0, side, side), side, _CHIP_SIZE, self._color)
        return symbols.faded(dash, self._opacity)


class Walls(Line):
    """Runs along the edge between each pair of cells."""

    def segments(self, step: Step, geometry: Geometry) -> Floats:
        things = self.things_in(step, geometry)
        if things.values is None:
            return np.empty((0, 4))
        ways = np.stack([things.values.imag, things.values.real], axis=1) / self._view.shrink
        return _edges(things.points, things.points + ways, geometry)


class Boundary(Line):
    """Runs around a set of cells, for an outline that tiles cannot draw."""

    def __init__(
        self, name: str, style: MarkStyle, view: View, color: Color, region: Box | None = None
    ) -> None:
        """With a `region`, it frames that and not a mark."""
        super().__init__(name, style, view, color)
        self._region = region

    def codes(self, step: Step, geometry: Geometry) -> Field:
        if self._region:
            return Field(lambda box: np.zeros(box[2:], np.uint8), NOWHERE)
        return super().codes(step, geometry)

    def segments(self, step: Step, geometry: Geometry) -> Floats:
        around = geometry.area.grown(1, 1)
        is_in = np.zeros(around[2:], bool)
        if not self._region:
            is_in[geometry.window.within(around)] = step.marks[self._name].read(geometry.window)
        elif (shown := self._region.overlap(around)).height:
            is_in[shown.within(around)] = True
        cells, found = np.argwhere(is_in[1:-1, 1:-1]) + geometry.area[:2], []
        for neighbours in _neighbours(cells, geometry):
            is_open = ~is_in[*(neighbours - around[:2]).T]
            found.append(_edges(cells[is_open], neighbours[is_open], geometry))
        return np.concatenate(found)


def _neighbours(cells: NDArray[Any], geometry: Geometry) -> list[NDArray[Any]]:
    """Return the cells beside those, once for each of their sides."""
    found = [cells + way for way in np.array([(0, -1), (0, 1), (-1, 0), (1, 0)])]
    if geometry.hex_row is not None:
        aside = np.outer((cells[:, 0] + geometry.hex_row) % 2 * 2 - 1, (0, 1))
        found += [above_or_below + aside for above_or_below in found[2:]]
    return found


def _edges(cells: NDArray[Any], neighbours: NDArray[Any], geometry: Geometry) -> Floats:
    """Return the segments that part cells from their neighbours."""
    here, there = geometry.middles_of(cells), geometry.middles_of(neighbours)
    half = (there - here)[:, ::-1] * (1, -1) * (0.2887 if geometry.is_hex else 0.5)
    return np.hstack([(here + there) / 2 - half, (here + there) / 2 + half])
