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
    """What happens to a frame's area of the canvas before the next frame is drawn."""

    KEEP = auto()
    TO_TRANSPARENT = auto()
    TO_PREVIOUS = auto()


class Rectangle(NamedTuple):
    """One frame of an animation file, not yet decoded."""

    box: Box  # Within the canvas.
    draw: Callable[[Pixels], None]  # Decodes the frame onto that part of the canvas.
    milliseconds: Milliseconds | None
    disposal: Disposal = Disposal.KEEP


class Update(NamedTuple):
    """The canvas after a frame is drawn, and the boxes in which it may have changed."""

    canvas: Pixels  # The next update draws on this same array.
    boxes: list[Box]  # The rest of the canvas is unchanged. It starts out transparent.
    milliseconds: Milliseconds | None


class AnimationFile(NamedTuple):
    """An opened GIF, PNG or WebP file, whose frames are decoded on demand."""

    whole: Box
    frames: Callable[[], Iterator[Rectangle]]  # Each call starts again, and decodes nothing.
    plays: int | None  # None: forever.
    colors: Cells | None = None  # All the RGB values that it can show, if they are known.
    low_frames: Callable[[], Iterator[Rectangle]] | None = None  # Low bytes of 16-bit channels.

    def updates(self) -> Iterator[Update]:
        """Yield the canvas after each frame. Only the frames' own areas are touched, for speed."""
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
        """Return the distinct non-empty boxes, or the whole canvas if that has fewer pixels."""
        areas = {box: area for box in boxes if (area := box.height * box.width)}
        is_more = sum(areas.values()) > self.whole.height * self.whole.width
        return [self.whole] if is_more else list(areas)

    def clip(self) -> Clip:
        def stills() -> Iterator[Still]:
            for canvas, _, milliseconds in self.updates():
                yield Still(canvas.copy(), milliseconds)

        def low_bytes() -> Iterator[Pixels]:
            low = self._replace(frames=self.low_frames or self.frames)
            return (update.canvas.copy() for update in low.updates())

        return Clip(stills, self.plays, low_bytes=self.low_frames and low_bytes)


def _blank(whole: Box) -> Pixels:
    """Return a transparent canvas that takes memory only where it is drawn on.

    `np.zeros` would take the memory 2 MB at a time.
    """
    pages = mmap.mmap(-1, 4 * whole.height * whole.width, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, np.uint32).reshape(whole.height, whole.width)


def strips(area: Pixels, image: Image.Image) -> Iterator[tuple[Pixels, Image.Image]]:
    """Yield matching horizontal strips of a canvas area and of an image of the same size."""
    for rows in few_rows(area):
        yield area[rows], image.crop((0, rows.start, area.shape[1], rows.stop))


def few_rows(area: Pixels) -> Iterator[slice]:
    """Split an area into slices of rows, small enough that temporary arrays stay in the cache."""
    height, width = area.shape
    rows = max(1, _STRIP_PIXELS // width)
    return (slice(top, min(height, top + rows)) for top in range(0, height, rows))
