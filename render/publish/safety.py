"""The flash check, on a reel."""

from collections import deque
from collections.abc import Iterable, Iterator

from ..base.limits import SAFE_MILLISECONDS
from ..flash.cells import CellCheck
from ..model.picture import Picture
from ..model.scene import Box
from ..pipeline import Reel


class FlashCheck:
    def __init__(self, reel: Reel) -> None:
        self._reel = reel
        self._check = CellCheck(*reel.tiles, reel.palette, reel.timing.plays)

    def watch(self, pictures: Iterable[Picture]) -> Iterator[Picture]:
        for picture in pictures:
            self._check.add(picture.cells, Box(0, 0, *picture.cells.shape), picture.milliseconds)
            yield picture

    def complaint(self) -> str | None:
        reel = self._reel
        if not (worst := self._check.close()):
            return None
        remedy = f"use --delay {SAFE_MILLISECONDS}ms or slower"
        if reel.scene.blinks and not reel.scene.caveat:
            remedy += ", or try --background soft"
        return f"this animation could cause seizures: at least {worst}; {remedy}"


def complaint_about(reel: Reel) -> str | None:
    """The check by itself, for when its result decides what is written."""
    if not reel.could_flash:
        return None
    check = FlashCheck(reel)
    deque(check.watch(reel), maxlen=0)
    return check.complaint()
