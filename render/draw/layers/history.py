"""A layer that shows each cell's past: when it was reached, its age, or what has just left it."""

import copy
import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Self

import numpy as np

from ...base import limits
from ...base.boxes import EVERYWHERE, NOWHERE, Box
from ...base.errors import Error, option
from ...color.past import NEVER, PastScale
from ...color.scale import Codes
from ...data.source import Field, Mirror, Source, Step
from ...options.groups import Look
from ..geometry import Geometry
from ..picture import enlarged
from .grid import Grid
from .layer import Brush, Layer, LegendItems, Surface
from .tiles import TileLayer

_ONE_CELL = Box(0, 0, 1, 1)


def layers(source: Source, look: Look, below: Sequence[Layer]) -> list[Layer]:
    _check_it_has_a_meaning(source, look)
    assert isinstance(below[0], Grid)
    return [History(source, look, below[0])]


class History(TileLayer):
    """Colours each cell by its past. It is shown every step, so skipping changes no colour."""

    needs_every_step = True

    def __init__(self, source: Source, look: Look, grid: Grid) -> None:
        self._scale = PastScale(
            source.colors,
            look.theme,
            look.color_by,
            look.trail,
            last_step=source.schedule.last,
            is_shrunk=source.view.shrink > 1,
            has_rings=look.cells == "glow",
        )
        super().__init__(self._scale.styles, look)
        self._box, self._encoded = source.view.grid, grid.encoded
        self._schedule = source.schedule
        # How many steps before a picture can still show in it.
        self._memory_span = math.inf if look.color_by else look.trail
        sentences = [f"Colour shows the {self._scale.name}."] if look.color_by else []
        self.alt_text = " ".join(
            sentences + ["What has gone leaves a fading trail."] * bool(look.trail)
        )

    def for_one_play(self) -> Self:
        layer = copy.copy(self)
        layer._present, layer._cells = Mirror(), _Memory(self._box, self._scale)
        layer._margin = _Memory(_ONE_CELL, self._scale)  # It has a past too, if it blinks.
        layer._drawn, layer._next_drawn, layer._has_missed_steps = iter(self._schedule), -1, False
        return layer

    _present: Mirror
    _cells: "_Memory"
    _margin: "_Memory"
    _drawn: Iterator[int]
    _next_drawn: int
    _has_missed_steps: bool
    _background: int | None = None

    def see(self, step: Step) -> None:
        if self._is_too_early_to_show(step):
            self._has_missed_steps = True
            return
        codes = self._encoded(step.cells)
        suspects = [EVERYWHERE] if self._has_missed_steps else step.islands() or [codes.changed]
        self._has_missed_steps = False
        for suspect in suspects:
            changed = self._present.update(codes._replace(changed=suspect), self._box, self._box)
            self._cells.see(self._present.cells, changed, step.number, codes.background)
        if codes.background != self._background:
            self._background, cell = codes.background, np.full((1, 1), codes.background)
            self._margin.see(cell, _ONE_CELL, step.number, codes.background)

    def _is_too_early_to_show(self, step: Step) -> bool:
        """Return whether a step's trail will have faded by the next picture."""
        while self._next_drawn < step.number:
            self._next_drawn = next(self._drawn, step.number)
        return self._next_drawn - step.number > self._memory_span

    def codes(self, step: Step, geometry: Geometry) -> Field:
        changed = self._cells.age(step.number)
        self._margin.age(step.number)
        background = self._margin.codes(_ONE_CELL, step.number).item()
        return Field(lambda box: self._cells.codes(box, step.number), changed, background)

    def brush(self, surface: Surface) -> Brush:
        lay, side = self.tiler(surface), surface.side

        def cover(codes: Codes, image: Codes, _: Codes) -> Codes:
            has_past = enlarged(codes > 0, side)
            image += (lay(codes) - image) * has_past  # Several times as fast as np.where.
            return image

        return cover

    def describe(self, code: int, below: str, in_brief: bool) -> str:
        return super().describe(code, below, in_brief) if code else below

    def legend(self, items: LegendItems) -> LegendItems:
        if (key := self._scale.key()) is None:
            return items
        chips = [self.chip(style, label) for style, label in key]
        name = self._scale.name
        return items._replace(values=chips, is_ramp=bool(name), name=name, amounts=())


