"""Drawing a panel's layers one over another, at the cost of what changed."""

import math
from collections.abc import Sequence
from itertools import product
from typing import cast

import numpy as np

from ..base.boxes import NOWHERE, Box, Cells
from ..base.changes import box_of
from ..color.palette import Image, Palette
from ..color.scale import Codes
from ..data.source import Mirror, Step
from .cameras import Fit, Follow
from .geometry import Geometry, Lattice
from .layers.grid import Grid
from .layers.layer import Brush, Layer, Surface
from .layers.overlay import Drawing, Overlay
from .layers.tiles import TileLayer
from .panel import Panel
from .picture import Part
from .tile_cache import TileCache

_NO_IMAGE = np.empty((0, 0), np.uint8)


class Brushes:
    """The brushes of a panel's layers, for each size of cell. Plays can share them."""

    def __init__(self, panel: Panel, palette: Palette) -> None:
        self.layers = sorted(panel.layers, key=lambda layer: layer.order)
        self._by_size: dict[int, list[Brush]] = {}
        self.hexagons = {}
        tiled = [layer for layer in self.layers if not isinstance(layer, Overlay)]
        for size in reversed(panel.cell_sizes):
            surface = Surface(palette, panel.theme, panel.shape, size // panel.zoom, {})
            self._by_size[size] = [layer.brush(surface) for layer in tiled]
        if panel.geometry.is_hex:
            from .hexagons import Hexagons

            colors = [] if palette.colors is None else list(map(tuple, palette.colors.tolist()))
            for size in panel.cell_sizes:
                self.hexagons[size] = Hexagons(Lattice.of(size, True), palette, panel.theme, colors)
        for layer, size in product(self.layers[len(tiled) :], panel.cell_sizes):
            layer.brush(Surface(palette, panel.theme, panel.shape, size, {}))
        self.tiled_count = len(tiled)
        self.palette, self._page = palette, panel.theme.page
        self._is_flat = panel.shape == "square" and panel.layers[0].is_flat
        if self.hexagons:
            palette.entries(self._page)
        elif not (panel.is_tiled or self._is_flat):  # `filler` may need any of these.
            styled = (layer for layer in self.layers if isinstance(layer, TileLayer))
            palette.entries(*(style.ground for layer in styled for style in layer.styles))

    def draw(self, codes: Sequence[Codes], cell_size: int) -> Image:
        """Return a new image of some cells, from their codes in each layer."""
        lowest, *brushes = self._by_size[cell_size]
        image, unmarked = lowest(codes[0], _NO_IMAGE, _NO_IMAGE), _NO_IMAGE
        for at, brush in enumerate(brushes, start=1):
            if codes[at].any():
                if self.layers[at].is_mark and unmarked is _NO_IMAGE:
                    unmarked = image.copy()
                image = brush(codes[at], image, unmarked)
        return image

    def filler(self, backgrounds: Sequence[int], ground: Image) -> Image:
        """Return what lies beside whole cells, given each layer's background."""
        if self.hexagons:
            return self.palette.entries(self._page)
        pairs = reversed(list(zip(self.layers, backgrounds, strict=True)))
        for layer, code in pairs:
            if isinstance(layer, TileLayer) and layer.styles and (code or layer is self.layers[0]):
                style = layer.styles[code]
                return self.palette.entries(style.color if self._is_flat else style.ground)
        return ground


class Compositor:
    """Draws one play of a panel. Between pictures, it knows the codes of every cell in view.

    A cell's *stack* is its code in every layer, which can be written as one number.
    """

    step: Step  # The last one drawn.

    def __init__(self, panel: Panel, brushes: Brushes) -> None:
        self.panel, self.brushes, self.geometry = panel, brushes, panel.geometry
        self.layers: list[Layer] = [layer.for_one_play() for layer in brushes.layers]
        self.backgrounds = [0] * len(self.layers)
        self.changed = NOWHERE  # By the last picture, counted from the corner of the area.
        self._mirrors = [Mirror() for _ in self.layers]
        self._watchers = [layer for layer in self.layers if layer.needs_every_step]
        self._skipped: Step | None = None
        self._zoom = panel.zoom
        self._fit = Fit(panel.geometry) if len(panel.cell_sizes) > 1 else None
        self._counts = [layer.code_count for layer in self.layers[: brushes.tiled_count]]
        self._drawings: dict[Overlay, Drawing | None] = {
            layer: None for layer in self.layers if isinstance(layer, Overlay)
        }
        self._is_tiled = panel.is_tiled
        has_tiles = panel.geometry.scale > panel.zoom and len(self._counts) > 1 and not self._fit
        self._cache = TileCache.for_stacks(math.prod(self._counts)) if has_tiles else None
        self.grid = cast(Grid, self.layers[0])
        is_following = panel.look.camera == "follow"
        self._follow = Follow(panel.source, self.grid) if is_following else None

    @property
    def codes(self) -> list[Codes]:
        """Each layer's codes over the whole area, which the next step changes."""
        return [mirror.cells for mirror in self._mirrors]

    def skip(self, step: Step) -> None:
        """Show a step that is not drawn to the layers that need it."""
        self._skipped = self._show_watchers(step)

    def draw(self, step: Step) -> Part | None:
        """Return the part of the stage that a step changes, if there is any."""
        if step.notice:
            return self._draw_interlude(step)
        if self._watchers:
            step, self._skipped = self._show_watchers(step), None
        self.step = step
        geometry = before = self.geometry
        if self._follow:
            geometry = self._follow.aim(self.panel.geometry, step)
        changed, area, changes = NOWHERE, geometry.area, []
        for at, layer in enumerate(self.layers):
            codes = layer.codes(step, geometry)
            window = area if layer.covers_margin else geometry.window
            changes.append(box := self._mirrors[at].update(codes, window, area))
            changed, self.backgrounds[at] = changed.union(box), codes.background
        if self._fit:
            geometry = self._fit.frame(
                geometry, self._visible_box(changes).moved(area.top, area.left)
            )
        self.changed, self.geometry = changed, geometry
        cells = changed.moved(area.top, area.left)
        if self._is_tiled:
            return self._part_for_cells(cells) if cells.height else None
        pixels = self._update_drawings(step, geometry)
        if cells == area or geometry != before:
            pixels = geometry.stage
        elif (cells := cells.overlap(geometry.shot)).height:
            pixels = pixels.union(geometry.pixels_of(cells))
        pixels = pixels.overlap(geometry.stage)
        return self._part_for_pixels(pixels) if pixels.height else None

    def cells_image(self, box: Box) -> Image:
        """Return a new image of a box of the stage's pixels, without any overlays."""
        geometry = self.geometry
        cells = geometry.cells_of(box)
        place = geometry.pixels_of(cells)
        if place == box and not geometry.is_hex:
            return np.ascontiguousarray(self._image(cells))
        ground = self.draw_cell(self.backgrounds)[0, :1]
        image = np.full(box[2:], filler := self.brushes.filler(self.backgrounds, ground)[0])
        if cells.height:
            drawn, shared = self._image(cells), place.overlap(box)
            if hexagons := self.brushes.hexagons.get(geometry.cell_size):
                drawn = hexagons.pack(drawn, geometry.is_shifted(cells.top), filler)
            image[shared.within(box)] = drawn[shared.within(place)]
        return image

    def changed_stacks(self) -> Cells:
        """Return the stack of each cell that the last picture changed. All must fit in a byte."""
        codes = [mirror.cells[self.changed.slices] for mirror in self._mirrors]
        stacks = codes[0] if len(codes) == 1 else np.ravel_multi_index(codes, self._counts)
        return stacks.astype(np.uint8)

    def draw_stacks(self, stacks: Codes) -> Image:
        """Return the image of one cell for each of those stacks."""
        column = [codes[:, None] for codes in np.unravel_index(stacks, self._counts)]
        typed = [new.astype(old.dtype) for new, old in zip(column, self.codes, strict=False)]
        image = self.brushes.draw(typed, self.geometry.cell_size)
        return image.reshape(len(stacks), -1, image.shape[1])

    def draw_cell(self, codes: Sequence[int]) -> Image:
        """Return the image of one cell that has those codes, at the present size."""
        cells = [np.full((1, 1), n, all_.dtype) for n, all_ in zip(codes, self.codes, strict=True)]
        return self.brushes.draw(cells, self.geometry.cell_size)

    def describe(self, codes: Sequence[int], in_brief: bool, below: str | None = None) -> str:
        """Return what the layers say of a cell with those codes. `below` speaks for the grid."""
        words = self.layers[0].describe(codes[0], "", in_brief) if below is None else below
        for layer, code in zip(self.layers[1:], codes[1:], strict=True):
            words = layer.describe(code, words, in_brief)
        return words

    def _draw_interlude(self, step: Step) -> Part:
        """Draw a picture that is no step, on the grid alone, and leave the other layers be."""
        self.step, area = step, self.geometry.area
        grid, *others = self._mirrors
        for mirror in self._mirrors:
            mirror.forget()
        self.changed = grid.update(
            self.layers[0].codes(step, self.geometry), self.geometry.window, area
        )
        grid.forget()
        for mirror in others:
            mirror.cells[:] = 0
        return (
            self._part_for_cells(area)
            if self._is_tiled
            else self._part_for_pixels(self.geometry.stage)
        )

    def _show_watchers(self, step: Step) -> Step:
        """Show a step to the layers that watch, and return it as a change to the last picture."""
        for layer in self._watchers:
            layer.see(step)
        return step.after(self._skipped) if self._skipped else step

    def _image(self, box: Box) -> Image:
        at = box.within(self.geometry.area)
        codes = [mirror.cells[at] for mirror in self._mirrors[: len(self._counts)]]
        if self._cache and self._cache.has_room:
            return self._cache.draw(np.ravel_multi_index(codes, self._counts), self.draw_stacks)
        return self.brushes.draw(codes, self.geometry.cell_size)

    def _part_for_cells(self, cells: Box) -> Part:
        """Draw some cells of a panel that is all tiles."""
        (top, left, _, _), scale = self.geometry.area, self.geometry.scale
        return Part(
            (cells.top - top) * scale, (cells.left - left) * scale, self._image(cells), self._zoom
        )

    def _part_for_pixels(self, pixels: Box) -> Part:
        """Draw a box of the stage's pixels, of any panel."""
        image = self.cells_image(pixels)
        for drawing in filter(None, self._drawings.values()):
            drawing.draw(image, pixels)
        return Part(pixels.top, pixels.left, image)

    def _update_drawings(self, step: Step, geometry: Geometry) -> Box:
        """Ask each overlay what it now draws, and return the pixels in which any has changed."""
        changed = NOWHERE
        for layer, before in self._drawings.items():
            self._drawings[layer] = drawing = layer.drawing(step, geometry, self.brushes.palette)
            changed = changed.union(drawing.changed_since(before))
        return changed

    def _visible_box(self, changes: Sequence[Box]) -> Box:
        """Return a box around what there is to see where the layers changed."""
        seen = NOWHERE
        for layer, codes, background, box in zip(
            self.layers, self.codes, self.backgrounds, changes, strict=True
        ):
            if (filled := box_of(layer.filled(codes[box.slices], background))).height:
                room = int(layer.is_mark)
                seen = seen.union(filled.moved(box.top, box.left).grown(room, room))
        return seen
