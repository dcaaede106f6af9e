"""The public verbs. Each reads its options, makes a source and lays out its figure."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, Unpack

from .animation import Animation, animation_of, check_panel_count, side_by_side
from .base.computing import computes, computing
from .base.errors import Error, option
from .base.file_names import paths_or_steps
from .base.files import PathLike
from .base.limits import SAFE_MILLISECONDS
from .data.frame import Frame
from .data.source import Source
from .options import keywords, values
from .options.groups import Options, resolve
from .options.keywords import listing_options
from .options.values import read_option
from .publish.safety import can_slow, flashes

PUZZLES = {"day11": "octopuses", "day20": "trench"}


@listing_options("day11")
def day11(input: object = None, **options: Unpack[keywords.Day11Keywords]) -> Animation:
    """Draw the octopuses of Advent of Code 2021, day 11, until they all flash at once.

    Parameters
    ----------
    input : path, str or array, optional
        The octopuses' energies, from 0 to 9: a file, the puzzle's text, or a 2-D array from NumPy,
        PyTorch, JAX or CuPy. The default is a built-in sample.
    **options
        How to draw it. They are listed below.

    Returns
    -------
    Animation
        Call its `save` method to write a file.

    Examples
    --------
    These four flash at step 3, so there are pictures of steps 0 to 3.

    >>> import render
    >>> render.day11([[7, 7], [7, 7]]).save("octopuses.gif").pictures
    4
    """
    from .simulations.octopuses import Octopuses

    return _simulated(Octopuses, input, resolve("day11", options))


@listing_options("day20")
def day20(input: object = None, **options: Unpack[keywords.Day20Keywords]) -> Animation:
    """Draw the trench map of Advent of Code 2021, day 20, as it grows and blinks.

    Parameters
    ----------
    input : path, str or array, optional
        A file or the puzzle's text, which holds a rule and an image. It may also be just the image,
        as a 2-D array from NumPy, PyTorch, JAX or CuPy, if you give `rule`. The default is a
        built-in sample.
    **options
        How to draw it. They are listed below.

    Returns
    -------
    Animation
        Call its `save` method to write a file.

    Examples
    --------
    The sample is 15 cells wide, and each step adds a cell on every side.

    >>> import render
    >>> render.day20(frames=10, plain=True, scale=2).size
    (70, 70)
    """
    from .simulations.trench import Trench

    return _simulated(Trench, input, resolve("day20", options))


@listing_options("life")
def life(input: object = None, **options: Unpack[keywords.LifeKeywords]) -> Animation:
    """Draw a pattern under Conway's Life, or under any two-state rule on a 3x3 neighbourhood.

    Parameters
    ----------
    input : path, str or array, optional
        A pattern file, the text of one, or a 2-D array from NumPy, PyTorch, JAX or CuPy. The
        default is Bill Gosper's glider gun.
    **options
        How to draw it. They are listed below.

    Returns
    -------
    Animation
        Call its `save` method to write a file.

    Examples
    --------
    A glider is 3 cells wide, and moves one cell down and across in four steps.

    >>> import render
    >>> render.life("bo$2bo$3o!", frames=4, plain=True, scale=1).size
    (4, 4)
    """
    from .simulations.life import Life

    return _simulated(Life, input, resolve("life", options))


@listing_options("frames")
def animate(
    steps: Iterable[object] | PathLike, **options: Unpack[keywords.AnimateKeywords]
) -> Animation:
    """Draw your own simulation from a list or a generator of its steps.

    The steps are read once, during this call. If they never end, set `frames` to the last that you
    want. To draw from an ordinary loop instead, use a `Recorder`.

    Parameters
    ----------
    steps : iterable or path
        A file or a folder that holds the steps, a list of files, or the steps themselves, which are
        the state of the grid at each step. A step may be:

        - a 2-D array from NumPy, PyTorch, JAX or CuPy;
        - a list of lists, a list of strings, or a string with a line for each row;
        - a set of (row, column), or a dict from (row, column) to values;
        - a Pillow image, or an array of RGB or RGBA colours;
        - a `Frame` around any of these.
    **options
        How to draw it. They are listed below.

    Returns
    -------
    Animation
        Call its `save` method to write a file.

    Examples
    --------
    The picture is just large enough for every step. Here that is 3 cells by 2.

    >>> import render
    >>> steps = [{(0, 0)}, {(-1, 2)}]
    >>> render.animate(steps, colors=["black", "gold"], scale=10).size
    (30, 20)
    """
    from .recorder import record_all

    paths, steps = paths_or_steps(steps)
    if paths:
        from .runs import animate_files

        return animate_files(paths, options)
    return record_all(steps, options).animation()


def panels(
    animations: Iterable[Animation],
    *,
    labels: Iterable[str] | None = None,
    columns: int | None = None,
    title: str | None = None,
    width: int | None = None,
    font: PathLike | None = None,
) -> Animation:
    """Put several animations side by side, as one.

    They advance together, picture for picture, and one that ends early keeps showing its last.
    Those without a `scale` of their own are made smaller if they need to be.

    Parameters
    ----------
    animations : iterable of Animation
        The animations in reading order, with up to 64 grids in all. One may itself have panels.
    labels : iterable of str, optional
        A label for each of them.
    columns : int, optional
        How many go in a row. By default up to three share one row, and more form a square.
    title : str, optional
        A line above the whole picture.
    width : int, optional
        The widest that the whole picture may be, in pixels. Panels without a `scale` of their own
        get the largest that fits, and there are fewer in a row if need be.
    font : path, optional
        The font of the labels and the title: "sans", or a TrueType, OpenType or BDF file.

    Returns
    -------
    Animation
        Call its `save` method to write a file.

    Examples
    --------
    >>> import render
    >>> short, long = render.life(frames=3), render.life(frames=9)
    >>> len(render.panels([short, long], labels=["short", "long"]))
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
    return side_by_side(chosen, names, own)


