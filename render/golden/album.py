"""Which pictures a report keeps, when it has no room for all."""

import heapq
import json
import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any


class Album:
    """Keeps the entries of lowest rank that fit in `room` bytes, and always one."""

    def __init__(self, room: int) -> None:
        self.entries: dict[int, dict[str, Any]] = {}
        self._room = room
        self._worst_first: list[tuple[int, int, int]] = []
        self._refused_from = math.inf

    def offer(self, number: int, rank: int, make: Callable[[], dict[str, Any]]) -> None:
        """Of two with one rank, the earlier stays. One that has no chance is never made."""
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
    """For a frame that differs, its place in a run of such; else how far the nearest one is."""
    if not any(differs):
        return list(range(len(differs)))

    def since(flags: Sequence[bool], start: int) -> list[int]:
        counts = accumulate(flags, lambda count, flag: 0 if flag else count + 1, initial=start)
        return list(counts)[1:]

    after, before = since(differs, len(differs)), since(differs[::-1], len(differs))[::-1]
    within = since([not flag for flag in differs], 0)
    return [place or min(gaps) for place, *gaps in zip(within, after, before, strict=True)]
