"""Life-like rules: day 20's solver, on a canvas that fits what the pattern really covers."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from ..animation import Animation
from ..base.computing import computing
from ..base.progress import progress
from ..model.scene import Box, Scene, Style
from ..options.declared import Options, listing_options
from ..pipeline import Reel
from ..solvers import life_rules
from . import sources
from .automaton import Automaton, read_rule
from .framing import drawn_steps

_DEFAULT_STEPS = 120
_STEPS_BETWEEN_CHECKS = 256


@listing_options("life")
def life(input: object = None, *, format: str | None = None, **options: Any) -> Animation:
    """A pattern under Conway's Life, or under any two-state rule on a 3x3 neighbourhood.

    `input` is the path or text of a pattern, or an array of any backend; the default is Bill
    Gosper's glider gun. `format` says what the text is: "rle", "cells", "lif" or "grid".

    >>> life("bo$2bo$3o!", frames=4, plain=True, scale=1).size
    (4, 4)
    """
    chosen = Options.read("life", options)
    last = _DEFAULT_STEPS if chosen.frames is None else chosen.frames
    cells, own_rule = sources.read_pattern(input, format, last)
    rule = read_rule(own_rule or life_rules.CONWAY if chosen.rule is None else chosen.rule)
    automaton = Automaton(rule, sources.placed(cells, chosen, last))
    # A rule that turns whole regions over strobes as day 20 does, so it gets that pace.
    delay = "100ms" if not rule[0] and not rule[1] else "200ms"
    style = Style(width=640, delay=delay, caption="lit {lit}", margin=2, cells="grid")
    covered = cache(lambda steps: _covered(automaton, steps))

    def stage(options: Options) -> Scene:
        steps = tuple(drawn_steps(options, last))
        subject = "A cellular automaton's pattern evolving"
        return automaton.scene("life", subject, steps, covered(steps), style, options)

    return Animation(Reel(stage, chosen))


def _covered(automaton: Automaton, steps: Sequence[int]) -> Box:
    drawn, covered = set(steps), None
    stops = sorted(drawn.union(range(0, steps[-1], _STEPS_BETWEEN_CHECKS)))
    with computing(), progress("measuring the pattern", steps[-1], "step") as report:
        for step, image in zip(stops, automaton.images(stops), strict=True):
            report(step)
            sources.check_board(*image.box[2:], f"after {step:,} steps ")
            if step in drawn and (extent := image.extent()):
                covered = extent.union(covered or extent)
    return covered or Box(0, 0, 1, 1)
