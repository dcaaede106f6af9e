"""Framing: which cells are in the picture, how large they are, and the room for a caption."""

from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base.errors import Error
from ..model.scene import Box, Cells, Scene, Shot
from ..options.declared import Options
from . import caption


class Camera(NamedTuple):
    canvas: Box
    view: Box  # The canvas and any margin around it.
    scale: int
    template: str
    strip: caption.Strip | None

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        strip_height = self.strip.height if self.strip else 0
        return self.view.width * self.scale, self.view.height * self.scale + strip_height

    def expose(self, shot: Shot) -> Cells:
        """The shade of every cell in view."""
        if self.canvas == self.view:
            return shot.cells
        cells = np.full((self.view.height, self.view.width), shot.background, np.uint8)
        cells[self.canvas.within(self.view)] = shot.cells
        return cells


def aim(scene: Scene, options: Options, smallest_scale: int) -> Camera:
    margin = (
        0 if options.plain else scene.style.margin if options.margin is None else options.margin
    )
    view = scene.canvas.grown(margin, margin)
    # A tall grid is fitted by its height, so that it does not become a tower.
    fitting = round(scene.style.width / max(view.width, view.height / 1.5))
    scale = options.scale or max(smallest_scale, fitting)
    template, strip = _template(scene, options), None
    if template:
        texts = [caption.fill(template, facts) for facts in scene.widest_facts()]
        shortfall = caption.narrowest_width(texts) - view.width * scale
        view = view.grown(0, max(0, -(-shortfall // (2 * scale))))
        strip = caption.Strip(texts, view.width * scale)
    camera = Camera(scene.canvas, view, scale, template, strip)
    if not fits(*camera.size):
        width, height = camera.size
        advice = "lower --scale" if scale > smallest_scale else "see --viewport and --shrink"
        raise Error(
            f"the picture would be {width:,}x{height:,} pixels, past the limit of"
            f" {limits.PICTURE_SIDE:,} a side and {limits.PICTURE_PIXELS:,} in all;"
            f" {advice}"
        )
    return camera


def fits(width: int, height: int) -> bool:
    return max(width, height) <= limits.PICTURE_SIDE and width * height <= limits.PICTURE_PIXELS


def _template(scene: Scene, options: Options) -> str:
    if options.plain or options.no_caption or options.caption == "":
        return ""
    template = options.caption or scene.style.caption * scene.style.captioned
    return f"{template}  ({scene.caveat})" if scene.caveat else template