@listing_options("states")
def states(
    name: str, input: object = None, **options: Unpack[keywords.StatesKeywords]
) -> Iterator[Frame]:
    """Run a built-in simulation and get its steps as arrays, to study them or draw them your way.

    Parameters
    ----------
    name : {"day11", "day20", "life"}
        Which simulation to run.
    input : path, str or array, optional
        Where it starts, as for the function of that name. The default is a built-in sample.
    **options
        These choose the input and the steps. They are listed below.

    Returns
    -------
    iterator of Frame
        Each has a NumPy array of its own in `cells`. Day 11's cells are energies, so 0 where an
        octopus has just flashed. The others' cells are 0 and 1.

    Examples
    --------
    >>> import render
    >>> first, second = render.states("day11", [[1, 9], [0, 0]], frames=1)
    >>> second.cells.tolist()
    [[3, 0], [2, 2]]
    >>> second.facts["flashes"]
    1
    """
    from .simulations.states import STATES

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
    """Work out the answers to one of the two puzzles, without drawing anything.

    Parameters
    ----------
    day : {"day11", "day20"}
        Which puzzle to solve.
    input : path, str or array, optional
        The puzzle's input, as for the function of that name. The default is a built-in sample.
    **options
        These choose the input and how far to run. They are listed below.

    Returns
    -------
    dict
        The answers under "part 1" and "part 2", or with `steps=N` the one under "step N". Where
        there is no number to give, the answer is text that starts with "infinite", "never" or
        "unknown".

    Examples
    --------
    >>> import render
    >>> render.solve("day11", [[7, 7], [7, 7]])
    {'part 1': 40, 'part 2': 3}
    """
    return dict(answers(day, input, options))


@computes
def answers(day: str, source: object, raw: Mapping[str, Any]) -> Iterator[tuple[str, int | str]]:
    """Yield each of a puzzle's answers as soon as it is known."""
    if day not in PUZZLES:
        raise Error(f"expected {' or '.join(PUZZLES)}, not {day!r}")
    chosen = resolve("solve", raw)
    _check_they_apply(raw, day)
    yield from import_module(f".simulations.{PUZZLES[day]}", __package__).answers(source, chosen)


def _simulated(
    kind: Callable[[object, Options], Source], source: object, options: Options
) -> Animation:
    with computing():
        if not options.input.batch:
            return _paced(kind(source, options), options)
        from .simulations.inputs import boards_of

        boards = boards_of(source)
        check_panel_count(len(boards))
        each = options._replace(look=options.look._replace(title=""))
        animations = [_paced(kind(board, each), each) for board in boards]
    labels = list(map(str, range(len(boards))))
    own = options.look.without_chart()._replace(caption="", legend=False)
    return side_by_side(animations, labels, own)


def _paced(source: Source, options: Options) -> Animation:
    """Return a simulation's animation, with as many steps skipped as its length calls for."""
    if not (pace := options.pace(source.defaults.delay)):
        return animation_of(source, options)
    animation = animation_of(source.paced(pace), options)
    if can_slow(animation._figure) and flashes(animation._figure):
        safe_pace = options.pace(f"{SAFE_MILLISECONDS}ms")
        return animation_of(source.paced(safe_pace or pace), options)
    return animation


def _check_they_apply(raw: Mapping[str, Any], command: str) -> None:
    for name in sorted(raw.keys() - keywords.declared(command).keys() - {"steps"}):
        if raw[name] is not None:
            raise Error(f"{option(name)} does not apply to {command}")
