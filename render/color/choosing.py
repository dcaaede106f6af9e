"""Choosing a colour for each of a user's different values, which it keeps in every picture."""

import colorsys
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from enum import Enum
from itertools import combinations
from typing import Any, TypeVar

from .choice import ColorChoice, ramp_stops
from .colors import Color, distance, from_hex, is_dark, mix, ramp
from .literals import full_level, rgba_of
from .painted import Painted, terminal_colors
from .themes import Theme

T = TypeVar("T")

_BLANKS = (" ", ".", 0, "0")  # The blankest first. False is 0.
_SYNONYMS: dict[Hashable, tuple[Hashable, ...]] = {
    1: ("1", "#"),
    0: ("0", "."),
    "#": (1,),
    ".": (0,),
}
_GOLDEN_TURN = 0.381966
_FEW = 12  # Values, each of which should be plainly different from the others.
_PLAINLY = 20  # The distance between colours that are.
_NO_DATA = "#5e5852 #8a8a8a #c2479b #3f8f4f #9a6b2f #4f6fd0"  # The best first.
_FLOOR, _WALL, _WALL_ON_FLOOR = 22, 28, 62  # Percentages of the text's colour on the page.


def is_blank(value: Hashable) -> bool:
    """Return whether a value is one of those that usually stand for an empty cell."""
    return value in _BLANKS or (isinstance(value, Enum) and value.value == 0)


def blanks_among(values: Collection[Hashable], has_holes: bool) -> list[Hashable]:
    """Return the values to draw as empty cells, when we choose the colours.

    Only the blankest kind is, so that no two values look alike. Where a dict has holes, they are
    the empty cells, and its zeros are numbers like any other.
    """
    blanks = sorted(filter(is_blank, values), key=lambda v: _BLANKS.index(v if v in _BLANKS else 0))
    return [blank for blank in blanks[:1] if not (has_holes and type(blank) is int)]


def choose_colors(
    values: Sequence[Hashable],
    blanks: Collection[Hashable],
    has_gaps: bool,
    chosen: ColorChoice | None,
    theme: Theme,
) -> tuple[list[Color], Color]:
    """Return the values' colours, in their order, and the colour of an empty cell."""
    if not chosen or chosen.keyed:
        keyed = chosen.keyed if chosen else {}
        unnamed = (value for value in values if entry_for(value, keyed) is None)
        if own := terminal_colors(unnamed, theme.ground):
            return _named_and_others(values, blanks, has_gaps, {**keyed, **own}, theme)
    keeps_own = not chosen or (chosen.listed and not chosen.is_spread)
    if keeps_own and (full := full_level([value for value in values if not is_blank(value)])):
        return [_own_color(value, full, theme.ground) for value in values], theme.ground
    if chosen and chosen.keyed:
        return _named_and_others(values, blanks, has_gaps, chosen.keyed, theme)
    # A gap is a zero, so that no value that is there looks as if it were not.
    if not any(map(is_blank, values)) and (has_gaps or len(values) == 1):
        blanks = [0]
    every_value = list(dict.fromkeys([*values, *blanks]))
    colors = _spread(every_value, blanks, chosen, theme)
    ground = next((colors[every_value.index(blank)] for blank in blanks), None)
    return colors[: len(values)], ground if chosen and ground else theme.ground


def entry_for(value: Hashable, entries: Mapping[Any, T]) -> T | None:
    """Return a value's entry in a user's dict. Typed keys are text, so 1, "1" and "#" all match."""
    digit = [int(value)] if isinstance(value, str) and value.isdecimal() else []
    as_bytes = value.encode() if isinstance(value, str) else value
    keys = (
        value,
        str(value),
        as_bytes,
        getattr(value, "name", value),
        *digit,
        *_SYNONYMS.get(value, ()),
    )
    return next((entries[key] for key in keys if key in entries), None)


def no_data_color(used: Iterable[Color], chosen: ColorChoice | None) -> Color:
    """Return the colour of NaN and masked cells: the colour map's own, or one unlike any used."""
    if chosen and chosen.no_data:
        return chosen.no_data
    return _unlike(set(used), map(from_hex, _NO_DATA.split()), least=1.5 * _PLAINLY)


def distinct_hues(count: int, theme: Theme) -> list[Color]:
    """Return colours that are far apart in hue, and in turn lighter and darker."""
    colors = []
    for number in range(count):
        lightness = (0.62, 0.48, 0.76)[number % 3] - (0 if is_dark(theme.page) else 0.2)
        levels = colorsys.hls_to_rgb(0.11 + number * _GOLDEN_TURN, lightness, 0.8)
        red, green, blue = (round(255 * level) for level in levels)
        colors.append((red, green, blue))
    return colors


def _own_color(value: Hashable, full: int, ground: Color) -> Color:
    red, green, blue, alpha = rgba_of(value, full) or (0, 0, 0, 0)
    return mix(ground, (red, green, blue), alpha, 255)


