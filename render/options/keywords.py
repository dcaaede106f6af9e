"""Every option, declared once for the command line, editors, type checkers and the manual."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypedDict, TypeVar, get_args

from ..base import limits
from ..base.files import PathLike
from ..color.themes import DARK_AND_LIGHT, THEMES
from ..solvers import backends
from . import marks, values

F = TypeVar("F", bound=Callable[..., Any])

CellShape: TypeAlias = Literal["square", "grid", "dot", "glow", "spark", "text", "hex"]
Background: TypeAlias = Literal["true", "soft", "calm"]
Blocks: TypeAlias = Literal["mean", "any"]
Camera: TypeAlias = Literal["fit", "follow"]
ColorBy: TypeAlias = Literal["value", "reach", "age"]
Time: TypeAlias = str | timedelta
Region: TypeAlias = Sequence[int] | str
Color: TypeAlias = str | Sequence[int]
MarkLook: TypeAlias = Any  # Text, a path, an image, an array or a `Mark`.

CELL_SHAPES: tuple[str, ...] = get_args(CellShape)
_BACKENDS = ("auto", *backends.BACKENDS)
_DARK, _LIGHT = zip(*DARK_AND_LIGHT, strict=True)
_REGION = "TOP,LEFT,HEIGHT,WIDTH"


def _read_cells(value: Any) -> object:
    is_shape = isinstance(value, str) and "=" not in value
    return values.one_of(CELL_SHAPES)(value) if is_shape else marks.cell_styles(value)


class Topic(StrEnum):
    """The headings of `--help` and of the manual's table, in their order."""

    INPUT = "input"
    OUTPUT = "output"
    STEPS = "which steps"
    TIMING = "timing"
    VIEW = "size and view"
    COLOR = "colours and cells"
    NOTES = "words and explanations"
    PANELS = "panels"
    POSTING = "for a post"
    BACKEND = "array library"


class Option(NamedTuple):
    topic: Topic
    read: Callable[[Any], Any]
    metavar: str | None  # None for a switch.
    summary: str


class _Random(TypedDict, total=False):
    random: Annotated[
        Sequence[int] | str | None,
        Option(Topic.INPUT, values.dimensions, "HxW", "a random input of that height and width"),
    ]
    seed: Annotated[
        int | None,
        Option(Topic.INPUT, values.whole(0, 2**64 - 1), "N", "which random input (default 0)"),
    ]


class _Rule(TypedDict, total=False):
    rule: Annotated[
        object,
        Option(
            Topic.INPUT,
            lambda rule: rule,
            "RULE",
            "instead of the input's: B3/S23, 23/3, Hensel, MAP... or 512 of # and .",
        ),
    ]


class _Search(TypedDict, total=False):
    max_steps: Annotated[
        int | None,
        Option(
            Topic.STEPS,
            values.whole(1, 10**12),
            "N",
            "how far to look for the synchronised step or a cycle"
            " (default 10,000 to draw and 1,000,000 to solve; fewer above 10,000 cells)",
        ),
    ]


class _Backend(TypedDict, total=False):
    backend: Annotated[
        str | None, Option(Topic.BACKEND, values.one_of(_BACKENDS), "NAME", ", ".join(_BACKENDS))
    ]
    device: Annotated[
        object, Option(Topic.BACKEND, str, "NAME", "such as cpu or cuda:0; see render backends")
    ]


class _Steps(TypedDict, total=False):
    frames: Annotated[
        int | None,
        Option(
            Topic.STEPS,
            values.whole(0, limits.STEPS),
            "N",
            "the last step; from step 0 that is N+1 pictures",
        ),
    ]
    start: Annotated[
        int | None,
        Option(
            Topic.STEPS, values.whole(0, limits.STEPS), "K", "the first step to draw (default 0)"
        ),
    ]
    every: Annotated[
        int | None,
        Option(
            Topic.STEPS, values.whole(1, limits.STEPS), "K", "draw every Kth step, and the last"
        ),
    ]


class _Viewport(TypedDict, total=False):
    viewport: Annotated[
        Region | None,
        Option(Topic.VIEW, values.box, _REGION, "crop to these cells; the input starts at 0,0"),
    ]


