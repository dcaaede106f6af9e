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
from ..options.marks import MarkStyle, key_of
from .points import HEX_PITCH, point_lengths

ARROWS = {"^": -1j, ">": 1 + 0j, "v": 1j, "<": -1 + 0j}
BLANKS = ("", " ", ".")  # Text that stands for no thing.


class Things(NamedTuple):
    """The places of a mark that is not a mask."""

    points: NDArray[Any]  # A row and a column each. Whole numbers are the middles of cells.
    # Floats, text, or directions as x + yj. For a pair of cells, the way to the second.
    values: NDArray[Any] | None = None
    is_ordered: bool = False  # Whether each is the same thing from step to step.
    default_shape: str = "fill"
    ids: NDArray[Any] | None = None  # Their names, or their numbers if some are absent.

    def identities(self) -> NDArray[Any]:
        return np.arange(len(self.points)) if self.ids is None else self.ids

    def moved(self, rows: int, columns: int) -> "Things":
        return self._replace(points=self.points + np.array([rows, columns]))

    def where(self, keep: NDArray[Any]) -> "Things":
        if keep.all():
            return self
        values = None if self.values is None else self.values[keep]
        ids = self.identities()[keep] if self.is_ordered else None
        return self._replace(points=self.points[keep], values=values, ids=ids)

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

    def suited_to(self, style: MarkStyle) -> "Things":
        """Return those that show in a style, with values that it can use, or else refuse them."""
        if not len(self.points):
            return self
        are_pairs = self.default_shape == "wall"
        if style.shape == "wall" and not are_pairs:
            raise Error("a wall is given as pairs of neighbouring cells")
        if style.shape == "line" and len(self.points) > 2 and not (self.is_ordered or are_pairs):
            raise Error("a line joins its points in order, so give them in a list")
        if (values := self.values) is None:
            if style.needs_values:
                raise Error("its look is picked by a value, so give a dict or an array of values")
            return self
        if style.is_directed:
            values = directions_of(values, "rc")
            return self._replace(values=values).where(np.isfinite(values) & (values != 0))
        if style.color_map and values.dtype.kind == "U":
            raise Error(f"a colour map needs numbers, not {values[0].item()!r}")
        return self._with_shapes(values, style) if style.shapes else self

    def _with_shapes(self, values: NDArray[Any], style: MarkStyle) -> "Things":
        distinct, which = np.unique(values, return_inverse=True)
        keys = list(map(key_of, distinct.tolist()))
        if unknown := [key for key in keys if key not in (*style.shapes, *BLANKS, "0")]:
            raise Error(f"{unknown[0]!r} has no image or shape in its dict")
        return self.where(np.array([key in style.shapes for key in keys])[which])


def text_of(value: Any) -> str:
    """Return a thing's value as it is written."""
    if isinstance(value, complex):
        arrows = (text for text, way in ARROWS.items() if value and way == value / abs(value))
        return next(arrows, f"{value.real:.3g}{value.imag:+.3g}j")
    return value if isinstance(value, str) else _few_digits(value)


def _few_digits(number: float) -> str:
    """Return a whole number in full, and any other to three digits, or one past the point."""
    if number % 1 == 0:
        return key_of(number)
    return f"{number:.1f}" if abs(number) >= 100 else f"{number:.3g}"


def directions_of(values: NDArray[Any], coords: str) -> NDArray[np.complex128]:
    """Return pairs, complex numbers or arrows as x + yj, where y points down."""
    if values.dtype.kind == "U" and len(texts := np.unique(values)) < len(values):
        return directions_of(texts, coords)[texts.searchsorted(values)]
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
        if value not in ARROWS and value not in (*BLANKS, None):
            raise _no_direction(value)
        return ARROWS.get(str(value), 0)
    if isinstance(value, Real) and value and not cmath.isnan(value):
        raise _no_direction(value)
    array = np.array([value])
    is_pair = (
        array.ndim == 2 and array.shape[1] in point_lengths(coords) and array.dtype.kind in "iuf"
    )
    if not (is_pair or isinstance(value, Complex)):
        raise _no_direction(value)
    return complex(directions_of(array, coords)[0])


def _no_direction(value: Any) -> Error:
    return Error(f"{value!r} is no direction; give a pair, a complex number, or one of ^>v<")
