"""Any source with its rows upside down, for the option `y_up`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ..base.boxes import Box, View
from ..color.scale import ColorScale
from ..options.groups import Pace
from .source import Defaults, Detail, Facts, Field, Source, Step, Target
from .things import Things


def mirrored(cells: Box) -> Box:
    """Return where a box of the simulation's cells lies, once each row r has become row -r."""
    return cells._replace(top=1 - cells.bottom) if cells.height else cells


class Flipped(Source):
    """Its row r is row -r of another source. Layers draw it like any, with letters upright."""

    is_flipped = True

    def __init__(self, source: Source) -> None:
        self._source = self.upright = source
        (box, shrink), rows = source.view, source.view.grid.height
        self.view = View(mirrored(box._replace(height=rows * shrink)), shrink)
        # Every attribute that `Source` declares is the other source's too.
        for name in Source.__annotations__.keys() - {"view", "is_flipped"}:
            setattr(self, name, getattr(source, name))

    @property
    def colors(self) -> ColorScale:
        return self._source.colors

    @property
    def defaults(self) -> Defaults:
        return self._source.defaults

    @property
    def explainer(self) -> Mapping[str, Any] | None:
        return self._source.explainer

    def __len__(self) -> int:
        return len(self._source)

    def cell_at(self, row: int, column: int) -> tuple[int, int]:
        return self._source.cell_at(self.view.grid.height - 1 - row, column)

    def steps(self, every_step: bool = False, detailed: bool = False) -> Iterator[Step]:
        return map(self._flipped_step, self._source.steps(every_step, detailed))

    def interlude(self, next_step: Step) -> Iterator[Step]:
        as_it_was = self._flipped_step(next_step)
        return map(self._flipped_step, self._source.interlude(as_it_was))

    def things_of(self, mark: str) -> Iterator[tuple[int, Things]]:
        return (
            (number, _flipped_things(things)) for number, things in self._source.things_of(mark)
        )

    def facts(self) -> Iterator[Facts]:
        return self._source.facts()

    def widest_facts(self) -> Iterable[Facts]:
        return self._source.widest_facts()

    def describe(self, last: Facts) -> str:
        return self._source.describe(last)

    def can_shrink(self, side: int) -> bool:
        return self._source.can_shrink(side)

    def thinned(self, every: int) -> Source:
        return Flipped(self._source.thinned(every))

    def paced(self, pace: Pace) -> Source:
        return Flipped(self._source.paced(pace))

    def shrunk(self, side: int) -> Source:
        return Flipped(self._source.shrunk(side))

    def stored(self, every_step: bool, detailed: bool) -> Source:
        kept = self._source.stored(every_step, detailed)
        return self if kept is self._source else Flipped(kept)

    def _flipped_step(self, step: Step) -> Step:
        return step._replace(
            cells=self._flipped_field(step.cells),
            marks={name: self._flipped_field(mark) for name, mark in step.marks.items()},
            things={name: _flipped_things(things) for name, things in step.things.items()},
            detail=step.detail and self._flipped_detail(step.detail),
            target=step.target and self._flipped_target(step.target),
            islands=lambda: list(map(self._flipped_part, step.islands())),
        )

    def _flipped_part(self, part: Box) -> Box:
        """Return the same part of the other source's grid, or of this one's."""
        return mirrored(part).moved(self.view.grid.height - 1, 0) if part.height else part

    def _flipped_field(self, field: Field) -> Field:
        changed = self._flipped_part(field.changed.overlap(self.view.grid))
        return Field(
            lambda part: field.read(self._flipped_part(part))[::-1].copy(),
            changed,
            field.background,
        )

    def _flipped_detail(self, detail_of: Callable[[Box], Detail]) -> Callable[[Box], Detail]:
        def flipped(part: Box) -> Detail:
            detail = detail_of(self._flipped_part(part))
            return detail._replace(values=detail.values[::-1].copy(), box=mirrored(detail.box))

        return flipped

    def _flipped_target(self, target_of: Callable[[], Target]) -> Callable[[], Target]:
        def flipped() -> Target:
            box, cell_near = target_of()
            return Target(
                self._flipped_part(box),
                lambda cell: self._flipped_part(cell_near(self._flipped_part(cell))),
            )

        return flipped


def _flipped_things(things: Things) -> Things:
    """Directions turn with their rows. Arrows that are given as text point where they seem to."""
    values = things.values
    if values is not None and values.dtype.kind == "c":
        values = values.conjugate()
    return things._replace(points=things.points * np.array([-1, 1]), values=values)
