"""From grids to pictures, at the cost of what changed."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.changes import catch_up
from ..model.grid import Box, Cells, Facts, Grid
from ..model.picture import Header, Part, Picture, Tiles
from ..model.pixels import on_page, opaque
from ..model.scene import Scene
from ..options.groups import Look, Timing
from . import caption, tiles
from .clock import Clock
from .layout import lay_out


class Drawing:
    """All that is settled before the first picture. It never changes, so passes can share it."""

    def __init__(self, scene: Scene, look: Look, timing: Timing) -> None:
        self.clock = partial(Clock, scene, timing)
        self.layout = layout = lay_out(scene, look)
        theme, swatches = scene.swatches(look.theme)
        inks = [theme.page, theme.ink] if layout.strip else []
        self.inks: NDArray[Any]
        if scene.is_true_colour:
            made, colours = Tiles(np.zeros((1, 1, 1), np.uint8), layout.scale), None
            self.inks = opaque(np.array(inks, np.uint8).reshape(-1, 3))
        else:
            palette = tiles.Palette()
            made = tiles.make_tiles(swatches, theme, layout.shape, look, layout.scale, palette)
            self.inks = np.array([palette.index(colour) for colour in inks], np.uint8)
            colours = palette.colours
        self.header = Header(
            size=layout.size,
            palette=colours,
            pictures=len(scene),
            plays=timing.plays,
            tick=self.clock().tick,
            is_too_fast_for_a_gif=self.clock().is_too_fast_for_a_gif,
            area=layout.area,
            tiles=made,
            swatches=swatches,
            theme=theme,
            caption=partial(caption.fill, layout.template or scene.style.caption),
            scene=scene,
        )


class Painter:
    """Draws one play."""

    def __init__(self, drawing: Drawing) -> None:
        self._layout, self._inks, self._clock = drawing.layout, drawing.inks, drawing.clock()
        self._lay, self._zoom = tiles.layer(drawing.header.tiles), drawing.header.tiles.zoom
        self._page = drawing.header.theme.page if drawing.header.palette is None else None
        self._background: int | None = None
        self._dots: Cells | None = None

    def paint(self, grid: Grid) -> Picture:
        cells, changed, step = grid = self._with_margin(grid)
        if self._page:
            cells, _, _ = grid = Grid(on_page(cells, self._page), changed, step)
        scale, parts = self._layout.scale, []
        if changed.height:
            top, left = changed.top * scale, changed.left * scale
            parts.append(Part(top, left, self._lay(cells), self._zoom))
        if self._layout.strip and (part := self._caption(self._layout.strip, step.facts)):
            parts.append(part)
        return Picture(parts, self._clock.advance(step.nanoseconds), grid)

    def _with_margin(self, grid: Grid) -> Grid:
        area = self._layout.area
        if not (area.top or area.left):
            return grid
        cells, changed, step = grid
        if step.background == self._background:
            return Grid(cells, changed.moved(-area.top, -area.left), step)
        self._background = step.background
        padded = np.full(area[2:], step.background, cells.dtype)
        padded[changed.within(area)] = cells
        return Grid(padded, Box(0, 0, *area[2:]), step)

    def _caption(self, strip: caption.Strip, facts: Facts) -> Part | None:
        dots = strip.dots(caption.fill(self._layout.template, facts))
        if self._dots is None:
            self._dots, changed = dots, Box(0, 0, *dots.shape)
        elif not (changed := catch_up(self._dots, dots)).height:
            return None
        top = self._layout.area.height * self._layout.scale + changed.top * strip.zoom
        return Part(top, changed.left * strip.zoom, strip.enlarged(dots, changed, self._inks))
