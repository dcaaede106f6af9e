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
    """An animation that is ready to be saved, embedded, shown in a notebook or iterated.

    You get one from `render.day11`, `day20`, `life`, `animate`, `panels` or a `Recorder`, and do
    not construct it yourself. It holds no pictures: each use draws them anew, and threads or
    forked processes may share it.

    `len` gives the number of pictures, and iterating gives each as a NumPy array.

    Examples
    --------
    >>> import render
    >>> animation = render.day11(frames=5)
    >>> animation
    <Animation day11: 480x512, 6 pictures>
    >>> len(animation)
    6
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of each picture in pixels, with any title, legend and caption.

        Examples
        --------
        >>> import render
        >>> render.day11(scale=10, no_caption=True).size
        (100, 100)
        """
        return self._pipeline.header.size

    def __len__(self) -> int:
        """The number of pictures, which counts the first step and any waves."""
        return self._pipeline.header.pictures

    def __iter__(self) -> Iterator[Cells]:
        """Draw the pictures one by one.

        Yields
        ------
        numpy.ndarray
            A picture as RGB bytes, of shape (height, width, 3).

        Examples
        --------
        >>> import render
        >>> [picture.shape for picture in render.day11(frames=1)]
        [(512, 480, 3), (512, 480, 3)]
        """
        canvas, palette = Canvas(), self._pipeline.header.palette
        return (coloured(canvas.paint(p.parts), palette) for p in self._pipeline.pictures())

    def __repr__(self) -> str:
        width, height = self.size
        return f"<Animation {self._pipeline.scene.name}: {width}x{height}, {len(self)} pictures>"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        """Give a notebook an animated PNG, which all of them play, and its alt text."""
        from base64 import b64encode
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            file = File(f"{folder}/shown.png", max_size=limits.NOTEBOOK_BYTES)
            data = b64encode(self._publish(file).path.read_bytes()).decode()
        return {"image/png": data}, {"image/png": {"alt": file.alt}}

    def save(
        self, path: PathLike, *, max_size: int | str | None = None, for_: str | None = None
    ) -> Saved:
        """Write the animation to a file, or its pictures to a folder.

        To meet a limit it gives up the least visible things first, and a `Note` says which.
        If it fails, any older file is left as it was.

        Parameters
        ----------
        path : path
            The suffix chooses the format: .gif, .png, .apng, .webp, .mp4, or .html for a player.
            A path that ends in a slash is a folder of numbered PNGs. Missing folders are made.
        max_size : int or str, optional
            The most bytes to write, as a number or as text such as "500kB" or "2MiB".
        for_ : {"github", "devto", "mastodon", "discord"}, optional
            A site whose limits for GIFs the file must meet.

        Returns
        -------
        Saved
            The path, size and length of what was written.

        Raises
        ------
        Error
            If the format is unknown, or the limit cannot be met.

        Warns
        -----
        FlashWarning
            If the animation fails the flash check. It is written all the same.

        Examples
        --------
        >>> import render
        >>> saved = render.day11(frames=5).save("octopuses.webp", max_size="1MB")
        >>> saved.pictures, saved.bytes <= 1_000_000
        (6, True)
        """
        return self._publish(File(path, max_size, for_))

    def sheet(self, path: PathLike, steps: Iterable[int] | str | None = None) -> Saved:
        """Write one still picture that shows several steps side by side, each with a label.

        Parameters
        ----------
        path : path
            The .png file to write.
        steps : iterable of int or str, optional
            The steps to show, such as [0, 1, 50] or "0,1,50", each with all its waves. The
            default is six, evenly spaced.

        Returns
        -------
        Saved
            The path and size of the sheet, and how many pictures it shows.

        Raises
        ------
        Error
            If the animation does not draw one of those steps, or the sheet would be too large.

        Examples
        --------
        >>> import render
        >>> render.day20(frames=10).sheet("steps.png", [0, 1, 10]).pictures
        3
        """
        from .publish.sheet import Sheet

        return self._publish(Sheet(path, steps))

    def embed(
        self,
        folder: PathLike,
        *,
        name: str | None = None,
        alt: str | None = None,
        base_url: str | None = None,
        allow_flashing: bool = False,
        max_size: int | str | None = None,
        for_: str | None = None,
    ) -> Saved:
        """Write a figure for a web page: light and dark animations, posters and two snippets.

        Upload the pictures, and paste embed.html into the page, or embed.md where scripts are
        not allowed. Running it again removes the pictures that the figure no longer needs.

        Parameters
        ----------
        folder : path
            Where to write the files. It is made if it is missing.
        name : str, optional
            How the pictures' file names start. The default comes from the folder's path, as
            "day11-images" does from posts/day11/images. A folder keeps the default it once had.
        alt : str, optional
            The description for readers who cannot see it. The default is made from the run.
        base_url : str, optional
            The address of the folder that will serve the pictures. By default the page looks for
            them beside itself.
        allow_flashing : bool, default False
            Whether to write an animation that fails the flash check.
        max_size : int or str, optional
            The most bytes in each animation file, as in `save`.
        for_ : str, optional
            A site whose limits each GIF must meet, as in `save`. No other format is then written.

        Returns
        -------
        Saved
            The animation that most browsers will load, in the dark theme if there are two.

        Raises
        ------
        Error
            If the animation flashes and that is not allowed, or a limit cannot be met.

        Examples
        --------
        >>> import render
        >>> figure = render.day11(frames=5, width=640)
        >>> saved = figure.embed("images", name="octopuses", base_url="/images")
        >>> saved.path.stem, saved.width
        ('octopuses-dark', 640)
        """
        from .publish.embed import Embed

        return self._publish(Embed(folder, name, alt, base_url, allow_flashing, max_size, for_))

    def _publish(self, output: Output) -> Saved:
        (saved,) = publish(self._pipeline, [output])
        return saved


def animation_of(scene: Scene, options: Options, boards: int = 0) -> Animation:
    timing = options.timing
    if pace := timing.pace(duration(scene.style.delay)):
        if not scene.is_stored and scene.schedule.every == 1:  # Or the scene has chosen already.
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
