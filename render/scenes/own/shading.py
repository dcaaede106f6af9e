"""From the numbers on a finished tape to shades, and to a swatch for each shade."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import Error, note, option
from ...model.colour import BLACK, WHITE, Colour, ramp, to_hex
from ...model.grid import Cells
from ...model.pixels import channels_of, on_page
from ...model.scene import Key, Swatch
from ...model.themes import PLAIN, Theme, ink_for
from ...options.groups import Look
from ...options.values import Colours
from .blends import MeanInteger
from .colouring import colours_of, stops_of
from .numbering import LEVELS, NOTHING, Levels, Numbers, Symbols, TrueColour

_MOST_NUMBERED_CHIPS = 8
_MOST_PLAIN_DIGITS = 9
_GREYS = Colours((BLACK, WHITE), is_map=True)


class Shading(ABC):
    is_true_colour = False

    @abstractmethod
    def shades(self, numbers: Numbers) -> Cells: ...

    @abstractmethod
    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]: ...

    def key(self) -> Key:
        """Unless it knows better, all its swatches but the last are a ramp."""
        _, (*swatches, _) = self.swatches(PLAIN)
        return Key([(shade, swatch.label) for shade, swatch in enumerate(swatches)], is_ramp=True)


class BySymbol(Shading):
    def __init__(
        self, symbols: Symbols, look: Look, shows_background: bool, is_shrunk: bool
    ) -> None:
        self._is_shrunk = is_shrunk
        self._first_steps, self._has_gaps = dict(symbols.first_steps), symbols.has_gaps
        self._chosen = _GREYS if look.plain else look.colors
        self._shows_background, self._is_text = shows_background, look.cells == "text"
        self._nothing = self._shade_of_nothing(*self._colours(look.theme))
        if not self._chosen and any(map(_looks_like_a_colour, self._first_steps)):
            note("tuples in rows are values, not colours; np.array(rows) makes them colours")

    def shades(self, numbers: Numbers) -> Cells:
        if len(self._first_steps) < limits.COLOURS:
            return np.minimum(numbers, self._nothing)
        return np.array([*range(NOTHING), self._nothing, NOTHING], np.uint8).take(numbers)

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        colours, page = self._colours(theme)
        labels = [str(int(v) if isinstance(v, bool) else v) for v in self._first_steps]
        self._shade_of_nothing(colours, page)  # Another theme may leave it none.
        swatches = _labelled(colours, labels, self._explanations(labels), page)[: limits.COLOURS]
        if self._is_text:
            swatches = self._as_text(swatches, theme)
        return _on(page, theme), swatches

    def key(self) -> Key:
        values: list[Any] = list(self._first_steps)
        are_numbers = all(isinstance(value, int) for value in values)
        order = sorted(
            range(len(values)), key=lambda at: values[at] if are_numbers else str(values[at])
        )
        entries = [(at, str(getattr(values[at], "name", values[at]))) for at in order]
        return Key(entries, is_ramp=are_numbers and len(entries) > _MOST_NUMBERED_CHIPS)

    def _explanations(self, labels: Sequence[str]) -> list[str]:
        pairs = zip(self._first_steps, labels, strict=True)
        words = [repr(label) if isinstance(value, str) else label for value, label in pairs]
        if self._shows_background and self._nothing < len(words):
            words[self._nothing] += ", or nothing"
        return [f"includes {word}" for word in words] if self._is_shrunk else words

    def _as_text(self, swatches: list[Swatch], theme: Theme) -> list[Swatch]:
        if all(isinstance(value, bool) for value in self._first_steps):  # As a set's cells are.
            return [s._replace(symbol="#" if s.label == "1" else ".") for s in swatches]
        if self._chosen:
            return swatches
        # The pieces of a line or a wall are one thing, and their shapes tell them apart.
        return [s._replace(colour=theme.lit) if "─" <= s.label <= "▟" else s for s in swatches]

    def _colours(self, theme: Theme) -> tuple[list[Colour], Colour]:
        return colours_of(self._first_steps, self._has_gaps, self._chosen, theme)

    def _shade_of_nothing(self, colours: Sequence[Colour], page: Colour) -> int:
        """Its own, or if the values leave none, that of a value which looks the same."""
        if len(colours) < limits.COLOURS:
            return len(colours)
        if page in colours:
            return colours.index(page)
        if self._shows_background:
            raise Error(
                f"step {max(self._first_steps.values())}: with the background,"
                f" more than {limits.COLOURS} colours are needed"
            )
        return 0


class ByMean(Shading):
    """For blocks of integers: between the colours that the integers have."""

    def __init__(self, means: MeanInteger, symbols: Symbols, look: Look) -> None:
        self._means, self._chosen = means, _GREYS if look.plain else look.colors
        self._first_steps, self._has_gaps = dict(symbols.first_steps), symbols.has_gaps

    def shades(self, numbers: Numbers) -> Cells:
        return np.minimum(numbers, self._means.top + 1)

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        colours, page = colours_of(self._first_steps, self._has_gaps, self._chosen, theme)
        stops: dict[Any, Colour] = dict(zip(self._first_steps, colours, strict=True))
        stops.setdefault(self._means.low, page)
        values, amounts = sorted(stops), self._means.amounts
        channels = np.array([stops[value] for value in values]).T
        mixed = np.rint([np.interp(amounts, np.array(values, float), c) for c in channels])
        colours = [(red, green, blue) for red, green, blue in mixed.astype(int).T.tolist()]
        # Only a block whose cells are all at one end gets that end's shade.
        means = [f"mean {self._means.low}", *_means(amounts)[1:-1], f"mean {round(amounts[-1])}"]
        return _on(page, theme), _labelled(colours, (f"{a:.3g}" for a in amounts), means, page)


class ByLevel(Shading):
    def __init__(self, levels: Levels, look: Look, is_shrunk: bool) -> None:
        self._is_shrunk, self._is_clipped = is_shrunk, levels.clips
        self._levels, self._chosen = levels, _GREYS if look.plain else look.colors
        if self._chosen and self._chosen.keyed:
            raise Error(f"with a range, {option('colors')} is a list or a colour map")
        if look.digits:
            raise Error(f"{option('digits')} and {option('range')} cannot be used together")
        if look.cells == "text":
            raise Error(
                f"{option('cells', 'text')} needs exact values, and {option('range')} keeps only"
                f" {LEVELS} levels; round them to whole numbers or text, and leave it out"
            )

    def shades(self, numbers: Numbers) -> Cells:
        has_gaps = numbers.max(initial=0) > LEVELS  # Ten times as quick as the minimum.
        return np.minimum(numbers, LEVELS) if has_gaps else numbers.copy()

    def key(self) -> Key:
        low, high = self._levels.low, self._levels.high
        # Three digits of the span, however far it is from zero.
        digits = 3 + math.ceil(
            math.log10(max(1, abs(low) / (high - low), abs(high) / (high - low)))
        )
        amounts = enumerate(np.linspace(low, high, LEVELS))
        return Key([(level, f"{amount:.{digits}g}") for level, amount in amounts], is_ramp=True)

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        colours = ramp(stops_of(self._chosen, theme, from_page=True), LEVELS)
        amounts = np.linspace(self._levels.low, self._levels.high, LEVELS)
        labels = (f"{amount:.3g}" for amount in amounts)
        return theme, _labelled(colours, labels, self._explanations(amounts), theme.page)

    def _explanations(self, amounts: NDArray[np.float64]) -> list[str]:
        if self._is_shrunk:
            return [mean + ", once clipped" * self._is_clipped for mean in _means(amounts)]
        spans = _spans(amounts, reach=0.5)
        words = [f"{low} to {high}" for low, high in spans]
        if self._is_clipped:
            words[0], words[-1] = f"{spans[0][1]} or less", f"{spans[-1][0]} or more"
        return words


class BySpan(ByLevel):
    """For floats, over a range that is only now known to hold all that are drawn."""

    def __init__(self, drawn: Iterable[Numbers], look: Look, is_shrunk: bool) -> None:
        low = high = np.nan
        for amounts in drawn:
            low, high = (
                np.fmin.reduce(amounts, None, initial=low),
                np.fmax.reduce(amounts, None, initial=high),
            )
        low, high = (0.0, 0.0) if np.isnan(low) else (float(low), float(high))
        if high - low == np.inf:
            raise Error(
                f"the values span more than a float can; give {option('range')} two numbers"
            )
        levels = Levels(low, high if high > low else low + max(1, abs(low)), True)
        super().__init__(levels, look, is_shrunk)
        self._is_clipped = False  # Nothing that is drawn lies outside.

    def shades(self, numbers: Numbers) -> Cells:
        if not (absent := np.isnan(numbers)).any():
            return self._levels.of_array(numbers)
        return np.where(
            absent, np.uint8(LEVELS), self._levels.of_array(np.where(absent, 0, numbers))
        )


class ByColour(Shading):
    """Few colours are shades like any others. Many stay pixels."""

    def __init__(self, pixels: TrueColour, look: Look) -> None:
        self.is_true_colour = pixels.colours is None
        self._colours = np.empty(0, np.uint32) if pixels.colours is None else pixels.colours
        if look.colors and (look.colors.keyed or look.colors.is_map):
            raise Error(
                f"these steps have their own colours, so {option('colors')}"
                " can only be a list that starts with the background"
            )
        if look.lettered_by:
            raise Error(f"{look.lettered_by} needs values, and these steps hold colours")
        if self.is_true_colour and look.cells not in (None, "square"):
            raise Error(f"{option('cells', look.cells)} needs steps with fewer colours")

    def shades(self, numbers: Numbers) -> Cells:
        return (
            numbers if self.is_true_colour else self._colours.searchsorted(numbers).astype(np.uint8)
        )

    def key(self) -> Key:
        return Key([], is_ramp=False)

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        seen = channels_of(on_page(self._colours, theme.page)).tolist()
        colours = [(red, green, blue) for red, green, blue, _ in seen]
        return theme, [
            Swatch(c, theme.page, meaning=to_hex(c), explanation=f"drawn as {to_hex(c)}")
            for c in colours
        ]


def _on(page: Colour, theme: Theme) -> Theme:
    return theme if page == theme.page else theme._replace(page=page, ink=ink_for(page))


def _labelled(
    colours: Sequence[Colour], labels: Iterable[str], explanations: Iterable[str], page: Colour
) -> list[Swatch]:
    """A swatch for each value, and then one for no value."""
    swatches = [
        Swatch(colour, page, label=label, meaning=repr(label), explanation=explanation)
        for colour, label, explanation in zip(colours, labels, explanations, strict=True)
    ]
    return [*swatches, Swatch(page, page, meaning="nothing")]


def _spans(amounts: NDArray[np.float64], reach: float) -> list[tuple[str, str]]:
    """What lies within so many levels of each, rounded outwards to the digits that tell."""
    low, high = Decimal(str(amounts[0])), Decimal(str(amounts[-1]))
    level = (high - low) / (len(amounts) - 1)
    unit = Decimal(1).scaleb(level.adjusted() - 1)
    style = "f" if abs(unit.adjusted()) <= _MOST_PLAIN_DIGITS else "e"

    def edge(levels: float, outwards: Callable[[Decimal], int]) -> str:
        amount = min(high, max(low, low + level * Decimal(levels)))
        rounded = (outwards(amount / unit) * unit).normalize()
        return format(rounded, style) if rounded else "0"

    return [
        (edge(at - reach, math.floor), edge(at + reach, math.ceil)) for at in range(len(amounts))
    ]


def _means(amounts: NDArray[np.float64]) -> list[str]:
    """A block's level is rounded more than once, and a lone cell moves it off either end."""
    return [f"mean about {low} to {high}" for low, high in _spans(amounts, reach=1)]


def _looks_like_a_colour(value: object) -> bool:
    return (
        isinstance(value, tuple)
        and len(value) in (3, 4)
        and all(isinstance(level, int | np.integer) and 0 <= level <= 255 for level in value)
    )
