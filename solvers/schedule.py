"""Turns the step numbers that a caller wants to see into numbers of steps to run."""

from collections.abc import Iterable, Iterator
from itertools import count


def gaps(at: Iterable[int] | None) -> Iterator[int]:
    """Yield how many steps lead to each step number in `at` from the one before, or from 0.

    By default `at` is 0, 1, 2, ... without end.
    """
    previous = 0
    for step in count() if at is None else at:
        if step < previous:
            raise ValueError(f"step numbers must rise from 0, but {step} comes after {previous}")
        yield step - previous
        previous = step
