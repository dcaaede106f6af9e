"""Small text at any position, for a legend's labels and a chart's scale."""

from typing import NamedTuple

from ...color.palette import Image
from ..picture import Band
from .font import LINE_HEIGHT, Font

_PIXELS_PER_ZOOM = 500


class Pen(NamedTuple):
    """A font at a zoom, which draws text onto an image."""

    font: Font
    zoom: int

    @classmethod
    def for_width(cls, font: Font, width: int) -> "Pen":
        """Return a pen whose text size suits a picture that is `width` pixels wide."""
        return cls(
            font, max(1, round((width / _PIXELS_PER_ZOOM + 0.7) * LINE_HEIGHT / font.line_height))
        )

    @property
    def height(self) -> int:
        return self.font.line_height * self.zoom

    @property
    def padding(self) -> int:
        """The pixels between the picture's edge and its text, as for a caption."""
        return 3 * self.zoom

    def width(self, text: str) -> int:
        return self.font.width(text) * self.zoom

    def write(self, pixels: Image, top: int, left: int, text: str, color: object) -> None:
        """Draw text onto `pixels` in place, cutting off whatever passes the right or bottom."""
        letters = Band(self.font.lettering(text), self.zoom).enlarged()
        under = pixels[top : top + len(letters), left : left + letters.shape[1]]
        under[letters[: len(under), : under.shape[1]] > 0] = color
