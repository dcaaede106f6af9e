"""An animation from an ordinary loop, with no generator to write."""

from dataclasses import replace
from typing import Unpack

from .animation import Animation, animation_of
from .base.computing import computing
from .base.errors import Error
from .base.files import PathLike
from .model.frame import Frame
from .options import keywords
from .options.groups import resolve
from .options.keywords import listing_options
from .publish.output import Saved
from .scenes.own.choosing import Chooser


class Recorder:
    """Draw your own simulation from an ordinary loop: `add` each step, and then `save`.

    A step that will not be drawn is not even read, so you can add every step of a long run and let
    `length` or `every` choose among them.

    Parameters
    ----------
    **options
        How to draw it. They are those of `animate`, and are listed under `__init__`.

    Examples
    --------
    This draws steps 0 and 2, and the last, which is 3.

    >>> import render
    >>> recorder, cells = render.Recorder(every=2, scale=10), set()
    >>> for column in range(4):
    ...     cells.add((0, column))
    ...     recorder.add(cells)
    >>> recorder.save("line.gif").pictures
    3
    """

    @listing_options("frames")
    def __init__(self, **options: Unpack[keywords.AnimateKeywords]) -> None:
        """Start with no steps."""
        self._options = resolve("frames", options)
        self._chooser = Chooser(self._options)
        self._count = 0
        self._due = self._next_due()
        self._unread: tuple[object, dict[str, object]] | None = None

    def add(self, step: object, /, **facts: object) -> None:
        """Add the next step. You may go on changing the same grid afterwards.

        Parameters
        ----------
        step : array, list, str, set, dict, image or Frame
            The state of the grid, in any form that `animate` takes.
        **facts
            Values to show in the caption or in a chart, such as a score.

        Examples
        --------
        >>> import render
        >>> recorder = render.Recorder(caption="{left} to go")
        >>> recorder.add("o..", left=2)
        >>> recorder.add(".o.", left=1)
        """
        if self._count < self._due:
            self._unread = step, facts
        elif self._is_full:
            return
        else:
            self._read(self._count, step, facts)
            self._due = self._next_due()
        self._count += 1

    def animation(self) -> Animation:
        """Get the steps so far as an `Animation`, for a sheet, an embed, panels or a notebook.

        The last step is always drawn. If it was skipped when you added it, it is read now, with
        any changes that you have made to it since.

        Returns
        -------
        Animation

        Examples
        --------
        >>> import render
        >>> recorder = render.Recorder(scale=10)
        >>> recorder.add("#.#")
        >>> recorder.animation().size
        (30, 10)
        """
        if not self._count:
            raise Error("there are no steps; add some first")
        if self._unread:
            self._read(self._count - 1, *self._unread)
        with computing():
            scene = self._chooser.scene()
            return animation_of(scene, self._options, scene.boards)

    def save(
        self, path: PathLike, *, max_size: int | str | None = None, for_: str | None = None
    ) -> Saved:
        """Write the steps so far to a file. This is short for ``animation().save(...)``.

        Parameters
        ----------
        path : path
            A .gif, .png, .apng, .webp, .mp4 or .html file, or a folder for PNGs if it ends in "/".
        max_size : int or str, optional
            The largest that the file may be, in bytes or as text such as "500kB".
        for_ : str, optional
            A site whose limits a GIF must meet, such as "github".

        Returns
        -------
        Saved
            What was written.

        Examples
        --------
        >>> import render
        >>> recorder = render.Recorder()
        >>> recorder.add("#.#")
        >>> recorder.save("small.gif", max_size="50kB").bytes <= 50_000
        True
        """
        return self.animation().save(path, max_size=max_size, for_=for_)

    @property
    def _is_full(self) -> bool:
        last = self._options.steps.last
        return last is not None and self._count > last

    def _next_due(self) -> int:
        last = self._options.steps.last
        return self._chooser.due if last is None else min(self._chooser.due, last)

    def _read(self, number: int, step: object, facts: dict[str, object]) -> None:
        if facts:
            frame = step if isinstance(step, Frame) else Frame(step)
            step = replace(frame, facts={**frame.facts, **facts})
        with computing():
            self._chooser.recording.read(number, step)
            self._chooser.keep()
        self._unread = None
