"""A colour for each of a user's values, which it keeps in every picture."""

import colorsys
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from ..base.errors import Error, option
from .choice import ColorChoice, ramp_stops
from .colors import Color, is_dark, mix, ramp
from .themes import Theme

BLANKS = (0, ".", " ", "0")  # False is 0.
_SYNONYMS: dict[Hashable, tuple[Hashable, ...]] = {
    1: ("1", "#"),
    0: ("0", "."),
    "#": (1,),
    ".": (0,),
}
_GOLDEN_TURN = 0.381966


def choose_colors(
    first_steps: Mapping[Hashable, int], has_gaps: bool, chosen: ColorChoice | None, theme: Theme
) -> tuple[list[Color], Color]:
    """The values' colours, in their order, and the background's."""
    found = list(first_steps)
    blanks = [blank for blank in BLANKS if blank in found]
    if chosen and chosen.keyed:
        for value in found:
            if _keyed(value, chosen) is None:
                raise Error(
                    f"step {first_steps[value]}: {value!r} has no entry in {option('colors')},"
                    f" which names {', '.join(map(repr, list(chosen.keyed)[:8]))}"
                )
        offered = (_keyed(blank, chosen) for blank in (None, *blanks, *BLANKS))
        page = next(filter(None, offered), theme.ground)
        return [_keyed(value, chosen) or page for value in found], page
    # A gap is a zero, so that no value that is there looks as if it were not.
    unseen = [0] if not blanks and (has_gaps or len(found) == 1) else []
    colors = _spread([*found, *unseen], chosen, theme)
    blank = next((c for v, c in zip([*found, *unseen], colors, strict=True) if v in BLANKS), None)
    return colors[: len(found)], blank if chosen and blank and not chosen.page else theme.ground


def _spread(found: Sequence[Hashable], chosen: ColorChoice | None, theme: Theme) -> list[Color]:
    amounts = _amounts(found)
    if chosen and amounts and set(amounts) <= set(range(len(chosen.categories))):
        return [chosen.categories[amount] for amount in amounts]
    marks = [value for value in found if value not in BLANKS]
    if amounts and (chosen or len(marks) > 1):
        return _along(ramp_stops(chosen, theme, from_page=min(amounts) == 0), amounts)
    marks.sort(key=lambda mark: (mark != "#", str(mark)))
    if chosen:
        inks = ramp(chosen.listed, len(marks) + 1)[1:]
    else:
        inks = (
            [theme.lit] if len(marks) == 1 else distinct_hues(len(marks), theme, marks[:1] == ["#"])
        )
    by_mark = dict(zip(marks, inks, strict=True))
    return [by_mark.get(value, theme.ground) for value in found]


def _keyed(value: Hashable, chosen: ColorChoice) -> Color | None:
    """Typed keys are text, and a set's cells have no symbol; so 1, "1" and "#" meet."""
    digit = [int(value)] if isinstance(value, str) and value.isdecimal() else []
    keys = value, str(value), *digit, *_SYNONYMS.get(value, ())
    return next((chosen.keyed[key] for key in keys if key in chosen.keyed), None)


def _amounts(found: Sequence[Any]) -> list[int] | None:
    if all(
        isinstance(value, int) or (isinstance(value, str) and value.isdecimal()) for value in found
    ):
        return [int(value) for value in found]
    return None


def _along(stops: Sequence[Color], amounts: Sequence[int]) -> list[Color]:
    """In proportion, or by rank where proportion would give two values one colour."""
    low, span = min(amounts), max(amounts) - min(amounts)
    ladder = range(low, low + span + 1) if span < 64 else sorted(set(amounts))
    colors = dict(zip(ladder, ramp(stops, len(ladder)), strict=True))
    return [colors[amount] for amount in amounts]


def distinct_hues(count: int, theme: Theme, first_is_wall: bool) -> list[Color]:
    """Far apart in hue, and in turn lighter and darker. Walls stay in the background."""
    colors = [mix(theme.page, theme.ink, 28)] * first_is_wall
    for number in range(count - first_is_wall):
        lightness = (0.62, 0.48, 0.76)[number % 3] - (0 if is_dark(theme.page) else 0.2)
        levels = colorsys.hls_to_rgb(0.11 + number * _GOLDEN_TURN, lightness, 0.8)
        red, green, blue = (round(255 * level) for level in levels)
        colors.append((red, green, blue))
    return colors
