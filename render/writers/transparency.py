"""Making a patch's unchanged cells transparent, wherever that saves bytes.

In GIF, APNG and WebP alike, the bytes mostly follow the number of runs of one colour.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Cells
from ..base.limits import COLORS
from ..draw.picture import Band
from .patches import Patch

_MOST_PACKED_COLORS = 16
_MOST_COLORS_WITHOUT_A_RAMP = 64
# The share of a band's runs that transparency may leave. One more colour costs more among few.
_MOST_RUNS_LEFT, _MOST_RUNS_LEFT_AMONG_FEW = 0.95, 0.7
_CELLS_TO_JUDGE_BY = 2**14


def has_few_colors(palette: Cells | None) -> bool:
    """Return whether a palette is so small that PNG and WebP put several pixels in a byte."""
    return palette is not None and len(palette) <= _MOST_PACKED_COLORS


def is_ramp(palette: Cells | None) -> bool:
    """Return whether a palette is so large that it is most likely a ramp, over a smooth field."""
    return palette is not None and len(palette) > _MOST_COLORS_WITHOUT_A_RAMP


def spare_index(palette: Cells | None) -> int | None:
    """Return the index after a palette's last, which can be transparent, if there is room."""
    return len(palette) if palette is not None and len(palette) < COLORS else None


def with_transparency(patch: Patch, palette: Cells | None, least_share: float = 0) -> Patch | None:
    """Return a patch whose unchanged cells are the spare index or pixels of 0, if that helps.

    Each band is judged alone, and those that gain must cover `least_share` of the patch.
    """
    is_full = palette is not None and not spare_index(palette)
    is_one_cell = patch.bands[0].indices.size == 1  # It stands for a picture that changed nothing.
    if is_full or is_one_cell or not patch.beneath:
        return None
    bands, area = list(patch.bands), 0
    for at, (band, beneath) in enumerate(zip(patch.bands, patch.beneath, strict=True)):
        if (cells := _sparse(band.indices, beneath.indices, palette)) is not None:
            bands[at], area = Band(cells, band.zoom), area + cells.size * band.zoom**2
    is_enough = area and area >= least_share * patch.box.height * patch.box.width
    return patch._replace(bands=bands) if is_enough else None


def _sparse(new: NDArray[Any], old: NDArray[Any], palette: Cells | None) -> NDArray[Any] | None:
    """Return cells with the unchanged ones transparent, or None if a sample shows no gain."""
    stride = new.size // _CELLS_TO_JUDGE_BY | 1  # Odd, so as not to line up with tiles.
    spare = spare_index(palette)
    sample = _cleared(new[::stride], old[::stride], spare)
    share = _MOST_RUNS_LEFT_AMONG_FEW if has_few_colors(palette) else _MOST_RUNS_LEFT
    # Among many colours, one that is very common saves bytes even if it adds runs.
    is_common = is_ramp(palette) and 3 * np.count_nonzero(sample == spare) > 2 * sample.size
    if not is_common and _count_runs(sample) >= share * _count_runs(new[::stride]):
        return None
    return sample if stride == 1 else _cleared(new, old, spare)


def _cleared(new: NDArray[Any], old: NDArray[Any], spare: int | None) -> NDArray[Any]:
    if spare is None:  # Both ways are several times as fast as `np.where`.
        return np.asarray(new * (new != old))
    cells = np.equal(new, old).view(np.uint8)
    cells *= spare
    return np.asarray(np.maximum(cells, new, out=cells))


def _count_runs(cells: NDArray[Any]) -> int:
    """Count the places where a cell differs from the one before it."""
    flat = cells.ravel()
    return int(np.count_nonzero(flat[1:] != flat[:-1]))
