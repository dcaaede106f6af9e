from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells
from ..box import Box

INSTRUCTION_SET: str

_Steps: TypeAlias = tuple[bytes, bytes, bool]  # Rule tables, backgrounds, whether to use SIMD.
Stats: TypeAlias = tuple[tuple[int, int, int, int], int]  # Bounding box, population.

def tabulate(rules: bytes, /) -> bytes: ...
def advance(source: Cells, frame: Box, target: Cells, band: Box, steps: _Steps, /) -> Stats: ...
def advance_tiles(tiles: NDArray[np.void], steps: _Steps, /) -> tuple[bytes, Stats]: ...
def count_blocks(
    source: Cells, frame: Box, counts: NDArray[np.int64], blocks: Box, side: int, /
) -> None: ...
def count_tiles(
    tiles: NDArray[np.void], counts: NDArray[np.int64], blocks: Box, side: int, /
) -> None: ...
