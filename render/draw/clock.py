"""How long each picture shows. All formats count in GIF's 10 ms, so all have the same timing.

Only video can be faster than GIF, and then it counts in units of its own delay.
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
    """Gives each picture its duration, rounding the running total so that errors do not add up.

    For example, 30 fps becomes 30, 40, 30 ms.
    """

    def __init__(self, source: Source, timing: Timing) -> None:
        self._per_step = per_step = source.pictures_per_step
        usual = max(duration(source.defaults.delay) // per_step, SHORTEST_IN_A_GIF)
        self.delay = timing.delay // per_step if timing.delay else timing.our_delay or usual
        self._hold, self._default_hold = timing.hold, timing.default_hold
        self._shortest_own = source.shortest_nanoseconds
        self._pictures_left = len(source)
        self._nanoseconds = self._units = 0
        self._unit = _UNIT
        self._unit_milliseconds: Milliseconds = _UNIT // MILLISECOND
        self.is_too_fast_for_a_gif = self.delay < SHORTEST_IN_A_GIF
        if self.is_too_fast_for_a_gif:
            self._unit = self.delay
            self._unit_milliseconds = Fraction(self.delay, MILLISECOND).limit_denominator(1000)

    @property
    def could_flash(self) -> bool:
        """Whether the pictures change fast enough that they could fail the flash check."""
        shortest = min(filter(None, [self.delay, self._hold, self._shortest_own]))
        return self._pictures_left > 1 and shortest < SAFE_MILLISECONDS * MILLISECOND

    @property
    def has_ended(self) -> bool:
        return not self._pictures_left

    @property
    def tick(self) -> Milliseconds:
        """A time in milliseconds that divides every picture's duration."""
        if self.is_too_fast_for_a_gif:
            return self._unit_milliseconds
        lengths = [self.delay, self._hold or 0, self._default_hold]
        if self._shortest_own or any(length % _UNIT for length in lengths):
            lengths = [_UNIT]
        return math.gcd(*lengths, SECOND) // MILLISECOND

    def advance(self, own: int | None) -> Milliseconds:
        """Return the next picture's milliseconds. `own` is its step's own nanoseconds, if any."""
        self._pictures_left -= 1
        self._nanoseconds += (own or self.delay) if self._pictures_left else self._last(own)
        before, self._units = self._units, (self._nanoseconds + self._unit // 2) // self._unit
        return (self._units - before) * self._unit_milliseconds

    def _last(self, own: int | None) -> int:
        """Return the last picture's duration in nanoseconds, taking the hold into account."""
        if self._hold is None:
            return own or max(self.delay * self._per_step, self._default_hold)
        return self._hold or own or self.delay * self._per_step
