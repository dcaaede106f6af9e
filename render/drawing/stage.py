"""The band of a picture that holds the cells."""

import numpy as np

from ..base.changes import catch_up
from ..model.finder import Finder
from ..model.grid import NOWHERE, Box, Cells, Grid, Shades, Step
from ..model.picture import Band, Part, Placing
from ..model.pixels import on_page
from .drawing import Drawing
from .zoom import Shot, Zoom


class Stage:
    """Each changed cell becomes its tile."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing, self._area = drawing, drawing.layout.area
        self._top, self._scale = drawing.header.stage.top, drawing.layout.scale
        self._page = drawing.header.theme.page if drawing.header.scene.is_true_colour else None
        self._background: int | None = None
        self._lay, self._zoom = drawing.layers[self._scale]
        self.placing = Placing(0, 0, self._scale)

    def framed(self, grid: Grid) -> Grid:
        """With the margin, and with the page showing through any alpha."""
        area, (cells, changed, step) = self._area, grid
        if area.top or area.left:
            if step.background == self._background:
                changed = changed.moved(-area.top, -area.left)
            else:
                self._background, inner = step.background, cells
                cells = np.full(area[2:], step.background, inner.dtype)
                cells[changed.within(area)], changed = inner, Box(0, 0, *area[2:])
        elif not self._page:
            return grid
        return Grid(on_page(cells, self._page) if self._page else cells, changed, step)

    def paint(self, grid: Grid) -> Part | None:
        cells, (top, left, height, _), _ = grid
        if not height:
            return None
        return Part(self._top + top * self._scale, left * self._scale, self._lay(cells), self._zoom)


class ComposedStage(Stage):
    """For marks or a zoom, which need the cells around those that changed."""

    def __init__(self, drawing: Drawing) -> None:
        super().__init__(drawing)
        self._whole = Box(0, 0, *self._area[2:])
        self._cells: Shades = np.empty(0)
        self._bits = np.zeros(self._whole.grown(1, 1)[2:], np.uint8)
        self._camera = Zoom(self._area, self._scale) if len(drawing.layers) > 1 else None
        self._finder, self._shot = Finder(drawing.header.scene), Shot(NOWHERE, 0)

    def paint(self, grid: Grid) -> Part | None:
        cells, changed, step = grid
        if changed == self._whole:
            self._cells = cells.copy()
        else:
            self._cells[changed.slices] = cells
        background, marked = self._seen_background(step), self._follow_marks(step)
        shot = Shot(self._whole, self._scale)
        if self._camera:
            seen = self._finder.box_in(cells, background).moved(*changed[:2])
            shot = self._camera.shot(seen.union(marked))
        if shot != self._shot or changed == self._whole:
            return self._all_of(shot, background)
        if not (box := changed.union(marked).overlap(shot.cells)).height:
            return None
        top, left, scale = self.placing
        return Part(self._top + top + box.top * scale, left + box.left * scale, *self._laid(box))

    def _seen_background(self, step: Step) -> int:
        if self._page:
            return int(on_page(np.array([step.background], np.uint32), self._page)[0])
        return step.background

    def _all_of(self, shot: Shot, background: int) -> Part:
        """Centred on the background, since whole cells may not fill the stage."""
        self._shot, (cells, scale), stage = shot, shot, self._drawing.header.stage
        above, beside = (
            (stage.height - cells.height * scale) // 2,
            (stage.width - cells.width * scale) // 2,
        )
        self.placing = Placing(above - cells.top * scale, beside - cells.left * scale, scale)
        laid, zoom = self._laid(cells)
        if self._camera:
            filler = self._drawing.grounds[background] if not self._page else background
            rest = (
                (above, stage.height - above - len(laid)),
                (beside, stage.width - beside - laid.shape[1]),
            )
            laid = np.pad(laid, rest, constant_values=filler)
        return Part(self._top, 0, laid, zoom)

    def _laid(self, box: Box) -> Band:
        lay, zoom = self._drawing.layers[self._shot.scale]
        band = Band(lay(self._cells[box.slices].copy()), zoom)
        if self._drawing.header.stage_zoom != zoom:
            band = Band(band.enlarged(), 1)
        if overlay := self._drawing.overlay:
            bits = self._bits[box.moved(1, 1).grown(1, 1).slices]
            return Band(overlay.draw(band.indices, bits), band.zoom)
        return band

    def _follow_marks(self, step: Step) -> Box:
        """The cells that may look different for it. An outline depends on its neighbours."""
        if not self._drawing.overlay:
            return NOWHERE
        view = self._drawing.header.scene.view
        around = self._area.grown(1, 1)
        bits: Cells = np.zeros(self._bits.shape, np.uint8)
        if step.marks:
            bits[Box(0, 0, *view.shape).within(around)] = step.marks(*view)
        if region := self._drawing.look.outline:
            box = view.blocks_of(region.moved(-step.shift[0], -step.shift[1])).overlap(around)
            if box.height:
                bits[box.within(around)] |= 1 << len(self._drawing.marks) - 1
        changed = catch_up(self._bits, bits)
        return changed.moved(-1, -1).grown(1, 1).overlap(self._whole) if changed.height else NOWHERE
