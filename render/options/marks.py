"""How a mark, or one value of the grid, is to look."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..base import limits
from ..base.boxes import Cells
from ..base.errors import Error
from ..base.files import as_path
from ..base.host import on_host
from ..color.choice import ColorChoice
from ..color.colors import Color, parse_color
from ..solvers import arrays
from . import values

CELL_STYLES = ("fill", "tint", "outline")
SYMBOLS = ("circle", "ring", "square", "diamond", "triangle", "star", "cross", "arrow", "text")
STROKES = ("line", "wall")
_SHAPE = re.compile(rf"(?<!\S)({'|'.join([*CELL_STYLES, *SYMBOLS, *STROKES])})(?!\S)")
_LARGEST_SIZE = 64


@dataclass(frozen=True, eq=False)
class Mark:
    """How a mark looks, where text such as "gold star" cannot say it all.

    Parameters
    ----------
    shape : str, path, image, array or dict, optional
        One of "fill", "tint", "outline", "circle", "ring", "square", "diamond", "triangle", "star",
        "cross", "arrow", "text", "line" and "wall"; or an image. A dict has one for each value.
    color : colour, dict or colour map, optional
        With a dict or a colour map, such as "magma", each place's value picks its colour.
    size : float, optional
        Its width in cells, or the thickness of a line or a wall.
    opacity : float, optional
        From 0 to 1.

    Examples
    --------
    >>> import render
    >>> step = render.Frame("....", marks={"herd": {(0, 0): "ewe", (0, 2.5): "ram"}})
    >>> herd = render.Mark(shape="circle", color={"ewe": "white", "ram": "tan"}, size=0.5)
    >>> render.animate([step], marks={"herd": herd}, scale=20).size
    (80, 20)
    """

    shape: Any = None
    color: Any = None
    size: float | None = None
    opacity: float | None = None


class Art:
    """A user's image, as rows of RGBA."""

    def __init__(self, rgba: Cells) -> None:
        self.rgba = rgba


Shape: TypeAlias = str | Art


class MarkStyle(NamedTuple):
    """A `Mark` that has been read. None leaves the choice to us."""

    shape: Shape | None = None  # Or "wash", which is ours: a fill whose opacity shows a number.
    shapes: Mapping[str, Shape] = {}
    color: Color | None = None
    colors: Mapping[str, Color] = {}
    color_map: ColorChoice | None = None
    size: float | None = None
    opacity: float | None = None

    @property
    def is_directed(self) -> bool:
        return self.shape in ("arrow", "triangle")

    @property
    def alpha(self) -> float:
        return 1 if self.opacity is None else self.opacity

    @property
    def needs_values(self) -> bool:
        return bool(self.shapes or self.colors or self.color_map)

    @property
    def is_picked(self) -> bool:
        """Whether each different value has a look of its own."""
        return bool(self.shape == "text" or self.shapes or self.colors)

    @property
    def is_plain(self) -> bool:
        """Whether it says no more than a shape and one colour."""
        return not (self.needs_values or self.size) and self.opacity is None

    @property
    def shows_zero(self) -> bool:
        """Whether a 0 in an array is a value like any other."""
        return bool(self.color_map or self.shape == "text" or "0" in {*self.colors, *self.shapes})

    @property
    def art(self) -> list[Art]:
        return [shape for shape in (self.shape, *self.shapes.values()) if isinstance(shape, Art)]


def key_of(value: Any) -> str:
    """Return the text by which a value is looked up, which is the same for 1, 1.0 and True."""
    if isinstance(value, Real | np.bool):
        number = float(value) + 0  # Adding zero turns -0.0 into 0.0.
        return f"{number:.15g}" if number % 1 == 0 else f"{number:.6g}"
    return value.name if isinstance(value, Enum) else str(value)


def mark_styles(value: Any) -> dict[Any, MarkStyle]:
    """Parse a dict of looks, or text such as "@=gold circle,#=wall.png"."""
    if isinstance(value, str) and "=" in value:
        value = values.pairs(value)
    if not isinstance(value, Mapping):
        raise Error(f"expected a dict such as {{'agent': 'red circle'}}, not {value!r}")
    styles = {}
    for name, look in value.items():
        try:
            styles[name] = _style(look)
        except Error as error:
            raise Error(f"{name!r}: {error}") from None
    return styles


