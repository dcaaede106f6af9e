"""How long each picture shows. All formats share GIF's unit, so they share its timing.

Only video can be faster than GIF, and then its unit is its delay.
"""

import math
from fractions import Fraction

from ..base.limits import SAFE_MILLISECONDS
from ..data.source import Source
from ..options.groups import Timing
from ..options.values import MILLISECOND, SECOND, SHORTEST_IN_A_GIF, duration
from .picture import Milliseconds

_UNIT = 10 * MILLISECOND


class Clock:
    """Rounds the running total instead of each delay, so 30 fps is 30, 40, 30 ms and true."""

    def __init__(self, source: Source, timing: Timing) -> None:
        self._delay = timing.delay or duration(source.defaults.delay)
        self._hold, self._default_hold = timing.hold, timing.default_hold
        self._shortest_own = source.shortest_nanoseconds
        self._pictures_left = len(source)
        self._nanoseconds = self._units = 0
        self._unit = _UNIT
        self._unit_milliseconds: Milliseconds = _UNIT // MILLISECOND
        self.is_too_fast_for_a_gif = self._delay < SHORTEST_IN_A_GIF
        if self.is_too_fast_for_a_gif:
            self._unit = self._delay
            self._unit_milliseconds = Fraction(self._delay, MILLISECOND).limit_denominator(1000)

    @property
    def could_flash(self) -> bool:
        """False if the timing alone passes the flash check."""
        shortest = min(filter(None, [self._delay, self._hold, self._shortest_own]))
        return self._pictures_left > 1 and shortest < SAFE_MILLISECONDS * MILLISECOND

    @property
    def has_ended(self) -> bool:
        return not self._pictures_left

    @property
    def tick(self) -> Milliseconds:
        """A time of which every picture lasts a whole number."""
        if self.is_too_fast_for_a_gif:
            return self._unit_milliseconds
        lengths = [self._delay, self._hold or 0, self._default_hold]
        if self._shortest_own or any(length % _UNIT for length in lengths):
            lengths = [_UNIT]
        return math.gcd(*lengths, SECOND) // MILLISECOND

    def advance(self, own: int | None) -> Milliseconds:
        """The milliseconds to store for the next picture, whose step may have its own duration."""
        self._pictures_left -= 1
        self._nanoseconds += (own or self._delay) if self._pictures_left else self._last(own)
        before, self._units = self._units, (self._nanoseconds + self._unit // 2) // self._unit
        return (self._units - before) * self._unit_milliseconds

    def _last(self, own: int | None) -> int:
        if self._hold is None:
            return own or max(self._delay, self._default_hold)
        return self._hold or own or self._delay
