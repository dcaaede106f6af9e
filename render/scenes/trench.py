"""Day 20: an image that grows by a pixel at every step, so its canvas is known at the start."""

from collections.abc import Iterator
from typing import Any

from ..animation import Animation
from ..base.computing import computing
from ..base.errors import Error
from ..base.progress import progress
from ..model.scene import Box, Scene, Style
from ..options.declared import Options, listing_options
from ..pipeline import Reel
from ..solvers import day20 as solver
from ..solvers import puzzle_input, random_input
from . import sources
from .automaton import Automaton, lit, read_rule
from .framing import drawn_steps

_DEFAULT_STEPS = 50
_STEPS_BETWEEN_REPORTS = 64
# At 200 ms a step, a blinking background stays under three flashes a second.
_STYLE = Style(width=800, delay="200ms", caption="lit {lit:<8}", margin=2)


@listing_options("day20")
def day20(input: object = None, **options: Any) -> Animation:
    """The trench map, growing and blinking.

    `input` is a path, the puzzle's text, or an array of any backend with `rule`; the default
    is a sample.

    >>> day20(frames=10, plain=True, scale=2).size
    (70, 70)
    """
    chosen = Options.read("day20", options)
    last = _DEFAULT_STEPS if chosen.frames is None else chosen.frames
    with computing():
        automaton = _load(input, chosen, last)
    height, width = automaton.pixels.shape

    def stage(options: Options) -> Scene:
        subject = f"A {width} by {height} trench map being enhanced"
        whole = Box(0, 0, height, width).grown(last, last)
        return automaton.scene("day20", subject, drawn_steps(options, last), whole, _STYLE, options)

    return Animation(Reel(stage, chosen))


def answers(source: object, options: Options) -> Iterator[tuple[str, int | str]]:
    labels = {step: f"part {part}" for part, step in enumerate(solver.PART_STEPS, start=1)}
    if options.steps is not None:
        labels = {options.steps: f"step {options.steps}"}
    last = max(labels)
    stops = sorted({*labels, *range(0, last, _STEPS_BETWEEN_REPORTS)})
    images = _load(source, options, last).images(stops)
    with progress("solving", last, "step") as report:
        found = []
        for step, image in zip(stops, images, strict=True):
            report(step)
            found += [(labels[step], lit(image))] if step in labels else []
    return iter(found)


def _load(source: object, options: Options, last: int) -> Automaton:
    def check_growth(height: int, width: int) -> None:
        sources.check_board(height + 2 * last, width + 2 * last, f"after {last:,} steps ")

    if size := sources.random_size(source, options):
        check_growth(*size)
        rule, pixels = random_input.day20(*size, options.seed or 0)
    elif sources.is_array(source):
        if options.rule is None:
            raise Error("an array is only day 20's image; give its rule too, with --rule")
        pixels = sources.checked(source, 1, "the image")
    else:
        rule, pixels = sources.read(source, "day20.txt", puzzle_input.parse_day20)
    if options.rule is not None:
        rule = read_rule(options.rule)
    check_growth(*pixels.shape)
    return Automaton(rule, sources.placed(pixels, options, last))
