"""WCAG 2.3.1: no more than three flashes in any second, over more than a small area."""

from typing import NamedTuple

from ..draw.picture import Milliseconds

SECOND = 1000
KINDS = "general", "red"
TOO_MANY_TRANSITIONS = 7
RED_SHARE = 0.8  # A red is saturated if R is at least this share of R + G + B.
FIELD = 256, 341  # Rows and columns in ten degrees of vision.
FIELD_AREA = FIELD[0] * FIELD[1]
SAFE_AREA = FIELD_AREA // 4


class WorstSecond(NamedTuple):
    """The second in which the largest area flashes too often."""

    area: int
    transitions: int
    kind: str
    end: Milliseconds  # From the start of the first play.

    @property
    def fails(self) -> bool:
        return self.area > SAFE_AREA

    @property
    def share(self) -> str:
        """The flashing area as a percentage of a field of vision, in words."""
        return f"{self.area / FIELD_AREA:.1%} of a {FIELD[1]}x{FIELD[0]} px field"

    def __str__(self) -> str:
        start = float(max(0, self.end - SECOND) / SECOND)
        return (
            f"{self.transitions / 2:g} {self.kind} flashes from {start:.2f} s to {start + 1:.2f} s,"
            f" over {self.share} (WCAG 2.3.1 allows 3 flashes, or 25%)"
        )
