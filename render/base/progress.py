"""A progress bar for long runs on a terminal. Short runs never import tqdm."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE_SECONDS = 0.5


@contextmanager
def progress(label: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the amount done so far."""
    due, bar = time.monotonic() + _PATIENCE_SECONDS, None
    on_terminal = sys.stderr is not None and sys.stderr.isatty()

    def report(done: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(done - bar.n)
        elif on_terminal and time.monotonic() > due:
            from tqdm import tqdm

            bar = stack.enter_context(
                tqdm(desc=label, total=total, initial=done, unit=unit, leave=False)
            )

    with ExitStack() as stack:
        yield report
