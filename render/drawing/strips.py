"""The bands of a picture that hold no cells: a title, a legend, a chart and a caption."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TypeAlias

from ..base.changes import catch_up
from ..model.colour import BLACK, WHITE, is_dark, mix
from ..model.grid import Box, Cells, Step
from ..model.picture import Part
from ..model.themes import Theme
from . import caption
from .font import Font
from .inks import Ink, Inks

Brush: TypeAlias = Callable[[Step], Part | None]  # Gives what each step of one play changes.


class Strip(ABC):
    """It is laid out first, then inked, and only then painted."""

    height: int  # Even, as video needs.
    refusal: str | None = None  # Why its words cannot be drawn as pixels.
    is_text = False  # If so, the player shows it as text instead.

    @abstractmethod
    def ink(self, inks: Inks, theme: Theme) -> None: ...

    @abstractmethod
    def brush(self, top: int) -> Brush: ...


def brushes(strips: Iterable[Strip], top: int) -> list[Brush]:
    """For strips one below another."""
    found = []
    for strip in strips:
        found.append(strip.brush(top))
        top += strip.height
    return found


class Fixed(Strip):
    """One that never changes."""

    pixels: Ink

    def brush(self, top: int) -> Brush:
        parts = iter([Part(top, 0, self.pixels)])
        return lambda _: next(parts, None)


class Title(Fixed):
    is_text = True

    def __init__(self, text: str, width: int, font: Font) -> None:
        self._text, self._lines = text, caption.Lines([text], width, font, larger_by=1)
        self.height, self.refusal = self._lines.height, self._lines.refusal

    def ink(self, inks: Inks, theme: Theme) -> None:
        dots = self._lines.dots(self._text)
        colours = inks.of(theme.page, mix(theme.ink, WHITE if is_dark(theme.page) else BLACK, 70))
        self.pixels = self._lines.enlarged(dots, Box(0, 0, *dots.shape), colours)


class Caption(Strip):
    is_text = True

    def __init__(self, template: str, lines: caption.Lines) -> None:
        self._template, self._lines = template, lines
        self.height, self.refusal = lines.height, lines.refusal

    def ink(self, inks: Inks, theme: Theme) -> None:
        self._inks = inks.of(theme.page, theme.ink)

    def brush(self, top: int) -> Brush:
        lines = self._lines
        shown: Cells | None = None

        def paint(step: Step) -> Part | None:
            nonlocal shown
            dots = lines.dots(caption.fill(self._template, step.facts))
            if shown is None:
                shown, changed = dots, Box(0, 0, *dots.shape)
            elif not (changed := catch_up(shown, dots)).height:
                return None
            pixels = lines.enlarged(dots, changed, self._inks)
            return Part(top + changed.top * lines.zoom, changed.left * lines.zoom, pixels)

        return paint
