"""Symbols that bring their colours from a terminal."""

from collections.abc import Hashable, Iterable
from typing import Self

from .colors import Color, from_hex, legible, mix, to_hex

_HUES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
# The sixteen colours of Visual Studio Code's terminal, in the order of their codes.
_CODES = "000000 cd3131 0dbc79 e5e510 2472c8 bc3fbc 11a8cd e5e5e5"
_BRIGHT_CODES = "666666 f14c4c 23d18b f5f543 3b8eea d670d6 29b8db ffffff"
TERMINAL_NAMES = {
    from_hex(f"#{code}"): f"{shade}{hue}"
    for shade, codes in (("", _CODES), ("bright ", _BRIGHT_CODES))
    for hue, code in zip(_HUES, codes.split(), strict=True)
}
_PLAIN_INK = (190, 190, 190)
_FULL_BLOCKS, _DOTS = " █", ".·"
_DIMMINGS = (100, 62, 38, 22)  # Percentages of a colour, for symbols that share it.


class Painted(str):
    """A symbol with its colours, the most telling first. With none, it equals the plain symbol."""

    colors: tuple[Color, ...]
    name: str  # Such as "red T", for a legend and for the keys of `colors` and `labels`.

    def __new__(cls, symbol: str, colors: tuple[Color, ...] = ()) -> Self:
        painted = super().__new__(cls, symbol)
        words = [TERMINAL_NAMES.get(color) or to_hex(color) for color in colors]
        painted.colors = colors
        painted.name = words[0] if words and symbol in _FULL_BLOCKS else " ".join([*words, symbol])
        return painted

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True and self.colors == getattr(other, "colors", ())

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((str(self), self.colors)) if self.colors else super().__hash__()

    @property
    def color(self) -> Color:
        return self.colors[0] if self.colors else _PLAIN_INK


def terminal_colors(values: Iterable[Hashable], ground: Color) -> dict[Hashable, Color]:
    """Return a colour for each painted symbol: its own, or a dimmer one if another has that."""
    painted = [value for value in values if isinstance(value, Painted) and value.colors]
    chosen: dict[Hashable, Color] = {}
    for value in sorted(painted, key=_precedence):
        if str(value) in _FULL_BLOCKS:
            chosen[value] = value.color
            continue
        color = legible(value.color, ground, 2)
        # A dot leaves most of its cell unlit.
        parts = _DIMMINGS[2:] if str(value) in _DOTS and len(value.colors) == 1 else _DIMMINGS
        dimmed = [mix(ground, color, part) for part in parts]
        offered = [dimmed[0], *value.colors[1:], *dimmed[1:]]
        chosen[value] = next((one for one in offered if one not in chosen.values()), dimmed[0])
    return chosen


def _precedence(value: Painted) -> tuple[bool, bool, str]:
    """Return a key by which the symbols that light the most of a cell come first."""
    return str(value) not in _FULL_BLOCKS, str(value) in _DOTS, value.name
