"""`render lint`: check any animation file for flashing."""

from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from ..base.boxes import Box
from ..base.errors import Error
from ..base.limits import SAFE_MILLISECONDS
from ..color.pixels import Pixels
from ..flash.meter import CellSites, Change, Meter, has_red
from ..flash.wcag import FIELD_AREA, WorstSecond
from ..readers import AnimationFile, open_file

_BLACK, _WHITE = 0, 255
# Once a whole field of vision flashes, search only this many more pixels for a faster second.
_SEARCH_PIXELS = 2**27


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Exits 0 if it passes, 1 if not. This is a check, not a certificate."
    parser.add_argument("file", type=Path)


def execute(arguments: Namespace) -> int:
    if arguments.file.is_dir():
        raise Error(f"{arguments.file}: a folder of PNGs has no timing to check")
    worst = _worst_second(open_file(arguments.file))
    if worst and worst.fails:
        print(f"{arguments.file}: fails: {worst}")
        print(f"remedy: slow it to {SAFE_MILLISECONDS}ms a picture, or lower the contrast or area")
        return 1
    reason = f"at most {worst.share} (the limit is 25%)" if worst else "nothing"
    print(f"{arguments.file}: passes: {reason} flashes more than 3 times in a second")
    return 0


def _worst_second(file: AnimationFile) -> WorstSecond | None:
    boxes, delays = zip(*((frame.box, frame.milliseconds) for frame in file.frames()), strict=True)
    if len(delays) == 1 or min(delays) >= SAFE_MILLISECONDS:
        deque(file.updates(), maxlen=0)  # Decode it all, so that a damaged file never passes.
        return None
    # The page's colour is unknown, so if it shows through, try both black and white.
    plays = _Plays(file, boxes)
    on_black = _worst_on_page(plays, _BLACK)
    on_white = _worst_on_page(plays, _WHITE) if plays.shows_the_page else None
    return max(filter(None, [on_black, on_white]), key=lambda worst: worst[:2], default=None)


class _Plays:
    """A callable that yields the changes in one play of a file, correct even after another play."""

    def __init__(self, file: AnimationFile, boxes: Sequence[Box]) -> None:
        self.file = file
        self.shows_the_page = boxes[0] != file.whole
        self._ever_drawn = file.fewest(boxes)

    def __call__(self) -> Iterator[Change]:
        for number, (canvas, boxes, milliseconds) in enumerate(self.file.updates()):
            changed = boxes if number else self._ever_drawn
            patches = [(canvas[box.within(self.file.whole)], box) for box in changed]
            self.shows_the_page = self.shows_the_page or not all(
                _is_opaque(pixels) for pixels, _ in patches
            )
            yield patches, milliseconds or 0


def _is_opaque(pixels: Pixels) -> bool:
    return bool(np.bitwise_and.reduce(pixels, axis=None).tobytes()[3] == 255)


def _worst_on_page(play: _Plays, page: int) -> WorstSecond | None:
    """Return the worst second when the animation is shown on a page of that grey level."""
    whole, pixels_left = play.file.whole, _SEARCH_PIXELS
    sees_red = play.file.colors is None or has_red(play.file.colors)
    meter = Meter((whole.height, whole.width), CellSites(sees_red=sees_red), page=page)
    for patches, milliseconds in chain(play(), meter.seam(play, play.file.plays)):
        meter.show(patches, milliseconds)
        if meter.worst and meter.worst.area == FIELD_AREA:
            pixels_left -= sum(pixels.size for pixels, _ in patches)
            if pixels_left <= 0:
                break
    return meter.worst
