"""Fitting true colour into GIF palettes: one shared, else one per picture, else quantised."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..base.boxes import Cells
from ..base.limits import COLORS
from ..base.spool import Spool
from ..color.pixels import Pixels, opaque, with_colors_of
from ..draw.figure import Figure
from ..draw.picture import Band, Part
from .patches import Patch, Patcher
from .quantise import Lookup, choose, rgb_of

_NO_COLORS = np.empty(0, np.uint32)
_SAMPLE_PIXELS = 2**14  # Taken from whole pictures, and as many again from their changes.
_PROBES = 1024  # How many pixels of each picture are examined for flat colours.
_SAMPLED_ROW_STRIDE, _PLENTY_OF_CHANGES = 7, 4 * _PROBES
_FLAT_ABOVE_PROBES = 8
_MOST_FLAT_COLORS = 64
_MOST_COUNTED_COLORS = 4096
_GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


class TrueColors:
    """Buffers true-colour pictures, and works out which palettes they need."""

    def __init__(self, figure: Figure) -> None:
        self.is_exact = True  # Whether each picture so far can have a palette of its own.
        self._all: Pixels | None = _NO_COLORS  # None once they are too many for one palette.
        self._pictures: Spool[tuple[Sequence[Part], int]] = Spool()
        self._patcher, self._sample = Patcher(), _Sample(figure.pictures)
        self._stage = figure.stage
        self._theme_colors = opaque(np.array([figure.theme.page, figure.theme.ink], np.uint8))

    def add(self, parts: Sequence[Part], milliseconds: int) -> None:
        self._pictures = self._pictures.plus((parts, milliseconds))
        patch = self._patcher.cut(parts, milliseconds)
        changes = _changes(patch) if self.is_exact else _some_changes(patch)
        if self._all is not None:
            self._all = _colors(changes, self._all)
        if self._all is None and self.is_exact:
            self.is_exact = _own_colors(patch, changes) is not None
        # Sampling both weights still areas by their time on screen, and catches small moving ones.
        canvas = self._patcher.canvas
        self._sample.add(canvas.bands[canvas.band_at(self._stage.top)].indices.ravel())
        self._sample.add(max(changes, key=len) if self._stage.top else changes[0])

    def shared_palette(self) -> Cells | None:
        """Return one palette for all the pictures, or None if each needs its own."""
        if self._all is not None:
            return rgb_of(self._all)
        if self.is_exact:
            return None
        # Even changes that would fit are quantised, or they would leave a trail of finer colours.
        kept = np.array(
            sorted({*self._theme_colors.tolist(), *self._sample.flat_colors()}), np.uint32
        )
        return choose(self._sample.pixels(), kept, COLORS - 1)  # One index is for "unchanged".

    def pictures(self, palette: Cells | None) -> Iterator[tuple[Sequence[Part], int]]:
        """Yield each picture's parts and milliseconds, as palette indices if there is a palette."""
        if palette is None:
            yield from self._pictures
            return
        lookup = Lookup(palette)
        for parts, milliseconds in self._pictures:
            yield [p._replace(indices=lookup.indices(p.indices)) for p in parts], milliseconds


class _Sample:
    """A sample of pixels from every picture, and the flat colours, which cover much of any one."""

    def __init__(self, pictures: int) -> None:
        self._share, self._owed = _SAMPLE_PIXELS / pictures, 0.0
        # Multiples of the golden section spread evenly, however few of them are taken.
        self._places = np.arange(max(_PROBES, math.ceil(self._share))) * _GOLDEN_SECTION % 1
        self._shift = 0.0
        self._pixels = bytearray()
        self._flat: Counter[int] = Counter()

    def add(self, pixels: Pixels) -> None:
        if not len(pixels):
            return
        self._shift = (self._shift + math.sqrt(2)) % 1
        places = ((self._places + self._shift) * len(pixels)).astype(np.intp)
        probes = pixels.take(places, mode="wrap")
        taken, self._owed = divmod(self._owed + self._share, 1)
        self._pixels += probes[: min(int(taken), len(pixels))].tobytes()
        self._count_flat_colors(min(pixels, probes, key=len))

    def pixels(self) -> Pixels:
        return np.frombuffer(self._pixels, np.uint32)

    def flat_colors(self) -> list[int]:
        return [color for color, _ in self._flat.most_common(_MOST_FLAT_COLORS)]

    def _count_flat_colors(self, probes: Pixels) -> None:
        ordered, span = np.sort(probes), _FLAT_ABOVE_PROBES * max(1, len(probes) // _PROBES)
        self._flat.update(ordered[span:][ordered[span:] == ordered[:-span]].tolist())
        if len(self._flat) > _MOST_COUNTED_COLORS:
            self._flat = Counter(dict(self._flat.most_common(_MOST_COUNTED_COLORS // 2)))


def with_own_palette(patch: Patch) -> tuple[Cells, list[Band], bool]:
    """Return a palette for one patch, its bands as indices, and whether it uses transparency.

    If it does, the index after the palette's last colour means "unchanged".
    """
    found = _own_colors(patch, _changes(patch))
    assert found
    colors, is_sparse = found
    # Descending order, since Pillow misreads a frame's own palette if it is the ascending greys.
    last = len(colors) - 1
    bands = [Band((last - colors.searchsorted(new)).astype(np.uint8), z) for new, z in patch.bands]
    if is_sparse:
        for band, new, old in zip(bands, patch.bands, patch.beneath, strict=True):
            band.indices[new.indices == old.indices] = len(colors)
    return rgb_of(colors[::-1]), bands, is_sparse


def _own_colors(patch: Patch, changes: list[Pixels]) -> tuple[Pixels, bool] | None:
    """Return the colours of a patch's own palette, and whether unchanged pixels are transparent.

    Only the changed pixels' colours are needed if they leave an index free for transparency.
    Otherwise all the patch's colours are. Return None if they do not fit in a palette.
    """
    if (changed := _colors(changes)) is None:
        return None
    if patch.beneath and 0 < len(changed) < COLORS:
        return changed, True
    whole = _colors(band.indices for band in patch.bands)
    return None if whole is None else (whole, False)


def _changes(patch: Patch, stride: int = 1) -> list[Pixels]:
    """Return, for each band, the pixels in every so many rows that differ from those beneath."""
    if not patch.beneath:
        return [band.indices.ravel() for band in patch.bands]
    pairs = zip(patch.bands, patch.beneath, strict=True)
    return [new[::stride][new[::stride] != old[::stride]] for (new, _), (old, _) in pairs]


def _some_changes(patch: Patch) -> list[Pixels]:
    """Return the changes in every few rows if those are plenty for a sample, or else all."""
    some = _changes(patch, _SAMPLED_ROW_STRIDE)
    return some if max(map(len, some)) >= _PLENTY_OF_CHANGES else _changes(patch)


def _colors(arrays: Iterable[Pixels], known: Pixels = _NO_COLORS) -> Pixels | None:
    """Return the known colours and the arrays', sorted, or None if they overflow a palette."""
    for pixels in arrays:
        if pixels.size:
            if (found := with_colors_of(pixels.reshape(1, -1), known, COLORS)) is None:
                return None
            known = found
    return known
