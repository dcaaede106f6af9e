"""What a block of cells is drawn as, for each kind of value.

An array is blended where it lives, before it goes on the tape. The blocks of the picture are
blended from the tape, since the canvas, and with it their size, is known only at the end.
"""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ...model.grid import Box
from ...model.pixels import channels_of
from ...options.groups import Look
from ...solvers import arrays, devices, summaries
from .blocks import Blocks
from .colouring import BLANKS
from .forms import Array, on_host
from .numbering import LEVELS, NOTHING, Floats, Levels, Numbering, Numbers, Symbols, TrueColour
from .staircases import translator

_RAREST_BLANK = 4  # As a power of two. A blank that is commoner than this hides nothing.
_DENSITIES = 15  # With more, a lone cell would be too faint to see.


class Blend(ABC):
    dtype: type = np.uint16  # It holds any number on the tape that stands for one cell.

    @abstractmethod
    def of_array(self, cells: Array, box: Box, side: int) -> Numbers:
        """For the tape. The values were admitted, and blocks of that side start at (0, 0)."""

    @abstractmethod
    def of_blocks(self, seen: Blocks) -> Numbers:
        """For the picture."""

    def of_background(self, number: Numbers) -> Numbers:
        return number

    def afresh(self) -> "Blend":
        """For one play of the tape, which must not depend on any other."""
        return self


def blend_for(numbering: Numbering, look: Look, side: int) -> Blend:
    if isinstance(numbering, TrueColour):
        return _MeanColour(numbering)
    if isinstance(numbering, Levels):
        return _MeanLevel(numbering)
    if isinstance(numbering, Floats):
        return _MeanFloat(numbering)
    assert isinstance(numbering, Symbols)
    are_amounts = side > 1 and _are_amounts(list(numbering.first_steps), look)
    return MeanInteger(numbering) if are_amounts else _Rarest(numbering)


def _are_amounts(values: list[Hashable], look: Look) -> bool:
    """Integers are, unless there are more than 0 and 1 and each was given its colour."""
    if not all(isinstance(value, int) for value in values):
        return False
    if look.plain or not (chosen := look.colors):
        return True
    if chosen.keyed:  # If it has a colour for a third value, one may yet come.
        return set(values) <= {0, 1} and len(chosen.keyed) <= 2
    named = chosen.categories
    return not (len(named) > 2 and set(values) <= set(range(len(named))))


class _MeanLevel(Blend):
    dtype = np.uint8

    def __init__(self, levels: Levels) -> None:
        self._levels = levels

    def of_array(self, cells: Array, box: Box, side: int) -> Numbers:
        convert = translator(self._levels.of_array, self._levels, cells)
        return summaries.summarised(cells, box, side, convert, summaries.mean_level(LEVELS - 1))

    def of_blocks(self, seen: Blocks) -> Numbers:
        counts = seen.sums(lambda levels: levels != NOTHING)
        sums = seen.sums(lambda levels: levels * (levels != NOTHING))
        return np.where(
            counts, summaries.nearest_level(sums, counts, LEVELS - 1), np.uint8(NOTHING)
        )


