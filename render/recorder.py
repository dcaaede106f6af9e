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
    """Collects steps as your loop makes them. One that is not drawn is not even read.

    >>> recorder, cells = Recorder(every=2, scale=10), set()
    >>> for x in range(4):
    ...     cells.add((0, x))
    ...     recorder.add(cells, count=len(cells))
    >>> len(recorder.animation())
    3
    """

    @listing_options("frames")
    def __init__(self, **options: Unpack[keywords.AnimateKeywords]) -> None:
        """It takes the options of `animate`."""
        self._options = resolve("frames", options)
        self._chooser = Chooser(self._options)
        self._count = 0
        self._due = self._next_due()
        self._unread: tuple[object, dict[str, object]] | None = None

    def add(self, step: object, /, **facts: object) -> None:
        """The next step, of any kind that `animate` takes. Keywords are facts for the caption."""
        if self._count < self._due:
            self._unread = step, facts
        elif self._is_full:
            return
        else:
            self._read(self._count, step, facts)
            self._due = self._next_due()
        self._count += 1

    def animation(self) -> Animation:
        """Of the steps so far. The last is always drawn: if it was not due, as it is now."""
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
        """Short for `animation().save(...)`."""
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
