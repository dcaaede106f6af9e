"""What GIF, APNG and WebP share: rectangles drawn on a canvas in turn, and then disposed of."""

import mmap
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..base.boxes import Box, Cells
from ..color.pixels import Pixels
from ..draw.picture import Milliseconds
from .clip import Clip, Still

_STRIP_PIXELS = 2**15


class Disposal(Enum):
    KEEP = auto()
    TO_TRANSPARENT = auto()
    TO_PREVIOUS = auto()


class Rectangle(NamedTuple):
    box: Box  # Within the canvas.
    draw: Callable[[Pixels], None]  # Decodes it onto that part of the canvas.
    milliseconds: Milliseconds | None
    disposal: Disposal = Disposal.KEEP


class Update(NamedTuple):
    canvas: Pixels  # The next update draws on this same array.
    boxes: list[Box]  # Elsewhere it is as in the update before, or at first transparent.
    milliseconds: Milliseconds | None


class AnimationFile(NamedTuple):
    whole: Box
    frames: Callable[[], Iterator[Rectangle]]  # Each call starts again, and decodes nothing.
    plays: int | None  # None: forever.
    colors: Cells | None = None  # All the RGB values that it can show, if they are known.

    def updates(self) -> Iterator[Update]:
        """The pictures, at the cost of their frames and not of the canvas."""
        canvas = _blank(self.whole)
        disposed: list[Box] = []
        for box, draw, milliseconds, disposal in self.frames():
            area = canvas[box.within(self.whole)]
            beneath = area.copy() if disposal is Disposal.TO_PREVIOUS else 0
            if area.size:
                draw(area)
            yield Update(canvas, self.fewest([*disposed, box]), milliseconds)
            disposed = []
            if disposal is not Disposal.KEEP:
                area[:], disposed = beneath, [box]

    def fewest(self, boxes: Iterable[Box]) -> list[Box]:
        """Without empty boxes or repeats; the whole canvas, if that is no more."""
        areas = {box: area for box in boxes if (area := box.height * box.width)}
        is_more = sum(areas.values()) > self.whole.height * self.whole.width
        return [self.whole] if is_more else list(areas)

    def clip(self) -> Clip:
        def stills() -> Iterator[Still]:
            for canvas, _, milliseconds in self.updates():
                yield Still(canvas.copy(), milliseconds)

        return Clip(stills, self.plays)


def _blank(whole: Box) -> Pixels:
    """It takes memory only where it is drawn on. NumPy's zeros would take it 2 MB at a time."""
    pages = mmap.mmap(-1, 4 * whole.height * whole.width, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, np.uint32).reshape(whole.height, whole.width)


def strips(area: Pixels, image: Image.Image) -> Iterator[tuple[Pixels, Image.Image]]:
    for rows in few_rows(area):
        yield area[rows], image.crop((0, rows.start, area.shape[1], rows.stop))


def few_rows(area: Pixels) -> Iterator[slice]:
    """Few enough at a time that what is made from them stays in the cache."""
    height, width = area.shape
    rows = max(1, _STRIP_PIXELS // width)
    return (slice(top, min(height, top + rows)) for top in range(0, height, rows))
