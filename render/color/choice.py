"""The colours that a user chose, in any of the forms that the option `colors` takes."""

import re
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from .colors import BLACK, WHITE, Color, distance, luminance
from .themes import Theme


class ColorChoice(NamedTuple):
    listed: tuple[Color, ...] = ()
    keyed: Mapping[Any, Color] = {}
    is_map: bool = False
    no_data: Color | None = None  # A colour map's own colour for bad values.
    few: tuple[Color, ...] = ()  # The colours of a map that has only a few.
    is_labels: bool = False  # If so, values are ids, which get different hues.

    @property
    def categories(self) -> tuple[Color, ...]:
        """The colours that small integers index."""
        return self.few if self.is_map else self.listed

    @property
    def numbers(self) -> dict[float, Color]:
        """The colours of those keys that are numbers, or that spell one. Others may name marks."""
        is_number = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?").fullmatch
        keyed = self.keyed.items()
        return {float(k): color for k, color in keyed if isinstance(k, Real) or is_number(str(k))}

    @property
    def is_spread(self) -> bool:
        """Whether it has colours for every value, so that even those that are colours take them."""
        return self.is_map or self.is_labels

    @property
    def diverges(self) -> bool:
        """Whether it is lighter or darker in the middle than at both ends, which differ."""
        if len(self.listed) < 3 or self.few:
            return False
        first, middle, last = (self.listed[at] for at in (0, len(self.listed) // 2, -1))
        before, after = (luminance(middle) - luminance(end) for end in (first, last))
        return before * after > 0.02 and distance(first, last) > 30


GREYS = ColorChoice((BLACK, WHITE), is_map=True)


def ramp_stops(choice: ColorChoice | None, theme: Theme, from_page: bool) -> Sequence[Color]:
    """Return the colours along which numbers are spread: the user's, or else the theme's."""
    return choice.listed if choice else [*[theme.page] * from_page, *theme.charge, theme.flash]
