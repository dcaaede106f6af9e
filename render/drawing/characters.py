"""Cells as text: all in one size and on one baseline, as large as the cell allows."""

from collections.abc import Iterable

import numpy as np

from ..base import limits
from ..base.errors import Error, option
from ..base.graphemes import cells_of
from ..model.colour import Colour, legible, mix
from ..model.grid import Cells
from ..model.scene import Swatch
from ..model.themes import Theme
from . import box_art
from .font import Font

_SMALLEST_SIDE = 9  # So that eighths of a block differ, and double lines stay apart.
_LEAST_CONTRAST = 3  # WCAG's, for large text and graphics.
_WIDEST_WITH_LARGE_LETTERS = 1400


def text_of(swatch: Swatch) -> str:
    return swatch.symbol or swatch.label


def default_scale(smallest: int, cells_along: int) -> int:
    """Letters of twice the least size, unless the picture would then not fit on a screen."""
    return 2 * smallest if 2 * smallest * cells_along <= _WIDEST_WITH_LARGE_LETTERS else smallest


class Typeface:
    """The texts of some swatches, in a font."""

    def __init__(self, swatches: Iterable[Swatch], font: Font) -> None:
        texts = dict.fromkeys(map(text_of, swatches))
        self._font, self._texts = font, [text for text in texts if not box_art.has(text)]
        for text in self._texts:
            _check(text, font)
        letters = cropped(self._texts, font)
        gap = font.line_height // 6
        # Words need more room between them than their letters have.
        sides = (
            max(len(ink) + gap, ink.shape[1] + (gap if len(cells_of(text)) == 1 else 3 * gap))
            for text, ink in letters.items()
        )
        self.smallest_side = max([_SMALLEST_SIDE, *sides])

    def inks(self, side: int) -> dict[str, Cells]:
        """Each text that the font draws, centred in a square, with 1 for ink."""
        # Hinting can make a letter a little larger than its size promises.
        for room in range(side, self.smallest_side - 1, -1):
            font, zoom = self._font.grown(room, self.smallest_side)
            letters = cropped(self._texts, font)
            if all(max(ink.shape) * zoom <= side for ink in letters.values()):
                break
        return {
            text: _centred(ink.repeat(zoom, axis=0).repeat(zoom, axis=1), side)
            for text, ink in letters.items()
        }


class TextShape:
    """A cell shape like those in `tiles`, for one set of swatches and one side."""

    def __init__(self, swatches: Iterable[Swatch], font: Font, side: int) -> None:
        self._inks = Typeface(swatches, font).inks(side)

    def __call__(self, swatch: Swatch, theme: Theme, side: int) -> tuple[Cells, list[Colour]]:
        text = text_of(swatch)
        ink = box_art.drawn(text, side).astype(np.uint8) if box_art.has(text) else self._inks[text]
        if swatch.halo:  # A thin stroke cannot outshine its neighbours, so a flash fills its cell.
            return ink, [swatch.halo, legible(theme.page, swatch.halo, _LEAST_CONTRAST)]
        colour = legible(swatch.colour, swatch.ground, _LEAST_CONTRAST)
        return ink, [swatch.ground, mix(swatch.ground, colour, box_art.SHADES.get(text, 100))]


def _check(text: str, font: Font) -> None:
    if len(cells_of(text)) > limits.CELL_CHARACTERS:
        raise Error(
            f"{option('cells', 'text')}: {text[:40]!r} is too long to read in a cell;"
            f" the limit is {limits.CELL_CHARACTERS} characters"
        )
    if refusal := font.refusal(text):
        raise Error(f"{option('cells', 'text')}: {refusal}")


def cropped(texts: list[str], font: Font) -> dict[str, Cells]:
    """Each with its own columns of ink, and the rows that any of them or a digit has."""
    lines = {text: font.lettering(text) for text in texts}
    rows = _inked(np.hstack([font.lettering("0"), *lines.values()]))
    return {text: line[rows, _inked(line.T)] for text, line in lines.items()}


def _inked(ink: Cells) -> slice:
    rows = np.flatnonzero(ink.any(axis=1))
    return slice(rows[0], rows[-1] + 1) if len(rows) else slice(0)


def _centred(ink: Cells, side: int) -> Cells:
    return np.pad(ink, [((side - length) // 2, (side - length + 1) // 2) for length in ink.shape])