def cell_styles(value: Any) -> dict[Any, MarkStyle]:
    """Parse the look of each of the grid's values."""
    styles = mark_styles(value)
    for name, style in styles.items():
        if style.shape in ("tint", "outline", *STROKES):
            raise Error(f"{name!r}: {style.shape} is only for marks; try a shape such as square")
        if style.needs_values:
            raise Error(f"{name!r}: one value has one shape and one colour")
    return styles


def _style(look: Any) -> MarkStyle:
    if isinstance(look, str) and not _names_a_file(look):
        found = _SHAPE.search(look)
        look = Mark(found and found[0], _SHAPE.sub("", look, 1).strip() or None)
    elif isinstance(look, tuple) and len(look) == 3:
        look = Mark(color=look)
    elif isinstance(look, Mapping) and look and look.keys() <= vars(Mark()).keys():
        look = Mark(**look)
    elif not isinstance(look, Mark):
        look = Mark(shape=look)
    style = MarkStyle(
        size=_number("size", look.size, _LARGEST_SIZE), opacity=_number("opacity", look.opacity, 1)
    )
    if style.size == 0:
        raise Error("expected its size to be more than 0")
    if isinstance(look.shape, Mapping):
        shapes = {key_of(key): _shape(shape) for key, shape in look.shape.items()}
        if odd := set(shapes.values()) & {*CELL_STYLES, *STROKES}:
            raise Error(f"a dict of shapes cannot hold {odd.pop()}")
        style = style._replace(shapes=shapes)
    elif look.shape is not None:
        style = style._replace(shape=_shape(look.shape))
    style = _with_color(style, look.color)
    if style.shape in ("outline", *STROKES) and (style.colors or style.color_map):
        raise Error(f"{style.shape} has one colour; make a mark for each")
    return style


def _with_color(style: MarkStyle, color: Any) -> MarkStyle:
    if color is None:
        return style
    if isinstance(color, Mapping):
        return style._replace(colors={key_of(key): parse_color(c) for key, c in color.items()})
    try:
        return style._replace(color=parse_color(color))
    except Error as error:
        try:
            return style._replace(color_map=values.color_ramp(color))
        except Error:
            raise Error(f"{error}, nor a shape, a colour map or an image's file") from None


def _number(name: str, value: Any, most: float) -> float | None:
    if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= most):
        raise Error(f"expected its {name} to be from 0 to {most}, not {value!r}")
    return None if value is None else float(value)


def _names_a_file(text: str) -> bool:
    return bool(re.search(r"\.[A-Za-z]\w{1,3}$", text))


def _shape(value: Any) -> Shape:
    if isinstance(value, str) and not _names_a_file(value):
        return values.one_of([*CELL_STYLES, *SYMBOLS, *STROKES])(value)
    from PIL import Image

    if isinstance(value, str | os.PathLike):
        try:
            with Image.open(as_path(value)) as image:
                return _shape(image)
        except (OSError, Image.DecompressionBombError) as error:
            cause = getattr(error, "strerror", None) or "it is not an image that Pillow reads"
            raise Error(f"{os.fspath(value)}: {cause}") from None
    if isinstance(value, Image.Image):
        _check_size(*value.size)
        return Art(np.array(value.convert("RGBA")))
    array = on_host(value) if arrays.is_array(value) else np.empty(0)
    if array.ndim != 3 or array.shape[2] not in (3, 4) or not array.size:
        raise Error("expected a shape's name, an image's path, a Pillow image or an array of RGBA")
    _check_size(*array.shape[:2])
    levels = np.rint(array * 255.0) if array.dtype.kind in "fb" else array
    if not 0 <= levels.min() <= levels.max() <= 255:
        raise Error("an image holds integers from 0 to 255, or floats from 0 to 1")
    return _shape(Image.fromarray(levels.astype(np.uint8)))


def _check_size(*sides: int) -> None:
    if max(sides) > limits.IMAGE_SIDE:
        raise Error(f"the image is past the limit of {limits.IMAGE_SIDE:,} pixels a side")