def _named_and_others(
    values: Sequence[Hashable],
    blanks: Collection[Hashable],
    has_gaps: bool,
    keyed: Mapping[Any, Color],
    theme: Theme,
) -> tuple[list[Color], Color]:
    """Give a dict's values its colours, and the rest their usual ones unless those would clash."""
    present = [blank for blank in (0, ".", " ", "0") if blank in values]
    offered = (entry_for(blank, keyed) for blank in (None, *present, 0, ".", " ", "0"))
    ground = next(filter(None, offered), theme.ground)
    theme = theme.with_background(ground)
    colors = [entry_for(value, keyed) for value in values]
    plain = [value for value in values if not (isinstance(value, Painted) and value.colors)]
    usual = dict(zip(plain, choose_colors(plain, blanks, has_gaps, None, theme)[0], strict=True))
    named = {color for color in colors if color} | {ground}
    for at, value in enumerate(values):
        if not colors[at] and value not in blanks and len(values) <= _FEW:
            spare = [usual[value], *distinct_hues(2 * _FEW, theme)]
            named.add(color := _unlike(named, spare, least=2 * _PLAINLY))
            colors[at] = color
    return [color or usual[value] for color, value in zip(colors, values, strict=True)], ground


def _spread(
    values: Sequence[Any], blanks: Collection[Hashable], chosen: ColorChoice | None, theme: Theme
) -> list[Color]:
    """Return colours along a ramp for numbers, and in different hues for anything else."""
    amounts = _amounts(values)
    if chosen and amounts and set(amounts) <= set(range(len(chosen.categories))):
        return [chosen.categories[amount] for amount in amounts]
    filled = [value for value in values if value not in blanks]
    are_labels = chosen and (chosen.is_labels or chosen.few)
    if amounts and not are_labels and (chosen or len(filled) > 1):
        stops = ramp_stops(chosen, theme, from_page=bool(blanks) and min(amounts) == 0)
        return _along(stops, amounts, None if chosen else theme.ground)
    filled.sort(key=int if amounts else lambda value: (value != "#", str(value)))
    if chosen and chosen.few:
        colors = [chosen.few[at % len(chosen.few)] for at in range(len(filled))]
        theme = theme._replace(blank=None)  # The map's first colour is taken.
    elif chosen:
        count = len(filled)
        colors = distinct_hues(count, theme) if are_labels else ramp(chosen.listed, count + 1)[1:]
    else:
        colors = _symbol_colors(filled, theme)
    color_of = dict(zip(filled, colors, strict=True))
    return [color_of.get(value, theme.ground) for value in values]


def _symbol_colors(symbols: Sequence[Hashable], theme: Theme) -> list[Color]:
    """Return a hue for each, but keep a floor of dots and a wall of hashes in the background."""
    scenery: dict[Hashable, int] = {".": _FLOOR} if "." in symbols else {}
    if len(symbols) - len(scenery) > 1 and "#" in symbols:
        scenery["#"] = _WALL_ON_FLOOR if scenery else _WALL
    count = len(symbols) - len(scenery)
    hues = iter([theme.lit] if count == 1 and "#" not in scenery else distinct_hues(count, theme))
    return [mix(theme.page, theme.ink, scenery[s]) if s in scenery else next(hues) for s in symbols]


def _amounts(values: Sequence[Any]) -> list[int] | None:
    """Return the values as integers, if all are integers or digits."""
    if all(isinstance(v, int) or (isinstance(v, str) and v.isdecimal()) for v in values):
        return [int(value) for value in values]
    return None


def _along(stops: Sequence[Color], amounts: Sequence[int], page: Color | None) -> list[Color]:
    """Return colours in proportion, or by rank where proportion would make two values look alike.

    Given the page, a few values are also kept plainly apart from it and from each other.
    """
    ranked = sorted(set(amounts))
    ladder = range(ranked[0], ranked[-1] + 1) if ranked[-1] - ranked[0] < 64 else ranked
    in_proportion = dict(zip(ladder, ramp(stops, len(ladder)), strict=True))
    colors = [in_proportion[amount] for amount in ranked]
    if page and len(ranked) <= _FEW:
        others = [] if stops[0] == page else [page]

        def least_gap(choice: Sequence[Color]) -> float:
            return min((distance(*two) for two in combinations([*choice, *others], 2)), default=0)

        by_rank = [ramp(stops, len(ranked) + n)[n:] for n in range(1 + len(others))]
        if least_gap(colors) < min(_PLAINLY, 0.8 * least_gap(best := max(by_rank, key=least_gap))):
            colors = best
    return [colors[ranked.index(amount)] for amount in amounts]


def _unlike(used: Collection[Color], candidates: Iterable[Color], least: float) -> Color:
    """Return the first candidate that is so far from all the used colours, or else the farthest."""
    return max(candidates, key=lambda one: min(least, *(distance(one, color) for color in used)))
