"""The things of one mark in one step: where each is, and its value."""

import cmath
from enum import Enum
from numbers import Complex, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..base.edits import Edit, box_around
from ..base.errors import Error
from ..options.marks import MarkStyle

ARROWS = {"^": -1j, ">": 1 + 0j, "v": 1j, "<": -1 + 0j}
HEX_PITCH = 0.8660254037844386  # The distance between rows of hexagons, in cells.

_NO_DIRECTION = ("", " ", ".", None)


class Things(NamedTuple):
    points: NDArray[Any]  # A row and a column each. Whole numbers are the middles of cells.
    # Floats, text, or directions as x + yj. For a wall, the way to the cell on its other side.
    values: NDArray[Any] | None = None
    is_ordered: bool = False  # Whether the nth is the same thing from step to step.
    shape: str = "fill"  # How they look if the user does not say.

    def moved(self, rows: int, columns: int) -> "Things":
        return self._replace(points=self.points + np.array([rows, columns]))

    def where(self, keep: NDArray[Any]) -> "Things":
        values = None if self.values is None else self.values[keep]
        return self._replace(points=self.points[keep], values=values)

    def cells(self) -> NDArray[np.int64]:
        """Return the row and the column of the cell that each is in."""
        if self.points.dtype.kind != "f":
            return self.points.astype(np.int64)
        nearest: NDArray[np.float64] = np.floor(self.points + 0.5)
        return nearest.astype(np.int64)

    def as_edit(self) -> Edit:
        """Return the cells that they mark."""
        places = self.cells()
        return Edit(box_around(places), np.ones(len(places), bool), places, is_keyframe=True)

    def inside(self, box: Box) -> NDArray[np.bool]:
        rows, columns = self.cells().T
        found: NDArray[np.bool] = (box.top <= rows) & (rows < box.bottom)
        found &= (box.left <= columns) & (columns < box.right)
        return found

    def drawn_as(self, style: MarkStyle) -> "Things":
        """Return those that show in a style, with values that it can use, or else refuse them."""
        if style.shape == "wall" and self.shape != "wall" and len(self.points):
            raise Error("a wall is given as pairs of neighbouring cells")
        if (values := self.values) is None:
            if len(self.points) and (style.shapes or style.colors or style.color_map):
                raise Error("its look is picked by a value, so give a dict or an array of values")
            return self
        if style.is_directed:
            values = directions_of(values, "rc")
            return self._replace(values=values).where(np.isfinite(values) & (values != 0))
        if style.color_map and values.dtype.kind == "U":
            raise Error(f"a colour map needs numbers, not {values[0].item()!r}")
        if style.shapes and (
            unknown := set(values.tolist()) - style.shapes.keys() - {0, "", " ", "."}
        ):
            raise Error(f"{text_of(min(unknown, key=str))!r} has no image or shape in its dict")
        return self.where(np.isin(values, list(style.shapes))) if style.shapes else self


def text_of(value: Any) -> str:
    """Return a thing's value as it is written."""
    if isinstance(value, complex):
        arrows = (text for text, way in ARROWS.items() if value and way == value / abs(value))
        return next(arrows, f"{value.real:.3g}{value.imag:+.3g}j")
    return value if isinstance(value, str) else f"{value + 0:.{7 if value % 1 == 0 else 3}g}"


def directions_of(values: NDArray[Any], coords: str) -> NDArray[np.complex128]:
    """Return pairs, complex numbers or arrows as x + yj, where y points down."""
    if values.dtype.kind in "UO":
        found = [_direction_of(value, coords) for value in values.tolist()]
        return np.array(found, np.complex128)
    if values.ndim == 2:
        first, second = values[:, 0], values[:, 1]
        values = second + first * 1j if coords == "rc" else first + second * 1j
    elif values.dtype.kind != "c" and (odd := values[np.nan_to_num(values) != 0]).size:
        raise _no_direction(odd[0].item())
    if coords == "axial":
        values = values.real + values.imag / 2 + values.imag * HEX_PITCH * 1j
    return values.astype(np.complex128)


def _direction_of(value: Any, coords: str) -> complex:
    value = value.value if isinstance(value, Enum) else value
    if isinstance(value, str) or value is None:
        if value not in ARROWS and value not in _NO_DIRECTION:
            raise _no_direction(value)
        return ARROWS.get(str(value), 0)
    if isinstance(value, Real) and value and not cmath.isnan(value):
        raise _no_direction(value)
    array = np.array([value])
    is_pair = array.shape[1:] in ((2,), (2 + (coords == "axial"),)) and array.dtype.kind in "iuf"
    if not (is_pair or isinstance(value, Complex)):
        raise _no_direction(value)
    return complex(directions_of(array, coords)[0])


def _no_direction(value: Any) -> Error:
    return Error(f"{value!r} is no direction; give a pair, a complex number, or one of ^>v<")
