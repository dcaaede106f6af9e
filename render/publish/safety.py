"""Running the flash check while pictures are drawn, and wording its warning."""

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
from ..draw.painter import Pass, Picture
from ..draw.picture import Milliseconds

if TYPE_CHECKING:
    from ..flash.cells import CellCheck, PixelCheck

_MOST_CELLS_FOR_ONE_THREAD = 50_000


class FlashCheck:
    """A sink that checks the stage for flashes: by cell if tiles are few, or else by pixel."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._work = figure, InOrder()
        self._check: CellCheck | PixelCheck | None = None
        panel, is_indexed = figure.leader, figure.palette is not None
        is_steady = not figure.arrangement and len(panel.cell_sizes) == 1
        self._stacks = math.prod(layer.code_count for layer in panel.layers)
        is_worth_it = len(panel.layers) == 1 or panel.zoom < panel.geometry.scale
        self._watches_cells = is_steady and is_indexed and is_worth_it and self._stacks <= COLORS

    def add(self, picture: Picture) -> None:
        check = self._check = self._check or self._new_check(picture.panels[0])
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
            tiles = panel.tiles_of(np.arange(self._stacks))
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
    if check := flash_check(figure, run):
        run.run("checking for flashes", detailed=False)
    return bool(check and check.complaint)
