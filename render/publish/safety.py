"""Running the flash check while pictures are drawn, and slowing down or warning if it fails."""

import math
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from ..base.boxes import NOWHERE, Box
from ..base.errors import option
from ..base.in_order import InOrder
from ..base.limits import COLORS, SAFE_MILLISECONDS
from ..color.palette import Image
from ..draw.compositor import Compositor
from ..draw.figure import Figure
from ..draw.layout import figure_of
from ..draw.painter import Pass, Picture
from ..draw.panel import Panel
from ..draw.picture import Milliseconds
from ..options.values import MILLISECOND

if TYPE_CHECKING:
    from ..flash.cells import CellCheck, PixelCheck

_MOST_CELLS_FOR_ONE_THREAD = 50_000


class TooFastError(Exception):
    """A figure flashes at a delay that we chose, and so must be drawn again more slowly."""


class FlashCheck:
    """A sink that checks the stage for flashes: by cell if tiles are few, or else by pixel."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._work = figure, InOrder()
        self._can_slow = can_slow(figure)
        self._check: CellCheck | PixelCheck | None = None
        panel, is_indexed = figure.leader, figure.palette is not None
        is_steady = figure.is_all_cells and panel.is_tiled
        self._stacks = math.prod(layer.code_count for layer in panel.layers)
        is_worth_it = len(panel.layers) == 1 or panel.zoom < panel.geometry.scale
        self._watches_cells = is_steady and is_indexed and is_worth_it and self._stacks <= COLORS

    def add(self, picture: Picture) -> None:
        check = self._check = self._check or self._new_check(picture.panels[0])
        if self._can_slow and check.has_failed:
            raise TooFastError
        if self._watches_cells:
            (panel,) = picture.panels
            self._show(check, panel.changed_stacks(), panel.changed, picture.milliseconds)
            return
        stage, zoom = self._figure.stage, self._figure.zoom
        changes = [
            (indices, Box((top - stage.top) // zoom, left // zoom, *indices.shape))
            for top, left, indices, _ in picture.parts
            if stage.top <= top < stage.bottom
        ]
        *earlier, last = changes or [(np.empty((0, 0), np.uint8), NOWHERE)]
        for change in earlier:
            self._show(check, *change, 0)
        self._show(check, *last, picture.milliseconds)

    def _show(
        self, check: "CellCheck | PixelCheck", cells: Image, box: Box, milliseconds: Milliseconds
    ) -> None:
        is_large = cells.size > _MOST_CELLS_FOR_ONE_THREAD
        self._work.do(partial(check.add, cells, box, milliseconds), is_large)

    @cached_property
    def complaint(self) -> str | None:
        """The warning and its remedy, or None if the check passes. Read after the last picture."""
        self._work.finish()
        if not (self._check and (worst := self._check.close())):
            return None
        if self._can_slow:
            raise TooFastError
        remedy = f"use {option('delay', f'{SAFE_MILLISECONDS}ms')} or slower"
        if any(
            each.panel.source.blinks and not each.panel.source.caveat
            for each in self._figure.panels
        ):
            remedy += f", or try {option('background', 'soft')}"
        return f"this animation could cause seizures: at least {worst}; {remedy}"

    def _new_check(self, panel: Compositor) -> "CellCheck | PixelCheck":
        from ..flash.cells import CellCheck, PixelCheck

        figure = self._figure
        if figure.palette is None:
            return PixelCheck(figure.zoom, figure.plays)
        if self._watches_cells:
            tiles = panel.draw_stacks(np.arange(self._stacks))
        else:
            tiles = np.arange(len(figure.palette), dtype=np.uint8)[:, None, None]
        return CellCheck(tiles, figure.zoom, figure.palette, figure.plays)


def flash_check(figure: Figure, run: Pass) -> FlashCheck | None:
    """Return the pass's check of a figure, adding it if needed, or None if the timing is safe."""
    if not figure.could_flash:
        return None
    sinks = run.sinks_of(figure)
    check = next((sink for sink in sinks if isinstance(sink, FlashCheck)), None)
    if check is None:
        sinks.append(check := FlashCheck(figure))
    return check


def flashes(figure: Figure) -> bool:
    """Return whether a figure fails the flash check. This draws it in a pass of its own."""
    run = Pass()
    try:
        if check := flash_check(figure, run):
            run.run("checking for flashes", detailed=False)
        return bool(check and check.complaint)
    except TooFastError:
        return True


def can_slow(figure: Figure) -> bool:
    """Return whether any panel has a delay of our choosing that is short enough to flash."""
    return any(_slower_delay(placed.panel) for placed in figure.panels)


def slowed(figure: Figure) -> Figure:
    """Return the figure with each such delay about a third longer."""
    from ..draw.arranging import each_panel

    def slow(part: Figure) -> Figure:
        source, look, timing, *_ = part.leader
        delay = _slower_delay(part.leader)
        return figure_of(source, look, timing._replace(our_delay=delay)) if delay else part

    return each_panel(figure, slow)


def safely_timed(figure: Figure) -> Figure:
    """Return the figure, slowed until it passes the flash check, as far as that is up to us."""
    while can_slow(figure) and flashes(figure):
        figure = slowed(figure)
    return figure


def _slower_delay(panel: Panel) -> int | None:
    milliseconds = panel.clock().delay / MILLISECOND
    if panel.timing.delay or milliseconds >= SAFE_MILLISECONDS:
        return None
    return min(SAFE_MILLISECONDS, 10 * math.ceil(milliseconds * 0.13)) * MILLISECOND
