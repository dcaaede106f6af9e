"""An animation from an ordinary loop, with no generator to write."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Sized
from collections.abc import Set as AbstractSet
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from .animation import Animation, animation_of, batch_of
from .base import limits
from .base.computing import computing
from .base.errors import Error, note, option
from .base.files import PathLike
from .data.board_reader import BoardReader
from .data.forms import are_one_grid, copy_of
from .data.frame import Frame
from .data.recorded import sources_of
from .data.recording import Recording
from .data.sampling import Sampler
from .options import keywords
from .options.groups import resolve
from .options.keywords import listing_options
from .publish.output import Saved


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
        chosen = resolve("frames", options)
        # Each is only ever replaced whole, so that no failure can leave the two half changed.
        self._recording = Recording(chosen, Sampler.start(chosen))
        self._skipped: tuple[int, object, Mapping[str, object]] = -1, None, {}
        self._readers: defaultdict[int, BoardReader] | None = None
        self._new_reader = partial(BoardReader, chosen)
        self._last_wanted = float("inf") if chosen.steps.last is None else chosen.steps.last
        self._copies_skipped = False

    def add(self, step: object, /, **facts: object) -> None:
        """Add the next step. You may go on changing the same grid afterwards.

        If this fails or is interrupted, the recorder is as it was before the step, or after it.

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
        recording = self._recording
        number = max(self._skipped[0], recording.last) + 1
        if number < recording.sampler.due and number < self._last_wanted:
            self._skipped = number, _copy_of_step(step) if self._copies_skipped else step, facts
        elif number <= self._last_wanted:
            self._store(number, step, facts)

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
        if self._skipped[0] > self._recording.last:
            self._store(*self._skipped)
        if (recording := self._recording).last < 0:
            raise Error("there are no steps; add some first")
        with computing():
            boards, options = sources_of(recording), recording.options
            return (
                batch_of(boards, options)
                if options.input.batch
                else animation_of(boards[0], options)
            )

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

    def _store(self, number: int, step: object, facts: Mapping[str, object]) -> None:
        readers, self._readers = self._readers or defaultdict(self._new_reader), None
        try:
            self._recording = self._recording.plus(number, step, facts, readers)
        except Error as error:
            raise Error(f"step {number}: {error}") from None
        except Exception:
            with computing():  # Only now, since it would slow every step.
                raise
        self._readers, self._skipped = readers, (-1, None, {})


def record_all(steps: Iterable[object], options: Any) -> Recorder:
    """Return a recorder to which those steps have been added."""
    recorder = Recorder(**options)
    chosen = recorder._recording.options
    _check_they_are_steps(steps)
    if isinstance(steps, Sized):  # Then a length can choose its stride at once.
        recorder._recording = Recording(chosen, Sampler.start(chosen, len(steps)))
    # A generator may spoil a step, and only then show that it was the last.
    recorder._copies_skipped = not isinstance(steps, list | tuple | np.ndarray)
    number = -1
    for number, step in enumerate(steps):
        if number > limits.STEPS:
            raise Error(
                f"past the limit of {limits.STEPS:,} steps; end an endless run with"
                f" {option('frames', 1000)}"
            )
        recorder.add(step)
        if number == chosen.steps.last:
            break
    if number < 0:
        raise Error("there are no steps; a generator can be used only once")
    return recorder


def _check_they_are_steps(steps: object) -> None:
    if isinstance(steps, str | Mapping | AbstractSet) or getattr(steps, "ndim", None) == 2:
        raise Error("expected a list or a generator of steps; to draw one grid, put it in a list")
    if not isinstance(steps, Iterable):
        raise Error(f"expected a list or a generator of steps, not {type(steps).__name__}")
    if isinstance(steps, Sequence) and are_one_grid(steps):
        note(
            f"all {len(steps):,} steps are the same object, so their pictures are all alike;"
            " copy a grid that you change in place, or add it to a render.Recorder"
        )


def _copy_of_step(step: object) -> object:
    if not isinstance(step, Frame):
        return copy_of(step)
    marks = step.marks
    if isinstance(marks, Mapping):
        marks = {name: copy_of(where) for name, where in marks.items()}
    return replace(step, cells=copy_of(step.cells), facts=dict(step.facts), marks=marks)
