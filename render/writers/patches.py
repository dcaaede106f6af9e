"""Each picture as one rectangle, which is how GIF, APNG and WebP store a change."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..base.boxes import NOWHERE, Box
from ..draw.canvas import Canvas
from ..draw.picture import Band, Part


class Patch(NamedTuple):
    """The rectangle of a picture that changed, and how long the picture shows."""

    box: Box
    bands: Sequence[Band]
    beneath: Sequence[Band]  # The pixels that it replaces. Empty for the first picture.
    milliseconds: int

    @property
    def size(self) -> tuple[int, int]:
        return self.box.width, self.box.height


class Patcher:
    """Turns each picture's changed parts into one rectangle."""

    def __init__(self, even_corner: bool = False, from_left_edge: bool = False) -> None:
        self.canvas, self._from_left_edge = Canvas(), from_left_edge
        self._multiple = 2 if even_corner else 1
        self._unit = 1  # A width in pixels that is a multiple of every band's zoom.

    def cut(self, parts: Sequence[Part], milliseconds: int) -> Patch:
        """Paint the parts onto the canvas, and return the patch that covers them.

        A picture that changes nothing still gets a tiny patch, so that the frame count is right.
        """
        canvas, covered = self.canvas, NOWHERE
        for part in parts:
            covered = covered.union(part.box)
        if not canvas.bands:
            self._unit = math.lcm(*(part.zoom for part in parts))
            canvas.paint(parts)
            return Patch(covered, [Band(*part[2:]) for part in parts], (), milliseconds)
        box = self._aligned(covered if parts else Box(0, 0, canvas.bands[0].zoom, 1))
        beneath = canvas.crop(box)
        canvas.paint(parts)
        is_one_part = len(parts) == 1 and box == covered
        bands = [Band(*parts[0][2:])] if is_one_part else canvas.crop(box)
        return Patch(box, bands, beneath, milliseconds)

    def _aligned(self, box: Box) -> Box:
        """Grow a box to whole zoomed cells, and to the corner that the format needs."""
        top, left, height, width = box
        bottom, right = top + height, left + width
        left = 0 if self._from_left_edge else left
        left -= left % math.lcm(self._unit, self._multiple)
        right += -right % self._unit
        while top % self._multiple:
            top -= self.canvas.bands[self.canvas.band_at(top - 1)].zoom
        return Box(top, left, bottom - top, right - left)
