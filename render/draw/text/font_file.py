"""A user's font, which FreeType draws without antialiasing so that it costs one colour."""

import io
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from ...base.boxes import Cells
from ...base.errors import Error, option
from .font import Font, ProportionalFont, is_invisible, named

_SIZE = 16  # Pixels to the em: enough for Chinese, and the grid of most pixel fonts.
_BITMAP_SIZES = sorted(range(4, 65), key=lambda size: abs(size - _SIZE))


def open_font(path: Path) -> Font:
    """Return the font in a TrueType, OpenType or BDF file."""
    with suppress(Exception):  # fontTools raises many kinds for a damaged file.
        characters, has_outlines = _read_contents(path)
        # A bitmap opens only at its own size, which Pillow does not tell.
        for size in [_SIZE] if has_outlines else _BITMAP_SIZES:
            with suppress(OSError):
                return (_Outlines if has_outlines else _FontFile)(path, size, characters)
    raise Error(
        f"{option('font')}: {path} is not a TrueType, OpenType or BDF font that draws in one colour"
    )


def _read_contents(path: Path) -> tuple[frozenset[str], bool]:
    """Return the characters that a font has, and whether it can draw them at any size."""
    if (data := path.read_bytes()).startswith(b"STARTFONT"):  # fontTools does not read BDF.
        codes = map(int, re.findall(rb"^ENCODING (\d{1,6})\b", data, re.MULTILINE))
        return frozenset(map(chr, codes)), False
    tables = TTFont(io.BytesIO(data), fontNumber=0, lazy=True)
    has_outlines = any(name in tables for name in ("glyf", "CFF ", "CFF2"))
    return frozenset(map(chr, tables.getBestCmap() or ())), has_outlines


class _FontFile(ProportionalFont):
    def __init__(self, path: Path, size: int, characters: frozenset[str]) -> None:
        self._path, self._characters = path, characters
        self._face = ImageFont.FreeTypeFont(path, size)
        self._ascent, descent = self._face.getmetrics()
        height = self._ascent + descent
        self.line_height = height + height % 2

    def lettering(self, text: str) -> Cells:
        text = self._drawable(text)
        left, right = self._span(text)
        image = Image.new("L", (right - left, self.line_height))
        pen = ImageDraw.Draw(image)
        pen.fontmode = "1"
        pen.text((-left, self._ascent), text, 1, self._face, anchor="ls")
        return np.array(image, np.uint8).reshape(self.line_height, right - left)

    def width(self, text: str) -> int:
        left, right = self._span(self._drawable(text))
        return right - left

    def missing(self, text: str) -> str | None:
        visible = (c for c in unicodedata.normalize("NFC", text) if not is_invisible(c))
        return next((c for c in visible if not (c.isspace() or c in self._characters)), None)

    def refusal(self, text: str) -> str | None:
        if character := self.missing(text):
            advice = f"choose another with {option('font', 'FILE')}"
            return f"{self._path.name} has no {named(character)}; {advice}"
        if self._face.layout_engine == ImageFont.Layout.BASIC and _runs_leftwards(text):
            return "right-to-left text needs Pillow's Raqm layout; install the FriBiDi library"
        return None

    def _span(self, text: str) -> tuple[int, int]:
        left, _, right, _ = self._face.getbbox(text, "1", anchor="ls")
        return min(0, int(left)), int(right)

    def _drawable(self, text: str) -> str:
        return "".join(
            c if c in self._characters and c != "\n" else "" if is_invisible(c) else " "
            for c in unicodedata.normalize("NFC", text)
        )


class _Outlines(_FontFile):
    def grown(self, room: int, needed: int) -> tuple[Font, int]:
        return _Outlines(self._path, _SIZE * room // needed, self._characters), 1


def _runs_leftwards(text: str) -> bool:
    return sum(unicodedata.bidirectional(character) in ("R", "AL") for character in text) > 1
