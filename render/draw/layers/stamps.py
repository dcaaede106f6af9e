"""Marks that put a shape, an arrow, a text or an image at each of their places."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.boxes import Box, Cells
from ...base.errors import Error
from ...color.choosing import distinct_hues
from ...color.colors import Color, ramp
from ...color.palette import Image, Palette
from ...color.themes import Theme
from ...data.source import Field, Source, Step
from ...data.things import Things, text_of
from ...options.groups import Look
from ...options.marks import Art, MarkStyle, Shape
from .. import symbols
from ..geometry import Geometry
from ..sprites import Sprite
from ..text.font import font_of
from .layer import Brush, Chip, LegendItems, Surface, marked
from .overlay import Drawing, Overlay

_LEVELS = 64  # Of a colour map.
_TURNS = 16  # Steps from one axis to a diagonal, to which directions are rounded.
_NAMED_VALUES = 250  # With more, the player names only the mark.
_MOST_CHIPS = 12
_PREFERRED_SCALES = {"arrow": 16, "triangle": 12, "text": 24, "star": 12, "field": 1, "fill": 1}


class Stamp(NamedTuple):
    """All that tells one thing's pixels."""

    shape: Shape
    color: Color
    opacity: float = 1
    direction: complex = symbols.UP
    text: str = ""


def rgba_of(stamp: Stamp, cell: int, size: float | None, look: Look, room: int = 0) -> Cells:
    """Return a thing's image. Its text is sized as if it were at least `room` dots long."""
    shape, color, opacity, direction, text = stamp
    if isinstance(shape, Art):
        rgba = symbols.resized(shape, cell, size or 1)
    elif shape in ("fill", "field"):
        rgba = symbols.block(cell, size or 1, color)
    elif shape == "text":
        font = font_of(look.font)
        text = font.spelled(text)
        length = max(room, font.width(text), font.line_height)
        zoom = max(1, int((size or symbols.SIZES[shape]) * cell / length))
        rgba = symbols.lettering(text, font, zoom, cell, color)
    else:
        rgba = symbols.symbol(shape, cell, size or symbols.SIZES[shape], color, direction)
    return symbols.faded(rgba, opacity)


