"""The colours that a user chose, in any of the forms that the option `colors` takes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .colors import BLACK, WHITE, Color
from .themes import Theme


class ColorChoice(NamedTuple):
    listed: tuple[Color, ...] = ()
    keyed: Mapping[Any, Color] = {}
    is_map: bool = False
    page: Color | None = None  # A colour map's own, for a cell with no value.
    few: tuple[Color, ...] = ()  # The colours of a map that has only a few.

    @property
    def categories(self) -> tuple[Color, ...]:
        """The colours that small integers index."""
        return self.few if self.is_map else self.listed


GREYS = ColorChoice((BLACK, WHITE), is_map=True)


def ramp_stops(choice: ColorChoice | None, theme: Theme, from_page: bool) -> Sequence[Color]:
    """Return the colours along which numbers are spread: the user's, or else the theme's."""
    return choice.listed if choice else [*[theme.page] * from_page, *theme.charge, theme.flash]
