"""How long each picture shows. All formats share GIF's unit, so they share its timing."""

from typing import NamedTuple

from ..base.limits import SAFE_MILLISECONDS
from ..model.scene import Scene
from ..options import values
from ..options.declared import Options

UNIT = 10 * values.MILLISECOND
_DEFAULT_HOLD = 2 * values.SECOND


class Timing(NamedTuple):
    delay: int  # Nanoseconds, like the next two.
    hold: int | None  # If the user set one; 0 for none.
    default_hold: int
    plays: int | None  # None: forever.

    def could_flash(self, shortest_own: int | None) -> bool:
        shortest = min(self.delay, self.hold or self.delay, shortest_own or self.delay)
        return shortest < SAFE_MILLISECONDS * values.MILLISECOND

    def nanoseconds(self, own: int | None, is_last: bool) -> int:
        if is_last and self.hold:
            return self.hold
        if own is None and is_last and self.hold is None:
            return max(self.delay, self.default_hold)
        return own or self.delay


def timing_for(scene: Scene, options: Options) -> Timing:
    return Timing(
        delay=options.delay or options.fps or values.duration(scene.style.delay),
        hold=options.hold,
        default_hold=0 if options.plain or options.loop == "cycle" else _DEFAULT_HOLD,
        plays=options.loop if isinstance(options.loop, int) else None,
    )


class Clock:
    """Rounds the running total instead of each delay, so 30 fps is 30, 40, 30 ms and true."""

    def __init__(self) -> None:
        self._nanoseconds = 0
        self._units = 0

    def advance(self, nanoseconds: int) -> int:
        """The milliseconds to store for a picture that should show this long."""
        self._nanoseconds += nanoseconds
        before, self._units = self._units, (self._nanoseconds + UNIT // 2) // UNIT
        return (self._units - before) * UNIT // values.MILLISECOND
