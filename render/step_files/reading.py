"""What the readers of every format are told, and the little that they share."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from ..base import errors
from ..options.groups import Options
from ..options.values import LONGEST_IN_A_GIF, MILLISECOND, SHORTEST_IN_A_GIF


class Reading(NamedTuple):
    """The options that decide what a file's contents mean."""

    said: set[str]  # The kinds of note so far.
    format: str | None = None
    coords: str | None = None
    is_part: bool = False  # Whether each file is one of several that make a run.
    is_quiet: bool = False
    keeps_timing: bool = True
    wants_values: bool = False  # Whether the user's colours call for greys to be numbers.
    has_third_axis: bool = False  # Whether an option says that a step has boards or channels.

    @classmethod
    def of(cls, given: Mapping[str, Any], options: Options) -> "Reading":
        """Return the reading that follows from the user's options, as given and as resolved."""
        colors = options.look.colors
        return cls(
            set(),
            options.input.format,
            options.input.coords if given.get("coords") else None,
            keeps_timing=not (options.timing.delay or options.timing.length),
            wants_values=bool(colors and (colors.is_map or not colors.listed)),
            has_third_axis=options.input.batch or options.input.channels is not None,
        )

    @property
    def has_points(self) -> bool:
        return self.format == "points"

    def note(self, name: str, remark: str) -> None:
        """Issue a note about an input, unless an earlier file or screen had one of its kind."""
        kind = re.sub(r"\(.*\)|\d+| and \d+ more", "", remark)
        if not self.is_quiet and kind not in self.said:
            self.said.add(kind)
            errors.note(f"{name}: {remark}")

    def duration(self, milliseconds: float | None) -> timedelta | None:
        """Return the nearest duration that a GIF can play, unless the user chose the timing."""
        if milliseconds is None or not self.keeps_timing:
            return None
        playable = min(max(milliseconds * MILLISECOND, SHORTEST_IN_A_GIF), LONGEST_IN_A_GIF)
        return timedelta(microseconds=int(playable) // 1000)
