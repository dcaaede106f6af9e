"""What the colours mean: a bar for a ramp, and a labelled chip for anything else."""

from collections.abc import Sequence

import numpy as np

from ...color.palette import Image, Palette
from ...color.themes import Theme
from ..layers.layer import Chip, LegendItems
from ..picture import on_tile
from ..text.pen import Pen
from .decoration import Decoration, Update, faint, unchanging

_LONGEST_LABEL = 24


class Legend(Decoration):
    def __init__(self, items: LegendItems, pen: Pen, width: int, theme: Theme) -> None:
        self._pen, self.width, self._name, self._theme = pen, width, items.name, theme
        self._ramp = items.values if items.is_ramp and len(items.values) > 1 else []
        chips = [] if self._ramp else _merged(items.values, pen)
        chips += [mark._replace(label=_short(pen.font.spelled(mark.label))) for mark in items.marks]
        self._side, self._bar_height = 7 * pen.zoom, 6 * pen.zoom
        self._bar_top = 4 * pen.zoom
        top = self._bar_top + self._bar_height + pen.height if self._ramp else pen.zoom
        self._chips = self._flowed(chips, top)
        bottom = self._chips[-1][0] + pen.height if chips else top
        self.height = bottom + bottom % 2 + 2

    def _flowed(self, chips: Sequence[Chip], top: int) -> list[tuple[int, int, Chip]]:
        """Return each chip with its top and left, in as many lines as they need."""
        pen, placed = self._pen, []
        left = pen.padding
        for chip in chips:
            length = self._side + 2 * pen.zoom + pen.width(chip.label)
            if left > pen.padding and left + length > self.width:
                top, left = top + pen.height, pen.padding
            placed.append((top, left, chip))
            left += length + 4 * pen.zoom
        return placed

    def start(self, palette: Palette) -> Update:
        pen, side, theme = self._pen, self._side, self._theme
        page, ink, frame = palette.entries(theme.page, theme.ink, faint(theme))
        image = np.full((self.height, self.width), page)
        if self._ramp:
            self._draw_bar(image, palette, ink, frame)
        for top, left, chip in self._chips:
            middle = top + (pen.height - side) // 2 + pen.zoom // 2
            square = image[middle : middle + side, left : left + side]
            if chip.image:
                tile = on_tile(np.full((side, side, 3), theme.page, np.uint8), chip.image(side))
                square[:] = palette.entries_of(tile)
            else:
                (color,) = palette.entries(chip.color)
                # One that has the page's colour needs a frame to be seen.
                square[:] = frame if color == page else color
                if chip.is_hollow or color == page:
                    square[pen.zoom : -pen.zoom, pen.zoom : -pen.zoom] = page
            pen.write(image, top, left + side + 2 * pen.zoom, chip.label, ink)
        return unchanging(image)

    def _draw_bar(self, image: Image, palette: Palette, ink: Image, frame: Image) -> None:
        pen, ramp, top = self._pen, self._ramp, self._bar_top
        left, right, bottom = pen.padding, self.width - pen.padding, top + self._bar_height
        image[top - 1 : bottom + 1, left - 1 : right + 1] = frame
        places = np.arange(right - left) * len(ramp) // (right - left)
        image[top:bottom, left:right] = palette.entries(*(chip.color for chip in ramp))[places]
        low, high = ramp[0].label, ramp[-1].label
        pen.write(image, bottom, left, low, ink)
        pen.write(image, bottom, max(0, right - pen.width(high) + pen.zoom), high, ink)
        room = right - left - 2 * max(pen.width(f"{low} "), pen.width(f" {high}"))
        if pen.width(self._name) <= room:
            pen.write(image, bottom, (self.width - pen.width(self._name)) // 2, self._name, ink)


def _merged(entries: Sequence[Chip], pen: Pen) -> list[Chip]:
    """Return one chip for each look."""
    labels: dict[Chip, list[str]] = {}
    for chip in entries:
        labels.setdefault(chip._replace(label=""), []).append(chip.label.strip() or "space")
    chips = []
    for chip, alike in labels.items():
        is_unreadable = len(alike) > 1 and pen.font.missing("".join(alike))
        label = "others" if is_unreadable else _short(pen.font.spelled(" ".join(alike)))
        chips.append(chip._replace(label=label))
    return chips


def _short(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 3]}..."
