"""Anyone's simulation, as a scene like our own."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...base import limits
from ...base.errors import Error, option
from ...model.colour import BLACK, WHITE, Colour, ramp
from ...model.grid import Box, Cells, Facts, Step, View
from ...model.scene import Scene, Style, Swatch
from ...model.themes import Theme, ink_for
from ...options.groups import Options
from ...options.values import Colours
from ..framing import cropped, step_caption
from .colouring import colours_of, stops_of
from .numbering import LEVELS, NOTHING, Levels, Numbers
from .recording import Recording

_GREYS = Colours((BLACK, WHITE), is_map=True)


class OwnSteps(Scene):
    name = "frames"
    is_stored = True

    def __init__(self, recording: Recording, options: Options) -> None:
        framing, look = options.framing, options.look
        self._tape, self._numbering = recording.tape, recording.numbering
        self._colours = _GREYS if look.plain else look.colors
        self._has_facts = bool(recording.fact_is_number)
        names = [name for name in recording.fact_is_number if name not in ("step", "steps")]
        self._blank_facts = dict.fromkeys(names, "")
        self._shows_background = bool(
            self._numbering.has_gaps or look.margin or framing.bounds or framing.viewport
        )
        self.schedule = options.steps.schedule(recording.last)
        covered = recording.covered if recording.covered.height else Box(0, 0, 1, 1)
        self.view = View(cropped(framing.bounds or covered, framing))
        self.title = f"A {self.view.box.width} by {self.view.box.height} grid changing"
        self.chart = next((name for name in names if recording.fact_is_number[name]), None)
        self.shortest_nanoseconds = recording.shortest_nanoseconds
        if isinstance(self._numbering, Levels):
            if self._colours and self._colours.keyed:
                raise Error(f"with a range, {option('colors')} is a list or a colour map's name")
            if look.digits:
                raise Error(f"{option('digits')} and {option('range')} cannot be used together")
        theme, colours, _ = self._coloured(look.theme)
        self._count, self._nothing = len(colours), self._shade_of_nothing(colours, theme.page)

    @property
    def style(self) -> Style:
        facts = (f"{name} {{{name}}}" for name in self._blank_facts)
        caption = "  ".join([step_caption(self.schedule.last), *facts])
        return Style(width=480, delay="200ms", caption=caption, captioned=self._has_facts)

    def steps(self, detailed: bool) -> Iterator[Step]:
        for step in self._tape.play(self.view.box, self.schedule, self._shades):
            yield Step(step.number, self._facts(step.number, step.facts), *step[2:])

    def widest_facts(self) -> Iterable[Facts]:
        return (self._facts(*step) for step in self._tape.facts() if step[0] in self.schedule)

    def describe(self, last: Facts) -> str:
        return f"{self.title} from step {self.schedule.first} to step {self.schedule.last}."

    def swatches(self, theme: Theme) -> tuple[Theme, Sequence[Swatch]]:
        theme, colours, labels = self._coloured(theme)
        swatches = [
            Swatch(colour, theme.page, label=label, meaning=repr(label))
            for colour, label in zip(colours, labels, strict=True)
        ]
        if self._shade_of_nothing(colours, theme.page) == len(swatches):
            swatches.append(Swatch(theme.page, theme.page, meaning="nothing"))
        return theme, swatches

    def _facts(self, number: int, given: Facts) -> Facts:
        return {"step": number, "steps": self.schedule.last, **self._blank_facts, **given}

    def _shades(self, numbers: Numbers) -> Cells:
        if self._count < limits.COLOURS:
            return np.minimum(numbers, self._nothing)
        return np.array([*range(NOTHING), self._nothing, NOTHING], np.uint8).take(numbers)

    def _coloured(self, theme: Theme) -> tuple[Theme, list[Colour], list[str]]:
        """The theme with the background's colour as its page, and each value's colour and label."""
        numbering = self._numbering
        if isinstance(numbering, Levels):
            labels = [f"{v:.3g}" for v in np.linspace(numbering.low, numbering.high, LEVELS)]
            return theme, ramp(stops_of(self._colours, theme, from_page=True), LEVELS), labels
        colours, page = colours_of(numbering.first_steps, numbering.has_gaps, self._colours, theme)
        if page != theme.page:
            theme = theme._replace(page=page, ink=ink_for(page))
        labels = [str(int(v) if isinstance(v, bool) else v) for v in numbering.first_steps]
        return theme, colours, labels

    def _shade_of_nothing(self, colours: Sequence[Colour], page: Colour) -> int:
        """Its own, or if the values leave none, that of a value which looks the same."""
        if len(colours) < limits.COLOURS:
            return len(colours)
        if page in colours:
            return colours.index(page)
        if self._shows_background:
            assert not isinstance(self._numbering, Levels)
            step = max(self._numbering.first_steps.values())
            raise Error(
                f"step {step}: with the background, more than {limits.COLOURS} colours are needed"
            )
        return 0
