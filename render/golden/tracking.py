"""Taking the values out of a figure, or out of pictures that have 16 bits a channel."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..color.continuous import Continuous
from ..color.exact import ExactContinuous
from ..color.means import IntegerMeans
from ..color.pixels import Pixels, channels_of
from ..color.scale import MISSING, ColorScale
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
from ..readers.tracks import Encoding, MarkPlaces, StepValues, Track

_Convert: TypeAlias = Callable[[Any, Any], NDArray[Any]]

_MOST_WHOLE = 2**32  # The span of integers that are stored exactly.
_MOST_CELLS = 2**20  # That are stored for each step of a following camera.
_FINER_FOR_TEXT = 8  # A number in a cell tells more than its colour does.


def tracks_of(figure: Figure) -> list[Track]:
    """Return a track for each panel."""
    shared = fields_of(figure.template) | set(figure.look.chart)
    return [_track_of(placed, shared) for placed in figure.panels]


def with_samples(clip: Clip) -> Clip:
    """Give a 16-bit clip a track of its full samples, and return any other clip unchanged."""
    if not (low_bytes := clip.low_bytes):
        return clip

    def steps() -> Iterator[StepValues]:
        before, count = None, 0
        for still, low in zip(clip.stills(), low_bytes(), strict=True):
            samples = _joined(still.pixels, low)
            if before is None or not np.array_equal(samples, before):  # Repeats may be merged.
                yield StepValues(count, Box(0, 0, *samples.shape), samples, 0)
                before, count = samples, count + 1

    return clip._replace(tracks=[Track("", Encoding("samples"), steps)])


def _joined(high: Pixels, low: Pixels) -> NDArray[np.uint64]:
    channels = channels_of(high).astype("<u2") << 8 | channels_of(low)
    channels[channels[..., 3] == 0] = 0
    samples: NDArray[np.uint64] = channels.astype("<u2").view("<u8")[..., 0]
    return samples


def _track_of(placed: PlacedPanel, shared_facts: set[str]) -> Track:
    panel, look = placed.panel, placed.panel.look
    source = panel.source.upright if isinstance(panel.source, Flipped) else panel.source
    encoding, convert = _encoding_of(source.colors, look)
    facts = shared_facts | fields_of(template_of(source, look)) | set(look.chart)
    read = partial(_values_of, source, look, convert, facts - {"steps"})

    def steps() -> Iterator[StepValues]:
        views = _views(panel._replace(source=source))
        values = (read(step, part) for step, part in views if not (step.notice or step.is_between))
        # Day 11 may show a step as several waves, of which the last is the step itself.
        return (deque(waves, maxlen=1)[0] for _, waves in groupby(values, attrgetter("step")))

    labels = {key_of(value): label for value, label in look.labels.items()}
    return Track(
        placed.name, encoding, steps, source.view.shrink, _is_seen_in_part(source, look), labels
    )


def _encoding_of(colors: ColorScale, look: Look) -> tuple[Encoding, _Convert]:
    """Return a track's encoding, and the way to its numbers from values and their background."""
    if isinstance(colors, ExactContinuous):
        low, high, _, count = colors.range
        size = (high - low) / (count - 1) / (_FINER_FOR_TEXT if look.writes_in_cells else 1)
        size = min(size, 1) if colors.are_whole and high - low < _MOST_WHOLE else size
        return Encoding("amounts", (), low, high, size), lambda values, _: values.astype(np.float64)
    if isinstance(colors, Continuous | IntegerMeans):  # They hold levels.
        amounts = colors.range.amounts if isinstance(colors, Continuous) else colors.amounts
        others = colors.names()[len(amounts) :]
        table = np.append(amounts, [np.inf if name == MISSING else np.nan for name in others])
        low, high = amounts[[0, -1]].tolist()
        size, clips = (
            (high - low) / (len(amounts) - 1) or 1,
            isinstance(colors, Continuous) and colors.range.clips,
        )
        return Encoding("amounts", (), low, high, size, True, clips), lambda levels, _: table.take(
            levels
        )
    if colors.dtype is np.uint32:
        return Encoding("colors"), lambda pixels, _: np.asarray(pixels)
    return Encoding("names", colors.names()), colors.name_codes


def _is_seen_in_part(source: Source, look: Look) -> bool:
    return (
        look.camera == "follow" and source.view.grid.height * source.view.grid.width > _MOST_CELLS
    )


def _views(panel: Panel) -> Iterator[tuple[Step, Box]]:
    """Yield each step with the part of the grid to store."""
    source, look, timing, *_ = panel
    if not _is_seen_in_part(source, look):
        return ((step, source.view.grid) for step in source.steps())
    pictures = pictures_of(figure_of(source, look._replace(y_up=False), timing))
    return ((picture.step, picture.panels[0].geometry.window) for picture in pictures)


def _values_of(
    source: Source,
    look: Look,
    convert: _Convert,
    facts: set[str],
    step: Step,
    part: Box,
) -> StepValues:
    read, _, background = step.cells
    outside = convert(np.full((1, 1), background, source.colors.dtype), background).item()
    return StepValues(
        step.number,
        Box(*source.view.cell_at(part.top, part.left), part.height, part.width),
        np.array(convert(read(part), background)),
        outside,
        {name: _things(source, look, step, name) for name in source.marks},
        {name: step.facts[name] for name in sorted(facts & step.facts.keys())},
    )


def _things(source: Source, look: Look, step: Step, name: str) -> MarkPlaces:
    if (things := step.things.get(name)) is None:  # It is a mask.
        places = np.argwhere(step.marks[name].read(source.view.grid)) * source.view.shrink
        return MarkPlaces(places + source.view.box[:2], None)
    points, values = things.points, things.values
    is_line = name in look.marks and look.marks[name].shape == "line"
    if things.default_shape == "wall" and values is not None and not is_line:
        return MarkPlaces(points + np.column_stack([values.imag, values.real]) / 2, None)
    if is_line and things.ids is not None and things.ids.dtype.kind != "U":
        values = things.ids - np.arange(len(points), dtype=np.float64)  # How many gaps came before.
    return MarkPlaces(
        points, values, is_line or (look.glide > 1 and things.is_ordered and things.ids is None)
    )
