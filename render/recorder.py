"""An animation from an ordinary loop, with no generator to write."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from collections.abc import Set as AbstractSet
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from .animation import Animation, animation_of_boards
from .base import limits
from .base.computing import computing
from .base.errors import Error, note, option
from .base.files import PathLike
from .data.copies import are_one_grid, copies_of, copy_of
from .data.recorded import sources_of
from .data.recording import Readers, Recording
from .options import keywords
from .options.groups import resolve, restyled
from .options.keywords import listing_options
from .publish.output import Saved
from .solvers import arrays

if TYPE_CHECKING:
    from .publish.live import LiveView
    from .publish.still import Still

_SLOW_SECONDS = 0.5
_NONE_SKIPPED: tuple[int, object, Mapping[str, object]] = -1, None, {}


class Recorder:
    """Draw your own simulation from an ordinary loop: `add` each step, and then `save`.

    A step that will not be drawn costs only a copy, so you can add every step of a long run and let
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
        self._given: Any = {**options, "live": None}  # We show the run, so a save need not.
        self._options = resolve("frames", self._given)
        if self._options.input.format:
            raise Error(f"{option('format')} is for files; give their paths to render.animate")
        self._view: LiveView | None = None
        if options.get("live") is not None and resolve("frames", options).look.live:
            from .publish import live

            self._view = live.LiveView.if_watched()
        # These two are replaced whole, so that no failure can leave either half changed.
        self._recording = Recording.start(self._options, None, None)
        self._skipped = _NONE_SKIPPED  # The last step, its number and its facts, if it was skipped.
        self._readers: Readers | None = None
        self._count: int | None = None  # Of the steps, if that is known.
        last = self._options.steps.last
        self._last_wanted, self._should_copy = (
            math.inf if last is None else last,
            self._options.input.copy,
        )
        self._started = self._copying_seconds = self._last_copied = 0.0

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
        if number == 0:
            recording = self._recording = Recording.start(self._options, step, self._count)
            self._started = perf_counter()
        if number >= recording.sampler.due or number >= self._last_wanted:
            if number <= self._last_wanted:
                self._store(number, step, facts)
        elif self._should_copy:  # It may turn out to be the last.
            before = perf_counter()
            self._skipped = number, copy_of(step), facts and copies_of(facts)
            self._last_copied = perf_counter()
            self._copying_seconds += self._last_copied - before
        else:
            self._skipped = number, step, facts
        if self._view and number <= self._last_wanted:
            self._view.offer(partial(self._still, number, step, facts))

    @listing_options("look")
    def animation(self, **options: Unpack[keywords.LookKeywords]) -> Animation:
        """Get the steps so far as an `Animation`, for a sheet, an embed, panels or a notebook.

        Parameters
        ----------
        **options
            Another look or timing for the same steps. They are listed below.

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
        recording = self._recording
        if options:
            recording = recording.restyled(restyled(self._given, options))
        if self._skipped[0] > recording.last:
            recording = _with_last_step(recording, *self._skipped)
        if recording.last < 0:
            raise Error("there are no steps; add some first")
        if self._copying_seconds > max(_SLOW_SECONDS, (self._last_copied - self._started) / 2):
            note(
                f"copying skipped steps took most of the loop's time; give {option('copy', False)}"
                " if the grid does not change after the last step is added"
            )
        if self._view:
            from .preview import last_still_of

            self._view.end(partial(last_still_of, recording._replace(options=self._options)))
        with computing():
            return animation_of_boards(sources_of(recording), recording.options)

    @listing_options("look")
    def save(
        self,
        path: PathLike,
        *,
        max_size: int | str | None = None,
        for_: str | None = None,
        **options: Unpack[keywords.LookKeywords],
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
        **options
            Another look or timing for the same steps. They are listed below.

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
        return self.animation(**options).save(path, max_size=max_size, for_=for_)

    def _still(self, number: int, step: object, facts: Mapping[str, object]) -> "Still | None":
        from .preview import still_of

        return still_of(self._recording, number, step, facts)

    def _store(self, number: int, step: object, facts: Mapping[str, object]) -> None:
        readers, self._readers = self._readers or {}, None
        self._recording = _extended(self._recording, number, step, facts, readers)
        self._readers, self._skipped = readers, _NONE_SKIPPED


def _extended(
    recording: Recording, number: int, step: object, facts: Mapping[str, object], readers: Readers
) -> Recording:
    """Return a recording with one more step, or refuse that step by its number."""
    try:
        with arrays.without_users_mesh():
            return recording.plus(number, step, facts, readers)
    except Error as error:
        raise Error(f"step {number}: {error}") from None
    except Exception:
        with computing():  # Only now, since it would slow every step.
            raise


def _with_last_step(
    recording: Recording, number: int, step: object, facts: Mapping[str, object]
) -> Recording:
    """Add a skipped step, for one drawing. If it is refused, the others are still drawn."""
    try:
        return _extended(recording, number, step, facts, {})
    except Error as error:
        if recording.last < 0:
            raise
        note(f"the last step is left out; {error}")
        return recording


def record_all(steps: Iterable[object], options: Any) -> Recorder:
    """Return a recorder to which those steps have been added."""
    recorder = Recorder(**options)
    chosen = recorder._options
    _check_they_are_steps(steps)
    if isinstance(steps, Sized):  # Then a length can choose its stride at once.
        recorder._count = len(steps)
        is_thinned = chosen.steps.every or chosen.timing.length or chosen.steps.last is not None
        if len(steps) > limits.PICTURES and not is_thinned:
            raise Error(
                f"{len(steps):,} steps are past the limit of {limits.PICTURES:,} pictures;"
                f" give {option('every')} or {option('length')}"
            )
    # A generator may spoil a step, and only then show that it was the last.
    recorder._should_copy &= not isinstance(steps, list | tuple | np.ndarray)
    number = -1
    for number, step in enumerate(steps):
        if number > limits.STEPS and recorder._count is None:
            raise Error(
                f"past the limit of {limits.STEPS:,} steps; end an endless run with"
                f" {option('frames', 1000)}"
            )
        recorder.add(step)
        if number == chosen.steps.last:
            break
    if number < 0:
        raise Error("there are no steps; a generator can be used only once")
    if recorder._skipped[0] >= 0:
        recorder._store(*recorder._skipped)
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
