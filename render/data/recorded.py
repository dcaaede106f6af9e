"""A finished recording as a source. Only the steps that are drawn shape its canvas and colours."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.boxes import NOWHERE, Box, View
from ..base.errors import Error, option
from ..base.schedule import Schedule
from ..color.ranges import Range
from ..color.scale import ColorScale, Values
from ..color.true_color import TrueColor
from ..color.user_scale import Drawn, UserScale
from ..options.groups import Options
from ..options.values import SHORTEST_IN_A_GIF
from .framing import block_side, cropped, note_shrink, step_caption, view_of_recording
from .gliding import Glide
from .recording import Recording
from .replay import WholeStep
from .sampling import delay_for
from .source import Defaults, Facts, Source, Step
from .store import StepSummary, Store
from .things import Things

_SAMPLE = 2**20
_GOLDEN_RATIO = 0.6180339887498949


class _Contents:
    """What the steps of a schedule hold, on all the boards together."""

    def __init__(self, recording: Recording, schedule: Schedule) -> None:
        self.extent = self.marked = NOWHERE
        self.has_gaps, self.side = False, 1
        self.categories: frozenset[int] | None = None
        self.marks: dict[str, str] = {}  # The default shape of each.
        self.ordered_marks: set[str] = set()
        self.fact_is_number: dict[str, bool] = {}
        self.fact_characters: dict[str, str] = {}
        self.shortest_nanoseconds: int | None = None
        self.are_dicts = True  # With no background.
        self.fewest_entries: float = math.inf
        self.own_steps: tuple[int, int] | None = None  # The last and the greatest fact "step".
        self.timed_steps = 0  # Those with a duration of their own, on all the boards.
        self._nothing = recording.scale and recording.scale.nothing
        if len(schedule) == len(recording.boards[0]):
            for store in recording.boards:
                for summary in store.summaries():
                    self._add(summary, summary.extent)
        else:
            assert recording.scale
            self.categories = frozenset()
            for store in recording.boards:
                self._add_some(store, schedule, recording.scale)

    def _add_some(self, store: Store, schedule: Schedule, scale: UserScale) -> None:
        """Replay a store, since an edit may hold cells that no scheduled step shows."""
        step, categories = WholeStep(), set[int]()
        for summary, edit in zip(store.summaries(), store.edits(), strict=True):
            step.apply(edit, summary.background)
            if summary.number in schedule:
                news = step.take_written(scale.dtype)
                self._add(summary, news.box if step.is_sparse else summary.extent)
                known = summary.categories
                categories |= scale.categories_in(news.values) if known is None else known
                categories |= {summary.background} - {scale.nothing}
        self.categories = frozenset(categories.union(self.categories or ()))

    def _add(self, summary: StepSummary, extent: Box) -> None:
        if extent != self.extent:
            self.has_gaps |= self.extent != NOWHERE
            self.extent = self.extent.union(extent)
        self.has_gaps |= summary.has_gaps
        self.side = max(self.side, summary.side)
        for name, (box, shape, is_ordered) in summary.marks.items():
            self.marked = self.marked.union(box)
            if self.marks.get(name, "fill") == "fill" or shape == "text":
                self.marks[name] = shape
            if is_ordered and box.height:
                self.ordered_marks.add(name)
        for name, fact in summary.facts.items():
            is_number = self.fact_is_number.get(name, True) and not isinstance(fact, str)
            self.fact_is_number[name] = is_number
            if isinstance(fact, str) and not fact.isascii():
                self.fact_characters[name] = "".join({*fact, *self.fact_characters.get(name, "")})
        if isinstance(own_step := summary.facts.get("step"), int):
            self.own_steps = (
                own_step,
                max(own_step, self.own_steps[1] if self.own_steps else own_step),
            )
        is_dict = summary.entries is not None and not _differ(summary.background, self._nothing)
        self.are_dicts &= is_dict
        self.fewest_entries = min(self.fewest_entries, summary.entries or 0)
        if own := summary.nanoseconds:
            self.timed_steps += 1
            self.shortest_nanoseconds = min(own, self.shortest_nanoseconds or own)


def _differ(one: Any, other: Any) -> bool:
    """Return whether two stored values differ, given that NaN is one of them."""
    return bool(one != other and (one == one or other == other))


class _Measurements(NamedTuple):
    contents: _Contents
    canvas: Box
    view: View
    colors: ColorScale


def _measure(recording: Recording, schedule: Schedule, side: int | None) -> _Measurements:
    """Return the canvas and the colours that those steps need, in blocks of that side if given."""
    framing, look = recording.options.framing, recording.options.look
    contents = _Contents(recording, schedule)
    extent = contents.extent if contents.extent.height else Box(0, 0, 1, 1)
    own_side = max(contents.side, block_side(extent, framing))
    marked = extent.union(contents.marked)
    if own_side == 1 and side is None and limits.fits(marked.width, marked.height):
        extent = marked
    canvas = cropped(framing.bounds or extent, framing)
    view = view_of_recording(canvas, side or own_side, framing)

    def replay(scale: ColorScale) -> Iterator[tuple[Values, Any]]:
        for store in recording.boards:
            for step in store.play(schedule, view, canvas, scale):
                if (changed := step.cells.changed.overlap(view.grid)).height:
                    yield step.cells.read(changed), step.cells.background

    def sample(scale: ColorScale) -> Values:
        size = math.prod(view.grid[2:])
        count = min(size, max(1, _SAMPLE // (len(schedule) * len(recording.boards))))
        steps = (s for store in recording.boards for s in store.play(schedule, view, canvas, scale))
        return np.concatenate(
            [s.cells.read(view.grid).take(_spread(count, size, at)) for at, s in enumerate(steps)]
        )

    assert recording.scale
    given = recording.options.input
    choice = look.colors if isinstance(recording.scale, TrueColor) else look.value_colors
    if look.colors and look.colors.keyed and look.colors.keyed.keys() <= contents.marks.keys():
        choice = None  # They are all for marks.
    drawn = Drawn(
        choice,
        view.shrink,
        contents.categories,
        is_text=look.cells == "text",
        has_gaps=contents.has_gaps,
        has_holes=contents.are_dicts and contents.fewest_entries < math.prod(contents.extent[2:]),
        range=Range(*given.range, given.clip) if isinstance(given.range, tuple) else given.range,
        needs_exact_values=look.needs_exact_values,
        pictured=list(filter(math.isfinite, map(_number, look.cell_styles))),
        may_be_boards=given.may_be_boards,
        replay=replay,
        sample=sample,
    )
    return _Measurements(contents, canvas, view, recording.scale.fitted(drawn))


def _number(key: Any) -> float:
    try:
        return float(key)
    except (TypeError, ValueError):
        return math.nan


def _spread(count: int, size: int, turn: int) -> NDArray[np.intp]:
    """Return so many of the indices below `size`, in no rhythm that a grid's rows could share."""
    if count == size:
        return np.arange(size)
    return ((np.arange(count) + turn * count) * _GOLDEN_RATIO % 1 * size).astype(np.intp)


