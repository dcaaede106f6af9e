"""The smooth font, DejaVu Sans. We fill its outlines ourselves, so no upgrade moves its pixels."""

import io
import math
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from numpy.typing import NDArray

from ...base.boxes import Cells
from ...base.errors import option
from .font import ProportionalFont, is_invisible, named

_X_HEIGHT, _ASCENT, _DESCENT = 1120, 1901, 483  # In the font's units.
_SAMPLES_DOWN, _SAMPLES_ACROSS = 8, 4  # Samples down and across each pixel.
_CURVE_PIECES = 6
_SMALLEST = 7
_NARROW = 320  # Pixels across a picture that has the smallest letters.
_WIDTH_IN_X_HEIGHTS = 80  # Of a large picture, whose letters grow with it for print.


class Sans(ProportionalFont):
    """One size of it, which is the height of its x in whole pixels, so that lines are crisp."""

    levels = 7

    def __init__(self, x_height: int = _SMALLEST) -> None:
        self._x_height, self._scale = x_height, x_height / _X_HEIGHT
        self._ascent = math.ceil(_ASCENT * self._scale) + 1
        self.line_height = (self._ascent + math.ceil(_DESCENT * self._scale) + 1) // 2 * 2
        self.padding = x_height

    def sizes(self, width: int, zoom: float, larger_by: int = 0) -> list[tuple["Sans", int]]:
        usual = _SMALLEST if width < _NARROW else max(_SMALLEST + 1, width / _WIDTH_IN_X_HEIGHTS)
        tallest = round(usual * (1 + larger_by / 4))
        return [(Sans(x_height), 1) for x_height in range(tallest, _SMALLEST - 1, -1)]

    def grown(self, room: int, needed: int) -> tuple["Sans", int]:
        return Sans(self._x_height * room // needed), 1

    def lettering(self, text: str) -> Cells:
        places, width = self._typeset(text)
        samples = np.zeros((self.line_height, width * _SAMPLES_ACROSS), np.int32)
        for name, start in places:
            glyph, left = _filled(name, self._scale, self._ascent, self.line_height)
            place = samples[:, max(0, start + left) :][:, : glyph.shape[1]]
            place += glyph[:, : place.shape[1]]
        whole = _SAMPLES_DOWN * _SAMPLES_ACROSS
        covered = (
            samples.reshape(self.line_height, width, _SAMPLES_ACROSS).sum(axis=2).clip(0, whole)
        )
        shades: Cells = ((covered * self.levels + whole // 2) // whole).astype(np.uint8)
        return shades

    def width(self, text: str) -> int:
        return self._typeset(text)[1]

    def missing(self, text: str) -> str | None:
        visible = (c for c in unicodedata.normalize("NFC", text) if not is_invisible(c))
        return next((c for c in visible if not (c.isspace() or _glyph_name(c))), None)

    def refusal(self, text: str) -> str | None:
        if character := self.missing(text):
            return f"the font has no {named(character)}; choose one with {option('font', 'FILE')}"
        return None

    def _typeset(self, text: str) -> tuple[list[tuple[str, int]], int]:
        """Return each glyph with the sample at which it starts, and the width in pixels."""
        places, units, before = [], 0, ""
        for character in unicodedata.normalize("NFC", text):
            if not is_invisible(character):
                name = _glyph_name(character) or "space"
                units += _kerning().get((before, name), 0)
                places.append((name, round(units * self._scale * _SAMPLES_ACROSS)))
                units, before = units + _tables()["hmtx"][name][0], name
        return places, math.ceil(units * self._scale) + bool(places)


@cache
def _tables() -> Any:
    # The package has the font unchanged. Its own code is never imported.
    file = Path(str(distribution("ziafont").locate_file("ziafont/fonts/DejaVuSans.ttf")))
    return TTFont(io.BytesIO(file.read_bytes()))


@cache
def _kerning() -> dict[tuple[str, str], int]:
    return dict(_tables()["kern"].kernTables[0].kernTable)


@cache
def _glyph_name(character: str) -> str | None:
    """Return None also for a right-to-left letter, which would need shaping."""
    is_leftward = unicodedata.bidirectional(character) in ("R", "AL")
    return None if is_leftward else _tables().getBestCmap().get(ord(character))


class _Edges(BasePen):  # type: ignore[misc]
    """A pen that cuts an outline into straight edges."""

    def __init__(self, glyphs: Any) -> None:
        super().__init__(glyphs)
        self.edges: list[tuple[float, ...]] = []

    def _moveTo(self, point: Any) -> None:  # noqa: N802
        self._start = self._last = point

    def _lineTo(self, point: Any) -> None:  # noqa: N802
        self.edges.append((*self._last, *point))
        self._last = point

    def _qCurveToOne(self, control: Any, end: Any) -> None:  # noqa: N802
        ends = list(zip(self._last, control, end, strict=True))
        for t in (piece / _CURVE_PIECES for piece in range(1, _CURVE_PIECES)):
            self._lineTo(
                [(1 - t) * (1 - t) * a + 2 * t * (1 - t) * b + t * t * c for a, b, c in ends]
            )
        self._lineTo(end)

    def _closePath(self) -> None:  # noqa: N802
        self._lineTo(self._start)


@lru_cache(1024)
def _filled(name: str, scale: float, ascent: int, height: int) -> tuple[NDArray[Any], int]:
    """Return a glyph's covered samples in each row of pixels, and how far right its first lies."""
    glyphs = _tables().getGlyphSet()
    glyphs[name].draw(pen := _Edges(glyphs))
    if not pen.edges:
        return np.zeros((height, 0), np.int32), 0
    edges = np.array(pen.edges, np.float64) * scale
    (x0, x1), (y0, y1) = (
        edges[:, ::2].T * _SAMPLES_ACROSS,
        (ascent - edges[:, 1::2].T) * _SAMPLES_DOWN,
    )
    left, middles = math.floor(x0.min()), np.arange(height * _SAMPLES_DOWN) + 0.5
    row, edge = ((y0 > middles[:, None]) != (y1 > middles[:, None])).nonzero()
    crossings = x0[edge] + (middles[row] - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
    windings = np.zeros((height * _SAMPLES_DOWN, math.ceil(x0.max()) - left + 2), np.int32)
    columns = np.floor(crossings + 0.5).astype(np.intp) - left
    np.add.at(windings, (row, columns), np.where(y1 > y0, 1, -1)[edge])
    is_inside = windings.cumsum(axis=1) != 0
    return is_inside.reshape(height, _SAMPLES_DOWN, -1).sum(axis=1, dtype=np.int32), left
