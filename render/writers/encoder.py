"""Encoding pictures on threads, in order, with a limit on how many are in progress."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from ..solvers import native

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

T = TypeVar("T")
R = TypeVar("R")

_PIXELS_IN_FLIGHT = 2**25


class Encoder(Generic[T, R]):
    """Encodes items on a thread pool, and delivers the results in order on the caller's thread."""

    def __init__(
        self, encode: Callable[[T], R], deliver: Callable[[R], object], size: tuple[int, int]
    ) -> None:
        """Choose the number of threads from `size`, the largest width and height of a picture."""
        self._encode, self._deliver = encode, deliver
        room = _PIXELS_IN_FLIGHT // (size[0] * size[1])
        self._threads = min(native.CPU_COUNT, room)
        self._most_waiting = min(2 * self._threads, room)
        self._waiting: deque[Callable[[], R]] = deque()
        self._pool: ThreadPoolExecutor | None = None

    def add(self, item: T, is_large: bool) -> None:
        """Queue an item. A small one is encoded at once, since a thread would cost more."""
        if is_large and self._threads > 1:
            if self._pool is None:
                from concurrent.futures import ThreadPoolExecutor

                self._pool = ThreadPoolExecutor(self._threads)
            self._waiting.append(self._pool.submit(self._encode, item).result)
        elif self._waiting:
            result = self._encode(item)
            self._waiting.append(lambda: result)
        else:
            self._deliver(self._encode(item))
        if len(self._waiting) > self._most_waiting:
            self._deliver(self._waiting.popleft()())

    def finish(self) -> None:
        """Wait for every queued item, and deliver its result."""
        while self._waiting:
            self._deliver(self._waiting.popleft()())

    def stop(self) -> None:
        """Cancel the queued items and shut down the threads, without waiting."""
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
