"""Progress of long runs: a bar on a terminal, and a note anywhere if many minutes remain."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from . import extensions
from .errors import note

_PATIENCE_SECONDS = 0.5  # Shorter runs never import tqdm.
_SECONDS_BEFORE_FORECAST = 3
_MANY_MINUTES = 3


@contextmanager
def progress(
    label: str, total: int, unit: str, may_end_early: bool = False
) -> Iterator[Callable[[int], None]]:
    """Report a run's progress. Yield a function to call with the amount done so far."""
    start, bar, warned = time.monotonic(), None, False
    on_terminal = sys.stderr is not None and sys.stderr.isatty()

    def report(done: int) -> None:
        nonlocal bar, warned
        if (elapsed := time.monotonic() - start) <= _PATIENCE_SECONDS:
            return
        if not warned and done and elapsed >= _SECONDS_BEFORE_FORECAST:
            minutes = elapsed * (total - done) / done / 60
            if warned := minutes >= _MANY_MINUTES:
                forecast = "may take up to" if may_end_early else "will take about"
                note(f"{label}: at this rate, {total:,} {unit}s {forecast} {_span(minutes)} more")
                if advice := extensions.advice():
                    note(advice)
        if bar is not None:
            bar.update(done - bar.n)
        elif on_terminal:
            from tqdm import tqdm

            bar = stack.enter_context(
                tqdm(desc=label, total=total, initial=done, unit=unit, leave=False)
            )

    with ExitStack() as stack:
        yield report


def _span(minutes: float) -> str:
    return f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:,.0f} hours"
