import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells

def run(grid: Cells, stride: int, steps: int, checkpoint: Cells | bytes, /) -> tuple[int, int]: ...
def number_waves(grid: Cells, stride: int, waves: NDArray[np.int32], /) -> None: ...
