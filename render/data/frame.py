"""A step of a user's simulation, with what a bare grid cannot say."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from typing import Any


@dataclass(frozen=True)
class Frame:
    """One step of your simulation, with what a bare grid cannot say.

    Parameters
    ----------
    cells : array, list, str, set, dict or image
        The state of the grid, in any form that `animate` takes.
    origin : (int, int), optional
        Where the cells start, as (row, column), or as (x, y) under ``coords="xy"``. Use it for a
        grid that moves, or that grows upwards or to the left.
    background : hashable, optional
        The value of every cell outside `cells`.
    duration : str or timedelta, optional
        How long this step shows, such as "1s", in place of the animation's delay.
    facts : dict, optional
        Named values to show in the caption or in a chart.
    marks : dict, optional
        Named things to draw over the grid. Each is a point, several points, pairs of cells for
        walls, a mask, or a value for each place, as a dict or as an array over the grid.

    Examples
    --------
    The second step lies two cells to the right of the first, and shows for longer.

    >>> import render
    >>> steps = [render.Frame("#"), render.Frame("#", origin=(0, 2), duration="1s")]
    >>> saved = render.animate(steps, scale=10, delay="500ms", hold=0).save("hop.gif")
    >>> saved.width, saved.seconds
    (30, 1.5)
    """

    cells: Any
    _: KW_ONLY
    origin: tuple[int, int] = (0, 0)
    background: Hashable = None
    duration: str | timedelta | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    marks: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # An iterator could be read only once, and perhaps only after its agents have moved on.
        if isinstance(self.marks, Mapping) and self.marks:
            marks = {n: list(m) if isinstance(m, Iterator) else m for n, m in self.marks.items()}
            object.__setattr__(self, "marks", marks)