class _Memory:
    """What some cells have been through. It costs what changed, and what still changes colour."""

    def __init__(self, box: Box, scale: PastScale) -> None:
        self._scale, shape = scale, box[2:]
        self._present: Codes | None = None  # The grid's codes.
        self._kinds = np.zeros(shape, scale.kinds.dtype)
        self._former = np.zeros(shape, scale.kinds.dtype)  # The kind before this one.
        self._since = np.full(shape, NEVER, np.int32)  # The step of the reach, or the last change.
        self._stale = NOWHERE
        self._fading: deque[tuple[int, Box]] = deque()

    def see(self, present: Codes, changed: Box, number: int, background: int) -> None:
        """Take note of a step, in which the grid has those codes and differs only in `changed`."""
        is_first, self._present = self._present is None, present
        if not changed.height:
            return
        kinds = self._scale.kinds.take(present[changed.slices])
        self._stale = self._stale.union(changed)
        if self._scale.color_by != "reach":
            self._note_change(kinds, changed, number)
            return
        if is_first and self._scale.pattern.starts_filled:
            self._kinds = kinds
        starts_filled = self._scale.pattern.starts_filled
        unreached = self._kinds[changed.slices] if starts_filled else self._scale.kinds[background]
        since = self._since[changed.slices]
        since[(kinds != unreached) & (since == NEVER)] = number

    def age(self, now: int) -> Box:
        """Go on to that step, and return a box around all that may look different in it."""
        box, self._stale = reduce(Box.union, (box for _, box in self._fading), self._stale), NOWHERE
        while (
            not self._scale.color_by
            and self._fading
            and self._fading[0][0] + self._scale.trail <= now
        ):
            self._fading.popleft()
        return box

    def codes(self, box: Box, now: int) -> Codes:
        assert self._present is not None
        at = box.slices
        return self._scale.encode(self._present[at], self._former[at], self._since[at], now)

    def _note_change(self, kinds: Codes, box: Box, number: int) -> None:
        before = self._kinds[box.slices]
        differs = kinds != before
        np.copyto(self._former[box.slices], before, where=differs)
        np.copyto(self._since[box.slices], number, where=differs)
        before[:] = kinds
        if self._scale.color_by and self._fading:  # Ageing never ends, so one box holds it all.
            box = box.union(self._fading.pop()[1])
        self._fading.append((number, box))


def _check_it_has_a_meaning(source: Source, look: Look) -> None:
    asked = option("color_by", look.color_by) if look.color_by else option("trail")
    if source.colors.is_true_color:
        raise Error(f"{asked} needs steps with values or with fewer colours")
    if source.colors.pattern(look.theme).flash_period:
        if source.view.shrink > 1:
            raise Error(
                f"{asked} follows flashes, and a shrunk block shows only its mean energy;"
                f" use {option('shrink', 1)} or {option('viewport')}"
            )
        if look.color_by and look.trail:
            raise Error(f"{asked} colours every octopus, which leaves none for {option('trail')}")
    _, _, rows, columns = source.view.grid
    if rows * columns > limits.HISTORY_CELLS:
        raise Error(
            f"{asked} would have to remember {rows:,} rows of {columns:,} cells, past the limit of"
            f" {limits.HISTORY_CELLS:,}; draw fewer steps, or give a {option('viewport')}"
        )
    if look.color_by == "reach" and look.trail:
        raise Error(f"{asked} keeps all that has gone, which leaves nothing for {option('trail')}")
    keyed = look.colors.keyed if look.colors else {}
    if look.color_by and keyed.keys() - set(source.marks):
        raise Error(f"with {asked}, {option('colors')} is a list or a colour map")
