"""A layer for each mark. Those that tint, fill or outline whole cells are here."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...base.boxes import NOWHERE, Box, Cells
from ...base.errors import Error, option
from ...color.choosing import distinct_hues
from ...color.colors import BLACK, WHITE, Color, from_hex, is_dark, mix
from ...color.palette import Image
from ...color.scale import CellStyle, Codes
from ...data.source import Field, Source, Step
from ...options.groups import Look
from ...options.marks import MarkStyle
from ..geometry import Geometry
from ..shapes import SHAPES
from .layer import Brush, Chip, Layer, LegendItems, Surface, marked
from .text import Text

# Unlike any theme's ramp, or the usual colour maps.
_ON_DARK = "#ff4f81 #ffd23c #ff8a3d #b08cff #7dff6b #ffffff #5aa9ff"
_ON_LIGHT = "#e0115f #1740c8 #0a8f3c #8a2be2 #e86a00 #000000 #00a0b0"
_TINT_PERCENT, _FIELD_OPACITY = 35, 0.8
_LINED_FROM_SCALE = 8
_NEIGHBOURS = [(y, x) for y in range(3) for x in range(3) if (y, x) != (1, 1)]


def layers(source: Source, look: Look, below: Sequence[Layer]) -> list[Layer]:
    if unknown := [name for name in look.marks if name not in source.marks]:
        known = ", ".join(source.marks) or "none"
        raise Error(f"{option('marks')}: no drawn step has {unknown[0]!r}; they have {known}")
    theme, keyed = source.colors.adjust(look.theme), look.colors.keyed if look.colors else {}
    defaults = list(map(from_hex, (_ON_DARK if is_dark(theme.page) else _ON_LIGHT).split()))
    defaults += distinct_hues(len(source.marks) - len(defaults), theme)
    by_name = {
        name: _layer_of(name, keyed.get(name, default), source, look, below[-1])
        for name, default in zip(source.marks, defaults, strict=False)
    }
    # Shapes lie in the order of the option. Fields that it leaves out go below, and others above.
    fields = {name: None for name in by_name.keys() - look.marks if source.marks[name] == "field"}
    names = {**dict.fromkeys(sorted(fields)), **look.marks, **by_name}
    shapes = [name for name in names if not isinstance(by_name[name], _Mark)]
    found = [by_name[name] for name in [*(n for n in by_name if n not in shapes), *shapes]]
    if look.outline:
        if look.camera != "follow" and not look.outline.overlap(source.view.box).height:
            raise Error(f"{option('outline')}: that region is not in the picture")
        region = source.view.blocks_of(look.outline)
        if look.is_hex:
            from .strokes import Boundary

            found.append(Boundary("", MarkStyle(), source.view, theme.finale, region))
        else:
            found.append(_RegionOutline(region, theme.finale))
    return found


def _layer_of(name: str, color: Color, source: Source, look: Look, below: Layer) -> Layer:
    """Return a mark's layer: one that draws within cells if it can, and otherwise an overlay."""
    style = look.marks.get(name, MarkStyle())
    shape, color = style.shape or source.marks[name], style.color or color
    if (
        not style.shape
        and (style.shapes or style.colors or style.color_map)
        and shape in ("field", "text")
    ):
        shape = "fill"
    glides = shape == "fill" and name in source.gliding_marks
    if shape in _STYLES and style.is_plain and not (glides or (shape == "outline" and look.is_hex)):
        if shape == "fill" and look.cells == "text" and isinstance(below, Text):
            return _TextFill(name, color, below)
        return _STYLES[str(shape)](name, color)

    from .stamps import Stamps
    from .strokes import Boundary, Line, Walls

    if style.opacity is None and shape in ("tint", "field"):
        style = style._replace(opacity=_TINT_PERCENT / 100 if shape == "tint" else _FIELD_OPACITY)
    style = style._replace(shape="fill" if shape == "tint" else shape)
    if kind := {"line": Line, "wall": Walls, "outline": Boundary}.get(str(shape)):
        return kind(name, style, source.view, color)
    return Stamps(name, style, source, look, color)


class _Mark(Layer):
    is_mark = True
    code_count = 2

    def __init__(self, name: str, color: Color) -> None:
        self._name, self._color = name, color

    def codes(self, step: Step, geometry: Geometry) -> Field:
        return step.marks[self._name]

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        return marked(below, self._name, in_brief) if code and self._name else below

    def legend(self, items: LegendItems) -> LegendItems:
        return items._replace(marks=[*items.marks, self._chip(items)]) if self._name else items

    def _chip(self, items: LegendItems) -> Chip:
        return Chip(self._color, self._name)


class _Tint(_Mark):
    """Lets the cell show through. Where tints overlap, the last one wins."""

    order = 1
    is_flat = True

    def brush(self, surface: Surface) -> Brush:
        added = np.array(self._color, np.uint16) * _TINT_PERCENT + 50

        def mixed(colors: Cells) -> Cells:
            kept = colors.astype(np.uint16) * (100 - _TINT_PERCENT)
            return ((kept + added) // 100).astype(np.uint8)

        tinted = surface.palette.mapping(mixed, surface.colors_below)

        def tint(codes: Codes, image: Image, unmarked: Image) -> Image:
            where = codes.nonzero()
            surface.by_cell(image)[where] = tinted(surface.by_cell(unmarked)[where])
            return image

        return tint

    def _chip(self, items: LegendItems) -> Chip:
        under = items.values[len(items.values) // 2].color if items.values else self._color
        return Chip(mix(under, self._color, _TINT_PERCENT), self._name)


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


class _TextFill(_Mark):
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
        return Chip(self._color, self._name, is_hollow=True)


class _RegionOutline(_Outline):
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


_STYLES: dict[str, type[_Mark]] = {"tint": _Tint, "fill": _Fill, "outline": _Outline}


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
