"""What the colours mean: a bar for a ramp, and a labelled chip for anything else."""

from collections.abc import Sequence

import numpy as np

from ...color.palette import Palette
from ...color.themes import Theme
from ..layers.layer import Chip, LegendItems
from ..picture import on_tile
from ..text.pen import Pen
from .color_bar import ColorBar, NumberBar
from .decoration import Decoration, Update, faint, unchanging

_LONGEST_LABEL = 24


class Legend(Decoration):
    def __init__(self, items: LegendItems, pen: Pen, width: int, theme: Theme) -> None:
        self._pen, self.width, self._theme = pen, width, theme
        kind = NumberBar if items.amounts else ColorBar
        self._bar = kind(items, pen, width) if items.is_ramp and len(items.values) > 1 else None
        chips = [] if self._bar else _merged(items.values, pen)
        chips += [mark._replace(label=_short(pen.font.spelled(mark.label))) for mark in items.marks]
        self._heading = "" if self._bar or items.is_ramp else pen.font.spelled(items.name)
        above = pen.unit + pen.height * bool(self._heading)
        self._side, top = 7 * pen.unit, self._bar.height if self._bar else above
        self._chips = self._flowed(chips, top)
        bottom = self._chips[-1][0] + pen.height if chips else top
        self.height = bottom + bottom % 2 + (6 if pen.font.is_smooth else 2)

    def _flowed(self, chips: Sequence[Chip], top: int) -> list[tuple[int, int, Chip]]:
        """Return each chip with its top and left, in as many lines as they need."""
        pen, placed = self._pen, []
        left = pen.padding
        for chip in chips:
            length = self._side + 2 * pen.unit + pen.width(chip.label)
            if left > pen.padding and left + length > self.width:
                top, left = top + pen.height, pen.padding
            placed.append((top, left, chip))
            left += length + (7 if pen.font.is_smooth else 4) * pen.unit
        return placed

    def start(self, palette: Palette) -> Update:
        pen, side, theme = self._pen, self._side, self._theme
        page, _, frame = palette.entries(theme.page, theme.ink, faint(theme))
        ink = palette.entries(*pen.font.shades(theme.page, theme.ink))
        image = np.full((self.height, self.width), page)
        if self._bar:
            self._bar.draw(image, palette, theme, ink)
        if self._heading:
            pen.write(image, pen.unit, pen.padding, self._heading, ink)
        for top, left, chip in self._chips:
            middle = top + (pen.height - side) // 2 + (0 if pen.font.is_smooth else pen.unit // 2)
            square = image[middle : middle + side, left : left + side]
            if chip.image:
                tile = on_tile(np.full((side, side, 3), theme.page, np.uint8), chip.image(side))
                square[:] = palette.entries_of(tile)
            else:
                (color,) = palette.entries(chip.color)
                # One that has the page's colour needs a frame to be seen.
                square[:] = frame if color == page else color
                if chip.is_hollow or color == page:
                    square[pen.unit : -pen.unit, pen.unit : -pen.unit] = page
            pen.write(image, top, left + side + 2 * pen.unit, chip.label, ink)
        return unchanging(image)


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
