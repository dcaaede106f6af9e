"""Reading a user's steps into a store."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.boxes import EVERYWHERE, NOWHERE, Box
from ..base.edits import Edit, nothing_changed
from ..base.errors import Error, option
from ..color.categorical import Categorical
from ..color.continuous import Continuous, ExactContinuous
from ..color.ranges import Range
from ..color.true_color import TrueColor
from ..color.user_scale import UserScale
from ..options import values
from ..options.groups import Options
from .forms import Form, boards_in, check_size, form_of, place_of
from .frame import Frame
from .framing import block_corner, block_side
from .marks import marks_by_board, read_mark
from .sampling import Sampler
from .snapshots import Snapshot, snapshot_type
from .store import StepSummary, Store, StoredStep


class Previous:
    """What is kept of one board's last stored step, to compare the next one with.

    Reading changes it, so after a failure it is dropped, and the next step is stored whole.
    """

    def __init__(self) -> None:
        self.placing: tuple[tuple[int, int], Any] | None = None  # Its origin and background.
        self.snapshot: Snapshot | None = None
        self.masks: dict[str, NDArray[Any] | None] = {}


class Recording(NamedTuple):
    """The steps that have been stored so far. It never changes: `plus` returns a longer one."""

    options: Options
    sampler: Sampler
    scale: UserScale | None = None  # The first step decides whether it holds colours or values.
    boards: tuple[Store, ...] = ()  # One, unless the steps are batches.
    last: int = -1
    extent: Box = NOWHERE  # Around every step, drawn or not.
    batch_shape: tuple[int, ...] = ()
    mark_names: frozenset[str] = frozenset()

    def plus(self, number: int, frame: Frame, previous: Mapping[int, Previous]) -> "Recording":
        """Return a recording that also holds that step. `previous` is brought up to date."""
        try:
            return self._plus(number, frame, previous)
        except Error as error:
            raise Error(f"step {number}: {error}") from None

    def _plus(self, number: int, frame: Frame, previous: Mapping[int, Previous]) -> "Recording":
        options, batch_shape = self.options, self.batch_shape
        given, framing = options.input, options.framing
        is_reduced = bool(framing.viewport) or (framing.shrink or 1) > 1
        boards = [frame.cells]
        if given.batch:
            boards, batch_shape = boards_in(frame.cells, batch_shape, is_reduced)
        forms = [form_of(cells, given.channels == "first", is_reduced) for cells in boards]
        scale = self._scale_for(forms[0]).for_step(number)
        marks = marks_by_board(frame.marks, len(boards) if given.batch else 0)
        if len(mark_names := self.mark_names.union(frame.marks)) > limits.MARKS:
            raise Error(f"past the limit of {limits.MARKS} marks")
        facts = {name: _plain_fact(name, fact) for name, fact in frame.facts.items()}
        nanoseconds = None if frame.duration is None else values.duration(frame.duration)
        summary = StepSummary(number, facts, scale.store_background(frame.background), nanoseconds)
        reader = _Reader(options, scale, place_of(frame.origin, given.xy), summary, self.extent)
        stores = tuple(
            store.plus(reader.read(forms[at], marks[at], previous[at]))
            for at, store in enumerate(self.boards or [Store() for _ in boards])
        )
        sampler = self.sampler.after(number)
        return Recording(
            options, sampler, scale, stores, number, reader.extent, batch_shape, mark_names
        )

    def _scale_for(self, form: Form) -> UserScale:
        holds_colors = getattr(form, "ndim", 2) == 3
        if self.scale is None:
            return _first_scale(self.options, holds_colors)
        if holds_colors == isinstance(self.scale, TrueColor):
            return self.scale
        if holds_colors:
            shape = tuple(getattr(form, "shape", ()))
            raise Error(f"expected values as before, not shape {shape}, which holds colours")
        raise Error("it holds values, but the steps before it hold colours")


class _Reader:
    """Reads the boards of one step."""

    def __init__(
        self,
        options: Options,
        scale: UserScale,
        origin: tuple[int, int],
        summary: StepSummary,
        extent: Box,
    ) -> None:
        self._framing, self._xy = options.framing, options.input.xy
        self._scale, self._origin, self._summary, self.extent = scale, origin, summary, extent

    def read(self, form: Form, marks: dict[str, Any], previous: Previous) -> StoredStep:
        number, facts, background, nanoseconds = self._summary[:4]
        if previous.placing != (self._origin, background):
            previous.placing = self._origin, background
            previous.snapshot, previous.masks = None, {}
        box = categories = None
        if not isinstance(form, dict | set):  # It is checked before anything so large is allocated.
            shape = (len(form), len(form[0])) if isinstance(form, list) else form.shape[:2]
            check_size(shape, limits.STEP_CELLS, "a step")
            box = self._cover(Box(0, 0, *shape))
        if box and self._is_read_in_place(form):
            previous.snapshot, has_gaps = None, False
            categories, edit = self._scale.survey(form), self._read_in_place(form, box)
        else:
            snapshot, edit = self._compare(form, previous)
            categories, has_gaps = snapshot.categories(self._scale), snapshot.has_gaps
        if box is None:
            box = self._cover(edit.box_of_additions)
        mark_edits, mark_extents = self._read_marks(marks, previous)
        summary = StepSummary(
            number,
            facts,
            background,
            nanoseconds,
            box,
            has_gaps,
            edit.side,
            categories,
            mark_extents,
        )
        return StoredStep(summary, edit.moved(*self._origin), mark_edits)

    @property
    def _visible(self) -> Box:
        """The viewport, in the step's own rows and columns."""
        top, left = self._origin
        return (self._framing.viewport or EVERYWHERE).moved(-top, -left)

    def _compare(self, form: Form, previous: Previous) -> tuple[Snapshot, Edit]:
        """Return what differs from the step before, or else a keyframe."""
        if isinstance(self._scale, TrueColor):
            form = self._scale.pack(np.asarray(form))
        kind, snapshot = snapshot_type(form), previous.snapshot
        if snapshot and type(snapshot) is kind and (edit := snapshot.update(form, self._scale)):
            return snapshot, edit
        snapshot = previous.snapshot = kind(self._visible, self._summary.background, self._xy)
        edit = snapshot.update(form, self._scale)
        assert edit
        return snapshot, edit._replace(is_keyframe=True)

    def _is_read_in_place(self, form: Any) -> bool:
        """Return whether it is an array on a device, or one that is shrunk or too large to copy."""
        if type(form) is np.ndarray:
            return (self._framing.shrink or 1) > 1 or not limits.fits(*form.shape[:2])
        return not isinstance(form, list | np.ndarray)

    def _read_in_place(self, array: Any, extent: Box) -> Edit:
        """Crop and shrink an array where it lives, and bring only the result here."""
        whole = Box(0, 0, *array.shape[:2])
        if not (box := whole.overlap(self._visible)).height:
            return nothing_changed(self._scale.dtype)._replace(is_keyframe=True)
        (top, left), side = block_corner(self._framing), block_side(extent, self._framing)
        cells = array if box == whole else array[*box.slices, ...]
        placed = box.moved(*self._origin).moved(-top, -left)
        return Edit(box, self._scale.store_blocks(cells, placed, side), is_keyframe=True, side=side)

    def _read_marks(
        self, marks: dict[str, Any], previous: Previous
    ) -> tuple[dict[str, Edit], dict[str, Box]]:
        edits, extents, before, previous.masks = {}, {}, previous.masks, {}
        for name, where in marks.items():
            edit, extent, previous.masks[name] = read_mark(name, where, before.get(name), self._xy)
            edits[name], extents[name] = edit.moved(*self._origin), extent.moved(*self._origin)
        return edits, extents

    def _cover(self, own_box: Box) -> Box:
        """Return where a step's cells lie on the canvas, unless that is out of bounds."""
        box = own_box.moved(*self._origin)
        if (extent := self.extent.union(box)) != self.extent:
            if (bounds := self._framing.bounds) and extent.union(bounds) != bounds:
                reach, allowed = (tuple(b.transposed if self._xy else b) for b in (box, bounds))
                raise Error(
                    f"it reaches over {reach}, outside the bounds {allowed}; a viewport crops"
                )
            block_side(extent, self._framing)  # It refuses a canvas that is too large.
            self.extent = extent
        return box


def _first_scale(options: Options, holds_colors: bool) -> UserScale:
    given, look = options.input, options.look
    span = Range(*given.range, given.clip) if isinstance(given.range, tuple) else None
    if holds_colors:
        if given.range == "auto":
            raise Error(f"colours need a fixed range, such as {option('range', (0, 1))}")
        return TrueColor(look.colors, span)
    if given.range is None:
        return Categorical(look.value_colors)
    if span is None or look.writes_in_cells:
        return ExactContinuous(look.value_colors, span)
    return Continuous(look.value_colors, span)


def _plain_fact(name: object, fact: Any) -> object:
    """Return a fact as a finite Python number, or else as text."""
    if not (
        isinstance(name, str) and (name.isidentifier() or re.fullmatch(r"[^\W\d][\w -]*", name))
    ):
        raise Error(f"{name!r} cannot name a fact; use letters, digits and spaces")
    plain = fact.item() if getattr(fact, "shape", None) == () else fact
    is_number = type(plain) is int or (type(plain) is float and math.isfinite(plain))
    return plain if is_number else str(plain)
