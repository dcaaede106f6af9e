"""What the cells of one panel hold in each step, whatever they look like."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

from ..base.boxes import Box


class Encoding(NamedTuple):
    """How to read the numbers that a track has for its cells.

    "names" are indices into `names`. "amounts" are floats, with NaN for a gap and infinity for no
    data. "colors" are RGBA with 8 bits a channel, and "samples" are pixels with 16. Goldens store
    the fields in this order.
    """

    kind: Literal["names", "amounts", "colors", "samples"]
    names: Sequence[str] = ()
    low: float = 0  # The range of the picture's colours.
    high: float = 0
    level_size: float = 0  # The least change of an amount that the picture is sure to show.
    is_rounded: bool = False  # Whether the amounts are known only to the nearest level.
    is_clipped: bool = False  # Whether those beyond the range are known only as its ends.


class MarkPlaces(NamedTuple):
    """Where a mark is, in the simulation's rows and columns, and its value at each place."""

    points: NDArray[Any]
    values: NDArray[Any] | None
    has_order: bool = False  # As for a line, or for things that glide.


class StepValues(NamedTuple):
    """The values of one step."""

    step: int
    box: Box  # Of `cells`: its first row and column in the simulation, and its size in blocks.
    cells: NDArray[Any]
    background: Any  # What lies outside the box.
    marks: Mapping[str, MarkPlaces] = {}
    facts: Mapping[str, Any] = {}  # Those that the picture shows.


class Track(NamedTuple):
    """One panel's values through a run."""

    name: str  # Empty for a lone grid.
    encoding: Encoding
    steps: Callable[[], Iterator[StepValues]]  # Each call starts again.
    shrink: int = 1
    is_window: bool = False  # If so, a camera saw only the box, and the rest is unknown.
    labels: Mapping[str, str] = {}  # The user's names for values and marks. They are not stored.
