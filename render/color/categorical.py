"""The colour scale for symbols, small integers and any other values that are told apart."""

import math
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import Enum
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.boxes import Box, Cells
from ..base.errors import Error, option
from ..base.host import Array
from ..solvers import devices, summaries
from .blocks import Blocks
from .choice import ColorChoice
from .choosing import blanks_among, choose_colors, is_blank, no_data_color
from .colors import Color
from .exact import ExactContinuous
from .literals import full_level
from .means import IntegerMeans
from .numbering import NO_DATA, NOTHING, Numbering, UnnumberedError, distinct
from .painted import Painted
from .scale import IN_A_BLOCK, CellStyle, ColorScale, Key, Shrinker, Values
from .themes import Theme
from .true_color import TrueColor
from .user_scale import Drawn, OutgrownError, UserScale, style_of_no_data, style_of_nothing

_MOST_NUMBERED_CHIPS = 8
_RAREST_BLANK = 4  # As a power of two. A blank that is commoner than this hides nothing.


class Categorical(UserScale):
    """Each different value is a category. Its number is both what is stored and its code."""

    nothing = NOTHING
    has_categories = True

    def __init__(self, choice: ColorChoice | None) -> None:
        super().__init__(choice)
        self._numbers = Numbering()
        self._drawn: frozenset[int] | None = None
        self._has_gaps = self._has_holes = self._is_text = False
        self._rarities: dict[int, int] = {}  # By number, from the steps that were stored shrunk.
        self._has_stored_means = False

    @property
    def dtype(self) -> type:  # type: ignore[override]
        return self._numbers.dtype

    @property
    def _categories(self) -> dict[Hashable, int]:
        """The number of each value that is drawn."""
        numbered = enumerate(self._numbers.known, start=1)
        return {value: n for n, value in numbered if self._drawn is None or n in self._drawn}

    # Reading steps.

    def for_next_step(self) -> Self:
        scale = object.__new__(type(self))  # A quarter of the cost of copy.copy.
        vars(scale).update(vars(self), _numbers=Numbering(self._numbers))
        return scale

    def check(self, cells: NDArray[Any]) -> None:
        try:
            self._numbers.add(cells)
        except UnnumberedError as error:
            raise self._outgrown(*error.args) from None

    def values_of(self, cells: NDArray[Any]) -> Values:
        return self._numbers.of_array(cells)

    def values_of_objects(self, cells: Sequence[Any]) -> Values:
        try:
            return self._numbers.of_each(cells)
        except UnnumberedError as error:
            raise self._outgrown(*error.args) from None

    def survey(self, cells: Array) -> frozenset[int] | None:
        if isinstance(cells, np.ndarray):
            parts = list(map(distinct, devices.in_bands(cells)))
        elif devices.number_type(cells).kind != "f":
            parts = [devices.distinct(cells)]
        elif not np.isfinite(ends := devices.extremes(cells)).all():
            return None
        else:
            self.check(ends)
            if not devices.are_whole(cells):
                raise self._outgrown(0.5)
            parts = [devices.distinct(devices.as_integers(cells))]
        for part in parts:
            self.check(part)
        found = frozenset(number for part in parts for number in self.values_of(part).tolist())
        return None if self._numbers.get(NO_DATA) in found else found

    def conversion_to(self, wider: UserScale) -> Values:
        """Return the value that a wider scale stores for each of this one's numbers."""
        values = (math.nan if value == NO_DATA else value for value in self._numbers.known)
        return wider.values_of_objects([None, *values])

    def _outgrown(self, newcomer: Hashable) -> Error:
        """Return an error that names the scale for all the values so far, if any can hold them."""
        values = [*self._numbers.known, newcomer]
        if all(isinstance(value, Real) for value in values):
            return OutgrownError(ExactContinuous(self.choice, None))
        filled = [value for value in values if not is_blank(value)]
        if not (self.choice and self.choice.is_spread) and (full := full_level(filled, dimmest=0)):
            return OutgrownError(TrueColor(self.choice, None, full_level=full))
        if isinstance(newcomer, complex):
            return Error("its cells hold many complex numbers; draw their abs, real part or angle")
        if len(values) > limits.CATEGORIES:
            return Error(
                f"past the limit of {limits.CATEGORIES} different values that are not numbers"
            )
        other = next(value for value in values if not isinstance(value, Real))
        return Error(
            f"a float such as {newcomer} cannot share a grid with {other!r}; use NaN, or a mark"
        )

    def categories_in(self, values: Values) -> frozenset[int]:
        return frozenset(distinct(values).tolist())

    def values_of_blocks(self, cells: Array, box: Box, side: int) -> Values:
        if not isinstance(cells, np.ndarray) and devices.number_type(cells).kind == "f":
            cells = devices.as_integers(cells)
        if side > 1 and self._are_amounts():
            self._has_stored_means, means = True, self._means()
            convert = self._lookup(means.level_of_number, cells)
            mean = summaries.mean_level(means.top)
            return means.amounts.take(summaries.summarised(cells, box, side, convert, mean))
        ranked = self._by_precedence()
        if side > 1 and self._has_stored_means:
            raise _mixed_means_error()
        if side > 1:
            bands = map(self._lookup(_ranks(ranked), cells), devices.in_bands(cells))
            self._rarities = dict(self._rarities)
            ranked = self._by_rarity(devices.tally(bands, len(ranked)), self._rarities)
        convert = self._lookup(_ranks(ranked), cells)
        return ranked.take(summaries.summarised(cells, box, side, convert, summaries.greatest))

    def _lookup(self, table: Cells, like: Array) -> Callable[[Array], Array]:
        """Return a function that gives each cell its number's entry in a table, on its device."""
        if isinstance(like, np.ndarray) and like.dtype not in (bool, np.uint8):
            return lambda cells: table.take(self.values_of(cells))
        dtype = devices.number_type(like)
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        whole = (int(value) for value in self._numbers if _is_whole(value))
        values = np.array(sorted(value for value in whole if low <= value <= high), dtype)
        return devices.staircase(values, table.take(self.values_of(values)), like)

    # Drawing them.

    def _fit(self, drawn: Drawn) -> ColorScale:
        self._drawn, self._is_text = drawn.categories, drawn.is_text
        self._has_holes = drawn.has_holes
        has_none = None in self._numbers if self._drawn is None else NOTHING in self._drawn
        self._has_gaps = drawn.has_gaps or has_none
        if self.side > 1 and self._are_amounts():
            return self._means()
        if self.side > 1 and self._has_stored_means:
            raise _mixed_means_error()
        return self

    def adjust(self, theme: Theme) -> Theme:
        return theme.with_background(self._colors(theme)[1])

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        categories, page = self._categories, self.adjust(theme).page
        styles = [style_of_nothing(page)] * (len(self._numbers.known) + 1)
        for value, color in self._colors(theme)[0].items():
            styles[categories[value]] = _style_of(value, color, page, self.side > 1)
        return self._as_text(styles, theme) if self._is_text else styles

    def values(self) -> Mapping[int, Any]:
        return {number: value for value, number in self._categories.items()}

    def names(self) -> list[str]:
        names = super().names()
        for number, value in self.values().items():
            if not isinstance(value, str | Real | Enum):
                names[number] = repr(_lasting_text(value)) if value != NO_DATA else names[number]
        return names

    def key(self) -> Key:
        categories: dict[Any, int] = self._categories
        others = [(categories.pop(NO_DATA), "no data")] if NO_DATA in categories else []
        are_numbers = all(isinstance(value, int) for value in categories)
        ordered = sorted(categories, key=int if are_numbers else str)
        entries = [(categories[value], str(getattr(value, "name", value))) for value in ordered]
        is_ramp = are_numbers and len(entries) > _MOST_NUMBERED_CHIPS and not self._are_labels
        return Key(
            entries, is_ramp, others=others, amounts=list(map(int, ordered)) if is_ramp else ()
        )

    def _as_text(self, styles: list[CellStyle], theme: Theme) -> list[CellStyle]:
        if all(isinstance(value, bool) for value in self._categories):  # As a set's cells are.
            return [s._replace(symbol="#" if s.label == "1" else ".") for s in styles]
        if self.choice:
            return styles
        # The pieces of a line or a wall are one thing, and their shapes tell them apart.
        return [s._replace(color=theme.lit) if "─" <= s.label <= "▟" else s for s in styles]

    def _colors(self, theme: Theme) -> tuple[dict[Hashable, Color], Color]:
        """Return each value's colour, and that of an empty cell."""
        values, choice = [value for value in self._categories if value != NO_DATA], self.choice
        if self._is_text or (choice and choice.listed):  # Letters, or the user, tell them apart.
            blanks = list(filter(is_blank, values))
        else:
            blanks = blanks_among(values, self._has_holes and not self._are_labels)
        colors, ground = choose_colors(values, blanks, self._has_gaps, choice, theme)
        chosen = dict(zip(values, colors, strict=True))
        if NO_DATA in self._categories:
            chosen[NO_DATA] = no_data_color([*colors, ground, theme.page], choice)
        return chosen, ground

    @property
    def _are_labels(self) -> bool:
        return bool(self.choice and (self.choice.is_labels or self.choice.few))

    # Shrinking them. A block shows whichever of its values has been the rarest in any step so far.
    # If only this step counted, a pile of sand would turn to rock as it grew.

    def _are_amounts(self) -> bool:
        """Return whether blocks show means: integers do, unless each of several has its colour."""
        values = set(self._categories) - {NO_DATA}
        if self._are_labels or not all(isinstance(value, int) for value in values):
            return False
        if not (choice := self.choice):
            return True
        if choice.keyed:  # If it has a colour for a third value, one may yet come.
            named = choice.numbers.keys()
            return named <= {0, 1} and (values <= {0, 1} or not named)
        return not (len(choice.categories) > 2 and values <= set(range(len(choice.categories))))

    def _means(self) -> IntegerMeans:
        return IntegerMeans(self._categories, self._has_gaps, self._colors, self.choice is None)

    def shrinker(self) -> Shrinker:
        rarities, numbers = dict(self._rarities), self._by_precedence()
        length = len(self._numbers.known) + 1

        def rarest(blocks: Blocks) -> tuple[Values, Any]:
            counts = np.zeros(length, np.int64)
            for band in blocks.bands():
                counts += np.bincount(band.ravel(), minlength=length)
            ranked = self._by_rarity(counts[numbers], rarities)
            ranks = _ranks(ranked) + np.int16(1)
            ranks[NOTHING] = 0
            shown: Values = np.concatenate([blocks.background, ranked]).astype(self.dtype)
            return shown.take(blocks.greatest(ranks.take)), blocks.background[0]

        return rarest

    def _by_precedence(self) -> Values:
        """Return the numbers in an order in which the later of two equally rare ones is shown."""
        categories = self._categories
        ordered = sorted(categories, key=lambda value: (not is_blank(value), str(value)))
        return np.array([categories[value] for value in ordered], self.dtype)

    def _by_rarity(self, counts: NDArray[Any], rarities: dict[int, int]) -> Values:
        """Return the numbers with the commonest first, and note in `rarities` how rare each is."""
        blanks = {number for value, number in self._categories.items() if is_blank(value)}
        order, total = {}, int(counts.sum())
        for number, cells in zip(self._by_precedence().tolist(), counts.tolist(), strict=True):
            # Rounded, so that two which are close do not keep changing places.
            now = round(math.log2(total / cells)) if cells else -1
            if number in blanks and now < _RAREST_BLANK:
                now = -1
            rarities[number] = max(now, rarities.get(number, now))
            order[number] = rarities[number], now
        return np.array(sorted(order, key=order.__getitem__), self.dtype)


