"""The solvers' own states, for people who restyle or combine the puzzles."""

from collections.abc import Callable, Iterator

from ..base.boxes import Box, Cells
from ..base.computing import computes
from ..base.schedule import Schedule
from ..data.frame import Frame
from ..options.groups import Options
from ..solvers import arrays, day11, day20
from . import life, octopuses, trench
from .automaton import facts_of, images
from .inputs import check_board

# Each reads its input at once, so that a bad one is refused at the call and not in the loop.


def _day11(source: object, options: Options) -> Iterator[Frame]:
    energy = octopuses.load(source, options.input, options.steps.last)
    return _caverns(energy, octopuses.schedule_for(energy, options.steps))


def _day20(source: object, options: Options) -> Iterator[Frame]:
    last = trench.DEFAULT_STEPS if options.steps.last is None else options.steps.last
    rule, pixels = trench.load(source, options.input, last)
    start = Box(0, 0, *pixels.shape)
    return _images(
        rule, pixels, options.steps.schedule(last), lambda step, _: start.grown(step, step)
    )


def _life(source: object, options: Options) -> Iterator[Frame]:
    last = life.DEFAULT_STEPS if options.steps.last is None else options.steps.last
    rule, cells = life.load(source, options.input, last)
    schedule = options.steps.schedule(last)
    return _images(rule, cells, schedule, lambda _, image: image.extent() or Box(0, 0, 1, 1))


STATES = {"day11": _day11, "day20": _day20, "life": _life}


@computes
def _caverns(energy: arrays.Array, schedule: Schedule) -> Iterator[Frame]:
    for step, cavern in zip(schedule, day11.states(energy, schedule), strict=True):
        counts = {"flashes": cavern.flashes, "total": cavern.total}
        facts = {"step": step, "steps": schedule.last, **counts}
        yield Frame(arrays.to_host(cavern.energy).copy(), facts=facts)


@computes
def _images(
    rule: Cells, cells: arrays.Array, schedule: Schedule, box_of: Callable[[int, day20.Image], Box]
) -> Iterator[Frame]:
    for step, image in images(rule, cells, schedule):
        if step in schedule:
            box = box_of(step, image)
            check_board(*box[2:], f"after {step:,} steps ")
            facts = facts_of(step, schedule, image)
            yield Frame(image.window(box), origin=box[:2], background=image.background, facts=facts)
