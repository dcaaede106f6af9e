"""What every colour scale does: encode values, shrink blocks of them, and explain itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from .blocks import Blocks
from .colors import Color
from .themes import DEFAULT_THEME, THEMES, Theme

Values: TypeAlias = NDArray[Any]  # What a source holds for each cell.
Codes: TypeAlias = NDArray[Any]  # Which style each cell has, or in true colour its pixel.
Shrinker: TypeAlias = Callable[[Blocks], tuple[Values, Any]]  # Gives values and a background.


class CellStyle(NamedTuple):
    """How the cells of one code look, and what they are called."""

    color: Color
    ground: Color  # What a dot or a glow lies on.
    charge: int = 100  # From 0 to 100: how large its glow is.
    label: str = ""  # What `digits` writes in it.
    halo: Color | None = None  # Set for a flash, whose glow fills the cell.
    meaning: str = ""  # What a failed golden check calls it.
    symbol: str = ""  # What a text cell shows, if that is not its label.
    explanation: str = ""  # What the player says, if its meaning is not true of every such cell.


MISSING = "no data"  # The meaning of NaN. Goldens store it, and `GAP`.
GAP, IN_A_BLOCK = "nothing", "includes "  # A gap's meaning, and how a block's explanation starts.


class Key(NamedTuple):
    """The codes that a legend lists, each with its label."""

    entries: Sequence[tuple[int, str]] = ()
    is_ramp: bool = False  # If so, they are in order, and the legend is a colour bar.
    name: str = ""
    others: Sequence[tuple[int, str]] = ()  # Those that are not on the bar.
    amounts: Sequence[float] = ()  # The number that each entry stands for, on a bar of numbers.
    clips: tuple[bool, bool] = False, False  # Whether its ends stand for all beyond them too.


class Pattern(NamedTuple):
    """Which codes count as the same thing, for a history or a camera to follow."""

    kinds: Sequence[int]  # For each code: 0 if it is blank, or else from 1 up, with no gaps.
    starts_filled: bool = False  # Whether cells that start filled still wait to be reached.
    flash_period: int = 0  # For a pattern of flashes: every cell has one within so many steps.


class ColorScale(ABC):
    """The way from a source's values to colours. A subclass defines `styles` and `shrinker`."""

    dtype: type  # It holds any value.
    is_true_color = False  # If so, codes are RGBA pixels, and there are no styles.

    def encode(self, values: Values, background: Any) -> Codes:
        """Return the code of each value, in a step that has that background. It may be `values`."""
        return values

    @abstractmethod
    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        """Return the style of each code."""

    @abstractmethod
    def shrinker(self) -> Shrinker:
        """Return a function that gives each block one value, for the steps of one play in turn."""

    def adjust(self, theme: Theme) -> Theme:
        """Return the theme with any page colour that these values call for."""
        return theme

    def key(self) -> Key:
        return Key()

    def pattern(self, theme: Theme) -> Pattern:
        """Return a kind of its own for each code that does not look blank."""
        adjusted, numbers = self.adjust(theme), count(1)
        blanks = adjusted.page, adjusted.ground
        kinds = [0 if style.color in blanks else next(numbers) for style in self.styles(theme)]
        return Pattern(kinds, starts_filled=max(kinds) > 1)

    def values(self) -> Mapping[int, Any]:
        """Return the value of each code that stands for just one."""
        return {}

    def names(self) -> list[str]:
        """Return what a golden calls each value. No option of the look may change that."""
        return [style.meaning for style in self.styles(THEMES[DEFAULT_THEME])]

    def name_codes(self, values: Values, background: Any) -> Codes:
        """Return where each value is among `names`."""
        return self.encode(values, background)

    def blank_color(self, theme: Theme) -> Color | None:
        """Return the colour on which a trail lies, if empty cells do not have the ground's."""
        return None

    def for_text(self) -> "ColorScale":
        """Return the scale whose labels are written in cells, which may be finer than this one."""
        return self
