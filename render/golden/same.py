"""Testing in one streaming pass whether two clips look the same, but not how they differ."""

from collections.abc import Iterator
from itertools import chain, zip_longest

import numpy as np

from ..draw.picture import Milliseconds
from ..readers import Clip, Still
from .tolerance import Tolerance


def look_the_same(expected: Clip, actual: Clip, tolerance: Tolerance) -> bool:
    streams = tolerance.masked(expected), tolerance.masked(actual)
    firsts = [next(stream) for stream in streams]
    left, right = (chain([first], stream) for first, stream in zip(firsts, streams, strict=True))
    timed = [first.milliseconds is not None for first in firsts]
    if not any(timed):
        return all(a and b and tolerance.allows(a, b) for a, b in zip_longest(left, right))
    if not all(timed):
        return _same_pictures(left, right, tolerance)
    walk = _same_pictures if tolerance.ignore_timing else _same_at_every_moment
    if expected.plays == actual.plays and walk(left, right, tolerance):
        return True
    # Timing is invisible in clips that never change.
    return all(_never_moves(clip, tolerance) for clip in (expected, actual)) and tolerance.allows(
        *firsts
    )


def _same_at_every_moment(
    left: Iterator[Still], right: Iterator[Still], tolerance: Tolerance
) -> bool:
    """Return whether two clips match at every instant, however time is split into frames."""
    lead: Milliseconds = 0  # How much later the left picture ends than the right one.
    a = b = None
    while True:
        next_left, next_right = lead <= 0, lead >= 0
        a, b = next(left, None) if next_left else a, next(right, None) if next_right else b
        if a is None or b is None:
            return a is b
        if not tolerance.allows(a, b):
            return False
        lead += (a.milliseconds or 0) * next_left - (b.milliseconds or 0) * next_right


def _same_pictures(left: Iterator[Still], right: Iterator[Still], tolerance: Tolerance) -> bool:
    """Return whether two clips show the same pictures in order. Either may repeat a picture."""
    a, b = next(left), next(right)
    next_a, next_b = next(left, None), next(right, None)
    if not tolerance.allows(a, b):
        return False
    while next_a or next_b:
        if next_a and next_b and tolerance.allows(next_a, next_b):
            a, b, next_a, next_b = next_a, next_b, next(left, None), next(right, None)
        elif next_a and tolerance.allows(next_a, b):
            a, next_a = next_a, next(left, None)
        elif next_b and tolerance.allows(a, next_b):
            b, next_b = next_b, next(right, None)
        else:
            return False
    return True


def _never_moves(clip: Clip, tolerance: Tolerance) -> bool:
    stills = tolerance.masked(clip)
    first = next(stills)
    return all(np.array_equal(first.pixels, still.pixels) for still in stills)
