"""Anyone's simulation, as a scene like our own."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from ...base import limits
from ...base.errors import Error, option
from ...model.grid import Box, Facts, Shades, Step, View
from ...model.scene import Key, Mark, Scene, Style, Swatch
from ...model.schedule import Schedule
from ...model.themes import Theme
from ...options.groups import Options
from ..framing import cropped, note_shrink, step_caption
from . import shading
from .blends import MeanInteger, blend_for
from .marks import styled
from .numbering import Floats, Levels, Numbers, Symbols, TrueColour
from .recording import Recording
from .shrinking import Shrunk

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
        self.boards = recording.boards
        self._has_facts = bool(recording.fact_is_number)
        names = [name for name in recording.fact_is_number if name not in ("step", "steps")]
        self._blank_facts = dict.fromkeys(names, "")
        covered = recording.covered if recording.covered.height else Box(0, 0, 1, 1)
        self._marks = recording.marks if recording.marks.names else None
        self._styled, look = styled(list(recording.marks.names), options.look)
        options = options._replace(look=look)
        marked = covered.union(recording.marks.covered)
        if recording.side == 1 and limits.fits(marked.width, marked.height):
            covered = marked
        canvas = cropped(options.framing.bounds or covered, options.framing)
        self._shrunk = _shrunk(recording, canvas, options) if recording.side > 1 else None
        self.view = self._shrunk.view if self._shrunk else View(canvas)
        self.title = f"A {canvas.width} by {canvas.height} grid changing"
        self.chart = next((name for name in names if recording.fact_is_number[name]), None)
        self.shortest_nanoseconds = recording.shortest_nanoseconds
        self._numbering, self._options = recording.numbering.snapshot(), options
        self.is_true_colour = self._shading.is_true_colour

    @property
    def style(self) -> Style:
        facts = (f"{name} {{{name}}}" for name in self._blank_facts)
        caption = "  ".join([step_caption(self.schedule.last), *facts])
        return Style(width=480, delay=DELAY, caption=caption, captioned=self._has_facts)

    def steps(self, detailed: bool) -> Iterator[Step]:
        steps = self._play(self._shading.shades)
        for step in self._marks.added_to(steps) if self._marks else steps:
            yield Step(step.number, self._facts(step.number, step.facts), *step[2:])

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        return self._shading.swatches(theme)

    def key(self) -> Key:
        return self._shading.key()

    def marks(self, theme: Theme) -> Sequence[Mark]:
        return self._styled(theme)

    def widest_facts(self) -> Iterable[Facts]:
        return (self._facts(*step) for step in self._tape.facts() if step[0] in self.schedule)

    def describe(self, last: Facts) -> str:
        return f"{self.title} from step {self.schedule.first} to step {self.schedule.last}."

    def shrunk(self, side: int) -> Scene | None:
        framing = self._options.framing
        if self._shrunk or framing.shrink:
            return None
        scene, blend = copy.copy(self), blend_for(self._numbering, self._options.look, side)
        scene._shrunk = Shrunk(self._tape, blend, self.view.box, side, framing)
        scene.view, scene.is_true_colour = (
            scene._shrunk.view,
            isinstance(self._numbering, TrueColour),
        )
        del scene._shading
        return scene

    def _play(self, shades: Callable[[Numbers], Shades]) -> Iterator[Step]:
        if self._shrunk:
            return self._shrunk.play(self.schedule, shades)
        return self._tape.play(self.view.box, self.schedule, shades)

    def _facts(self, number: int, given: Facts) -> Facts:
        return {"step": number, "steps": self.schedule.last, **self._blank_facts, **given}

    def _blended_colours(self) -> TrueColour:
        """Means are new colours, which may be few enough for a palette too."""
        found = TrueColour(None)
        for step in self._play(np.asarray):
            found.of_array(step.window(*self.view))
            found.of_array(np.full((1, 1), step.background))
            if found.colours is None:
                break
        return found

    @cached_property
    def _shading(self) -> shading.Shading:
        numbering, look, framing = self._numbering, self._options.look, self._options.framing
        is_shrunk = self.view.shrink > 1
        if isinstance(numbering, TrueColour):
            return shading.ByColour(self._blended_colours() if self._shrunk else numbering, look)
        if isinstance(numbering, Levels):
            return shading.ByLevel(numbering, look, is_shrunk)
        if isinstance(numbering, Floats):
            steps = self._play(partial(np.asarray, dtype=float))
            return shading.BySpan((grid.cells for grid in self.view.watch(steps)), look, is_shrunk)
        assert isinstance(numbering, Symbols)
        if self._shrunk and isinstance(self._shrunk.blend, MeanInteger):
            return shading.ByMean(self._shrunk.blend, numbering, look)
        shows_background = numbering.has_gaps or look.margin or framing.bounds or framing.viewport
        return shading.BySymbol(numbering, look, bool(shows_background), is_shrunk)


def _shrunk(recording: Recording, canvas: Box, options: Options) -> Shrunk:
    blend = blend_for(recording.numbering, options.look, recording.side)
    if recording.has_mean_integers and not isinstance(blend, MeanInteger):
        raise Error(
            "integers were shrunk to their means, but later steps hold symbols;"
            f" give each value its colour in {option('colors')}"
        )
    if not options.framing.shrink:
        note_shrink(canvas, recording.side)
    return Shrunk(recording.tape, blend, canvas, recording.side, options.framing)
