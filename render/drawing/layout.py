"""How large the cells are, the margin around them, and the room for a caption."""

from typing import NamedTuple

from ..base import limits
from ..base.errors import Error, option
from ..model.grid import Box
from ..model.scene import Scene
from ..options.groups import Look
from . import caption, characters, tiles
from .font import font_of


class Layout(NamedTuple):
    area: Box  # The view's grid, which starts at (0, 0), and the margin around it.
    scale: int
    shape: str
    template: str  # Empty for no caption.
    strip: caption.Strip | None

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        strip_height = self.strip.height if self.strip else 0
        return self.area.width * self.scale, self.area.height * self.scale + strip_height

    @property
    def refusal(self) -> str | None:
        """Why its words cannot be drawn as pixels."""
        return self.strip.refusal if self.strip else None


def lay_out(scene: Scene, look: Look) -> Layout:
    style, font = scene.style, font_of(look.font)
    if look.lettered_by and scene.view.shrink > 1:
        raise Error(
            f"{look.lettered_by} needs single cells, not shrunk blocks;"
            f" choose some with {option('viewport')}"
        )
    margin = style.margin if look.margin is None else look.margin
    area = Box(0, 0, *scene.view.shape).grown(margin, margin)
    # A tall grid is fitted by its height, so that it does not become a tower.
    fitting = round(style.width / max(area.width, area.height / 1.5))
    smallest = tiles.smallest_scale(look, scene)
    if look.cells == "text":
        fitting = max(fitting, characters.default_scale(smallest, max(area[2:])))
    scale = look.scale or max(smallest, fitting)
    template, strip = _template(scene, look), None
    if template:
        texts = caption.outlines(template, scene.widest_facts())
        shortfall = caption.narrowest_width(texts, font) - area.width * scale
        area = area.grown(0, max(0, -(-shortfall // (2 * scale))))
        strip = caption.Strip(texts, area.width * scale, font)
    has_room = scale >= tiles.SMALLEST_SCALE_FOR_DEFAULT_SHAPE
    shape = look.cells or (style.cells if has_room else "square")
    layout = Layout(area, scale, shape, template, strip)
    _check_size(layout, smallest)
    if scale < smallest:
        wanted = option("digits") if look.digits else option("cells", look.cells)
        raise Error(f"{wanted} needs a {option('scale')} of {smallest} or more")
    return layout


def _template(scene: Scene, look: Look) -> str:
    template = look.caption
    if template is None:
        template = scene.style.caption if scene.style.captioned else ""
    return f"{template}  ({scene.caveat})" if template and scene.caveat else template


def _check_size(layout: Layout, smallest_scale: int) -> None:
    width, height = layout.size
    if not limits.fits(width, height):
        advice = f"see {option('viewport')} and {option('shrink')}"
        if layout.scale > smallest_scale:
            advice = f"lower {option('scale')}"
        raise Error(
            f"the picture would be {width:,}x{height:,} pixels, past the limit of"
            f" {limits.PICTURE_SIDE:,} a side and {limits.PICTURE_PIXELS:,} in all; {advice}"
        )
