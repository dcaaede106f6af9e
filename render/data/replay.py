"""Applying stored edits in turn, to get back each step's cells or its blocks."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import EVERYWHERE, NOWHERE, Box, View
from ..base.changes import catch_up
from ..base.edits import Edit, box_around
from ..color.blocks import Blocks
from ..color.scale import Shrinker
from .source import Field


class Replay(Protocol):
    def apply(self, edit: Edit, background: Any) -> None:
        """Go on to the next stored step."""

    def field(self) -> Field:
        """Return the present step, as a change to the one for which this was last called."""


class CellReplay:
    """Keeps every cell of a view that is not shrunk."""

    def __init__(self, view: View, dtype: type, is_exact: bool = False) -> None:
        """With `is_exact`, even a keyframe counts as changing only the cells that differ."""
        self._box, self._grid, self._dtype, self._is_exact = view.box, view.grid, dtype, is_exact
        self._cells: NDArray[Any] = np.empty((0, 0), dtype)
        self._background: Any = None
        self._changed = self._filled = NOWHERE

    def apply(self, edit: Edit, background: Any) -> None:
        if edit.side > 1:  # It was too large for a picture, so it is not among the drawn steps.
            return
        edit = edit.cropped(self._box).moved(-self._box.top, -self._box.left)
        changed = edit.box
        if not edit.is_keyframe:
            _write(edit, self._cells, self._grid)
        elif self._is_exact and self._cells.size:
            changed = self._replace_exactly(edit)
        else:
            self._background = background
            self._cells = np.full(self._grid[2:], background, self._dtype)
            _write(edit, self._cells, self._grid)
            changed = self._grid
        if self._is_exact:
            self._filled = edit.box if edit.is_keyframe else self._filled.union(edit.box)
        self._changed = self._changed.union(changed)

    def field(self) -> Field:
        changed, self._changed = self._changed, NOWHERE
        return Field(self._read, changed, self._background)

    def _read(self, part: Box) -> NDArray[Any]:
        return self._cells[part.slices]

    def _replace_exactly(self, edit: Edit) -> Box:
        if not (box := self._filled.union(edit.box)).height:
            return NOWHERE
        _write(edit, new := np.full(box[2:], self._background, self._dtype), box)
        return catch_up(self._cells[box.slices], new).moved(box.top, box.left)


class WholeStep:
    """Keeps a step in the form in which it was stored, so that a sparse one stays sparse."""

    def __init__(self) -> None:
        self._dense = Edit(NOWHERE, np.empty((0, 0), np.uint8))
        self._sparse: dict[tuple[int, int], Any] | None = None
        self._touched: set[tuple[int, int]] = set()
        self._changed = NOWHERE

    @property
    def is_sparse(self) -> bool:
        return self._sparse is not None

    def apply(self, edit: Edit, background: Any) -> None:
        if edit.is_keyframe:
            self._dense, self._sparse = edit._replace(values=edit.values.copy()), None
            self._touched, self._changed = set(), NOWHERE
        if edit.places is not None:
            cells = self._sparse = self._sparse or {}
            places = list(map(tuple, edit.places.tolist()))
            for place in places[: edit.removed]:
                cells.pop(place, None)
            cells.update(
                zip(places[edit.removed :], edit.values[edit.removed :].tolist(), strict=True)
            )
            self._touched.update(places[edit.removed :])
        elif edit.box.height:
            self._changed = self._changed.union(edit.box)
            if not edit.is_keyframe:
                self._make_room(edit, background)
                _write(edit, self._dense.values, self._dense.box)

    def _make_room(self, edit: Edit, background: Any) -> None:
        """Widen the type of the cells for an edit, and their box too if it is a new row."""
        old, box = self._dense, self._dense.box.union(edit.box)
        dtype = np.promote_types(old.values.dtype, edit.values.dtype)
        if (box, dtype) != (old.box, old.values.dtype):
            self._dense = old._replace(box=box, values=np.full(box[2:], background, dtype))
            _write(old, self._dense.values, box)

    def whole(self, dtype: type) -> Edit:
        """Return the present step as one edit of the background."""
        return self._dense if self._sparse is None else _sparse_edit(self._sparse, dtype)

    def take_written(self, dtype: type) -> Edit:
        """Return the present cells that were written since this was last called."""
        touched, self._touched = self._touched, set()
        changed, self._changed = self._changed, NOWHERE
        if (cells := self._sparse) is None:
            return self._dense.cropped(changed)
        return _sparse_edit({place: cells[place] for place in touched if place in cells}, dtype)


class BlockReplay:
    """Works out the blocks of a shrunk view from each whole step."""

    def __init__(self, view: View, canvas: Box, dtype: type, shrinker: Shrinker) -> None:
        self._corner, self._side = (-view.box.top, -view.box.left), view.shrink
        self._canvas, self._dtype, self._shrinker = canvas, dtype, shrinker
        self._step, self._background = WholeStep(), 0

    def apply(self, edit: Edit, background: Any) -> None:
        self._step.apply(edit, background)
        self._background = background

    def field(self) -> Field:
        edit = self._step.whole(self._dtype).cropped(self._canvas).moved(*self._corner)
        background: NDArray[Any] = np.array([self._background], self._dtype)
        if edit.places is not None:  # To a block, a cell that holds the background is not there.
            differs = (edit.values != background) & (edit.values == edit.values)
            edit = edit._replace(values=edit.values[differs], places=edit.places[differs])
        blocks = Blocks(edit, background, self._canvas.moved(*self._corner), self._side)
        values, margin = self._shrinker(blocks)
        return Field(lambda part: values[part.slices], EVERYWHERE, margin)


def any_in_block(blocks: Blocks) -> tuple[NDArray[Any], Any]:
    """Shrink a mark, which is on a block if it is on any of its cells."""
    return blocks.greatest(np.asarray).astype(np.uint8), 0


def _write(edit: Edit, cells: NDArray[Any], box: Box) -> None:
    """Apply an edit to the cells of a box that holds it."""
    if edit.places is not None:
        cells[edit.places[:, 0] - box.top, edit.places[:, 1] - box.left] = edit.values
    elif edit.box.height:
        cells[edit.box.within(box)] = edit.values


def _sparse_edit(cells: dict[tuple[int, int], Any], dtype: type) -> Edit:
    places = np.array(list(cells), np.int64).reshape(-1, 2)
    return Edit(box_around(places), np.array(list(cells.values()), dtype), places)
