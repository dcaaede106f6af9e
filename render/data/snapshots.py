"""Our copy of the step that was stored last, with which we find what the next one changes."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import cached_property
from itertools import chain, compress
from operator import ne
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..base.changes import catch_up, touched_keys
from ..base.edits import Edit, nothing_changed
from ..base.host import plain_values
from ..color.scale import Values
from ..color.user_scale import UserScale
from .forms import Form, Rows, are_plain_keys
from .points import place_of

# What comparing a cell can raise if it holds an array. Reading it afresh says what is wrong.
_INCOMPARABLE = (TypeError, ValueError, RuntimeError)


class Snapshot(ABC):
    """A copy of the last step. It starts empty, and has the step's own rows and columns."""

    has_gaps = False
    entries: int | None = None  # How many a dict has.

    def __init__(self, visible: Box, background: Any, coords: str) -> None:
        self._visible, self._background, self._coords = visible, background, coords

    @abstractmethod
    def update(self, form: Any, scale: UserScale) -> Edit | None:
        """Become that step and return what changed, or None if it is too unlike the one before."""

    def categories(self, scale: UserScale) -> frozenset[int] | None:
        """Return the categories of the whole step, if its edits may leave some out."""
        return None


def snapshot_type(form: Form) -> type[Snapshot]:
    if isinstance(form, dict):
        return _Dict
    if isinstance(form, set):
        return _Set
    if isinstance(form, list):
        return _Rows
    return _Array if type(form) is np.ndarray else _Masked


class _Dense(Snapshot):
    """Only the visible part of an edit is stored."""

    _cells: NDArray[Any] | None = None

    @cached_property
    def _is_cropped(self) -> bool:
        assert self._cells is not None
        whole = Box(0, 0, *self._cells.shape)
        return whole.overlap(self._visible) != whole


class _Array(_Dense):
    """It keeps the user's own values, since comparing those costs least."""

    def update(self, form: NDArray[Any], scale: UserScale) -> Edit | None:
        if (cells := self._cells) is None:
            cells = self._cells = form.copy()
            changed = Box(0, 0, *form.shape)
        elif (form.shape, form.dtype) != (cells.shape, cells.dtype):
            return None
        else:
            changed = catch_up(cells, form)
        if changed.height:
            scale.check(cells[changed.slices])
        if not (box := changed.overlap(self._visible) if self._is_cropped else changed).height:
            return nothing_changed(scale.dtype)
        return Edit(box, scale.values_of(cells[box.slices]))

    def categories(self, scale: UserScale) -> frozenset[int] | None:
        if not (scale.has_categories and self._is_cropped):
            return None
        assert self._cells is not None
        return scale.survey(self._cells) or scale.categories_in(scale.values_of(self._cells))


class _Converted(_Dense):
    """It keeps the values to store."""

    def categories(self, scale: UserScale) -> frozenset[int] | None:
        assert self._cells is not None
        return scale.categories_in(self._cells) if self._is_cropped else None

    def _edit(self, changed: Box, scale: UserScale) -> Edit:
        assert self._cells is not None
        edit = Edit(changed, self._cells[changed.slices]).cropped(self._visible)
        return edit._replace(values=edit.values.astype(scale.dtype))

    def _start(self, shape: tuple[int, ...], scale: UserScale) -> NDArray[Any]:
        # With room for any number that is yet to come.
        self._cells = np.full(shape, scale.nothing, np.promote_types(scale.dtype, np.uint16))
        return self._cells


class _Masked(_Converted):
    def update(self, form: Any, scale: UserScale) -> Edit | None:
        if self._cells is not None:
            return None
        cells = self._start(form.shape, scale)
        if (present := form.compressed()).size:
            scale.check(present)
            cells[~form.mask] = scale.values_of(present)
        cells[form.mask] = scale.values_of_objects([math.nan])[0]
        return self._edit(Box(0, 0, *form.shape), scale)


class _Rows(_Converted):
    _rows: Rows

    def update(self, form: Rows, scale: UserScale) -> Edit | None:
        shape = len(form), len(form[0])
        if (cells := self._cells) is None:
            self._rows = [[]] * len(form)
            self._read(form, list(range(len(form))), self._start(shape, scale), scale)
            return self._edit(Box(0, 0, *shape), scale)
        if shape != cells.shape:
            return None
        try:
            changed = list(compress(range(len(form)), map(ne, form, self._rows)))
        except _INCOMPARABLE:
            return None
        if not changed:
            return nothing_changed(scale.dtype)
        return self._edit(self._read(form, changed, cells, scale), scale)

    def _read(self, rows: Rows, changed: list[int], cells: Values, scale: UserScale) -> Box:
        """Copy some of the rows, and return the box in which their values differ."""
        width = cells.shape[1]
        flat = plain_values(list(chain.from_iterable(rows[row] for row in changed)))
        band = cells[changed[0] : changed[-1] + 1]
        new = band.copy()
        new[np.subtract(changed, changed[0])] = scale.values_of_objects(flat).reshape(-1, width)
        for at, row in enumerate(changed):
            self._rows[row] = list(flat[at * width : (at + 1) * width])
        return catch_up(band, new).moved(changed[0], 0)


class _Sparse(Snapshot):
    """It stays sparse, since its cells may lie far apart."""

    has_gaps = True
    _has_plain_keys = True

    def _edit(self, gone: Collection[Any], keys: Collection[Any], values: Values) -> Edit:
        self._has_plain_keys &= are_plain_keys(keys)
        if not (places := [place_of(key, self._coords) for key in chain(gone, keys)]):
            return nothing_changed(values.dtype)
        if gone:
            values = np.concatenate([np.full(len(gone), self._background, values.dtype), values])
        rows, columns = zip(*places, strict=True)
        top, left = min(rows), min(columns)
        box = Box(top, left, max(rows) - top + 1, max(columns) - left + 1)
        return Edit(box, values, np.array(places, np.int64), removed=len(gone))


class _Dict(_Sparse):
    _cells: dict[Any, Any] | None = None

    def update(self, form: dict[Any, Any], scale: UserScale) -> Edit | None:
        touched: Collection[Any] = list(form) if self._cells is None else ()
        gone: list[Any] = []
        if self._cells is None:
            self._cells = {}
        elif not self._has_plain_keys:
            return None
        else:
            try:
                touched, is_in_order = touched_keys(self._cells, form)
            except _INCOMPARABLE:
                return None
            gone = [key for key in touched if key not in form]
            if not is_in_order:
                touched, self._cells = list(filter(touched.__contains__, form)), dict.copy(form)
        self.entries = len(form)
        values = plain_values([form[key] for key in touched])
        self._cells.update(zip(touched, values, strict=True))
        return self._edit(gone, touched, scale.values_of_objects(values))


class _Set(_Sparse):
    _cells: set[Any] | None = None

    def update(self, form: set[Any], scale: UserScale) -> Edit | None:
        if not self._has_plain_keys:
            return None
        cells = self._cells = self._cells or set()
        new = form - cells
        gone = cells - form if len(cells) + len(new) > len(form) else set()
        cells -= gone
        cells |= new
        return self._edit(gone, new, scale.values_of_objects([True][: len(new)]).repeat(len(new)))
