"""Several pipelines as one, side by side and in step."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from .base.errors import Error, option
from .drawing.chart import Chart
from .drawing.layout import TooWideError
from .drawing.table import Table, TablePainter, room_for_each
from .drawing.tiles import smallest_scale
from .model.grid import Box, Facts, Grid
from .model.scene import Scene, Wrapper
from .options.groups import Look
from .pipeline import Pipeline, ScenePipeline

_WIDEST = 960  # Pixels, to which panels without a scale of their own are fitted.


class _Leader(Wrapper):
    """The longest scene, speaking for all."""

    def __init__(self, scenes: Sequence[Scene], labels: Sequence[str]) -> None:
        super().__init__(max(scenes, key=len))
        caveats = (
            f"{label}: {s.caveat}" if label else s.caveat
            for label, s in zip(labels, scenes, strict=True)
            if s.caveat
        )
        self.explain = {"kind": "none", "caveat": ", ".join(dict.fromkeys(caveats))}
        self.chart = None
        self.blinks = any(scene.blinks for scene in scenes)
        names = (
            f"{label}: {s.title}" if label else s.title
            for label, s in zip(labels, scenes, strict=True)
        )
        self.title = f"{len(scenes)} grids side by side"
        self._description = f"{self.title}. {'. '.join(dict.fromkeys(names))}."

    def describe(self, last: Facts) -> str:
        return self._description


class Panels(Pipeline):
    def __init__(
        self, panels: Sequence[ScenePipeline], labels: Sequence[str], columns: int, own: Look
    ) -> None:
        """`own` has the title, legend, chart, caption, font and width of the whole."""
        self._panels, self._labels, self._columns, self._own = panels, labels, columns, own
        self._leader = leader = max(panels, key=lambda panel: len(panel.scene))
        self.scene = _Leader([panel.scene for panel in panels], labels)
        self.look = leader.look._replace(width=own.width)
        self.could_flash = any(panel.could_flash for panel in panels)
        self._table = Table([panel.drawing for panel in panels], labels, columns, own, self.scene)
        self.header = self._table.header
        width, height = (length // leader.layout.scale for length in self.header.size)
        self.layout = leader.layout._replace(area=Box(0, 0, height, width), template="")
        # Its words are pixels even in the player.
        for panel in panels:
            panel.check_font()
        if self._table.refusal:
            raise Error(self._table.refusal)

    def but(self, every: int | None = None, shrink: int = 1, **look: Any) -> "Panels":
        """Each panel changes as the longest does, where it was like that one."""
        leader, varied = self._leader, []
        for panel in self._panels:
            changes = {"is_even": look["is_even"]} if "is_even" in look else {}
            if "theme" in look and (panel.look.theme, panel.look.colors) == (
                leader.look.theme,
                None,
            ):
                changes["theme"] = look["theme"]
            if (
                "cells" in look
                and not panel.look.cells
                and panel.layout.shape == leader.layout.shape
            ):
                changes["cells"] = look["cells"]
            panel_look = panel.look._replace(**changes)
            if "scale" in look:
                changes["scale"] = _scaled(panel, panel_look, look["scale"] / leader.layout.scale)
            stride = every and every // leader.scene.schedule.every * panel.scene.schedule.every
            varied.append(panel.but(stride, **changes))
        if "width" in look:
            own = self._own._replace(width=look["width"])
            choices = [self._columns] if own.columns else range(self._columns, 0, -1)
            return _within(look["width"], varied, self._labels, choices, own)
        return Panels(varied, self._labels, self._columns, self._own)

    def stored(self, detailed: bool) -> "Panels":
        panels = [panel.stored(detailed=False) for panel in self._panels]
        return Panels(panels, self._labels, self._columns, self._own)

    def grids(self, detailed: bool = False) -> Iterator[Sequence[Grid | None]]:
        return zip_longest(*(panel.grids() for panel in self._panels))

    def painter(self) -> TablePainter:
        return TablePainter(self._table)


def arranged(
    panels: Sequence[ScenePipeline], labels: Sequence[str], columns: int | None, own: Look
) -> Panels:
    count = len(panels)
    most = min(count, columns or (count if count <= 3 else math.ceil(math.sqrt(count))))
    if own.width:
        choices = [most] if columns else range(most, 0, -1)
        return _within(own.width, _on_one_chart_scale(panels), labels, choices, own)
    room = _WIDEST / most
    panels = [
        panel
        if panel.look.scale or panel.look.width or panel.header.size[0] <= room
        else panel.but(scale=_scaled(panel, panel.look, room / panel.header.size[0]))
        for panel in panels
    ]
    return Panels(_on_one_chart_scale(panels), labels, most, own)


def _within(
    width: int,
    panels: Sequence[ScenePipeline],
    labels: Sequence[str],
    column_choices: Sequence[int],
    own: Look,
) -> Panels:
    """In the first number of columns that fits. A panel's own scale or lesser width stays."""
    for columns in column_choices:
        room = room_for_each(width, columns)
        with suppress(TooWideError):
            narrowed = [
                panel
                if panel.look.scale and not panel.look.width
                else panel.but(width=min(room, panel.look.width or room))
                for panel in panels
            ]
            if (whole := Panels(narrowed, labels, columns, own)).header.size[0] <= width:
                return whole
    advice = f"choose fewer {option('columns')}" if columns > 1 else "make them smaller"
    raise TooWideError(
        f"{option('width', width)} leaves {room:,} pixels for each panel and its label,"
        f" which is too few; {advice}"
    )


def _on_one_chart_scale(panels: Sequence[ScenePipeline]) -> list[ScenePipeline]:
    """Charts of one fact are there to be compared."""
    ends: dict[str | None, list[float]] = {}
    for panel in panels:
        for strip in panel.layout.below:
            if isinstance(strip, Chart):
                ends.setdefault(panel.look.chart, []).extend(strip.span)
    return [
        panel.but(chart_span=(min(found), max(found)))
        if (found := ends.get(panel.look.chart))
        else panel
        for panel in panels
    ]


def _scaled(panel: ScenePipeline, look: Look, ratio: float) -> int:
    return max(smallest_scale(look, panel.scene), int(panel.layout.scale * ratio + 1e-9))
