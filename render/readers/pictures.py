"""Reading an existing animation, or a folder of PNGs, as steps in true colour."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from ..data.frame import Frame
from ..options.values import LONGEST_IN_A_GIF, MILLISECOND, SHORTEST_IN_A_GIF
from . import open_clip


def read_pictures(path: Path, timed: bool) -> tuple[Iterator[Frame], int | None]:
    """Return a file's pictures as steps, and its number of plays. `timed` keeps the durations."""
    clip = open_clip(path)

    def steps() -> Iterator[Frame]:
        for still in clip.stills():
            duration = None
            if timed and still.milliseconds:
                nanoseconds = int(still.milliseconds * MILLISECOND)
                playable = min(max(nanoseconds, SHORTEST_IN_A_GIF), LONGEST_IN_A_GIF)
                duration = timedelta(microseconds=playable // 1000)
            yield Frame(still.rgba, duration=duration)

    return steps(), clip.plays
