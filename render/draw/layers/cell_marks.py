"""The marks that tint, fill or outline whole cells."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import NOWHERE, Box, Cells
from ...color.colors import BLACK, WHITE, Color, mix
from ...color.palette import Image
from ...color.scale import CellStyle, Codes
from ...data.source import Field, Step
from ..geometry import Geometry
from ..shapes import SHAPES
from .layer import Brush, Chip, LegendItems, MarkLayer, Surface
from .text import Text

TINT_PERCENT = 35
_LINED_FROM_SCALE = 8
_NEIGHBOURS = [(y, x) for y in range(3) for x in range(3) if (y, x) != (1, 1)]


class _Mark(MarkLayer):
    def __init__(self, name: str, color: Color) -> None:
        super().__init__(name)
        self._color = color

    def legend(self, items: LegendItems) -> LegendItems:
        return items._replace(marks=[*items.marks, self._chip(items)]) if self._name else items

    def _chip(self, items: LegendItems) -> Chip:
        return Chip(self._color, self.label)


class _Tint(_Mark):
    """Lets the cell show through. Where tints overlap, the last one wins."""

    order = 1
    is_flat = True

    def brush(self, surface: Surface) -> Brush:
        added = np.array(self._color, np.uint16) * TINT_PERCENT + 50

        def mixed(colors: Cells) -> Cells:
            kept = colors.astype(np.uint16) * (100 - TINT_PERCENT)
            return ((kept + added) // 100).astype(np.uint8)

        tinted = surface.palette.mapping(mixed, surface.colors_below)

        def tint(codes: Codes, image: Image, unmarked: Image) -> Image:
            where = codes.nonzero()
            surface.by_cell(image)[where] = tinted(surface.by_cell(unmarked)[where])
            return image

        return tint

    def _chip(self, items: LegendItems) -> Chip:
        under = items.values[len(items.values) // 2].color if items.values else self._color
        return Chip(mix(under, self._color, TINT_PERCENT), self.label)


class _Fill(_Mark):
    """Covers the body of the cell."""

    order = 2
    is_flat = True

    def brush(self, surface: Surface) -> Brush:
        (color,) = surface.palette.entries(self._color)
        shape = surface.shape if surface.shape in ("square", "grid") else "dot"
        is_body = SHAPES[shape](CellStyle(WHITE, BLACK), surface.theme, surface.side)[0] == 0

        def fill(codes: Codes, image: Image, _: Image) -> Image:
            where, tiles = codes.nonzero(), surface.by_cell(image)
            tiles[where] = np.where(is_body, color, tiles[where])
            return image

        return fill


class TextFill(_Mark):
    """Covers a text cell, but leaves its letter standing in it. Its codes are the text's."""

    order = _Fill.order

    def __init__(self, name: str, color: Color, text: Text) -> None:
        super().__init__(name, color)
        self._text, self.code_count = text, text.code_count

    def codes(self, step: Step, geometry: Geometry) -> Field:
        mark, text = step.marks[self._name], self._text.codes(step, geometry)
        return Field(lambda box: mark.read(box) * text.read(box), mark.changed.union(text.changed))

    def brush(self, surface: Surface) -> Brush:
        page, color = surface.palette.entries(surface.theme.page, self._color)
        masks = self._text.masks(surface.side)

        def fill(codes: Codes, image: Image, _: Image) -> Image:
            where = codes.nonzero()
            surface.by_cell(image)[where] = np.where(masks[codes[where]], page, color)
            return image

        return fill


class _Outline(_Mark):
    """Runs around the edge of the set.

    A marked cell's code is 1, plus a bit for each of its eight neighbours that is not marked.
    """

    order = 3
    code_count = 257

    def codes(self, step: Step, geometry: Geometry) -> Field:
        mark = step.marks[self._name]

        def read(box: Box) -> Codes:
            around = box.grown(1, 1)
            is_marked, shown = np.zeros(around[2:], bool), around.overlap(geometry.window)
            is_marked[shown.within(around)] = mark.read(shown)
            return _open_sides(is_marked)

        return Field(read, mark.changed.grown(1, 1) if mark.changed.height else NOWHERE)

    def brush(self, surface: Surface) -> Brush:
        inks = surface.palette.entries(surface.theme.page, self._color)

        def outline(codes: Codes, image: Image, _: Image) -> Image:
            tiles = surface.by_cell(image)
            for code in set(codes[codes > 1].tolist()):
                where, zones = codes == code, _edge_zones(code - 1, surface.side)
                tiles[where] = np.where(zones, inks.take(zones - 1, mode="clip"), tiles[where])
            return image

        return outline

    def _chip(self, items: LegendItems) -> Chip:
        return Chip(self._color, self.label, is_hollow=True)


class RegionOutline(_Outline):
    """The option `outline`, which frames a fixed box of cells, also where that is in the margin."""

    covers_margin = True

    def __init__(self, region: Box, color: Color) -> None:
        super().__init__("", color)
        self._region = region

    def codes(self, step: Step, geometry: Geometry) -> Field:
        def read(box: Box) -> Codes:
            around = box.grown(1, 1)
            is_marked = np.zeros(around[2:], bool)
            if (inside := self._region.overlap(around)).height:
                is_marked[inside.within(around)] = True
            return _open_sides(is_marked)

        return Field(read, NOWHERE)


CELL_MARKS: dict[str, type[_Mark]] = {"tint": _Tint, "fill": _Fill, "outline": _Outline}


def _open_sides(is_marked: NDArray[np.bool]) -> Codes:
    """Return an outline's codes, from a mask that reaches one cell further all round."""
    rows, columns = (length - 2 for length in is_marked.shape)
    bits = np.zeros((rows, columns), np.uint8)
    for bit, (y, x) in enumerate(_NEIGHBOURS):
        bits |= (~is_marked[y : y + rows, x : x + columns]).view(np.uint8) << bit
    return (bits + np.uint16(1)) * is_marked[1:-1, 1:-1]


@cache
def _edge_zones(open_sides: int, side: int) -> Cells:
    """Return a cell's pixels as 2 for the line, 1 for a lining that sets it off, or else 0."""
    thickness, zones = min(3, max(1, side // 8)), np.zeros((side, side), np.uint8)
    for zone, depth in [(1, thickness + 1), (2, thickness)][side < _LINED_FROM_SCALE :]:
        reach = slice(0, depth), slice(None), slice(side - depth, side)
        for bit, (y, x) in enumerate(_NEIGHBOURS):
            if open_sides >> bit & 1:
                zones[reach[y], reach[x]] = zone
    return zones
