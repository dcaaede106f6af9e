"""Our own copy of the latest step, which learns what the next one changes without reading it all.

A copy is needed in any case: a step may turn out to be the last, which is always drawn, only
after its generator has spoiled it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from itertools import chain, compress
from operator import ne
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.changes import catch_up, touched_keys
from ...model.grid import NOWHERE, Box
from ...model.tape import Edit
from ...solvers import devices
from .forms import Array, Form, Rows, are_plain_keys, place_of, plain_values
from .numbering import Numbering, Numbers

# What comparing a cell can raise if it holds an array. Reading it afresh says what is wrong.
_INCOMPARABLE = (TypeError, ValueError, RuntimeError)


class Copy(ABC):
    """In the step's own coordinates, before any origin."""

    box: Box  # Around every cell that it has held.

    @abstractmethod
    def follow(self, form: Form) -> bool:
        """Becomes the next step, unless that is too unlike it."""

    @abstractmethod
    def edit(self, within: Box, background: float) -> Edit:
        """What has changed there since this was last asked."""


def copy_of(form: Form, numbering: Numbering, xy: bool) -> Copy:
    if isinstance(form, dict):
        return _Dict(form, numbering, xy)
    if isinstance(form, set):
        return _Set(form, numbering, xy)
    if isinstance(form, list):
        return _Rows(form, numbering)
    return _Array(form, numbering) if type(form) is np.ndarray else _Masked(form, numbering)


class _Dense(Copy):
    """It keeps numbers."""

    def __init__(self, kept: NDArray[Any], numbering: Numbering) -> None:
        self._kept, self._numbering = kept, numbering
        self.box = self._unsent = Box(0, 0, *kept.shape)

    def edit(self, within: Box, background: float) -> Edit:
        box, self._unsent = self._unsent.overlap(within), NOWHERE
        if not box.height:
            return Edit(NOWHERE, np.empty(0, self._numbering.dtype))
        return Edit(box, self._numbers(self._kept[box.slices]))

    def _numbers(self, kept: NDArray[Any]) -> Numbers:
        return kept.astype(self._numbering.dtype)


class _Array(_Dense):
    """It keeps the values themselves, and numbers only those that are drawn."""

    def __init__(self, array: NDArray[Any], numbering: Numbering) -> None:
        numbering.admit(array)
        super().__init__(array.copy(), numbering)

    def follow(self, form: Form) -> bool:
        kept = self._kept
        if type(form) is not np.ndarray or form.shape != kept.shape or form.dtype != kept.dtype:
            return False
        if (changed := catch_up(kept, form)).height:
            self._numbering.admit(kept[changed.slices])
            self._unsent = self._unsent.union(changed)
        return True

    def _numbers(self, kept: NDArray[Any]) -> Numbers:
        return self._numbering.of_array(kept)


class _Masked(_Dense):
    def __init__(self, array: Any, numbering: Numbering) -> None:
        numbering.has_gaps = True
        numbers = np.full(array.shape, numbering.nothing, _roomy(numbering))
        if (present := array.compressed()).size:
            numbering.admit(present)
            numbers[~array.mask] = numbering.of_array(present)
        super().__init__(numbers, numbering)

    def follow(self, form: Form) -> bool:
        return False


class _Rows(_Dense):
    def __init__(self, rows: Rows, numbering: Numbering) -> None:
        self._rows: Rows = [[]] * len(rows)
        super().__init__(np.zeros((len(rows), len(rows[0])), _roomy(numbering)), numbering)
        self._read(rows, list(range(len(rows))))

    def follow(self, form: Form) -> bool:
        if not isinstance(form, list) or (len(form), len(form[0])) != self._kept.shape:
            return False
        try:
            changed = list(compress(range(len(form)), map(ne, form, self._rows)))
        except _INCOMPARABLE:
            return False
        if changed:
            self._read(form, changed)
        return True

    def _read(self, rows: Rows, changed: list[int]) -> None:
        width = self.box.width
        cells = plain_values(list(chain.from_iterable(rows[row] for row in changed)))
        band = self._kept[changed[0] : changed[-1] + 1]
        numbers = band.copy()
        numbers[np.subtract(changed, changed[0])] = self._numbering.of_each(cells).reshape(
            -1, width
        )
        self._unsent = self._unsent.union(catch_up(band, numbers).moved(changed[0], 0))
        for at, row in enumerate(changed):
            self._rows[row] = list(cells[at * width : (at + 1) * width])


