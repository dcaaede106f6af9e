"""A camera that keeps a wanderer in a window of fixed size."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base.changes import box_of
from ..model.finder import Finder
from ..model.grid import EVERYWHERE, NOWHERE, Box, Sight, Step, View
from ..model.scene import Pattern, Scene, Style, Wrapper
from ..model.themes import Theme
from ..solvers import blocks

DEFAULT_WINDOW = 36, 48


class Followed(Wrapper):
    """Its view stays put, and the plane shifts under it.

    It moves only when the wanderer leaves the middle third, and then no further than it must,
    so that one which wobbles on its way does not shake it. A wanderer that comes apart, and
    leaves nothing to see in its middle, is from then on followed by its nearest piece.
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
        middle, centre, is_apart = NOWHERE, NOWHERE, False
        marked = np.zeros((1, 1), bool)
        for step in self.inner.steps(detailed):
            if step.marks:  # Only the first, since two may be far apart.
                earlier, marked = marked, (step.marks(canvas, 1) & 1).astype(bool)
                sight = _sight_of(marked > earlier, canvas)
            else:
                sight = step.sight or _changed(step, canvas, finder)
            if sight.box.height:
                if not is_apart:
                    centre = _centre(sight.box)
                    is_apart = _is_hollow(sight, rows, columns)
                if is_apart:
                    centre = sight.cell_near(centre)
                if middle is NOWHERE:
                    middle = centre.grown(rows // 6, columns // 6)
                middle = middle.holding(centre)
            aim = canvas if middle is NOWHERE else middle
            top, left = aim.top + (aim.height - rows) // 2, aim.left + (aim.width - columns) // 2
            before, window = window, Box(top, left, rows, columns).inside(canvas)
            shift = window.top, window.left
            detail = step.sight.detail(window) if step.sight and step.sight.detail else step.detail
            yield step._replace(
                window=partial(_shifted, step.window, shift),
                marks=step.marks and partial(_shifted, step.marks, shift),
                changed=step.changed.moved(-shift[0], -shift[1])
                if window == before
                else EVERYWHERE,
                detail=detail and detail._replace(is_previous_step=False),
                shift=shift,
            )


def _changed(step: Step, canvas: Box, finder: Finder) -> Sight:
    """What can be seen where the step changed something, or else that place itself."""
    if (changed := step.changed.overlap(canvas)).height:
        seen = finder.seen_in(step.window(changed, 1), step.background)
        if seen.any():
            return _sight_of(seen, changed)
    return Sight(changed, lambda cell: cell.inside(changed))


def _sight_of(cells: NDArray[np.bool], box: Box) -> Sight:
    return Sight(box_of(cells).moved(*box[:2]), partial(blocks.nearest_block, cells, box, 1))


def _centre(box: Box) -> Box:
    return Box(box.top + box.height // 2, box.left + box.width // 2, 1, 1)


def _is_hollow(sight: Sight, rows: int, columns: int) -> bool:
    """Whether a window of that size on its centre would miss even the nearest of it."""
    if sight.box.height <= rows and sight.box.width <= columns:
        return False
    centre = _centre(sight.box)
    return not centre.grown(rows // 2, columns // 2).overlap(sight.cell_near(centre)).height


def _shifted(
    window: Callable[[Box, int], Any], shift: tuple[int, int], box: Box, shrink: int
) -> Any:
    return window(box.moved(*shift), shrink)
