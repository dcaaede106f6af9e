"""The strip of text under a picture, laid out once so that the longest caption fits."""

import re
import string
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.boxes import Box, Cells
from ...base.errors import Error, option
from ...color.colors import Color
from ...data.source import Facts
from .font import OURS, Font

_PIXELS_PER_ZOOM = 270
_ZOOMED_FROM = 320
_FEWEST_COLUMNS = 24
_TO_ZEROS = str.maketrans("123456789", "0" * 9)


class _FactFormatter(string.Formatter):
    """Formats a caption's template, allowing only the facts' names as fields."""

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if field_name not in kwargs:
            known = ", ".join(f"{{{name}}}" for name in kwargs)
            raise ValueError(f"there is no {{{field_name}}}; the facts are {known}")
        return kwargs[field_name], field_name

    def format_field(self, value: Any, format_spec: str) -> str:
        if any(int(size) > limits.CAPTION_CHARACTERS for size in re.findall(r"\d+", format_spec)):
            raise ValueError(f"the format {format_spec!r} is too wide")
        if isinstance(value, str):
            # A count can be the word "infinite", so keep only the format's alignment and width.
            parts = re.match(r"(.?[<>^])?[-+ ]?0?(\d*)", format_spec)
            format_spec = "".join(parts.groups("")) if parts else ""
        elif isinstance(value, float):
            format_spec = format_spec or _few_digits(value)
        return format(value, format_spec)


def _few_digits(number: float) -> str:
    """Return a format that gives four digits, or all if they are few or before the point."""
    if float(f"{number:.6g}") == float(f"{number:.10g}"):
        return ".10g"
    return ".0f" if 1000 <= abs(number) < 1e10 else ".4g"


def fill(template: str, facts: Facts) -> str:
    """Return the caption that a template gives for one step's facts."""
    try:
        text = _FactFormatter().vformat(template, (), facts)
    except (TypeError, ValueError) as error:
        raise Error(f"{option('caption')}: {error} (write {{{{ and }}}} for braces)") from None
    most = limits.CAPTION_CHARACTERS
    return text if len(text) <= most else f"{text[: most - 3]}..."


def fields_of(template: str) -> set[str]:
    """Return the names of the facts that a template shows."""
    return set(re.findall(r"\{([^{}:!]+)", template.replace("{{", "")))


def own_words(template: str) -> str:
    """Return what a template says besides its facts and their names."""
    parts = list(string.Formatter().parse(template))
    words = " ".join(literal for literal, *_ in parts)
    for _, name, _, _ in parts:
        words = words.replace(name or "", "")
    return words


def outlines(template: str, widest_facts: Iterable[Facts], font: Font) -> set[str]:
    """Return the captions for those facts with every digit as 0, which leaves few distinct ones."""
    found = {fill(template, facts).translate(_TO_ZEROS) for facts in widest_facts}
    return set(map(font.spelled, found))


def narrowest_width(texts: Iterable[str], font: Font = OURS) -> int:
    """Return the smallest width, in pixels, at which these texts stay readable."""
    longest = max(font.room(line) for text in texts for line in text.split("\n"))
    return min(longest, font.room("0" * _FEWEST_COLUMNS)) + 2 * font.padding


class Lines:
    """A layout that fits any of `texts` in `width` pixels: in large letters, or else wrapped."""

    def __init__(
        self, texts: Collection[str], width: int, font: Font = OURS, larger_by: int = 0
    ) -> None:
        self.width = width
        # Not raised until `check`, since the player shows text as text and needs no font.
        self.refusal = font.refusal(" ".join(sorted(texts)).replace("0", string.digits))
        largest = max(round(width / _PIXELS_PER_ZOOM), 2 if width >= _ZOOMED_FROM else 1)
        for self._font, self.zoom in font.sizes(width, largest, larger_by):
            self.lines = max(len(self._wrap(text)) for text in texts)
            typed = max(text.count("\n") + 1 for text in texts)
            if self.lines <= typed + (self.zoom == 2):  # One more line beats tiny letters.
                break
        self._top, spare = (
            (self._font.padding - 2, self._font.padding // 2 * 2 + 2) if font.is_smooth else (1, 4)
        )
        self.height = (self.lines * self._font.line_height + spare) * self.zoom  # Even, for video.

    def shades(self, page: Color, ink: Color) -> list[Color]:
        return self._font.shades(page, ink)

    def _wrap(self, text: str) -> list[str]:
        width = self.width // self.zoom - 2 * self._font.padding + 1
        lines = text.replace("\t", " ").split("\n")
        return [part for line in lines for part in self._font.wrap(line, width)]

    def dots(self, text: str) -> Cells:
        """Return the whole strip at a zoom of 1, in the shades of its font."""
        dots = np.zeros((self.height // self.zoom, -(-self.width // self.zoom)), np.uint8)
        for number, line in enumerate(self._wrap(text)):
            letters = self._font.lettering(line)
            top, left = self._top + number * len(letters), self._font.padding
            place = dots[top:, left:][: len(letters), : letters.shape[1]]
            # Kerning, or a hexadecimal fact, can make a line wider than the widest facts did.
            place[:] = letters[: len(place), : place.shape[1]]
        return dots

    def enlarged(self, dots: Cells, box: Box, colors: NDArray[Any]) -> NDArray[Any]:
        """Return a box of `dots` as zoomed pixels. `colors` has the font's shades."""
        wide = colors.take(dots[box.slices], axis=0).repeat(self.zoom, axis=1)
        return wide[:, : self.width - box.left * self.zoom].repeat(self.zoom, axis=0)

    def image(self, text: str, colors: NDArray[Any]) -> NDArray[Any]:
        """Return the whole strip with that text. `colors` has the font's shades."""
        dots = self.dots(text)
        return self.enlarged(dots, Box(0, 0, *dots.shape), colors)

    def check(self) -> None:
        """Raise Error if the font cannot draw the texts."""
        if self.refusal:
            raise Error(self.refusal)
