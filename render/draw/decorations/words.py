"""A figure's title, and the caption that follows its facts."""

from collections.abc import Collection

from ...base.boxes import Box, Cells
from ...base.changes import catch_up
from ...color.colors import BLACK, WHITE, is_dark, mix
from ...color.palette import Palette
from ...color.themes import Theme
from ...data.source import Step
from ..geometry import Geometry
from ..picture import Part
from ..text import caption
from ..text.font import Font
from .decoration import Decoration, Update, unchanging


class Title(Decoration):
    is_text = True

    def __init__(self, text: str, width: int, font: Font, theme: Theme) -> None:
        self._text, self._theme = text, theme
        self._lines = caption.Lines([text], width, font, larger_by=1)
        self.width, self.height, self.refusal = width, self._lines.height, self._lines.refusal

    def start(self, palette: Palette) -> Update:
        page, ink = self._theme.page, self._theme.ink
        inks = palette.entries(
            *self._lines.shades(page, mix(ink, WHITE if is_dark(page) else BLACK, 70))
        )
        return unchanging(self._lines.image(self._text, inks))


class Caption(Decoration):
    is_text = True

    def __init__(
        self, template: str, longest: Collection[str], width: int, font: Font, theme: Theme
    ) -> None:
        self._template, self._font, self._theme = template, font, theme
        self._lines = caption.Lines(longest, width, font)
        self.width, self.height = width, self._lines.height
        # Facts come to light too late to be refused, so they are spelled out instead.
        self.refusal = font.refusal(caption.own_words(template)) or self._lines.refusal

    def start(self, palette: Palette) -> Update:
        lines = self._lines
        inks = palette.entries(*lines.shades(self._theme.page, self._theme.ink))
        shown: Cells | None = None

        def update(step: Step, geometry: Geometry) -> Part | None:
            nonlocal shown
            text = step.notice or caption.fill(self._template, step.facts)
            dots = lines.dots(text if text.isascii() else self._font.spelled(text))
            if shown is None:
                shown, changed = dots, Box(0, 0, *dots.shape)
            elif not (changed := catch_up(shown, dots)).height:
                return None
            image = lines.enlarged(dots, changed, inks)
            return Part(changed.top * lines.zoom, changed.left * lines.zoom, image)

        return update
