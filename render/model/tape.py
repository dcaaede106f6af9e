"""Steps kept as what changed, to be played again without their simulation."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.spool import Spool
from .grid import NOWHERE, Box, Cells, Detail, Facts, Step
from .schedule import Schedule


class Edit(NamedTuple):
    """New values for some cells."""

    box: Box
    values: NDArray[Any]  # They fill the box, unless they have places.
    places: NDArray[np.int64] | None = None  # A row and a column for each value.
    wipes: bool = False  # Whether all other cells become background, as they must if that is new.
    side: int = 1  # Of the blocks that its values stand for. `play` takes only single cells.


Label: TypeAlias = tuple[int, Facts, float, int | None]  # Number, facts, background, nanoseconds.


class Tape:
    def __init__(self) -> None:
        # As tuples and bytes, which pickle ten times as fast as our types and NumPy's.
        self._labels: Spool[Label] = Spool()
        self._edits: Spool[tuple[Any, ...]] = Spool()

    def add(
        self,
        edit: Edit,
        number: int,
        facts: Facts,
        background: float,
        nanoseconds: int | None = None,
        detail: Detail | None = None,
    ) -> None:
        box, values, places, wipes, side = edit
        offsets = None if places is None else (places - box[:2]).astype(np.uint32).tobytes()
        self._labels.append((number, facts, background, nanoseconds))
        data = values.tobytes(), values.dtype.char, values.shape
        self._edits.append((*box, *data, offsets, wipes, side, detail))

    def facts(self) -> Iterator[tuple[int, Facts]]:
        """Each step's number and facts, without the cost of its cells."""
        return (label[:2] for label in self._labels)

    def edits(self, last: int) -> Iterator[tuple[Label, Edit]]:
        """As they were added, up to that step."""
        for label, edit in zip(self._labels, self._edits, strict=True):
            if label[0] > last:
                return
            top, left, height, width, data, dtype, shape, offsets, wipes, side, _ = edit
            places = None if offsets is None else _pairs(offsets) + np.array([top, left])
            values = np.frombuffer(data, dtype).reshape(shape)
            yield label, Edit(Box(top, left, height, width), values, places, wipes, side)

    def play(
        self, area: Box, wanted: Schedule, shades: Callable[[NDArray[Any]], Cells] = np.asarray
    ) -> Iterator[Step]:
        """The wanted steps, on an area that holds their edits. `shades` converts stored values."""
        cells, changed = np.empty(0, np.uint8), NOWHERE

        def window(box: Box, shrink: int) -> Cells:
            return cells[box.within(area)]

        for label, edit in zip(self._labels, self._edits, strict=True):
            number, facts, stored_background, nanoseconds = label
            if number > wanted.last:  # It was added later, and may lie outside the area.
                return
            *corner_and_size, data, dtype, _, offsets, wipes, _, detail = edit
            box, values = Box(*corner_and_size), shades(np.frombuffer(data, dtype))
            if wipes:
                background = shades(np.array([stored_background], dtype))[0]
                cells, changed = np.full(area[2:], background), area
            if offsets is not None:
                rows, columns = _pairs(offsets).T
                cells[box.within(area)][rows, columns] = values
            elif box.height:
                cells[box.within(area)] = values.reshape(box[2:])
            changed = changed.union(box)
            if number in wanted:
                yield Step(number, facts, window, background, changed, nanoseconds, detail)
                changed = NOWHERE


def _pairs(offsets: bytes) -> NDArray[np.uint32]:
    return np.frombuffer(offsets, np.uint32).reshape(-1, 2)
