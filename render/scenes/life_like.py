"""Life-like rules: day 20's solver, on a canvas that fits what the pattern really covers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Self

from ..base.errors import note, option
from ..base.progress import progress
from ..base.spool import Spool
from ..model.grid import NOWHERE, Box, Cells, View
from ..model.scene import Style
from ..model.schedule import Schedule
from ..options.groups import Input, Options
from ..options.values import duration
from ..solvers import arrays, life_rules
from . import sources
from .automaton import Automaton, blinks, images, read_rule
from .framing import step_caption

DEFAULT_STEPS = 120


class Life(Automaton):
    name = "life"
    title = "A cellular automaton's pattern evolving"

    def __init__(self, source: object, options: Options) -> None:
        last = DEFAULT_STEPS if options.steps.last is None else options.steps.last
        rule, cells = load(source, options.input, last)
        schedule, framing = options.steps.schedule(last), options.framing
        if pace := options.timing.pace(duration(_delay(rule))):  # Skipped steps are not measured.
            schedule = replace(schedule, every=pace.stride(len(schedule) - 1, odd=blinks(rule)))
        self._extents = Spool(_extents(rule, cells, schedule))
        super().__init__(rule, cells, schedule, _covered(self._extents, schedule), framing)
        if self._shows_shares and not framing.shrink:
            note(f"lone cells are faint when shrunk; {option('blocks', 'any')} makes them plain")

    @property
    def style(self) -> Style:
        delay = _delay(self._rule)
        caption = f"{step_caption(self.schedule.last)}  lit {{lit}}"
        return Style(width=640, delay=delay, caption=caption, margin=self._margin, cells="grid")

    def thinned(self, every: int) -> Self:
        scene = super().thinned(every)
        scene._whole = _covered(self._extents, scene.schedule)
        scene.view = View(self._framing.viewport or scene._whole, self.view.shrink)
        return scene


def load(source: object, given: Input, last: int) -> tuple[Cells, arrays.Array]:
    """The rule, and the pattern on its backend."""
    cells, own_rule = sources.read_pattern(source, given.format, last)
    rule = read_rule(own_rule or life_rules.CONWAY if given.rule is None else given.rule)
    return rule, sources.placed(cells, given, last)


def _delay(rule: Cells) -> str:
    """A rule that turns whole regions over strobes as day 20 does, so it gets that pace."""
    return "200ms" if rule[0] or rule[1] else "100ms"


def _extents(rule: Cells, cells: arrays.Array, schedule: Schedule) -> Iterator[tuple[int, Box]]:
    with progress("measuring the pattern", schedule.last, "step") as report:
        for step, image in images(rule, cells, schedule):
            report(step)
            if step in schedule and (extent := image.extent()):
                yield step, extent


def _covered(extents: Iterable[tuple[int, Box]], schedule: Schedule) -> Box:
    covered = reduce(Box.union, (box for step, box in extents if step in schedule), NOWHERE)
    return covered if covered.height else Box(0, 0, 1, 1)
