"""The differences that a comparison allows. By default it allows none."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..base.errors import Error, option
from ..color.pixels import Pixels
from ..options import values
from ..options.values import read_option
from ..readers import Clip, Still


class Tolerance(NamedTuple):
    max_pixels: int = 0
    max_distance: int = 0
    ignore: tuple[Box, ...] = ()
    ignore_timing: bool = False
    values_only: bool = False

    @property
    def lets_pixels_differ(self) -> bool:
        """Whether some pixels may differ, and so the values that they show."""
        return bool(self.max_pixels or self.max_distance or self.ignore)

    def masked(self, clip: Clip) -> Iterator[Still]:
        """Yield the clip's pictures with the ignored regions made transparent."""
        for still in clip.stills():
            pixels = still.pixels.copy() if self.ignore else still.pixels
            whole = Box(0, 0, *pixels.shape)
            for box in self.ignore:
                if box.overlap(whole) == whole:
                    raise Error(
                        f"{option('ignore')}: that region is the whole picture,"
                        " so nothing would be checked"
                    )
                pixels[
                    max(0, box.top) : max(0, box.bottom), max(0, box.left) : max(0, box.right)
                ] = 0
            yield still._replace(pixels=pixels)

    def changed(self, expected: Pixels, actual: Pixels) -> NDArray[np.bool_]:
        """Return a mask of the pixels that differ by more than `max_distance` in some channel."""
        changed: NDArray[np.bool_] = expected != actual
        if self.max_distance:
            a, b = (
                pixels[changed][:, None].view(np.uint8).astype(np.int16)
                for pixels in (expected, actual)
            )
            changed[changed.copy()] = np.abs(a - b).max(axis=1, initial=0) > self.max_distance
        return changed

    def changed_count(self, expected: Still, actual: Still) -> float:
        """Return the number of changed pixels, or infinity if the pictures differ in size."""
        if expected.pixels.shape != actual.pixels.shape:
            return math.inf
        return int(np.count_nonzero(self.changed(expected.pixels, actual.pixels)))

    def allows(self, expected: Still, actual: Still) -> bool:
        return self.changed_count(expected, actual) <= self.max_pixels


def read_tolerance(
    max_pixels: Any = 0,
    max_distance: Any = 0,
    ignore: Any = None,
    ignore_timing: Any = False,
    values_only: Any = False,
) -> Tolerance:
    regions = list(ignore or [])
    if regions and isinstance(regions[0], int):
        regions = [regions]
    return Tolerance(
        read_option("max_pixels", values.whole(0, 2**31), max_pixels),
        read_option("max_distance", values.whole(0, 255), max_distance),
        tuple(Box(*read_option("ignore", values.box, region)) for region in regions),
        read_option("ignore_timing", values.switch, ignore_timing),
        read_option("values_only", values.switch, values_only),
    )
