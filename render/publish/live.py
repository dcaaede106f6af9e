"""A view of a run as it goes, in a terminal or a notebook, which takes little of its time."""

import weakref
from collections.abc import Callable
from time import perf_counter
from typing import Protocol

from ..draw.canvas import Canvas
from ..draw.figure import Figure
from ..draw.painter import Picture
from .notebooks import notebook
from .still import Still
from .terminal import terminal

_LARGEST_SHARE_OF_TIME = 0.08  # With room for a picture that is slower than the one before.
_FIRST_GUESS, _SHORTEST_GAP = 0.03, 0.05  # Seconds.


class Screen(Protocol):
    def show(self, still: Still) -> None:
        """Put that in place of whatever it showed last."""

    def leave(self) -> None:
        """Let the last picture stay."""


class LiveView:
    """Shows a picture whenever the time that it has spent is a small enough share of the run's."""

    def __init__(self, screen: Screen) -> None:
        self._screen, self._started, self._spent = screen, perf_counter(), 0.0
        weakref.finalize(self, screen.leave)  # A run may fail, or never be saved.
        self._due = self._started + _FIRST_GUESS / _LARGEST_SHARE_OF_TIME

    @classmethod
    def if_watched(cls) -> "LiveView | None":
        """Return a view, unless there is neither a notebook nor a terminal to show it."""
        screen = notebook() or terminal()
        return cls(screen) if screen else None

    def offer(self, draw: Callable[[], Still | None]) -> None:
        """Draw and show a picture, if there is time for it."""
        if (before := perf_counter()) < self._due:
            return
        if still := draw():
            self._screen.show(still)
        took = (now := perf_counter()) - before
        self._spent += took
        # The run must first earn the next picture too, which should take as long.
        paid_for = self._started + (self._spent + took) / _LARGEST_SHARE_OF_TIME
        self._due = max(paid_for, now + _SHORTEST_GAP)

    def end(self, draw: Callable[[], Still | None]) -> None:
        """Show the last picture, and leave it there."""
        if still := draw():
            self._screen.show(still)
        self._screen.leave()


class LiveSink:
    """Shows a figure's pictures as they are drawn, for a simulation that runs only then."""

    def __init__(self, figure: Figure, view: LiveView) -> None:
        self._figure, self._view = figure, view
        self._canvas, self._left = Canvas(), figure.pictures

    def add(self, picture: Picture) -> None:
        self._canvas.paint(picture.parts)
        self._left -= 1
        show = self._view.offer if self._left else self._view.end
        show(lambda: Still.of(self._figure, self._canvas, picture))
