"""A self-contained player, which stores one number for each cell and draws the tiles itself."""

import sys
from pathlib import Path
from typing import Any

from ..base.boxes import Box
from ..base.drafts import Drafts
from ..color.colors import BLACK, WHITE, contrast, is_dark, legible, mix, to_hex
from ..color.themes import Theme
from ..data.source import Facts, Step
from ..draw.canvas import Canvas
from ..draw.figure import Figure
from ..draw.layout import template_of
from ..draw.painter import Picture
from ..draw.text import caption
from .html_panels import PanelData, depth_of, packed
from .pages import Page
from .writer import FileWriter

_TEXT_CONTRAST = 4.5  # WCAG's least.


class Player(FileWriter):
    """The figure's own title and caption become text. Its other decorations are kept as pixels."""

    wants_detail = True
    needs_font = False

    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        title = figure.look.title or figure.subject
        self._page = Page(lambda text: self._write(text.encode(errors="replace")), "player", title)
        self._canvas, self._depth = Canvas(), depth_of(figure.palette)
        self._panels = [PanelData(placed, figure) for placed in figure.panels]
        stage = figure.stage
        self._regions = [
            Box(top, left, decoration.height, decoration.width)
            for decoration, top, left, _ in figure.decorations
            if not decoration.is_text or stage.top <= top < stage.bottom
        ]
        self._chart = figure.leader.source.chart
        self._charted_panels = [
            at for at, each in enumerate(figure.panels) if each.panel.source.chart == self._chart
        ]
        self._templates = [
            template_of(each.panel.source, each.panel.look) for each in figure.panels
        ]
        self._last_facts: Facts | None = None

    def add(self, picture: Picture) -> None:
        self._canvas.paint(picture.parts)
        step, pairs = picture.step, zip(self._panels, picture.panels, strict=True)
        item: dict[str, Any] = {
            "milliseconds": picture.milliseconds,
            "step": step.number,
            "charted": self._chart and self._charted(picture),
            "caption": step.notice or self._caption(step.facts),
            "panels": [data.picture(compositor, self._canvas) for data, compositor in pairs],
        }
        if self.figure.arrangement:
            steps = (compositor.step for compositor in picture.panels)
            item["words"] = list(map(_words, self._templates, steps))
        if self._regions:
            changed = self._regions if self._last_facts is None else self._changed_regions(picture)
            item["regions"] = [
                self._pixels(box) if box in changed else None for box in self._regions
            ]
        self._page.add(item)
        self._last_facts = step.facts

    def close(self) -> None:
        figure, stage = self.figure, self.figure.stage
        below = [box for box in self._regions if box.top >= stage.bottom]
        bands = [Box(stage.top, 0, stage.height // figure.zoom, stage.width // figure.zoom), *below]
        self._page.close(
            {
                "width": figure.size[0],
                "title": figure.look.title,
                "bands": [band[2:] for band in bands],
                "regions": [
                    (1 + below.index(box), 0, 0, *box[2:])
                    if box in below
                    else (0, *box.moved(-stage.top, 0))
                    for box in self._regions
                ],
                "panels": [data.settings() for data in self._panels],
                "depth": self._depth,
                "palette": [] if figure.palette is None else figure.palette.tolist(),
                "plays": figure.plays,
                "chart": self._chart,
                "series": [figure.panels[at].name for at in self._charted_panels],
                "columns": figure.arrangement and figure.arrangement.columns,
                "alt": figure.describe(self._last_facts or {}),
                "flashes": self.flashes,
                "style": _style(figure.theme),
            }
        )
        self._file.close()

    def _charted(self, picture: Picture) -> object:
        """Return the charted fact, or for several panels a list of theirs."""
        steps = [picture.panels[at].step for at in self._charted_panels]
        facts = [None if s.notice else _plottable(s.facts.get(self._chart or "")) for s in steps]
        return facts if len(facts) > 1 else facts[0]

    def _pixels(self, region: Box) -> str:
        (band,) = self._canvas.crop(region)
        return packed(band.indices, self._depth)

    def _changed_regions(self, picture: Picture) -> set[Box]:
        """Return the smallest region around each part that is not a panel's cells."""
        found = set()
        for box in (part.box for part in picture.parts):
            if not any(data.stage.overlap(box).height for data in self._panels):
                around = (region for region in self._regions if region.overlap(box) == box)
                found.add(min(around, key=lambda region: region.height * region.width, default=box))
        return found

    def _caption(self, facts: Facts) -> str:
        """Return the caption, with any caveats even if the picture has no caption to carry them."""
        figure = self.figure
        default = (
            "step {step}/{steps}" if figure.arrangement else figure.leader.source.defaults.caption
        )
        text = caption.fill(figure.template or default, facts)
        caveats = ", ".join(
            f"{placed.name}: {caveat}" if placed.name else caveat
            for placed in figure.panels
            if (caveat := placed.panel.source.caveat)
        )
        return f"{text}  ({caveats})" if caveats and f"({caveats})" not in text else text


WRITER = Player


def _words(template: str, step: Step) -> str:
    return step.notice or caption.fill(template, step.facts)


def _plottable(fact: object) -> float | str | None:
    if isinstance(fact, int | float):
        return +fact if abs(fact) <= sys.float_info.max else None  # The plus makes True 1.
    return "infinite" if fact == "infinite" else None


def _style(theme: Theme) -> dict[str, str]:
    """The theme's colours, changed as far as it takes to read the controls in them."""
    page = theme.page
    ink = legible(theme.ink, page, _TEXT_CONTRAST)
    faint = mix(page, ink, 14)
    if contrast(ink, faint) < _TEXT_CONTRAST:  # On a middling page, buttons lean away from the ink.
        faint = mix(page, BLACK if is_dark(page) else WHITE, 25)
    return {
        "color-scheme": "dark" if is_dark(page) else "light",
        "--page": to_hex(page),
        "--ink": to_hex(ink),
        "--faint": to_hex(faint),
        "--accent": to_hex(legible(theme.lit, page, _TEXT_CONTRAST)),
    }
