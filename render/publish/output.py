"""Writing any number of outputs from one pass, so that either all are written or none is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ..base.computing import computing
from ..base.drafts import Drafts
from ..base.errors import FlashWarning, note, option
from ..base.files import size_text
from ..draw.figure import Figure
from ..draw.painter import Pass
from .safety import TooFastError, safely_timed, slowed

_LONG_SECONDS = 60


class Saved(NamedTuple):
    """What `Animation.save`, `sheet` or `embed` wrote. As text it is the line that ends a run.

    Attributes
    ----------
    path : pathlib.Path
        The file, or the folder of PNGs.
    width, height : int
        The size of its pictures, in pixels.
    bytes : int
        The size of the file, or of all the folder's frames together.
    pictures : int
        How many pictures it shows.
    seconds : float
        How long one play lasts. An MP4 counts all the plays that it holds, and a sheet has 0.

    Examples
    --------
    >>> import render
    >>> saved = render.day11(frames=5).save("octopuses.gif")
    >>> saved.path.name, saved.width, saved.height, saved.pictures, saved.seconds
    ('octopuses.gif', 480, 512, 6, 2.5)
    """

    path: Path
    width: int
    height: int
    bytes: int
    pictures: int
    seconds: float

    def __str__(self) -> str:
        pictures = "1 picture" if self.pictures == 1 else f"{self.pictures:,} pictures"
        line = f"{self.path}: {self.width}x{self.height}, {size_text(self.bytes)}, {pictures}"
        return f"{line}, {self.seconds:.10g} s" if self.seconds else line


class Job(NamedTuple):
    """The state that the outputs of one call share."""

    run: Pass
    drafts: Drafts
    held: ExitStack
    paths: Sequence[Path]  # Its inputs and outputs.


class Output(ABC):
    """Something to write. Its constructor refuses bad arguments before any work is done."""

    path: Path
    has_limit = False
    wants_detail = False
    needs_font = True
    complaints: Sequence[str] = ()  # Once it is closed: any warnings about flashing.
    is_exact = True  # Once it is closed: false if it holds a quantised GIF.

    @abstractmethod
    def open(self, figure: Figure, job: Job) -> None:
        """Prepare to write the figure, and add this output's sinks to the job's pass."""

    @abstractmethod
    def close(self) -> Saved:
        """Finish the drafts after the last picture, and return what was written."""


def publish(figure: Figure, outputs: Sequence[Output], inputs: Sequence[Path] = ()) -> list[Saved]:
    """Write the outputs, none of which may change one of `inputs`."""
    if any(output.needs_font for output in outputs):
        figure.check_font()
    detailed = any(output.wants_detail for output in outputs)
    if any(output.has_limit for output in outputs):
        from ..draw.arranging import with_stored_steps

        with computing():
            figure = safely_timed(with_stored_steps(figure, detailed))
    while True:  # Few figures flash, so the first try writes as it checks.
        try:
            saved = _write(figure, outputs, inputs, detailed)
            break
        except TooFastError:
            figure = slowed(figure)
    # Warn last, so that the files are written even when warnings are errors.
    if not all(output.is_exact for output in outputs):
        note("too many colours for a GIF, so they were quantised; .png and .webp keep them exact")
    for complaint in dict.fromkeys(text for output in outputs for text in output.complaints):
        note(complaint, FlashWarning)
    timing, seconds = figure.leader.timing, max(each.seconds for each in saved)
    is_timed_by_us = not (
        timing.delay or timing.length or figure.leader.source.shortest_nanoseconds
    )
    if figure.leader.source.name == "frames" and is_timed_by_us and seconds > _LONG_SECONDS:
        note(f"it plays for {seconds:,.0f} s; {option('length', '20s')} would skip steps to fit")
    return saved


def _write(
    figure: Figure, outputs: Sequence[Output], inputs: Sequence[Path], detailed: bool
) -> list[Saved]:
    with computing(), Drafts(inputs) as drafts, ExitStack() as held:
        job = Job(Pass(), drafts, held, [*inputs, *(output.path for output in outputs)])
        for output in outputs:
            output.open(figure, job)
        if figure.leader.look.live:
            from .live import LiveSink, LiveView

            if view := LiveView.if_watched():
                drawn = job.run.first_figure or figure
                job.run.sinks_of(drawn).append(LiveSink(drawn, view))
        job.run.run(", ".join(output.path.name for output in outputs), detailed)
        return [output.close() for output in outputs]
