"""What every decoration does."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ...color.colors import Color, mix
from ...color.palette import Image, Palette
from ...color.themes import Theme
from ...data.source import Step
from ..geometry import Geometry
from ..picture import Part

# Gives what each picture of one play changes, from its panel's step and geometry.
Update: TypeAlias = Callable[[Step, Geometry], Part | None]


class Decoration(ABC):
    """A rectangle beside the cells, whose size is known before its colours are."""

    width: int
    height: int  # Even, as video needs.
    refusal: str | None = None  # Why its words cannot be drawn as pixels.
    span: tuple[float, ...] = ()  # For a chart, the least and the greatest that it shows.
    is_text = False  # If so, the player can show it as text instead.

    @abstractmethod
    def start(self, palette: Palette) -> Update:
        """Return the function that draws one play. All its colours must be asked for now."""


class Inset(Decoration):
    """A decoration with the page to its left and right, which lines it up with a grid in axes."""

    def __init__(self, inner: Decoration, left: int, width: int, page: Color) -> None:
        self._inner, self._left, self._page = inner, left, page
        self.width, self.height, self.span = width, inner.height, inner.span
        self.refusal, self.is_text = inner.refusal, inner.is_text

    def start(self, palette: Palette) -> Update:
        inner, (page,) = self._inner.start(palette), palette.entries(self._page)
        is_first = True

        def update(step: Step, geometry: Geometry) -> Part | None:
            nonlocal is_first
            if not (part := inner(step, geometry)) or not is_first:
                return part and part.moved(0, self._left)
            is_first, whole = False, np.full((self.height, self.width), page)
            whole[part.box.moved(0, self._left).slices] = part.indices
            return Part(0, 0, whole)

        return update


def unchanging(image: Image) -> Update:
    parts = iter([Part(0, 0, image)])
    return lambda step, geometry: next(parts, None)


def rule_of(theme: Theme) -> Color:
    """Return the colour of axes and their ticks."""
    return mix(theme.page, theme.ink, 50)


def faint(theme: Theme) -> Color:
    """Return the colour of the lesser lines and frames."""
    return mix(theme.page, theme.ink, 25)
