"""Reading the steps of one board as edits, each of which holds what that step changed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..base import limits
from ..base.boxes import EVERYWHERE, NOWHERE, Box
from ..base.edits import Edit, box_around, nothing_changed
from ..base.errors import Error
from ..base.host import on_host
from ..color.true_color import TrueColor
from ..color.user_scale import UserScale
from ..options.groups import Options
from .forms import Form, check_size
from .framing import block_corner, block_side
from .marks import mask_edit, read_mark
from .places import Mask
from .snapshots import Snapshot, snapshot_type
from .source import Facts
from .store import MarkSummary, StepSummary
from .things import Things


class BoardReader:
    """Turns one board's steps into edits, by comparing each with the last.

    A failure may leave it half changed. Then a new one takes over, and stores its first step whole.
    """

    def __init__(self, options: Options, stacks: bool) -> None:
        """With `stacks`, each step is a row that is added to those before it."""
        self._options, self._framing, self._stacks = options, options.framing, stacks
        self._coords = options.input.coords
        self.extent = NOWHERE  # Around every step of the recording.
        self._origin, self._background = (0, 0), None
        self._snapshot: Snapshot | None = None
        self._masks: dict[str, Mask] = {}
        # Of the last grid, which has been checked.
        self._shape, self._box, self._is_shrunk = (0, 0), NOWHERE, False

    def start_step(self, origin: tuple[int, int], background: Any, extent: Box) -> None:
        """Prepare for a step at that origin, after others that cover `extent`."""
        self.extent = extent
        if (origin, background) != (self._origin, self._background):
            self._origin, self._background = origin, background
            self._snapshot, self._masks, self._shape = None, {}, (0, 0)

    def read(
        self,
        heading: tuple[int, Facts, Any, int | None],
        form: Form,
        marks: Mapping[str, Any],
        scale: UserScale,
    ) -> tuple[StepSummary, Edit, dict[str, Edit | Things]]:
        """Return a summary that starts with `heading`, and the edits of the cells and marks."""
        is_sparse = isinstance(form, dict | set)
        if not is_sparse:  # Its size is checked before anything so large is allocated.
            self._check_grid(form)
        is_in_place = not (is_sparse or self._stacks) and self._is_read_in_place(form)
        if is_in_place and (categories := scale.survey(form)) is not None:
            self._snapshot, edit = None, self._read_in_place(form, scale)
            has_gaps, entries = False, None
        else:
            snapshot, edit = self._compare(on_host(form) if is_in_place else form, scale)
            categories = snapshot.categories(scale)
            has_gaps, entries = snapshot.has_gaps, snapshot.entries
        if self._stacks and heading[0]:
            edit = edit._replace(is_keyframe=False)
        box = self._cover(edit.box_of_additions) if is_sparse else self._box
        edits, extents = self._read_marks(marks) if marks or self._masks else ({}, {})
        summary = StepSummary(*heading, box, has_gaps, edit.side, categories, extents, entries)
        return summary, edit.moved(*self._origin), edits

    def _visible(self) -> Box:
        """Return the viewport, in the step's own rows and columns."""
        top, left = self._origin
        return (self._framing.viewport or EVERYWHERE).moved(-top, -left)

    def _check_grid(self, form: Any) -> None:
        rows, columns = (len(form), len(form[0])) if type(form) is list else form.shape[:2]
        if (rows, columns) != self._shape:
            check_size((rows, columns), limits.STEP_CELLS, "a step")
            self._box, self._shape = self._cover(Box(0, 0, rows, columns)), (rows, columns)
            self._is_shrunk = (self._framing.shrink or 1) > 1 or not limits.fits(rows, columns)

    def _compare(self, form: Form, scale: UserScale) -> tuple[Snapshot, Edit]:
        """Return what differs from the step before, or else a keyframe."""
        if type(scale) is TrueColor and scale.reads_channels:
            form = scale.pack(np.asarray(form))
        kind, snapshot = snapshot_type(form), self._snapshot
        if snapshot and type(snapshot) is kind and (edit := snapshot.update(form, scale)):
            return snapshot, edit
        snapshot = self._snapshot = kind(self._visible(), self._background, self._coords)
        edit = snapshot.update(form, scale)
        assert edit
        return snapshot, edit._replace(is_keyframe=True)

    def _is_read_in_place(self, form: Any) -> bool:
        """Return whether it is an array on a device, or one that is shrunk or too large to copy."""
        if type(form) is np.ndarray:
            return self._is_shrunk
        return not isinstance(form, list | np.ndarray)

    def _read_in_place(self, array: Any, scale: UserScale) -> Edit:
        """Crop and shrink an array where it lives, and bring only the result here."""
        whole = Box(0, 0, *array.shape[:2])
        if not (box := whole.overlap(self._visible())).height:
            return nothing_changed(scale.dtype)._replace(is_keyframe=True)
        (top, left), side = block_corner(self._framing), block_side(self._box, self._framing)
        cells = array if box == whole else array[*box.slices, ...]
        placed = box.moved(*self._origin).moved(-top, -left)
        return Edit(box, scale.values_of_blocks(cells, placed, side), is_keyframe=True, side=side)

    def _read_marks(
        self, marks: Mapping[str, Any]
    ) -> tuple[dict[str, Edit | Things], dict[str, MarkSummary]]:
        """Return each mark's things, or else the edit of its mask, and its summary."""
        found: dict[str, Edit | Things] = {}
        summaries, before, self._masks = {}, self._masks, {}
        for name, where in marks.items():
            mark = read_mark(name, where, self._options, self._shape)
            if isinstance(mark, Things):
                found[name] = things = mark.moved(*self._origin)
                extent = NOWHERE if things.default_shape == "wall" else box_around(things.cells())
                summaries[name] = MarkSummary(extent, things.default_shape, things.is_ordered)
            else:
                edit, self._masks[name] = mask_edit(mark, before.get(name))
                found[name] = edit.moved(*self._origin)
                summaries[name] = MarkSummary(Box(*self._origin, *mark.shape))
        return found, summaries

    def _cover(self, own_box: Box) -> Box:
        """Return where a step's cells lie on the canvas, unless that is out of bounds."""
        box = own_box.moved(*self._origin)
        if (extent := self.extent.union(box)) != self.extent:
            if (bounds := self._framing.bounds) and extent.union(bounds) != bounds:
                is_xy = self._coords == "xy"
                reach, allowed = (tuple(b.transposed if is_xy else b) for b in (box, bounds))
                raise Error(
                    f"it reaches over {reach}, outside the bounds {allowed}; a viewport crops"
                )
            block_side(extent, self._framing)  # It refuses a canvas that is too large.
            self.extent = extent
        return box
