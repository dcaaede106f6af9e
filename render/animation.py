"""The public face of a pipeline. What only some runs need is imported when they ask."""

from collections.abc import Iterable, Iterator, Sequence

from .base import limits
from .base.errors import Error, option
from .base.files import PathLike
from .drawing.layout import template_of
from .model.canvas import Canvas
from .model.grid import Box, Cells, View
from .model.picture import coloured
from .model.scene import Scene, Wrapper
from .options.groups import Look, Options, Timing
from .options.values import duration
from .pipeline import Pipeline, ScenePipeline
from .publish.file import File
from .publish.output import Output, Saved, publish


class Animation:
    """Made by `render.day20` and its like.

    It holds no pictures: each use draws them anew, and threads or forked processes may share it.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self._pipeline.header.size

    def __len__(self) -> int:
        return self._pipeline.header.pictures

    def __iter__(self) -> Iterator[Cells]:
        """Each picture, as a (height, width, 3) array of RGB bytes."""
        canvas, palette = Canvas(), self._pipeline.header.palette
        return (coloured(canvas.paint(p.parts), palette) for p in self._pipeline.pictures())

    def __repr__(self) -> str:
        width, height = self.size
        return f"<Animation {self._pipeline.scene.name}: {width}x{height}, {len(self)} pictures>"

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        """For notebooks, all of which play an animated PNG."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            file = File(f"{folder}/shown.png", max_size=limits.NOTEBOOK_BYTES)
            return self._publish(file).path.read_bytes(), {"alt": file.alt}

    def save(
        self, path: PathLike, *, max_size: int | str | None = None, for_: str | None = None
    ) -> Saved:
        """Writes a .gif, .png, .apng, .webp, .mp4 or .html file, or a folder of PNGs.

        To stay within `max_size`, or the limits of the site `for_`, it gives up the least
        visible things first, and a note says which.
        """
        return self._publish(File(path, max_size, for_))

    def sheet(self, path: PathLike, steps: Iterable[int] | str | None = None) -> Saved:
        """Writes a PNG of those steps side by side; by default six, evenly spaced."""
        from .publish.sheet import Sheet

        return self._publish(Sheet(path, steps))

    def embed(
        self,
        folder: PathLike,
        *,
        alt: str | None = None,
        base_url: str | None = None,
        allow_flashing: bool = False,
        max_size: int | str | None = None,
        for_: str | None = None,
    ) -> Saved:
        """Writes light and dark animations and posters, with embed.html and embed.md to paste."""
        from .publish.embed import Embed

        return self._publish(Embed(folder, alt, base_url, allow_flashing, max_size, for_))

    def _publish(self, output: Output) -> Saved:
        (saved,) = publish(self._pipeline, [output])
        return saved


def animation_of(scene: Scene, options: Options, boards: int = 0) -> Animation:
    timing = options.timing
    if pace := timing.pace(duration(scene.style.delay)):
        if not scene.is_stored:  # Those were chosen as they were read.
            scene = scene.thinned(pace.stride(len(scene) - 1, odd=scene.blinks))
        timing = timing.stretched(len(scene))
    if options.past.is_shown:
        from .scenes.history import History

        scene = History(scene, options)
    if options.framing.camera == "follow":
        from .scenes.follow import DEFAULT_WINDOW, Followed

        scene = Followed(scene, options.framing.window or DEFAULT_WINDOW)
    if boards:
        return _batch_of(scene, boards, options.look, timing)
    return Animation(ScenePipeline(scene, options.look, timing))


def side_by_side(
    animations: Sequence[Animation], labels: Sequence[str], columns: int | None, own: Look
) -> Animation:
    from .paneling import arranged

    pipelines = []
    for animation in animations:
        if not isinstance(animation, Animation):
            raise Error(f"panels are animations, not {type(animation).__name__}")
        if not isinstance(animation._pipeline, ScenePipeline):
            raise Error("a panel cannot itself be panels; list them all, and choose the columns")
        pipelines.append(animation._pipeline)
    return Animation(arranged(pipelines, labels, columns, own))


def check_panel_count(count: int) -> None:
    if not 0 < count <= limits.PANELS:
        raise Error(f"there may be 1 to {limits.PANELS} panels, not {count:,}")


def _batch_of(scene: Scene, boards: int, look: Look, timing: Timing) -> Animation:
    """The boards lie one below another in one scene, so that they share its colours."""
    check_panel_count(boards)
    top, left, height, width = scene.view.box
    if scene.view.shrink > 1 or height % boards:
        raise Error(f"{option('batch')} cannot shrink or move its boards; give render.panels each")
    if scene.marks(look.theme) or look.outline:
        raise Error(f"{option('batch')} takes no marks or outline; give render.panels each board")
    bare, panels = look._replace(title="", caption="", legend=False, chart=None), []
    for board in range(boards):
        one = Wrapper(scene)
        one.view = View(Box(top + board * (height // boards), left, height // boards, width))
        panels.append(Animation(ScenePipeline(one, bare, timing)))
    own = look._replace(caption=template_of(scene, look))
    return side_by_side(panels, list(map(str, range(boards))), look.columns, own)
