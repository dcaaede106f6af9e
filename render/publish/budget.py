"""Meeting a size limit: first by a lower scale, then by skipping steps."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache

from ..base.errors import Error, note, option
from ..base.files import size_text
from ..drawing.tiles import smallest_scale
from ..pipeline import Pipeline
from .sites import Budget

_LEGIBLE_PIXELS = 120  # Along the longer side. Steps are skipped before a grid gets smaller.


def fit(whole: Pipeline, budget: Budget, weigh: Callable[[Pipeline, float], int]) -> Pipeline:
    """The least reduced pipeline within the budget. A note says what was given up.

    `weigh` gives a trial's bytes, and may stop counting at its second argument.
    """
    schedule, layout = whole.scene.schedule, whole.drawing.layout
    # Only an odd stride lands on both phases of a blink.
    gap = 2 * schedule.every if whole.scene.blinks else schedule.every
    strides = range(schedule.every, schedule.last - schedule.first + 2 * schedule.every + 1, gap)
    smallest = smallest_scale(whole.look, whole.scene)
    legible = max(smallest, round(_LEGIBLE_PIXELS / max(layout.area[2:])))
    scales = range(layout.scale, min(legible, layout.scale) - 1, -1)

    def variant(scale: int, stride: int) -> Pipeline:
        if (scale, stride) == (layout.scale, schedule.every):
            return whole
        return whole.but(scale=scale, every=stride)

    @cache
    def passes(scale: int, stride: int) -> bool:
        trial = variant(scale, stride)
        (width, height), pictures = trial.header.size, trial.header.pictures
        return (
            width <= budget.width
            and height <= budget.height
            and width * height <= budget.area
            and width * height * pictures <= budget.total_pixels
            and pictures <= budget.pictures
            and (budget.bytes == math.inf or weigh(trial, budget.bytes) <= budget.bytes)
        )

    # No scale helps against a limit on the number of pictures.
    stride = _first(strides, lambda stride: len(whole.scene.thinned(stride)) <= budget.pictures)
    scale = _first(scales, lambda scale: passes(scale, stride))
    stride = _first(strides[strides.index(stride) :], lambda stride: passes(scale, stride))
    fitted = variant(scale, stride)
    if not passes(scale, stride):
        raise Error(_impossible(fitted, weigh(fitted, math.inf)))
    if given_up := " and ".join(_losses(whole, fitted)):
        note(f"to meet the limit, {given_up}")
    return fitted


def _impossible(smallest: Pipeline, weight: int) -> str:
    (width, height), pictures = smallest.header.size, smallest.header.pictures
    text = (
        f"cannot meet the limit: the smallest reached is {width}x{height},"
        f" {pictures} pictures and {size_text(weight)}"
    )
    if max(smallest.header.area[2:]) > 4 * _LEGIBLE_PIXELS:
        text += f"; try {option('shrink')} or {option('viewport')}"
    return text


def _losses(whole: Pipeline, fitted: Pipeline) -> Iterator[str]:
    before, after = whole.drawing.layout, fitted.drawing.layout
    if after.scale < before.scale:
        yield f"lowered the scale from {before.scale} to {after.scale}"
    if (kept := fitted.header.pictures) < whole.header.pictures:
        stride = option("every", fitted.scene.schedule.every)
        yield f"kept {kept} of {whole.header.pictures} pictures ({stride})"
    if after.shape != before.shape:
        yield f"drew {after.shape} cells"


def _first(choices: range, works: Callable[[int], bool]) -> int:
    """The first choice that works, or else the last."""
    if works(choices[0]):
        return choices[0]
    return choices[bisect_left(choices, True, hi=len(choices) - 1, key=works)]
