"""The shades of a history: one for each way in which a cell's present and past can look."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.errors import Error, option
from ..model.colour import Colour, mix, ramp
from ..model.grid import Cells
from ..model.scene import Key, Scene, Swatch
from ..model.themes import Theme
from ..options.groups import Look, Past

NEVER = -1  # In place of a step's number.

_ROOM, _ROOM_WITH_RINGS = 128, 48  # For new shades. With rings, each takes several colours.
_MOST_AGES, _MOST_FADES = 16, 12
_MOST_TO_TRAIL = 48
_DENSITIES = 3  # That are told apart in shrunk blocks, besides none.
_EMPTY, _SCENERY = 30, 22  # Percentages of a colour on the page.
_TRAIL_START, _TRAIL_END = 55, 8


@dataclass(frozen=True)
class _Own:
    """As the scene draws it."""

    shade: int

    def swatch(self, theme: Theme, own: Sequence[Swatch], colours: Sequence[Colour]) -> Swatch:
        return own[self.shade]


@dataclass(frozen=True)
class _Scenery:
    """As it was at the start, whatever that was."""

    def swatch(self, theme: Theme, own: Sequence[Swatch], colours: Sequence[Colour]) -> Swatch:
        return Swatch(mix(theme.page, theme.ink, _SCENERY), theme.page, meaning="not reached")


@dataclass(frozen=True)
class _Ramped:
    level: int
    percent: int
    meaning: str
    charge: int = 100

    def swatch(self, theme: Theme, own: Sequence[Swatch], colours: Sequence[Colour]) -> Swatch:
        colour = mix(theme.page, colours[self.level], self.percent)
        return Swatch(colour, theme.page, self.charge, meaning=self.meaning)


@dataclass(frozen=True)
class _Faded:
    shade: int | None  # What has gone, unless the ramp has taken its colour.
    percent: int
    meaning: str

    def swatch(self, theme: Theme, own: Sequence[Swatch], colours: Sequence[Colour]) -> Swatch:
        page = theme.page
        if self.shade is None:
            return Swatch(mix(page, theme.ink, self.percent * 2 // 3), page, meaning=self.meaning)
        gone = own[self.shade]
        if not gone.halo:
            return Swatch(mix(page, gone.colour, self.percent), page, meaning=self.meaning)
        # A flash's white would fade to grey, so it cools to the colour of its halo.
        halo = mix(page, gone.halo, self.percent * 2 // 3)
        return Swatch(mix(page, gone.halo, self.percent), page, halo=halo, meaning=self.meaning)


_Tint: TypeAlias = _Own | _Scenery | _Ramped | _Faded


class Tints:
    """A table of new shades, with a column for each of the scene's and a row for each past.

    Row 0 is for no past. The levels of the ramp follow, and then the trails of each kind.
    """

    def __init__(self, scene: Scene, past: Past, look: Look) -> None:
        self.pattern = pattern = scene.pattern(look.theme)
        self.kinds = np.array(pattern.kinds, np.uint8)
        self._past, self._last = past, scene.schedule.last
        _, swatches = scene.swatches(look.theme)
        self._meanings = [swatch.meaning for swatch in swatches]
        self._explanations = [swatch.explanation or swatch.meaning for swatch in swatches]
        self._densities = _DENSITIES if scene.view.shrink > 1 else 1
        room = _ROOM_WITH_RINGS if look.cells == "glow" else _ROOM
        self._levels = self._ramp_spans(room)
        self._trailed = self._shades_to_trail()
        spare = room - len(self._levels) * self._densities
        fades = min(_MOST_FADES, max(1, spare // max(1, len(self._trailed))))
        self._fades = _even_spans(1, past.trail, fades)

        self._numbers: dict[_Tint, int] = {}
        rows = [[self._number(tint) for tint in row] for row in self._rows()]
        self._table = np.array(rows, np.uint8)
        self._level_of = _places(self._levels, self._last + 1)
        self._fade_of = _places(self._fades, self._last + 1)

    def shades(self, own: Cells, former: Cells, since: NDArray[np.int32], now: int) -> Cells:
        """From the scene's shades, the kinds before them, and the step of the reach or change."""
        if self._past.color_by == "reach":
            rows = self._level_of.take(since)
        else:
            has_past = since != NEVER
            ago = (now + 1 - since) * has_past  # 1 in the step of the change.
            rows = self._level_of.take(ago - (not self.pattern.is_flashes)) * has_past
            if self._fades:
                fade = self._fade_of.take(ago)
                trail = 0 if self._past.color_by else former.astype(np.int16) - 1
                faded = len(self._levels) + trail * len(self._fades) + fade
                rows = np.where((fade > 0) & (self.kinds.take(own) == 0), faded, rows)
        return self._table.take(rows * np.int32(len(self.kinds)) + own)

    def swatches(self, theme: Theme, own: Sequence[Swatch]) -> list[Swatch]:
        colours = _colours(theme, len(self._levels))
        if self._past.color_by == "age":
            colours.reverse()  # What is new stands out.
        return [tint.swatch(theme, own, colours) for tint in self._numbers]

    @property
    def key(self) -> Key:
        if not self._past.color_by:
            if len(self._trailed) > 1:
                shades = [shade for shade in self._trailed if shade is not None]
                return Key([(int(self._table[0, s]), self._meanings[s]) for s in shades], False)
            faded = [n for tint, n in self._numbers.items() if isinstance(tint, _Faded)]
            entries = list(zip(faded, map(_span_text, self._fades), strict=False))
            return Key(entries, is_ramp=True, name="steps gone")
        name = "step reached" if self._past.color_by == "reach" else "steps unchanged"
        shade = int(self.kinds.argmax())
        if self.pattern.is_flashes:
            name = (
                "step of first flash" if self._past.color_by == "reach" else "steps since a flash"
            )
            shade = int(self.kinds.argmin())
        spans = enumerate(self._levels, start=1)
        entries = [(int(self._table[row, shade]), _span_text(span)) for row, span in spans]
        return Key(entries, is_ramp=True, name=name)

    def _ramp_spans(self, room: int) -> list[range]:
        if not self._past.color_by:
            return []
        if self.pattern.is_flashes:
            return _even_spans(1, max(1, min(self._last, self.pattern.longest_wait)), room)
        if self._past.color_by == "reach":
            return _even_spans(0, self._last, room // (self._densities + 1))
        return _widening_spans(self._last, min(_MOST_AGES, room // (self._densities + 1)))

    def _shades_to_trail(self) -> list[int | None]:
        if self._past.color_by:
            return [None]
        kinds = self.pattern.kinds
        if max(kinds) > _MOST_TO_TRAIL:
            raise Error(
                f"{option('trail')} fades each value in its own colours, so it takes"
                f" {_MOST_TO_TRAIL} values at most, and no {option('range')}"
            )
        return [kinds.index(kind) for kind in range(1, max(kinds) + 1)]

    def _number(self, tint: _Tint) -> int:
        return self._numbers.setdefault(tint, len(self._numbers))

    def _rows(self) -> list[list[_Tint]]:
        shades = range(len(self.kinds))
        rows = [[self._without_past(shade) for shade in shades]]
        rows += [[self._ramped(s, level) for s in shades] for level in range(len(self._levels))]
        for gone in self._trailed:
            rows += [[self._faded(gone, fade)] * len(shades) for fade in range(len(self._fades))]
        return rows

    def _without_past(self, shade: int) -> _Tint:
        is_scenery = self._past.color_by and self.pattern.has_scenery and self.kinds[shade]
        return _Scenery() if is_scenery else _Own(shade)

    def _ramped(self, shade: int, level: int) -> _Tint:
        kind, span = self.pattern.kinds[shade], self._levels[level]
        when = f"in steps {_span_text(span)}" if len(span) > 1 else f"at step {span[0]}"
        if self.pattern.is_flashes:
            if kind:
                return _Own(shade)
            if self._past.color_by == "reach":
                return _Ramped(level, 100, f"first flashed {when}")
            return _Ramped(level, 100, f"flashed {_steps(span)} ago", charge=100 - 10 * level)
        state, density = self._state(kind)
        percent = _EMPTY + (100 - _EMPTY) * density // self._densities
        if self._past.color_by == "reach":
            return _Ramped(level, percent, f"{state}reached {when}")
        if not kind:
            return _Own(shade)
        return _Ramped(level, percent, f"{state}unchanged for {_steps(span)}")

    def _state(self, kind: int) -> tuple[str, int]:
        """What can be said of all kinds that look like this one, and how dense they are."""
        if self.pattern.has_scenery:
            return ("", 1) if kind else ("blank, ", 0)
        density = -(-kind * self._densities // max(1, *self.pattern.kinds))
        if kind and self._densities > 1:
            whole = self._meanings[int(self.kinds.argmax())]
            return f"up to about {density / self._densities:.0%} {whole}, ", density
        return f"{self._explanations[self.pattern.kinds.index(kind)]}, ", density

    def _faded(self, gone: int | None, fade: int) -> _Tint:
        percent = _TRAIL_START - (_TRAIL_START - _TRAIL_END) * fade // len(self._fades)
        what = "" if gone is None else f" (was: {self._explanations[gone]})"
        return _Faded(gone, percent, f"gone for {_steps(self._fades[fade])}{what}")


def _colours(theme: Theme, count: int) -> list[Colour]:
    """All of a theme's hues, from the faintest that still stands out from the page."""
    fine = ramp([*dict.fromkeys([*theme.charge, theme.finale, theme.flash])], 256)
    return ramp(fine[32:], count) if count > 1 else fine[-1:]


def _even_spans(first: int, last: int, most: int) -> list[range]:
    length = last - first + 1
    count = min(length, most)
    edges = [first + length * place // max(1, count) for place in range(count + 1)]
    return [range(*pair) for pair in pairwise(edges)]


def _widening_spans(last: int, most: int) -> list[range]:
    """From 0, each a fixed share longer than those before it: most change is recent."""
    for percent in range(10, 1000, 5):
        edges = [0]
        while edges[-1] <= last:
            edges.append(min(last + 1, edges[-1] + max(1, edges[-1] * percent // 100)))
        if len(edges) - 1 <= most:
            break
    return [range(*pair) for pair in pairwise(edges)]


def _places(spans: Sequence[range], highest: int) -> NDArray[np.int16]:
    """For each number, which span holds it, from 1; or 0 for none, as for `NEVER`."""
    places = np.zeros(highest + 2, np.int16)
    for place, span in enumerate(spans, start=1):
        places[span.start : min(span.stop, highest + 1)] = place
    return places


def _span_text(span: range) -> str:
    return f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0])


def _steps(span: range) -> str:
    return "1 step" if span == range(1, 2) else f"{_span_text(span)} steps"
