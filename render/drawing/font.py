"""Our own 5x9 bitmap font, so that no library upgrade can move a caption's pixels."""

import unicodedata
from functools import cache
from pathlib import Path

import numpy as np

from ..base.errors import Error
from ..model.grid import Cells

ADVANCE = 6
HEADROOM = 3  # Rows above a capital, for accents.
CAPITAL_HEIGHT = 7
LINE_HEIGHT = 12
_X_HEIGHT_DROP = 2


def lettering(text: str) -> Cells:
    """One line of text: 1 for ink."""
    glyphs = [_glyph(character) for character in unicodedata.normalize("NFC", text)]
    return np.concatenate([np.zeros((LINE_HEIGHT, 0), np.uint8), *glyphs], axis=1)


@cache
def _glyph(character: str) -> Cells:
    glyph = np.zeros((LINE_HEIGHT, ADVANCE), np.uint8)
    if character.isspace():
        return glyph
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter == "i" and accents:
        letter = "\N{LATIN SMALL LETTER DOTLESS I}"
    try:
        glyph[HEADROOM:, :-1] = _drawing(letter)
        is_short = not glyph[HEADROOM].any()
        for accent in accents:
            drawing = _drawing("\N{DOTTED CIRCLE}" + accent)
            is_above = drawing[:HEADROOM].any()
            top = _X_HEIGHT_DROP * is_short if is_above else HEADROOM
            glyph[top : top + len(drawing), :-1] |= drawing
    except KeyError:
        raise Error(f"the font has no {character!r}; it has Latin letters only") from None
    return glyph


def _drawing(name: str) -> Cells:
    return np.array([[dot == "#" for dot in row] for row in _sheet()[name]], np.uint8)


@cache
def _sheet() -> dict[str, tuple[str, ...]]:
    drawings: dict[str, tuple[str, ...]] = {}
    for block in Path(__file__).with_name("font.txt").read_text("utf-8").split("\n\n"):
        names, *rows = (line.split() for line in block.splitlines())
        drawings.update(zip(names, zip(*rows, strict=True), strict=True))
    return drawings
