"""Reading users' steps: each that is read shapes the canvas and the colours, and some are kept."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import Error, option
from ...model.frame import Frame
from ...model.grid import EVERYWHERE, NOWHERE, Box, Facts
from ...model.tape import Edit, Tape
from ...options import values
from ...options.groups import Input, Options
from .copies import Copy, copy_of
from .forms import Form, form_of, place_of
from .numbering import Floats, Levels, Numbering, Symbols, TrueColour


class _Placing(NamedTuple):
    origin: tuple[int, int]
    background: float  # Its number.


class Recording:
    def __init__(self, options: Options) -> None:
        self.numbering = _numbering_for(options.input)
        self.tape = Tape()
        self.last = -1
        self.covered = NOWHERE
        self.fact_is_number: dict[str, bool] = {}
        self.shortest_nanoseconds: int | None = None
        self._input, self._framing = options.input, options.framing
        # Of the last step that was read:
        self._copy: Copy | None = None
        self._placing = self._unframed = _Placing((0, 0), self.numbering.nothing)
        self._box = NOWHERE
        self._facts: Facts = {}
        self._nanoseconds: int | None = None
        self._starts_afresh = True  # Whether it is no change to the last step that was kept.

    def read(self, number: int, step: object) -> None:
        self.numbering.step = number
        try:
            if isinstance(step, Frame):
                self._read_frame(step)
            else:
                self._facts, self._nanoseconds = {}, None
                self._read_cells(self._form(step), self._unframed)
        except Error as error:
            self._copy = None  # It may be half changed.
            raise Error(f"step {number}: {error}") from None
        self.last = number

    def keep(self) -> None:
        """Puts the step that was read last on the tape."""
        assert self._copy
        (top, left), background = self._placing
        seen = (self._framing.viewport or EVERYWHERE).moved(-top, -left)
        box, numbers, places, _ = self._copy.edit(seen, background)
        if top or left:
            box = box.moved(top, left)
            places = None if places is None else places + np.array([top, left])
        edit = Edit(box, numbers, places, wipes=self._starts_afresh)
        self.tape.add(edit, self.last, self._facts, background, self._nanoseconds)
        self._starts_afresh = False

    def _form(self, cells: object) -> Form:
        """With colours packed. The first step decides whether the run has colours or values."""
        form = form_of(cells, self._input.channels == "first")
        if isinstance(form, np.ndarray) and form.ndim == 3:
            return self._packed(form)
        if type(self.numbering) is TrueColour:
            raise Error("it holds values, but the steps before it hold colours")
        return form

    def _packed(self, channels: NDArray[Any]) -> Form:
        if not isinstance(self.numbering, TrueColour):
            if self.last >= 0:
                shape = channels.shape
                raise Error(f"expected values as before, not shape {shape}, which holds colours")
            if (span := self._input.range) == "auto":
                raise Error(f"colours need a fixed range, such as {option('range', (0, 1))}")
            self.numbering = TrueColour(
                Levels(*span, self._input.clip, count=256) if span else None
            )
            self._unframed = _Placing((0, 0), self.numbering.nothing)
        return self.numbering.packed(channels)

    def _read_frame(self, frame: Frame) -> None:
        form, origin = self._form(frame.cells), place_of(frame.origin, self._input.xy)
        self._read_cells(form, _Placing(origin, self.numbering.of_background(frame.background)))
        self._facts = {name: self._fact(name, fact) for name, fact in frame.facts.items()}
        self._nanoseconds = None if frame.duration is None else values.duration(frame.duration)
        if own := self._nanoseconds:
            self.shortest_nanoseconds = min(own, self.shortest_nanoseconds or own)

    def _read_cells(self, form: Form, placing: _Placing) -> None:
        if not (self._copy and placing == self._placing and self._copy.follow(form)):
            self._copy, self._placing, self._starts_afresh = None, placing, True
            if isinstance(form, dict | set):
                self.numbering.has_gaps = True
            else:  # Before anything of its size is allocated.
                self._cover(Box(0, 0, len(form), len(form[0])))
            self._copy, self._box = copy_of(form, self.numbering, self._input.xy), NOWHERE
        if self._copy.box != self._box:
            self._cover(self._copy.box)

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
        elif not (self._framing.viewport or limits.fits(covered.width, covered.height)):
            size = f"{covered.height:,}x{covered.width:,}"
            raise Error(f"the grids so far cover {size} cells, past the limit; choose a viewport")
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
