"""Counting the recent transitions of each site, in NumPy. `_sites.c` does the same, faster.

A site is a pixel, or a group of pixels that always have one colour. Each is tracked on its own,
because two halves that flash alternately have a steady mean. A site "turns" when it makes a
transition in the opposite direction to its last.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..color.colors import LUMINANCE_WEIGHTS
from .wcag import RED_SHARE, TOO_MANY_TRANSITIONS

Array: TypeAlias = NDArray[Any]

_LEAST_CHANGE, _DARKER_SIDE_BELOW = 0.10, 0.80
_LEAST_RED_CHANGE_SQUARED = 0.04
_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], LUMINANCE_WEIGHTS, [0.0193, 0.1192, 0.9505]], np.float32
)


class _Light(NamedTuple):
    luminance: Array
    is_red: Array
    chromaticity: Array  # CIE 1976 u' + v'i.


def _light_of(rgba: Array, page: int, linear: Array) -> _Light:
    *channels, alpha = rgba.reshape(-1, 4).T.astype(np.uint16, order="C")
    behind = page * (255 - alpha) + 127
    red, green, blue = (linear.take((channel * alpha + behind) // 255) for channel in channels)
    x, y, z = (r * red + g * green + b * blue for r, g, b in _TO_XYZ)
    # A trace of white gives black a chromaticity.
    total = x + 15 * y + 3 * z + 19.2e-9
    chromaticity = np.empty(y.shape, np.complex64)
    chromaticity.real, chromaticity.imag = (4 * x + 3.8e-9) / total, (9 * y + 9e-9) / total
    return _Light(y, (red > 0) & (red >= RED_SHARE * (red + green + blue)), chromaticity)


class _Brightness:
    """Tracks luminance transitions, from peak to valley, however many pictures they take."""

    def __init__(self, size: int) -> None:
        self.low, self.high = np.zeros((2, size), np.float32)
        self.direction, self.count = np.zeros(size, np.int8), np.zeros(size, np.uint8)

    def start(self, at: Array, light: _Light) -> None:
        self.low[at] = self.high[at] = light.luminance

    def turned(self, at: Array, light: _Light) -> Array:
        """Update the sites at those indices, and return a mask of those that made a transition."""
        now, low, high, direction = light.luminance, self.low[at], self.high[at], self.direction[at]
        rising = (now - low >= _LEAST_CHANGE) & (low < _DARKER_SIDE_BELOW) & (direction <= 0)
        falling = (high - now >= _LEAST_CHANGE) & (now < _DARKER_SIDE_BELOW) & (direction >= 0)
        turned: Array = rising | falling
        self.direction[at] = np.where(turned, rising.view(np.int8) - falling, direction)
        self.low[at] = np.where(turned, now, np.minimum(low, now))
        self.high[at] = np.where(turned, now, np.maximum(high, now))
        return turned


class _Redness:
    """Tracks transitions to and from saturated red."""

    def __init__(self, size: int, pure_red: _Light) -> None:
        self.extreme, self.pure_red = np.zeros(size, np.complex64), pure_red.chromaticity
        self.direction, self.count = np.zeros(size, np.int8), np.zeros(size, np.uint8)

    def start(self, at: Array, light: _Light) -> None:
        self.extreme[at], self.direction[at] = light.chromaticity, np.where(light.is_red, 1, -1)

    def turned(self, at: Array, light: _Light) -> Array:
        """Update the sites at those indices, and return a mask of those that made a transition."""
        now, extreme, direction = light.chromaticity, self.extreme[at], self.direction[at]
        crossed = light.is_red != (direction > 0)
        turned: Array = crossed & (_squared(now - extreme) > _LEAST_RED_CHANGE_SQUARED)
        redder = _squared(now - self.pure_red) < _squared(extreme - self.pure_red)
        self.extreme[at] = np.where(turned | (~crossed & (redder == light.is_red)), now, extreme)
        self.direction[at] = np.where(turned, -direction, direction)
        return turned


def _squared(distance: Array) -> Array:
    squared: Array = distance.real**2 + distance.imag**2
    return squared


class Sites:
    """A grid of sites and their recent transitions. Results in pairs follow `wcag.KINDS`."""

    def __init__(
        self, rows: int, columns: int, palette: bytes, sees_red: bool, page: int, linear: bytes
    ) -> None:
        """Create sites whose colours index an RGBA palette, or are packed RGBA if it is empty.

        `page` is the grey level behind them. `linear` holds the linear light of each level from 0
        to 255, as float32.
        """
        self._page, self._linear = page, np.frombuffer(linear, np.float32)
        self._palette = self._light_of(np.frombuffer(palette, np.uint8)) if palette else None
        self._shown = np.zeros((rows, columns), np.uint8 if palette else np.uint32)
        self._has_changed = np.zeros(rows * columns, np.bool_)
        self._tallies: list[_Brightness | _Redness] = [_Brightness(rows * columns)]
        if sees_red:
            pure_red = self._light_of(np.array([255, 0, 0, 255]))
            self._tallies.append(_Redness(rows * columns, pure_red))
        self._flashing = [0, 0]

    def start(self, colors: Array, top: int, left: int) -> None:
        """Set a patch of the first picture. Sites outside every such patch have colour 0."""
        self._shown[top:, left:][: len(colors), : colors.shape[1]] = colors

    def follow(self, colors: Array, top: int, left: int) -> tuple[Any, tuple[int, ...]]:
        """Apply a patch of a later picture, and count the transitions that it causes.

        Return a record of them for `forget`, which is falsy if there are none, and for each kind
        the highest count among the changed sites that flash.
        """
        shown = self._shown[top:, left:][: len(colors), : colors.shape[1]]
        changed = shown != colors
        rows, columns = changed.nonzero()
        at = (rows + top) * self._shown.shape[1] + columns + left
        if len(fresh := at[~self._has_changed[at]]):
            first = self._light(self._shown.take(fresh))
            self._has_changed[fresh] = True
            for tally in self._tallies:
                tally.start(fresh, first)
        shown[:], light = colors, self._light(colors[changed])
        turns, most = [], [0, 0]
        for kind, tally in enumerate(self._tallies):
            if len(turned := at[tally.turned(at, light)]):
                tally.count[turned] += 1
                self._flashing[kind] += int((tally.count[turned] == TOO_MANY_TRANSITIONS).sum())
                turns.append((kind, turned.astype(np.uint32)))
            if (count := int(tally.count[at].max(initial=0))) >= TOO_MANY_TRANSITIONS:
                most[kind] = count
        return turns, tuple(most)

    def forget(self, turns: Any) -> None:
        """Subtract transitions that `follow` returned, once they are a second old."""
        for kind, turned in turns:
            count = self._tallies[kind].count
            self._flashing[kind] -= int((count[turned] == TOO_MANY_TRANSITIONS).sum())
            count[turned] -= 1

    def flashing(self) -> tuple[int, ...]:
        """Return how many sites have too many recent transitions, for each kind."""
        return tuple(self._flashing)

    def directions(self, kind: int, top: int, left: int, height: int, width: int) -> bytes:
        """Return an int8 for each site in a box: its last direction, or 0 unless it flashes."""
        tally = self._tallies[kind]
        direction, count = (
            plane.reshape(self._shown.shape)[top : top + height, left : left + width]
            for plane in (tally.direction, tally.count)
        )
        return (direction * (count >= TOO_MANY_TRANSITIONS)).tobytes()

    def _light_of(self, rgba: Array) -> _Light:
        return _light_of(rgba, self._page, self._linear)

    def _light(self, colors: Array) -> _Light:
        if self._palette is None:
            return self._light_of(colors.view(np.uint8))
        return _Light(*(table.take(colors) for table in self._palette))
