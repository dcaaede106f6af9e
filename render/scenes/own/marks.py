"""Named sets of cells, which are drawn over a field and leave its colours alone."""

import copy
from collections.abc import Callable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.computing import is_the_users
from ...base.errors import Error, option
from ...base.spool import Spool
from ...model.colour import from_hex, is_dark
from ...model.grid import NOWHERE, Box, Cells, Step
from ...model.scene import Mark
from ...model.themes import Theme
from ...options.groups import Look
from ...solvers import arrays
from .forms import on_host, place_of

# Unlike any theme's ramp, or the usual colour maps.
_ON_DARK = "#ff4f81 #ffd23c #ff8a3d #b08cff #7dff6b #ffffff #5aa9ff"
_ON_LIGHT = "#e0115f #1740c8 #0a8f3c #8a2be2 #e86a00 #000000 #00a0b0"


class _Places(NamedTuple):
    box: Box
    offsets: NDArray[Any]  # A row and a column for each cell, or a packed mask of the box.

    def rows_and_columns(self) -> tuple[NDArray[Any], ...]:
        if self.offsets.dtype == np.uint8:
            return np.unpackbits(self.offsets, axis=1).nonzero()
        return tuple(self.offsets.T)


class Marks:
    """Only those of kept steps are read, so only they name marks and widen the canvas."""

    def __init__(self, xy: bool) -> None:
        self.names: list[str] = []
        self.covered = NOWHERE
        self._xy = xy
        self._kept: Spool[tuple[int, dict[str, _Places]]] = Spool()
        self._latest: Mapping[str, Any] = {}
        self._origin = 0, 0

    def read(self, marks: Mapping[str, Any], origin: tuple[int, int], must_copy: bool) -> None:
        if not isinstance(marks, Mapping):
            raise Error("marks are a dict from names to sets or masks")
        self._origin = origin
        self._latest = {name: _copied(m) for name, m in marks.items()} if must_copy else marks

    def keep(self, number: int) -> None:
        found = {name: self._places(name, cells) for name, cells in self._latest.items()}
        names = list(dict.fromkeys([*self.names, *found]))
        if len(names) > limits.MARKS:
            raise Error(f"past the limit of {limits.MARKS} marks")
        self.names = names
        for places in found.values():
            self.covered = self.covered.union(places.box)
        if found:
            self._kept.append((number, found))

    def added_to(self, steps: Iterator[Step]) -> Iterator[Step]:
        kept, number, found = iter(self._kept), -1, dict[str, _Places]()
        for step in steps:
            while number < step.number:
                number, found = next(kept, (step.number, {}))
            yield step._replace(marks=partial(self._bits, found if number == step.number else {}))

    def _bits(self, found: Mapping[str, _Places], box: Box, shrink: int) -> Cells:
        bits = np.zeros((-(-box.height // shrink), -(-box.width // shrink)), np.uint8)
        for name, places in found.items():
            rows, columns = places.rows_and_columns()
            rows, columns = (
                rows + (places.box.top - box.top),
                columns + (places.box.left - box.left),
            )
            inside = (rows >= 0) & (rows < box.height) & (columns >= 0) & (columns < box.width)
            bits[rows[inside] // shrink, columns[inside] // shrink] |= 1 << self.names.index(name)
        return bits

    def _places(self, name: object, cells: Any) -> _Places:
        if not isinstance(name, str) or not name:
            raise Error(f"{name!r} cannot name a mark; use text")
        try:
            array = on_host(cells) if arrays.is_array(cells) else self._listed(cells)
        except (Error, TypeError) as error:
            if is_the_users(error):
                raise
            raise Error(f"the mark {name!r} is no mask or set of points: {error}") from None
        if array.dtype == bool and array.ndim == 2:
            return _Places(Box(*self._origin, *array.shape), np.packbits(array, axis=1))
        if not array.size:
            return _Places(NOWHERE, np.empty((0, 2), np.int64))
        if array.dtype.kind not in "iu" or array.shape[1:] != (2,):
            raise Error(f"the mark {name!r} must be a mask of bools, or pairs of integers")
        points = array.astype(np.int64)[:, :: -1 if self._xy else 1] + self._origin
        corner = points.min(axis=0)
        return _Places(
            Box(*corner.tolist(), *(np.ptp(points, axis=0) + 1).tolist()), points - corner
        )

    def _listed(self, cells: Any) -> NDArray[Any]:
        """A mask, or points in the user's own order of axes."""
        if isinstance(cells, complex) or (isinstance(cells, tuple) and np.shape(cells) == (2,)):
            cells = [cells]
        items = list(cells)
        if items and not isinstance(cells, AbstractSet) and np.asarray(items[0]).dtype == bool:
            return np.array(items)
        places = [place_of(item, self._xy) for item in items]
        return np.array(places, np.int64).reshape(-1, 2)[:, :: -1 if self._xy else 1]


def styled(names: list[str], look: Look) -> tuple[Callable[[Theme], list[Mark]], Look]:
    """The marks as they look on a theme; and the look, less the colours that were for marks."""
    if unknown := [name for name in look.marks if name not in names]:
        known = ", ".join(names) or "none"
        raise Error(f"{option('marks')}: no drawn step has {unknown[0]!r}; they have {known}")
    keyed = look.colors.keyed if look.colors else {}

    def on(theme: Theme) -> list[Mark]:
        defaults = map(from_hex, (_ON_DARK if is_dark(theme.page) else _ON_LIGHT).split())
        marks = []
        for name, default in zip(names, defaults, strict=False):
            style, colour = look.marks.get(name, ("fill", None))
            marks.append(Mark(name, colour or keyed.get(name, default), style))
        return marks

    are_all_for_marks = keyed and keyed.keys() <= set(names)
    return on, look._replace(colors=None) if are_all_for_marks else look


def _copied(cells: Any) -> Any:
    return on_host(cells).copy() if arrays.is_array(cells) else copy.copy(cells)
