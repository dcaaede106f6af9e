"""The pipeline: a scene's shots, through the camera and the tiles, to timed pictures."""

from collections.abc import Callable, Iterator

from .base.computing import computing
from .base.errors import Error
from .drawing import caption, tiles
from .drawing.camera import aim
from .drawing.timing import Clock, timing_for
from .model.picture import Band, Picture, pixels
from .model.scene import Cells, Scene, Shot
from .options.declared import Options


class Reel:
    """Iterating runs the simulation afresh, and holds one picture at a time."""

    def __init__(self, stage: Callable[[Options], Scene], options: Options) -> None:
        self._stage, self.options = stage, options
        self.scene = scene = stage(options)
        self.timing = timing_for(scene, options)
        digits = bool(options.digits)
        if digits and scene.shrink > 1:
            raise Error(
                "--digits needs single cells, not shrunk blocks; choose some with --viewport"
            )
        self.smallest_scale = tiles.smallest_scale(options.cells or "square", digits)
        self.camera = aim(scene, options, self.smallest_scale)
        if self.camera.scale < self.smallest_scale:
            wanted = "--digits" if digits else f"--cells {options.cells}"
            raise Error(f"{wanted} needs a --scale of {self.smallest_scale} or more")
        palette = tiles.Palette()
        self.tiles = tiles.make_tiles(
            scene.swatches, scene.theme, self.shape, digits, self.camera.scale, palette
        )
        if self.camera.strip:
            self._page, self._ink = palette.index(scene.theme.page), palette.index(scene.theme.ink)
        self.palette = palette.colours

    @property
    def shape(self) -> str:
        has_room = self.camera.scale >= tiles.SMALLEST_SCALE_FOR_DEFAULT_SHAPE
        default = self.scene.style.cells if has_room and not self.options.plain else "square"
        return self.options.cells or default

    def but(self, **changes: object) -> "Reel":
        """The same simulation under other options, given as already read."""
        return Reel(self._stage, self.options.but(shrink=self.scene.shrink, **changes))

    @property
    def could_flash(self) -> bool:
        """False if the timing alone passes the flash check."""
        return len(self) > 1 and self.timing.could_flash(self.scene.shortest_nanoseconds)

    def colours(self, picture: Picture) -> Cells:
        """As a (height, width, 3) array of RGB."""
        return self.palette.take(pixels(picture.bands), axis=0)

    def __len__(self) -> int:
        return self.scene.length

    def __iter__(self) -> Iterator[Picture]:
        clock = Clock()
        with computing():
            for number, shot in enumerate(self.scene.shots(), start=1):
                nanoseconds = self.timing.nanoseconds(shot.nanoseconds, number == len(self))
                yield self._draw(shot, clock.advance(nanoseconds))

    def _draw(self, shot: Shot, milliseconds: int) -> Picture:
        cells = self.camera.expose(shot)
        bands = [Band(self.tiles.lay(cells), self.tiles.zoom)]
        if strip := self.camera.strip:
            text = caption.fill(self.camera.template, shot.facts)
            bands.append(Band(strip.draw(text, self._page, self._ink), 1))
        return Picture(bands, milliseconds, cells, shot)