class Stamps(Overlay):
    _sprite: Callable[..., Sprite]  # Each play has its own cache.
    _numbers: dict[Stamp, int]  # These tell stamps apart from picture to picture.

    def __init__(
        self, name: str, style: MarkStyle, source: Source, look: Look, color: Color
    ) -> None:
        super().__init__(name, style, source.view)
        self._look, self._color = look, color
        self._is_graded = bool(style.color_map) or style.shape == "field"
        self._ramp = ramp(style.color_map.listed, _LEVELS) if style.color_map else []
        self._low, self._high, self._values = self._survey(source)
        self._hues = self._choose_hues(source.colors.adjust(look.theme))
        self._room = 0  # The dots across the longest text, so that all have one size.
        if style.shape == "text":
            font = font_of(look.font)
            texts = map(font.spelled, map(text_of, self._values or [name]))
            self._room = max(map(font.width, texts))
        self._named = self._values if len(self._values) <= _NAMED_VALUES else []
        self.code_count = 2 + len(self._named)
        self.preferred_scale = max(_PREFERRED_SCALES.get(str(style.shape), 8), self._room + 2)
        self.art_side = max((max(art.rgba.shape[:2]) for art in style.art), default=0)
        if style.size:
            self.art_side = round(self.art_side / style.size)

    def _survey(self, source: Source) -> tuple[float, float, list[Any]]:
        """Return the least and the greatest amount in the run, and its values, or some of them."""
        low, high, found = math.inf, -math.inf, set[Any]()
        is_picked = self._style.shape == "text" or self._style.colors or self._style.shapes
        for number, things in source.things_of(self._name):
            try:
                values = things.drawn_as(self._style).values
            except Error as error:
                raise Error(f"step {number}: the mark {self._name!r}: {error}") from None
            if values is None or not len(values):
                continue
            if self._is_graded:
                low, high = min(low, _amounts(values).min()), max(high, _amounts(values).max())
            if is_picked or len(found) <= _NAMED_VALUES:
                found.update(values.tolist())
            if is_picked and len(found) > limits.CELL_TEXTS:
                found = set(map(_shortened, found))
        low, high = (0, 1) if low > high else (float(low), float(high))
        if self._style.shape == "field" or low == high:
            low = min(low, 0)
        return (
            low,
            high if high > low else low + 1,
            sorted(found, key=lambda v: (str(type(v)), _order(v))),
        )

    def _choose_hues(self, theme: Theme) -> dict[Any, Color]:
        """Return a colour for each value, if a dict names any. Those left out get a hue."""
        if not (named := self._style.colors):
            return {}
        colors = {value: named.get(value, named.get(text_of(value))) for value in self._values}
        hues = iter(distinct_hues(len(colors), theme))
        return {value: color or next(hues) for value, color in colors.items()}

    def for_one_play(self) -> Self:
        layer = super().for_one_play()
        layer._sprite, layer._numbers = lru_cache(1024)(layer._new_sprite), {}
        return layer

    def codes(self, step: Step, geometry: Geometry) -> Field:
        if not self._named:
            return super().codes(step, geometry)
        things, grid = self.things_in(step, geometry), self._view.grid
        things, codes = things.where(things.inside(grid)), np.zeros(grid[2:], np.uint8)
        number = {value: code for code, value in enumerate(self._named, start=2)}
        values = [None] * len(things.points) if things.values is None else things.values.tolist()
        codes[*things.cells().T] = [number.get(value, 1) for value in values]
        return Field(lambda box: codes[box.slices])

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        if code < 2:
            return super().describe(code, below, in_brief)
        return marked(below, f"{self._name} ({text_of(self._named[code - 2])})", in_brief)

    def brush(self, surface: Surface) -> Brush:
        for stamp in self._every_color():
            self._new_sprite(stamp, surface.side, surface.palette)
            if self._style.is_directed:  # Another direction may have other shades.
                shades = symbols.shades(surface.side, stamp.color)
                Sprite(symbols.faded(shades, stamp.opacity), surface.palette)
        return lambda codes, image, unmarked: image

    def drawing(self, step: Step, geometry: Geometry, palette: Palette) -> Drawing:
        things, cell = self.things_in(step, geometry), geometry.cell_size
        things = things.where(things.inside(geometry.window))
        stamps, which = self._stamps_of(things)
        sprites = [self._sprite(stamp, cell, palette) for stamp in stamps]
        shapes = np.array([sprite.shape for sprite in sprites]).reshape(-1, 2)[which]
        corners = np.floor(geometry.middles_of(things.points) - shapes / 2 + 0.5).astype(np.int64)
        numbers = np.array([self._numbers.setdefault(s, len(self._numbers)) for s in stamps])
        items = np.column_stack([corners, corners + shapes, numbers[which]])

        def draw(image: Image, box: Box) -> None:
            top, left, bottom, right = items.T[:4]
            is_near = (
                (top < box.bottom) & (bottom > box.top) & (left < box.right) & (right > box.left)
            )
            near = np.flatnonzero(is_near)
            near = near[which[near].argsort(kind="stable")]
            for group in (
                np.split(near, np.flatnonzero(np.diff(which[near])) + 1) if len(near) else ()
            ):
                sprites[which[group[0]]].stamp(image, corners[group] - box[:2])

        return Drawing(items, draw)

    def sample(self, code: int, cell: int) -> Cells | None:
        values = np.array([self._named[code - 2]]) if code > 1 else None
        if values is None and self._values:
            return None
        (stamp,), _ = self._stamps_of(Things(np.zeros((1, 2)), values))
        return rgba_of(stamp, cell, self._style.size, self._look, self._room)

    def legend(self, items: LegendItems) -> LegendItems:
        style, name = self._style, self._name
        labelled = [(self._plain, name)]
        if self._is_graded:
            ends = (0, self._low), (_LEVELS - 1, self._high)
            labelled = [(self._graded(n), f"{name} {text_of(amount)}") for n, amount in ends]
        elif (style.colors or style.shapes) and self._values:
            labelled = [
                (self._picked(v), f"{name} {text_of(v)}") for v in self._values[:_MOST_CHIPS]
            ]
        chips = [Chip(s.color, label, image=partial(self._chip, s)) for s, label in labelled]
        return items._replace(marks=[*items.marks, *chips])

    def _chip(self, stamp: Stamp, side: int) -> Cells:
        way = 1 if stamp.shape == "arrow" else symbols.UP
        return rgba_of(stamp._replace(direction=way, text="a"), side, 1, self._look)

    @property
    def _plain(self) -> Stamp:
        style = self._style
        opacity = 1 if style.opacity is None else style.opacity
        return Stamp(style.shape or "circle", self._color, opacity, text=self._name)

    def _graded(self, level: int) -> Stamp:
        if self._ramp:
            return self._plain._replace(color=self._ramp[level])
        return self._plain._replace(opacity=self._plain.opacity * level / (_LEVELS - 1))

    def _picked(self, value: Any) -> Stamp:
        stamp = self._plain._replace(color=self._hues.get(value, self._color))
        return stamp._replace(shape=self._style.shapes.get(value, stamp.shape))

    def _stamps_of(self, things: Things) -> tuple[list[Stamp], NDArray[np.intp]]:
        """Return the different stamps that things need, and which one each has."""
        style, values, count = self._style, things.values, len(things.points)
        levels, keys = np.zeros(count, np.intp), np.zeros(count)
        if values is None or not count:
            return [self._plain], levels
        if self._is_graded:
            shares = (_amounts(values) - self._low) / (self._high - self._low)
            levels = np.rint(shares.clip(0, 1) * (_LEVELS - 1)).astype(np.intp)
        if style.shape == "text" or style.colors or style.shapes:
            keys = values
        elif style.is_directed:
            keys = _rounded(values)
        distinct, numbers = np.unique(keys, return_inverse=True)
        pairs, which = np.unique(numbers * _LEVELS + levels, return_inverse=True)
        stamps = []
        for key, level in zip(distinct[pairs // _LEVELS].tolist(), pairs % _LEVELS, strict=True):
            stamp = self._graded(level) if self._is_graded else self._picked(key)
            if style.is_directed:
                stamp = stamp._replace(direction=complex(_rounded(np.array([key]))[0]))
            stamps.append(stamp._replace(text=text_of(key)) if style.shape == "text" else stamp)
        return stamps, which

    def _every_color(self) -> Iterator[Stamp]:
        """Yield stamps that between them have every colour that it may draw."""
        yield from map(self._graded, range(_LEVELS)) if self._is_graded else [self._plain]
        if self._style.colors or self._style.shapes:
            yield from dict.fromkeys(map(self._picked, self._values))

    def _new_sprite(self, stamp: Stamp, cell: int, palette: Palette) -> Sprite:
        return Sprite(rgba_of(stamp, cell, self._style.size, self._look, self._room), palette)


def _amounts(values: NDArray[Any]) -> NDArray[Any]:
    """Return numbers as they are, and the lengths of directions."""
    if values.dtype.kind != "c":
        return values.astype(np.float64)
    lengths: NDArray[Any] = np.sqrt(values.real**2 + values.imag**2)
    return lengths


def _rounded(directions: NDArray[Any]) -> NDArray[Any]:
    longer = np.maximum(np.abs(directions.real), np.abs(directions.imag)) / _TURNS
    rounded: NDArray[Any] = (
        np.rint(directions.real / longer) + np.rint(directions.imag / longer) * 1j
    )
    return rounded


def _shortened(value: Any) -> Any:
    return float(text_of(value)) if isinstance(value, float) else value


def _order(value: Any) -> Any:
    return (value.imag, value.real) if isinstance(value, complex) else value
