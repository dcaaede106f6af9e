"""Pairing the frames of two clips, so that one dropped frame is not a hundred changed ones."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, groupby, zip_longest
from statistics import mode
from typing import NamedTuple, TypeAlias

from ..readers import Clip, Still
from ..readers.clip import Milliseconds
from .tolerance import Tolerance

_MOST_TO_SEARCH = 4000  # The search can be quadratic.


class Entry(NamedTuple):
    """A frame, or a run of equal ones, without its pixels."""

    digest: bytes
    number: int
    start: Milliseconds | None
    milliseconds: Milliseconds | None
    step: int | None  # None unless the animation is ours.


class Moment(NamedTuple):
    """One place on the shared timeline. A side that lacks it has the picture it showed before."""

    expected: Entry | None
    actual: Entry | None
    expected_still: Still
    actual_still: Still


Block: TypeAlias = tuple[Sequence[Entry], Sequence[Entry]]


def entries(stills: Iterable[Still]) -> list[Entry]:
    found = []
    time: Milliseconds = 0
    for number, (pixels, milliseconds, step) in enumerate(stills):
        digest = hashlib.sha1(pixels.data, usedforsecurity=False).digest()
        start = time if milliseconds else None
        found.append(Entry(digest, number, start, milliseconds, step))
        time += milliseconds or 0
    return found


def best_blocks(expected: list[Entry], actual: list[Entry], timed: bool) -> list[Block]:
    """The simplest story: of frames as stored, merged or split, paired by place or by search."""
    readings = [(expected, actual)]
    if expected[0].milliseconds or actual[0].milliseconds:
        readings.append((_merged(expected), _merged(actual)))
    if timed:
        usual = mode(entry.milliseconds or 0 for entry in expected)
        readings.append((_split(expected, usual), _split(actual, usual)))

    def edits(blocks: list[Block]) -> int:
        pairs = (pair for block in blocks for pair in zip_longest(*block))
        return sum(
            not (a and b) or (a.digest != b.digest) + (timed and a.milliseconds != b.milliseconds)
            for a, b in pairs
        )

    return min((blocks for reading in readings for blocks in _candidates(*reading)), key=edits)


def _merged(frames: list[Entry]) -> list[Entry]:
    runs = (list(run) for _, run in groupby(frames, key=lambda entry: entry.digest))
    return [
        run[0]._replace(milliseconds=sum(e.milliseconds or 0 for e in run) or None) for run in runs
    ]


def _split(frames: list[Entry], usual: Milliseconds) -> list[Entry]:
    """Undoes an encoder's merging of two equal frames, as when one between them was dropped."""
    doubled = (
        [e._replace(milliseconds=usual)] * 2 if e.milliseconds == 2 * usual else [e] for e in frames
    )
    return list(chain.from_iterable(doubled))


def _candidates(left: list[Entry], right: list[Entry]) -> Iterator[list[Block]]:
    def agreeing(a: Iterable[Entry], b: Iterable[Entry]) -> int:
        flags = [x.digest == y.digest for x, y in zip(a, b, strict=False)]
        return [*flags, False].index(False)

    head = agreeing(left, right)
    tail = agreeing(reversed(left[head:]), reversed(right[head:]))
    a, b = left[head : len(left) - tail], right[head : len(right) - tail]
    before, after = (
        (left[:head], right[:head]),
        (left[len(left) - tail :], right[len(right) - tail :]),
    )
    yield [before, (a, b), after]
    if max(len(a), len(b)) <= _MOST_TO_SEARCH:
        matcher = SequenceMatcher(
            None, [e.digest for e in a], [e.digest for e in b], autojunk=False
        )
        yield [before, *((a[i:j], b[k:m]) for _, i, j, k, m in matcher.get_opcodes()), after]


class _Reader:
    """Frames by number. It only moves forward, but remembers the last two that were asked for."""

    def __init__(self, stills: Iterator[Still]) -> None:
        self.shown = next(stills)
        numbered = enumerate(chain([self.shown], stills))
        self.at = lru_cache(2)(lambda wanted: next(s for number, s in numbered if number == wanted))

    def show(self, entry: Entry | None) -> Still:
        if entry:
            self.shown = self.at(entry.number)
        return self.shown


def moments(
    blocks: list[Block], expected: Clip, actual: Clip, tolerance: Tolerance
) -> Iterator[Moment]:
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
            yield Moment(a, b, readers[0].show(a), readers[1].show(b))
