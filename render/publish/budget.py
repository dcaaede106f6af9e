"""Meeting a size limit, by giving up the least visible thing first."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import filterfalse
from typing import NamedTuple, TypeAlias

from ..base.errors import Error, note, option
from ..base.files import size_text
from ..draw.arranging import can_shrink, smallest_scale_with, with_options
from ..draw.figure import Figure
from .safety import flashes, safely_timed
from .sites import Budget

_ROOMY, _SMALL, _LEGIBLE = 320, 240, 120  # Pixels along the grid's longer side.
_LIGHTER_SHAPES = {"glow": "spark"}


class _Cuts(NamedTuple):
    """The options that a limit may change."""

    scale: int
    shrink: int
    every: int
    cells: str | None


_Rung: TypeAlias = Callable[[_Cuts], Iterable[_Cuts]]


class _Ladder:
    """Each rung takes the cuts so far, and gives deeper ones in order."""

    def __init__(self, whole: Figure) -> None:
        self._whole, self._leader = whole, whole.leader
        source, look, *_ = self._leader
        self.top = _Cuts(
            self._leader.geometry.scale, source.view.shrink, source.schedule.every, look.cells
        )
        self.variant = cache(self._variant)

    def _variant(self, cuts: _Cuts) -> Figure:
        return self._whole if cuts == self.top else with_options(self._whole, **cuts._asdict())

    def orders(self) -> Iterator[list[_Rung]]:
        """Ways to save bytes: the least visible, and then two that are less likely to flash.

        What the user chose waits until the rest is spent, and their shape stays.
        """
        look = self._leader.look
        lighter, flat = ([], []) if look.cells else ([self._lighter], [self._flat])
        roomy, small, halved, sparse = (
            [rung] if is_ours else list[_Rung]()
            for is_ours, rung in [
                (not look.scale, partial(self.smaller, least=_ROOMY)),
                (not look.scale, partial(self.smaller, least=_SMALL)),
                (self.top.every == 1, partial(self.thinner, most=2, least=100)),
                (self.top.every == 1, partial(self.thinner, most=5, least=10)),
            ]
        )
        yield [*lighter, *roomy, *halved, *flat, *small, *sparse, self.smaller, self.thinner]
        yield [*lighter, *roomy, *halved, *small, *sparse, self.smaller, self.thinner]
        yield [*lighter, self.smaller, *flat, self.thinner]

    def _lighter(self, cuts: _Cuts) -> Iterator[_Cuts]:
        if shape := _LIGHTER_SHAPES.get(self.variant(cuts).leader.shape):
            yield cuts._replace(cells=shape)

    def _flat(self, cuts: _Cuts) -> Iterator[_Cuts]:
        if self.variant(cuts).leader.shape != "square":
            yield cuts._replace(cells="square")

    def smaller(self, cuts: _Cuts, least: int = _LEGIBLE) -> Iterator[_Cuts]:
        """Lower scales, and below one pixel to a cell, blocks of cells."""
        side, smallest = _cells_along(self._whole), smallest_scale_with(self._leader, cuts.cells)
        for scale in range(cuts.scale - 1, max(smallest, round(least / side)) - 1, -1):
            yield cuts._replace(scale=scale)
        if smallest == 1:
            for shrink in range(cuts.shrink + 1, side // least + 1):
                if can_shrink(self._leader, shrink):
                    yield cuts._replace(scale=1, shrink=shrink)

    def thinner(self, cuts: _Cuts, most: float = math.inf, least: int = 0) -> Iterator[_Cuts]:
        """Strides of up to `most` that leave about `least` pictures or more."""
        source, every = self._leader.source, self.top.every
        steps = source.schedule.last - source.schedule.first
        # Only an odd stride lands on both phases of a blink.
        gap = 2 * every if self._whole.blinks else every
        for stride in range(cuts.every + gap, steps + 2 * every + 1, gap):
            if stride > most or steps // stride < least:
                return
            yield cuts._replace(every=stride)


def fit(whole: Figure, budget: Budget, weigh: Callable[[Figure, float], int]) -> Figure:
    """The least reduced figure within the budget. A note says what was given up.

    `weigh` gives a trial's bytes, and may stop counting at its second argument.
    """
    ladder = _Ladder(whole)

    def is_short_enough(cuts: _Cuts) -> bool:
        return len(whole.leader.source.thinned(cuts.every)) <= budget.pictures

    def is_small_enough(cuts: _Cuts) -> bool:
        figure = ladder.variant(cuts)
        width, height = figure.size
        return (
            width <= budget.width
            and height <= budget.height
            and width * height <= budget.area
            and width * height * figure.pictures <= budget.total_pixels
            and figure.pictures <= budget.pictures
        )

    @cache
    def passes(cuts: _Cuts) -> bool:
        return is_small_enough(cuts) and (
            budget.bytes == math.inf or weigh(ladder.variant(cuts), budget.bytes) <= budget.bytes
        )

    # Only skipping helps against a limit on pictures, and no shape against one on pixels.
    cuts = _first(ladder.top, ladder.thinner, is_short_enough)
    cuts = _first(cuts, ladder.smaller, is_small_enough)
    largest = _first(cuts, ladder.thinner, is_small_enough)

    def descend(rungs: Iterable[_Rung]) -> _Cuts:
        cuts = largest
        for rung in rungs:
            cuts = _first(cuts, rung, passes)
        return cuts

    def regrown(cuts: _Cuts) -> _Cuts:
        """A shape or a stride saves in leaps, so there may be bytes to buy some size back."""
        start = cuts._replace(scale=largest.scale, shrink=largest.shrink)
        sizes = [start, *ladder.smaller(start)] if start not in (cuts, largest) else [cuts]
        return _first_of(sizes[: sizes.index(cuts) + 1], passes)

    reached = map(descend, ladder.orders())
    if not passes(cuts := next(reached)):
        raise Error(_impossible(ladder.variant(cuts), weigh(ladder.variant(cuts), math.inf)))
    fitted = ladder.variant(regrown(cuts))
    # Skipped steps and flat cells can make a safe animation flash.
    if fitted is not whole and budget.bytes < math.inf and flashes(fitted) and not flashes(whole):
        others = (way for other in reached if passes(other) for way in (regrown(other), other))
        fitted = next(filterfalse(flashes, map(ladder.variant, others)), fitted)
    if given_up := " and ".join(_losses(whole, fitted)):
        note(f"to meet the limit, {given_up}")
    return fitted if fitted is whole else safely_timed(fitted)


def _first(cuts: _Cuts, rung: _Rung, works: Callable[[_Cuts], bool]) -> _Cuts:
    """Those cuts if they work, or else the first on the rung that do, or else its last."""
    return cuts if works(cuts) else _first_of([*rung(cuts)] or [cuts], works)


def _first_of(choices: Sequence[_Cuts], works: Callable[[_Cuts], bool]) -> _Cuts:
    if not works(choices[-1]):
        return choices[-1]
    return choices[bisect_left(choices, True, hi=len(choices) - 1, key=works)]


def _cells_along(figure: Figure) -> int:
    """Return how many of the leading panel's cells would span the longer side of the stage."""
    return max(figure.stage[2:]) // figure.leader.geometry.scale


