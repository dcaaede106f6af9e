"""Labelled slots in rows and columns, for the panels of a figure and the pictures of a sheet."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...base.boxes import Box
from ...color.colors import mix
from ...color.palette import Image, Palette
from ...color.themes import Theme
from ..text.caption import Lines
from .decoration import Decoration, Update, faint, unchanging


class Spacing(NamedTuple):
    gap: int
    is_framed: bool  # If so, a border as wide as the gaps goes round, and labels go below.
    is_airy: bool = False  # If so, no rule parts the slots, and half a gap of page goes round.

    @property
    def border(self) -> int:
        return self.gap if self.is_framed else self.gap // 2 * self.is_airy

    def room_for_each(self, width: int, columns: int) -> int:
        """Return the widest that slots may be, in a table of that width."""
        return (width - 2 * self.border + self.gap) // columns - self.gap


PANELS, SHEET = Spacing(24, is_framed=False), Spacing(12, is_framed=True)
SMOOTH_PANELS = Spacing(16, is_framed=False, is_airy=True)


class Table(Decoration):
    """It draws the labels and what lies between the slots, and leaves the slots empty."""

    def __init__(
        self,
        slot_width: int,
        row_heights: Sequence[int],
        labels: Sequence[str],
        lines: Lines | None,
        columns: int,
        spacing: Spacing,
        theme: Theme,
    ) -> None:
        """`lines` has room for any of the labels, unless there are none."""
        self._labels, self._lines, self._spacing, self._theme = labels, lines, spacing, theme
        self._columns, gap = min(columns, len(labels)), spacing.gap
        label_height, across = lines.height if lines else 0, slot_width + gap
        border, above = spacing.border, 0 if spacing.is_framed else label_height
        tops = [
            *accumulate((height + label_height + gap for height in row_heights), initial=border)
        ]
        self.slots = [
            Box(tops[row] + above, border + column * across, row_heights[row], slot_width)
            for row, column in (divmod(at, columns) for at in range(len(labels)))
        ]
        self.width, self.height = self._columns * across - gap + 2 * border, tops[-1] - gap + border
        self.refusal = lines.refusal if lines else None

    def start(self, palette: Palette) -> Update:
        return unchanging(self.image(palette))

    def image(self, palette: Palette) -> Image:
        theme, (gap, is_framed, is_airy) = self._theme, self._spacing
        between = mix(theme.page, theme.ink, 20) if is_framed else faint(theme)
        page, _, rule = palette.entries(theme.page, theme.ink, between)
        image = np.full((self.height, self.width), rule if is_framed else page)
        for slot, label in zip(self.slots, self._labels, strict=True):
            image[slot.slices] = page
            if self._lines:
                inks = palette.entries(*self._lines.shades(theme.page, theme.ink))
                letters = self._lines.image(label, inks)
                top = slot.bottom if is_framed else slot.top - len(letters)
                image[Box(top, slot.left, *letters.shape).slices] = letters
        for slot in [] if is_framed or is_airy else self.slots[1 : self._columns]:
            image[:, slot.left - gap // 2 - 1 :][:, :2] = rule
        return image
