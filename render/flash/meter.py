"""WCAG 2.3.1: no more than three flashes in any second, over more than a small area.

Every pixel is followed on its own, because two halves flashing in turn have a steady mean.
"""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..model.colour import LUMINANCE_WEIGHTS, linear
from ..model.grid import Cells

Sites: TypeAlias = NDArray[Any]  # A value for each pixel, or for each group of equal pixels.

SECOND = 1000
TOO_MANY_TRANSITIONS = 7
FIELD = 256, 341  # Rows and columns in ten degrees of vision.
SAFE_AREA = FIELD[0] * FIELD[1] // 4
_LEAST_CHANGE, _DARKER_SIDE_BELOW = 0.10, 0.80
_RED_SHARE, _LEAST_RED_CHANGE = 0.8, 0.2
_FINE_SQUARE = 3
_LINEAR = np.array([linear(level) for level in range(256)], np.float32)
_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], LUMINANCE_WEIGHTS, [0.0193, 0.1192, 0.9505]], np.float32
)


class Light(NamedTuple):
    luminance: Sites
    is_red: Sites
    chromaticity: Sites  # CIE 1976 u' + v'i, so that a distance is an absolute value.


def light_of(rgb: Cells) -> Light:
    red, green, blue = (_LINEAR.take(rgb[..., channel]) for channel in range(3))
    x, y, z = (r * red + g * green + b * blue for r, g, b in _TO_XYZ)
    # A trace of white gives black a chromaticity.
    total = x + 15 * y + 3 * z + 19.2e-9
    chromaticity = np.empty(y.shape, np.complex64)
    chromaticity.real, chromaticity.imag = (4 * x + 3.8e-9) / total, (9 * y + 9e-9) / total
    return Light(y, (red > 0) & (red >= _RED_SHARE * (red + green + blue)), chromaticity)


_PURE_RED = light_of(np.array([[255, 0, 0]], np.uint8)).chromaticity[0]


class Finding(NamedTuple):
    """The second in which the largest area flashes too often."""

    area: int
    transitions: int
    kind: str
    end: int  # Milliseconds from the start of the first play.

    @property
    def fails(self) -> bool:
        return self.area > SAFE_AREA

    @property
    def share(self) -> str:
        return f"{self.area / (4 * SAFE_AREA):.1%} of a {FIELD[1]}x{FIELD[0]} px field"

    def __str__(self) -> str:
        start = max(0, self.end - SECOND) / SECOND
        return (
            f"{self.transitions / 2:g} {self.kind} flashes from {start:.2f} s to {start + 1:.2f} s,"
            f" over {self.share} (WCAG 2.3.1 allows 3 flashes, or 25%)"
        )


class _Brightness:
    """Transitions are measured from peak to valley, however many pictures they take."""

    kind = "general"

    def __init__(self, first: Light) -> None:
        self.low, self.high = first.luminance.copy(), first.luminance.copy()
        self.direction = np.zeros(first.luminance.shape, np.int8)

    def transitions(self, at: Sites, light: Light) -> Sites:
        now, low, high, direction = light.luminance, self.low[at], self.high[at], self.direction[at]
        rising = (now - low >= _LEAST_CHANGE) & (low < _DARKER_SIDE_BELOW) & (direction <= 0)
        falling = (high - now >= _LEAST_CHANGE) & (now < _DARKER_SIDE_BELOW) & (direction >= 0)
        turned: Sites = rising | falling
        self.direction[at] = np.where(turned, rising.view(np.int8) - falling, direction)
        self.low[at] = np.where(turned, now, np.minimum(low, now))
        self.high[at] = np.where(turned, now, np.maximum(high, now))
        return turned


class _Redness:
    kind = "red"

    def __init__(self, first: Light) -> None:
        self.extreme = first.chromaticity.copy()
        self.direction = np.where(first.is_red, np.int8(1), np.int8(-1))

    def transitions(self, at: Sites, light: Light) -> Sites:
        now, extreme, direction = light.chromaticity, self.extreme[at], self.direction[at]
        crossed = light.is_red != (direction > 0)
        turned: Sites = crossed & (abs(now - extreme) > _LEAST_RED_CHANGE)
        redder = abs(now - _PURE_RED) < abs(extreme - _PURE_RED)
        self.extreme[at] = np.where(turned | (~crossed & (redder == light.is_red)), now, extreme)
        self.direction[at] = np.where(turned, -direction, direction)
        return turned


