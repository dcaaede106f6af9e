"""The colour scale for steps that bring their own colours."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.boxes import Box, Cells
from ..base.errors import Error, option
from ..base.host import Array
from ..solvers import arrays, devices, summaries
from .blocks import Blocks
from .choice import ColorChoice
from .choosing import is_blank
from .colors import BLACK, Color, to_hex
from .literals import DIMMEST, rgba_of
from .pixels import Pixels, channels_of, on_page, opaque, with_colors_of
from .ranges import Range
from .scale import CellStyle, Codes, ColorScale, Shrinker, Values
from .themes import Theme
from .user_scale import Drawn, UserScale

_FEW_COLORS = limits.COLORS - 1  # The page is among them, and a caption's colour may join them.
_UNIT = Range(0, 1, clips=True, level_count=256)
_FEWEST_TO_DOUBT = 25  # Cells.
_OVERSHOOT = 0.02  # How far rounding may take a channel past 0 or 1.


def two_readings_error(what: str) -> Error:
    return Error(
        f"{what} may be a batch of boards, or colours;"
        f" give {option('batch', True)} or {option('channels', 'last')}"
    )


class TrueColor(UserScale):
    """Cells are stored as RGBA pixels. If they turn out to have few colours, those get codes."""

    dtype = np.uint32
    nothing = 0

    def __init__(
        self, choice: ColorChoice | None, channel_range: Range | None, full_level: int | None = None
    ) -> None:
        """`full_level` is that of a channel in a tuple, if steps are rows or dicts of colours."""
        super().__init__(choice)
        self.full_level, self.reads_channels = full_level, full_level is None
        self._is_dim = self.reads_channels  # Whether all channels so far have been small integers.
        self._range = channel_range and channel_range._replace(level_count=256)
        self._few: Pixels = np.empty(0, np.uint32)

    def for_next_step(self) -> Self:
        return copy.copy(self) if self._is_dim else self

    def pack(self, channels: NDArray[Any]) -> Pixels:
        """Return the pixels of an array of rows, columns and 3 or 4 channels."""
        levels = np.ascontiguousarray(self._as_bytes(channels))
        if levels.shape[2] == 3:
            return opaque(levels.reshape(-1, 3)).reshape(levels.shape[:2])
        pixels: Pixels = levels.view(np.uint32)[..., 0] * (levels[..., 3] > 0)
        return pixels

    def check(self, cells: NDArray[Any]) -> None:
        if (
            cells.ndim != 2 and self.reads_channels
        ):  # Channels, or their extremes. Any pixel is a colour.
            self._as_bytes(cells)

    def values_of(self, cells: NDArray[Any]) -> Values:
        if self.reads_channels:
            return cells
        return self.values_of_objects(cells.ravel().tolist()).reshape(cells.shape)

    def survey(self, cells: Array) -> frozenset[int] | None:
        return super().survey(cells) if self.reads_channels else None

    def values_of_objects(self, cells: Sequence[Any]) -> Values:
        rgba: dict[Any, Any] = {None: (0, 0, 0, 0)}
        for cell in set(cells) - {None}:
            color = (0, 0, 0, 0) if is_blank(cell) else rgba_of(cell, self.full_level or 255)
            if not color:
                raise Error(f"{cell!r} is not a colour, such as 'gold' or (255, 215, 0)")
            rgba[cell] = color
        return self.pack(np.array(list(map(rgba.get, cells)), np.uint8).reshape(1, -1, 4)).ravel()

    def values_of_blocks(self, cells: Array, box: Box, side: int) -> Values:
        convert: Callable[[Array], Array] = devices.as_bytes
        if isinstance(cells, np.ndarray):
            convert = self._as_bytes
        elif (span := self._range_of(devices.number_type(cells))) and (
            cells.dtype != arrays.namespace(cells).uint8
        ):
            convert = span.levels_on_device_of(cells)
        return self.pack(summaries.summarised(cells, box, side, convert, summaries.mean_color))

    def _fit(self, drawn: Drawn) -> ColorScale:
        if self.choice and (not self.choice.listed or self.choice.is_map):
            raise Error(
                f"these steps have their own colours, so {option('colors')}"
                " can only be a list that starts with the background"
            )
        if (drawn.range and drawn.range[:2]) != (self._range and self._range[:2]):
            raise Error(f"colours take their {option('range')} when they are added, and not later")
        few, cells = np.zeros(1, np.uint32), 0
        for pixels, background in drawn.replay(self):
            cells = max(cells, pixels.size)
            for some in (pixels, np.full((1, 1), background, np.uint32)):
                if (more := with_colors_of(some, few, _FEW_COLORS)) is None:
                    self.is_true_color = True
                    return self
                few = more
        if self._is_dim and drawn.may_be_boards and len(few) > 2 and cells >= _FEWEST_TO_DOUBT:
            raise two_readings_error(f"integers that all stay below {DIMMEST}")
        self._few = few
        return self

    def encode(self, values: Values, background: Any) -> Codes:
        return values if self.is_true_color else self._few.searchsorted(values).astype(np.uint8)

    def shrinker(self) -> Shrinker:
        def mean_by_opacity(blocks: Blocks) -> tuple[Values, Any]:
            def weighted(channel: int) -> Values:
                return blocks.sums(lambda p: channels_of(p)[..., [channel, 3]].prod(-1, np.uint16))

            weights = blocks.sums(lambda pixels: channels_of(pixels)[..., 3])
            means = [summaries.nearest_byte(weighted(channel), weights) for channel in range(3)]
            alpha = summaries.nearest_byte(weights, blocks.sizes)
            return self.pack(np.dstack([*means, alpha])), blocks.background[0]

        return mean_by_opacity

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        seen = channels_of(on_page(self._few, theme.ground)).tolist()
        colors = [(red, green, blue) for red, green, blue, _ in seen]
        return [
            CellStyle(color, theme.ground, meaning=name, explanation=f"drawn as {name}")
            for color, name in zip(colors, map(to_hex, colors), strict=True)
        ]

    def blank_color(self, theme: Theme) -> Color | None:
        return BLACK if opaque(np.zeros((1, 3), np.uint8))[0] in self._few else None

    def for_text(self) -> ColorScale:
        raise Error("these steps hold colours, so their cells have no values to write")

    def _range_of(self, dtype: np.dtype[Any]) -> Range | None:
        return self._range or (_UNIT if dtype.kind == "f" else None)

    def _as_bytes(self, channels: NDArray[Any]) -> Cells:
        if self._is_dim and (channels.dtype.kind not in "iu" or channels.max() >= DIMMEST):
            self._is_dim = False
        if channels.dtype == np.uint8:
            return channels
        if span := self._range_of(channels.dtype):
            if not span.check(channels) and (not span.clips or np.isnan(channels).any()):
                raise Error(
                    "a colour is NaN or infinite; to leave a cell out, give it an alpha of 0"
                )
            if (
                span is _UNIT
                and not -_OVERSHOOT <= channels.min() <= channels.max() <= 1 + _OVERSHOOT
            ):
                example = option("range", (0, 255))
                raise Error(
                    f"colours that are not floats from 0 to 1 need a range, such as {example}"
                )
            return span.levels(channels)
        if channels.dtype.kind == "b":
            return np.where(channels, np.uint8(255), np.uint8(0))
        if channels.dtype.kind not in "iu" or channels.min() < 0 or channels.max() > 255:
            raise Error(
                f"as colours, integers that are not from 0 to 255 need a {option('range')};"
                f" if these are boards, give {option('batch', True)}"
            )
        return channels.astype(np.uint8)
