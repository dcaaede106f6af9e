"""Aligning two clips of different sizes on one canvas, so that their cells can be compared."""

import math
from collections.abc import Iterator
from itertools import islice, product
from operator import itemgetter
from statistics import mode

import numpy as np

from ..base.boxes import Box
from ..color.pixels import Pixels
from ..draw.picture import Band
from ..readers import Clip, Still
from ..readers.clip import Geometry

_ROOMY_PIXELS = 2**24  # A shared canvas may always have so many.
_MOST_PLACES = 400
_MOST_SCALES = 12
_PICTURES_TO_COMPARE = 8
_LEAST_AGREEMENT = 0.9
_LEAST_BACKGROUND = 0.6  # The share of edge pixels that must match, to count as a background.


def lined_up(expected: Clip, actual: Clip) -> tuple[Clip, Clip] | None:
    """Return both clips cropped to their grids and aligned on a canvas that covers both.

    Return None if it is not known how the grids align.
    """
    if not (expected.geometry and actual.geometry):
        sides = _at_likely_scales(expected, actual)
        guesses = (guess for side in sides for guess in _guesses(expected, side))
        if (
            not (best := max(guesses, key=itemgetter(0), default=None))
            or best[0] < _LEAST_AGREEMENT
        ):
            return None
        _, expected, actual = best
    elif not (scale := _scale_for_both(expected.geometry, actual.geometry)):
        return None
    elif scale < expected.geometry.scale:
        expected, actual = _rescaled(expected, scale), _rescaled(actual, scale)
    elif actual.geometry and scale != actual.geometry.scale:
        if redrawn := actual.at_scale and actual.at_scale(scale):
            actual = redrawn
        else:
            expected, actual = _rescaled(expected, scale), _rescaled(actual, scale)
    old, new = expected.geometry, actual.geometry
    assert old
    assert new
    if (old.scale, old.shrink) != (new.scale, new.shrink) or old.place_of(new) is None:
        return None
    union = Box(0, 0, *old.stage[2:]).union(old.place_of(new) or old.stage)
    corner = old.cell_at(union.top, union.left)
    shared = Geometry(Box(0, 0, *union[2:]), old.scale, corner, old.shrink, old.has_cells)
    return _placed_on(shared, expected, actual), _placed_on(shared, actual, actual)


