"""Updating a copy of an array or a dict, and finding what changed."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..solvers import box

try:
    from . import _changes
except ImportError:
    BUILT = False
else:
    BUILT = True


def catch_up(kept: NDArray[Any], new: NDArray[Any]) -> box.Box:
    """Copy `new` into `kept`, and return the box that differed. Neither may hold Python objects."""
    if BUILT and (found := _changes.catch_up(kept, new)):
        return box.Box(*found)
    changed = box_of(kept != new)
    kept[changed.slices] = new[changed.slices]
    return changed


def box_of(mask: NDArray[Any]) -> box.Box:
    """Return the smallest box around all the non-zero cells."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not len(rows):
        return box.NOWHERE
    columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
    top, bottom, left, right = map(int, (rows[0], rows[-1] + 1, columns[0], columns[-1] + 1))
    return box.Box(top, left, bottom - top, right - left)


def touched_keys(kept: dict[Any, Any], new: dict[Any, Any]) -> tuple[Collection[Any], bool]:
    """Return the keys that were added, removed or changed, and whether they are in order.

    Unchanged keys may be included. The order is known only for a dict that was changed in place and
    lost no key, which is the quickest case.
    """
    if BUILT and (keys := _changes.touched_keys(kept, new)) is not None:
        return keys, True
    return {key for key, _ in kept.items() ^ dict.items(new)}, False
