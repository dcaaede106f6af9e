"""The puzzles' answers."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from ..base.computing import computing
from ..base.errors import Error, flag
from ..options.declared import Options, listing_options

SCENES = {"day11": "octopuses", "day20": "trench"}
_ONLY_FOR = {"max_steps": "day11", "rule": "day20"}


@listing_options("solve")
def solve(day: str, input: object = None, **options: Any) -> dict[str, int | str]:
    """The answers to "day11" or "day20", for an input as `render.day11` or `render.day20` takes it.

    An answer that is no number is text that starts with "infinite", "never" or "unknown".

    >>> solve("day11", "77\\n77")
    {'part 1': 40, 'part 2': 3}
    """
    return dict(answers(day, input, options))


def answers(day: str, source: object, raw: Mapping[str, Any]) -> Iterator[tuple[str, int | str]]:
    if day not in SCENES:
        raise Error(f"expected {' or '.join(SCENES)}, not {day!r}")
    options = Options.read("solve", raw)
    for name, only in _ONLY_FOR.items():
        if name in options.given and day != only:
            raise Error(f"{flag(name)} does not apply to {day}")
    with computing():
        yield from import_module(f".{SCENES[day]}", __package__).answers(source, options)
