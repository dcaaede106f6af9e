"""What every decoration does."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias

from ...color.colors import Color, mix
from ...color.palette import Image, Palette
from ...color.themes import Theme
from ...data.source import Step
from ..picture import Part

Update: TypeAlias = Callable[[Step], Part | None]  # Gives what each picture of one play changes.


class Decoration(ABC):
    """A rectangle beside the cells, whose size is known before its colours are."""

    width: int
    height: int  # Even, as video needs.
    refusal: str | None = None  # Why its words cannot be drawn as pixels.
    is_text = False  # If so, the player can show it as text instead.

    @abstractmethod
    def start(self, palette: Palette) -> Update:
        """Return the function that draws one play. All its colours must be asked for now."""


def unchanging(image: Image) -> Update:
    parts = iter([Part(0, 0, image)])
    return lambda _: next(parts, None)


def faint(theme: Theme) -> Color:
    """Return the colour of rules and frames."""
    return mix(theme.page, theme.ink, 25)