class _Tally:
    """How often each site has turned in the last second."""

    def __init__(self, follower: _Brightness | _Redness) -> None:
        self.follower = follower
        self.recent: deque[tuple[int, Sites]] = deque()
        self.counts = np.zeros(follower.direction.shape, np.uint8)

    def add(self, at: Sites, light: Light, time: int) -> int:
        """Returns the highest count among those sites."""
        while self.recent and time - self.recent[0][0] >= SECOND:
            self.counts -= self.recent.popleft()[1]
        turned = np.zeros(self.counts.shape, np.uint8)
        turned[at] = self.follower.transitions(at, light)
        self.recent.append((time, turned))
        self.counts += turned
        return int(self.counts[at].max(initial=0))


class Meter:
    """Is shown pictures of pixels in turn, and remembers the worst second.

    Only sites that changed are looked at. A subclass may be shown something other than pixels.
    """

    sees_red = True

    def __init__(self) -> None:
        self._tallies: list[_Tally] = []
        self._previous: Sites = np.empty(0)
        self.time = 0
        self.worst: Finding | None = None

    def light(self, pixels: Sites) -> Light:
        return light_of(pixels[:, None].view(np.uint8))

    def area(self, directions: Sites, shape: tuple[int, ...]) -> int:
        return largest_area(directions.reshape(shape))

    def show(self, picture: Sites, milliseconds: int) -> None:
        sites = picture.ravel()
        if self._tallies:
            (at,) = (sites != self._previous).nonzero()
            self._follow(at, self.light(sites[at]), picture.shape)
        else:
            self._tallies.append(_Tally(_Brightness(first := self.light(sites))))
            if self.sees_red:
                self._tallies.append(_Tally(_Redness(first)))
        self._previous = sites
        self.time += milliseconds

    def _follow(self, at: Sites, light: Light, shape: tuple[int, ...]) -> None:
        for tally in self._tallies:
            if (most := tally.add(at, light, self.time)) >= TOO_MANY_TRANSITIONS:
                flashing = tally.follower.direction * (tally.counts >= TOO_MANY_TRANSITIONS)
                area = self.area(flashing, shape)
                if area and (self.worst is None or (area, most) > self.worst[:2]):
                    self.worst = Finding(area, most, tally.follower.kind, self.time)

    def show_the_seam(
        self, play: Callable[[], Iterable[tuple[Sites, int]]], plays: int | None
    ) -> None:
        """After one whole play: as much of the next ones as a second can reach."""
        end = self.time + SECOND
        for _ in range(1, plays or SECOND):
            for shown in play():
                if self.time > end:
                    return
                self.show(*shown)


def largest_area(direction: Sites) -> int:
    """The most flashing pixels in any field, given the way each last turned (0: not flashing)."""
    rising, falling = direction > 0, direction < 0
    if rising.any() and falling.any():
        rising, falling = rising & _clear_of(falling), falling & _clear_of(rising)
    sums = np.pad(rising | falling, ((1, 0), (1, 0))).cumsum(1, np.int32).cumsum(0, np.int32)
    rows, columns = (min(pair) for pair in zip(FIELD, direction.shape, strict=True))
    strips = sums[rows:] - sums[:-rows]
    return int((strips[:, columns:] - strips[:, :-columns]).max())


def _clear_of(opposite: Sites) -> Sites:
    """Pixels in some 3x3 square without `opposite`. The rest are a fine, balanced pattern."""

    def any_in_square(mask: Sites) -> Sites:
        across = mask[:, :-2] | mask[:, 1:-1] | mask[:, 2:]
        return across[:-2] | across[1:-1] | across[2:]

    return any_in_square(~any_in_square(np.pad(opposite, _FINE_SQUARE - 1)))