class _Shrink(TypedDict, total=False):
    shrink: Annotated[
        int | None,
        Option(
            Topic.VIEW,
            values.whole(1, 2**20),
            "K",
            "draw KxK cells as one: their mean, or rarest symbol (default: when too large)",
        ),
    ]


class _TwoStates(TypedDict, total=False):
    blocks: Annotated[
        Blocks | None,
        Option(
            Topic.VIEW,
            values.one_of(get_args(Blocks)),
            "SHADE",
            "when shrunk: mean (default), or any, which shows a lone cell at full strength",
        ),
    ]
    background: Annotated[
        Background | None,
        Option(
            Topic.COLOR,
            values.one_of(get_args(Background)),
            "VIEW",
            "true (default), calm (what differs from the background)"
            " or soft (calm, faintly blinking)",
        ),
    ]


class _Look(TypedDict, total=False):
    scale: Annotated[
        int | None,
        Option(
            Topic.VIEW, values.whole(1, limits.PICTURE_SIDE), "S", "pixels along the side of a cell"
        ),
    ]
    width: Annotated[
        int | None,
        Option(
            Topic.VIEW,
            values.whole(1, limits.PICTURE_SIDE),
            "PX",
            "use the largest scale at which the whole picture is no wider than this",
        ),
    ]
    margin: Annotated[
        int | None,
        Option(
            Topic.VIEW, values.whole(0, limits.PICTURE_SIDE), "CELLS", "background around the grid"
        ),
    ]
    theme: Annotated[
        str | None,
        Option(
            Topic.COLOR,
            values.one_of(THEMES),
            "NAME",
            f"for dark pages {', '.join(_DARK)}; for light ones {', '.join(_LIGHT)}",
        ),
    ]
    colors: Annotated[
        str | Iterable[Color] | Mapping[Any, Color] | Callable[[Any], Any] | None,
        Option(
            Topic.COLOR,
            values.colors,
            "LIST",
            "your own, from the background to lit or flash; a colour map such as viridis;"
            " or for your own steps, labels (a hue for each id) or one for each value:"
            " '#=gold,.=navy', in Python a dict",
        ),
    ]
    cells: Annotated[
        CellShape | Mapping[Any, MarkLook] | None,
        Option(
            Topic.COLOR,
            _read_cells,
            "SHAPE",
            ", ".join(CELL_SHAPES)
            + "; or a look for each value: '@=circle,#=wall.png', in Python a dict",
        ),
    ]
    digits: Annotated[
        bool | None, Option(Topic.COLOR, values.switch, None, "write each cell's value in it")
    ]
    caption: Annotated[
        str | Literal[False] | None,
        Option(
            Topic.NOTES,
            values.template,
            "TEMPLATE",
            "text under the picture, with {facts} in braces",
        ),
    ]
    font: Annotated[
        PathLike | None,
        Option(
            Topic.NOTES,
            values.font,
            "FONT",
            "sans, which is smooth; or a TrueType, OpenType or BDF file, for text in any script",
        ),
    ]
    no_caption: Annotated[
        bool | None, Option(Topic.NOTES, values.switch, None, "leave the caption out")
    ]
    plain: Annotated[
        bool | None,
        Option(
            Topic.COLOR,
            values.switch,
            None,
            "the bare data: flat greys, no caption, margin or hold",
        ),
    ]


