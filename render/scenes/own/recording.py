"""Reading users' steps once: the drawn ones go on a tape, and all shape the canvas and colours."""

import math
import re
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any

import numpy as np

from ...base import limits
from ...base.errors import Error, option
from ...model.frame import Frame
from ...model.grid import EVERYWHERE, NOWHERE, Box, Facts
from ...model.tape import Edit, Tape
from ...options import values
from ...options.groups import Options
from .copies import Copy, copy_of
from .forms import Form, form_of, place_of
from .numbering import NOTHING, Levels, Symbols, number_of

_UNFRAMED = (0, 0), NOTHING


def record(steps: Iterable[object], options: Options) -> "Recording":
    if isinstance(steps, str | Mapping | AbstractSet) or not isinstance(steps, Iterable):
        raise Error(f"expected a list or a generator of steps, not {type(steps).__name__}")
    recording, chosen = Recording(options), options.steps
    drawn = range(chosen.start or 0, limits.STEPS + 1, chosen.every)
    for number, step in enumerate(steps):
        if number > limits.STEPS:
            raise Error(
                f"past the limit of {limits.STEPS:,} steps;"
                f" end an endless run with {option('frames', 1000)}"
            )
        recording.read(number, step)
        if number in drawn:
            recording.keep()
        if number == chosen.last:
            break
    if recording.last < 0:
        raise Error("there are no steps; a generator can be used only once")
    if recording.last not in drawn:
        recording.keep()
    return recording


class Recording:
    def __init__(self, options: Options) -> None:
        self.numbering = Levels(*options.input.range) if options.input.range else Symbols()
        self.tape = Tape()
        self.last = -1
        self.covered = NOWHERE
        self.fact_is_number: dict[str, bool] = {}
        self.shortest_nanoseconds: int | None = None
        self._framing = options.framing
        # Of the last step that was read:
        self._copy: Copy | None = None
        self._placing: tuple[tuple[int, int], int] = _UNFRAMED  # Its origin and background.
        self._box = NOWHERE
        self._facts: Facts = {}
        self._nanoseconds: int | None = None
        self._starts_afresh = True  # Whether it is no change to the last step that was kept.

    def read(self, number: int, step: object) -> None:
        self.last = self.numbering.step = number
        try:
            if isinstance(step, Frame):
                self._read_frame(step)
            else:
                self._facts, self._nanoseconds = {}, None
                self._read_cells(form_of(step), _UNFRAMED)
        except Error as error:
            raise Error(f"step {number}: {error}") from None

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

    def _read_frame(self, frame: Frame) -> None:
        placing = place_of(frame.origin), number_of(frame.background, self.numbering)
        self._read_cells(form_of(frame.cells), placing)
        self._facts = {name: self._fact(name, fact) for name, fact in frame.facts.items()}
        self._nanoseconds = own = (
            None if frame.duration is None else values.duration(frame.duration)
        )
        if own:
            self.shortest_nanoseconds = min(own, self.shortest_nanoseconds or own)

    def _read_cells(self, form: Form, placing: tuple[tuple[int, int], int]) -> None:
        if not (self._copy and placing == self._placing and self._copy.follow(form)):
            self._copy, self._placing, self._starts_afresh = None, placing, True
            if isinstance(form, dict | set):
                self.numbering.has_gaps = True
            else:  # Before anything of its size is allocated.
                self._cover(Box(0, 0, len(form), len(form[0])))
            self._copy, self._box = copy_of(form, self.numbering), NOWHERE
        if self._copy.box != self._box:
            self._cover(self._copy.box)

    def _cover(self, own_box: Box) -> None:
        self._box, box = own_box, own_box.moved(*self._placing[0])
        if self.covered not in (NOWHERE, box):
            self.numbering.has_gaps = True
        self.covered = covered = self.covered.union(box)
        if bounds := self._framing.bounds:
            if covered.union(bounds) != bounds:
                raise Error(
                    f"it reaches over {tuple(box)}, outside the bounds {tuple(bounds)};"
                    " a viewport crops"
                )
        elif not (self._framing.viewport or limits.fits(covered.width, covered.height)):
            size = f"{covered.height:,}x{covered.width:,}"
            raise Error(f"the grids so far cover {size} cells, past the limit; choose a viewport")

    def _fact(self, name: str, fact: Any) -> object:
        if name not in self.fact_is_number and not (
            isinstance(name, str) and re.fullmatch(r"[^\W\d][\w -]*", name)
        ):
            raise Error(f"{name!r} cannot name a fact; use letters, digits and spaces")
        plain = fact.item() if getattr(fact, "shape", None) == () else fact
        is_number = type(plain) is int or (type(plain) is float and math.isfinite(plain))
        self.fact_is_number[name] = is_number and self.fact_is_number.get(name, True)
        return plain if is_number else str(plain)
