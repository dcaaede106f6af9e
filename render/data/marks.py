"""Sharing out a step's marks among its boards, and checking each against its style."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..base.boxes import Box
from ..base.changes import catch_up
from ..base.computing import is_the_users
from ..base.edits import Edit
from ..base.errors import Error
from ..base.host import on_host
from ..options.groups import Options
from ..options.marks import STROKES, MarkStyle
from ..solvers import arrays
from .places import Mask, is_one_point, read_places
from .points import hex_shift
from .things import Things

_EXPECTED = "expected a mask, points, or a dict of values; None among points breaks a line"


def marks_by_board(marks: Any, boards: int) -> list[dict[str, Any]]:
    """Return each board's marks. `boards` is 0 for a step that is not a batch.

    In a batch, a mark that is one point, a set, a dict or a 2-D mask is on every board. Any other
    has an entry for each board.
    """
    if not isinstance(marks, Mapping):
        raise Error("marks are a dict from names to points, masks or values")
    by_board: list[dict[str, Any]] = [{} for _ in range(boards or 1)]
    for name, where in marks.items():
        if not isinstance(name, str) or not name:
            raise Error(f"{name!r} cannot name a mark; use text")
        entries = _entries(name, where, boards) if boards else [where]
        for found, entry in zip(by_board, entries, strict=True):
            found[name] = entry
    return by_board


def read_mark(name: str, where: Any, options: Options, grid: tuple[int, int]) -> Mask | Things:
    """Return a mark as a mask, or else as its things. `grid` is the shape of its step."""
    style = options.look.marks.get(name, MarkStyle())
    if options.look.y_up and style.is_directed and isinstance(where, Mapping):
        where = _with_arrows_as_pairs(where)
    try:
        mark = read_places(where, style, options.input.coords, grid)
        if isinstance(mark, Things):
            mark.suited_to(style)  # Only to refuse it now. Its style may yet be changed.
            if mark.default_shape == "wall" and style.shape != "line":
                _check_neighbours(mark, options.look.is_hex)
        elif style.needs_values or style.shape in STROKES:
            Things(np.argwhere(mark)).suited_to(style)
    except (TypeError, ValueError) as error:
        if is_the_users(error):
            raise
        cause = error if isinstance(error, Error) else _EXPECTED
        raise Error(f"the mark {name!r}: {cause}") from None
    return mark


def mask_edit(mask: Mask, before: Mask | None) -> tuple[Edit, Mask]:
    """Return what changed in a mask, and the copy to compare the next one with."""
    if before is None or before.shape != mask.shape:
        return Edit(Box(0, 0, *mask.shape), mask, is_keyframe=True), mask.copy()
    changed = catch_up(before, mask)
    return Edit(changed, mask[changed.slices]), before


def _with_arrows_as_pairs(where: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Among directions in the grid's own rows, which run upwards, "^" is the way that they grow."""
    if all(isinstance(way, str) for way in where.values()):
        return where
    turned = {"^": "v", "v": "^"}
    return {at: turned.get(way, way) if isinstance(way, str) else way for at, way in where.items()}


def _check_neighbours(walls: Things, is_hex: bool) -> None:
    assert walls.values is not None
    down, across, rows = walls.values.imag, walls.values.real, walls.points[:, 0]
    apart = np.abs(down) + np.abs(across)
    if is_hex:
        apart = np.abs(across + hex_shift(rows + down) - hex_shift(rows)) + np.abs(down) / 2
    if (odd := np.flatnonzero((apart != 1) | (np.abs(down) > 1))).size:
        raise Error(f"the cells of pair {odd[0]} are not neighbours, so no wall lies between them")


def _entries(name: str, where: Any, boards: int) -> list[Any]:
    where = on_host(where) if arrays.is_array(where) else where
    is_mask = isinstance(where, np.ndarray) and where.dtype == bool and where.ndim == 2
    if is_mask or is_one_point(where) or not isinstance(where, list | tuple | np.ndarray):
        return [where] * boards
    if len(where) != boards:
        raise Error(
            f"the mark {name!r} has {len(where)} entries for {boards} boards;"
            " give one for each board, or a set for them all"
        )
    return list(where)
