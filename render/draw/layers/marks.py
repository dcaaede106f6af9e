"""Choosing a layer, a colour and a place in the order for each mark."""

from collections.abc import Sequence

from ...base.errors import Error, option
from ...color.choosing import distinct_hues
from ...color.colors import BLACK, WHITE, Color, from_hex, is_dark
from ...data.flipped import mirrored
from ...data.source import Source
from ...options.groups import Look
from ...options.marks import MarkStyle
from .cell_marks import CELL_MARKS, TINT_PERCENT, RegionOutline, TextFill
from .layer import Layer, MarkLayer
from .overlay import Overlay
from .text import Text

# Unlike any theme's ramp, or the usual colour maps.
_ON_DARK = "#ff4f81 #ffd23c #ff8a3d #b08cff #7dff6b #ffffff #5aa9ff"
_ON_LIGHT = "#e0115f #1740c8 #0a8f3c #8a2be2 #e86a00 #000000 #00a0b0"
_OPACITIES = {"tint": TINT_PERCENT / 100, "wash": 0.8}
_IN_INK = ("text", "arrow", "wall")  # These explain the grid, and read best without a hue.


def layers(source: Source, look: Look, below: Sequence[Layer]) -> list[Layer]:
    if unknown := [name for name in look.marks if name not in source.marks]:
        known = ", ".join(source.marks) or "none"
        raise Error(f"{option('marks')}: no drawn step has {unknown[0]!r}; they have {known}")
    styles = {name: _style_of(name, source, look) for name in source.marks}
    colors = _colors_of(styles, source, look)
    by_name = {n: _layer_of(n, styles[n], colors[n], source, look, below[-1]) for n in styles}

    for name, layer in by_name.items():
        layer.label = look.labels.get(name, name)

    def rank(name: str) -> tuple[int, int]:
        """Shapes lie in the option's order. Of those left out, washes go below, others above."""
        if not isinstance(by_name[name], Overlay):
            return 0, 0
        if name in look.marks:
            return 2, list(look.marks).index(name)
        return 1 if styles[name].shape == "wash" else 3, 0

    found: list[Layer] = [by_name[name] for name in sorted(by_name, key=rank)]
    return [*found, _frame_of_region(source, look)] if look.outline else found


def _style_of(name: str, source: Source, look: Look) -> MarkStyle:
    """Return a mark's style, with the shape that suits its values if the user gave none."""
    style, suited = look.marks.get(name, MarkStyle()), source.marks[name]
    if style.needs_values and suited in ("wash", "text"):
        suited = "fill"
    return style._replace(shape=style.shape or suited)


def _colors_of(styles: dict[str, MarkStyle], source: Source, look: Look) -> dict[str, Color]:
    theme, keyed = source.colors.adjust(look.theme), look.colors.keyed if look.colors else {}
    hues = list(map(from_hex, (_ON_DARK if is_dark(theme.page) else _ON_LIGHT).split()))
    hues += distinct_hues(len(styles) - len(hues), theme)
    inks = [WHITE if is_dark(theme.page) else BLACK]  # Only the first takes it.
    colors = {}
    for (name, style), hue in zip(styles.items(), hues, strict=False):
        given = style.color or keyed.get(name)
        colors[name] = given or (inks.pop() if inks and style.shape in _IN_INK else hue)
    return colors


def _layer_of(
    name: str, style: MarkStyle, color: Color, source: Source, look: Look, below: Layer
) -> MarkLayer:
    """Return a layer that draws within cells if it can, and otherwise an overlay."""
    shape = str(style.shape)
    if shape == "fill" and style.is_plain and look.cells == "text" and isinstance(below, Text):
        return TextFill(name, color, below)
    glides = shape == "fill" and name in source.gliding_marks
    leaves_its_tile = glides or (shape == "outline" and look.is_hex)
    if shape in CELL_MARKS and style.is_plain and not leaves_its_tile:
        return CELL_MARKS[shape](name, color)

    from .stamps import Stamps
    from .strokes import STROKES

    if shape in STROKES:
        return STROKES[shape](name, style, source, color)
    if style.opacity is None:
        style = style._replace(opacity=_OPACITIES.get(shape))
    if shape == "tint":
        style = style._replace(shape="fill")
    elif glides and look.cells in ("dot", "glow", "spark"):
        style = style._replace(shape="circle")
    return Stamps(name, style, source, look, color)


def _frame_of_region(source: Source, look: Look) -> Layer:
    assert look.outline
    cells = mirrored(look.outline) if source.is_flipped else look.outline
    if look.camera != "follow" and not cells.overlap(source.view.box).height:
        raise Error(f"{option('outline')}: that region is not in the picture")
    region, color = source.view.blocks_of(cells), source.colors.adjust(look.theme).finale
    if not look.is_hex:
        return RegionOutline(region, color)
    from .strokes import Boundary

    return Boundary("", MarkStyle(), source, color, region)
