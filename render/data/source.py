"""What every source of steps provides, whether it is a recording or a built-in simulation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import EVERYWHERE, NOWHERE, Box, View
from ..base.changes import catch_up
from ..base.schedule import Schedule
from ..color.scale import ColorScale
from ..options.groups import Pace
from .things import Things

Facts: TypeAlias = Mapping[str, Any]


class Field(NamedTuple):
    """A number for each cell of the grid, which is fetched only where it is asked for."""

    read: Callable[[Box], NDArray[Any]]  # Its result must not be changed, nor kept.
    changed: Box = EVERYWHERE  # Holds all that differs from the step before, and maybe much more.
    background: Any = 0  # The number of the cells around the grid.


class Detail(NamedTuple):
    """What the player needs, beyond the picture, to explain why a cell is as it is."""

    values: NDArray[Any]
    box: Box  # In the simulation's own rows and columns.
    outside: int | None = None  # The value everywhere else, if there is one.
    is_previous_step: bool = False  # If so, a picture of that step can stand in for it.


class Target(NamedTuple):
    """What a following camera aims at, in a grid that may be far too large to read whole."""

    box: Box
    cell_near: Callable[[Box], Box]  # Gives the cell of the target that is nearest to another.


class Step(NamedTuple):
    """A simulation at one time. Asking its source for the next step may spoil it."""

    number: int
    facts: Facts
    cells: Field
    marks: Mapping[str, Field] = {}  # Each is 1 where that mark is.
    things: Mapping[str, Things] = {}  # Of the marks that are not masks.
    nanoseconds: int | None = None  # None for the animation's delay.
    detail: Callable[[Box], Detail] | None = None  # For a part of the grid.
    target: Callable[[], Target] | None = None  # If the source knows better than the camera.
    # Small boxes that hold all that changed since the step before, or none if that is not known.
    islands: Callable[[], Collection[Box]] = tuple
    notice: str = ""  # If set, this is no step but part of an interlude, and that is its caption.
    is_between: bool = False  # Whether its things are on their way to the next step.

    def after(self, skipped: "Step") -> "Step":
        """Return this step as a change to the one before `skipped`."""

        def widened(field: Field, earlier: Field) -> Field:
            return field._replace(changed=field.changed.union(earlier.changed))

        marks = {name: widened(mark, skipped.marks[name]) for name, mark in self.marks.items()}
        return self._replace(cells=widened(self.cells, skipped.cells), marks=marks, islands=tuple)


class Defaults(NamedTuple):
    """A source's defaults for the options of the same names, and the width that sets its scale."""

    width: int
    delay: str
    caption: str
    margin: int = 0
    cells: str = "square"
    has_caption: bool = True  # If not, only the player shows the default caption.


class Source(ABC):
    """A run of steps whose canvas and colours are known. It can be played any number of times."""

    name: str  # Its command.
    title: str
    schedule: Schedule
    view: View
    marks: Mapping[str, str] = {}  # The shape that each has if the user does not say.
    gliding_marks: Collection[str] = ()
    pictures_per_step: int = 1  # They share its delay.
    chart: str | None = None  # The fact that the player plots.
    fact_characters: Mapping[str, str] = {}  # Those of each fact that is not all ASCII.
    per_board_facts: Sequence[str] = ()  # In a batch, those that have a value for each board.
    is_flipped: bool = False  # If so, its view counts each of the simulation's rows r as -r.
    caveat: str = ""  # Added to any caption, when the view is not the true one.
    blinks: bool = False  # Whether an even stride would hide something.
    is_infinite: bool = False  # Whether the cells around the view really are background.
    shortest_nanoseconds: int | None = None  # Among steps that have a duration of their own.

    @property
    @abstractmethod
    def colors(self) -> ColorScale: ...

    @property
    @abstractmethod
    def defaults(self) -> Defaults: ...

    @abstractmethod
    def steps(self, every_step: bool = False, detailed: bool = False) -> Iterator[Step]:
        """Yield the steps that are drawn, or every step from 0."""

    @abstractmethod
    def facts(self) -> Iterator[Facts]:
        """Yield the facts of each picture."""

    def cell_at(self, row: int, column: int) -> tuple[int, int]:
        """Return the simulation's first cell in the block at that place in the grid."""
        return self.view.cell_at(row, column)

    def things_of(self, mark: str) -> Iterator[tuple[int, Things]]:
        """Yield the number of each drawn step in which a mark is not a mask, and its things."""
        return iter(())

    def widest_facts(self) -> Iterable[Facts]:
        """Return facts from which the longest of all its captions can be made."""
        return self.facts()

    @abstractmethod
    def describe(self, last: Facts) -> str:
        """Return alt text, given the last step's facts."""

    @abstractmethod
    def thinned(self, every: int) -> "Source":
        """Return the source that the option `every` would give, for a multiple of its stride."""

    def paced(self, pace: Pace) -> "Source":
        """Return the source with as many steps left out as it takes to keep that pace."""
        return self.thinned(self.schedule.every * pace.stride(len(self) - 1, odd=self.blinks))

    def interlude(self, next_step: Step) -> Iterator[Step]:
        """Yield the pictures that show the cut in its schedule, if it makes such a cut."""
        return iter(())

    @abstractmethod
    def can_shrink(self, side: int) -> bool:
        """Return whether `shrunk` can use blocks of that side, and the user left that to us."""

    @abstractmethod
    def shrunk(self, side: int) -> "Source":
        """Return the source that the option `shrink` would give."""

    def stored(self, every_step: bool, detailed: bool) -> "Source":
        """Return the same source, run once and stored, so that further plays cost little."""
        return self

    @property
    def explainer(self) -> Mapping[str, Any] | None:
        """The settings with which the player turns a step's `detail` into words."""
        return None

    def __len__(self) -> int:
        """Return the number of pictures, of which a step may have several."""
        return len(self.schedule)


class Mirror:
    """A copy of part of a field, which finds exactly what each step changes there."""

    def __init__(self) -> None:
        self.cells: NDArray[Any] = np.empty((0, 0), np.uint8)
        self._shown: tuple[Box, Any] | None = None

    def forget(self) -> None:
        """Make the next update copy everything."""
        self._shown = None

    def update(self, field: Field, window: Box, area: Box) -> Box:
        """Copy the field within `window`, with background around it out to `area`.

        Return the box that changed, counted from the corner of `area`.
        """
        if (window, field.background) != self._shown:
            self._shown, inner = (window, field.background), field.read(window)
            self.cells = np.full(area[2:], field.background, inner.dtype)
            self.cells[window.within(area)] = inner
            return Box(0, 0, area.height, area.width)
        if not (suspect := field.changed.overlap(window)).height:
            return NOWHERE
        rows, columns = suspect.within(area)
        changed = catch_up(self.cells[rows, columns], field.read(suspect))
        return changed.moved(rows.start, columns.start) if changed.height else NOWHERE
