"""Options as the stages get them: read, checked against each other, and grouped."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..base.boxes import Box
from ..base.errors import Error, option
from ..base.schedule import Schedule
from ..color.choice import GREYS, ColorChoice
from ..color.themes import DEFAULT_THEME, PLAIN, THEMES, Theme, own_theme
from . import values
from .keywords import declared
from .marks import MarkStyle

_DEFAULT_HOLD = 2 * values.SECOND
_ON_HEXAGONS = ("dot", "glow", "spark", "text")
# Pairs of options that contradict each other.
_EXCLUSIVE = [
    ("delay", "fps"),
    ("batch", "random"),
    ("steps", "max_steps"),
    ("no_caption", "caption"),
]

# In these groups, None leaves the choice to the source.


class Input(NamedTuple):
    """What is simulated, where, and how its values are read."""

    random: tuple[int, int] | None = None
    seed: int | None = None
    rule: object = None
    format: str | None = None
    range: tuple[float, float] | Literal["auto", "robust"] | None = None
    clip: bool = False
    coords: str = "rc"
    batch: bool = False
    channels: str | None = None
    copy: bool = True
    backend: str = "auto"
    device: str | None = None

    @property
    def may_be_boards(self) -> bool:
        """Whether no option says if an array with a third axis holds colours or boards."""
        return not (self.channels or self.range or self.batch)


class Steps(NamedTuple):
    start: int | None = None
    last: int | None = None
    every: int | None = None
    waves: bool = False
    cycle: bool = False
    max_steps: int | None = None

    def schedule(self, last: int) -> Schedule:
        first = self.start or 0
        if first > last:
            raise Error(f"{option('start', first)} is after the last step, {last}")
        return Schedule(first, last, self.every or 1)


class Framing(NamedTuple):
    viewport: Box | None = None
    bounds: Box | None = None
    shrink: int | None = None
    blocks: str = "mean"
    background: str = "true"
    has_scale: bool = False

    @property
    def is_reduced(self) -> bool:
        """Whether it crops or shrinks, so that most of a large step is not needed."""
        return bool(self.viewport) or (self.shrink or 1) > 1


class Look(NamedTuple):
    """How a source is drawn."""

    theme_name: str | None = None
    colors: ColorChoice | None = None
    plain: bool = False
    scale: int | None = None
    is_scale_ours: bool = False  # Whether we set it, to fit a panel among others.
    width: int | None = None  # The most pixels across. With it, a scale too is only the most.
    is_even: bool = False  # Whether the width must be met at an even scale.
    narrowest: int = 0  # The room to leave for words, so that a batch's boards get one scale.
    margin: int | None = None
    cells: str | None = None
    cell_styles: Mapping[Any, MarkStyle] = {}  # For some of the values.
    is_hex: bool = False
    digits: bool = False
    caption: str | None = None  # Empty for none.
    font: Path | str | None = None  # A file, "sans", or None for the pixel font.
    title: str = ""
    legend: bool = False
    labels: Mapping[Any, str] = {}
    bar_name: str = ""
    axes: bool = False
    y_up: bool = False
    live: bool = False
    chart: tuple[str, ...] = ()
    charts_lines: bool = False  # If not, it has one fact, as bars.
    chart_span: tuple[float, ...] = ()  # Its scale holds at least these.
    outline: Box | None = None
    marks: Mapping[str, MarkStyle] = {}
    glide: int = 1
    camera: str | None = None
    window: tuple[int, int] | None = None
    color_by: str | None = None
    trail: int = 0
    shows_rings: bool = False  # Day 20's growth rings, unless it is shrunk.
    columns: int | None = None

    @property
    def theme(self) -> Theme:
        """The named theme gives the page and the words, and any `colors` the cells."""
        named = THEMES[self.theme_name] if self.theme_name else None
        if not (self.colors and self.colors.listed):
            if named and self.colors:
                return named._replace(blank=named.page)
            return named or (PLAIN if self.plain else THEMES[DEFAULT_THEME])
        own = own_theme(self.colors.listed)
        return own._replace(page=named.page, ink=named.ink, blank=own.page) if named else own

    @property
    def named_theme(self) -> str | None:
        """The name of the theme that chooses all its colours, or None if none does."""
        if self.colors and not self.colors.is_labels:
            return None
        return self.theme_name or (None if self.plain else DEFAULT_THEME)

    @property
    def value_colors(self) -> ColorChoice | None:
        """The colours for a user's values, unless the theme is to choose them."""
        return self.colors or (GREYS if self.plain and not self.theme_name else None)

    @property
    def writes_in_cells(self) -> str | None:
        """The option that writes each cell's value in it, as a message names it."""
        if self.cells == "text":
            return option("cells", "text")
        return option("digits") if self.digits else None

    @property
    def needs_exact_values(self) -> bool:
        """Whether numbers are written in cells or have colours of their own, so levels won't do."""
        colors = self.colors
        has_own_looks = self.cell_styles or (colors and (colors.numbers or colors.is_labels))
        return bool(self.writes_in_cells or has_own_looks)

    def without_chart(self) -> "Look":
        return self._replace(chart=(), charts_lines=False)

    @property
    def shows_history(self) -> bool:
        return bool(self.color_by or self.trail)


