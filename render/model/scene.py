"""What a scene hands to the camera: one small integer, a shade, for each cell."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..solvers import box
from .colour import Colour
from .themes import Theme

Box: TypeAlias = box.Box
Cells: TypeAlias = NDArray[np.uint8]
Facts: TypeAlias = Mapping[str, Any]


class Shot(NamedTuple):
    """One moment of a scene."""

    cells: Cells  # Shades, for the whole of the scene's canvas.
    background: int  # The shade of everything else.
    step: int
    facts: Facts
    nanoseconds: int | None = None  # None for the animation's delay.


class Detail(NamedTuple):
    """What the player needs, beyond a shot's shades, to explain a cell."""

    values: NDArray[Any]
    box: Box


class Swatch(NamedTuple):
    """How one shade looks."""

    colour: Colour
    ground: Colour  # What a dot or a glow lies on.
    charge: int = 100  # From 0 to 100: how large its glow is.
    label: str = ""  # What `digits` writes in it.
    halo: Colour | None = None  # Set for a flash, whose glow fills the cell.
    meaning: str = ""  # What the player and a failed check call it.


class Style(NamedTuple):
    """A scene's defaults for the options of the same names, and the width that sets its scale."""

    width: int
    delay: str
    caption: str
    margin: int
    cells: str = "square"
    captioned: bool = True  # If not, only the player shows the default caption.


class Scene(NamedTuple):
    """A simulation, ready to be drawn any number of times."""

    name: str
    canvas: Box
    shots: Callable[[], Iterator[Shot]]
    steps: Sequence[int]
    length: int  # Of shots, which may be several to a step.
    theme: Theme
    swatches: Sequence[Swatch]
    style: Style
    widest_facts: Callable[[], Iterable[Facts]]  # No caption is longer than one of theirs.
    describe: Callable[[], str]  # Alt text.
    chart: str | None = None  # The fact that the player plots.
    caveat: str = ""  # Added to any caption, when the view is not the true one.
    blinks: bool = False  # Whether an even stride would hide something.
    explain: Mapping[str, Any] | None = None  # Constants for the player's explanations.
    details: Callable[[Box], Iterator[Detail | None]] | None = None  # One a shot, for a view.
    shrink: int = 1
    anchor: tuple[int, int] = (0, 0)  # The true cell that the canvas's (0, 0) starts at.
    shortest_nanoseconds: int | None = None  # Among shots that have a duration of their own.

    def cell_at(self, row: int, column: int) -> tuple[int, int]:
        """The first true cell of one on the canvas."""
        return self.anchor[0] + row * self.shrink, self.anchor[1] + column * self.shrink
