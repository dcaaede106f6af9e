"""Two-state grids packed at one bit per cell, which is how large ones are made, kept and moved."""

from typing import NamedTuple

import numpy as np

from .arrays import Array, Cells, bands, namespace


class Bits(NamedTuple):
    """A two-state grid, packed eight cells to a byte along each row."""

    rows: Array  # uint8. A byte's lowest bit is its leftmost cell, and spare bits are 0.
    width: int

    @classmethod
    def of(cls, cells: Cells) -> "Bits":
        """Pack a NumPy grid of zeros and ones."""
        rows = np.ascontiguousarray(np.packbits(cells, axis=1, bitorder="little"))
        return cls(rows, cells.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.shape[0], self.width

    def cells(self) -> Array:
        """Return the grid unpacked to one byte per cell, on the same device."""
        xp = namespace(self.rows)
        shifts = xp.arange(8, dtype=xp.uint8, device=self.rows.device)
        pieces = (self.rows[band, :, None] >> shifts & 1 for band in bands(*self.shape))
        return xp.concat([xp.reshape(p, (p.shape[0], -1))[:, : self.width] for p in pieces], axis=0)
