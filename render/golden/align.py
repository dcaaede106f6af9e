"""Pairing the frames of two clips, so that one dropped frame is not a hundred changed ones."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, zip_longest
from statistics import mode
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..draw.picture import Milliseconds
from ..readers import Clip, Still
from .tolerance import Tolerance

_MOST_TO_SEARCH = 4000  # The search is quadratic: its table is then 32 MB.


class Fingerprint(NamedTuple):
    """A frame, or a run of equal ones, without its pixels."""

    digest: bytes
    number: int
    start: Milliseconds | None
    milliseconds: Milliseconds | None
    step: int | None  # None unless the animation is ours.


class Pair(NamedTuple):
    """Two frames at one place on the timeline. A side that lacks one has its previous picture."""

    expected: Fingerprint | None
    actual: Fingerprint | None
    expected_still: Still
    actual_still: Still


Block: TypeAlias = tuple[Sequence[Fingerprint], Sequence[Fingerprint]]


def fingerprints(stills: Iterable[Still]) -> list[Fingerprint]:
    found = []
    time: Milliseconds = 0
    for number, (pixels, milliseconds, step) in enumerate(stills):
        digest = hashlib.sha1(pixels.data, usedforsecurity=False).digest()
        start = time if milliseconds else None
        found.append(Fingerprint(digest, number, start, milliseconds, step))
        time += milliseconds or 0
    return found


def best_blocks(expected: list[Fingerprint], actual: list[Fingerprint], timed: bool) -> list[Block]:
    """The simplest story: of frames as stored, merged or split, paired by place or by search."""
    readings = [(expected, actual)]
    if expected[0].milliseconds or actual[0].milliseconds:
        readings.append((_merged(expected), _merged(actual)))
    if timed:
        usual = mode(frame.milliseconds or 0 for frame in expected)
        readings.append((_split(expected, usual), _split(actual, usual)))

    def edits(blocks: list[Block]) -> int:
        return sum(
            not (a and b) or (a.digest != b.digest) + (timed and a.milliseconds != b.milliseconds)
            for block in blocks
            for a, b in zip_longest(*block)
        )

    return min((blocks for reading in readings for blocks in _candidates(*reading)), key=edits)


def _merged(frames: list[Fingerprint]) -> list[Fingerprint]:
    runs = (list(run) for _, run in groupby(frames, key=lambda frame: frame.digest))
    return [
        run[0]._replace(milliseconds=sum(e.milliseconds or 0 for e in run) or None) for run in runs
    ]


def _split(frames: list[Fingerprint], usual: Milliseconds) -> list[Fingerprint]:
    """Undoes an encoder's merging of two equal frames, as when one between them was dropped."""
    doubled = (
        [e._replace(milliseconds=usual)] * 2 if e.milliseconds == 2 * usual else [e] for e in frames
    )
    return list(chain.from_iterable(doubled))


def _candidates(left: list[Fingerprint], right: list[Fingerprint]) -> Iterator[list[Block]]:
    def agreeing(a: Iterable[Fingerprint], b: Iterable[Fingerprint]) -> int:
        flags = [x.digest == y.digest for x, y in zip(a, b, strict=False)]
        return [*flags, False].index(False)

    head = agreeing(left, right)
    tail = agreeing(reversed(left[head:]), reversed(right[head:]))
    a, b = left[head : len(left) - tail], right[head : len(right) - tail]
    before, after = (
        (left[:head], right[:head]),
        (left[len(left) - tail :], right[len(right) - tail :]),
    )
    can_search = a and b and max(len(a), len(b)) <= _MOST_TO_SEARCH
    if len(a) == len(b) or not can_search:  # Pairing by place says nothing of where a gap is.
        yield [before, (a, b), after]
    if can_search:
        yield [before, *_fewest_edits(a, b), after]


def _fewest_edits(left: list[Fingerprint], right: list[Fingerprint]) -> Iterator[Block]:
    """Equal frames paired so that the fewest are changed, dropped or inserted between them."""
    distance = _edit_distances(left, right)
    i = j = left_done = right_done = 0
    while i < len(left) and j < len(right):
        if left[i].digest == right[j].digest:
            yield left[left_done:i], right[right_done:j]
            yield [left[i]], [right[j]]
            left_done, right_done = i, j = i + 1, j + 1
        elif distance[i, j + 1] < distance[i, j]:
            j += 1
        elif distance[i + 1, j] < distance[i, j]:
            i += 1
        else:
            i, j = i + 1, j + 1
    yield left[left_done:], right[right_done:]


def _edit_distances(left: list[Fingerprint], right: list[Fingerprint]) -> NDArray[np.int16]:
    """At [i, j], Levenshtein's distance from left[i:] to right[j:]."""
    codes = {frame.digest: code for code, frame in enumerate(right)}
    backwards = np.array([codes[frame.digest] for frame in reversed(right)])
    table = np.empty((len(left) + 1, len(right) + 1), np.int16)
    table[0] = columns = np.arange(len(right) + 1, dtype=np.int16)
    for number, frame in enumerate(reversed(left), start=1):
        above = table[number - 1]
        row = above + 1
        row[1:] = np.minimum(row[1:], above[:-1] + (backwards != codes.get(frame.digest, -1)))
        table[number] = np.minimum.accumulate(row - columns) + columns  # Runs of insertions.
    return table[::-1, ::-1]


class _Reader:
    """Frames by number. It only moves forward, but remembers the last two that were asked for."""

    def __init__(self, stills: Iterator[Still]) -> None:
        self.shown = next(stills)
        numbered = enumerate(chain([self.shown], stills))
        self.at = lru_cache(2)(lambda wanted: next(s for number, s in numbered if number == wanted))

    def show(self, frame: Fingerprint | None) -> Still:
        if frame:
            self.shown = self.at(frame.number)
        return self.shown


def pairs(
    blocks: list[Block], expected: Clip, actual: Clip, tolerance: Tolerance
) -> Iterator[Pair]:
    readers = _Reader(tolerance.masked(expected)), _Reader(tolerance.masked(actual))
    for block in blocks:
        left, right = queues = deque(block[0]), deque(block[1])
        while left or right:
            takes = [bool(left), bool(right)]
            # Digests cannot place a gap among frames that all differ a little.
            if left and right and len(left) != len(right):
                longer = int(len(right) > len(left))
                here, other = (
                    readers[side].at(queues[side][0].number) for side in (longer, 1 - longer)
                )
                following = readers[longer].at(queues[longer][1].number)
                if tolerance.changed_count(following, other) < tolerance.changed_count(here, other):
                    takes[1 - longer] = False
            a, b = (
                queue.popleft() if take else None for queue, take in zip(queues, takes, strict=True)
            )
            yield Pair(a, b, readers[0].show(a), readers[1].show(b))
