"""Pairing the frames of two clips, so that one dropped frame is not a hundred changed ones."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, zip_longest
from statistics import mode
from typing import NamedTuple, TypeAlias

from ..draw.picture import Milliseconds
from ..readers import Clip, Still
from .tolerance import Tolerance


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
    """Return the pairing with the fewest edits, trying frames as stored, merged and split."""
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
    """Join each run of equal frames into one."""
    runs = (list(run) for _, run in groupby(frames, key=lambda frame: frame.digest))
    return [
        run[0]._replace(milliseconds=sum(e.milliseconds or 0 for e in run) or None) for run in runs
    ]


def _split(frames: list[Fingerprint], usual: Milliseconds) -> list[Fingerprint]:
    """Undo an encoder's merging of two equal frames, as when one between them was dropped."""
    doubled = (
        [e._replace(milliseconds=usual)] * 2 if e.milliseconds == 2 * usual else [e] for e in frames
    )
    return list(chain.from_iterable(doubled))


def _candidates(left: list[Fingerprint], right: list[Fingerprint]) -> Iterator[list[Block]]:
    """Yield ways to pair the frames between an equal start and end: by place, and by search."""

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
    if len(a) == len(b) or not (a and b):  # Pairing by place says nothing of where a gap is.
        yield [before, (a, b), after]
    if a and b:
        yield [before, *_fewest_edits(a, b), after]


def _fewest_edits(left: list[Fingerprint], right: list[Fingerprint]) -> Iterator[Block]:
    """Yield runs of equal frames, with the fewest changed, dropped or inserted between them."""
    from rapidfuzz.distance import Levenshtein

    digests = ([frame.digest for frame in frames] for frames in (left, right))
    left_done = right_done = 0
    for i, j, length in Levenshtein.editops(*digests).as_matching_blocks():
        yield left[left_done:i], right[right_done:j]
        yield left[i : i + length], right[j : j + length]
        left_done, right_done = i + length, j + length


class _Reader:
    """Reads frames by number. It only moves forward, but remembers the last two."""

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
