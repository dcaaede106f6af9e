"""The text in a cell, as a mask of the cell's pixels."""

from collections.abc import Iterable

import numpy as np

from ...base import limits
from ...base.boxes import Cells
from ...base.errors import Error, option
from ...base.graphemes import cells_of
from . import box_art
from .font import CAPITAL_HEIGHT, HEADROOM, OURS, Font

_SMALLEST_SIDE = 9  # So that eighths of a block differ, double lines stay apart, and a digit fits.


class Characters:
    """Texts that stand for their cells: all in one size, and as large as the cell allows."""

    def __init__(self, texts: Iterable[str], font: Font) -> None:
        self._font, self._all = font, dict.fromkeys(texts)
        self._lettered = [text for text in self._all if not box_art.has(text)]
        for text in self._lettered:
            _check_fits_a_cell(text, font)
        gap = font.line_height // 6
        # Words need more room between them than their letters have.
        sides = (
            max(len(ink) + gap, ink.shape[1] + (gap if len(cells_of(text)) == 1 else 3 * gap))
            for text, ink in _cropped(self._lettered, font).items()
        )
        self.smallest_side = max([_SMALLEST_SIDE, *sides])

    def masks(self, side: int) -> dict[str, Cells]:
        # Hinting can make a letter a little larger than its size promises.
        for room in range(side, self.smallest_side - 1, -1):
            font, zoom = self._font.grown(room, self.smallest_side)
            letters = _cropped(self._lettered, font)
            if all(max(ink.shape) * zoom <= side for ink in letters.values()):
                break
        return {
            text: _centred(letters[text], zoom, side)
            if text in letters
            else box_art.drawn(text, side).astype(np.uint8) * np.uint8(font.levels)
            for text in self._all
        }


class Labels:
    """Small texts that are written on top of their cells."""

    def __init__(self, texts: Iterable[str], font: Font, in_one_size: bool) -> None:
        self._font, self._letters = font, {text: _label(text, font) for text in set(texts)}
        self._in_one_size = in_one_size
        self.smallest_side = max(
            _SMALLEST_SIDE, *(max(ink.shape) for ink in self._letters.values())
        )

    def masks(self, side: int) -> dict[str, Cells]:
        def zoom(ink: Cells) -> int:
            length = self.smallest_side if self._in_one_size else max(ink.shape)
            return max(1, side // max(self._font.line_height + 8, length + 2))

        return {text: _centred(ink, zoom(ink), side) for text, ink in self._letters.items()}


def _check_fits_a_cell(text: str, font: Font) -> None:
    if len(cells_of(text)) > limits.CELL_CHARACTERS:
        raise Error(
            f"{option('cells', 'text')}: {text[:40]!r} is too long to read in a cell;"
            f" the limit is {limits.CELL_CHARACTERS} characters"
        )
    if refusal := font.refusal(text):
        raise Error(f"{option('cells', 'text')}: {refusal}")


def _label(text: str, font: Font) -> Cells:
    if refusal := font.refusal(text):
        raise Error(f"{option('digits')}: {refusal}")
    if font is not OURS:
        return _cropped([text], font)[text]
    letters = font.lettering(text)[HEADROOM:, :-1]
    return letters if letters[CAPITAL_HEIGHT:].any() else letters[:CAPITAL_HEIGHT]


def _cropped(texts: list[str], font: Font) -> dict[str, Cells]:
    """Crop each text to its own columns of ink, and to the rows that any of them or a digit has."""
    lines = {text: font.lettering(text) for text in texts}
    rows = _inked_rows(np.hstack([font.lettering("0"), *lines.values()]))
    return {text: line[rows, _inked_rows(line.T)] for text, line in lines.items()}


def _inked_rows(ink: Cells) -> slice:
    rows = np.flatnonzero(ink.any(axis=1))
    return slice(rows[0], rows[-1] + 1) if len(rows) else slice(0)


def _centred(ink: Cells, zoom: int, side: int) -> Cells:
    ink, mask = ink.repeat(zoom, axis=0).repeat(zoom, axis=1), np.zeros((side, side), np.uint8)
    top, left = ((side - length) // 2 for length in ink.shape)
    mask[top : top + len(ink), left : left + ink.shape[1]] = ink
    return mask