class MeanInteger(Blend):
    """The picture gets levels from 0 to `top`. The tape gets floats, as the span may yet grow."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        values = cast(list[int], list(symbols.first_steps))
        ends = [*values, 0] if symbols.has_gaps or len(values) < 2 else values
        self.low = min(ends)
        self._span = span = max(1, max(ends) - self.low)
        self.top = min(LEVELS - 1, span * -(-_DENSITIES // span))
        self.amounts = np.linspace(float(self.low), float(self.low + span), self.top + 1)
        self._by_number = np.zeros(NOTHING + 2, np.uint8)
        self._by_number[[symbols[value] for value in values]] = self._levels_of(values)
        self._of_gap = self._levels_of([0])[0]  # As in the choice of colours, a gap is a zero.

    def _levels_of(self, amounts: Any) -> NDArray[np.uint8]:
        shares = ((np.asarray(amounts, float) - self.low) / self._span).clip(0, 1)
        levels: Numbers = np.rint(shares * self.top).clip(shares > 0, self.top - (shares < 1))
        return levels.astype(np.uint8)

    def _levels(self, numbers: Numbers) -> NDArray[np.uint8]:
        is_blended = numbers.dtype.kind == "f"
        return self._levels_of(numbers) if is_blended else self._by_number.take(numbers)

    def of_array(self, cells: Array, box: Box, side: int) -> Numbers:
        convert = _by_symbol(self._by_number, self._symbols, cells)
        levels = summaries.summarised(cells, box, side, convert, summaries.mean_level(self.top))
        return self.amounts.take(levels)

    def of_blocks(self, seen: Blocks) -> Numbers:
        counts = seen.sums(lambda numbers: (numbers != NOTHING) | (numbers.dtype.kind == "f"))
        sums = seen.sums(self._levels) + (seen.sizes - counts) * self._of_gap
        return np.where(
            counts, summaries.nearest_level(sums, seen.sizes, self.top), np.uint8(NOTHING)
        )

    def of_background(self, number: Numbers) -> Numbers:
        return np.where(number == NOTHING, np.uint8(NOTHING), self._levels(number))


class _MeanFloat(Blend):
    dtype = np.float64

    def __init__(self, floats: Floats) -> None:
        self._floats = floats

    def of_array(self, cells: Array, box: Box, side: int) -> Numbers:
        if side == 1:
            return self._floats.of_array(on_host(cells))
        convert = self._floats.of_array if isinstance(cells, np.ndarray) else devices.as_floats
        return summaries.summarised(cells, box, side, convert, summaries.mean_float)

    def of_blocks(self, seen: Blocks) -> Numbers:
        # Measured from one of its values, an even field stays even.
        least = np.fmin.reduce(seen.edit.values, None, initial=seen.background[0])
        counts = seen.sums(lambda amounts: ~np.isnan(amounts))
        sums = seen.sums(lambda amounts: np.nan_to_num(amounts - np.float64(least)))
        return np.where(counts, least + sums / counts.clip(1), np.nan)


class _MeanColour(Blend):
    dtype = np.uint32

    def __init__(self, colours: TrueColour) -> None:
        self._colours = colours

    def of_array(self, cells: Array, box: Box, side: int) -> Numbers:
        colours = self._colours
        if isinstance(cells, np.ndarray):
            convert: Callable[[Array], Array] = colours.bytes_of
        elif colours.levels and cells.dtype != arrays.namespace(cells).uint8:
            convert = translator(colours.levels.of_array, colours.levels, cells)
        else:
            convert = devices.as_bytes
        channels = summaries.summarised(cells, box, side, convert, summaries.mean_colour)
        return colours.of_array(colours.packed(channels))

    def of_blocks(self, seen: Blocks) -> Numbers:
        def weighted(channel: int) -> Numbers:
            return seen.sums(lambda p: channels_of(p)[..., [channel, 3]].prod(-1, np.uint16))

        weights = seen.sums(lambda pixels: channels_of(pixels)[..., 3])
        means = [summaries.nearest_byte(weighted(channel), weights) for channel in range(3)]
        return self._colours.packed(
            np.dstack([*means, summaries.nearest_byte(weights, seen.sizes)])
        )


class _Rarest(Blend):
    """A block shows whichever of its symbols has been the rarest in any step so far.

    Were only this step to count, a pile of sand would turn to rock as it grew.
    """

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        # Of two that are about as rare, the later here is shown.
        values = sorted(symbols.first_steps, key=lambda value: (value not in BLANKS, str(value)))
        self._numbers: Numbers = np.array([symbols[value] for value in values], symbols.dtype)
        self._blanks = {symbols[value] for value in values if value in BLANKS}
        self._rarities = symbols.rarities

    def afresh(self) -> Blend:
        blend = copy.copy(self)
        blend._rarities = dict(self._rarities)
        return blend

    def _ranked(self, counts: NDArray[Any]) -> Numbers:
        """The commonest first. Counts are rounded, lest two that are close keep changing places."""
        order, total = {}, int(counts.sum())
        for number, cells in zip(self._numbers.tolist(), counts.tolist(), strict=True):
            now = round(math.log2(total / cells)) if cells else -1
            if number in self._blanks and now < _RAREST_BLANK:
                now = -1
            self._rarities[number] = max(now, self._rarities.get(number, now))
            order[number] = self._rarities[number], now
        return np.array(sorted(order, key=order.__getitem__), self._numbers.dtype)

    def of_array(self, cells: Array, box: Box, side: int) -> Numbers:
        ranked = self._numbers
        if side > 1:
            bands = map(_by_symbol(_ranks(ranked), self._symbols, cells), devices.in_bands(cells))
            ranked = self._ranked(devices.tally(bands, len(ranked)))
        convert = _by_symbol(_ranks(ranked), self._symbols, cells)
        return ranked.take(summaries.summarised(cells, box, side, convert, summaries.greatest))

    def of_blocks(self, seen: Blocks) -> Numbers:
        counts = sum(
            (np.bincount(band.ravel(), minlength=NOTHING + 2) for band in seen.bands()),
            np.zeros(NOTHING + 2, np.int64),
        )
        ranked = self._ranked(counts[self._numbers])
        ranks = _ranks(ranked) + np.int16(1)
        ranks[NOTHING] = 0
        shown = np.concatenate([seen.background, ranked]).astype(ranked.dtype)
        return shown.take(seen.greatest(ranks.take))

    def of_background(self, number: Numbers) -> Numbers:
        return number.astype(self._numbers.dtype)


def _ranks(numbers: Numbers) -> NDArray[np.uint8]:
    """For each number, its place among those."""
    ranks = np.zeros(NOTHING + 2, np.uint8)
    ranks[numbers] = np.arange(len(numbers))
    return ranks


def _by_symbol(
    table: NDArray[np.uint8], symbols: Symbols, cells: Array
) -> Callable[[Array], Array]:
    def rule(values: NDArray[Any]) -> NDArray[np.uint8]:
        return table.take(symbols.of_array(values))

    return translator(rule, symbols, cells)
