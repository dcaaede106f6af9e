"""A scene whose shades tell each cell's past: when it was reached, its age, or what has left it."""

import copy
import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Self

import numpy as np

from ..base import limits
from ..base.errors import Error, option
from ..model.grid import NOWHERE, Box, Cells, Facts, Step
from ..model.scene import Key, Scene, Swatch, Wrapper
from ..model.schedule import Schedule
from ..model.themes import Theme
from ..options.groups import Options, Past
from .tints import NEVER, Tints


class History(Wrapper):
    """It watches every step from 0, drawn or not, so that skipping steps changes no colour."""

    def __init__(self, scene: Scene, options: Options) -> None:
        _check_it_applies(scene, options)
        self._past = options.past
        self._tints = Tints(scene, options.past, options.look)
        super().__init__(scene)
        # Its shades are no longer the simulation's.
        self.explain = {**Scene.explain, "padding": scene.explain.get("padding", False)}

    def thinned(self, every: int) -> Self:
        history = super().thinned(every)
        history.view = history.inner.view
        return history

    def steps(self, detailed: bool) -> Iterator[Step]:
        whole_run, view = copy.copy(self.inner), self.view
        whole_run.schedule = Schedule(0, self.schedule.last)
        grid = _Memory(view.shape, self._tints, self._past)
        margin = _Memory((1, 1), self._tints, self._past)  # It has a past too, if it blinks.

        def window(box: Box, shrink: int) -> Cells:
            return grid.shades if shrink > 1 else grid.shades[box.within(view.box)]

        for cells, changed, step in view.watch(whole_run.steps(detailed=False)):
            grid.see(cells, changed, step)
            margin.see(np.full((1, 1), step.background, np.uint8), Box(0, 0, 1, 1), step)
            if step.number in self.schedule:
                margin.refresh(step.number)
                yield step._replace(
                    window=window,
                    background=int(margin.shades[0, 0]),
                    changed=grid.refresh(step.number).moved(*view.box[:2]),
                )

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        theme, own = self.inner.swatches(theme)
        return theme, self._tints.swatches(theme, own)

    def key(self) -> Key:
        return self._tints.key

    def describe(self, last: Facts) -> str:
        sentences = [self.inner.describe(last)]
        if self._past.color_by:
            sentences.append(f"Colour shows the {self.key().name}.")
        if self._past.trail:
            sentences.append("What has gone leaves a fading trail.")
        return " ".join(sentences)


class _Memory:
    """What some cells have been through. It costs what changed, and what still changes colour."""

    def __init__(self, shape: tuple[int, int], tints: Tints, past: Past) -> None:
        self._tints, self._past = tints, past
        self.shades = np.empty(shape, np.uint8)
        self._own = np.empty(shape, np.uint8)  # The wrapped scene's shades.
        self._kinds = np.zeros(shape, np.uint8)
        self._former = np.zeros(shape, np.uint8)  # The kind before this one.
        self._since = np.full(shape, NEVER, np.int32)  # The step of the reach, or the last change.
        self._is_new = True
        self._stale = NOWHERE
        self._fading: deque[tuple[int, Box]] = deque()

    def see(self, cells: Cells, box: Box, step: Step) -> None:
        if not box.height:
            return
        at, kinds = box.slices, self._tints.kinds.take(cells)
        self._own[at], self._stale = cells, self._stale.union(box)
        if self._past.color_by == "reach":
            self._note_reach(kinds, box, step)
        else:
            self._note_change(kinds, box, step.number)
        self._is_new = False

    def _note_reach(self, kinds: Cells, box: Box, step: Step) -> None:
        if not self._tints.pattern.has_scenery:
            is_reached = kinds != self._tints.kinds[step.background]
        else:
            if self._is_new:
                self._kinds = kinds
            is_reached = kinds != self._kinds[box.slices]
        since = self._since[box.slices]
        since[is_reached & (since == NEVER)] = step.number

    def _note_change(self, kinds: Cells, box: Box, number: int) -> None:
        before = self._kinds[box.slices]
        differs = kinds != before
        np.copyto(self._former[box.slices], before, where=differs)
        np.copyto(self._since[box.slices], number, where=differs)
        before[:] = kinds
        if self._past.color_by and self._fading:  # Ageing never ends, so one box holds it all.
            box = box.union(self._fading.pop()[1])
        self._fading.append((number, box))

    def refresh(self, now: int) -> Box:
        """Brings the shades up to that step, and gives a box around all that changed."""
        box = reduce(Box.union, (box for _, box in self._fading), self._stale)
        while not self._past.color_by and self._fading:
            if self._fading[0][0] + self._past.trail > now:
                break
            self._fading.popleft()
        at, self._stale = box.slices, NOWHERE
        self.shades[at] = self._tints.shades(self._own[at], self._former[at], self._since[at], now)
        return box


def _check_it_applies(scene: Scene, options: Options) -> None:
    past, look = options.past, options.look
    asked = option("color_by", past.color_by) if past.color_by else option("trail")
    if scene.is_true_colour:
        raise Error(f"{asked} needs steps with values or with fewer colours")
    if scene.pattern(look.theme).is_flashes:
        if scene.view.shrink > 1:
            raise Error(
                f"{asked} follows flashes, and a shrunk block shows only its mean energy;"
                f" use {option('shrink', 1)} or {option('viewport')}"
            )
        if past.color_by and past.trail:
            raise Error(f"{asked} colours every octopus, which leaves none for {option('trail')}")
    if math.prod(scene.view.shape) > limits.HISTORY_CELLS:
        rows, columns = scene.view.shape
        raise Error(
            f"{asked} would have to remember {rows:,} rows of {columns:,} cells, past the limit of"
            f" {limits.HISTORY_CELLS:,}; draw fewer steps, or give a {option('viewport')}"
        )
    if past.color_by == "reach" and past.trail:
        raise Error(f"{asked} keeps all that has gone, which leaves nothing for {option('trail')}")
    if look.lettered_by:
        raise Error(f"{asked} replaces the values that {look.lettered_by} would write")
    if past.color_by and look.colors and look.colors.keyed:
        raise Error(f"with {asked}, {option('colors')} is a list or a colour map")
