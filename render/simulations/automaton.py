"""Any two-state rule on a 3x3 neighbourhood, with the true background to the edges."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from ..base import limits
from ..base.boxes import EVERYWHERE, NOWHERE, Box, Cells
from ..base.errors import Error, note, option
from ..base.schedule import Schedule
from ..data.framing import view_of_simulation
from ..data.source import Detail, Facts, Field, Step, Target
from ..options.groups import Framing
from ..solvers import arrays, blocks, day20
from .inputs import check_board, checked
from .simulation import Simulation
from .two_states import TwoStates

_MARGIN = 2
_STEPS_BETWEEN_CHECKS = 256
_CELLS_WORTH_AN_ISLAND = 2**15


def read_rule(rule: Any) -> Cells:
    """From any notation, or from 512 bits."""
    if not isinstance(rule, str):
        row = rule[None, ...] if hasattr(rule, "shape") else [rule]
        entries = arrays.to_host(checked(row, 1, "the rule"))
        if entries.size != day20.RULE_LENGTH:
            raise Error(f"the rule has {entries.size} entries; it needs {day20.RULE_LENGTH}")
        return entries.ravel()
    from ..solvers import life_rules

    try:
        return life_rules.parse_rule(rule)
    except ValueError as error:
        raise Error(str(error)) from None


def blinks(rule: Cells) -> bool:
    return bool(rule[0] and not rule[-1])


def lit(image: day20.Image) -> int | str:
    return "infinite" if image.background else image.lit or 0


def facts_of(step: int, schedule: Schedule, image: day20.Image) -> Facts:
    return {"step": step, "steps": schedule.last, "lit": lit(image)}


def images(
    rule: Cells, cells: arrays.Array, schedule: Schedule
) -> Iterator[tuple[int, day20.Image]]:
    """The drawn steps, and enough others to refuse a board that outgrows the limit."""
    stops = sorted({*schedule, *range(0, schedule.last, _STEPS_BETWEEN_CHECKS)})
    for step, image in zip(stops, day20.states(rule, cells, stops), strict=True):
        if image.board.size > limits.BOARD_CELLS:
            check_board(*image.box[2:], f"after {step:,} steps ")
        yield step, image


class Automaton(Simulation):
    chart = "lit"
    has_lone_cells = False  # If so, one of them must be plain to see in a shrunk block.

    def __init__(
        self, rule: Cells, pixels: arrays.Array, schedule: Schedule, whole: Box, framing: Framing
    ) -> None:
        """`whole` holds all that is not background."""
        self._rule, self._pixels, self._whole, self.framing = rule, pixels, whole, framing
        self.schedule, self.blinks = schedule, blinks(rule)
        if self.blinks and framing.background != "calm" and schedule.every % 2 == 0:
            note(
                f"an even {option('every')} hides the blink of the background; an odd one shows it"
            )
        self.view, self.is_infinite = view_of_simulation(whole, framing), not framing.viewport
        self._inverts = framing.background != "true"
        if self._inverts:
            self.caveat = f"{framing.background} view"

    @property
    def colors(self) -> TwoStates:
        return TwoStates(self.framing, self.view.shrink, not self._rule[0], self.has_lone_cells)

    @property
    def explainer(self) -> Mapping[str, Any] | None:
        settings = {"kind": "rule", "rule": self._rule.tolist(), "inverts": self._inverts}
        return settings if self.view.shrink == 1 else None

    @property
    def _margin(self) -> int:
        return 0 if self.framing.viewport else _MARGIN

    def run(self, schedule: Schedule, detailed: bool) -> Iterator[Step]:
        stops: Iterable[int] = schedule
        if detailed:
            stops = sorted({*stops, *(number - 1 for number in stops if number)})
        view, previous = self.view, None
        before: day20.Image | None = None
        for number, image in zip(stops, day20.states(self._rule, self._pixels, stops), strict=True):
            if number in schedule:
                # Outside these boxes, both images are all background.
                changed = view.blocks_of(image.box.union(before.box if before else NOWHERE))
                islands = partial(self._islands, before, image) if before else tuple
                before = image
                cells = Field(partial(self._read, image), changed, image.background)
                if view.shrink > 1:
                    cells = Field(cells.read, EVERYWHERE, day20.BRIGHTEST * image.background)
                yield Step(
                    number,
                    facts_of(number, schedule, image),
                    cells,
                    detail=previous and partial(self._detail, previous),
                    target=partial(self._target, image) if self.is_infinite else None,
                    islands=islands,
                )
            previous = image if detailed else None

    def can_shrink(self, side: int) -> bool:
        # A block across the edge of a viewport would count cells that were never stored.
        is_cut = self.framing.viewport and self.view.box != blocks.whole_blocks(self.view.box, side)
        return super().can_shrink(side) and not is_cut

    def _read(self, image: day20.Image, part: Box) -> Cells:
        return image.window(self.view.cells_of(part), self.view.shrink)

    def _islands(self, before: day20.Image, image: day20.Image) -> set[Box]:
        """Return small boxes around both patterns, if reading those is quicker than reading all."""
        most = self.view.grid.height * self.view.grid.width // _CELLS_WORTH_AN_ISLAND
        old, new = before.board.islands(most), image.board.islands(most)
        return set() if old is None or new is None else set(map(self.view.blocks_of, old | new))

    def _target(self, image: day20.Image) -> Target:
        def cell_near(cell: Box) -> Box:
            return self.view.blocks_of(image.mark_near(Box(*self.view.cell_at(*cell[:2]), 1, 1)))

        return Target(self.view.blocks_of(image.extent() or NOWHERE), cell_near)

    def _detail(self, previous: day20.Image, part: Box) -> Detail:
        """Return the cells of the step before, as far as those in that part depend on them."""
        if part != self.view.grid or not self.is_infinite:
            around = self.view.cells_of(part).grown(1, 1)
            return Detail(previous.window(around), around)
        box = previous.box if previous.box.height else Box(0, 0, 1, 1)
        return Detail(previous.window(box), box, previous.background, is_previous_step=True)

    def widest_facts(self) -> Iterable[Facts]:
        last, counts = self.schedule.last, (self._whole.height * self._whole.width, "infinite")
        return [{"step": last, "steps": last, "lit": count} for count in counts]

    def describe(self, last: Facts) -> str:
        count = "infinitely many" if last["lit"] == "infinite" else f"{last['lit']:,}"
        blink = ""
        if self._inverts:
            blink = "; only what differs from the background is drawn"
        elif self.blinks and len({step % 2 for step in self.schedule}) > 1:
            blink = ", on a background that blinks between dark and lit"
        span = f"from step {self.schedule.first} to step {self.schedule.last}"
        return f"{self.title} {span}{blink}. At the end {count} cells are lit."
