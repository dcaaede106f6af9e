"""The public verbs. Each reads its options, measures a scene and gives it a pipeline."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, Unpack

from .animation import Animation, animation_of, check_panel_count, side_by_side
from .base.computing import computing
from .base.errors import Error, option
from .base.files import PathLike
from .model.frame import Frame
from .model.scene import Scene
from .options import keywords, values
from .options.groups import Options, resolve
from .options.keywords import listing_options
from .options.values import read_option

PUZZLES = {"day11": "octopuses", "day20": "trench"}


@listing_options("day11")
def day11(input: object = None, **options: Unpack[keywords.Day11Keywords]) -> Animation:
    """The octopuses' flashes, until all flash at once.

    `input` is a path, the puzzle's text, or an array of any backend; the default is a sample.

    >>> len(day11([[7, 7], [7, 7]]))
    4
    """
    from .scenes.octopuses import Octopuses

    return _simulated(Octopuses, input, resolve("day11", options))


@listing_options("day20")
def day20(input: object = None, **options: Unpack[keywords.Day20Keywords]) -> Animation:
    """The trench map, growing and blinking.

    `input` is a path, the puzzle's text, or an array of any backend with `rule`; the default
    is a sample.

    >>> day20(frames=10, plain=True, scale=2).size
    (70, 70)
    """
    from .scenes.trench import Trench

    return _simulated(Trench, input, resolve("day20", options))


@listing_options("life")
def life(input: object = None, **options: Unpack[keywords.LifeKeywords]) -> Animation:
    """A pattern under Conway's Life, or under any two-state rule on a 3x3 neighbourhood.

    `input` is the path or text of a pattern, or an array of any backend; the default is
    Bill Gosper's glider gun.

    >>> life("bo$2bo$3o!", frames=4, plain=True, scale=1).size
    (4, 4)
    """
    from .scenes.life_like import Life

    return _simulated(Life, input, resolve("life", options))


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
        scene = read_all(steps, chosen)
        return animation_of(scene, chosen, scene.boards)


def panels(
    animations: Iterable[Animation],
    *,
    labels: Iterable[str] | None = None,
    columns: int | None = None,
    title: str | None = None,
    width: int | None = None,
    font: PathLike | None = None,
) -> Animation:
    """Animations side by side, picture for picture. A shorter one holds its last.

    Those without a `scale` of their own are made smaller if they need to be. `font` is for the
    labels and the title.

    >>> len(panels([life(frames=3), life(frames=9)], labels=["short", "long"]))
    10
    """
    chosen = read_option("animations", values.listed, animations)
    check_panel_count(len(chosen))
    if isinstance(labels, str):
        raise Error("labels: expected one for each animation, in a list")
    names = [read_option("labels", values.words, label) for label in labels or [""] * len(chosen)]
    if len(names) != len(chosen):
        raise Error(f"there are {len(names)} labels for {len(chosen)} animations")
    whole = {"title": title, "font": font, "columns": columns, "width": width}
    own = resolve("life", {**whole, "batch": True}).look
    return side_by_side(chosen, names, own.columns, own)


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


def _simulated(
    kind: Callable[[object, Options], Scene], source: object, options: Options
) -> Animation:
    with computing():
        if not options.input.batch:
            return animation_of(kind(source, options), options)
        from .scenes.sources import boards_of

        boards = boards_of(source)
        check_panel_count(len(boards))
        each = options._replace(look=options.look._replace(title=""))
        animations = [animation_of(kind(board, each), each) for board in boards]
    labels = list(map(str, range(len(boards))))
    own = options.look._replace(caption="", legend=False, chart=None)
    return side_by_side(animations, labels, own.columns, own)


def _check_they_apply(raw: Mapping[str, Any], command: str) -> None:
    for name in sorted(raw.keys() - keywords.declared(command).keys() - {"steps"}):
        if raw[name] is not None:
            raise Error(f"{option(name)} does not apply to {command}")