class Afar(Copy):
    """For an array that is read where it lives. Only what is seen of it is ever brought here."""

    def __init__(
        self, array: Array, seen: Box, may_change: bool, fetch: Callable[[Array, Box], Edit]
    ) -> None:
        self.box = Box(0, 0, *array.shape[:2])
        self._seen, self._fetch = self.box.overlap(seen), fetch
        if self._seen.height and self._seen != self.box:
            array = array[*self._seen.slices, ...]
        self._cells = devices.copied(array) if may_change and self._seen.height else array

    def follow(self, form: Form) -> bool:
        return False

    def edit(self, within: Box, background: float) -> Edit:
        return self._fetch(self._cells, self._seen)


class _Sparse(Copy):
    """It stays sparse, since its cells may lie far apart."""

    def __init__(self, numbering: Numbering, xy: bool) -> None:
        self._numbering, self._xy, self.box = numbering, xy, NOWHERE
        self._unsent: dict[tuple[int, int], float | None] = {}  # None for a cell that has gone.
        self._has_plain_keys = True

    def _note(self, gone: Collection[Any], keys: Collection[Any], numbers: list[float]) -> None:
        for key in gone:
            self._unsent[place_of(key, self._xy)] = None
        if places := [place_of(key, self._xy) for key in keys]:
            self._unsent.update(zip(places, numbers, strict=True))
            self._has_plain_keys &= are_plain_keys(keys)
            self.box = self.box.union(_box_around(places))

    def edit(self, within: Box, background: float) -> Edit:
        unsent, self._unsent = self._unsent, {}
        if self.box.overlap(within) != self.box:
            rows, columns = range(within.top, within.bottom), range(within.left, within.right)
            unsent = {at: n for at, n in unsent.items() if at[0] in rows and at[1] in columns}
        if not unsent:
            return Edit(NOWHERE, np.empty(0, self._numbering.dtype))
        numbers = [background if number is None else number for number in unsent.values()]
        values: Numbers = np.array(numbers, self._numbering.dtype)
        return Edit(_box_around(unsent), values, np.array(list(unsent), np.int64))


class _Dict(_Sparse):
    def __init__(self, cells: dict[Any, Any], numbering: Numbering, xy: bool) -> None:
        super().__init__(numbering, xy)
        self._kept: dict[Any, Any] = {}
        self._read(cells, [], list(cells))

    def follow(self, form: Form) -> bool:
        if not (isinstance(form, dict) and self._has_plain_keys):
            return False
        try:
            touched, kept_order = touched_keys(self._kept, form)
        except _INCOMPARABLE:
            return False
        gone = [key for key in touched if key not in form]
        if not kept_order:
            # In the dict's own order, on which the numbers of new values depend.
            touched, self._kept = list(filter(touched.__contains__, form)), dict.copy(form)
        self._read(form, gone, touched)
        return True

    def _read(self, cells: dict[Any, Any], gone: Collection[Any], keys: Collection[Any]) -> None:
        values = plain_values([cells[key] for key in keys])
        self._note(gone, keys, self._numbering.of_each(values).tolist())
        self._kept.update(zip(keys, values, strict=True))


class _Set(_Sparse):
    def __init__(self, cells: set[Any], numbering: Numbering, xy: bool) -> None:
        super().__init__(numbering, xy)
        self._kept: set[Any] = set()
        self.follow(cells)

    def follow(self, form: Form) -> bool:
        if not (isinstance(form, set) and self._has_plain_keys):
            return False
        new = form - self._kept
        gone = self._kept - form if len(self._kept) + len(new) > len(form) else set()
        self._note(gone, new, self._numbering.of_each([True]).tolist() * len(new) if new else [])
        self._kept -= gone
        self._kept |= new
        return True


def _roomy(numbering: Numbering) -> np.dtype[Any]:
    """A type that also holds any number yet to come."""
    return np.promote_types(numbering.dtype, np.uint16)


def _box_around(places: Collection[tuple[int, int]]) -> Box:
    rows, columns = zip(*places, strict=True)
    top, left = min(rows), min(columns)
    return Box(top, left, max(rows) - top + 1, max(columns) - left + 1)
