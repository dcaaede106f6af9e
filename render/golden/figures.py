"""One of our own figures as a clip, which can also say what is at any pixel."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from ..base.boxes import Box
from ..base.errors import Error
from ..color.pixels import Pixels, channels_of, opaque
from ..draw.arranging import with_options
from ..draw.canvas import Canvas
from ..draw.compositor import Compositor
from ..draw.figure import Figure
from ..draw.layers.overlay import Overlay
from ..draw.painter import pictures_of
from ..draw.picture import Band, enlarged, on_tile, pixels
from ..readers import Clip, Still
from ..readers.clip import Geometry, Place
from .tracking import tracks_of


def clip_of(figure: Figure) -> Clip:
    figure.check_font()
    clip = Clip(partial(_stills, figure), figure.plays, place_at=partial(_place_at, figure))
    # A user's colours depend on which values turn up, so another run's may mean something else.
    is_built_in = all(placed.panel.source.name != "frames" for placed in figure.panels)
    clip = clip._replace(tracks=tracks_of(figure), has_fixed_colors=is_built_in)
    look = figure.leader.look
    if not figure.is_all_cells or look.camera or look.is_hex or look.y_up:
        return clip  # A golden cannot store such a map from pixels to cells.
    view, geometry = figure.leader.source.view, figure.leader.geometry
    return clip._replace(
        geometry=Geometry(
            figure.stage, geometry.scale, view.cell_at(*geometry.area[:2]), view.shrink
        ),
        meaning=partial(_meaning_anywhere, figure),
        backgrounds=partial(_backgrounds, figure),
        at_scale=partial(_at_scale, figure),
    )


def _stills(figure: Figure) -> Iterator[Still]:
    canvas, palette = Canvas(), None if figure.palette is None else opaque(figure.palette)
    for parts, milliseconds, step, _ in pictures_of(figure):
        bands = (
            Band(indices.copy() if palette is None else palette.take(indices), zoom)
            for indices, zoom in canvas.paint(parts)
        )
        yield Still(pixels(bands), milliseconds, step.number)


def _backgrounds(figure: Figure) -> Iterator[Pixels]:
    for *_, (panel,) in pictures_of(figure):
        yield _tile_of(figure, panel, panel.backgrounds)


def _at_scale(figure: Figure, scale: int) -> Clip | None:
    try:
        return clip_of(with_options(figure, scale=scale, width=None))
    except Error:
        return None


def _place_at(figure: Figure, number: int, y: int, x: int) -> Place:
    """Return what is at that pixel of that picture."""
    picture = next(islice(pictures_of(figure), number, None))
    for placed, panel in zip(figure.panels, picture.panels, strict=True):
        geometry, pixel = panel.geometry, Box(y - placed.top, x - placed.left, 1, 1)
        cell = Box(*geometry.cell_at(pixel.top, pixel.left), 1, 1)
        if not geometry.stage.overlap(pixel).height:
            continue
        panel_name = f"panel {placed.name!r}, " if placed.name else ""
        if panel.step.number != picture.step.number:
            panel_name = f"panel {placed.name!r} (at its step {panel.step.number}), "
        if not geometry.shot.overlap(cell).height:
            return Place(f"{panel_name}the margin")
        size = geometry.cell_size
        top, left = (geometry.middles_of(np.array([cell[:2]]))[0] - size / 2).astype(int).tolist()
        stack = [codes[cell.within(geometry.area)].item() for codes in panel.codes]
        return Place(
            f"{panel_name}cell {placed.panel.source.cell_at(cell.top, cell.left)}",
            Box(placed.top + top, placed.left + left, size, size),
            partial(_meaning, figure, panel, stack),
        )
    if figure.stage.top <= y < figure.stage.bottom:
        beside = "the words beside the panels" if figure.arrangement else "the axes"
        return Place(f"{beside}, at pixel x={x}, y={y}")
    return Place("the title" if y < figure.stage.top else "the caption, legend or chart")


def _meaning_anywhere(figure: Figure, tile: Pixels) -> str | None:
    (panel,) = next(pictures_of(figure)).panels
    return _meaning(figure, panel, panel.backgrounds, tile)


def _meaning(figure: Figure, panel: Compositor, near: Sequence[int], tile: Pixels) -> str | None:
    """Return what a cell that has those pixels holds, if any codes in the layers would draw it.

    The search changes one layer at a time, from codes that are likely to be near the right ones.
    """

    rim = len(tile) // 4 * panel.geometry.is_hex  # There a hexagon's tile has its neighbours.
    inner = slice(rim, len(tile) - rim)

    def wrong_pixels(stack: Sequence[int]) -> int:
        return int(np.count_nonzero((_tile_of(figure, panel, stack) != tile)[inner, inner]))

    for stack in (list(near), [near[0]] + [0] * (len(near) - 1)):
        for at, layer in [*enumerate(panel.layers)] * 2:
            if not wrong_pixels(stack):
                break
            # A grid in true colour has no list of codes, but the middle of the cell is its code.
            codes = range(layer.code_count) or [int(tile[len(tile) // 2, len(tile) // 2])]
            choices = ([*stack[:at], code, *stack[at + 1 :]] for code in (stack[at], *codes))
            stack = min(choices, key=wrong_pixels)
        if not wrong_pixels(stack):
            return panel.describe(stack, in_brief=True)
    return None


def _tile_of(figure: Figure, panel: Compositor, stack: Sequence[int]) -> Pixels:
    tile = panel.draw_cell(stack)
    if figure.palette is not None:
        tile = opaque(figure.palette).take(tile)
    for layer, code in zip(panel.layers, stack, strict=True):
        if (
            code
            and isinstance(layer, Overlay)
            and (rgba := layer.sample(code, len(tile))) is not None
        ):
            tile = opaque(on_tile(channels_of(tile)[..., :3], rgba).reshape(-1, 3)).reshape(
                tile.shape
            )
    return enlarged(tile, panel.panel.zoom)
