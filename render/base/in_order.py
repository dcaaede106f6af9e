"""Work that must happen in order, but need not hold up its caller."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

_MOST_WAITING = 2


class InOrder:
    """Runs tasks in order on one background thread, which ends when this is garbage collected."""

    def __init__(self) -> None:
        self._thread: ThreadPoolExecutor | None = None
        self._waiting: deque[Future[None]] = deque()

    def do(self, work: Callable[[], None], is_large: bool) -> None:
        """Run `work` after all earlier work: on the thread if it is large, or else at once.

        For small work, using the thread would cost more than it saves.
        """
        if not is_large:
            self.finish()
            work()
            return
        if self._thread is None:
            from concurrent.futures import ThreadPoolExecutor

            self._thread = ThreadPoolExecutor(1)
        self._waiting.append(self._thread.submit(work))
        if len(self._waiting) > _MOST_WAITING:
            self._waiting.popleft().result()

    def finish(self) -> None:
        """Wait for all queued work, and raise any error from it."""
        while self._waiting:
            self._waiting.popleft().result()
