"""A user's font, which FreeType draws without antialiasing so that it costs one colour."""

import re
import unicodedata
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...base.boxes import Cells
from ...base.errors import Error, option
from ...base.graphemes import cells_of
from .font import Font, spelled

_SIZE = 16  # Pixels to the em: enough for Chinese, and the grid of most pixel fonts.
_BITMAP_SIZES = sorted(range(4, 65), key=lambda size: abs(size - _SIZE))
_PROBE_SIZE = 67  # Only outlines open at this size, and no real glyph then equals the stand-in.
_NO_CHARACTER = "\U0010ffff"
_BITMAP_STAND_INS = "?\N{REPLACEMENT CHARACTER}"


def open_font(path: Path) -> Font:
    with suppress(OSError):
        return _Outlines(path, _SIZE)
    for size in _BITMAP_SIZES:  # A bitmap opens only at its own size, which Pillow does not tell.
        with suppress(OSError):
            return _FontFile(path, size, probe_size=size)
    raise Error(
        f"{option('font')}: {path} is not a TrueType, OpenType or BDF font that draws in one colour"
    )


class _FontFile(Font):
    _stand_ins = _BITMAP_STAND_INS  # Real glyphs that it may also draw for what it lacks.

    def __init__(self, path: Path, size: int, probe_size: int) -> None:
        self._path = path
        self._probe = ImageFont.FreeTypeFont(path, probe_size, layout_engine=ImageFont.Layout.BASIC)
        self._face = ImageFont.FreeTypeFont(path, size)
        self._ascent, descent = self._face.getmetrics()
        height = self._ascent + descent
        self.line_height = height + height % 2
        self._stand_in = self._probed(_NO_CHARACTER)
        self._known: dict[str, bool] = {}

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

    def room(self, text: str) -> int:
        return self.width(re.sub("[0-9]", self._widest_digit, text))

    def wrap(self, line: str, width: int) -> list[str]:
        if self.room(line) <= width:
            return [line]
        lines = [""]
        for word in re.findall(r" *[^ ]+", line):
            for piece in [word] if self.room(word.lstrip()) <= width else cells_of(word):
                if not lines[-1] or self.room(lines[-1] + piece) <= width:
                    lines[-1] += piece
                else:
                    lines.append(piece.lstrip())
        return lines

    def missing(self, text: str) -> str | None:
        visible = (c for c in unicodedata.normalize("NFC", text) if not _is_invisible(c))
        return next((c for c in visible if not (c.isspace() or self._has(c))), None)

    def refusal(self, text: str) -> str | None:
        if character := self.missing(text):
            advice = f"choose another with {option('font', 'FILE')}"
            return f"{self._path.name} has no {spelled(character)}; {advice}"
        if self._face.layout_engine == ImageFont.Layout.BASIC and _runs_leftwards(text):
            return "right-to-left text needs Pillow's Raqm layout; install the FriBiDi library"
        return None

    @cached_property
    def _widest_digit(self) -> str:
        return max("0123456789", key=self.width)

    def _span(self, text: str) -> tuple[int, int]:
        left, _, right, _ = self._face.getbbox(text, "1", anchor="ls")
        return min(0, int(left)), int(right)

    def _drawable(self, text: str) -> str:
        return "".join(
            c if self._has(c) and c != "\n" else "" if _is_invisible(c) else " "
            for c in unicodedata.normalize("NFC", text)
        )

    def _has(self, character: str) -> bool:
        """Pillow does not show a font's table of characters, only what is drawn for each."""
        if character not in self._known:
            is_its_own = self._probed(character) not in (None, self._stand_in)
            self._known[character] = is_its_own or character in self._stand_ins
        return self._known[character]

    def _probed(self, character: str) -> object:
        try:
            return self._probe.getbbox(character), bytes(self._probe.getmask(character, "L"))
        except OSError:  # The glyph is damaged.
            return None


class _Outlines(_FontFile):
    _stand_ins = ""

    def __init__(self, path: Path, size: int) -> None:
        super().__init__(path, size, _PROBE_SIZE)

    def grown(self, room: int, needed: int) -> tuple[Font, int]:
        return _Outlines(self._path, _SIZE * room // needed), 1


def _is_invisible(character: str) -> bool:
    is_selector = unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    return is_selector or unicodedata.category(character) == "Cf"


def _runs_leftwards(text: str) -> bool:
    return sum(unicodedata.bidirectional(character) in ("R", "AL") for character in text) > 1
