"""Reading users' steps: each that is read shapes the canvas and the colours, and some are kept."""

import math
import re
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ...base import limits
from ...base.errors import Error, option
from ...model.frame import Frame
from ...model.grid import EVERYWHERE, NOWHERE, Box, Facts
from ...model.tape import Edit, Tape
from ...options import values
from ...options.groups import Input, Options
from .blends import MeanInteger, blend_for
from .copies import Afar, Copy, copy_of
from .forms import Array, Form, check_size, form_of, on_host, place_of
from .marks import Marks
from .numbering import Floats, Levels, Numbering, Symbols, TrueColour
from .shrinking import corner_of, side_for
from .survey import Survey


class _Placing(NamedTuple):
    origin: tuple[int, int]
    background: float  # Its number.


class Recording:
    def __init__(self, options: Options) -> None:
        self.numbering = _numbering_for(options.input)
        self.tape, self.marks = Tape(), Marks(options.input.xy)
        self.boards = 0  # In a batch, which is read as one grid with each board below the last.
        self.last = -1
        self.covered = NOWHERE
        self.fact_is_number: dict[str, bool] = {}
        self.shortest_nanoseconds: int | None = None
        self.side = side_for(NOWHERE, options.framing)  # Of the blocks that are drawn as one.
        self.has_mean_integers = False
        self._input, self._framing, self._look = options.input, options.framing, options.look
        self._is_reduced = bool(self._framing.viewport) or (self._framing.shrink or 1) > 1
        self._survey = Survey()
        self._batch_shape: tuple[int, ...] = ()
        # Of the last step that was read:
        self._copy: Copy | None = None
        self._placing = self._unframed = _Placing((0, 0), self.numbering.nothing)
        self._box = NOWHERE
        self._facts: Facts = {}
        self._nanoseconds: int | None = None
        self._is_due = self._may_spoil = self._has_marks = False
        self._starts_afresh = True  # Whether it is no change to the last step that was kept.

    def read(self, number: int, step: object, is_due: bool = True, may_spoil: bool = False) -> None:
        """If it is due, it is kept at once. If not, it may have to outlast the user's array."""
        self.numbering.step, self._is_due, self._may_spoil = number, is_due, may_spoil
        try:
            if isinstance(step, Frame):
                self._read_frame(step)
            else:
                self._facts, self._nanoseconds, self._has_marks = {}, None, False
                self._read_cells(self._form(step), self._unframed)
        except Error as error:
            self._fail(error)
        self.last = number

    def settle(self) -> None:
        """Catches up with the values of the steps that were read on a device."""
        try:
            self._survey.settle(self.numbering)
        except Error as error:
            self._fail(error)

    def _fail(self, error: Error) -> NoReturn:
        self._copy = None  # It may be half changed.
        self.settle()  # An earlier fault comes first.
        raise Error(f"step {self.numbering.step}: {error}") from None

    def keep(self) -> None:
        """Puts the step that was read last on the tape."""
        assert self._copy
        if self._has_marks:
            try:
                self.marks.keep(self.last)
            except Error as error:
                self._fail(error)
        (top, left), background = self._placing
        box, numbers, places, _, side = self._copy.edit(self._seen(), background)
        if top or left:
            box = box.moved(top, left)
            places = None if places is None else places + np.array([top, left])
        edit = Edit(box, numbers, places, self._starts_afresh, side)
        self.tape.add(edit, self.last, self._facts, background, self._nanoseconds)
        self._starts_afresh = False

    def _seen(self) -> Box:
        """In the step's own coordinates."""
        top, left = self._placing.origin
        return (self._framing.viewport or EVERYWHERE).moved(-top, -left)

    def _fetched(self, cells: Array, box: Box) -> Edit:
        if not box.height:
            return Edit(NOWHERE, np.empty(0, self.numbering.dtype))
        blend = blend_for(self.numbering, self._look, self.side)
        self.has_mean_integers |= isinstance(blend, MeanInteger)
        top, left = corner_of(self._framing)
        placed = box.moved(*self._placing.origin).moved(-top, -left)
        return Edit(box, blend.of_array(cells, placed, self.side), side=self.side)

    def _form(self, cells: object) -> Form:
        """The first step decides whether the run has colours or values."""
        if self._input.batch:
            cells = self._stacked(cells)
        form = form_of(cells, self._input.channels == "first", self._is_reduced)
        if getattr(form, "ndim", 2) == 3:
            return self._colours(form)
        if type(self.numbering) is TrueColour:
            raise Error("it holds values, but the steps before it hold colours")
        return form

    def _stacked(self, batch: Any) -> Array:
        batch = np.asarray(batch) if isinstance(batch, list | tuple) else batch
        shape = tuple(getattr(batch, "shape", ()))
        if len(shape) not in (3, 4) or 0 in shape:
            raise Error(f"a batch is an array of boards, rows and columns, not of shape {shape}")
        if self.boards and shape != self._batch_shape:
            raise Error(f"its shape is {shape}, but the batches before it were {self._batch_shape}")
        self.boards, self._batch_shape = shape[0], shape
        batch = batch if hasattr(batch, "swapaxes") else on_host(batch)
        if len(shape) == 4 and self._input.channels == "first":
            return batch.swapaxes(0, 1).reshape(shape[1], -1, shape[3])
        return batch.reshape(-1, *shape[2:])

    def _colours(self, channels: Array) -> Form:
        """Packed, unless they are read from afar."""
        if not isinstance(self.numbering, TrueColour):
            if self.last >= 0:
                shape = tuple(channels.shape)
                raise Error(f"expected values as before, not shape {shape}, which holds colours")
            if (span := self._input.range) == "auto":
                raise Error(f"colours need a fixed range, such as {option('range', (0, 1))}")
            self.numbering = TrueColour(
                Levels(*span, self._input.clip, count=256) if span else None
            )
            self._unframed = _Placing((0, 0), self.numbering.nothing)
        form: Form = channels if self._is_afar(channels) else self.numbering.packed(channels)
        return form

    def _is_afar(self, form: Any) -> bool:
        """Whether it is an array on a device, or one that is shrunk or too large to copy."""
        if type(form) is np.ndarray:
            return self.side > 1 or not limits.fits(*form.shape[:2])
        return not isinstance(form, list | dict | set | np.ndarray)

    def _read_frame(self, frame: Frame) -> None:
        form, origin = self._form(frame.cells), place_of(frame.origin, self._input.xy)
        self._read_cells(form, _Placing(origin, self.numbering.of_background(frame.background)))
        if has_marks := bool(frame.marks):
            self.marks.read(frame.marks, origin, must_copy=self._may_spoil and not self._is_due)
        self._has_marks = has_marks
        self._facts = {name: self._fact(name, fact) for name, fact in frame.facts.items()}
        self._nanoseconds = None if frame.duration is None else values.duration(frame.duration)
        if own := self._nanoseconds:
            self.shortest_nanoseconds = min(own, self.shortest_nanoseconds or own)

    def _read_cells(self, form: Form, placing: _Placing) -> None:
        if not (self._copy and placing == self._placing and self._copy.follow(form)):
            self._copy, self._placing, self._starts_afresh = None, placing, True
            self._copy, self._box = self._copy_of(form), NOWHERE
        if self._copy.box != self._box:
            self._cover(self._copy.box)

    def _copy_of(self, form: Form) -> Copy:
        is_afar = self._is_afar(form)
        if isinstance(form, dict | set):
            self.numbering.has_gaps = True
        else:  # Before anything of its size is allocated.
            shape = (len(form), len(form[0])) if isinstance(form, list) else form.shape[:2]
            check_size(shape, limits.STEP_CELLS, "a step")
            self._cover(Box(0, 0, *shape))
        if is_afar:
            self._survey.add(form, self.numbering, can_wait=not self._is_due)
            return Afar(form, self._seen(), self._may_spoil and not self._is_due, self._fetched)
        self._survey.settle(self.numbering)
        return copy_of(form, self.numbering, self._input.xy)

    def _cover(self, own_box: Box) -> None:
        box = own_box.moved(*self._placing.origin)
        covered = self.covered.union(box)
        if bounds := self._framing.bounds:
            if covered.union(bounds) != bounds:
                reach, allowed = (
                    tuple(b.transposed if self._input.xy else b) for b in (box, bounds)
                )
                raise Error(
                    f"it reaches over {reach}, outside the bounds {allowed}; a viewport crops"
                )
        elif covered != self.covered:
            self.side = side_for(covered, self._framing)
        if self.covered not in (NOWHERE, box):
            self.numbering.has_gaps = True
        self._box, self.covered = own_box, covered

    def _fact(self, name: str, fact: Any) -> object:
        if name not in self.fact_is_number and not (
            isinstance(name, str) and re.fullmatch(r"[^\W\d][\w -]*", name)
        ):
            raise Error(f"{name!r} cannot name a fact; use letters, digits and spaces")
        plain = fact.item() if getattr(fact, "shape", None) == () else fact
        is_number = type(plain) is int or (type(plain) is float and math.isfinite(plain))
        self.fact_is_number[name] = is_number and self.fact_is_number.get(name, True)
        return plain if is_number else str(plain)


def _numbering_for(given: Input) -> Numbering:
    if given.range == "auto":
        return Floats()
    return Levels(*given.range, given.clip) if given.range else Symbols()
