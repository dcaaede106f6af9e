"""Small text at any position, for a legend's labels and a chart's scale."""

from typing import NamedTuple

import numpy as np

from ...color.palette import Image
from ..picture import enlarged
from .font import Font

_PIXELS_PER_ZOOM = 500


class Pen(NamedTuple):
    """A font at one size, which draws text onto an image."""

    font: Font
    zoom: int  # Of its letters.

    @classmethod
    def for_width(cls, font: Font, width: int) -> "Pen":
        """Return a pen whose text size suits a picture that is `width` pixels wide."""
        return cls(*font.sizes(width, width / _PIXELS_PER_ZOOM + 0.7)[0])

    @property
    def unit(self) -> int:
        """The pixels in which the room around its text is measured."""
        return max(2, round(self.height / 11)) if self.font.is_smooth else self.zoom

    @property
    def height(self) -> int:
        return self.font.line_height * self.zoom

    @property
    def padding(self) -> int:
        """The pixels between the picture's edge and its text, as for a caption."""
        return self.font.padding * self.zoom

    def width(self, text: str) -> int:
        return self.font.width(text) * self.zoom

    def shortened(self, text: str, width: int) -> str:
        """Return text that fits in so many pixels, with an ellipsis if it had to be cut."""
        while self.width(text) > width and len(text) > 3:
            text = f"{text[:-4]}..."
        return text

    def number(self, text: str) -> str:
        """Return a number with a true minus sign, if the font is the smooth one."""
        return text.replace("-", "\N{MINUS SIGN}") if self.font.is_smooth else text

    def write(self, pixels: Image, top: int, left: int, text: str, inks: Image) -> None:
        """Draw text in the entries of its font's `shades`, as far as it lies within `pixels`."""
        letters = enlarged(self.font.lettering(text), self.zoom)[max(0, -top) :, max(0, -left) :]
        under = pixels[max(0, top) :, max(0, left) :][: len(letters), : letters.shape[1]]
        letters = letters[: len(under), : under.shape[1]]
        np.copyto(under, inks.take(letters), where=letters > 0)
