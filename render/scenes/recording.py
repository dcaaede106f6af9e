"""Users' steps in all their forms, as numbered values that can be played again."""

import math
import numbers
import operator
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.errors import Error
from ..base.spool import Spool
from ..drawing import camera
from ..model.frame import Frame
from ..model.scene import Box, Facts
from ..options import values
from ..options.declared import Options
from ..solvers import arrays

LEVELS = 250  # In a range; the rest of the palette is left for a caption and the background.
NOTHING = limits.COLOURS  # The number of a cell that was given no value.
Numbers = NDArray[np.uint16]


class Take(NamedTuple):
    """One step. A sparse one stays sparse, since its cells may lie far apart."""

    box: Box | None
    numbers: Numbers
    places: NDArray[np.int64] | None  # Rows and columns, if sparse.
    background: int
    nanoseconds: int | None
    facts: Facts

    def within(self, view: Box) -> Numbers:
        seen = np.full(view[2:], self.background, np.uint16)
        if self.places is not None:
            places = self.places - view[:2]
            inside = ((places >= 0) & (places < view[2:])).all(axis=1)
            seen[tuple(places[inside].T)] = self.numbers[inside]
        elif self.box and min((shared := self.box.overlap(view))[2:]):
            seen[shared.within(view)] = self.numbers[shared.within(self.box)]
        return seen


class Recording:
    """Runs through the steps once, since the canvas and the colours depend on them all."""

    def __init__(self, steps: Iterable[object], options: Options) -> None:
        self.range = options.range
        self.first_steps: dict[Hashable, int] = {}  # In the order of the values' numbers.
        self.covered: Box | None = None
        self.has_gaps = False  # Whether some picture has cells without a value.
        self.fact_is_number: dict[str, bool] = {}
        self.shortest_nanoseconds: int | None = None
        self._options, self._step = options, 0
        self._numbers: dict[Hashable, int] = {}
        self.takes = Spool(self._record(steps))
        if not len(self.takes):
            raise Error("there are no steps; a generator can be used only once")

    def _record(self, steps: Iterable[object]) -> Iterator[Take]:
        for self._step, step in enumerate(steps):
            if self._step > limits.STEPS:
                raise Error(
                    f"past the limit of {limits.STEPS:,} steps; end an endless run with frames="
                )
            try:
                take = self._take(step if isinstance(step, Frame) else Frame(step))
                self._cover(take)
            except Error as error:
                raise Error(f"step {self._step}: {error}") from None
            yield take
            if self._step == self._options.frames:
                return

    def _cover(self, take: Take) -> None:
        if take.box is None:
            self.has_gaps = True
            return
        self.has_gaps |= (
            take.places is not None
            or bool(take.numbers.max() == NOTHING)
            or take.box != (self.covered or take.box)
        )
        self.covered = take.box.union(self.covered or take.box)
        if bounds := self._options.bounds:
            if self.covered.union(Box(*bounds)) != bounds:
                raise Error(
                    f"it covers {tuple(take.box)}, outside the bounds {bounds}; a viewport crops"
                )
        elif not (self._options.viewport or camera.fits(self.covered.width, self.covered.height)):
            size = f"{self.covered.height:,}x{self.covered.width:,}"
            raise Error(f"the grids so far cover {size} cells, past the limit; choose a viewport")

    def _take(self, frame: Frame) -> Take:
        origin, cells, places = _place(frame.origin), frame.cells, None
        if isinstance(cells, AbstractSet | Mapping):
            places = np.array([_place(at) for at in cells], np.int64).reshape(-1, 2) + origin
            numbers = self._number_each(
                cells.values() if isinstance(cells, Mapping) else [True] * len(cells)
            )
            box = None
            if len(places):
                box = Box(*places.min(axis=0).tolist(), *(np.ptp(places, axis=0) + 1).tolist())
        else:
            numbers = self._number_grid(cells)
            box = Box(*origin, *numbers.shape)
        background = self._number(frame.background)
        nanoseconds = None if frame.duration is None else values.duration(frame.duration)
        if nanoseconds:
            self.shortest_nanoseconds = min(nanoseconds, self.shortest_nanoseconds or nanoseconds)
        return Take(box, numbers, places, background, nanoseconds, self._facts(frame.facts))

    def _facts(self, given: Mapping[str, object]) -> Facts:
        facts = {}
        for name, fact in given.items():
            if not (isinstance(name, str) and re.fullmatch(r"[^\W\d][\w -]*", name)):
                raise Error(f"{name!r} cannot name a fact; use letters, digits and spaces")
            plain: Any = fact.item() if getattr(fact, "shape", None) == () else fact  # type: ignore[attr-defined]
            is_number = type(plain) is int or (type(plain) is float and math.isfinite(plain))
            facts[name] = plain if is_number else str(plain)
            self.fact_is_number[name] = is_number and self.fact_is_number.get(name, True)
        return facts

    def _number_grid(self, cells: Any) -> Numbers:
        if isinstance(cells, str):
            return self._number_rows(_rows_of(cells))
        if not isinstance(cells, list | tuple):
            if not hasattr(cells, "shape"):
                kind = type(cells).__name__
                raise Error(f"expected an array, rows, text, a set or a dict; not {kind}")
            grid = np.asarray(cells) if hasattr(cells, "to_numpy") else arrays.to_host(cells)
            if grid.ndim != 2 or not grid.size:
                raise Error(f"expected rows and columns, not shape {grid.shape}")
            if not (hasattr(cells, "mask") and np.ma.is_masked(cells)):
                return self._number_array(grid)
            numbers = np.full(grid.shape, NOTHING, np.uint16)
            numbers[~cells.mask] = self._number_array(grid[~cells.mask])
            return numbers
        if all(isinstance(row, str) for row in cells):
            if len(cells) > 1 and all(len(row) == 1 for row in cells):
                raise Error("expected rows and columns, not a flat list")
            return self._number_rows([row.rstrip("\r\n") for row in cells])
        shape = _shape_of(cells)
        if (
            isinstance(cells, list)
            and shape[1] == 2
            and all(isinstance(row, tuple) for row in cells)
        ):
            raise Error("are these pairs points or rows? Make them a set, or a list of lists")
        return self._number_each(chain.from_iterable(cells)).reshape(shape)

    def _number_rows(self, rows: Sequence[str]) -> Numbers:
        shape = _shape_of(rows)
        return self._number_array(np.array(rows, str).view("U1").reshape(shape))

    def _number_array(self, grid: NDArray[Any]) -> Numbers:
        if self.range and grid.dtype.kind in "buif":
            return self._levels(grid.astype(np.float64))
        if grid.dtype.kind == "f":
            raise _float_error(bool(np.isnan(grid).any()))
        if grid.dtype.kind == "O":
            return self._number_each(grid.flat).reshape(grid.shape)
        if grid.dtype in (np.bool_, np.uint8):
            (present,) = np.bincount(grid.view(np.uint8).ravel()).nonzero()
            table = np.zeros(256, np.uint16)
            table[present] = self._number_each(present.astype(grid.dtype).tolist())
            return table.take(grid.view(np.uint8))
        distinct = np.unique(grid)
        return self._number_each(distinct.tolist()).take(distinct.searchsorted(grid))

    def _number_each(self, cells: Iterable[Any]) -> Numbers:
        if not self.range:
            return np.fromiter(map(self._number, cells), np.uint16)
        try:
            amounts = np.fromiter(map(float, cells), np.float64)
        except (TypeError, ValueError):
            raise Error("with a range, every cell must be a number") from None
        return self._levels(amounts)

    def _number(self, value: Any) -> int:
        if value is None:
            return NOTHING
        if self.range:
            return int(self._number_each([value])[0])
        try:
            return self._numbers[value]
        except TypeError:
            raise Error(
                f"a cell holds a {type(value).__name__}; expected rows and columns only"
            ) from None
        except KeyError:
            if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
                raise _float_error(math.isnan(value)) from None
            if len(self._numbers) == limits.COLOURS:
                raise Error(
                    f"more than {limits.COLOURS} colours are needed; give numbers a range"
                ) from None
        self.first_steps[value.item() if isinstance(value, np.generic) else value] = self._step
        return self._numbers.setdefault(value, len(self._numbers))

    def _levels(self, grid: NDArray[np.float64]) -> Numbers:
        assert self.range
        low, high = self.range
        if np.isnan(grid).any():
            raise _float_error(is_nan=True)
        if (outside := grid[(grid < low) | (grid > high)]).size:
            raise Error(f"{outside[0]} is outside the range {low:g} to {high:g}")
        return np.rint((grid - low) / (high - low) * (LEVELS - 1)).astype(np.uint16)


