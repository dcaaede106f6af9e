"""Every option, declared once for the command line, the Python API and the manual."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Generic, Self, TypeVar, overload

from ..base import limits
from ..base.errors import Error, flag
from ..model.themes import DARK_AND_LIGHT, THEMES
from ..solvers import backends
from . import values

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

CELL_SHAPES = ("square", "grid", "dot", "glow")
BACKGROUNDS = ("true", "soft", "calm")
BACKENDS = ("auto", *backends.BACKENDS)
_DRAWING = "day11 day20 life frames"
_SIMULATING = "day11 day20 life solve"
_DARK, _LIGHT = zip(*DARK_AND_LIGHT, strict=True)
_EXCLUSIVE = {
    "delay": ("fps",),
    "steps": ("max_steps",),
    "theme": ("colors",),
    "no_caption": ("caption",),
    "plain": ("theme", "colors", "cells", "digits", "caption", "margin"),
}


class Option(Generic[T]):
    """An attribute of `Options`, which is None where the user left it to the scene."""

    def __init__(
        self, read: Callable[[Any], T], metavar: str | None, summary: str, only: str = _DRAWING
    ) -> None:
        self.read, self.metavar, self.summary, self.only = read, metavar, summary, only.split()

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, options: None, owner: type) -> Self: ...
    @overload
    def __get__(self, options: "Options", owner: type) -> T | None: ...
    def __get__(self, options: "Options | None", owner: type) -> Any:
        return self if options is None else options.given.get(self.name)


def read_option(name: str, read: Callable[[Any], T], value: Any) -> T:
    try:
        return read(value)
    except Error as error:
        raise Error(f"{flag(name)}: {error}") from None


class Options:
    random = Option(
        values.dimensions,
        "HxW",
        "a random input of that height and width",
        only="day11 day20 solve",
    )
    seed = Option(
        values.whole(0, 2**64 - 1), "N", "which random input (default 0)", only="day11 day20 solve"
    )
    rule = Option[object](
        lambda rule: rule,
        "RULE",
        "instead of the input's: B3/S23, 23/3, Hensel, MAP... or 512 of # and .",
        only="day20 life solve",
    )
    steps = Option(
        values.whole(0, 10**9),
        "N",
        "print only the lit pixels, or the flashes so far, after N steps",
        only="solve",
    )
    frames = Option(
        values.whole(0, limits.STEPS), "N", "the last step; from step 0 that is N+1 pictures"
    )
    start = Option(values.whole(0, limits.STEPS), "K", "the first step to draw (default 0)")
    every = Option(values.whole(1, limits.STEPS), "K", "draw every Kth step, and the last")
    max_steps = Option(
        values.whole(1, 10**12),
        "N",
        "how far to look for the synchronised step or a cycle"
        " (default 10,000 to draw and 1,000,000 to solve; fewer above 10,000 cells)",
        only="day11 solve",
    )
    waves = Option(values.switch, None, "play each cascade wave by wave", only="day11")
    background = Option(
        values.one_of(BACKGROUNDS),
        "VIEW",
        "true (default), calm (what differs from the background) or soft (calm, faintly blinking)",
        only="day20 life",
    )
    viewport = Option(
        values.box, "TOP,LEFT,HEIGHT,WIDTH", "crop to these cells; the input starts at 0,0"
    )
    bounds = Option(
        values.box,
        "TOP,LEFT,HEIGHT,WIDTH",
        "a fixed canvas, which every step must fit",
        only="frames",
    )
    shrink = Option(
        values.whole(1, 2**20),
        "K",
        "draw KxK cells as one, shaded by density (default: when too large)",
        only="day11 day20 life",
    )
    scale = Option(values.whole(1, limits.PICTURE_SIDE), "S", "pixels along the side of a cell")
    margin = Option(values.whole(0, limits.PICTURE_SIDE), "CELLS", "background around the grid")
    theme = Option(
        values.one_of(THEMES),
        "NAME",
        f"for dark pages {', '.join(_DARK)}; for light ones {', '.join(_LIGHT)}",
    )
    colors = Option(
        values.colours,
        "LIST",
        "your own, from the background to lit or flash; a colour map such as viridis;"
        " or for frames, one for each value: '#=gold,.=navy'",
    )
    range = Option(
        values.interval,
        "LOW,HIGH",
        "spread the colours over these values; floats need it",
        only="frames",
    )
    cells = Option(
        values.one_of(CELL_SHAPES),
        "SHAPE",
        ", ".join(CELL_SHAPES) + "; square makes the smallest files",
    )
    digits = Option(values.switch, None, "write each cell's value in it")
    caption = Option(values.template, "TEMPLATE", "text under the picture, with {facts} in braces")
    no_caption = Option(values.switch, None, "leave the caption out")
    plain = Option(values.switch, None, "the bare data: flat greys, no caption, margin or hold")
    delay = Option(values.duration, "TIME", "how long a picture shows, such as 200ms")
    fps = Option(values.rate, "RATE", "pictures a second, instead of a delay")
    hold = Option(
        values.duration_or_zero, "TIME", "how long the last shows (default 2s; 0: no longer)"
    )
    loop = Option(values.loop, "PLAYS", "forever (default), a number of plays, or day 11's cycle")
    backend = Option(values.one_of(BACKENDS), "NAME", ", ".join(BACKENDS), only=_SIMULATING)
    device = Option(str, "NAME", "such as cpu or cuda:0; see render backends", only=_SIMULATING)

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.given = given

    @classmethod
    def declared(cls, command: str) -> dict[str, Option[Any]]:
        return {
            name: option
            for name, option in vars(cls).items()
            if isinstance(option, Option) and command in option.only
        }

    @classmethod
    def read(cls, command: str, raw: Mapping[str, Any]) -> Self:
        declared = cls.declared(command)
        if unknown := sorted(raw.keys() - declared.keys()):
            raise Error(f"there is no option {unknown[0]!r} here, only {', '.join(declared)}")
        given = {
            name: read_option(name, declared[name].read, value)
            for name, value in raw.items()
            if value is not None
        }
        for name, others in _EXCLUSIVE.items():
            for other in others:
                if given.get(name) and given.get(other):
                    raise Error(f"{flag(name)} and {flag(other)} cannot be used together")
        if given.get("loop") == "cycle" and command != "day11":
            raise Error("--loop: only day11 has a cycle; use forever or a number of plays")
        if "colors" in given and given["colors"].keyed and command != "frames":
            raise Error("--colors: list them from the background to lit or flash, without keys")
        return cls(given)

    def but(self, **changes: Any) -> Self:
        return type(self)({**self.given, **changes})


def listing_options(command: str) -> Callable[[F], F]:
    """Adds that command's options to a function's docstring."""

    def add(function: F) -> F:
        lines = (
            f"  {name}: {option.summary}" for name, option in Options.declared(command).items()
        )
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Options:", *lines])
        return function

    return add