class Pace(NamedTuple):
    """How many pictures fill a length."""

    gaps: int  # One fewer than the pictures.
    has_delay: bool  # If not, the delay will stretch to make the length exact.

    def stride(self, steps: float, odd: bool = False) -> int:
        """Return the best stride for so many steps after the first."""
        ideal = max(1, steps / self.gaps)
        below = int(ideal) - 1 if odd and int(ideal) % 2 == 0 else int(ideal)
        above = below + (2 if odd else 1)
        is_nearer_below = ideal == below or (self.has_delay and ideal**2 < below * above)
        return below if is_nearer_below else above


class Timing(NamedTuple):
    """How long pictures show, in nanoseconds, and how often they play."""

    delay: int | None = None  # The user's.
    our_delay: int | None = None  # In place of the source's default, if the user gave none.
    hold: int | None = None  # 0 for none.
    default_hold: int = _DEFAULT_HOLD
    plays: int | None = None  # None: for ever.
    length: int | None = None

    @property
    def _held(self) -> int:
        return self.default_hold if self.hold is None else self.hold

    def pace(self, default_delay: int) -> Pace | None:
        if self.length is None:
            return None
        delay = self.delay or default_delay
        moving = self.length - (self.hold or max(self._held, delay))
        return Pace(max(1, moving // delay), has_delay=self.delay is not None)

    def stretched(self, pictures: int) -> "Timing":
        """Return it with the delay at which so many pictures fill the length, if that is free."""
        if self.length is None or self.delay:
            return self
        delay = (self.length - self._held) // max(1, pictures - 1)
        if not self.hold:  # The last picture shows for at least as long as the others.
            delay = min(delay, self.length // pictures) if pictures > 1 else self.length
        delay = min(max(delay, values.SHORTEST_IN_A_GIF), values.LONGEST_IN_A_GIF)
        return self._replace(our_delay=delay)


class Options(NamedTuple):
    input: Input
    steps: Steps
    framing: Framing
    look: Look
    timing: Timing

    def pace(self, default_delay: str) -> Pace | None:
        """Return how many pictures fill the length, if the length is to choose the stride."""
        return None if self.steps.every else self.timing.pace(values.duration(default_delay))


def resolve(command: str, raw: Mapping[str, Any]) -> Options:
    """Read and check a command's options, and fill in what each implies for the others."""
    given = _checked(command, raw)
    loop, plain = given.get("loop"), given.get("plain")
    if plain:
        given = {"margin": 0, "cells": "square", "caption": ""} | given
    if given.get("camera") == "follow":
        given = {"shrink": 1} | given
    implied: dict[str, Any] = {
        "last": given.get("frames", given.get("steps")),
        "cycle": loop == "cycle",
        "has_scale": "scale" in given,
        "theme_name": given.get("theme"),
        "delay": given.get("delay", given.get("fps")),
        "plays": loop if isinstance(loop, int) else None,
    }
    if given.get("color_by") == "value":
        implied["color_by"] = None
    if command == "day20":
        implied["shows_rings"] = _leaves_the_colors_to_us(given)
    if command == "frames" and "colors" in given and given["colors"].is_map and not plain:
        implied["theme_name"] = given.get("theme", DEFAULT_THEME)  # The map is not for the page.
    if isinstance(cells := given.get("cells"), dict):
        implied |= {"cell_styles": cells, "cells": "square"}
    if cells == "hex" or given.get("coords") == "axial":  # They are cut from square tiles.
        implied |= {"is_hex": True, "cells": cells if cells in _ON_HEXAGONS else "square"}
    if "chart" in given:
        is_list = isinstance(chart := given["chart"], tuple)
        implied |= {"chart": chart if is_list else (chart,) * bool(chart), "charts_lines": is_list}
    implied["bar_name"] = given.get("labels", {}).get(values.BAR, "")
    if given.get("no_caption"):
        implied["caption"] = ""
    if given.get("coords") == "xy":
        regions = given.keys() & {"viewport", "bounds", "outline"}
        implied |= {name: given[name].transposed for name in regions}
    if "length" in given:
        implied["default_hold"] = min(_DEFAULT_HOLD, given["length"] // 5)
    if plain or loop == "cycle":
        implied["default_hold"] = 0
    fields = given | implied
    groups: list[Any] = [Input, Steps, Framing, Look, Timing]
    return Options(
        *(group(**{n: fields[n] for n in group._fields if n in fields}) for group in groups)
    )


def restyled(raw: Mapping[str, Any], changes: Mapping[str, Any]) -> Options:
    """Return a recorder's options with changes to its look, which replace any that they exclude."""
    _check_they_are_known("look", changes)
    changes = {name: value for name, value in changes.items() if value is not None}
    pairs = [*_EXCLUSIVE, ("scale", "width")]
    excluded = {other for pair in pairs if changes.keys() & set(pair) for other in pair}
    return resolve("frames", {name: raw[name] for name in raw.keys() - excluded} | changes)


def _leaves_the_colors_to_us(given: Mapping[str, Any]) -> bool:
    """Return whether no option says what the colours of day 20's cells are to show."""
    is_asked = any(given.get(name) for name in ("color_by", "trail", "colors", "plain"))
    is_other_view = given.get("background", "true") != "true" or given.get("camera") == "follow"
    has_own_cells = given.get("cells") == "text" or isinstance(given.get("cells"), dict)
    return not (is_asked or is_other_view or has_own_cells)


def _check_they_are_known(command: str, raw: Mapping[str, Any]) -> None:
    known = declared(command)
    if unknown := sorted(raw.keys() - known.keys()):
        from difflib import get_close_matches

        alike = get_close_matches(unknown[0], known, 1, cutoff=0.75)
        advice = f"; did you mean {alike[0]!r}?" if alike else f", only {', '.join(known)}"
        raise Error(f"there is no option {unknown[0]!r} here{advice}")


def _checked(command: str, raw: Mapping[str, Any]) -> dict[str, Any]:
    _check_they_are_known(command, raw)
    known = declared(command)
    given = {
        name: values.read_option(name, known[name].read, value)
        for name, value in raw.items()
        if value is not None
    }
    for name, other in _EXCLUSIVE:
        if given.get(name) and given.get(other):
            raise Error(f"{option(name)} and {option(other)} cannot be used together")
    if {"length", "every"} <= given.keys() and given.keys() & {"delay", "fps"}:
        raise Error(f"{option('every')} and a delay leave {option('length')} nothing to choose")
    if given.get("digits") and given.get("cells") == "text":
        raise Error(f"{option('cells', 'text')} already writes the values; drop {option('digits')}")
    if "window" in given and given.get("camera") != "follow":
        raise Error(f"{option('window')} does nothing without {option('camera', 'follow')}")
    if "columns" in given and not given.get("batch"):
        raise Error(f"{option('columns')} does nothing without several inputs or {option('batch')}")
    if given.get("camera") and command == "day11":
        raise Error(f"{option('camera')}: the octopuses fill their grid, and neither grow nor move")
    if given.get("clip") and "range" not in given:
        raise Error(f"{option('clip')} does nothing without {option('range')}")
    if given.get("hold", 0) >= given.get("length", math.inf):
        raise Error(f"{option('length')} includes {option('hold')}, so it must be longer")
    if given.get("loop") == "cycle" and command != "day11":
        raise Error(f"{option('loop')}: only day11 has a cycle; use forever or a number of plays")
    if "colors" in given and not given["colors"].listed and command != "frames":
        raise Error(
            f"{option('colors')}: list them from the background to lit or flash, without keys"
        )
    return given
