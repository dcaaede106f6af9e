"""Taking the values out of a figure, or out of pictures that have 16 bits a channel."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..color.continuous import Continuous
from ..color.exact import ExactContinuous
from ..color.pixels import Pixels, channels_of
from ..color.scale import ColorScale
from ..data.flipped import Flipped
from ..data.source import Source, Step
from ..draw.figure import Figure, PlacedPanel
from ..draw.layout import figure_of, template_of
from ..draw.painter import pictures_of
from ..draw.panel import Panel
from ..draw.text.caption import fields_of
from ..options.groups import Look
from ..options.marks import key_of
from ..readers import Clip
from ..readers.tracks import Held, Scale, Things, Track

_FINER_FOR_TEXT = 8  # A number in a cell tells more than its colour does.


def tracks_of(figure: Figure) -> list[Track]:
    """Return a track for each panel."""
    shared = fields_of(figure.template) | set(figure.look.chart)
    return [_track_of(placed, shared) for placed in figure.panels]


def with_samples(clip: Clip) -> Clip:
    """Return a clip that has 16 bits a channel with all of those as its values."""
    if not (low_bytes := clip.low_bytes):
        return clip

    def steps() -> Iterator[Held]:
        before, count = None, 0
        for still, low in zip(clip.stills(), low_bytes(), strict=True):
            samples = _joined(still.pixels, low)
            if before is None or not np.array_equal(samples, before):  # Repeats may be merged.
                yield Held(count, Box(0, 0, *samples.shape), samples, 0)
                before, count = samples, count + 1

    return clip._replace(tracks=[Track("", Scale("samples"), steps)])


def _joined(high: Pixels, low: Pixels) -> NDArray[np.uint64]:
    channels = channels_of(high).astype("<u2") << 8 | channels_of(low)
    channels[channels[..., 3] == 0] = 0
    samples: NDArray[np.uint64] = channels.astype("<u2").view("<u8")[..., 0]
    return samples


def _track_of(placed: PlacedPanel, shared_facts: set[str]) -> Track:
    panel, look = placed.panel, placed.panel.look
    source = panel.source.upright if isinstance(panel.source, Flipped) else panel.source
    scale, convert = _scale_of(source.colors, look)
    facts = shared_facts | fields_of(template_of(source, look)) | set(look.chart)
    read = partial(_held, source, look, convert, facts - {"step", "steps"})

    def steps() -> Iterator[Held]:
        views = _views(panel._replace(source=source))
        return (read(step, part) for step, part in views if not (step.notice or step.is_between))

    labels = {key_of(value): label for value, label in look.labels.items()}
    return Track(placed.name, scale, steps, source.view.shrink, look.camera == "follow", labels)


def _scale_of(colors: ColorScale, look: Look) -> tuple[Scale, Callable[[Any, Any], NDArray[Any]]]:
    """Return the scale of a track, and the way to its numbers from values and their background."""
    if isinstance(colors, Continuous):
        low, high, _, count = colors.range
        level = (high - low) / (count - 1) / (_FINER_FOR_TEXT if look.writes_in_cells else 1)
        is_rounded = not isinstance(colors, ExactContinuous)
        return Scale("amounts", (), low, high, level, is_rounded), colors.amounts_of
    if colors.dtype is np.uint32:
        return Scale("colors"), lambda pixels, _: np.asarray(pixels)
    return Scale("names", colors.names()), colors.name_codes


def _views(panel: Panel) -> Iterator[tuple[Step, Box]]:
    """Yield each step with the part of the grid that is shown, since all may be too large."""
    source, look, timing, *_ = panel
    if look.camera != "follow":
        return ((step, source.view.grid) for step in source.steps())
    pictures = pictures_of(figure_of(source, look._replace(y_up=False), timing))
    return ((picture.step, picture.panels[0].geometry.window) for picture in pictures)


def _held(
    source: Source,
    look: Look,
    convert: Callable[[Any, Any], NDArray[Any]],
    facts: set[str],
    step: Step,
    part: Box,
) -> Held:
    read, _, background = step.cells
    outside = convert(np.full((1, 1), background, source.colors.dtype), background).item()
    return Held(
        step.number,
        Box(*source.view.cell_at(part.top, part.left), part.height, part.width),
        np.array(convert(read(part), background)),
        outside,
        {name: _things(source, look, step, name) for name in source.marks},
        {name: step.facts[name] for name in sorted(facts & step.facts.keys())},
    )


def _things(source: Source, look: Look, step: Step, name: str) -> Things:
    if (things := step.things.get(name)) is None:  # It is a mask.
        places = np.argwhere(step.marks[name].read(source.view.grid)) * source.view.shrink
        return Things(places + source.view.box[:2], None)
    points, values = things.points, things.values
    if (style := look.marks.get(name)) and style.shape == "line" and values is None:
        values = np.arange(len(points), dtype=np.float64)  # Its order is what it shows.
    elif things.default_shape == "wall" and values is not None:  # Either side may come first.
        points, values = points + np.column_stack([values.imag, values.real]) / 2, None
    elif style and style.is_directed and len(points) and values is not None:
        points, values, *_ = things.suited_to(style)
    return Things(points, values)
