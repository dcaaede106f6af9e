"""The rectangle in which a picture differs from the one before it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..model.picture import Band, size_of


class Patch(NamedTuple):
    left: int
    top: int
    bands: Sequence[Band]
    beneath: Sequence[Band]  # What it covers; nothing for the first.
    milliseconds: int

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.bands)


class Timed(Protocol):
    @property
    def bands(self) -> Sequence[Band]: ...
    @property
    def milliseconds(self) -> int: ...


def patches(pictures: Iterable[Timed], even_corner: bool = False) -> Iterator[Patch]:
    """One for each picture, also for one that changes nothing, so that counts stay true."""
    previous: Sequence[Band] = ()
    for picture in pictures:
        bands = picture.bands
        if previous:
            zoom = bands[0].zoom
            left, top, right, bottom = _changed_pixels(previous, bands)
            unit = 2 * zoom if even_corner and zoom % 2 else zoom
            grid_height = len(bands[0].indices) * zoom
            left -= left % unit
            top -= top % (unit if top <= grid_height else 1 + even_corner)
            box = left, top, right + -right % zoom, bottom
            yield Patch(left, top, _crop(bands, *box), _crop(previous, *box), picture.milliseconds)
        else:
            yield Patch(0, 0, bands, (), picture.milliseconds)
        previous = bands


def _changed_pixels(before: Sequence[Band], after: Sequence[Band]) -> tuple[int, int, int, int]:
    boxes, top = [], 0
    for (old, zoom), (new, _) in zip(before, after, strict=True):
        changed = old != new
        (rows,) = changed.any(axis=1).nonzero()
        if len(rows):
            (columns,) = changed.any(axis=0).nonzero()
            x, y = int(columns[0]) * zoom, top + int(rows[0]) * zoom
            boxes.append((x, y, (int(columns[-1]) + 1) * zoom, top + (int(rows[-1]) + 1) * zoom))
        top += len(new) * zoom
    lefts, tops, rights, bottoms = zip(
        *boxes or [(0, 0, after[0].zoom, after[0].zoom)], strict=True
    )
    return min(lefts), min(tops), max(rights), max(bottoms)


def _crop(bands: Sequence[Band], left: int, top: int, right: int, bottom: int) -> list[Band]:
    cropped = []
    for indices, zoom in bands:
        part = indices[max(0, top) // zoom : max(0, bottom) // zoom, left // zoom : right // zoom]
        if part.size:
            cropped.append(Band(np.ascontiguousarray(part), zoom))
        top, bottom = top - len(indices) * zoom, bottom - len(indices) * zoom
    return cropped