class RecordedSource(Source):
    """One board of a recording. The boards of a batch share their measurements."""

    name = "frames"

    def __init__(
        self,
        recording: Recording,
        board: int,
        schedule: Schedule,
        measure: Callable[[Schedule, int | None], _Measurements],
        side: int | None = None,
    ) -> None:
        self._recording, self._board, self._measure, self._side = recording, board, measure, side
        self._store, self.schedule = recording.boards[board], schedule
        shows_all = recording.stacks or recording.options.look.shows_history
        counted = Schedule(0, schedule.last) if shows_all else schedule
        contents, self.canvas, self.view, self._colors = measure(counted, side)
        self.marks, self.pictures_per_step = contents.marks, recording.options.look.glide
        self.gliding_marks = contents.ordered_marks if self.pictures_per_step > 1 else ()
        self.fact_characters, self.per_board_facts = (
            contents.fact_characters,
            recording.per_board_facts,
        )
        self.title = f"A {self.canvas.width} by {self.canvas.height} grid changing"
        names = [name for name in contents.fact_is_number if name not in ("step", "steps")]
        self._blank_facts, self._has_facts = dict.fromkeys(names, ""), bool(contents.fact_is_number)
        self.chart = next((name for name in names if contents.fact_is_number[name]), None)
        if shortest := contents.shortest_nanoseconds:
            self.shortest_nanoseconds = shortest // self.pictures_per_step
        if self.pictures_per_step > 1:
            _check_glide(recording.options, shortest, len(self))
        self._untimed = len(schedule) - contents.timed_steps // len(recording.boards)
        self._heading, self._steps = _numbering(contents, schedule.last)

    @property
    def colors(self) -> ColorScale:
        return self._colors

    @property
    def defaults(self) -> Defaults:
        facts = (
            f"{name} {{{name}}}" for name in self._blank_facts if name not in self.per_board_facts
        )
        caption, delay = "  ".join([self._heading, *facts]), delay_for(self._untimed)
        return Defaults(width=480, delay=delay, caption=caption, has_caption=self._has_facts)

    def steps(self, every_step: bool = False, detailed: bool = False) -> Iterator[Step]:
        schedule = Schedule(0, self.schedule.last) if every_step else self.schedule
        steps = (
            Step(step.number, self._all_facts(step.number, step.facts), *step[2:])
            for step in self._store.play(schedule, self.view, self.canvas, self.colors, self.marks)
        )
        return self._with_glides(steps) if self.pictures_per_step > 1 else steps

    def _with_glides(self, steps: Iterator[Step]) -> Iterator[Step]:
        ahead = (things for _, things in self._store.things(self.schedule))
        next(ahead)
        for step in steps:
            if step.number in self.schedule and step.number < self.schedule.last:
                yield from self._glide.pictures(step, next(ahead))
            else:
                yield step

    @cached_property
    def _glide(self) -> Glide:
        marks = (things for _, things in self._store.things(self.schedule))
        return Glide(self._recording.options.look, self.canvas, marks)

    def __len__(self) -> int:
        return (len(self.schedule) - 1) * self.pictures_per_step + 1

    def things_of(self, mark: str) -> Iterator[tuple[int, Things]]:
        steps = self._store.things(self.schedule)
        return ((number, things[mark]) for number, things in steps if mark in things)

    def facts(self) -> Iterator[Facts]:
        summaries = (s for s in self._store.summaries() if s.number in self.schedule)
        facts = (self._all_facts(summary.number, summary.facts) for summary in summaries)
        return islice((each for each in facts for _ in range(self.pictures_per_step)), len(self))

    def describe(self, last: Facts) -> str:
        return f"{self.title} from step {self.schedule.first} to step {self.schedule.last}."

    def thinned(self, every: int) -> Source:
        schedule = replace(self.schedule, every=every)
        return RecordedSource(self._recording, self._board, schedule, self._measure, self._side)

    def can_shrink(self, side: int) -> bool:
        return self.view.shrink == 1 and not self._recording.options.framing.shrink

    def shrunk(self, side: int) -> Source:
        return RecordedSource(self._recording, self._board, self.schedule, self._measure, side)

    def _all_facts(self, number: int, given: Facts) -> Facts:
        return {"step": number, "steps": self._steps, **self._blank_facts, **given}


