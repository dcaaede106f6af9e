"""What there is to see, whatever the size, theme or format that it is drawn in."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple, Self

from .colour import Colour
from .grid import Cells, Facts, Step, View
from .schedule import Schedule
from .themes import Theme


class Swatch(NamedTuple):
    """How one shade looks."""

    colour: Colour
    ground: Colour  # What a dot or a glow lies on.
    charge: int = 100  # From 0 to 100: how large its glow is.
    label: str = ""  # What `digits` writes in it.
    halo: Colour | None = None  # Set for a flash, whose glow fills the cell.
    meaning: str = ""  # What a legend and a failed check call it.
    symbol: str = ""  # What a text cell shows, if that is not its label.
    explanation: str = ""  # What the player says, if its meaning is not true of every such cell.


class Style(NamedTuple):
    """A scene's defaults for the options of the same names, and the width that sets its scale."""

    width: int
    delay: str
    caption: str
    margin: int = 0
    cells: str = "square"
    captioned: bool = True  # If not, only the player shows the default caption.


class Key(NamedTuple):
    """What a legend explains."""

    entries: Sequence[tuple[int, str]]  # A shade and its label.
    is_ramp: bool  # If so, they are a ramp's shades in order, and the legend is a colour bar.
    name: str = ""


class Mark(NamedTuple):
    name: str
    colour: Colour
    style: str  # fill, tint or outline


class Pattern(NamedTuple):
    """What a history follows in a scene's shades."""

    kinds: Sequence[int]  # For each shade: 0 if it is blank, or else from 1 up, with no gaps.
    has_scenery: bool = False  # Whether cells that start filled still wait to be reached.
    longest_wait: int = 0  # For a pattern of flashes: every cell has one within so many steps.

    @property
    def is_flashes(self) -> bool:
        return self.longest_wait > 0


class Scene(ABC):
    """A simulation that has been measured, and can be run any number of times."""

    name: str  # Its command.
    title: str
    schedule: Schedule
    view: View
    chart: str | None = None  # The fact that the player plots.
    caveat: str = ""  # Added to any caption, when the view is not the true one.
    blinks: bool = False  # Whether an even stride would hide something.
    # For the player's explanations. With "padding", what lies around the view is truly background.
    explain: Mapping[str, Any] = {"kind": "value"}
    shortest_nanoseconds: int | None = None  # Among steps that have a duration of their own.
    is_true_colour: bool = False  # Whether its cells are pixels, with no swatches.
    is_stored: bool = False  # Whether running it only replays cells.

    @property
    @abstractmethod
    def style(self) -> Style: ...

    @abstractmethod
    def steps(self, detailed: bool) -> Iterator[Step]:
        """Runs the simulation. A step may be spoiled by asking for the next."""

    @abstractmethod
    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        """One for each shade, and the theme with any page colour that the scene insists on."""

    @abstractmethod
    def widest_facts(self) -> Iterable[Facts]:
        """No caption is longer than one made from these."""

    @abstractmethod
    def describe(self, last: Facts) -> str:
        """Alt text, given the last step's facts."""

    def __len__(self) -> int:
        """How many pictures it makes, which may be several to a step."""
        return len(self.schedule)

    def pattern(self, theme: Theme) -> Pattern:
        """Unless a scene knows better, each shade that shows on the page is a kind of its own."""
        theme, swatches = self.swatches(theme)
        numbers = count(1)
        kinds = [0 if swatch.colour == theme.page else next(numbers) for swatch in swatches]
        return Pattern(kinds, has_scenery=max(kinds) > 1)

    def key(self) -> Key:
        return Key([], is_ramp=False)

    def marks(self, theme: Theme) -> Sequence[Mark]:
        """In the order of their bits."""
        return []

    def shrunk(self, side: int) -> "Scene | None":
        """As the option `shrink` would make it, if `as_blocks` can tell that from its cells."""
        return None

    def as_blocks(self, step: Step, cells: Cells) -> Step:
        """For a scene from `shrunk`: its step, from a stored one and the single cells in view."""
        raise NotImplementedError

    def thinned(self, every: int) -> Self:
        """With a stride that is a multiple of its own."""
        scene = copy.copy(self)
        scene.schedule = replace(self.schedule, every=every)
        return scene


class Wrapper(Scene):
    """Another scene, with something changed."""

    def __init__(self, inner: Scene) -> None:
        self.inner = inner
        for name in Scene.__annotations__:
            setattr(self, name, getattr(inner, name))

    @property
    def style(self) -> Style:
        return self.inner.style

    def steps(self, detailed: bool) -> Iterator[Step]:
        return self.inner.steps(detailed)

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        return self.inner.swatches(theme)

    def widest_facts(self) -> Iterable[Facts]:
        return self.inner.widest_facts()

    def describe(self, last: Facts) -> str:
        return self.inner.describe(last)

    def key(self) -> Key:
        return self.inner.key()

    def marks(self, theme: Theme) -> Sequence[Mark]:
        return self.inner.marks(theme)

    def __len__(self) -> int:
        return len(self.inner)

    def thinned(self, every: int) -> Self:
        scene = super().thinned(every)
        scene.inner = self.inner.thinned(every)
        return scene
