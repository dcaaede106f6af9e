"""Marks, drawn over cells that have been laid."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..model.colour import Colour
from ..model.grid import Cells
from ..model.scene import Mark
from .inks import Ink, Inks
from .tiles import body_of

_LINING, _EDGE = 1, 2  # Zones of an outline's tile, in which 0 is untouched.
_LINED_FROM_SCALE = 8


class Overlay:
    """Tints go first, of which the last wins; then fills; then outlines."""

    def __init__(
        self,
        marks: Sequence[Mark],
        page: Colour,
        inks: Inks,
        field_colours: Cells,
        shape: str,
    ) -> None:
        by_bit = [(np.uint8(1 << place), mark) for place, mark in enumerate(marks)]
        self._tints = [
            (bit, inks.tinter(mark.colour, field_colours))
            for bit, mark in by_bit
            if mark.style == "tint"
        ]
        self._fills = [(bit, inks.of(m.colour)[0]) for bit, m in by_bit if m.style == "fill"]
        self._outlines = [
            (bit, inks.of(page, m.colour)) for bit, m in by_bit if m.style == "outline"
        ]
        self._shape, (self._page,) = shape, inks.of(page)
        self.has_outlines = bool(self._outlines)

    def draw(self, laid: Ink, bits: Cells) -> Ink:
        """`bits` reaches one cell beyond what was laid."""
        inner = bits[1:-1, 1:-1]
        (rows, columns), side = inner.shape, len(laid) // len(inner)
        drawn = laid.copy()
        field, tiles = (
            ink.reshape(rows, side, columns, side).swapaxes(1, 2) for ink in (laid, drawn)
        )
        for bit, tinted in self._tints:
            where = (inner & bit).nonzero()
            tiles[where] = tinted(field[where])
        for bit, ink in self._fills:
            where = (inner & bit).nonzero()
            if self._shape == "text":  # The letter is left standing in it.
                tiles[where] = np.where(field[where] == self._page, ink, self._page)
            else:
                tiles[where] = np.where(body_of(self._shape, side), ink, tiles[where])
        for bit, inks in self._outlines:
            open_sides = _open_sides((bits & bit) > 0)
            where = open_sides.nonzero()
            zones = _edges(side)[open_sides[where]]
            tiles[where] = np.where(zones, inks.take(zones - 1, mode="clip"), tiles[where])
        return drawn


_AROUND = [(down, across) for down in (0, 1, 2) for across in (0, 1, 2) if (down, across) != (1, 1)]


def _open_sides(marked: NDArray[np.bool_]) -> Cells:
    """For each marked cell, a bit for each of its eight neighbours that is not."""
    rows, columns = (length - 2 for length in marked.shape)
    found = np.zeros((rows, columns), np.uint8)
    for bit, (down, across) in enumerate(_AROUND):
        found |= (~marked[down : down + rows, across : across + columns]).view(np.uint8) << bit
    found *= marked[1:-1, 1:-1]
    return found


@cache
def _edges(side: int) -> Cells:
    """For each set of open sides, a tile: the line, and within it a lining that sets it off."""
    thickness = min(3, max(1, side // 8))
    layers = [(thickness + 1, _LINING)] if side >= _LINED_FROM_SCALE else []
    tiles = np.zeros((256, side, side), np.uint8)
    for depth, zone in [*layers, (thickness, _EDGE)]:
        reach = slice(0, depth), slice(None), slice(side - depth, side)
        for bit, (down, across) in enumerate(_AROUND):
            tiles[np.arange(256) >> bit & 1 == 1, reach[down], reach[across]] = zone
    return tiles
