"""Reading where a step's marks are, from a mask or from points."""

from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import NOWHERE, Box
from ..base.changes import catch_up
from ..base.computing import is_the_users
from ..base.edits import Edit, box_around
from ..base.errors import Error
from ..base.host import on_host
from ..solvers import arrays
from .forms import place_of


def marks_by_board(marks: Any, boards: int) -> list[dict[str, Any]]:
    """Return each board's marks. `boards` is 0 for a step that is not a batch.

    In a batch, a mark that is one point, a set or a 2-D mask is on every board. Any other has an
    entry for each board.
    """
    if not isinstance(marks, Mapping):
        raise Error("marks are a dict from names to sets or masks")
    by_board: list[dict[str, Any]] = [{} for _ in range(boards or 1)]
    for name, where in marks.items():
        if not isinstance(name, str) or not name:
            raise Error(f"{name!r} cannot name a mark; use text")
        entries = _entries(name, where, boards) if boards else [where]
        for found, entry in zip(by_board, entries, strict=True):
            found[name] = entry
    return by_board


def read_mark(
    name: str, where: Any, mask_before: NDArray[Any] | None, xy: bool
) -> tuple[Edit, Box, NDArray[Any] | None]:
    """Return a mark's edit and its extent, and for a mask the copy to compare the next one with."""
    try:
        array = on_host(where) if arrays.is_array(where) else _listed(where, xy)
    except (Error, TypeError) as error:
        if is_the_users(error):
            raise
        raise Error(f"the mark {name!r} is no mask or set of points: {error}") from None
    if array.dtype == bool and array.ndim == 2:
        extent = Box(0, 0, *array.shape)
        if mask_before is None or mask_before.shape != array.shape:
            return Edit(extent, array, is_keyframe=True), extent, array.copy()
        changed = catch_up(mask_before, array)
        return Edit(changed, array[changed.slices]), extent, mask_before
    if not array.size:
        return Edit(NOWHERE, np.empty((0, 0), bool), is_keyframe=True), NOWHERE, None
    if array.dtype.kind not in "iu" or array.shape[-1:] != (2,) or array.ndim > 2:
        raise Error(f"the mark {name!r} must be a mask of bools, or pairs of integers")
    places = array.astype(np.int64).reshape(-1, 2)[:, :: -1 if xy else 1]
    box = box_around(places)
    return Edit(box, np.ones(len(places), bool), places, is_keyframe=True), box, None


def _entries(name: str, where: Any, boards: int) -> list[Any]:
    where = on_host(where) if arrays.is_array(where) else where
    is_mask = isinstance(where, np.ndarray) and where.dtype == bool and where.ndim == 2
    if is_mask or _is_one_point(where) or not isinstance(where, list | tuple | np.ndarray):
        return [where] * boards
    if len(where) != boards:
        raise Error(
            f"the mark {name!r} has {len(where)} entries for {boards} boards;"
            " give one for each board, or a set for them all"
        )
    return list(where)


def _is_one_point(where: Any) -> bool:
    if isinstance(where, np.ndarray):
        return bool(where.shape == (2,))
    if isinstance(where, tuple | list) and len(where) == 2:
        return all(isinstance(n, Number) or getattr(n, "shape", None) == () for n in where)
    return isinstance(where, complex)


def _listed(where: Any, xy: bool) -> NDArray[Any]:
    """Return a mask, or points in the user's own order of axes."""
    items = [where] if _is_one_point(where) else list(where)
    if items and not isinstance(where, AbstractSet) and np.asarray(items[0]).dtype == bool:
        return np.array(items)
    places = [place_of(item, xy) for item in items]
    return np.array(places, np.int64).reshape(-1, 2)[:, :: -1 if xy else 1]
