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
from ...data.source import Facts
from .font import LINE_HEIGHT, OURS, Font

_PADDING = 3  # In dots of the font.
_PIXELS_PER_ZOOM = 270
_ZOOMED_FROM = 320
_FEWEST_COLUMNS = 24
_TO_ZEROS = str.maketrans("123456789", "0" * 9)


class _FactFormatter(string.Formatter):
    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if field_name not in kwargs:
            known = ", ".join(f"{{{name}}}" for name in kwargs)
            raise ValueError(f"there is no {{{field_name}}}; the facts are {known}")
        return kwargs[field_name], field_name

    def format_field(self, value: Any, format_spec: str) -> str:
        if any(int(size) > limits.CAPTION_CHARACTERS for size in re.findall(r"\d+", format_spec)):
            raise ValueError(f"the format {format_spec!r} is too wide")
        if isinstance(value, str):
            # A count can be the word "infinite": of a number's format, keep only the width.
            parts = re.match(r"(.?[<>^])?[-+ ]?0?(\d*)", format_spec)
            format_spec = "".join(parts.groups("")) if parts else ""
        elif isinstance(value, float):
            format_spec = format_spec or ".10g"
        return format(value, format_spec)


def fill(template: str, facts: Facts) -> str:
    try:
        text = _FactFormatter().vformat(template, (), facts)
    except (TypeError, ValueError) as error:
        raise Error(f"{option('caption')}: {error} (write {{{{ and }}}} for braces)") from None
    if len(text) > limits.CAPTION_CHARACTERS:
        raise Error(
            f"{option('caption')}: longer than the limit of {limits.CAPTION_CHARACTERS} characters"
        )
    return text


def outlines(template: str, widest_facts: Iterable[Facts]) -> set[str]:
    """Those facts' captions, of which few are left once all digits are alike."""
    return {fill(template, facts).translate(_TO_ZEROS) for facts in widest_facts}


def narrowest_width(texts: Iterable[str], font: Font = OURS) -> int:
    """The fewest pixels in which these stay readable."""
    longest = max(font.room(line) for text in texts for line in text.split("\n"))
    return min(longest, font.room("0" * _FEWEST_COLUMNS)) + 2 * _PADDING


class Lines:
    """Room for any of `texts` in `width` pixels: in large letters if they fit, else wrapped."""

    def __init__(
        self, texts: Collection[str], width: int, font: Font = OURS, larger_by: int = 0
    ) -> None:
        self.width, self._font = width, font
        # Why its pixels must not be shown. The player, which shows text as text, needs none.
        self.refusal = font.refusal(" ".join(sorted(texts)).replace("0", string.digits))
        largest = max(round(width / _PIXELS_PER_ZOOM), 2 if width >= _ZOOMED_FROM else 1)
        largest = max(1, round((largest + larger_by) * LINE_HEIGHT / font.line_height))
        for self.zoom in range(largest, 0, -1):
            self.lines = max(len(self._wrap(text)) for text in texts)
            typed = max(text.count("\n") + 1 for text in texts)
            if self.lines <= typed + (self.zoom == 2):  # One more line beats tiny letters.
                break
        self.height = (self.lines * font.line_height + 4) * self.zoom  # Even, as video needs.

    def _wrap(self, text: str) -> list[str]:
        width = self.width // self.zoom - 2 * _PADDING + 1
        lines = text.replace("\t", " ").split("\n")
        return [part for line in lines for part in self._font.wrap(line, width)]

    def dots(self, text: str) -> Cells:
        """The whole strip at a zoom of 1, with 1 for ink."""
        dots = np.zeros((self.height // self.zoom, -(-self.width // self.zoom)), np.uint8)
        for number, line in enumerate(self._wrap(text)):
            letters = self._font.lettering(line)
            place = dots[1 + number * len(letters) :, _PADDING:][: len(letters), : letters.shape[1]]
            # Kerning, or a hexadecimal fact, can make a line wider than the widest facts did.
            place[:] = letters[: len(place), : place.shape[1]]
        return dots

    def enlarged(self, dots: Cells, box: Box, inks: NDArray[Any]) -> NDArray[Any]:
        """The pixels of some of those dots. `inks` holds the page's colour and the letters'."""
        wide = inks.take(dots[box.slices], axis=0).repeat(self.zoom, axis=1)
        return wide[:, : self.width - box.left * self.zoom].repeat(self.zoom, axis=0)

    def image(self, text: str, inks: NDArray[Any]) -> NDArray[Any]:
        """Return the whole strip with that text, in the colours that `enlarged` takes."""
        dots = self.dots(text)
        return self.enlarged(dots, Box(0, 0, *dots.shape), inks)

    def check(self) -> None:
        """Refuse texts that the font cannot draw."""
        if self.refusal:
            raise Error(self.refusal)
