"""Fonts. The built-in one is a 5x9 bitmap, so no library upgrade can move a caption's pixels."""

import re
import textwrap
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ...base.boxes import Cells
from ...base.errors import option
from ...base.graphemes import cells_of
from ...color.colors import Color, mix

ADVANCE = 6
HEADROOM = 3  # Rows above a capital, for accents.
CAPITAL_HEIGHT = 7
LINE_HEIGHT = 12
_X_HEIGHT_DROP = 2


class Font(ABC):
    line_height: int  # Even.
    levels = 1  # The shade of a pixel that a letter covers whole. With more, its edges are smooth.
    padding = 3  # Dots between the edge of a picture and its text.

    @property
    def is_smooth(self) -> bool:
        return self.levels > 1

    def shades(self, page: Color, ink: Color) -> list[Color]:
        """Return the colour of each number in its lettering."""
        return [mix(page, ink, level, self.levels) for level in range(self.levels + 1)]

    def sizes(self, width: int, zoom: float, larger_by: int = 0) -> Sequence[tuple["Font", int]]:
        """Return fonts and their zooms for a picture of that width, from the best to the smallest.

        `zoom` is the best for the pixel font. A heading is larger by 1.
        """
        best = max(1, round((zoom + larger_by) * LINE_HEIGHT / self.line_height))
        return [(self, smaller) for smaller in range(best, 0, -1)]

    @abstractmethod
    def lettering(self, text: str) -> Cells:
        """Return one line of text as a bitmap, with `levels` for the letters.

        A character that the font lacks is left blank, so check `refusal` first.
        """

    @abstractmethod
    def width(self, text: str) -> int:
        """Return the text's width in pixels."""

    @abstractmethod
    def room(self, text: str) -> int:
        """Return the width in pixels to reserve for the text, whatever its digits become."""

    @abstractmethod
    def wrap(self, line: str, width: int) -> list[str]:
        """Split a line into lines that fit in `width` pixels."""

    @abstractmethod
    def missing(self, text: str) -> str | None:
        """Return the text's first character that the font lacks, or None."""

    @abstractmethod
    def refusal(self, text: str) -> str | None:
        """Return an error message with advice if the font cannot draw the text, or else None."""

    def spelled(self, text: str) -> str:
        """Return the text with a Greek letter's name, or a code point, for all that it lacks."""
        while (missing := self.missing(text)) and not missing.isascii():
            greek = re.fullmatch(
                r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(missing, "")
            )
            name = f"U+{ord(missing):04X}"
            if greek:
                name = greek[2].replace("AMDA", "AMBDA").title()
                name = name.lower() if greek[1] == "SMALL" else name
            text = unicodedata.normalize("NFC", text).replace(missing, name)
        return text

    def grown(self, room: int, needed: int) -> tuple["Font", int]:
        """Return a font and a zoom that enlarge text from `needed` pixels to at most `room`."""
        return self, room // needed


class ProportionalFont(Font):
    """A font whose letters differ in width."""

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

    @cached_property
    def _widest_digit(self) -> str:
        return max("0123456789", key=self.width)


class _BuiltInFont(Font):
    """The built-in bitmap font."""

    line_height = LINE_HEIGHT

    def lettering(self, text: str) -> Cells:
        glyphs = (_glyph(c if _has(c) else " ") for c in unicodedata.normalize("NFC", text))
        return np.concatenate([np.zeros((LINE_HEIGHT, 0), np.uint8), *glyphs], axis=1)

    def width(self, text: str) -> int:
        return len(unicodedata.normalize("NFC", text)) * ADVANCE

    def room(self, text: str) -> int:
        return len(text) * ADVANCE

    def wrap(self, line: str, width: int) -> list[str]:
        columns = max(1, width // ADVANCE)
        return [line] if len(line) <= columns else textwrap.wrap(line, columns)

    def missing(self, text: str) -> str | None:
        return next((c for c in unicodedata.normalize("NFC", text) if not _has(c)), None)

    def refusal(self, text: str) -> str | None:
        if character := self.missing(text):
            return f"the font has no {named(character)}; choose one with {option('font', 'FILE')}"
        return None


OURS: Font = _BuiltInFont()


@cache
def font_of(path: Path | str | None) -> Font:
    """Return the font in that file, the smooth font for "sans", or the pixel font for None."""
    if path is None:
        return OURS
    if isinstance(path, str):
        from .sans import Sans

        return Sans()
    from .font_file import open_font

    return open_font(path)


def is_invisible(character: str) -> bool:
    is_selector = unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    return is_selector or unicodedata.category(character) == "Cf"


def named(character: str) -> str:
    """Return a character with its code point and name, since a terminal may lack it too."""
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}"
    return f"{character!r} ({name.rstrip()})"


@cache
def _has(character: str) -> bool:
    try:
        _glyph(character)
    except KeyError:
        return False
    return True


@cache
def _glyph(character: str) -> Cells:
    """Return a character's bitmap with any accents. Raise KeyError if the font lacks it."""
    glyph = np.zeros((LINE_HEIGHT, ADVANCE), np.uint8)
    if character.isspace():
        return glyph
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter == "i" and accents:
        letter = "\N{LATIN SMALL LETTER DOTLESS I}"
    glyph[HEADROOM:, :-1] = _drawing(letter)
    is_short = not glyph[HEADROOM].any()
    for accent in accents:
        drawing = _drawing("\N{DOTTED CIRCLE}" + accent)
        is_above = drawing[:HEADROOM].any()
        top = _X_HEIGHT_DROP * is_short if is_above else HEADROOM
        glyph[top : top + len(drawing), :-1] |= drawing
    return glyph


def _drawing(name: str) -> Cells:
    return np.array([[dot == "#" for dot in row] for row in _glyph_rows()[name]], np.uint8)


@cache
def _glyph_rows() -> dict[str, tuple[str, ...]]:
    """Read font.txt, and return each glyph's rows by its name."""
    drawings: dict[str, tuple[str, ...]] = {}
    for block in Path(__file__).with_name("font.txt").read_text("utf-8").split("\n\n"):
        names, *rows = (line.split() for line in block.splitlines())
        drawings.update(zip(names, zip(*rows, strict=True), strict=True))
    return drawings
