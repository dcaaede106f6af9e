"""Which stamp each thing of a mark gets, given its style and all its values in the run."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.boxes import Cells
from ...color.choosing import distinct_hues
from ...color.colors import Color, ramp
from ...color.themes import Theme
from ...data.things import ARROWS, Things, text_of
from ...options.groups import Look
from ...options.marks import Art, MarkStyle, Shape, key_of
from .. import symbols
from ..hexagons import hexagon_mask
from ..text.font import font_of

MOST_VALUES = 250  # With more, the player names only the mark.

_LEVELS = 64  # Of a colour map.
_TURNS = 16  # Steps from one axis to a diagonal, to which directions are rounded.
_MOST_CHIPS = 12
_BELOW_ZERO = 40, 130, 255


class Stamp(NamedTuple):
    """The look of one thing, at any scale."""

    shape: Shape
    color: Color
    opacity: float = 1
    direction: complex = symbols.UP
    text: str = ""

    def rgba(self, cell: int, size: float | None, look: Look, longest_text: int = 0) -> Cells:
        """Return its image. Its text is sized as if it were at least so many dots long."""
        shape, color, opacity, direction, text = self
        if isinstance(shape, Art):
            rgba = symbols.resized(shape, cell, size or 1)
        elif shape in ("fill", "wash"):
            rgba = symbols.block(cell, size or 1, color)
            if look.is_hex:
                rgba = rgba[:1, :1] * hexagon_mask(len(rgba))[..., None]
        elif shape == "text":
            font = font_of(look.font)
            text = font.spelled(text)
            length = max(longest_text, font.width(text), font.line_height)
            zoom = max(1, int((size or symbols.SIZES[shape]) * cell / length))
            rgba = symbols.lettering(text, font, zoom, cell, color)
        else:
            rgba = symbols.symbol(shape, cell, size or symbols.SIZES[shape], color, direction)
        return symbols.faded(rgba, opacity)


class StampChooser:
    """Gives a stamp for each of a mark's values."""

    def __init__(
        self, name: str, style: MarkStyle, color: Color, theme: Theme, run: Iterable[Things]
    ) -> None:
        self._style = style
        self._plain = Stamp(style.shape or "fill", color, style.alpha, text=name)
        self._is_graded = bool(style.color_map) or style.shape == "wash"
        self._ramp = ramp(style.color_map.listed, _LEVELS) if style.color_map else []
        self._low, self._high, found = self._survey(run)
        # One of each, or only some if they are many and do not pick the look.
        self.values = list({key_of(value): value for value in sorted(found, key=_order)}.values())
        self._colors = dict(style.colors)
        if self._colors:
            left_out = [key for key in map(key_of, self.values) if key not in self._colors]
            self._colors.update(zip(left_out, distinct_hues(len(left_out), theme), strict=False))

    def stamps_of(self, things: Things) -> tuple[list[Stamp], NDArray[np.intp]]:
        """Return the different stamps that things need, and which one each has."""
        style, values, count = self._style, things.values, len(things.points)
        levels, keys = np.zeros(count, np.intp), np.zeros(count)
        if values is None or not count:
            return [self._plain], levels
        if self._is_graded:
            shares = (_amounts(values) - self._low) / (self._high - self._low)
            levels = np.rint(shares.clip(0, 1) * (_LEVELS - 1)).astype(np.intp)
        if style.is_picked:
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

    def every_color(self) -> Iterator[Stamp]:
        """Yield stamps that between them have every colour that the mark may draw."""
        yield from map(self._graded, range(_LEVELS)) if self._is_graded else [self._plain]
        if self._style.colors or self._style.shapes:
            yield from dict.fromkeys(map(self._picked, self.values))

    def examples(self, name: str, labels: Mapping[str, str]) -> list[tuple[Stamp, str]]:
        """Return the stamps for a legend, each with its label."""
        style = self._style
        if self._is_graded:
            ends = (0, self._low), (_LEVELS - 1, self._high)
            return [(self._graded(n), f"{name} {text_of(amount)}") for n, amount in ends]
        drawn = set(map(key_of, self.values))
        keys = [key for key in {**style.shapes, **self._colors} if key in drawn][:_MOST_CHIPS]
        picked = [(self._picked(key), labels.get(key, f"{name} {key}")) for key in keys]
        return picked or [(self._plain, name)]

    def _survey(self, run: Iterable[Things]) -> tuple[float, float, set[Any]]:
        """Return the least and the greatest amount in the run, and its values."""
        low, high, found = math.inf, -math.inf, set[Any]()
        for values in (things.values for things in run):
            if values is None or not len(values):
                continue
            if self._is_graded:
                low, high = min(low, _amounts(values).min()), max(high, _amounts(values).max())
            if self._style.is_picked or len(found) <= MOST_VALUES:
                found.update(values.tolist())
            if self._style.is_picked and len(found) > limits.CELL_TEXTS:
                found = set(map(_shortened, found))
        low, high = (0, 1) if low > high else (float(low), float(high))
        if self._style.shape == "wash" or low == high:
            low, high = min(low, 0), max(high, 0)
        return low, high if high > low else low + 1, found

    def _graded(self, level: int) -> Stamp:
        """Return the stamp in a colour of the map, or else fainter the nearer it is to zero."""
        plain, low, high = self._plain, self._low, self._high
        if self._ramp:
            return plain._replace(color=self._ramp[level])
        share = (low + (high - low) * level / (_LEVELS - 1)) / max(high, -low)
        color = _BELOW_ZERO if share < 0 else plain.color
        return plain._replace(color=color, opacity=plain.opacity * abs(share))

    def _picked(self, value: Any) -> Stamp:
        plain, key = self._plain, key_of(value)
        return plain._replace(
            shape=self._style.shapes.get(key, plain.shape),
            color=self._colors.get(key, plain.color),
            direction=ARROWS.get(key, symbols.UP),
        )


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


def _order(value: Any) -> tuple[str, Any]:
    return type(value).__name__, (value.imag, value.real) if isinstance(value, complex) else value
