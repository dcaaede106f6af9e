"""A user's steps so far, and how the next one is added to them."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..base import limits
from ..base.boxes import NOWHERE, Box
from ..base.errors import Error, note, option
from ..base.host import on_host
from ..color.categorical import Categorical
from ..color.continuous import Continuous
from ..color.exact import ExactContinuous
from ..color.ranges import Range
from ..color.true_color import TrueColor
from ..color.user_scale import OutgrownError, UserScale
from ..options import values
from ..options.groups import Options
from .board_reader import BoardReader
from .forms import Form, boards_in, check_they_are_colors, form_of, is_row, row_form
from .frame import Frame
from .marks import marks_by_board
from .points import place_of
from .sampling import Sampler
from .source import Facts
from .store import Store

_FEWEST_POINTS = 10
_LONGEST_FACT, _SHORTENED_FACT = 400, 60

Readers: TypeAlias = dict[int, BoardReader]


class Recording(NamedTuple):
    """The steps that have been stored so far. It never changes: `plus` returns a longer one."""

    options: Options
    sampler: Sampler
    stacks: bool = False  # Whether each step is a row, which goes under those before it.
    scale: UserScale | None = None  # The first step decides whether it holds colours or values.
    boards: tuple[Store, ...] = ()  # One, unless the steps are batches.
    last: int = -1
    extent: Box = NOWHERE  # Around every stored step.
    batch_shape: tuple[int, ...] = ()
    mark_names: frozenset[str] = frozenset()
    per_board_facts: tuple[str, ...] = ()  # Those that have had a value for each board of a batch.

    @classmethod
    def start(cls, options: Options, first_step: object, count: int | None) -> "Recording":
        """Return an empty recording for steps like that one, of which there may be so many."""
        cells = first_step.cells if isinstance(first_step, Frame) else first_step
        stacks = not options.input.batch and is_row(cells)
        sampler = Sampler.start(options, count, stores_all=stacks or options.look.shows_history)
        return cls(options, sampler, stacks)

    def plus(self, number: int, step: object, facts: Facts, readers: Readers) -> "Recording":
        """Return a recording that also holds that step. `readers` has, or gets, each board's."""
        try:
            return self._plus(number, step, facts, readers)
        except OutgrownError as error:
            readers.clear()
            return self._widened(error.wider)._plus(number, step, facts, readers)

    def restyled(self, options: Options) -> "Recording":
        """Return the same steps with another look, range and timing, which may convert them all."""
        if (
            options.look.shows_history
            and self.sampler.doubles_after
            and (self.sampler.first, self.sampler.stride) != (0, 1)
        ):
            raise Error(
                f"{option('trail')} and {option('color_by')} need the steps that were skipped;"
                " give them to the recorder at the start"
            )
        if _reading_of(options) != _reading_of(self.options) and any(
            summary.side > 1 for store in self.boards for summary in store.summaries()
        ):
            raise Error(
                f"the steps were shrunk as they came, so a {option('range')} or labels"
                " must be given to the recorder at the start"
            )
        needs_numbers = options.input.range and isinstance(self.scale, Categorical)
        recording = self._widened(ExactContinuous(None, None)) if needs_numbers else self
        scale = recording.scale
        return recording._replace(
            options=options._replace(framing=self.options.framing),
            scale=scale.clipping() if scale and options.input.clip else scale,
        )

    def _widened(self, wider: UserScale) -> "Recording":
        """Return the recording with its categories turned into the values of a wider scale."""
        if not isinstance(self.scale, Categorical):
            return self._replace(scale=wider)
        table = self.scale.conversion_to(wider)
        return self._replace(scale=wider, boards=tuple(s.converted(table) for s in self.boards))

    def _plus(self, number: int, step: object, facts: Facts, readers: Readers) -> "Recording":
        options, sampler, stacks, scale, stores, _, extent, batch_shape, mark_names, own = self
        given, is_reduced = options.input, options.framing.is_reduced
        frame = step if isinstance(step, Frame) else None
        boards = [frame.cells if frame else step]
        if given.batch:
            boards, batch_shape = boards_in(boards[0], batch_shape, is_reduced)
        channels_first = given.channels == "first"
        forms = [row_form(b) if stacks else form_of(b, channels_first, is_reduced) for b in boards]
        scale = _scale_for(forms[0], scale, options).for_next_step()
        if not stores and _looks_like_points(forms[0]):
            note("an array of two columns is drawn as a grid; for points, give a list of tuples")
        if type(scale) is TrueColor and scale.reads_channels and given.may_be_boards:
            check_they_are_colors(forms[0])

        origin, background, nanoseconds, marks = (0, 0), scale.nothing, None, None
        if frame:
            origin, facts = place_of(frame.origin, given.coords), {**frame.facts, **facts}
            if origin[0] % 2 and given.coords == "axial":
                raise Error("an origin in an odd row would bend the hexagons; add it to the points")
            background = scale.value_of_background(frame.background)
            nanoseconds = None if frame.duration is None else values.duration(frame.duration)
            marks = marks_by_board(frame.marks or {}, len(boards) if given.batch else 0)
            if len(mark_names := mark_names.union(marks[0])) > limits.MARKS:
                raise Error(f"past the limit of {limits.MARKS} marks")
        shared_out = _facts_by_board(facts, len(boards)) if given.batch else {}
        own = tuple(dict.fromkeys([*own, *shared_out])) if shared_out else own

        longer = []
        for at, store in enumerate(stores or [Store() for _ in boards]):
            reader = readers.get(at) or readers.setdefault(at, BoardReader(options, stacks))
            reader.start_step((origin[0] + number * stacks, origin[1]), background, extent)
            its = {**facts, **{n: each[at] for n, each in shared_out.items()}} if own else facts
            its = its and {name: _plain_fact(name, fact) for name, fact in its.items()}
            heading = number, its, background, nanoseconds
            read = reader.read(heading, forms[at], marks[at] if marks else {}, scale)
            longer.append(store.plus(*read))
            extent = reader.extent
        sampler, stores = sampler.after(number), tuple(longer)
        return Recording(
            options, sampler, stacks, scale, stores, number, extent, batch_shape, mark_names, own
        )


