"""Marks that are drawn with a pen: a line through points, walls, and outlines of hexagons."""

from abc import abstractmethod
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import NOWHERE, Box, Cells
from ...color.colors import Color
from ...color.palette import Image, Palette
from ...data.source import Field, Source, Step
from ...data.things import Things
from ...options.marks import MarkStyle
from .. import symbols
from ..geometry import Geometry
from ..sprites import Sprite, reserve
from ..symbols import Floats
from .layer import Chip, LegendItems
from .overlay import Drawing, Overlay

_OUTLINE_SIZE, _CHIP_SIZE = 0.1, 0.3
_HALF_HEX_SIDE = 0.2887  # In cells.
_CORNER = np.zeros((1, 2), np.int64)


class _Strokes(Overlay):
    """A mark made of straight strokes in one colour, which join up where they meet."""

    preferred_scale = 6

    def __init__(self, name: str, style: MarkStyle, source: Source, color: Color) -> None:
        super().__init__(name, style, source.view)
        self._color, self._opacity = color, style.alpha
        self._size = style.size or symbols.SIZES.get(str(style.shape), _OUTLINE_SIZE)
        deque(self.all_things(source), maxlen=0)  # To refuse a bad step before any is drawn.

    @abstractmethod
    def segments(self, step: Step, geometry: Geometry) -> Floats:
        """Return the y and x of the start and of the end of each stroke, in pixels."""

    def reserve_colors(self, palette: Palette, cell: int) -> None:
        reserve(symbols.faded(symbols.shades(cell, self._color), self._opacity), palette)

    def drawing(self, step: Step, geometry: Geometry, palette: Palette) -> Drawing:
        segments, cell = self.segments(step, geometry), geometry.cell_size
        ends, reach = segments.reshape(-1, 2, 2), self._size * cell / 2 + cell / 32 + 3

        def draw(image: Image, box: Box) -> None:
            if len(segments):
                rgba = symbols.strokes(segments, box, cell, self._size, self._color)
                Sprite(symbols.faded(rgba, self._opacity), palette).stamp(image, _CORNER)

        return Drawing(np.hstack([ends.min(1) - reach, ends.max(1) + reach]), segments, draw)

    def legend(self, items: LegendItems) -> LegendItems:
        chip = Chip(self._color, self.label, image=self._dash)
        return items._replace(marks=[*items.marks, chip]) if self._name else items

    def _other_ends(self, pairs: Things) -> NDArray[Any]:
        if pairs.values is None:
            return pairs.points
        ways = np.stack([pairs.values.imag, pairs.values.real], axis=1) / self._view.shrink
        ends: NDArray[Any] = pairs.points + ways
        return ends

    def _dash(self, side: int) -> Cells:
        across = np.array([[side / 2, -side, side / 2, 2 * side]])
        dash = symbols.strokes(across, Box(0, 0, side, side), side, _CHIP_SIZE, self._color)
        return symbols.faded(dash, self._opacity)


class Line(_Strokes):
    """A mark that joins its points in order, or else the two of each pair."""

    def segments(self, step: Step, geometry: Geometry) -> Floats:
        things = self.things_in(step, geometry)
        middles = geometry.middles_of(things.points)
        if things.default_shape == "wall":
            return np.hstack([middles, geometry.middles_of(self._other_ends(things))])
        is_joined = np.ones(max(0, len(middles) - 1), bool)
        if things.ids is not None and things.ids.dtype.kind != "U":  # An absent point breaks it.
            is_joined = np.diff(things.ids) == 1
        # Among single steps, one from edge to edge has gone round the back.
        moves = np.abs(np.diff(things.points, axis=0))
        is_step = moves.max(axis=1, initial=0) <= 1
        wraps = (moves == np.array(self._view.grid[2:]) - 1).any(axis=1) & ~is_step
        if (is_step | wraps | ~is_joined).all() and is_step.sum() > wraps.sum():
            is_joined &= ~wraps
        ends = middles.copy()
        ends[:-1][is_joined] = middles[1:][is_joined]
        return np.hstack([middles, ends])


class Walls(_Strokes):
    """A mark that runs along the edge between each pair of cells."""

    def segments(self, step: Step, geometry: Geometry) -> Floats:
        things = self.things_in(step, geometry)
        return _edges(things.points, self._other_ends(things), geometry)


class Boundary(_Strokes):
    """A mark that runs around a set of cells, for an outline that tiles cannot draw."""

    def __init__(
        self, name: str, style: MarkStyle, source: Source, color: Color, region: Box | None = None
    ) -> None:
        """With a `region`, it frames that and not a mark."""
        super().__init__(name, style, source, color)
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


STROKES: dict[str, type[Line | Walls | Boundary]] = {
    "line": Line,
    "wall": Walls,
    "outline": Boundary,
}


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
    half = (there - here)[:, ::-1] * (1, -1) * (_HALF_HEX_SIDE if geometry.is_hex else 0.5)
    return np.hstack([(here + there) / 2 - half, (here + there) / 2 + half])