class _Figure(TypedDict, total=False):
    title: Annotated[
        str | None, Option(Topic.NOTES, values.words, "TEXT", "a line above the picture")
    ]
    legend: Annotated[
        bool | None, Option(Topic.NOTES, values.switch, None, "say what the colours mean")
    ]
    chart: Annotated[
        str | Sequence[str] | None,
        Option(Topic.NOTES, values.facts, "FACTS", "chart one fact as bars, or several as lines"),
    ]
    labels: Annotated[
        str | Mapping[Any, str] | None,
        Option(
            Topic.NOTES,
            values.labels,
            "NAMES",
            "the colour bar's name, or names for values and marks: '#=wall', in Python a dict",
        ),
    ]
    axes: Annotated[
        bool | None, Option(Topic.NOTES, values.switch, None, "number the rows and columns")
    ]
    y_up: Annotated[bool | None, Option(Topic.VIEW, values.switch, None, "put row 0 at the bottom")]
    outline: Annotated[Region | None, Option(Topic.NOTES, values.box, _REGION, "frame these cells")]
    camera: Annotated[
        Camera | None,
        Option(
            Topic.VIEW,
            values.one_of(get_args(Camera)),
            "MOVE",
            "fit (start close, and draw back as it grows) or follow (keep a wanderer in view)",
        ),
    ]
    window: Annotated[
        Sequence[int] | str | None,
        Option(
            Topic.VIEW,
            values.dimensions,
            "HxW",
            "the cells that a following camera shows (default 36x48)",
        ),
    ]
    columns: Annotated[
        int | None,
        Option(
            Topic.PANELS, values.whole(1, limits.PANELS), "N", "how many panels are side by side"
        ),
    ]


class _Batch(TypedDict, total=False):
    batch: Annotated[
        bool | None,
        Option(
            Topic.PANELS, values.switch, None, "arrays have one more axis first, drawn as panels"
        ),
    ]


class _Past(TypedDict, total=False):
    color_by: Annotated[
        ColorBy | None,
        Option(
            Topic.COLOR,
            values.one_of(get_args(ColorBy)),
            "WHAT",
            "value (the default, except on day 20), reach (the step at which the pattern first"
            " came) or age (steps unchanged)",
        ),
    ]
    trail: Annotated[
        int | None,
        Option(Topic.COLOR, values.whole(1, limits.STEPS), "N", "fade what has gone over N steps"),
    ]


class _Timing(TypedDict, total=False):
    delay: Annotated[
        Time | None,
        Option(Topic.TIMING, values.delay, "TIME", "how long a picture shows, such as 200ms"),
    ]
    fps: Annotated[
        float | None,
        Option(Topic.TIMING, values.rate, "RATE", "pictures a second, instead of a delay"),
    ]
    length: Annotated[
        Time | None,
        Option(
            Topic.STEPS, values.length, "TIME", "skip as many steps as make one play last this long"
        ),
    ]
    hold: Annotated[
        Time | Literal[0] | None,
        Option(
            Topic.TIMING,
            values.duration_or_zero,
            "TIME",
            "how long the last shows (default 2s; 0: no longer)",
        ),
    ]
    loop: Annotated[
        int | Literal["forever", "cycle"] | None,
        Option(
            Topic.TIMING,
            values.loop,
            "PLAYS",
            "forever (default), a number of plays, or day 11's cycle",
        ),
    ]


class _Drawing(_Steps, _Viewport, _Look, _Past, _Figure, _Batch, _Timing, total=False):
    live: Annotated[
        bool | None,
        Option(
            Topic.STEPS, values.switch, None, "show the run as it goes, in a terminal or notebook"
        ),
    ]


class Day11Keywords(_Random, _Search, _Drawing, _Shrink, _Backend, total=False):
    waves: Annotated[
        bool | None, Option(Topic.STEPS, values.switch, None, "play each cascade wave by wave")
    ]


class Day20Keywords(_Random, _Rule, _Drawing, _Shrink, _TwoStates, _Backend): ...


class _Format(TypedDict, total=False):
    format: Annotated[
        Literal["rle", "cells", "lif", "grid"] | None,
        Option(
            Topic.INPUT, values.text, "NAME", "what the pattern's text is: rle, cells, lif or grid"
        ),
    ]


class LifeKeywords(_Format, _Rule, _Drawing, _Shrink, _TwoStates, _Backend): ...


