"""Named sets of colours. Users' goldens hold them, so a change needs an upgrade step.

From `page` along `charge` to `flash`, luminance moves one way only, so every theme reads
without colour vision. A `lamp` breaks that on purpose: it is warm and bright among cool charges.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .colors import BLACK, WHITE, Color, from_hex, is_dark, mix, ramp


class Theme(NamedTuple):
    page: Color
    ink: Color
    lit: Color
    flash: Color
    finale: Color
    charge: tuple[Color, ...]  # From empty to full.
    lamp: tuple[Color, Color] | None = None  # A core and a halo for day 11, in place of `flash`.
    blank: Color | None = None  # Set if empty cells have a colour that must not become the page's.

    @property
    def ground(self) -> Color:
        """The colour of an empty cell."""
        return self.blank or self.page

    def spectrum(self) -> list[Color]:
        """Return 256 colours through all its hues, which stand out more and more from the page."""
        return ramp(list(dict.fromkeys([*self.charge, self.finale, self.flash])), 256)

    def with_background(self, color: Color) -> "Theme":
        """Return the theme for a grid whose empty cells have that colour."""
        if self.blank:
            return self._replace(blank=color)
        return self if color == self.page else self._replace(page=color, ink=ink_for(color))


def _theme(colors: str) -> Theme:
    page, ink, lit, flash, finale, *charge = map(from_hex, colors.split())
    return Theme(page, ink, lit, flash, finale, tuple(charge))


DEFAULT_THEME = "abyss"
THEMES = {
    "abyss": _theme("#050d1f #a9c4dc #4fd8c8 #f2fffd #ffb82e #16336b #1777a8 #2cd0bd"),
    "lagoon": _theme("#f6faf9 #2b4654 #0c5a73 #0b1650 #7b3fe4 #bfe6e0 #55b8c0 #1b82ad"),
    "ember": _theme("#140c14 #d9bfae #ffb347 #fffbea #ffd23c #43215c #a53c6e #f58c46"),
    "paper": _theme("#fbf6ea #4a3a30 #7a3418 #2e0f28 #d6264f #f0dcab #e8a85c #c45f35"),
    "chalk": _theme("#111111 #c8c8c8 #e0e0e0 #ffffff #ffffff #333333 #a8a8a8"),
    "ink": _theme("#ffffff #333333 #1a1a1a #000000 #000000 #e0e0e0 #707070"),
    "dusk": _theme("#12122b #c5c3e6 #ffd166 #fff6d6 #ffb13d #2b2d66 #5555b5 #9d8df1")._replace(
        lamp=(from_hex("#fff3b8"), from_hex("#ffab2e"))
    ),
    "dawn": _theme("#f7f7fc #38395e #44409c #1d1747 #a8359a #d6daf1 #a9b1e2 #7880d0")._replace(
        lamp=(from_hex("#fff08a"), from_hex("#ffab14"))
    ),
}
DARK_AND_LIGHT = (("abyss", "lagoon"), ("ember", "paper"), ("chalk", "ink"), ("dusk", "dawn"))
PLAIN = Theme(BLACK, WHITE, WHITE, WHITE, WHITE, (BLACK, (180, 180, 180)))


def own_theme(colors: Sequence[Color]) -> Theme:
    """Make a theme of a background, any stops of a ramp, and the colour of a lit cell."""
    page, *charge, lit = colors
    if len(charge) < 2:
        full = charge[0] if charge else mix(page, lit, 65)
        charge = [mix(page, full, 25), full]
    return Theme(page, ink_for(page), lit, lit, lit, tuple(charge))


def ink_for(page: Color) -> Color:
    return mix(page, WHITE if is_dark(page) else BLACK, 85)
