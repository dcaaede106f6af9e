"""A figure: one or more panels, and the decorations around them, each in its place."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ..base.boxes import Box, Cells
from ..base.errors import Error
from ..color.palette import IndexedPalette, Palette, PaletteFullError, TrueColorPalette
from ..color.themes import Theme
from ..data.source import Facts
from ..options.groups import Look
from .compositor import Brushes
from .decorations.decoration import Decoration
from .panel import Panel
from .picture import Milliseconds


class PlacedPanel(NamedTuple):
    panel: Panel
    top: int
    left: int
    labels: tuple[str, ...] = ()  # Its own and those of the figures around it, outermost first.

    @property
    def name(self) -> str:
        return " / ".join(self.labels)


class PlacedDecoration(NamedTuple):
    decoration: Decoration
    top: int
    left: int
    panel: int  # The one whose steps it follows.


class Arrangement(NamedTuple):
    """The figures that a larger one was made of."""

    figures: tuple["Figure", ...]
    labels: tuple[str, ...]
    columns: int


class Paints(NamedTuple):
    """A figure's palette, and its panels' brushes for that palette."""

    palette: Palette
    brushes: list[Brushes]


@dataclass(eq=False, repr=False)
class Figure:
    """All that is settled before the first picture. `layout` makes one; a `Painter` plays it."""

    look: Look  # For its own title, legend, chart and caption.
    size: tuple[int, int]  # Width and height in pixels.
    stage: Box  # The band between its own decorations.
    template: str  # Of its own caption; empty for none.
    panels: tuple[PlacedPanel, ...]
    decorations: tuple[PlacedDecoration, ...]
    arrangement: Arrangement | None = None  # None for a lone grid.

    @cached_property
    def leader_index(self) -> int:
        """Which panel is the longest. It sets the number of plays, and gives the facts."""
        return max(range(len(self.panels)), key=lambda at: len(self.panels[at].panel.source))

    @property
    def leader(self) -> Panel:
        return self.panels[self.leader_index].panel

    @cached_property
    def pictures(self) -> int:
        return len(self.leader.source)

    @property
    def plays(self) -> int | None:
        """How often it plays, or None for ever."""
        return self.leader.timing.plays

    @property
    def theme(self) -> Theme:
        return self.panels[0].panel.theme

    @property
    def is_all_cells(self) -> bool:
        """Whether one panel fills the stage, with no labels or axes beside it."""
        return not (self.arrangement or self.look.axes)

    @property
    def zoom(self) -> int:
        """How much writers enlarge the stage."""
        return self.leader.zoom if self.is_all_cells else 1

    @property
    def blinks(self) -> bool:
        """Whether an even stride would hide something."""
        return any(placed.panel.source.blinks for placed in self.panels)

    @property
    def has_odd_scale(self) -> bool:
        return any(placed.panel.geometry.scale % 2 for placed in self.panels)

    @cached_property
    def paints(self) -> Paints:
        """Indexed colour if all that it may draw fits in a palette, and otherwise true colour."""
        if not any(placed.panel.source.colors.is_true_color for placed in self.panels):
            try:
                return self._paints_with(IndexedPalette())
            except PaletteFullError:
                pass
        return self._paints_with(TrueColorPalette())

    @cached_property
    def palette(self) -> Cells | None:
        """The RGB of each index; or None, and then every index is an opaque pixel."""
        return self.paints.palette.colors

    @cached_property
    def tick(self) -> Milliseconds:
        """A time of which every picture lasts a whole number."""
        ticks = [Fraction(placed.panel.clock().tick) for placed in self.panels]
        denominator = math.lcm(*(tick.denominator for tick in ticks))
        whole = math.gcd(*(int(tick * denominator) for tick in ticks))
        return whole if denominator == 1 else Fraction(whole, denominator)

    @property
    def is_too_fast_for_a_gif(self) -> bool:
        return any(placed.panel.clock().is_too_fast_for_a_gif for placed in self.panels)

    @property
    def could_flash(self) -> bool:
        """False if its timing alone passes the flash check."""
        return any(placed.panel.clock().could_flash for placed in self.panels)

    @property
    def subject(self) -> str:
        """A few words on what it shows."""
        if self.arrangement:
            return f"{len(self.panels)} grids side by side"
        return self.leader.source.title

    def describe(self, last: Facts) -> str:
        """Return alt text, given the last step's facts."""
        if not self.arrangement:
            return self.leader.describe(last)
        pairs = zip(self.arrangement.labels, self.arrangement.figures, strict=True)
        names = (f"{label}: {part.subject}" if label else part.subject for label, part in pairs)
        return f"{self.subject}. {'. '.join(dict.fromkeys(names))}."

    def check_font(self) -> None:
        """Refuse words that the font cannot draw. The player shows some as text, and needs none."""
        for placed in self.decorations:
            if placed.decoration.refusal:
                raise Error(placed.decoration.refusal)

    def _paints_with(self, palette: Palette) -> Paints:
        brushes = [Brushes(placed.panel, palette) for placed in self.panels]
        for placed in self.decorations:
            placed.decoration.start(palette)
        return Paints(palette, brushes)
