"""A step of a user's simulation, with what a bare grid cannot say."""

from collections.abc import Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from typing import Any


@dataclass(frozen=True)
class Frame:
    """`cells` is any step that `render.animate` takes.

    `origin` is the (row, column) of the plane at which they start, or (x, y) under `coords="xy"`.
    `background` is the value of every other cell. `duration`, such as "1s", replaces the delay.
    `facts` are for the caption. `marks` names sets of points, or masks, to draw over the cells.
    """

    cells: Any
    _: KW_ONLY
    origin: tuple[int, int] = (0, 0)
    background: Hashable = None
    duration: str | timedelta | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    marks: Mapping[str, Any] = field(default_factory=dict)
