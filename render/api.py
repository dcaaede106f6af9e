"""The public verbs. Each reads its options, measures a scene and gives it a pipeline."""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, Unpack

from .animation import Animation, animation_of
from .base.computing import computing
from .base.errors import Error, option
from .model.frame import Frame
from .options import keywords
from .options.groups import resolve
from .options.keywords import listing_options

PUZZLES = {"day11": "octopuses", "day20": "trench"}


@listing_options("day11")
def day11(input: object = None, **options: Unpack[keywords.Day11Keywords]) -> Animation:
    """The octopuses' flashes, until all flash at once.

    `input` is a path, the puzzle's text, or an array of any backend; the default is a sample.

    >>> len(day11([[7, 7], [7, 7]]))
    4
    """
    from .scenes.octopuses import Octopuses

    chosen = resolve("day11", options)
    with computing():
        return animation_of(Octopuses(input, chosen), chosen)


@listing_options("day20")
def day20(input: object = None, **options: Unpack[keywords.Day20Keywords]) -> Animation:
    """The trench map, growing and blinking.

    `input` is a path, the puzzle's text, or an array of any backend with `rule`; the default
    is a sample.

    >>> day20(frames=10, plain=True, scale=2).size
    (70, 70)
    """
    from .scenes.trench import Trench

    chosen = resolve("day20", options)
    with computing():
        return animation_of(Trench(input, chosen), chosen)


@listing_options("life")
def life(input: object = None, **options: Unpack[keywords.LifeKeywords]) -> Animation:
    """A pattern under Conway's Life, or under any two-state rule on a 3x3 neighbourhood.

    `input` is the path or text of a pattern, or an array of any backend; the default is
    Bill Gosper's glider gun.

    >>> life("bo$2bo$3o!", frames=4, plain=True, scale=1).size
    (4, 4)
    """
    from .scenes.life_like import Life

    chosen = resolve("life", options)
    with computing():
        return animation_of(Life(input, chosen), chosen)


@listing_options("frames")
def animate(steps: Iterable[object], **options: Unpack[keywords.AnimateKeywords]) -> Animation:
    """An animation of your own steps, which are read once, now.

    A step is a 2-D array of any backend, an array or Pillow image of colours, a list of lists or
    of strings, a multi-line string, a set of (row, column), a dict from those to values, or a
    `Frame` around any of these.

    >>> animate([{(0, 0)}, {(-1, 2)}], colors=["black", "gold"], scale=10).size
    (30, 20)
    """
    from .scenes.own.choosing import read_all

    chosen = resolve("frames", options)
    with computing():
        return animation_of(read_all(steps, chosen), chosen)


@listing_options("states")
def states(
    name: str, input: object = None, **options: Unpack[keywords.StatesKeywords]
) -> Iterator[Frame]:
    """The steps of "day11", "day20" or "life", each as a `Frame` around its own NumPy array.

    `input` and the options are those of the function of that name.

    >>> first, second = states("day11", "19\\n00", frames=1)
    >>> second.cells.tolist(), second.facts["flashes"]
    ([[3, 0], [2, 2]], 1)
    """
    from .scenes.states import STATES

    if name not in STATES:
        raise Error(f"expected one of {', '.join(STATES)}; not {name!r}")
    chosen = resolve("states", options)
    _check_they_apply(options, name)
    with computing():
        return STATES[name](input, chosen)


@listing_options("solve")
def solve(
    day: str, input: object = None, **options: Unpack[keywords.SolveKeywords]
) -> dict[str, int | str]:
    """The answers to "day11" or "day20", for an input as `render.day11` or `render.day20` takes it.

    An answer that is no number is text that starts with "infinite", "never" or "unknown".

    >>> solve("day11", "77\\n77")
    {'part 1': 40, 'part 2': 3}
    """
    return dict(answers(day, input, options))


def answers(day: str, source: object, raw: Mapping[str, Any]) -> Iterator[tuple[str, int | str]]:
    """Each as soon as it is known."""
    if day not in PUZZLES:
        raise Error(f"expected {' or '.join(PUZZLES)}, not {day!r}")
    chosen = resolve("solve", raw)
    _check_they_apply(raw, day)
    with computing():
        yield from import_module(f".scenes.{PUZZLES[day]}", __package__).answers(source, chosen)


def _check_they_apply(raw: Mapping[str, Any], command: str) -> None:
    for name in sorted(raw.keys() - keywords.declared(command).keys() - {"steps"}):
        if raw[name] is not None:
            raise Error(f"{option(name)} does not apply to {command}")
