"""Choosing which pictures a report keeps when it has no room for them all."""

import heapq
import json
import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any


class Album:
    """A collection that keeps the lowest-ranked entries that fit in `room` bytes, at least one."""

    def __init__(self, room: int) -> None:
        self.entries: dict[int, dict[str, Any]] = {}
        self._room = room
        self._worst_first: list[tuple[int, int, int]] = []
        self._refused_from = math.inf

    def offer(self, number: int, rank: int, make: Callable[[], dict[str, Any]]) -> None:
        """Add the entry that `make` returns, then evict the highest ranks until the rest fit.

        Of two with the same rank, the earlier stays. `make` is not called if the entry could not
        stay.
        """
        if rank >= self._refused_from:
            return
        self.entries[number] = make()
        size = len(json.dumps(self.entries[number]))
        self._room -= size
        heapq.heappush(self._worst_first, (-rank, -number, size))
        while self._room < 0 and len(self.entries) > 1:
            negated_rank, negated_number, size = heapq.heappop(self._worst_first)
            del self.entries[-negated_number]
            self._room += size
            self._refused_from = -negated_rank


def ranks(differs: Sequence[bool]) -> list[int]:
    """Return a rank for each frame, where lower ranks are more worth showing.

    A frame that differs is ranked by its position in its run of differing frames. Any other is
    ranked by its distance to the nearest frame that differs.
    """
    if not any(differs):
        return list(range(len(differs)))

    def since(flags: Sequence[bool], start: int) -> list[int]:
        counts = accumulate(flags, lambda count, flag: 0 if flag else count + 1, initial=start)
        return list(counts)[1:]

    after, before = since(differs, len(differs)), since(differs[::-1], len(differs))[::-1]
    within = since([not flag for flag in differs], 0)
    return [place or min(gaps) for place, *gaps in zip(within, after, before, strict=True)]
