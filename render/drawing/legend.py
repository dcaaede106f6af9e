"""What the colours mean: a bar for a ramp, and a labelled chip for anything else."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..model.colour import Colour, mix
from ..model.scene import Key, Mark
from ..model.themes import Theme
from .inks import TINT, Ink, Inks
from .pen import Pen
from .strips import Fixed

_LONGEST_LABEL = 24


class _Chip(NamedTuple):
    colour: Colour
    label: str
    is_hollow: bool = False


class Legend(Fixed):
    def __init__(
        self, key: Key, colours: Sequence[Colour], marks: Sequence[Mark], pen: Pen, width: int
    ) -> None:
        self._pen, self._width, self._name = pen, width, key.name
        entries = [_Chip(colours[shade], label) for shade, label in key.entries]
        self._ramp = entries if key.is_ramp and len(entries) > 1 else []
        chips = [] if self._ramp else _merged(entries, pen)
        for name, colour, style in marks:
            if style == "tint" and entries:
                colour = mix(entries[len(entries) // 2].colour, colour, TINT)
            chips.append(_Chip(colour, _short(pen.spelled(name)), is_hollow=style == "outline"))
        self._side, self._bar_height = 7 * pen.zoom, 6 * pen.zoom
        self._bar_top = 4 * pen.zoom
        top = self._bar_top + self._bar_height + pen.height if self._ramp else pen.zoom
        self._chips = self._flowed(chips, top)
        bottom = self._chips[-1][0] + pen.height if chips else top
        self.height = bottom + bottom % 2 + 2

    def _flowed(self, chips: Sequence[_Chip], top: int) -> list[tuple[int, int, _Chip]]:
        """Each with its top and left, in as many lines as they need."""
        pen, placed = self._pen, []
        left = pen.padding
        for chip in chips:
            length = self._side + 2 * pen.zoom + pen.width(chip.label)
            if left > pen.padding and left + length > self._width:
                top, left = top + pen.height, pen.padding
            placed.append((top, left, chip))
            left += length + 4 * pen.zoom
        return placed

    def ink(self, inks: Inks, theme: Theme) -> None:
        pen, side = self._pen, self._side
        page, ink, frame = inks.of(theme.page, theme.ink, faint(theme))
        self.pixels = pixels = np.full((self.height, self._width), page)
        if self._ramp:
            self._draw_bar(inks, ink, frame)
        for top, left, chip in self._chips:
            middle = top + (pen.height - side) // 2 + pen.zoom // 2
            square = pixels[middle : middle + side, left : left + side]
            (colour,) = inks.of(chip.colour)
            # One that has the page's colour needs a frame to be seen.
            square[:] = frame if colour == page else colour
            if chip.is_hollow or colour == page:
                square[pen.zoom : -pen.zoom, pen.zoom : -pen.zoom] = page
            pen.write(pixels, top, left + side + 2 * pen.zoom, chip.label, ink)

    def _draw_bar(self, inks: Inks, ink: Ink, frame: Ink) -> None:
        pen, ramp, top = self._pen, self._ramp, self._bar_top
        left, right, bottom = pen.padding, self._width - pen.padding, top + self._bar_height
        self.pixels[top - 1 : bottom + 1, left - 1 : right + 1] = frame
        places = np.arange(right - left) * len(ramp) // (right - left)
        self.pixels[top:bottom, left:right] = inks.of(*(chip.colour for chip in ramp))[places]
        low, high = ramp[0].label, ramp[-1].label
        pen.write(self.pixels, bottom, left, low, ink)
        pen.write(self.pixels, bottom, max(0, right - pen.width(high) + pen.zoom), high, ink)
        room = right - left - 2 * max(pen.width(f"{low} "), pen.width(f" {high}"))
        if pen.width(self._name) <= room:
            pen.write(
                self.pixels, bottom, (self._width - pen.width(self._name)) // 2, self._name, ink
            )


def faint(theme: Theme) -> Colour:
    return mix(theme.page, theme.ink, 25)


def _merged(entries: Sequence[_Chip], pen: Pen) -> list[_Chip]:
    """One chip for each colour."""
    labels: dict[Colour, list[str]] = {}
    for colour, label, _ in entries:
        labels.setdefault(colour, []).append(label.strip() or "space")
    chips = []
    for colour, alike in labels.items():
        is_unreadable = len(alike) > 1 and pen.font.missing("".join(alike))
        chips.append(
            _Chip(colour, "others" if is_unreadable else _short(pen.spelled(" ".join(alike))))
        )
    return chips


def _short(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 3]}..."
