"""Day 20: an image that grows by a pixel at every step, so its canvas is known at the start."""

from collections.abc import Iterator

from ..base.boxes import Box, Cells
from ..base.errors import Error, option
from ..base.progress import progress
from ..data.framing import step_caption
from ..data.source import Defaults
from ..options.groups import Input, Options
from ..solvers import arrays, puzzle_input, random_input
from ..solvers import day20 as solver
from . import inputs
from .automaton import Automaton, lit, read_rule

DEFAULT_STEPS = 50
_STEPS_BETWEEN_REPORTS = 64


class Trench(Automaton):
    name = "day20"

    def __init__(self, source: object, options: Options) -> None:
        last = DEFAULT_STEPS if options.steps.last is None else options.steps.last
        rule, pixels = load(source, options.input, last)
        height, width = pixels.shape
        self.title = f"A {width} by {height} trench map being enhanced"
        whole = Box(0, 0, height, width).grown(last, last)
        super().__init__(rule, pixels, options.steps.schedule(last), whole, options.framing)

    @property
    def defaults(self) -> Defaults:
        caption = f"{step_caption(self.schedule.last)}  lit {{lit:<8}}"
        # At 200 ms a step, a blinking background stays under three flashes a second.
        return Defaults(width=800, delay="200ms", caption=caption, margin=self._margin)


def answers(source: object, options: Options) -> Iterator[tuple[str, int | str]]:
    labels = {step: f"part {part}" for part, step in enumerate(solver.PART_STEPS, start=1)}
    if options.steps.last is not None:
        labels = {options.steps.last: f"step {options.steps.last}"}
    last = max(labels)
    start = load(source, options.input, last)
    stops = sorted({*labels, *range(0, last, _STEPS_BETWEEN_REPORTS)})
    found = []
    with progress("solving", last, "step") as report:
        for step, image in zip(stops, solver.states(*start, stops), strict=True):
            report(step)
            if step in labels:
                found.append((labels[step], lit(image)))
    return iter(found)


def load(source: object, given: Input, last: int) -> tuple[Cells, arrays.Array]:
    """The rule, and the image on its backend."""

    def check_growth(height: int, width: int) -> None:
        inputs.check_board(height + 2 * last, width + 2 * last, f"after {last:,} steps ")

    pixels: arrays.Array
    if size := inputs.random_size(source, given):
        check_growth(*size)
        rule, pixels = random_input.day20(*size, given.seed or 0)
    elif inputs.is_array(source):
        if given.rule is None:
            raise Error(
                f"an array is only day 20's image; give its rule too, with {option('rule')}"
            )
        pixels = inputs.checked(source, 1, "the image", as_bits=True)
    else:
        rule, pixels = inputs.read(source, "day20.txt", puzzle_input.parse_day20)
    if given.rule is not None:
        rule = read_rule(given.rule)
    check_growth(*pixels.shape)
    return rule, inputs.placed(pixels, given, last)
