"""Anyone's simulation, as a scene like our own."""

from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from typing import Any

import numpy as np

from ..animation import Animation
from ..base import limits
from ..base.errors import Error
from ..model.colour import BLACK, WHITE, ramp
from ..model.scene import Box, Cells, Facts, Scene, Shot, Style, Swatch
from ..model.themes import Theme, ink_for
from ..options.declared import Options, listing_options
from ..options.values import Colours
from ..pipeline import Reel
from .colouring import colours_of, stops_of
from .framing import cropped, drawn_steps, step_caption, theme_for
from .recording import LEVELS, NOTHING, Recording, Take

_GREYS = Colours((BLACK, WHITE), is_map=True)


@listing_options("frames")
def animate(steps: Iterable[object], **options: Any) -> Animation:
    """An animation of your own steps, which are read once, now.

    A step is a 2-D array of any backend, a list of lists or of strings, a multi-line string, a
    set of (row, column), a dict from those to values, or a `Frame` around any of these.

    >>> animate([{(0, 0)}, {(-1, 2)}], colors=["black", "gold"], scale=10).size
    (30, 20)
    """
    chosen = Options.read("frames", options)
    if isinstance(steps, str | Mapping | AbstractSet) or not isinstance(steps, Iterable):
        raise Error(f"expected a list or a generator of steps, not {type(steps).__name__}")
    recording = Recording(steps, chosen)
    return Animation(Reel(lambda options: _scene(recording, options), chosen))


def _scene(recording: Recording, options: Options) -> Scene:
    last = len(recording.takes) - 1
    steps = drawn_steps(options, last)
    whole = Box(*options.bounds) if options.bounds else recording.covered or Box(0, 0, 1, 1)
    canvas = cropped(whole, options)
    theme, swatches, nothing = _palette(recording, options)
    shade_of = np.append(np.arange(NOTHING), nothing).astype(np.uint8)
    names = [name for name in recording.fact_is_number if name not in ("step", "steps")]
    caption = "  ".join([step_caption(last), *(f"{name} {{{name}}}" for name in names)])

    def facts(step: int, take: Take) -> Facts:
        return {"step": step, "steps": last, **dict.fromkeys(names, ""), **take.facts}

    def shots() -> Iterator[Shot]:
        for step in steps:
            take = recording.takes[step]
            cells: Cells = shade_of.take(take.within(canvas))
            background = int(shade_of[take.background])
            yield Shot(cells, background, step, facts(step, take), take.nanoseconds)

    size = f"{canvas.width} by {canvas.height}"
    return Scene(
        name="frames",
        canvas=canvas,
        shots=shots,
        steps=steps,
        length=len(steps),
        theme=theme,
        swatches=swatches,
        style=Style(480, "200ms", caption, margin=0, captioned=bool(recording.fact_is_number)),
        widest_facts=lambda: (facts(step, recording.takes[step]) for step in steps),
        describe=lambda: f"A {size} grid changing from step {steps[0]} to step {last}.",
        chart=next((name for name in names if recording.fact_is_number[name]), None),
        shortest_nanoseconds=recording.shortest_nanoseconds,
    )


def _palette(recording: Recording, options: Options) -> tuple[Theme, list[Swatch], int]:
    """The theme, a swatch for each value, and the shade of a cell that has no value."""
    theme, chosen = theme_for(options), _GREYS if options.plain else options.colors
    if recording.range:
        if chosen and chosen.keyed:
            raise Error("with a range, the colors are a list or a colour map's name")
        if options.digits:
            raise Error("--digits and --range cannot be used together")
        colours = ramp(stops_of(chosen, theme, from_page=True), LEVELS)
        labels = [f"{value:.3g}" for value in np.linspace(*recording.range, LEVELS)]
    else:
        colours, page = colours_of(recording.first_steps, recording.has_gaps, chosen, theme)
        labels = [str(int(v) if isinstance(v, bool) else v) for v in recording.first_steps]
        if page != theme.page:
            theme = theme._replace(page=page, ink=ink_for(page))
    swatches = [
        Swatch(colour, theme.page, label=label, meaning=repr(label))
        for colour, label in zip(colours, labels, strict=True)
    ]
    if len(swatches) < limits.COLOURS:
        return theme, [*swatches, Swatch(theme.page, theme.page, meaning="nothing")], len(swatches)
    if theme.page in colours:
        return theme, swatches, colours.index(theme.page)
    if recording.has_gaps or options.margin or options.bounds or options.viewport:
        step = max(recording.first_steps.values())
        raise Error(
            f"step {step}: with the background, more than {limits.COLOURS} colours are needed"
        )
    return theme, swatches, 0