def _facts_by_board(facts: Facts, boards: int) -> dict[str, Sequence[Any]]:
    """Return those facts that are a sequence with a value for each board."""
    found: dict[str, Sequence[Any]] = {}
    for name, fact in facts.items():
        each = on_host(fact).ravel() if getattr(fact, "ndim", 0) else fact
        if isinstance(each, list | tuple | range | np.ndarray) and len(each) == boards:
            found[name] = list(each)
    return found


def _looks_like_points(form: Form) -> bool:
    if not isinstance(form, np.ndarray) or form.shape[1:] != (2,) or form.dtype.kind not in "iu":
        return False
    return len(set(form[: _FEWEST_POINTS**2].ravel().tolist())) >= _FEWEST_POINTS


def _reading_of(options: Options) -> tuple[object, bool]:
    """Return the options that decide what a block of integers stands for."""
    return options.input.range, bool(options.look.colors and options.look.colors.is_labels)


def _scale_for(form: Form, scale: UserScale | None, options: Options) -> UserScale:
    """Return the scale so far, if it can read a step of that form, or else the first one."""
    holds_colors = getattr(form, "ndim", 2) == 3
    if scale is None:
        return _first_scale(options, holds_colors)
    if holds_colors == (type(scale) is TrueColor and scale.reads_channels):
        return scale
    if holds_colors:
        shape = tuple(getattr(form, "shape", ()))
        raise Error(f"expected values as before, not shape {shape}, which holds colours")
    raise Error("it holds values, but the steps before it hold colours")


def _first_scale(options: Options, holds_colors: bool) -> UserScale:
    given, look = options.input, options.look
    span = Range(*given.range, given.clip) if isinstance(given.range, tuple) else None
    if holds_colors:
        if isinstance(given.range, str):
            raise Error(f"colours need a fixed range, such as {option('range', (0, 1))}")
        return TrueColor(look.colors, span)
    if given.range is None:
        return Categorical(look.value_colors)
    if span is None or look.needs_exact_values:
        return ExactContinuous(look.value_colors, span)
    return Continuous(look.value_colors, span)


def _plain_fact(name: object, fact: Any) -> object:
    """Return a fact as a finite Python number, or else as text."""
    if not (
        isinstance(name, str) and (name.isidentifier() or re.fullmatch(r"[^\W\d][\w -]*", name))
    ):
        raise Error(f"{name!r} cannot name a fact; use letters, digits and spaces")
    plain = fact.item() if getattr(fact, "shape", None) == () else fact
    is_number = type(plain) is int or (type(plain) is float and math.isfinite(plain))
    if is_number:
        return plain
    return text if len(text := str(plain)) <= _LONGEST_FACT else f"{text[:_SHORTENED_FACT]}..."
