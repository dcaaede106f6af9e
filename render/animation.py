"""The public face of a figure. What only some runs need is imported when they ask."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from .base import limits
from .base.boxes import Cells
from .base.errors import Error, note
from .base.files import PathLike
from .data.source import Source
from .draw.canvas import Canvas
from .draw.figure import Figure
from .draw.layout import figure_of, template_of
from .draw.painter import pictures_of
from .draw.picture import colored
from .draw.text import caption
from .draw.text.choosing import with_font, words_of
from .draw.text.font import font_of
from .options.groups import Look, Options, resolve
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

    def __init__(self, figure: Figure, inputs: Sequence[Path] = ()) -> None:
        self._figure, self._inputs = figure, inputs  # No output may change an input.

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of each picture in pixels, with any title, legend and caption.

        Examples
        --------
        >>> import render
        >>> render.day11(scale=10, no_caption=True).size
        (100, 100)
        """
        return self._figure.size

    def __len__(self) -> int:
        """The number of pictures, which counts the first step and any waves."""
        return self._figure.pictures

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
        self._figure.check_font()
        canvas, palette = Canvas(), self._figure.palette
        return (colored(canvas.paint(p.parts), palette) for p in pictures_of(self._figure))

    def __repr__(self) -> str:
        width, height = self.size
        return (
            f"<Animation {self._figure.leader.source.name}: {width}x{height}, {len(self)} pictures>"
        )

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

    def show(self) -> Path:
        """Open the animation in your browser, in a player that can pause, step and zoom.

        Returns
        -------
        pathlib.Path
            The page, which stays in the system's temporary folder for the browser to read.

        Examples
        --------
        >>> import render
        >>> render.day11(frames=5).show()  # doctest: +SKIP
        """
        import webbrowser
        from tempfile import mkdtemp

        page = self.save(Path(mkdtemp(prefix="gridreel-"), "player.html")).path
        if not webbrowser.open(page.as_uri()):
            note(f"found no browser; the player is in {page}")
        return page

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
        (saved,) = publish(self._figure, [output], self._inputs)
        return saved


def animation_of(source: Source, options: Options) -> Animation:
    """Return the animation of a lone grid."""
    if options.look.y_up:
        from .data.flipped import Flipped

        source = Flipped(source)
    return Animation(figure_of(source, options.look, options.timing.stretched(len(source))))


def animation_of_boards(boards: Sequence[Source], options: Options) -> Animation:
    """Return the animation of a recording. A batch's boards share their colours and legend."""
    if not options.input.batch:
        return animation_of(boards[0], options)
    of_each, of_whole = _shared_out(options.look, boards[0])
    if of_each.caption:
        font, longest = font_of(of_each.font), f"{len(boards) - 1}: {of_each.caption}"
        texts = (text for b in boards for text in caption.outlines(longest, b.facts(), font))
        of_each = of_each._replace(narrowest=caption.narrowest_width(texts, font))
    panels, labels = [], []
    for number, board in enumerate(boards):
        # Its number goes at the start of its own caption, or else above it.
        look = of_each._replace(caption=of_each.caption and f"{number}: {of_each.caption}")
        panels.append(animation_of(board, options._replace(look=look)))
        labels.append("" if look.caption else str(number))
    return side_by_side(panels, labels, of_whole)


def _shared_out(look: Look, board: Source) -> tuple[Look, Look]:
    """Return the look of each board and of the whole. Facts that differ go under each board."""
    template, per_board = template_of(board, look), board.per_board_facts
    look = with_font(look, words_of(board, look, template))
    own_caption, shared_caption = "", template
    if look.caption is None:
        own_caption = "  ".join(f"{name} {{{name}}}" for name in per_board)
    elif caption.fields_of(template) & set(per_board):
        own_caption, shared_caption = template, ""
    each, whole = look.without_chart(), look
    if set(look.chart) & set(per_board):
        each, whole = whole, each
    return (
        each._replace(title="", legend=False, caption=own_caption),
        whole._replace(caption=shared_caption),
    )


def side_by_side(animations: Sequence[Animation], labels: Sequence[str], look: Look) -> Animation:
    """Return those animations as the panels of one, which has the decorations in `look`."""
    from .draw import arranging

    for animation in animations:
        if not isinstance(animation, Animation):
            raise Error(f"panels are animations, not {type(animation).__name__}")
    figures = [animation._figure for animation in animations]
    check_panel_count(sum(len(figure.panels) for figure in figures))
    inputs = [path for animation in animations for path in animation._inputs]
    return Animation(arranging.side_by_side(figures, labels, look), inputs)


def panels_of(
    inputs: Sequence[object],
    labels: Sequence[str],
    draw: Callable[..., Animation],
    options: Mapping[str, Any],
) -> Animation:
    """Draw each input with the same options, and put them side by side under one title."""
    check_panel_count(len(inputs))
    each = {**options, "title": None, "columns": None}
    whole = {name: options.get(name) for name in ("title", "columns", "font", "width")}
    look = resolve("life", {**whole, "batch": True}).look
    return side_by_side([draw(one, **each) for one in inputs], labels, look)


def read_from(animation: Animation, inputs: Sequence[Path]) -> Animation:
    """Return the animation with the paths that it came from, which its outputs then leave alone."""
    return Animation(animation._figure, inputs)


def check_panel_count(count: int) -> None:
    if not 0 < count <= limits.PANELS:
        raise Error(f"there may be 1 to {limits.PANELS} panels, not {count:,}")