class _Values(TypedDict, total=False):
    range: Annotated[
        Sequence[float] | str | None,
        Option(
            Topic.COLOR,
            values.interval,
            "LOW,HIGH",
            "spread the colours over these values; auto: over all that are drawn; robust: over"
            " all but the outliers",
        ),
    ]
    marks: Annotated[
        Mapping[str, MarkLook] | None,
        Option(
            Topic.COLOR,
            marks.mark_styles,
            "LOOKS",
            "for each of a Frame's marks: a look such as 'gold star', an image, or a Mark",
        ),
    ]
    glide: Annotated[
        int | None,
        Option(
            Topic.TIMING,
            values.whole(1, 50),
            "N",
            "in Python: draw N pictures for each step, in which marks move smoothly",
        ),
    ]
    clip: Annotated[
        bool | None,
        Option(
            Topic.COLOR, values.switch, None, "take a value outside the range for its nearer end"
        ),
    ]
    channels: Annotated[
        Literal["last", "first"] | None,
        Option(
            Topic.INPUT,
            values.one_of(["last", "first"]),
            "AXIS",
            "where an array of colours has them: last (default), or first as in PyTorch",
        ),
    ]


class LookKeywords(_Look, _Past, _Figure, _Values, _Timing): ...


PYTHON_ONLY = ("marks", "glide", "copy")  # These are for steps that are made in Python.
StepFormat: TypeAlias = Literal[
    "chars", "tsv", "semicolons", "csv", "spaces", "arrays", "json", "points"
]
STEP_FORMATS: tuple[str, ...] = get_args(StepFormat)


class AnimateKeywords(_Drawing, _Shrink, _Values, total=False):
    format: Annotated[
        StepFormat | None,
        Option(
            Topic.INPUT,
            values.one_of(STEP_FORMATS),
            "NAME",
            f"what the text in the files is: {', '.join(STEP_FORMATS)}",
        ),
    ]
    bounds: Annotated[
        Region | None,
        Option(Topic.VIEW, values.box, _REGION, "a fixed canvas, which every step must fit"),
    ]
    coords: Annotated[
        Literal["rc", "xy", "axial"] | None,
        Option(
            Topic.INPUT,
            values.one_of(["rc", "xy", "axial"]),
            "ORDER",
            "rc (default): points are row,column; xy: they are x,y, and regions X,Y,WIDTH,HEIGHT;"
            " axial: they are q,r or q,r,s, on hexagons",
        ),
    ]
    copy: Annotated[
        bool | None,
        Option(
            Topic.STEPS,
            values.switch,
            None,
            "False saves copying skipped steps, if the last does not change once it is added",
        ),
    ]


class StatesKeywords(_Random, _Rule, _Search, _Format, _Steps, _Backend): ...


class SolveKeywords(_Random, _Rule, _Search, _Backend, total=False):
    steps: Annotated[
        int | None,
        Option(
            Topic.STEPS,
            values.whole(0, 10**9),
            "N",
            "print only the lit pixels, or the flashes so far, after N steps",
        ),
    ]


KEYWORDS: dict[str, type] = {
    "day11": Day11Keywords,
    "day20": Day20Keywords,
    "life": LifeKeywords,
    "frames": AnimateKeywords,
    "look": LookKeywords,
    "solve": SolveKeywords,
    "states": StatesKeywords,
}


def declared(command: str) -> dict[str, Option]:
    return {name: hint.__metadata__[0] for name, hint in KEYWORDS[command].__annotations__.items()}


def by_topic(options: Mapping[str, Option]) -> Iterator[tuple[Topic, dict[str, Option]]]:
    for topic in Topic:
        if chosen := {name: option for name, option in options.items() if option.topic is topic}:
            yield topic, chosen


def listing_options(command: str) -> Callable[[F], F]:
    """Spells out a function's `**options` for `help` and for completion in notebooks."""

    def add(function: F) -> F:
        options, signature = declared(command), inspect.signature(function)
        lines = [inspect.getdoc(function) or "", "", "Options:"]
        for topic, chosen in by_topic(options):
            lines += [f"  {topic.capitalize()}"]
            for name, option in chosen.items():
                shape = f" ({_REGION.lower().replace(',', ', ')})" * (option.metavar == _REGION)
                lines += [f"    {name}: {option.summary}{shape}"]
        function.__doc__ = "\n".join(lines)
        *own, _ = signature.parameters.values()
        keywords = (
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in options
        )
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords])
        return function

    return add
