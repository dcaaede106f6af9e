"""Options as the stages get them: read, checked against each other, and grouped."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..base.errors import Error, option
from ..model.colour import Colour
from ..model.grid import Box
from ..model.schedule import Schedule
from ..model.themes import DEFAULT_THEME, PLAIN, THEMES, Theme, ink_for, own_theme
from . import values
from .keywords import declared

_DEFAULT_HOLD = 2 * values.SECOND
_EXCLUSIVE = {
    "delay": ("fps",),
    "length": ("every",),
    "width": ("scale",),
    "batch": ("bounds", "marks", "random"),
    "steps": ("max_steps",),
    "theme": ("colors",),
    "no_caption": ("caption",),
    "plain": ("theme", "colors", "cells", "digits", "caption", "margin", "font"),
}

# In these groups, None leaves the choice to the scene.


class Input(NamedTuple):
    """What is simulated, where, and how its values are read."""

    random: tuple[int, int] | None = None
    seed: int | None = None
    rule: object = None
    format: str | None = None
    range: tuple[float, float] | Literal["auto"] | None = None
    clip: bool = False
    xy: bool = False
    batch: bool = False
    channels: str = "last"
    backend: str = "auto"
    device: str | None = None


class Steps(NamedTuple):
    start: int | None = None
    last: int | None = None
    every: int = 1
    waves: bool = False
    cycle: bool = False
    max_steps: int | None = None

    def schedule(self, last: int) -> Schedule:
        first = self.start or 0
        if first > last:
            raise Error(f"{option('start', first)} is after the last step, {last}")
        return Schedule(first, last, self.every)


class Framing(NamedTuple):
    viewport: Box | None = None
    bounds: Box | None = None
    shrink: int | None = None
    blocks: str = "mean"
    background: str = "true"
    has_scale: bool = False
    camera: str | None = None
    window: tuple[int, int] | None = None


class Look(NamedTuple):
    theme: Theme
    colors: values.Colours | None = None
    plain: bool = False
    scale: int | None = None
    width: int | None = None  # The most pixels across. With it, a scale too is only the most.
    is_even: bool = False  # Whether the width must be met at an even scale.
    margin: int | None = None
    cells: str | None = None
    digits: bool = False
    caption: str | None = None  # Empty for none.
    font: Path | None = None  # None for ours.
    title: str = ""
    legend: bool = False
    chart: str | None = None
    chart_span: tuple[float, float] = (0, 0)  # Its scale holds at least this.
    outline: Box | None = None
    marks: Mapping[str, tuple[str, Colour | None]] = {}
    camera: str | None = None
    columns: int | None = None

    @property
    def lettered_by(self) -> str | None:
        """The option that writes in the cells, as a message names it."""
        if self.cells == "text":
            return option("cells", "text")
        return option("digits") if self.digits else None


class Past(NamedTuple):
    """What is shown of earlier steps."""

    color_by: str | None = None
    trail: int = 0

    @property
    def is_shown(self) -> bool:
        return bool(self.color_by or self.trail)


class Pace(NamedTuple):
    """How many pictures fill a length."""

    gaps: int  # One fewer than the pictures.
    has_delay: bool  # If not, the delay will stretch to make the length exact.

    def stride(self, steps: float, odd: bool = False) -> int:
        """The best for so many steps after the first."""
        ideal = max(1, steps / self.gaps)
        below = int(ideal) - 1 if odd and int(ideal) % 2 == 0 else int(ideal)
        above = below + (2 if odd else 1)
        is_nearer_below = ideal == below or (self.has_delay and ideal**2 < below * above)
        return below if is_nearer_below else above


class Timing(NamedTuple):
    """In nanoseconds."""

    delay: int | None = None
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
        """With the delay at which so many pictures fill the length, unless one was chosen."""
        if self.length is None or self.delay:
            return self
        delay = (self.length - self._held) // max(1, pictures - 1)
        if not self.hold:  # The last picture shows for at least as long as the others.
            delay = min(delay, self.length // pictures) if pictures > 1 else self.length
        delay = min(max(delay, values.SHORTEST_IN_A_GIF), values.LONGEST_IN_A_GIF)
        return self._replace(delay=delay)


class Options(NamedTuple):
    input: Input
    steps: Steps
    framing: Framing
    look: Look
    timing: Timing
    past: Past


def resolve(command: str, raw: Mapping[str, Any]) -> Options:
    given = _checked(command, raw)
    loop, plain = given.get("loop"), given.get("plain")
    implied: dict[str, Any] = {
        "last": given.get("frames", given.get("steps")),
        "cycle": loop == "cycle",
        "has_scale": "scale" in given,
        "theme": _theme(given),
        "delay": given.get("delay", given.get("fps")),
        "plays": loop if isinstance(loop, int) else None,
    }
    if plain:
        implied |= {"margin": 0, "cells": "square"}
    if plain or given.get("no_caption"):
        implied["caption"] = ""
    if given.get("coords") == "xy":
        implied |= {
            name: given[name].transposed
            for name in ("viewport", "bounds", "outline")
            if name in given
        }
        implied["xy"] = True
    if given.get("camera") == "follow":
        implied["shrink"] = 1
    if "length" in given:
        implied["default_hold"] = min(_DEFAULT_HOLD, given["length"] // 5)
    if plain or loop == "cycle":
        implied["default_hold"] = 0
    fields = given | implied
    groups: list[Any] = [Input, Steps, Framing, Look, Timing, Past]
    return Options(
        *(group(**{n: fields[n] for n in group._fields if n in fields}) for group in groups)
    )


def _checked(command: str, raw: Mapping[str, Any]) -> dict[str, Any]:
    known = declared(command)
    if unknown := sorted(raw.keys() - known.keys()):
        from difflib import get_close_matches

        alike = get_close_matches(unknown[0], known, 1, cutoff=0.75)
        advice = f"; did you mean {alike[0]!r}?" if alike else f", only {', '.join(known)}"
        raise Error(f"there is no option {unknown[0]!r} here{advice}")
    given = {
        name: values.read_option(name, known[name].read, value)
        for name, value in raw.items()
        if value is not None
    }
    for name, others in _EXCLUSIVE.items():
        for other in others:
            if given.get(name) and given.get(other):
                raise Error(f"{option(name)} and {option(other)} cannot be used together")
    if given.get("digits") and given.get("cells") == "text":
        raise Error(f"{option('cells', 'text')} already writes the values; drop {option('digits')}")
    if "window" in given and given.get("camera") != "follow":
        raise Error(f"{option('window')} does nothing without {option('camera', 'follow')}")
    if "columns" in given and not given.get("batch"):
        raise Error(f"{option('columns')} does nothing without several inputs or {option('batch')}")
    if given.get("camera") == "follow" and given.get("shrink", 1) > 1:
        raise Error(f"{option('camera', 'follow')} shows single cells; drop {option('shrink')}")
    if given.get("camera") and command == "day11":
        raise Error(f"{option('camera')}: the octopuses fill their grid, and neither grow nor move")
    if given.get("batch") and command == "frames" and given.keys() & {"viewport", "camera"}:
        raise Error(f"{option('batch')} draws whole boards, with no viewport or camera")
    if given.get("clip") and "range" not in given:
        raise Error(f"{option('clip')} does nothing without {option('range')}")
    if given.get("hold", 0) >= given.get("length", math.inf):
        raise Error(f"{option('length')} includes {option('hold')}, so it must be longer")
    if given.get("loop") == "cycle" and command != "day11":
        raise Error(f"{option('loop')}: only day11 has a cycle; use forever or a number of plays")
    if "colors" in given and given["colors"].keyed and command != "frames":
        raise Error(
            f"{option('colors')}: list them from the background to lit or flash, without keys"
        )
    return given


def _theme(given: Mapping[str, Any]) -> Theme:
    if given.get("plain"):
        return PLAIN
    if "colors" in given and given["colors"].listed:
        theme, page = own_theme(given["colors"].listed), given["colors"].page
        return theme._replace(page=page, ink=ink_for(page)) if page else theme
    return THEMES[given.get("theme", DEFAULT_THEME)]
