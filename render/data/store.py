"""Steps kept as what each one changed, to be played again without their simulation."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import NOWHERE, Box, View
from ..base.edits import Edit
from ..base.schedule import Schedule
from ..base.spool import Spool
from ..color.scale import ColorScale
from .replay import BlockReplay, CellReplay, Replay, any_in_block
from .source import Detail, Facts, Step
from .things import Things


class MarkSummary(NamedTuple):
    extent: Box
    shape: str = "fill"  # How it looks if the user does not say.
    is_ordered: bool = False


class StepSummary(NamedTuple):
    """What is known of a stored step without reading its cells."""

    number: int
    facts: Facts
    background: Any
    nanoseconds: int | None = None
    extent: Box = NOWHERE  # Around its cells, or for a set or a dict around those that are new.
    has_gaps: bool = False
    side: int = 1  # Of the blocks in which it is stored.
    categories: frozenset[int] | None = None  # All that it holds, if its edit does not show them.
    marks: Mapping[str, MarkSummary] = {}
    entries: int | None = None  # How many a dict has.


class Store:
    """One board's edits and their summaries. It never changes: `plus` returns a longer one."""

    __slots__ = ("_edits", "_summaries")

    def __init__(self, spools: tuple[Spool[Any], Spool[Any]] | None = None) -> None:
        self._summaries, self._edits = spools or (Spool(), Spool())

    def __len__(self) -> int:
        return len(self._summaries)

    def plus(
        self,
        summary: StepSummary,
        cells: Edit,
        marks: Mapping[str, Edit | Things],
        detail: Detail | None = None,
    ) -> "Store":
        """Return a store that also holds that step."""
        # As plain tuples, which pickle ten times as fast as our own types.
        fields = *summary[:4], tuple(summary.extent), *summary[5:]
        packed_marks = {name: _packed(mark) for name, mark in marks.items()} if marks else {}
        edits = cells.pack(), packed_marks, detail
        return Store((self._summaries.plus(fields), self._edits.plus(edits)))

    def converted(self, table: NDArray[Any]) -> "Store":
        """Return a store that has a table's entry in place of each category's number."""
        store = Store()
        for summary, (cells, marks, _) in zip(self.summaries(), self._edits, strict=True):
            if (edit := Edit.unpack(cells)).values.dtype.kind != "f":  # Means stay as they are.
                edit = edit._replace(values=table.take(edit.values))
            summary = summary._replace(background=table[summary.background].item(), categories=None)
            store = store.plus(summary, edit, {name: _unpacked(m) for name, m in marks.items()})
        return store

    def summaries(self) -> Iterator[StepSummary]:
        for fields in self._summaries:
            yield StepSummary._make((*fields[:4], Box(*fields[4]), *fields[5:]))

    def edits(self) -> Iterator[Edit]:
        """Yield what each step changed in the cells."""
        return (Edit.unpack(cells) for cells, _, _ in self._edits)

    def things(self, schedule: Schedule) -> Iterator[tuple[int, dict[str, Things]]]:
        """Yield the number of each scheduled step, and its marks that are not masks."""
        for (number, *_), (_, marks, _) in zip(self._summaries, self._edits, strict=True):
            if number in schedule:
                yield number, _things_among(marks)

    def play(
        self,
        schedule: Schedule,
        view: View,
        canvas: Box,
        colors: ColorScale,
        mark_names: Iterable[str] = (),
    ) -> Iterator[Step]:
        """Yield the scheduled steps as a view sees them. Blocks count only cells in `canvas`."""
        cells: Replay = CellReplay(view, colors.dtype)
        marks: dict[str, Replay] = {
            name: CellReplay(view, np.uint8, is_exact=True) for name in mark_names
        }
        if view.shrink > 1:
            cells = BlockReplay(view, canvas, colors.dtype, colors.shrinker())
            marks = {name: BlockReplay(view, canvas, np.uint8, any_in_block) for name in marks}
        for summary, (edit, mark_edits, detail) in zip(self._summaries, self._edits, strict=True):
            number, facts, background, nanoseconds = summary[:4]
            cells.apply(Edit.unpack(edit), background)
            for name, mark in marks.items():
                stored = _unpacked(mark_edits[name]) if name in mark_edits else _NO_MARK
                mark.apply(stored.as_edit() if isinstance(stored, Things) else stored, 0)
            if number in schedule:
                fields = {name: mark.field() for name, mark in marks.items()} if marks else {}
                explain = detail and partial(_constant_detail, detail)
                things = _things_among(mark_edits) if marks else {}
                yield Step(number, facts, cells.field(), fields, things, nanoseconds, explain)


_NO_MARK = Edit(NOWHERE, np.empty((0, 0), bool), is_keyframe=True)


def _packed(mark: Edit | Things) -> tuple[Any, ...]:
    return mark.pack() if isinstance(mark, Edit) else mark


def _unpacked(mark: tuple[Any, ...]) -> Edit | Things:
    return mark if isinstance(mark, Things) else Edit.unpack(mark)


def _things_among(marks: Mapping[str, Any]) -> dict[str, Things]:
    return {name: mark for name, mark in marks.items() if isinstance(mark, Things)}


def _constant_detail(detail: Detail, part: Box) -> Detail:
    return detail
