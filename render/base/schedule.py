"""Which steps are drawn."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """Every so many steps from the first, and the last wherever it falls."""

    first: int
    last: int
    every: int = 1

    def __len__(self) -> int:
        return len(range(self.first, self.last, self.every)) + 1

    def __iter__(self) -> Iterator[int]:
        yield from range(self.first, self.last, self.every)
        yield self.last

    def __contains__(self, step: int) -> bool:
        first, last = self.first, self.last
        return step == last or (first <= step < last and (step - first) % self.every == 0)

    def __getitem__(self, place: int) -> int:
        return min(self.first + place * self.every, self.last)
