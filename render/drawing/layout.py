"""How large the cells are, the margin around them, and the strips above and below."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..base import limits
from ..base.errors import Error, option
from ..model.grid import Box, Facts
from ..model.scene import Mark, Scene
from ..options.groups import Look
from . import caption, characters, tiles
from .font import font_of
from .strips import Caption, Strip, Title

_NARROWEST_FIGURE = 240  # Pixels in which a legend or a chart can be read.


class TooWideError(Error):
    """No scale meets the option `width`."""


class Layout(NamedTuple):
    area: Box  # The view's grid, which starts at (0, 0), and the margin around it.
    scale: int
    shape: str
    template: str  # Empty for no caption.
    above: Sequence[Strip]
    below: Sequence[Strip]

    @property
    def stage(self) -> Box:
        """The pixels that show cells."""
        top = sum(strip.height for strip in self.above)
        return Box(top, 0, self.area.height * self.scale, self.area.width * self.scale)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self.stage.width, self.stage.bottom + sum(strip.height for strip in self.below)

    @property
    def refusal(self) -> str | None:
        """Why its words cannot be drawn as pixels."""
        return next(filter(None, (strip.refusal for strip in [*self.above, *self.below])), None)


def lay_out(
    scene: Scene, look: Look, marks: Sequence[Mark], facts: Callable[[], Iterable[Facts]]
) -> Layout:
    """`facts` gives each picture's, and is called only for a chart."""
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

    template = template_of(scene, look)
    captions = caption.outlines(template, scene.widest_facts()) if template else set()
    words = {*captions, look.title} - {""}
    narrowest = caption.narrowest_width(words, font) if words else 0
    if look.legend or look.chart:
        narrowest = max(narrowest, _NARROWEST_FIGURE)

    def at(scale: int) -> Layout:
        widened = _widened(area, scale, narrowest)
        width = widened.width * scale
        above = [Title(look.title, width, font)] if look.title else []
        below = explanations(scene, look, marks, facts, width)
        if template:
            below.append(Caption(template, caption.Lines(captions, width, font)))
        has_room = scale >= tiles.SMALLEST_SCALE_FOR_DEFAULT_SHAPE
        shape = look.cells or (style.cells if has_room else "square")
        return Layout(widened, scale, shape, template, above, below)

    if look.width:
        if look.is_even:
            smallest += smallest % 2
        for scale in _scales_within(look.width, area, narrowest, smallest, look):
            if limits.fits(*(layout := at(scale)).size):
                return layout
        if (least := _widened(area, smallest, narrowest).width * smallest) > look.width:
            advice = _how_to_narrow(scene, look, look.width // smallest - 2 * margin, narrowest)
            raise TooWideError(
                f"{option('width', look.width)}: the picture needs {least:,} pixels"
                f" at its smallest {'even ' if look.is_even else ''}scale, {smallest}; {advice}"
            )
        fitting = smallest
    layout = at(scale := look.scale or max(smallest, fitting))
    check_size(*layout.size, can_scale_down=scale > smallest)
    if scale < smallest:
        wanted = option("digits") if look.digits else option("cells", look.cells)
        raise Error(f"{wanted} needs a {option('scale')} of {smallest} or more")
    return layout


def _widened(area: Box, scale: int, narrowest: int) -> Box:
    """With as much more margin at its sides as its words need."""
    return area.grown(0, max(0, -((area.width * scale - narrowest) // (2 * scale))))


def _scales_within(
    width: int, area: Box, narrowest: int, smallest: int, look: Look
) -> Iterator[int]:
    """From the largest down. Margins are whole cells, so a lower one is not always narrower."""
    largest = min(width // area.width, max(smallest, look.scale or limits.TILE_SIDE))
    for scale in reversed(range(smallest, largest + 1, 2 if look.is_even else 1)):
        across = _widened(area, scale, narrowest).width * scale
        if across <= width and limits.fits(across, area.height * scale):
            yield scale


def _how_to_narrow(scene: Scene, look: Look, columns: int, narrowest: int) -> str:
    """Given how many columns of cells there is room for."""
    if columns >= scene.view.shape[1] or narrowest > (look.width or 0):
        return "leave out its caption, title, legend or chart"
    if columns < 1:
        return f"lower {option('margin')}"
    if look.lettered_by or look.camera == "follow":
        return f"show at most {columns:,} columns of cells"
    shrink = -(-scene.view.box.width // columns)
    return f"try {option('shrink', shrink)} or {option('viewport')}"


def template_of(scene: Scene, look: Look) -> str:
    template = look.caption
    if template is None:
        template = scene.style.caption if scene.style.captioned else ""
    return f"{template}  ({scene.caveat})" if template and scene.caveat else template


def explanations(
    scene: Scene,
    look: Look,
    marks: Sequence[Mark],
    facts: Callable[[], Iterable[Facts]],
    width: int,
) -> list[Strip]:
    if not (look.legend or look.chart):
        return []
    from .chart import Chart, series_of
    from .legend import Legend
    from .pen import Pen

    strips: list[Strip] = []
    pen = Pen.for_width(font_of(look.font), width)
    if look.legend:
        key, named = scene.key(), [mark for mark in marks if mark.name]
        if not (key.entries or named):
            raise Error(f"{option('legend')}: these steps have no values or marks to explain")
        _, swatches = scene.swatches(look.theme)
        # As text, a flash fills its cell with its halo.
        colours = [s.halo if s.halo and look.cells == "text" else s.colour for s in swatches]
        strips.append(Legend(key, colours, named, pen, width))
    if look.chart:
        strips.append(
            Chart(look.chart, series_of(look.chart, facts()), look.chart_span, pen, width)
        )
    return strips


def check_size(width: int, height: int, can_scale_down: bool) -> None:
    if not limits.fits(width, height):
        advice = f"see {option('viewport')} and {option('shrink')}"
        if can_scale_down:
            advice = f"lower {option('scale')}"
        raise Error(
            f"the picture would be {width:,}x{height:,} pixels, past the limit of"
            f" {limits.PICTURE_SIDE:,} a side and {limits.PICTURE_PIXELS:,} in all; {advice}"
        )
