"""Any two-state rule on a 3x3 neighbourhood, with the true background to the edges."""

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ..base import limits
from ..base.errors import Error, note, option
from ..model.colour import Colour, luminance, mix, ramp
from ..model.grid import NOWHERE, Box, Cells, Detail, Facts, Sight, Step, View
from ..model.scene import Key, Pattern, Scene, Swatch
from ..model.schedule import Schedule
from ..model.themes import Theme
from ..options.groups import Framing
from ..solvers import arrays, blocks, day20
from .framing import view_of
from .sources import check_board, checked

_MARGIN = 2
_STEPS_BETWEEN_CHECKS = 256
_SOFT_BLINK = 0.06  # Of relative luminance; a flash starts at 0.10.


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


def images(
    rule: Cells, cells: arrays.Array, schedule: Schedule
) -> Iterator[tuple[int, day20.Image]]:
    """The drawn steps, and enough others to refuse a board that outgrows the limit."""
    stops = sorted({*schedule, *range(0, schedule.last, _STEPS_BETWEEN_CHECKS)})
    for step, image in zip(stops, day20.states(rule, cells, stops), strict=True):
        if image.board.size > limits.BOARD_CELLS:
            check_board(*image.box[2:], f"after {step:,} steps ")
        yield step, image


class Automaton(Scene):
    chart = "lit"

    def __init__(
        self, rule: Cells, pixels: arrays.Array, schedule: Schedule, whole: Box, framing: Framing
    ) -> None:
        """`whole` holds all that is not background."""
        self._rule, self._pixels, self._whole, self._framing = rule, pixels, whole, framing
        self.schedule, self.blinks = schedule, blinks(rule)
        if self.blinks and framing.background != "calm" and schedule.every % 2 == 0:
            note(
                f"an even {option('every')} hides the blink of the background; an odd one shows it"
            )
        self.view = view_of(whole, framing)
        self._inverts = framing.background != "true"
        if self._inverts:
            self.caveat = f"{framing.background} view"
        self.explain = _by_shade(framing)
        if self.view.shrink == 1:
            self.explain |= {"kind": "rule", "rule": rule.tolist(), "inverts": self._inverts}

    @property
    def _shows_shares(self) -> bool:
        return self.view.shrink > 1 and self._framing.blocks == "mean"

    @property
    def _levels(self) -> int:
        return day20.BRIGHTEST + 1 if self._shows_shares else 2

    @property
    def _margin(self) -> int:
        return 0 if self._framing.viewport else _MARGIN

    def steps(self, detailed: bool) -> Iterator[Step]:
        detailed = detailed and self.view.shrink == 1
        stops: Iterable[int] = self.schedule
        if detailed:
            stops = sorted({*stops, *(number - 1 for number in stops if number)})
        previous, before = None, NOWHERE
        for number, image in zip(stops, day20.states(self._rule, self._pixels, stops), strict=True):
            if number in self.schedule:
                facts = {"step": number, "steps": self.schedule.last, "lit": lit(image)}
                window = partial(self._window, image)
                # Outside these boxes, both images are all background.
                changed, before = image.box.union(before), image.box
                step = Step(number, facts, window, self._background(image.background), changed)
                if self._framing.camera == "follow" and not self._framing.viewport:
                    detail = previous and partial(_detail_around, previous)
                    sight = Sight(image.extent() or NOWHERE, image.mark_near, detail)
                    yield step._replace(sight=sight)
                else:
                    yield step._replace(detail=previous and self._detail(previous))
            previous = image if detailed else None

    def _background(self, is_lit: int) -> int:
        lit_shade = {"true": self._levels - 1, "calm": 0, "soft": self._levels}
        return lit_shade[self._framing.background] if is_lit else 0

    def _window(self, image: day20.Image, box: Box, shrink: int) -> Cells:
        return self._shown(image.window(box, shrink), image.background)

    def _shown(self, cells: Cells, background: int) -> Cells:
        if self.view.shrink > 1 and not self._shows_shares:
            cells = (cells != day20.BRIGHTEST * background).view(np.uint8) ^ np.uint8(background)
        if background and self._inverts:
            return self._background(background) + self._levels - 1 - cells
        return cells

    def shrunk(self, side: int) -> Scene | None:
        box = self.view.box
        if self._framing.shrink or self.view.shrink > 1:
            return None
        if self._framing.viewport and box != blocks.whole_blocks(box, side):
            return None  # A block across its edge would count cells that were never stored.
        scene = copy.copy(self)
        scene.view, scene.explain = View(box, side), _by_shade(self._framing)
        return scene

    def as_blocks(self, step: Step, cells: Cells) -> Step:
        (box, side), background = self.view, int(step.facts["lit"] == "infinite")
        marks = cells != step.background
        counts = blocks.block_sums(
            lambda part: marks[part.within(box)], box, blocks.whole_blocks(box, side), side
        )
        lit = side**2 - counts.astype(np.int64) if background else counts
        shown = self._shown(blocks.shades(lit, side**2, day20.BRIGHTEST), background)
        return Step(step.number, step.facts, lambda *_: shown, self._background(background))

    def key(self) -> Key:
        if self._shows_shares:
            top = self._levels - 1
            name = "not background" if self._inverts else "lit"
            return Key([(level, f"{level / top:.0%}") for level in range(top + 1)], True, name)
        return Key(list(enumerate(self._ends)), is_ramp=False)

    @property
    def _ends(self) -> tuple[str, str]:
        return ("background", "not background") if self._inverts else ("dark", "lit")

    def pattern(self, theme: Theme) -> Pattern:
        return Pattern([shade % self._levels for shade in range(len(self.swatches(theme)[1]))])

    def _detail(self, previous: day20.Image) -> Detail:
        if self._framing.viewport:
            return _detail_around(previous, self.view.box)
        box = previous.box if previous.box.height else Box(0, 0, 1, 1)
        return Detail(previous.window(box), box, previous.background, is_previous_step=True)

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        ends, top = self._ends, self._levels - 1
        between = (f"about {level / top:.0%} {ends[1]}" for level in range(1, top))
        meanings = [ends[0], *between, ends[1]]
        # A block gets the nearest level, but only a pure one gets the first or the last.
        edges = [0, *(100 * (level + 0.5) / top for level in range(1, top - 1)), 100]
        shares = (f"{math.floor(a)}% to {math.ceil(b)}% {ends[1]}" for a, b in pairwise(edges))
        explanations = ["", *shares, ""] if top > 1 else ["", ""]
        if self.view.shrink > 1 and not self._shows_shares:
            explanations = [f"wholly or partly {end}" for end in ends]
            if self._inverts or not self._rule[0]:  # Then the background always has the first.
                explanations[0] = ""
        grounds = [theme.page, _tint(theme)] if self._framing.background == "soft" else [theme.page]
        return theme, [
            Swatch(
                colour,
                ground,
                label=f"{level:X}",
                meaning=meanings[level],
                symbol=".#"[level > 0],
                explanation=explanations[level],
            )
            for ground in grounds
            for level, colour in enumerate(ramp([ground, theme.lit], self._levels))
        ]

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


def _by_shade(framing: Framing) -> dict[str, Any]:
    return {**Scene.explain, "padding": not framing.viewport}


def _detail_around(previous: day20.Image, box: Box) -> Detail:
    around = box.grown(1, 1)
    return Detail(previous.window(around), around)


def _tint(theme: Theme) -> Colour:
    """The strongest tint of the page that is no flash."""
    tints = (mix(theme.page, theme.lit, part) for part in range(16, -1, -1))
    return next(t for t in tints if abs(luminance(t) - luminance(theme.page)) < _SOFT_BLINK)
