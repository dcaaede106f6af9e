"""The pictures between two steps, in which the things of ordered marks are on the move."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import NOWHERE, Box
from ..options.groups import Look
from .points import hex_shift
from .source import Step
from .things import Things

_LONGEST_GLIDE = 4  # Times the usual move of that mark. Anything longer is a jump.


class Glide:
    """Tells moves from jumps over a whole run, and makes the steps that lie between the others."""

    def __init__(self, look: Look, canvas: Box, marks: Iterable[Mapping[str, Things]]) -> None:
        """`marks` has the things of each step that is drawn."""
        self._look, self._canvas = look, canvas
        moves: dict[str, list[float]] = {}
        renumbered = set()
        for before, after in pairwise(marks):
            for name in before.keys() & after.keys():
                lengths = np.abs(self._moves(before[name], after[name])).max(axis=1)
                if (lengths := lengths[lengths > 0]).size:
                    moves.setdefault(name, []).append(float(np.median(lengths)))
                if after[name].ids is None and 0 < len(after[name].points) < len(
                    before[name].points
                ):
                    renumbered.add(name)
        # After a death in a plain list, the nth point may be another thing, so trust only a step.
        self._longest = {
            name: 1 if name in renumbered else _LONGEST_GLIDE * max(1, float(np.median(found)))
            for name, found in moves.items()
        }

    def pictures(self, step: Step, then: Mapping[str, Things]) -> Iterator[Step]:
        """Yield a step, and the pictures on its way to a step that has those things."""
        nanoseconds = step.nanoseconds and step.nanoseconds // self._look.glide
        yield (step := step._replace(nanoseconds=nanoseconds))
        ways = {
            name: self._way(name, things, then[name])
            for name, things in step.things.items()
            if name in then and things.is_ordered and len(things.points)
        }
        cells = step.cells._replace(changed=NOWHERE)
        marks = {name: mark._replace(changed=NOWHERE) for name, mark in step.marks.items()}
        for picture in range(1, self._look.glide):
            things = {
                name: self._advanced(start, moves * picture / self._look.glide)
                for name, (start, moves) in ways.items()
            }
            yield step._replace(
                cells=cells, marks=marks, things={**step.things, **things}, is_between=True
            )

    def _way(self, name: str, start: Things, end: Things) -> tuple[Things, NDArray[np.float64]]:
        """Return the things that move, and how far. One that jumps or goes stays where it is."""
        if (style := self._look.marks.get(name)) and style.shape == "line":
            return self._way_of_line(start, end)
        moves = self._moves(start, end)
        if start.ids is None and end.ids is None and _only_come_or_go(start, end):
            moves[:] = 0
        moves[self._wraps(moves) | (np.abs(moves).max(axis=1) > self._longest.get(name, 1))] = 0
        return start, moves

    def _way_of_line(self, start: Things, end: Things) -> tuple[Things, NDArray[np.float64]]:
        """A line grows from its end, or crawls. One that takes another way changes at once."""
        count, more = len(start.points), len(end.points) - len(start.points)
        if more > 0 and start.ids is None and np.array_equal(start.points, end.points[:count]):
            start = Things(np.pad(start.points, [(0, more), (0, 0)], "edge"), is_ordered=True)
            moves = self._moves(start, end)
            is_smooth = more == 1 and not self._wraps(moves).any()
        else:
            moves = self._moves(start, end)
            is_smooth = not more and np.abs(moves).max() <= 1
        return start, moves if is_smooth else np.zeros_like(moves)

    def _wraps(self, moves: NDArray[np.float64]) -> NDArray[np.bool]:
        is_far = np.abs(moves) > np.maximum(1, np.array(self._canvas[2:]) / 2)
        return np.asarray(is_far.any(axis=1))

    def _moves(self, start: Things, end: Things) -> NDArray[np.float64]:
        """Return how far each thing goes, down and across the picture, or 0 if it has no match."""
        moves = np.zeros(start.points.shape)
        if start.is_ordered and end.is_ordered:
            _, old, new = np.intersect1d(start.identities(), end.identities(), return_indices=True)
            moves[old] = end.points[new] - start.points[old]
            if self._look.is_hex:
                moves[old, 1] += hex_shift(end.points[new, 0]) - hex_shift(start.points[old, 0])
        return moves

    def _advanced(self, things: Things, moves: NDArray[np.float64]) -> Things:
        points = things.points + moves
        if self._look.is_hex:
            points[:, 1] += hex_shift(things.points[:, 0]) - hex_shift(points[:, 0])
        return things._replace(points=points)


def _only_come_or_go(start: Things, end: Things) -> bool:
    """Return whether the places of one step are all among those of the other, which has more."""
    if len(start.points) == len(end.points):
        return False
    fewer, more = sorted((things.points @ (1j, 1) for things in (start, end)), key=len)
    return len(fewer) > 1 and bool(np.isin(fewer, more).all())