def _scale_for_both(old: Geometry, new: Geometry) -> int:
    """Return the golden's scale, or less if a canvas around both grids would be too large at it."""
    own, other = (
        Box(*(at // side.shrink for at in side.corner), *(n // side.scale for n in side.stage[2:]))
        for side in (old, new)
    )
    _, _, rows, columns = own.union(other)
    pixels = max(_ROOMY_PIXELS, *(2 * side.stage.height * side.stage.width for side in (old, new)))
    return min(old.scale, math.isqrt(pixels // max(1, rows * columns)))


def _rescaled(clip: Clip, scale: int) -> Clip:
    """Return the clip's grid at another scale, with each cell filled with its centre's colour."""
    own = clip.geometry
    assert own
    middles = np.s_[own.scale // 2 :: own.scale]

    def stills() -> Iterator[Still]:
        for still in clip.stills():
            cells = still.pixels[own.stage.slices][middles, middles]
            yield still._replace(pixels=Band(cells, scale).enlarged())

    stage = Box(0, 0, *(length // own.scale * scale for length in own.stage[2:]))
    geometry = own._replace(stage=stage, scale=scale)
    return Clip(stills, clip.plays, geometry, is_rounded=clip.is_rounded)


def _placed_on(shared: Geometry, clip: Clip, actual: Clip) -> Clip:
    """Return the clip's grid placed on the shared canvas, padded with `actual`'s background."""
    own = clip.geometry
    assert own
    place = shared.place_of(own)
    assert place

    def stills() -> Iterator[Still]:
        backgrounds = actual.backgrounds() if actual.backgrounds else iter(())
        tile = None
        for still in clip.stills():
            grid = still.pixels[own.stage.slices]
            tile = next(backgrounds, tile)
            padded = _tiled(
                shared.stage, _commonest_tile(grid, own.scale) if tile is None else tile
            )
            padded[place.slices] = grid
            yield still._replace(pixels=padded)

    return clip._replace(stills=stills, geometry=shared, place_at=None)


def _tiled(box: Box, tile: Pixels) -> Pixels:
    """Return an image of the box's size that repeats a tile."""
    return np.tile(tile, (box.height // len(tile), box.width // len(tile)))


def _commonest_tile(grid: Pixels, scale: int) -> Pixels:
    """Return the commonest tile along the grid's edges, as a guess at a file's background."""
    return np.frombuffer(mode(map(bytes, _edges(grid, scale))), np.uint32).reshape(scale, scale)


def _edges(grid: Pixels, scale: int) -> Pixels:
    """Return the tiles along the four edges of a grid."""
    tiles = grid.reshape(len(grid) // scale, scale, -1, scale).swapaxes(1, 2)
    return np.concatenate([tiles[0], tiles[-1], tiles[:, 0], tiles[:, -1]])


def _ends_and_middle(choices: range) -> tuple[int, int, int]:
    return choices[0], choices[len(choices) // 2], choices[-1]


def _at_likely_scales(expected: Clip, actual: Clip) -> Iterator[Clip]:
    """Yield `actual`, then `actual` redrawn at each scale that `expected` is likely to have.

    The default scale depends on the canvas, so it may have changed when the canvas grew.
    """
    yield actual
    if actual.geometry and actual.at_scale:
        width, now = next(expected.stills()).pixels.shape[1], actual.geometry.scale
        scales = [s for s in range(max(1, now // 2), 2 * now + 1) if s != now and not width % s]
        nearest = sorted(scales, key=lambda scale: abs(scale - now))[:_MOST_SCALES]
        yield from filter(None, map(actual.at_scale, nearest))


def _guesses(expected: Clip, actual: Clip) -> Iterator[tuple[float, Clip, Clip]]:
    """Yield each way to place one grid inside the other, for clips whose geometry is unknown.

    Each guess is the fraction of the pattern that agrees, and both clips with that geometry.
    """
    olds, news = (
        [s.pixels for s in islice(c.stills(), _PICTURES_TO_COMPARE)] for c in (expected, actual)
    )
    new = actual.geometry or Geometry(Box(0, 0, *news[0].shape), 1, (0, 0), 1, has_cells=False)
    if (
        not new.has_cells
        and np.mean(_edges(news[0], 1) == _commonest_tile(news[0], 1)) < _LEAST_BACKGROUND
    ):
        return  # It has no background to pad with.
    # Assume that any title and caption have the same height in both clips.
    height, width = len(olds[0]) - (len(news[0]) - new.stage.height), olds[0].shape[1]
    if height <= 0 or height % new.scale or width % new.scale:
        return
    stage = Box(new.stage.top, 0, height, width)
    spare = new.stage.height - height, new.stage.width - width
    tops, lefts = (range(min(0, room), max(0, room) + 1, new.scale) for room in spare)
    places = list(islice(product(tops, lefts), _MOST_PLACES + 1))
    if len(places) > _MOST_PLACES:
        places = list(product(_ends_and_middle(tops), _ends_and_middle(lefts)))
    olds, news = [a[stage.slices] for a in olds], [b[new.stage.slices] for b in news]
    # Only the pattern counts, since backgrounds agree wherever they are put.
    patterns = [a != _tiled(stage, _commonest_tile(a, new.scale)) for a in olds][: len(news)]
    total = sum(map(np.count_nonzero, patterns))
    for top, left in places if total else []:
        place = Box(top, left, height, width)
        shared = place.overlap(Box(0, 0, *new.stage[2:]))
        inner = shared.within(place)
        found = (
            np.count_nonzero(pattern[inner] & (a[inner] == b[shared.slices]))
            for pattern, a, b in zip(patterns, olds, news, strict=False)
        )
        agreement = sum(found) / total
        old = new._replace(stage=stage, corner=new.cell_at(top, left))
        yield float(agreement), expected._replace(geometry=old), actual._replace(geometry=new)
