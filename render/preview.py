"""Drawing a recorder's latest step for the live view, without touching what it has stored."""

import warnings
from collections.abc import Callable

from .animation import animation_of_boards
from .base.computing import computing
from .base.errors import Error
from .data.copies import copy_of
from .data.recorded import sources_of
from .data.recording import Recording
from .data.sampling import Sampler
from .data.source import Facts
from .draw.canvas import Canvas
from .draw.figure import Figure
from .draw.painter import pictures_of
from .options.groups import Options, Steps, Timing
from .publish.still import Still


def still_of(recording: Recording, number: int, step: object, facts: Facts) -> Still | None:
    """Return the picture of one step, on the canvas so far, or None if it cannot be drawn."""
    if recording.stacks:  # Every row is stored, and together they make the picture.
        return last_still_of(recording)
    return _still(lambda: _with_only(recording, number, step, facts))


def last_still_of(recording: Recording) -> Still | None:
    """Return the picture of the last step that is stored."""
    options = _of_one_step(recording.options, recording.last)
    sampler = Sampler.start(options, None, stores_all=False)
    return _still(lambda: recording._replace(options=options, sampler=sampler))


def _still(record: Callable[[], Recording]) -> Still | None:
    try:
        with warnings.catch_warnings(action="ignore"), computing():
            figure, canvas = _figure_of(record()), Canvas()
            (picture,) = pictures_of(figure)
            canvas.paint(picture.parts)
            return Still.of(figure, canvas, picture)
    except Error:  # If it is a step that is drawn, `add` or `save` says why.
        return None


def _figure_of(recording: Recording) -> Figure:
    boards, options = sources_of(recording), recording.options
    marks = {name: style for name, style in options.look.marks.items() if name in boards[0].marks}
    look = options.look._replace(marks=marks)
    return animation_of_boards(boards, options._replace(look=look))._figure


def _with_only(recording: Recording, number: int, step: object, facts: Facts) -> Recording:
    """Return a recording that draws just that step, in the colours of the values seen so far."""
    options = _of_one_step(recording.options, number)
    alone = Recording.start(options, step, None)._replace(scale=recording.scale)
    alone = alone.plus(number, copy_of(step), facts, {})
    bounds = options.framing.bounds or alone.extent.union(recording.extent)
    return alone._replace(options=options._replace(framing=options.framing._replace(bounds=bounds)))


def _of_one_step(options: Options, number: int) -> Options:
    """Return the options less those that need a whole run."""
    look = options.look.without_chart()._replace(color_by=None, trail=0, glide=1)
    return options._replace(look=look, steps=Steps(start=number), timing=Timing())
