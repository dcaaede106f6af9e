"""A change to some cells, which is how steps are stored."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .boxes import NOWHERE, Box


class Edit(NamedTuple):
    """New values for the cells of a box, or for some places in it."""

    box: Box
    values: NDArray[Any]  # They fill the box, unless they have places.
    places: NDArray[np.int64] | None = None  # A row and a column for each value.
    is_keyframe: bool = False  # Whether all other cells become background.
    side: int = 1  # If more than 1, each value stands for a block of cells with this side.
    removed: int = 0  # How many of the first places have left a set or a dict.

    @property
    def box_of_additions(self) -> Box:
        """The box around its cells, less those that were removed."""
        is_whole = self.places is None or not self.removed
        return self.box if is_whole else box_around(np.asarray(self.places)[self.removed :])

    def moved(self, rows: int, columns: int) -> "Edit":
        if not (rows or columns):
            return self
        places = None if self.places is None else self.places + np.array([rows, columns])
        return self._replace(box=self.box.moved(rows, columns), places=places)

    def cropped(self, box: Box) -> "Edit":
        """Return the part of an edit of single cells that lies in that box."""
        if (inner := self.box.overlap(box)) == self.box or self.side > 1:
            return self
        if not inner.height:
            return nothing_changed(self.values.dtype)._replace(is_keyframe=self.is_keyframe)
        if self.places is None:
            return self._replace(box=inner, values=self.values[inner.within(self.box)])
        is_between = (self.places >= inner[:2]) & (self.places < (inner.bottom, inner.right))
        inside = is_between[:, 0] & is_between[:, 1]
        removed = int(inside[: self.removed].sum())
        return Edit(inner, self.values[inside], self.places[inside], self.is_keyframe, 1, removed)

    def pack(self) -> tuple[Any, ...]:
        """Return it as tuples and bytes, which pickle ten times as fast as arrays."""
        box, values, places, *rest = self
        data = np.packbits(values) if (dtype := values.dtype.char) == "?" else values
        offsets = None if places is None else (places - box[:2]).astype(_offset_type(box)).tobytes()
        return tuple(box), data.tobytes(), dtype, values.shape, offsets, *rest

    @classmethod
    def unpack(cls, packed: tuple[Any, ...]) -> "Edit":
        corner_and_size, data, dtype, shape, offsets, *rest = packed
        box, places = Box(*corner_and_size), None
        if dtype == "?":
            data = np.unpackbits(np.frombuffer(data, np.uint8))
        if offsets is not None:
            places = np.frombuffer(offsets, _offset_type(box)).reshape(-1, 2) + np.array(box[:2])
        return cls(box, np.ndarray(shape, dtype, data), places, *rest)


def nothing_changed(dtype: Any) -> Edit:
    return Edit(NOWHERE, np.empty((0, 0), dtype))


def box_around(places: NDArray[np.int64]) -> Box:
    """Return the smallest box that holds those rows and columns."""
    if not len(places):
        return NOWHERE
    (top, left), (bottom, right) = places.min(axis=0).tolist(), places.max(axis=0).tolist()
    return Box(top, left, bottom - top + 1, right - left + 1)


def _offset_type(box: Box) -> type:
    return np.uint32 if max(box.height, box.width) < 2**32 else np.int64
