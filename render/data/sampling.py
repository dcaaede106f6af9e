"""Choosing which of a user's steps to store, when their number may be unknown until the end."""

from dataclasses import replace
from typing import NamedTuple

from ..base.schedule import Schedule
from ..options.groups import Options

DELAY = "200ms"  # The default for users' steps.

_LEAST_SPARE = (
    2  # Steps stored for each that will be drawn, so that a stride near the best is left.
)


class Sampler(NamedTuple):
    """Stores every so many steps. To fill a length, its stride doubles whenever it has plenty."""

    options: Options
    due: int  # The next step to store, unless the last comes first.
    stride: int
    plenty: int | None = None

    @classmethod
    def start(cls, options: Options, count: int | None = None) -> "Sampler":
        """Return the sampler for step 0, given the number of steps if that is known."""
        first, pace = options.steps.start or 0, options.pace(DELAY)
        if options.look.shows_history:  # It needs the steps that are not drawn, too.
            return cls(options, 0, 1)
        if not pace:
            return cls(options, first, options.steps.every or 1)
        if count is None:
            return cls(options, first, 1, plenty=2 * _LEAST_SPARE * pace.gaps)
        last = count - 1 if options.steps.last is None else min(options.steps.last, count - 1)
        return cls(options, first, pace.stride(last - first))

    def after(self, number: int) -> "Sampler":
        """Return the sampler for the steps after that one, which has been stored."""
        options, due, stride, plenty = self
        if number != due:
            return self
        if plenty and (number - (options.steps.start or 0)) // stride == plenty:
            stride *= 2
        return Sampler(options, due + stride, stride, plenty)

    def schedule(self, last: int) -> Schedule:
        """Return the steps to draw, all of which were stored."""
        schedule, shows_history = self.options.steps.schedule(last), self.options.look.shows_history
        every = schedule.every if shows_history else self.stride
        if (self.plenty or shows_history) and (pace := self.options.pace(DELAY)):
            every *= pace.stride((schedule.last - schedule.first) / every)
        return replace(schedule, every=every)