def _float_error(is_nan: bool) -> Error:
    return Error(
        "a cell is NaN" if is_nan else "floats need a range, such as range=(0, 1) or --range 0,1"
    )


def _place(at: Any) -> tuple[int, int]:
    try:
        row, column = map(operator.index, at)
    except (TypeError, ValueError):
        hint = ", such as (int(z.imag), int(z.real))" * isinstance(at, complex)
        raise Error(f"expected a (row, column) of integers{hint}, not {at!r}") from None
    if max(abs(row), abs(column)) >= 2**60:
        raise Error(f"{at!r} is past the limit of 2**60")
    return row, column


def _rows_of(text: str) -> list[str]:
    """Without the blank ends of a triple-quoted string. Spaces are cells."""
    rows = text.strip("\r\n").splitlines()
    if len(rows) > 1 and rows[-1].isspace() and len(rows[-1]) != len(rows[-2]):
        rows.pop()
    return rows


def _shape_of(rows: Sequence[Any]) -> tuple[int, int]:
    try:
        widths = [len(row) for row in rows]
    except TypeError:
        raise Error("expected rows and columns, not a flat list") from None
    if not any(widths):
        raise Error("the grid is empty")
    for number, width in enumerate(widths):
        if width != widths[0]:
            raise Error(f"row {number} has {width} cells where row 0 has {widths[0]}")
    return len(widths), widths[0]
