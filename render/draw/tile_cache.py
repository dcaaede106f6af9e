"""Drawing several layers at the speed of one, by looking up each cell's finished tile."""

from collections.abc import Callable

import numpy as np

from ..color.palette import Image
from ..color.scale import Codes

_MOST_STACKS = 2**20
_MOST_BYTES = 2**24


class TileCache:
    """Keeps the tile of each stack of codes that has turned up."""

    def __init__(self, stack_count: int) -> None:
        self._number_of = np.zeros(stack_count, np.int32)  # From 1, or 0 until it has a tile.
        self._tiles: Image = np.empty(0)

    @classmethod
    def for_stacks(cls, count: int) -> "TileCache | None":
        """Return a cache for that many possible stacks, unless they are countless or too many."""
        return cls(count) if 0 < count <= _MOST_STACKS else None

    @property
    def has_room(self) -> bool:
        return self._tiles.nbytes < _MOST_BYTES

    def draw(self, stacks: Codes, draw_stacks: Callable[[Codes], Image]) -> Image:
        """Return a new image of cells with those stacks. `draw_stacks` draws any that are new."""
        if not (numbers := self._number_of.take(stacks)).all():
            new = np.flatnonzero(np.bincount(stacks[numbers == 0]))
            tiles, known = draw_stacks(new), len(self._tiles)
            self._tiles = np.concatenate([self._tiles, tiles]) if known else tiles
            self._number_of[new] = np.arange(known, len(self._tiles)) + 1
            numbers = self._number_of.take(stacks)
        tiles = self._tiles.take(numbers - 1, axis=0)
        return tiles.swapaxes(1, 2).reshape(len(stacks) * tiles.shape[2], -1)
