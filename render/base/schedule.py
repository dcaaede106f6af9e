"""Which steps are drawn."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """Every so many steps from the first, less any that are cut, and the last wherever it falls."""

    first: int
    last: int
    every: int = 1
    cut: range = range(0)  # Steps in the middle that are left out.

    def __len__(self) -> int:
        return sum(map(len, self._runs()))

    def __iter__(self) -> Iterator[int]:
        for run in self._runs():
            yield from run

    def __contains__(self, step: int) -> bool:
        first, last = self.first, self.last
        is_due = first <= step < last and (step - first) % self.every == 0
        return step == last or (is_due and step not in self.cut)

    def __getitem__(self, place: int) -> int:
        for run in self._runs():
            if place < len(run):
                return run[place]
            place -= len(run)
        raise IndexError(place)

    def _runs(self) -> tuple[range, range, range]:
        """Return the steps before the cut, those after it, and the last."""
        first, every, due = self.first, self.every, range(self.first, self.last, self.every)
        before, after = (len(range(first, end, every)) for end in (self.cut.start, self.cut.stop))
        return due[:before], due[after:], range(self.last, self.last + 1)
