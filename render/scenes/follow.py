"""A camera that keeps a wanderer in a window of fixed size."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Self

import numpy as np

from ..base.changes import box_of
from ..model.finder import Finder
from ..model.grid import EVERYWHERE, NOWHERE, Box, Step, View
from ..model.scene import Pattern, Scene, Style, Wrapper
from ..model.themes import Theme

DEFAULT_WINDOW = 36, 48


class Followed(Wrapper):
    """Its view stays put, and the plane shifts under it.

    It moves only when the wanderer leaves the middle third, and then no further than it must,
    so that one which wobbles on its way does not shake it.
    """

    def __init__(self, scene: Scene, size: tuple[int, int]) -> None:
        super().__init__(scene)
        self.view = View(Box(0, 0, *map(min, size, scene.view.box[2:])))
        self.explain = {**scene.explain, "padding": False}

    @property
    def style(self) -> Style:
        return self.inner.style._replace(margin=0)

    def thinned(self, every: int) -> Self:
        scene = super().thinned(every)
        scene.inner.view = self.inner.view  # Life's would narrow, and the window might not fit.
        return scene

    def pattern(self, theme: Theme) -> Pattern:
        return self.inner.pattern(theme)

    def steps(self, detailed: bool) -> Iterator[Step]:
        canvas, finder, window = self.inner.view.box, Finder(self.inner), NOWHERE
        rows, columns = self.view.box[2:]
        middle, marked = NOWHERE, np.zeros((1, 1), bool)
        for step in self.inner.steps(detailed):
            if step.marks:  # Only the first, since two may be far apart.
                earlier, marked = marked, (step.marks(canvas, 1) & 1).astype(bool)
                wanderer = box_of(marked > earlier).moved(*canvas[:2])
            else:
                wanderer = _changed(step, canvas, finder)
            if wanderer.height:
                centre = Box(
                    wanderer.top + wanderer.height // 2, wanderer.left + wanderer.width // 2, 1, 1
                )
                if middle is NOWHERE:
                    middle = centre.grown(rows // 6, columns // 6)
                middle = middle.holding(centre)
            aim = canvas if middle is NOWHERE else middle
            top, left = aim.top + (aim.height - rows) // 2, aim.left + (aim.width - columns) // 2
            before, window = window, Box(top, left, rows, columns).inside(canvas)
            shift = window.top, window.left
            yield step._replace(
                window=partial(_shifted, step.window, shift),
                marks=step.marks and partial(_shifted, step.marks, shift),
                changed=step.changed.moved(-shift[0], -shift[1])
                if window == before
                else EVERYWHERE,
                detail=step.detail and step.detail._replace(is_previous_step=False),
                shift=shift,
            )


def _changed(step: Step, canvas: Box, finder: Finder) -> Box:
    """What can be seen where the step changed something."""
    if not (changed := step.changed.overlap(canvas)).height:
        return NOWHERE
    seen = finder.box_in(step.window(changed, 1), step.background).moved(*changed[:2])
    return seen if seen.height else changed


def _shifted(
    window: Callable[[Box, int], Any], shift: tuple[int, int], box: Box, shrink: int
) -> Any:
    return window(box.moved(*shift), shrink)