def _impossible(smallest: Figure, weight: int) -> str:
    (width, height), pictures = smallest.size, smallest.pictures
    text = (
        f"cannot meet the limit: the smallest reached is {width}x{height},"
        f" {pictures} pictures and {size_text(weight)}"
    )
    if _cells_along(smallest) > 4 * _LEGIBLE:
        text += f"; try {option('shrink')} or {option('viewport')}"
    return text


def _losses(whole: Figure, fitted: Figure) -> Iterator[str]:
    """Each with the options that draw the same."""
    before, after = whole.leader, fitted.leader
    scale, side = option("scale", after.geometry.scale), after.source.view.shrink
    if after.shape != before.shape:
        yield f"drew {after.shape} cells ({option('cells', after.shape)})"
    if whole.look.width:
        scale += f" in place of {option('width')}"
    # Either option changes the other's default, so a shrunk view needs both.
    if side > 1 and (after.geometry.scale, side) != (
        before.geometry.scale,
        before.source.view.shrink,
    ):
        yield f"drew {side}x{side} cells as one ({option('shrink', side)}, {scale})"
    elif after.geometry.scale < before.geometry.scale:
        yield f"lowered the scale from {before.geometry.scale} to {after.geometry.scale} ({scale})"
    if (kept := fitted.pictures) < whole.pictures:
        stride = option("every", after.source.schedule.every)
        yield f"kept {kept} of {whole.pictures} pictures ({stride})"
