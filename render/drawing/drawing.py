"""All that is settled before the first picture. It never changes, so passes can share it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..base.errors import Error, option
from ..model.grid import Facts, Shades
from ..model.picture import Header, Tiles
from ..model.scene import Mark, Scene, Swatch
from ..model.themes import Theme
from ..options.groups import Look, Timing
from . import caption, tiles, zoom
from .clock import Clock
from .inks import Direct, Indexed, Ink, Inks
from .layout import lay_out

if TYPE_CHECKING:
    from .overlay import Overlay


class Layer(NamedTuple):
    """How cells are laid at one scale."""

    lay: Callable[[Shades], Ink]
    zoom: int


class Drawing:
    def __init__(
        self, scene: Scene, look: Look, timing: Timing, facts: Callable[[], Iterable[Facts]]
    ) -> None:
        self.look, self.clock = look, partial(Clock, scene, timing)
        theme, swatches = scene.swatches(look.theme)
        self.marks = _marks_of(scene, look, theme)
        self.layout = layout = lay_out(scene, look, self.marks, facts)
        scales = zoom.scales(layout.area, layout.scale) if look.camera == "fit" else [layout.scale]
        palette = tiles.Palette()
        made = {
            scale: tiles.make_tiles(swatches, theme, layout.shape, look, scale, palette)
            for scale in ([] if scene.is_true_colour else reversed(scales))
        }
        inks = self._inked(palette, theme, swatches, scene.is_true_colour)
        self.layers = {
            scale: Layer(tiles.layer(inks.of_tiles(made[scale].indices)), made[scale].zoom)
            if made
            else Layer(np.asarray, scale)
            for scale in scales
        }
        is_enlarged = len(scales) > 1 or (self.overlay and self.overlay.has_outlines)
        is_recoloured = bool(made) and inks.palette is None
        strips = [*layout.above, None, *layout.below]
        self.header = Header(
            size=layout.size,
            palette=inks.palette,
            pictures=len(scene),
            plays=timing.plays,
            tick=self.clock().tick,
            is_too_fast_for_a_gif=self.clock().is_too_fast_for_a_gif,
            stage=layout.stage,
            stage_zoom=1 if is_enlarged else self.layers[layout.scale].zoom,
            is_composed=bool(self.marks) or len(scales) > 1 or is_recoloured,
            area=layout.area,
            tiles=made.get(layout.scale) or Tiles(np.zeros((1, 1, 1), np.uint8), layout.scale),
            swatches=swatches,
            theme=theme,
            title=look.title,
            caption=partial(caption.fill, layout.template or scene.style.caption),
            pictured_bands=[n for n, strip in enumerate(strips) if strip and not strip.is_text],
            scene=scene,
        )

    def _inked(
        self, palette: tiles.Palette, theme: Theme, swatches: Sequence[Swatch], is_true_colour: bool
    ) -> Inks:
        """A figure whose own colours overfill the palette is drawn in true colour."""
        if not is_true_colour:
            try:
                return self._ink(Indexed(palette), palette, theme, swatches)
            except Error:
                look = self.look
                if not (self.marks or look.title or look.legend or look.chart):
                    raise
        return self._ink(Direct(palette), palette, theme, swatches)

    def _ink(
        self, inks: Inks, palette: tiles.Palette, theme: Theme, swatches: Sequence[Swatch]
    ) -> Inks:
        self.overlay: Overlay | None = None
        if self.marks:
            from . import overlay

            self.overlay = overlay.Overlay(
                self.marks, theme.page, inks, palette.colours, self.layout.shape
            )
        for strip in [*self.layout.above, *self.layout.below]:
            strip.ink(inks, theme)
        if self.look.camera == "fit":  # What lies beside whole cells, for each background.
            is_square = self.layout.shape == "square"
            self.grounds = inks.of(*(s.colour if is_square else s.ground for s in swatches))
        return inks


def _marks_of(scene: Scene, look: Look, theme: Theme) -> list[Mark]:
    """In the order of their bits."""
    marks = list(scene.marks(theme))
    if look.outline:
        if look.camera != "follow" and not look.outline.overlap(scene.view.box).height:
            raise Error(f"{option('outline')}: that region is not in the picture")
        marks.append(Mark("", theme.finale, "outline"))
    return marks
