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
    def __init__(self, look: Look, canvas: Box, marks: Iterable[Mapping[str, Things]]) -> None:
        """`marks` has the things of each step that is drawn."""
        self._look, self._canvas = look, canvas
        moves: dict[str, list[float]] = {}
        for before, after in pairwise(marks):
            for name in before.keys() & after.keys():
                lengths = np.abs(self._moves(before[name], after[name])).max(axis=1)
                if (lengths := np.sort(lengths[lengths > 0])).size:
                    moves.setdefault(name, []).append(lengths[len(lengths) // 4])
        # Lower quartiles, since after a death the later points all seem to move far.
        usual = {name: sorted(found)[len(found) // 4] for name, found in moves.items()}
        self._longest = {name: _LONGEST_GLIDE * max(1, move) for name, move in usual.items()}

    def pictures(self, step: Step, then: Mapping[str, Things]) -> Iterator[Step]:
        """Yield a step, and the pictures on its way to a step that has those things."""
        nanoseconds = step.nanoseconds and step.nanoseconds // self._look.glide
        yield (step := step._replace(nanoseconds=nanoseconds))
        ways = {
            name: self._way(name, things, then[name])
            for name, things in step.things.items()
            if name in then and things.is_ordered and then[name].is_ordered and len(things.points)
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
        style, more = self._look.marks.get(name), len(end.points) - len(start.points)
        if style and style.shape == "line" and more > 0:  # It grows from its end.
            start = Things(np.concatenate([start.points, start.points[-1:].repeat(more, axis=0)]))
        moves = self._moves(start, end)
        wraps = np.abs(moves) > np.maximum(1, np.array(self._canvas[2:]) / 2)
        moves[(wraps | (np.abs(moves) > self._longest.get(name, _LONGEST_GLIDE))).any(axis=1)] = 0
        return start, np.pad(moves, [(0, len(start.points) - len(moves)), (0, 0)])

    def _moves(self, start: Things, end: Things) -> NDArray[np.float64]:
        """Return how far each of those that both have goes, down and across the picture."""
        count = min(len(start.points), len(end.points)) * (start.is_ordered or end.is_ordered)
        before, after = start.points[:count], end.points[:count]
        moves: NDArray[np.float64] = (after - before).astype(np.float64)
        if self._look.is_hex:
            moves[:, 1] += hex_shift(after[:, 0]) - hex_shift(before[:, 0])
        return moves

    def _advanced(self, things: Things, moves: NDArray[np.float64]) -> Things:
        points = things.points + moves
        if self._look.is_hex:
            points[:, 1] += hex_shift(things.points[:, 0]) - hex_shift(points[:, 0])
        return things._replace(points=points)
