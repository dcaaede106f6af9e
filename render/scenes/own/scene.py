"""Anyone's simulation, as a scene like our own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from ...base import limits
from ...base.errors import Error, option
from ...model.grid import Box, Facts, Step, View
from ...model.scene import Scene, Style, Swatch
from ...model.schedule import Schedule
from ...model.themes import Theme
from ...options.groups import Options
from ..framing import cropped, step_caption
from . import shading
from .numbering import Floats, Levels, Symbols, TrueColour
from .recording import Recording

DELAY = "200ms"


class OwnSteps(Scene):
    """It stays as it is, even if its recording goes on."""

    name = "frames"
    is_stored = True

    def __init__(self, recording: Recording, schedule: Schedule, options: Options) -> None:
        if len(schedule) > limits.PICTURES:
            raise Error(
                f"past the limit of {limits.PICTURES:,} pictures;"
                f" give {option('every')} or {option('length')}"
            )
        self._tape, self.schedule = recording.tape, schedule
        self._has_facts = bool(recording.fact_is_number)
        names = [name for name in recording.fact_is_number if name not in ("step", "steps")]
        self._blank_facts = dict.fromkeys(names, "")
        covered = recording.covered if recording.covered.height else Box(0, 0, 1, 1)
        self.view = View(cropped(options.framing.bounds or covered, options.framing))
        self.title = f"A {self.view.box.width} by {self.view.box.height} grid changing"
        self.chart = next((name for name in names if recording.fact_is_number[name]), None)
        self.shortest_nanoseconds = recording.shortest_nanoseconds
        self._shading = self._shading_of(recording, options)
        self.is_true_colour = self._shading.is_true_colour

    @property
    def style(self) -> Style:
        facts = (f"{name} {{{name}}}" for name in self._blank_facts)
        caption = "  ".join([step_caption(self.schedule.last), *facts])
        return Style(width=480, delay=DELAY, caption=caption, captioned=self._has_facts)

    def steps(self, detailed: bool) -> Iterator[Step]:
        for step in self._tape.play(self.view.box, self.schedule, self._shading.shades):
            yield Step(step.number, self._facts(step.number, step.facts), *step[2:])

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        return self._shading.swatches(theme)

    def widest_facts(self) -> Iterable[Facts]:
        return (self._facts(*step) for step in self._tape.facts() if step[0] in self.schedule)

    def describe(self, last: Facts) -> str:
        return f"{self.title} from step {self.schedule.first} to step {self.schedule.last}."

    def _facts(self, number: int, given: Facts) -> Facts:
        return {"step": number, "steps": self.schedule.last, **self._blank_facts, **given}

    def _shading_of(self, recording: Recording, options: Options) -> shading.Shading:
        numbering, look, framing = recording.numbering, options.look, options.framing
        if isinstance(numbering, TrueColour):
            return shading.ByColour(numbering, look)
        if isinstance(numbering, Levels):
            return shading.ByLevel(numbering, look)
        if isinstance(numbering, Floats):
            steps = self._tape.play(self.view.box, self.schedule, partial(np.asarray, dtype=float))
            return shading.BySpan((grid.cells for grid in self.view.watch(steps)), look)
        assert isinstance(numbering, Symbols)
        shows_background = numbering.has_gaps or look.margin or framing.bounds or framing.viewport
        return shading.BySymbol(numbering, look, bool(shows_background))
