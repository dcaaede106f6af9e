"""The bar that shows a ramp of colours in a legend."""

from collections.abc import Sequence

import numpy as np

from ...color.palette import Image, Palette
from ...color.themes import Theme
from ..layers.layer import LegendItems
from ..text.pen import Pen
from .decoration import faint
from .ticks import Tick, are_apart, ticks_within


class ColorBar:
    """A ramp with its two ends named, and its name between them."""

    def __init__(self, items: LegendItems, pen: Pen, width: int) -> None:
        self._items, self._pen, self._width = items, pen, width
        self._name = pen.font.spelled(items.name)
        self._left, self._right = pen.padding, width - pen.padding
        self._top, self._bottom = 4 * pen.unit, 10 * pen.unit
        self.height = self._bottom + pen.height

    def draw(self, image: Image, palette: Palette, theme: Theme, inks: Image) -> None:
        left, right, ramp = self._left, self._right, self._items.values
        frame = image[self._top - 1 : self._bottom + 1, left - 1 : right + 1]
        frame[:] = palette.entries(faint(theme))
        colors = palette.entries(*(chip.color for chip in ramp))
        frame[1:-1, 1:-1] = colors[np.arange(right - left) * len(ramp) // (right - left)]
        self._annotate(image, colors, inks)

    def _annotate(self, image: Image, colors: Image, inks: Image) -> None:
        pen, top, name, ramp = self._pen, self._bottom, self._name, self._items.values
        low, high = ramp[0].label, ramp[-1].label
        pen.write(image, top, self._left, low, inks)
        pen.write(image, top, max(0, self._right - pen.width(high) + pen.zoom), high, inks)
        room = self._right - self._left - 2 * max(pen.width(f"{low} "), pen.width(f" {high}"))
        if pen.width(name) <= room:
            pen.write(image, top, (self._width - pen.width(name)) // 2, name, inks)


class NumberBar(ColorBar):
    """A ramp of numbers with round ticks, over its name. An end that clips comes to a point."""

    def __init__(self, items: LegendItems, pen: Pen, width: int) -> None:
        super().__init__(items, pen, width)
        self._point = 5 * pen.unit
        self._left += self._point * items.clips[0]
        self._right -= self._point * items.clips[1]
        self._tick = 2 * pen.unit
        self.height = self._bottom + self._tick + pen.height * (2 if self._name else 1)

    def _annotate(self, image: Image, colors: Image, inks: Image) -> None:
        pen, amounts = self._pen, self._items.amounts
        name = pen.shortened(self._name, self._width)
        pen.write(image, self.height - pen.height, (self._width - pen.width(name)) // 2, name, inks)
        are_whole = all(isinstance(amount, int) for amount in amounts)
        for amount, text in ticks_within(amounts[0], amounts[-1], self._have_room, are_whole):
            at = self._place_of(amount)
            image[self._bottom + 1 : self._bottom + self._tick + 1, at] = inks[len(inks) // 2]
            left = self._middle_of(at, text) - pen.width(text) // 2
            pen.write(image, self._bottom + self._tick, left, pen.number(text), inks)
        height = self._bottom - self._top
        for row in range(height):
            length = self._point * (height - abs(2 * row + 1 - height)) // height + 1
            if self._items.clips[0]:
                image[self._top + row, self._left - length : self._left] = colors[0]
                image[self._top + row, self._left - length - 1] = inks[len(inks) // 2]
            if self._items.clips[1]:
                image[self._top + row, self._right : self._right + length] = colors[-1]
                image[self._top + row, self._right + length] = inks[len(inks) // 2]

    def _have_room(self, ticks: Sequence[Tick]) -> bool:
        middles = [self._middle_of(self._place_of(amount), text) for amount, text in ticks]
        lengths = [self._pen.width(text) for _, text in ticks]
        return are_apart(middles, lengths, gap=self._pen.height * 0.9)

    def _place_of(self, amount: float) -> int:
        amounts = np.array(self._items.amounts, np.float64)
        share = (np.interp(amount, amounts, np.arange(len(amounts))) + 0.5) / len(amounts)
        return self._left + int(share * (self._right - self._left))

    def _middle_of(self, tick: int, text: str) -> int:
        """Return where a tick's text is centred, which keeps it within the picture."""
        half = self._pen.width(self._pen.number(text)) // 2 + 1
        return min(max(tick, half), self._width - half)
