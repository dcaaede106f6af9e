"""Postponing Ctrl-C, so that a change of several steps is never left half made."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
STOP_SIGNALS = [stop for stop in signal.Signals if stop.name in _STOPS]


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Postpone Ctrl-C and the other stop signals until the block has ended."""
    arrived: list[int] = []
    on_main_thread = threading.current_thread() is threading.main_thread()  # Others get none.
    try:
        with ExitStack() as restoring:
            for stop in STOP_SIGNALS:
                if on_main_thread and signal.getsignal(stop) not in (None, signal.SIG_IGN):
                    handler = signal.signal(stop, lambda number, _: arrived.append(number))
                    restoring.callback(signal.signal, stop, handler)
            yield
    finally:
        if arrived:
            signal.raise_signal(arrived[0])
