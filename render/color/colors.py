"""RGB colours. Mixing uses integers, so that pixels are the same on every platform."""

import math
import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from ..base.errors import Error

Color: TypeAlias = tuple[int, int, int]

BLACK: Color = (0, 0, 0)
WHITE: Color = (255, 255, 255)
LUMINANCE_WEIGHTS = (0.2126, 0.7152, 0.0722)
# From sRGB, with each row divided by its share of white.
_TO_XYZ = (0.4339, 0.3762, 0.1899), LUMINANCE_WEIGHTS, (0.0177, 0.1095, 0.8728)


def from_hex(text: str) -> Color:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue


def parse_color(value: Any) -> Color:
    """Parse a colour from a name that Pillow knows, or from three levels of 0 to 255."""
    from PIL import ImageColor

    try:
        levels = ImageColor.getrgb(value) if isinstance(value, str) else value
        red, green, blue = bytes(map(operator.index, levels))
    except (TypeError, ValueError):
        raise Error(f"{value!r} is not an opaque colour, such as 'gold' or '#0f0f23'") from None
    return red, green, blue


def to_hex(color: Color) -> str:
    return "#" + bytes(color).hex()


def mix(start: Color, end: Color, part: int, whole: int = 100) -> Color:
    """Return the colour that is `part / whole` of the way from `start` to `end`."""
    red, green, blue = (
        (a * (whole - part) + b * part + whole // 2) // whole
        for a, b in zip(start, end, strict=True)
    )
    return red, green, blue


def ramp(stops: Sequence[Color], count: int) -> list[Color]:
    """Return `count` evenly spaced colours, from the first stop through to the last."""
    gaps = max(1, count - 1)
    places = (divmod(index * (len(stops) - 1), gaps) for index in range(count))
    return [mix(stops[at], stops[min(at + 1, len(stops) - 1)], part, gaps) for at, part in places]


def linear(level: int) -> float:
    """Convert an sRGB level to linear light, from 0 to 1."""
    value = level / 255
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


def luminance(color: Color) -> float:
    """Return a colour's relative luminance, as WCAG defines it."""
    return sum(w * linear(level) for w, level in zip(LUMINANCE_WEIGHTS, color, strict=True))


def contrast(one: Color, other: Color) -> float:
    """Return the WCAG contrast ratio of two colours, from 1 to 21."""
    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(4096)
def _lab(color: Color) -> tuple[float, float, float]:
    """Return a colour in CIELAB, under daylight."""
    light = list(map(linear, color))
    shares = (sum(map(operator.mul, row, light)) for row in _TO_XYZ)
    x, y, z = (s ** (1 / 3) if s > 0.008856 else 7.787 * s + 16 / 116 for s in shares)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def distance(one: Color, other: Color) -> float:
    """Return how different two colours look, from 0 to about 250. An eye can just see 2."""
    return round(math.dist(_lab(one), _lab(other)), 6)


def lifted(colors: Sequence[Color], end: int) -> list[Color]:
    """Return a ramp whose colours from the second up to `end` start plainly apart from the first.

    The second is that of a lone cell in a block, which would otherwise be too faint to see.
    """
    ground, full = colors[0], colors[end]
    parts = (n for n in range(101) if contrast(mix(ground, full, n), ground) >= 4.5)
    least = min(next(parts, 100), 70)
    if end < 2 or least * end <= 100:
        return list(colors)
    return [ground, *ramp([mix(ground, full, least), full], end), *colors[end + 1 :]]


def legible(color: Color, ground: Color, least: float) -> Color:
    """Return the colour, lightened or darkened just enough to contrast with `ground`.

    `least` is the contrast ratio to reach, and must be at most 4.5.
    """
    extreme = WHITE if is_dark(ground) else BLACK
    candidates = (mix(color, extreme, part) for part in range(0, 101, 2))
    return next(c for c in candidates if contrast(c, ground) >= least)


def is_dark(color: Color) -> bool:
    """Return whether white contrasts with this colour more than black does."""
    return luminance(color) < 0.18
