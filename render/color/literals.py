"""Values that are themselves colours: tuples of RGB or RGBA, and the names of colours."""

from collections.abc import Collection
from contextlib import suppress
from numbers import Integral, Real
from typing import Any, TypeAlias

from .painted import Painted

Rgba: TypeAlias = tuple[int, int, int, int]

# Integers that all stay below this would be black as colours, and so mean something else.
DIMMEST = 16


def full_level(values: Collection[Any], dimmest: int = DIMMEST) -> int | None:
    """Return the level of a full channel, 1 or 255, if all those values are colours."""
    if not dimmest and all(isinstance(value, Painted) for value in values):
        return 255
    if all(isinstance(value, str) for value in values):
        are_names = values and all(len(value) > 2 and rgba_of(value, 255) for value in values)
        return 255 if are_names else None
    if not all(isinstance(value, tuple) and len(value) in (3, 4) for value in values):
        return None
    levels = [level for value in values for level in value]
    if not all(isinstance(level, Real) and 0 <= float(level) <= 255 for level in levels):
        return None
    if max(levels) <= 1 and not all(isinstance(level, Integral) for level in levels):
        return 1
    return 255 if max(levels) >= dimmest else None


def rgba_of(value: Any, full: int) -> Rgba | None:
    """Return a name's colour, or that of a tuple whose channels go up to `full`."""
    if isinstance(value, Painted):
        return *value.color, 255
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(value, str):
            from PIL import ImageColor

            value, full = ImageColor.getrgb(value), 255
        levels = bytes(round(float(level) * 255 / full) for level in value)
        red, green, blue, alpha = levels + b"\xff" * (len(levels) == 3)
        return red, green, blue, alpha
    return None
