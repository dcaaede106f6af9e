"""The colours of a history: a style for each way in which a cell's present and past can look."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .colors import Color, mix, ramp
from .scale import CellStyle, Codes, ColorScale
from .themes import Theme

NEVER = -1  # In place of a step's number.

# How many styles to make, so that they fit in a palette. With rings, each takes several colours.
_ROOM, _ROOM_WITH_RINGS = 128, 48
_MOST_AGES, _MOST_FADES = 16, 12
_FEW_KINDS = 48  # With more, their trails cannot fit in a palette anyway.
_DENSITIES = 3  # That are told apart in shrunk blocks, besides none.
_EMPTY, _SCENERY = 30, 22  # Percentages of a colour on the ground.
_TRAIL_START, _TRAIL_END = 55, 8


class PastScale:
    """A table of codes, with a column for each code of the grid and a row for each past.

    Row 0 is for no past. The levels of the ramp follow, and then the fades of each kind's trail.
    Code 0 leaves a cell as the grid draws it.
    """

    def __init__(
        self,
        present: ColorScale,
        theme: Theme,
        color_by: str | None,
        trail: int,
        *,
        last_step: int,
        is_shrunk: bool,
        has_rings: bool,
    ) -> None:
        self.color_by, self.trail, self._last = color_by, trail, last_step
        self._present, self._densities = present.styles(theme), _DENSITIES if is_shrunk else 1
        if not color_by and (blank := present.blank_color(theme)):
            theme = theme._replace(blank=blank)
        self._theme, self.pattern = present.adjust(theme), present.pattern(theme)
        kinds = self.pattern.kinds
        self.kinds = np.array(kinds, np.min_scalar_type(max(kinds)))

        room = _ROOM_WITH_RINGS if has_rings else _ROOM
        self._levels = self._ramp_spans(room)
        self._ramp = _ramp_of(self._theme, len(self._levels))[:: -1 if color_by == "age" else 1]
        # The styles that leave a trail. Under a ramp, all that has gone looks alike.
        self._trailed = [None] if color_by else list(map(self._style_of, range(1, max(kinds) + 1)))
        spare = (room - len(self._levels) * self._densities) // max(1, len(self._trailed))
        fades = _MOST_FADES if len(self._trailed) > _FEW_KINDS else min(_MOST_FADES, max(1, spare))
        self._fades = even_spans(1, trail, fades)

        self._codes = {CellStyle(self._theme.page, self._theme.page): 0}
        self._table = self._make_table()
        self._level_of = _span_numbers(self._levels, last_step + 1)
        self._fade_of = _span_numbers(self._fades, last_step + 1)

    @property
    def styles(self) -> list[CellStyle]:
        return list(self._codes)

    @property
    def name(self) -> str:
        """What its ramp shows, or nothing if it has none."""
        if not self.color_by:
            return "steps gone" if len(self._trailed) <= 1 else ""
        if self.pattern.flash_period:
            return "step of first flash" if self.color_by == "reach" else "steps since a flash"
        return "step reached" if self.color_by == "reach" else "steps unchanged"

    def encode(self, present: Codes, former: Codes, since: NDArray[np.int32], now: int) -> Codes:
        """Return codes, from the grid's, the former kinds, and the step of a reach or change."""
        if self.color_by == "reach":
            rows = self._level_of.take(since)
        else:
            has_past = since != NEVER
            ago = (now + 1 - since) * has_past  # 1 in the step of the change.
            rows = self._level_of.take(ago - (not self.pattern.flash_period)) * has_past
            if self._fades:
                fade = self._fade_of.take(ago)
                trail = 0 if self.color_by else former.astype(np.int16) - 1
                faded = len(self._levels) + trail * len(self._fades) + fade
                rows = np.where((fade > 0) & (self.kinds.take(present) == 0), faded, rows)
        codes: Codes = self._table.take(rows * np.int32(len(self.kinds)) + present)
        return codes

    def key(self) -> list[tuple[CellStyle, str]] | None:
        """Return the styles for a legend, with their labels; or None to keep the grid's own."""
        if self.color_by:
            code = int(self.kinds.argmin() if self.pattern.flash_period else self.kinds.argmax())
            return [
                (self._ramped(code, level) or self._present[code], span_text(span))
                for level, span in enumerate(self._levels)
            ]
        if len(self._trailed) > 1:
            return None
        fades = enumerate(map(span_text, self._fades))
        return [(self._faded(gone, fade), text) for fade, text in fades for gone in self._trailed]

    def _ramp_spans(self, room: int) -> list[range]:
        """Return the steps, or the ages, that each level of the ramp stands for."""
        if not self.color_by:
            return []
        if period := self.pattern.flash_period:
            return even_spans(1, max(1, min(self._last, period)), room)
        if self.color_by == "reach":
            return even_spans(0, self._last, room // (self._densities + 1))
        return _widening_spans(self._last, min(_MOST_AGES, room // (self._densities + 1)))

    def _make_table(self) -> Codes:
        def code_of(style: CellStyle | None) -> int:
            return self._codes.setdefault(style, len(self._codes)) if style else 0

        present = range(len(self.kinds))
        rows = [[code_of(self._without_past(code)) for code in present]]
        rows += [[code_of(self._ramped(c, n)) for c in present] for n in range(len(self._levels))]
        for gone in self._trailed:
            rows += [
                [code_of(self._faded(gone, n))] * len(present) for n in range(len(self._fades))
            ]
        return np.array(rows, np.min_scalar_type(len(self._codes) - 1))

    def _without_past(self, code: int) -> CellStyle | None:
        if self.color_by and self.pattern.starts_filled and self.kinds[code]:
            return self._dimmed(self._theme.ink, _SCENERY, "not reached")
        return None

    def _ramped(self, code: int, level: int) -> CellStyle | None:
        kind, span, color = self.pattern.kinds[code], self._levels[level], self._ramp[level]
        when = f"in steps {span_text(span)}" if len(span) > 1 else f"at step {span[0]}"
        if self.pattern.flash_period:
            if kind:
                return None
            if self.color_by == "reach":
                return self._dimmed(color, 100, f"first flashed {when}")
            style = self._dimmed(color, 100, f"flashed {_steps_text(span)} ago")
            return style._replace(charge=100 - 10 * level)
        state, density = self._state(kind)
        percent = _EMPTY + (100 - _EMPTY) * density // self._densities
        if self.color_by == "reach":
            return self._dimmed(color, percent, f"{state}reached {when}")
        words = f"{state}unchanged for {_steps_text(span)}"
        return self._dimmed(color, percent, words) if kind else None

    def _state(self, kind: int) -> tuple[str, int]:
        """Return what can be said of all kinds that look like this one, and how dense they are."""
        if self.pattern.starts_filled:
            return ("", 1) if kind else ("blank, ", 0)
        greatest = max(1, *self.pattern.kinds)
        density, style = -(-kind * self._densities // greatest), self._style_of(kind)
        if kind and self._densities > 1:
            whole = self._style_of(greatest).meaning
            return f"up to about {density / self._densities:.0%} {whole}, ", density
        return f"{style.explanation or style.meaning}, ", density

    def _faded(self, gone: CellStyle | None, fade: int) -> CellStyle:
        percent = _TRAIL_START - (_TRAIL_START - _TRAIL_END) * fade // len(self._fades)
        words = f"gone for {_steps_text(self._fades[fade])}"
        if gone is None:
            return self._dimmed(self._theme.ink, percent * 2 // 3, words)
        # A flash's white would fade to grey, so it cools to the colour of its halo.
        words += f" (was: {gone.explanation or gone.meaning})"
        style = self._dimmed(gone.halo or gone.color, percent, words)
        return style._replace(halo=gone.halo and mix(style.ground, gone.halo, percent * 2 // 3))

    def _dimmed(self, color: Color, percent: int, meaning: str) -> CellStyle:
        ground = self._theme.ground
        return CellStyle(mix(ground, color, percent), ground, meaning=meaning)

    def _style_of(self, kind: int) -> CellStyle:
        """Return the first style of that kind, and one that has a value if there is any."""
        pairs = zip(self._present, self.pattern.kinds, strict=True)
        return min((style for style, k in pairs if k == kind), key=lambda style: not style.label)


def _ramp_of(theme: Theme, count: int) -> list[Color]:
    """Return colours through all of a theme's hues, from the faintest that stands out."""
    fine = theme.spectrum()
    return ramp(fine[32:], count) if count > 1 else fine[-1:]


def even_spans(first: int, last: int, most: int) -> list[range]:
    """Split the numbers from `first` to `last` into at most so many runs of about one length."""
    length = last - first + 1
    count = min(length, most)
    edges = [first + length * place // max(1, count) for place in range(count + 1)]
    return [range(*pair) for pair in pairwise(edges)]


def _widening_spans(last: int, most: int) -> list[range]:
    """Return spans from 0, each a fixed share of all before it, since most change is recent."""
    for percent in range(10, 1000, 5):
        edges = [0]
        while edges[-1] <= last:
            edges.append(min(last + 1, edges[-1] + max(1, edges[-1] * percent // 100)))
        if len(edges) - 1 <= most:
            break
    return [range(*pair) for pair in pairwise(edges)]


def _span_numbers(spans: Sequence[range], highest: int) -> NDArray[np.int16]:
    """Return which span holds each number, counted from 1; or 0 for none, as for `NEVER`."""
    numbers = np.zeros(highest + 2, np.int16)
    for number, span in enumerate(spans, start=1):
        numbers[span.start : min(span.stop, highest + 1)] = number
    return numbers


def span_text(span: range) -> str:
    return f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0])


def _steps_text(span: range) -> str:
    return "1 step" if span == range(1, 2) else f"{span_text(span)} steps"
