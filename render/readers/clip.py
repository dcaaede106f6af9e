"""An animation as a viewer sees it, whatever file it came from."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from ..base import limits
from ..base.boxes import Box, Cells
from ..color.pixels import Pixels, channels_of, opaque
from ..draw.picture import Milliseconds
from .tracks import Track

if TYPE_CHECKING:
    from PIL import Image


class DamageError(ValueError):
    """A file that does not hold a whole animation."""


class Still(NamedTuple):
    """One fully composited picture of an animation, and how long it is shown."""

    pixels: Pixels
    milliseconds: Milliseconds | None  # None where there is no timing.
    step: int | None = None  # Known only for gridreel's own animations.

    @property
    def rgba(self) -> Cells:
        return channels_of(self.pixels)


class Geometry(NamedTuple):
    """The mapping from a picture's pixels to the cells of its grid."""

    stage: Box  # The pixels that show the grid.
    scale: int
    corner: tuple[int, int]  # The simulation's row and column at the stage's top left.
    shrink: int
    has_cells: bool = True  # False if the grid is unknown, and each pixel counts as a cell.

    def cell_at(self, y: int, x: int) -> tuple[int, int]:
        """Return the simulation's row and column of the first cell at a pixel of the stage."""
        row, column = self.corner
        return row + y // self.scale * self.shrink, column + x // self.scale * self.shrink

    def place_of(self, other: "Geometry") -> Box | None:
        """Return where `other`'s stage lies on this one, or None if their blocks do not align."""
        down, across = (a - b for a, b in zip(other.corner, self.corner, strict=True))
        if down % self.shrink or across % self.shrink:
            return None
        top, left = (cells // self.shrink * self.scale for cells in (down, across))
        return Box(top, left, *other.stage[2:])


class Place(NamedTuple):
    """The part of a picture that a pixel belongs to, such as a cell or the title."""

    name: str
    tile: Box | None = None  # The pixels of its cell, if it is in one.
    meaning: Callable[[Pixels], str | None] | None = None  # Describes a cell from its pixels.


class Clip(NamedTuple):
    """An animation as a sequence of whole pictures that can be replayed."""

    stills: Callable[[], Iterator[Still]]  # Each call starts again.
    plays: int | None = None  # None: forever.
    geometry: Geometry | None = None  # Known for gridreel's own animations and their goldens.
    # Only gridreel's own animations have the next four. They give a cell's value from its pixels,
    # each picture's background tile, the clip at another scale if possible, and what is at a pixel.
    meaning: Callable[[Pixels], str | None] | None = None
    backgrounds: Callable[[], Iterator[Pixels]] | None = None
    at_scale: Callable[[int], "Clip | None"] | None = None
    place_at: Callable[[int, int, int], Place] | None = None  # Takes a picture's number, y and x.
    tracks: Sequence[Track] = ()  # What its cells hold, if that is known.
    low_bytes: Callable[[], Iterator[Pixels]] | None = None  # Of channels that have 16 bits.
    has_fixed_colors: bool = False  # If so, `meaning` also holds for another run's pixels.
    is_rounded: bool = False  # If so, delays are compared in whole milliseconds.

    def rounded(self) -> "Clip":
        """Return a copy whose delays are rounded to whole milliseconds."""

        def stills() -> Iterator[Still]:
            for still in self.stills():
                yield still._replace(milliseconds=still.milliseconds and round(still.milliseconds))

        return self._replace(stills=stills, is_rounded=True)


def packed(rgba: Cells) -> Pixels:
    """Pack RGBA into one uint32 per pixel. Fully transparent pixels look alike, so all become 0."""
    pixels: Pixels = np.ascontiguousarray(rgba).view(np.uint32)[..., 0]
    alpha = rgba[..., 3]
    return pixels if alpha.all() else pixels * (alpha > 0)


def pixels_of(image: "Image.Image", low_bytes: bool = False) -> Pixels:
    """Return an image's RGBA. Of 16 bits of grey, that has the high byte or else the low one."""
    if image.mode.startswith("I;16"):
        grey = (np.asarray(image) >> (0 if low_bytes else 8)).astype(np.uint8)
        return packed(np.dstack([grey, grey, grey, np.full_like(grey, 255)]))
    if (palette := opaque_palette(image)) is not None:  # Twice as fast as converting.
        return palette.take(np.asarray(image), mode="clip")
    rgba = np.asarray(image.convert("RGBA"))
    return packed(rgba) if image.has_transparency_data else rgba.view(np.uint32)[..., 0]


def opaque_palette(image: "Image.Image") -> Pixels | None:
    """Return the pixel for each palette index, or None unless the image is indexed and opaque."""
    if image.mode != "P" or image.has_transparency_data:
        return None
    table = bytes(image.getpalette() or []).ljust(3 * limits.COLORS, b"\0")
    return opaque(np.frombuffer(table, np.uint8).reshape(-1, 3))


def as_played(milliseconds: Milliseconds) -> Milliseconds:
    """Return the delay that browsers really use: they show 10 ms or less for 100 ms."""
    if round(milliseconds) <= 10:
        return 100
    return int(milliseconds) if milliseconds.denominator == 1 else milliseconds


def check_size(width: int, height: int) -> None:
    if not 0 < width * height <= limits.PICTURE_PIXELS:
        raise DamageError(
            f"it is {width:,}x{height:,}; the limit is {limits.PICTURE_PIXELS:,} pixels"
        )


def read_exactly(file: BinaryIO, count: int) -> bytes:
    if len(data := file.read(count)) < count:
        raise DamageError("it is truncated")
    return data