def _ranks(numbers: Values) -> Cells:
    """Return a table of each number's place among those."""
    ranks = np.zeros(257, np.uint8)
    ranks[numbers] = np.arange(len(numbers))
    return ranks


def _is_whole(value: Any) -> bool:
    try:
        return bool(value == int(value))
    except (TypeError, ValueError, OverflowError):
        return False


def _style_of(value: Hashable, color: Color, page: Color, is_shrunk: bool) -> CellStyle:
    if value == NO_DATA:
        return style_of_no_data(color, page)
    name = str(value.name if isinstance(value, Enum | Painted) else value)
    # An enum that is also a number or a letter is written in its cell as that.
    label = str(+value if isinstance(value, int) else value if isinstance(value, str) else name)
    words = IN_A_BLOCK * is_shrunk + (repr(name) if type(value) in (str, Painted) else name)
    name = label if isinstance(value, bool) else name
    return CellStyle(color, page, label=label, meaning=repr(name), explanation=words)


def _lasting_text(value: Any) -> str:
    """Return text for a value that is the same in every process: no addresses, and sets sorted."""
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_lasting_text, value)))}}}"
    if isinstance(value, tuple):
        return f"({', '.join(map(_lasting_text, value))})"
    return re.sub(" at 0x[0-9a-fA-F]+", "", str(value))


def _mixed_means_error() -> Error:
    return Error(
        "earlier steps were shrunk to the means of their integers, which cannot be told apart;"
        f" give each value its colour in {option('colors')}, from the start"
    )
