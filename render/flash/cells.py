"""The flash check on our own reels. It follows cells, and turns to pixels only where they flash."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from ..drawing.timing import SAFE_MILLISECONDS
from ..model.picture import Band, Picture
from ..pipeline import Reel
from .meter import SAFE_AREA, Light, Meter, Sites, largest_area, light_of


class FlashCheck(Meter):
    """Watches one play, until it fails. The caption's strokes are too thin to count."""

    def __init__(self, reel: Reel) -> None:
        super().__init__()
        self._reel = reel
        # The pixels of a cell that are equal in every shade's tile are one site.
        tiles = reel.tiles.indices
        sites, site_of_pixel = np.unique(tiles.reshape(len(tiles), -1), axis=1, return_inverse=True)
        self._site_of_pixel = site_of_pixel.reshape(tiles.shape[1:])
        self._site_areas = np.bincount(site_of_pixel.ravel()) * reel.tiles.zoom**2
        self._lights = light_of(reel.palette[sites])
        self.sees_red = bool(self._lights.is_red.any())

    def light(self, shades: Sites) -> Light:
        return Light(*(table.take(shades, axis=0) for table in self._lights))

    def area(self, directions: Sites, shape: tuple[int, ...]) -> int:
        if np.count_nonzero(directions, axis=0) @ self._site_areas <= SAFE_AREA:
            return 0
        laid = directions.reshape(*shape, -1)[..., self._site_of_pixel].swapaxes(1, 2)
        rows = laid.reshape(len(laid) * laid.shape[1], -1)
        return largest_area(Band(rows, self._reel.tiles.zoom).enlarged())

    @property
    def _failed(self) -> bool:
        return self.worst is not None and self.worst.fails

    def watch(self, pictures: Iterable[Picture]) -> Iterator[Picture]:
        for picture in pictures:
            if not self._failed:
                self.show(picture.cells, picture.milliseconds)
            yield picture

    def complaint(self) -> str | None:
        """After `watch`: what is wrong and how to mend it, if anything."""
        reel = self._reel
        if not self._failed:
            self.show_the_seam(lambda: ((p.cells, p.milliseconds) for p in reel), reel.timing.plays)
        if not self._failed:
            return None
        remedy = f"use --delay {SAFE_MILLISECONDS}ms or slower"
        if reel.scene.blinks and not reel.scene.caveat:
            remedy += ", or try --background soft"
        return f"this animation could cause seizures: at least {self.worst}; {remedy}"


def complaint_about(reel: Reel) -> str | None:
    """The check by itself, for when its result decides what is written."""
    if not reel.could_flash:
        return None
    check = FlashCheck(reel)
    deque(check.watch(reel), maxlen=0)
    return check.complaint()