def _check_glide(options: Options, shortest_own: int | None, pictures: int) -> None:
    glide = option("glide", count := options.look.glide)
    if min(options.timing.delay or math.inf, shortest_own or math.inf) < count * SHORTEST_IN_A_GIF:
        raise Error(f"{glide} needs {20 * count} ms for each step; glide less, or slow the steps")
    if pictures > limits.PICTURES:
        raise Error(f"{glide} is past the limit of {limits.PICTURES:,} pictures; lower it")


def _numbering(contents: _Contents, last: int) -> tuple[str, Any]:
    """Return how the default caption starts, and the fact `steps`, given any of the user's own."""
    has_step, has_steps = (name in contents.fact_is_number for name in ("step", "steps"))
    if has_step == has_steps:
        return step_caption(last), last
    if has_steps:
        return "step {step}  steps {steps}", last
    final, greatest = contents.own_steps or (None, last)
    return step_caption(greatest) if final == greatest else "step {step}", greatest


def sources_of(recording: Recording) -> list[RecordedSource]:
    """Return a source for each board of a recording, which later steps leave as it is."""
    schedule = recording.sampler.schedule(recording.last, recording.options)
    measure = cache(partial(_measure, recording))
    sources = [
        RecordedSource(recording, n, schedule, measure) for n in range(len(recording.boards))
    ]
    if sources[0].view.shrink > 1 and not recording.options.framing.shrink:
        note_shrink(sources[0].canvas, sources[0].view.shrink)
    return sources
