"""Arranging figures side by side as one, and laying any figure out again with other options."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ..base.boxes import even
from ..base.errors import option
from ..options.groups import Look
from ..options.values import SANS
from .decorations.table import PANELS, SMOOTH_PANELS, Spacing, Table
from .figure import Arrangement, Figure, PlacedDecoration, PlacedPanel
from .layers import layers_for
from .layout import TooWideError, check_size, figure_of, smallest_scale, stored
from .panel import Panel
from .surroundings import Surroundings
from .text import caption
from .text.choosing import with_font
from .text.font import font_of

_WIDEST = 960  # Pixels, to which panels without a scale of their own are fitted.
_SMALL_LETTERS_BELOW = 320  # Pixels across, in which a caption has them, but a label should not.


def side_by_side(figures: Sequence[Figure], labels: Sequence[str], look: Look) -> Figure:
    """Return those figures as one. `look` has the title, legend, chart and caption of the whole."""
    if not look.font and any(figure.look.font == SANS for figure in figures):
        look = look._replace(font=SANS)
    count, look = len(figures), with_font(look, [look.title, *labels])
    most = min(count, look.columns or (count if count <= 3 else math.ceil(math.sqrt(count))))
    if look.width:
        return _within_width(Arrangement(_on_one_chart_scale(figures), tuple(labels), most), look)
    room = _WIDEST / most
    fitted = [
        figure
        if _has_own_scale(figure) or figure.look.width or figure.size[0] <= room
        else with_options(
            figure, scale=_scaled(figure.leader, room / figure.size[0]), is_scale_ours=True
        )
        for figure in figures
    ]
    return _arranged(Arrangement(_on_one_chart_scale(fitted), tuple(labels), most), look)


def with_options(
    figure: Figure, every: int | None = None, shrink: int | None = None, **look: Any
) -> Figure:
    """Return the figure with another stride, blocks of cells, or other fields in its look.

    Of several panels, the longest takes the new options, and the others change in proportion.
    """
    if not figure.arrangement:
        return _panel_with(figure.leader, every, shrink, look)
    leader = figure.leader
    varied = each_panel(figure, lambda part: _like(part.leader, leader, every, shrink, look))
    if "width" not in look:
        return varied
    assert varied.arrangement
    return _within_width(varied.arrangement, figure.look._replace(width=look["width"]))


def with_stored_steps(figure: Figure, detailed: bool) -> Figure:
    """Run the simulations now, so that trying other options only replays their steps."""

    def store(part: Figure) -> Figure:
        source, look, timing, *_ = part.leader
        kept = stored(source, look, detailed)
        return part if kept is source else figure_of(kept, look, timing)

    return each_panel(figure, store)


def each_panel(figure: Figure, change: Callable[[Figure], Figure]) -> Figure:
    """Return the figure with each lone grid in it changed, however deep that lies."""
    if not (arrangement := figure.arrangement):
        return change(figure)
    parts = tuple(each_panel(part, change) for part in arrangement.figures)
    if parts == arrangement.figures:
        return figure
    return _arranged(arrangement._replace(figures=parts), figure.look)


def can_shrink(panel: Panel, side: int) -> bool:
    """Return whether a size limit may draw blocks of that side as one, and so save anything."""
    look = panel.look
    follows_flashes = look.shows_history and panel.source.colors.pattern(look.theme).flash_period
    is_barred = (
        follows_flashes or look.writes_in_cells or look.cell_styles or look.camera == "follow"
    )
    return not is_barred and panel.source.can_shrink(side)


def smallest_scale_with(panel: Panel, cells: str | None) -> int:
    """Return the smallest scale at which a panel could be drawn with that shape of cell."""
    is_same = cells == panel.look.cells
    return smallest_scale(
        panel.layers if is_same else layers_for(panel.source, panel.look._replace(cells=cells))
    )


def _panel_with(
    panel: Panel, every: int | None, shrink: int | None, look: dict[str, Any]
) -> Figure:
    source = panel.source
    if every and every != source.schedule.every:
        source = source.thinned(every)
    if shrink and shrink > source.view.shrink and can_shrink(panel, shrink):
        source = source.shrunk(shrink)
    return figure_of(source, panel.look._replace(**look), panel.timing)


def _like(
    panel: Panel, leader: Panel, every: int | None, shrink: int | None, look: dict[str, Any]
) -> Figure:
    """Change a panel as the leader changes, in those ways in which it was like the leader."""
    changes = {name: look[name] for name in look.keys() & {"is_even", "is_scale_ours"}}
    if "theme_name" in look and panel.look.named_theme == leader.look.named_theme:
        changes["theme_name"] = look["theme_name"]
    if "cells" in look and not panel.look.cells and panel.shape == leader.shape:
        changes["cells"] = look["cells"]
    side = None
    if "scale" in look:
        ratio = look["scale"] / leader.geometry.scale
        if shrink:  # A panel that would get under a pixel for each cell is shrunk instead.
            ratio *= leader.source.view.shrink / shrink
            side = round(1 / (ratio * panel.geometry.scale))
        changes["scale"] = _scaled(panel, ratio, changes.get("cells"))
    stride = every and every // leader.source.schedule.every * panel.source.schedule.every
    return _panel_with(panel, stride, side if changes.get("scale") == 1 else None, changes)


def _scaled(panel: Panel, ratio: float, cells: str | None = None) -> int:
    smallest = smallest_scale_with(panel, cells or panel.look.cells)
    return max(smallest, int(panel.geometry.scale * ratio + 1e-9))


def _has_own_scale(figure: Figure) -> bool:
    return all(
        each.panel.look.scale and not each.panel.look.is_scale_ours for each in figure.panels
    )


def _within_width(arrangement: Arrangement, look: Look) -> Figure:
    """Arrange them in the most columns that fit. A figure's own scale or lesser width stays."""
    width, most = look.width or 0, arrangement.columns
    for columns in [most] if look.columns else range(most, 0, -1):
        room = max(1, _spacing(look).room_for_each(width, columns) // 2 * 2)
        with suppress(TooWideError):
            narrowed = tuple(
                figure
                if _has_own_scale(figure) and not figure.leader.look.width
                else with_options(figure, width=min(room, figure.look.width or room))
                for figure in arrangement.figures
            )
            whole = _arranged(Arrangement(narrowed, arrangement.labels, columns), look)
            if whole.size[0] <= width:
                return whole
    advice = f"choose fewer {option('columns')}" if columns > 1 else "make them smaller"
    raise TooWideError(
        f"{option('width', width)} leaves {room:,} pixels for each panel and its label,"
        f" which is too few; {advice}"
    )


def _arranged(arrangement: Arrangement, look: Look) -> Figure:
    figures, labels, _ = arrangement
    table = _table_for(arrangement, look)
    for figure in figures:  # Their words are pixels even in the player.
        figure.check_font()
    every_panel = [placed.panel for figure in figures for placed in figure.panels]
    longest = max(range(len(every_panel)), key=lambda at: len(every_panel[at].source))
    leader, template = every_panel[longest], look.caption or ""
    surroundings = Surroundings(look, template, leader.source, leader.layers, figures[0].theme)
    stage, bottom, decorations = surroundings.around(table.width, table.height, longest)
    check_size(table.width, bottom, can_scale_down=True)
    decorations.append(PlacedDecoration(table, stage.top, 0, longest))
    panels: list[PlacedPanel] = []
    for number, (figure, slot) in enumerate(zip(figures, table.slots, strict=True)):
        down, across = stage.top + slot.top, slot.left + (slot.width - figure.size[0]) // 4 * 2
        for decoration, top, left, panel in figure.decorations:
            decorations.append(
                PlacedDecoration(decoration, top + down, left + across, panel + len(panels))
            )
        for inner, top, left, names in figure.panels:
            name = labels[number] or str(number)
            panels.append(PlacedPanel(inner, top + down, left + across, (name, *names)))
    size = table.width, bottom
    return Figure(look, size, stage, template, tuple(panels), tuple(decorations), arrangement)


def _table_for(arrangement: Arrangement, look: Look) -> Table:
    (figures, labels, columns), font, lines = arrangement, font_of(look.font), None
    width, height = (even(max(figure.size[axis] for figure in figures)) for axis in (0, 1))
    if any(labels):
        width = max(width, even(min(caption.narrowest_width(labels, font), 2 * width)))
        is_small = width < _SMALL_LETTERS_BELOW
        lines = caption.Lines(labels, width, font, larger_by=int(is_small or font.is_smooth))
        lines.check()
    heights = [height] * math.ceil(len(figures) / columns)
    if any(figure.arrangement for figure in figures):  # Then rows may be very unlike.
        rows = (figures[at : at + columns] for at in range(0, len(figures), columns))
        heights = [even(max(figure.size[1] for figure in row)) for row in rows]
    return Table(width, heights, labels, lines, columns, _spacing(look), figures[0].theme)


def _spacing(look: Look) -> Spacing:
    return SMOOTH_PANELS if look.font == SANS else PANELS


def _on_one_chart_scale(figures: Sequence[Figure]) -> tuple[Figure, ...]:
    """Give the charts of one fact the same scale, since they are there to be compared."""
    ends: dict[tuple[str, ...], list[float]] = {}
    for figure in figures:
        for decoration, _, _, panel in figure.decorations:
            ends.setdefault(figure.panels[panel].panel.look.chart, []).extend(decoration.span)

    def rescaled(part: Figure) -> Figure:
        found = part.look.chart and ends.get(part.look.chart)
        return with_options(part, chart_span=(min(found), max(found))) if found else part

    return tuple(each_panel(figure, rescaled) for figure in figures)
