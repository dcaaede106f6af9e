"""Life-like rules: day 20's solver, on a canvas that fits what the pattern really covers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Self

from ..base.boxes import NOWHERE, Box, Cells, View
from ..base.progress import progress
from ..base.schedule import Schedule
from ..base.spool import Spool
from ..data.framing import step_caption
from ..data.source import Defaults, Facts
from ..options.groups import Input, Options
from ..solvers import arrays, life_rules
from . import inputs
from .automaton import Automaton, blinks, facts_of, images, read_rule

DEFAULT_STEPS = 120


class Life(Automaton):
    name = "life"
    title = "A cellular automaton's pattern evolving"

    def __init__(self, source: object, options: Options) -> None:
        last = DEFAULT_STEPS if options.steps.last is None else options.steps.last
        rule, cells = load(source, options.input, last)
        schedule, framing = options.steps.schedule(last), options.framing
        if pace := options.pace(_delay(rule)):  # Skipped steps are not measured.
            schedule = replace(schedule, every=pace.stride(len(schedule) - 1, odd=blinks(rule)))
        self._extents = Spool.of(_measure(rule, cells, schedule, bool(options.look.chart)))
        if options.look.chart:  # Its scale needs them before the first picture.
            self._facts = Spool.of(facts for _, facts in self._extents)
        super().__init__(rule, cells, schedule, _covered(self._extents, schedule), framing)
        self.has_lone_cells = self.view.shrink > 1 and not (framing.shrink or options.look.colors)

    @property
    def defaults(self) -> Defaults:
        delay = _delay(self._rule)
        caption = f"{step_caption(self.schedule.last)}  lit {{lit}}"
        return Defaults(width=640, delay=delay, caption=caption, margin=self._margin, cells="grid")

    def thinned(self, every: int) -> Self:
        source = super().thinned(every)
        source._whole = _covered(self._extents, source.schedule)
        source.view = View(self.framing.viewport or source._whole, self.view.shrink)
        return source


def load(source: object, given: Input, last: int) -> tuple[Cells, arrays.Array]:
    """The rule, and the pattern on its backend."""
    cells, own_rule = inputs.read_pattern(source, given.format, last)
    rule = read_rule(own_rule or life_rules.CONWAY if given.rule is None else given.rule)
    return rule, inputs.placed(cells, given, last)


def _delay(rule: Cells) -> str:
    """A rule that turns whole regions over strobes as day 20 does, so it gets that pace."""
    return "200ms" if rule[0] or rule[1] else "100ms"


def _measure(
    rule: Cells, cells: arrays.Array, schedule: Schedule, counts: bool
) -> Iterator[tuple[Box, Facts]]:
    """Yield the box around each scheduled step's pattern, with its number or all of its facts."""
    with progress("measuring the pattern", schedule.last, "step") as report:
        for step, image in images(rule, cells, schedule):
            report(step)
            if step in schedule:
                facts = facts_of(step, schedule, image) if counts else {"step": step}
                yield image.extent() or NOWHERE, facts


def _covered(extents: Iterable[tuple[Box, Facts]], schedule: Schedule) -> Box:
    """Return the box around the pattern in all the scheduled steps."""
    boxes = (box for box, facts in extents if facts["step"] in schedule)
    covered = reduce(Box.union, boxes, NOWHERE)
    return covered if covered.height else Box(0, 0, 1, 1)
