"""A self-contained player, which stores one value for each cell and draws the tiles itself."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.drafts import Drafts
from ..model.canvas import Canvas
from ..model.colour import BLACK, WHITE, contrast, is_dark, legible, mix, to_hex
from ..model.grid import Facts, Step
from ..model.picture import Header, Picture
from ..model.pixels import channels_of
from ..model.themes import Theme
from . import png
from .pages import Page, deflate
from .writer import FileWriter

_TRUE_COLOUR = 24  # Bits for each cell.
_TEXT_CONTRAST = 4.5  # WCAG's least.


class Player(FileWriter):
    wants_detail = True
    needs_font = False

    def __init__(self, header: Header, path: Path, drafts: Drafts) -> None:
        super().__init__(header, path, drafts)
        self._page = Page(
            lambda text: self._write(text.encode()), "player", header.title or header.scene.title
        )
        scene, self._canvas = header.scene, Canvas()
        self._cells = np.empty(header.area[2:], np.uint32 if scene.is_true_colour else np.uint8)
        self._depth = _TRUE_COLOUR if scene.is_true_colour else png.bit_depth(header.swatches)
        self._pixel_depth = (
            _TRUE_COLOUR if header.palette is None else png.bit_depth(header.palette)
        )
        self._has_cells = scene.explain["kind"] != "none"
        self._last_number: int | None = None
        self._last_facts: Facts = {}

    def add(self, picture: Picture) -> None:
        cells, changed, step = picture.grid
        if self._has_cells:
            self._cells[changed.slices] = cells
        chart = self.header.scene.chart
        self._page.add(
            {
                "milliseconds": picture.milliseconds,
                "step": step.number,
                "charted": chart and _charted(step.facts[chart]),
                "caption": self._caption(step.facts),
                "background": int(step.background),
                "cells": self._has_cells and _packed(self._cells, self._depth),
                "detail": self._detail(step),
            }
            | self._figure(picture)
        )
        self._last_number, self._last_facts = step.number, step.facts

    def close(self) -> None:
        header, scene, theme = self.header, self.header.scene, self.header.theme
        # The page counts in true cells, unless they are shrunk.
        corner, is_shrunk = scene.view.box[:2], scene.view.shrink > 1
        first = (0, 0) if is_shrunk else corner
        self._page.close(
            {
                "area": header.area.moved(*first),
                "view": (*first, *scene.view.shape),
                "scale": header.tiles.scale,
                "width": header.size[0],
                "title": header.title,
                "composed": header.is_composed,
                "bands": [
                    self._canvas.bands[band].indices.shape for band in self._pictured_bands()
                ],
                "pixelDepth": self._pixel_depth,
                "shrink": scene.view.shrink,
                "anchor": corner if is_shrunk else (0, 0),
                "depth": self._depth,
                "side": header.tiles.indices.shape[1],
                "tiles": _packed(header.tiles.indices.reshape(1, -1), 8),
                "palette": [] if header.palette is None else header.palette.tolist(),
                "labels": [swatch.explanation or swatch.meaning for swatch in header.swatches],
                "marks": [mark.name for mark in scene.marks(theme)],
                "plays": header.plays,
                "chart": scene.chart,
                "explain": scene.explain,
                "alt": scene.describe(self._last_facts),
                "flashes": self.flashes,
                "style": _style(theme),
            }
        )
        self._file.close()

    def _caption(self, facts: Facts) -> str:
        """Return the caption, with any caveat even if the picture has no caption to carry it."""
        scene, caption = self.header.scene, self.header.caption(facts)
        caveat = scene.explain.get("caveat", scene.caveat)
        return f"{caption}  ({caveat})" if caveat and f"({caveat})" not in caption else caption

    def _pictured_bands(self) -> list[int]:
        """Those that the page cannot draw from cells or write as text."""
        stage = [self._canvas.band_at(self.header.stage.top)] if self.header.is_composed else []
        return [*stage, *self.header.pictured_bands]

    def _figure(self, picture: Picture) -> dict[str, Any]:
        """What a bare grid has no need of."""
        figure: dict[str, Any] = {}
        if any(picture.grid.step.shift):
            figure["shift"] = picture.grid.step.shift
        if self._has_cells and (marks := picture.grid.step.marks):
            figure["marks"] = _packed(marks(*self.header.scene.view), 8)
        if self.header.is_composed:
            figure["placing"] = picture.placing
        if self.header.is_composed or self.header.pictured_bands:
            bands = self._canvas.paint(picture.parts)
            changed = {self._canvas.band_at(part.top) for part in picture.parts}
            figure["bands"] = [
                _packed(bands[band].indices, self._pixel_depth) if band in changed else None
                for band in self._pictured_bands()
            ]
        return figure

    def _detail(self, step: Step) -> dict[str, Any] | None:
        detail = step.detail
        if detail is None or (detail.is_previous_step and self._last_number == step.number - 1):
            return None
        depth = 1 if detail.values.max() <= 1 else 32
        data = _packed(detail.values, depth)
        return {"data": data, "depth": depth, "box": detail.box, "outside": detail.outside}


WRITER = Player


def _charted(fact: object) -> float | str | None:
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


def _packed(values: NDArray[Any], depth: int) -> str:
    if depth == _TRUE_COLOUR:  # As steps from the cell before, which are small in smooth colour.
        rows = np.diff(channels_of(values.ravel())[:, :3], axis=0, prepend=np.uint8(0))
    else:
        rows = values.astype(">u4") if depth == 32 else png.pack_bits(values, depth)
    return deflate(rows.tobytes())
