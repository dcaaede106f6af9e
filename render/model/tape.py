"""Steps kept as what changed, to be played again without their simulation."""

from collections.abc import Callable, Container, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.spool import Spool
from .grid import NOWHERE, Box, Cells, Detail, Facts, Step


class Edit(NamedTuple):
    """New values for some cells."""

    box: Box
    values: NDArray[Any]  # They fill the box, unless they have places.
    places: NDArray[np.int64] | None = None  # A row and a column for each value.
    wipes: bool = False  # Whether every other cell becomes background.


class Tape:
    def __init__(self) -> None:
        # As tuples and bytes, which pickle ten times as fast as our types and NumPy's.
        self._labels: Spool[tuple[int, Facts, int, int | None]] = Spool()
        self._edits: Spool[tuple[Any, ...]] = Spool()

    def add(
        self,
        edit: Edit,
        number: int,
        facts: Facts,
        background: int,
        nanoseconds: int | None = None,
        detail: Detail | None = None,
    ) -> None:
        box, values, places, wipes = edit
        offsets = None if places is None else (places - box[:2]).astype(np.uint32).tobytes()
        self._labels.append((number, facts, background, nanoseconds))
        self._edits.append((*box, values.tobytes(), values.dtype.char, offsets, wipes, detail))

    def facts(self) -> Iterator[tuple[int, Facts]]:
        """Each step's number and facts, without the cost of its cells."""
        return (label[:2] for label in self._labels)

    def play(
        self,
        area: Box,
        wanted: Container[int],
        shades: Callable[[NDArray[Any]], Cells] = np.asarray,
    ) -> Iterator[Step]:
        """The wanted steps, on an area that holds every edit."""
        cells, changed = np.empty(area[2:], np.uint8), NOWHERE

        def window(box: Box, shrink: int) -> Cells:
            return cells[box.within(area)]

        background = stored_background = -1
        for (number, facts, value, nanoseconds), edit in zip(
            self._labels, self._edits, strict=True
        ):
            *corner_and_size, data, dtype, offsets, wipes, detail = edit
            box, values = Box(*corner_and_size), shades(np.frombuffer(data, dtype))
            if value != stored_background:
                background, stored_background = int(shades(np.array([value]))[0]), value
            if wipes:
                cells.fill(background)
            if offsets is not None:
                rows, columns = np.frombuffer(offsets, np.uint32).reshape(-1, 2).T
                cells[box.within(area)][rows, columns] = values
            elif box.height:
                cells[box.within(area)] = values.reshape(box[2:])
            changed = area if wipes else changed.union(box)
            if number in wanted:
                yield Step(number, facts, window, background, changed, nanoseconds, detail)
                changed = NOWHERE
