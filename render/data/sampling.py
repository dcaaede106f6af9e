"""Choosing which of a user's steps to store, when their number may be unknown until the end."""

from dataclasses import replace
from typing import NamedTuple

from ..base import limits
from ..base.errors import note, option
from ..base.schedule import Schedule
from ..options.groups import Options

_USUAL, _SHORTEST = 200, 20  # Delays, in milliseconds.
_MOVING_MILLISECONDS = 18_000  # The hold follows.
DELAY = f"{_USUAL}ms"

# Steps stored for each that will be drawn, so that a stride near the best is left.
_LEAST_SPARE = 2


def delay_for(pictures: int) -> str:
    """Return the default delay, or a shorter one that brings so many pictures nearer to 20 s."""
    milliseconds = _MOVING_MILLISECONDS // max(1, pictures - 1) // 10 * 10
    return f"{min(max(milliseconds, _SHORTEST), _USUAL)}ms"


class Sampler(NamedTuple):
    """Stores every so many steps from the first. Its stride doubles whenever it has plenty."""

    first: int
    due: int  # The next step to store, unless the last comes first.
    stride: int
    doubles_after: int | None = limits.STEPS  # None if it stores every step, drawn or not.

    @classmethod
    def start(cls, options: Options, count: int | None, stores_all: bool) -> "Sampler":
        """Return the sampler for step 0, given the number of steps if that is known."""
        first, pace = options.steps.start or 0, options.pace(DELAY)
        if stores_all:
            return cls(0, 0, 1, doubles_after=None)
        if not pace:
            return cls(first, first, options.steps.every or 1)
        if count is None:
            return cls(first, first, 1, min(limits.STEPS, 2 * _LEAST_SPARE * pace.gaps))
        last = count - 1 if options.steps.last is None else min(options.steps.last, count - 1)
        return cls(first, first, pace.stride(last - first))

    def after(self, number: int) -> "Sampler":
        """Return the sampler for the steps after that one, which has been stored."""
        first, due, stride, doubles_after = self
        if number != due:
            return self
        if (number - first) // stride == doubles_after:
            stride *= 2
        return Sampler(first, due + stride, stride, doubles_after)

    def schedule(self, last: int, options: Options) -> Schedule:
        """Return the steps to draw, all of which were stored."""
        asked = options.steps.schedule(last)
        span, every = last - asked.first, self.stride if self.doubles_after else asked.every
        if pace := options.pace(DELAY):
            every *= pace.stride(span / every)
        while span / every > limits.STEPS:
            every *= 2
        if every > asked.every and not pace:
            note(
                f"past the limit of {limits.PICTURES:,} pictures, so one step in {every} is drawn;"
                f" choose for yourself with {option('every')} or {option('length')}"
            )
        return replace(asked, every=every)
