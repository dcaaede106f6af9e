"""Each picture as one rectangle, which is how GIF, APNG and WebP store a change."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import NOWHERE, Box
from ..draw.canvas import Canvas
from ..draw.picture import Band, Part

MOST_FLAT_COLORS = 64  # A palette with more is most likely a ramp, over a smooth field.
# The share of a band's runs that transparency may leave, to be worth it. One more colour costs
# more among few.
_MOST_RUNS_LEFT, _MOST_RUNS_LEFT_AMONG_FEW, FEW_COLORS = 0.95, 0.7, 16
_CELLS_TO_JUDGE_BY = 2**14


class Patch(NamedTuple):
    """The rectangle of a picture that changed, and how long the picture shows."""

    box: Box
    bands: Sequence[Band]
    beneath: Sequence[Band]  # The pixels that it replaces. Empty for the first picture.
    milliseconds: int

    @property
    def size(self) -> tuple[int, int]:
        return self.box.width, self.box.height

    def with_transparency(self, transparent: int, least_share: float = 0) -> "Patch | None":
        """Return the patch with its unchanged cells transparent, or None if that saves no bytes.

        `transparent` is 0 for pixels, or a palette index above all the others. In GIF, APNG and
        WebP alike, the bytes follow the number of runs. Each band is judged alone, and those that
        gain must cover `least_share` of the patch.
        """
        if not self.beneath or self.bands[0].indices.size == 1:
            return None
        bands = [_sparse(*pair, transparent) for pair in zip(self.bands, self.beneath, strict=True)]
        areas = [
            band.indices.size * band.zoom**2
            for band, old in zip(bands, self.bands, strict=True)
            if band is not old
        ]
        is_enough = areas and sum(areas) >= least_share * self.box.height * self.box.width
        return self._replace(bands=bands) if is_enough else None


class Patcher:
    """Turns each picture's changed parts into one rectangle."""

    def __init__(self, even_corner: bool = False) -> None:
        self.canvas = Canvas()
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
        """Grow a box to whole zoomed cells, and to an even corner if the format needs one."""
        top, left, height, width = box
        bottom, right = top + height, left + width
        left -= left % math.lcm(self._unit, self._multiple)
        right += -right % self._unit
        while top % self._multiple:
            top -= self.canvas.bands[self.canvas.band_at(top - 1)].zoom
        return Box(top, left, bottom - top, right - left)


def _sparse(band: Band, beneath: Band, transparent: int) -> Band:
    """Return the band with unchanged cells transparent, or itself if a sample shows no gain."""

    def cleared(rows: slice) -> NDArray[Any]:
        new, old = band.indices[rows], beneath.indices[rows]
        if not transparent:  # Both ways are several times as fast as `np.where`.
            return np.asarray(new * (new != old))
        cells = np.equal(new, old).view(np.uint8)
        cells *= transparent
        return np.asarray(np.maximum(cells, new, out=cells))

    stride = band.indices.size // _CELLS_TO_JUDGE_BY | 1  # Odd, so as not to line up with tiles.
    sample = cleared(rows := slice(None, None, stride))
    share = _MOST_RUNS_LEFT_AMONG_FEW if 0 < transparent <= FEW_COLORS else _MOST_RUNS_LEFT
    # Among many colours, one that is very common saves bytes even if it adds runs.
    is_common = (
        transparent > MOST_FLAT_COLORS
        and 3 * np.count_nonzero(sample == transparent) > 2 * sample.size
    )
    if not is_common and _count_runs(sample) >= share * _count_runs(band.indices[rows]):
        return band
    return Band(sample if stride == 1 else cleared(slice(None)), band.zoom)


def _count_runs(indices: NDArray[Any]) -> int:
    """Count the places where a cell differs from the one before it."""
    flat = indices.ravel()
    return int(np.count_nonzero(flat[1:] != flat[:-1]))
