"""Panels in rows and columns, each under its label, in one palette."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

import numpy as np

from ..base.errors import Error
from ..model.grid import Box, Grid
from ..model.picture import Band, Header, Part, Picture, Placing, Tiles
from ..model.scene import Scene
from ..options.groups import Look
from . import caption
from .drawing import Drawing
from .font import font_of
from .inks import Direct, Indexed, Ink, Inks
from .layout import check_size, explanations
from .legend import faint
from .painter import Painter
from .strips import Caption, Strip, Title, brushes
from .tiles import Palette

_GAP = 24
_SMALL_LETTERS_BELOW = 320  # Pixels across, in which a caption has them, but a label should not.


class Table:
    def __init__(
        self,
        panels: Sequence[Drawing],
        labels: Sequence[str],
        columns: int,
        own: Look,
        scene: Scene,
    ) -> None:
        self.panels, font = panels, font_of(own.font)
        headers = [panel.header for panel in panels]
        self.leader = max(range(len(panels)), key=lambda place: headers[place].pictures)
        self._theme = headers[0].theme
        across, down = (_even(max(header.size[axis] for header in headers)) for axis in (0, 1))
        lines = None
        if any(labels):
            across = max(across, _even(min(caption.narrowest_width(labels, font), 2 * across)))
            lines = caption.Lines(
                labels, across, font, larger_by=int(across < _SMALL_LETTERS_BELOW)
            )
        label_height, rows = lines.height if lines else 0, math.ceil(len(panels) / columns)
        width = columns * (across + _GAP) - _GAP
        self.above: list[Strip] = [Title(own.title, width, font)] if own.title else []
        self.below = explanations(
            scene, own, [], lambda: (s.facts for s in scene.steps(False)), width
        )
        if own.caption:
            texts = caption.outlines(own.caption, scene.widest_facts())
            self.below.append(Caption(own.caption, caption.Lines(texts, width, font)))
        top = sum(strip.height for strip in self.above)
        stage = Box(top, 0, rows * (label_height + down + _GAP) - _GAP, width)
        size = width, stage.bottom + sum(strip.height for strip in self.below)
        check_size(*size, can_scale_down=True)
        self.refusal = lines.refusal if lines else None
        cells = [
            (place // columns * (label_height + down + _GAP), place % columns * (across + _GAP))
            for place in range(len(panels))
        ]
        self.corners = [  # Within the stage.
            (top + label_height, left + (across - header.size[0]) // 4 * 2)
            for (top, left), header in zip(cells, headers, strict=True)
        ]
        inks = self._inked()
        page_and_ink = inks.of(self._theme.page, self._theme.ink)
        self.backdrop = np.full(stage[2:], page_and_ink[0])
        for (top, left), label in zip(cells, labels, strict=True) if lines else []:
            assert lines
            dots = lines.dots(label)
            letters = lines.enlarged(dots, Box(0, 0, *dots.shape), page_and_ink)
            self.backdrop[top : top + label_height, left : left + across] = letters
        (rule,) = inks.of(faint(self._theme))
        for column in range(1, columns):
            self.backdrop[:, column * (across + _GAP) - _GAP // 2 - 1 :][:, :2] = rule
        leader = headers[self.leader]
        is_even = all(header.tiles.scale % 2 == 0 for header in headers)
        ticks = [Fraction(header.tick) for header in headers]
        self.header: Header = leader._replace(
            size=size,
            palette=inks.palette,
            tick=_common_tick(ticks),
            is_too_fast_for_a_gif=any(header.is_too_fast_for_a_gif for header in headers),
            stage=stage,
            stage_zoom=1,
            is_composed=True,
            tiles=Tiles(np.zeros((1, 1, 1), np.uint8), 2 if is_even else 1),
            theme=self._theme,
            title=own.title,
            caption=partial(caption.fill, own.caption or "step {step}/{steps}"),
            pictured_bands=[
                len(self.above) + 1 + n for n, s in enumerate(self.below) if not s.is_text
            ],
            scene=scene,
        )

    def _inked(self) -> Inks:
        if all(panel.header.palette is not None for panel in self.panels):
            with suppress(Error):  # Together they may have too many colours for a palette.
                return self._ink(Indexed(Palette()))
        return self._ink(Direct(Palette()))

    def _ink(self, inks: Inks) -> Inks:
        palettes = (panel.header.palette for panel in self.panels)
        self.tables: list[Ink | None] = [
            None if palette is None else inks.of(*map(tuple, palette.tolist()))
            for palette in palettes
        ]
        inks.of(self._theme.page, self._theme.ink, faint(self._theme))
        for strip in self.above + self.below:
            strip.ink(inks, self._theme)
        return inks


class TablePainter:
    """The slowest panel that is still moving sets the pace, and one that has ended stays."""

    def __init__(self, table: Table) -> None:
        self._table, self._painters = table, list(map(Painter, table.panels))
        self._above = brushes(table.above, 0)
        self._below = brushes(table.below, table.header.stage.bottom)
        self._done = 0

    def paint(self, grids: Sequence[Grid | None]) -> Picture:
        table, self._done = self._table, self._done + 1
        pictures = {n: self._painters[n].paint(grid) for n, grid in enumerate(grids) if grid}
        parts = [self._placed(n, part) for n, picture in pictures.items() for part in picture.parts]
        if self._done == 1:
            whole = table.backdrop.copy()
            for part in parts:
                whole[part.box.within(table.header.stage)] = part.indices
            parts = [Part(table.header.stage.top, 0, whole)]
        moving = [n for n in pictures if self._done < table.panels[n].header.pictures]
        milliseconds = max(pictures[n].milliseconds for n in moving or pictures)
        grid = pictures[table.leader].grid
        above, below = (
            list(filter(None, (brush(grid.step) for brush in strips)))
            for strips in (self._above, self._below)
        )
        return Picture([*above, *parts, *below], milliseconds, grid, Placing(0, 0, 1))

    def _placed(self, panel: int, part: Part) -> Part:
        (top, left), inks = self._table.corners[panel], self._table.tables[panel]
        indices = part.indices if inks is None else inks.take(part.indices)
        top += self._table.header.stage.top
        return Part(top + part.top, left + part.left, Band(indices, part.zoom).enlarged())


def room_for_each(width: int, columns: int) -> int:
    """The widest that panels may be, in a table of that width."""
    return max(1, ((width + _GAP) // columns - _GAP) // 2 * 2)


def _even(length: int) -> int:
    return length + length % 2


def _common_tick(ticks: Sequence[Fraction]) -> int | Fraction:
    denominator = math.lcm(*(tick.denominator for tick in ticks))
    whole = math.gcd(*(int(tick * denominator) for tick in ticks))
    return whole if denominator == 1 else Fraction(whole, denominator)
