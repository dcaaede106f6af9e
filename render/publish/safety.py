"""The flash check as a sink, and what to say when it fails."""

from functools import cached_property, partial

import numpy as np

from ..base.errors import option
from ..base.in_order import InOrder
from ..base.limits import SAFE_MILLISECONDS
from ..model.grid import NOWHERE, Box
from ..model.picture import Header, Picture, Tiles
from ..pipeline import Pass, Pipeline

_MOST_CELLS_FOR_ONE_THREAD = 50_000


class FlashCheck:
    def __init__(self, header: Header) -> None:
        from ..flash.cells import CellCheck, PixelCheck

        self._header, self._scene = header, header.scene
        self._work = InOrder()
        self._check: CellCheck | PixelCheck
        if header.palette is None:
            self._check = PixelCheck(header.stage_zoom, header.plays)
        else:
            bare = Tiles(
                np.arange(len(header.palette), dtype=np.uint8)[:, None, None], header.stage_zoom
            )
            tiles = bare if header.is_composed else header.tiles
            self._check = CellCheck(*tiles, header.palette, header.plays)

    def add(self, picture: Picture) -> None:
        is_large = picture.grid.cells.size > _MOST_CELLS_FOR_ONE_THREAD
        self._work.do(partial(self._follow, picture), is_large)

    def _follow(self, picture: Picture) -> None:
        if not self._header.is_composed:
            self._check.add(picture.grid.cells, picture.grid.changed, picture.milliseconds)
            return
        stage, zoom = self._header.stage, self._header.stage_zoom
        parts = [part for part in picture.parts if stage.top <= part.top < stage.bottom]
        for top, left, indices, _ in parts:
            self._check.add(
                indices, Box((top - stage.top) // zoom, left // zoom, *indices.shape), 0
            )
        self._check.add(np.empty((0, 0), np.uint8), NOWHERE, picture.milliseconds)

    @cached_property
    def complaint(self) -> str | None:
        """After the last picture: what is wrong and how to mend it, if anything."""
        self._work.finish()
        if not (worst := self._check.close()):
            return None
        remedy = f"use {option('delay', f'{SAFE_MILLISECONDS}ms')} or slower"
        if self._scene.blinks and not self._scene.caveat:
            remedy += f", or try {option('background', 'soft')}"
        return f"this animation could cause seizures: at least {worst}; {remedy}"


def flash_check(pipeline: Pipeline, run: Pass) -> FlashCheck | None:
    """The one check that the pass makes on those pictures; None if their timing cannot fail."""
    if not pipeline.could_flash:
        return None
    sinks = run.sinks_of(pipeline)
    check = next((sink for sink in sinks if isinstance(sink, FlashCheck)), None)
    if check is None:
        sinks.append(check := FlashCheck(pipeline.header))
    return check


def flashes(pipeline: Pipeline) -> bool:
    """Whether it fails the check, found by a pass of its own."""
    run = Pass()
    if check := flash_check(pipeline, run):
        run.run("checking for flashes", detailed=False)
    return bool(check and check.complaint)
