"""A user's steps so far, and how the next one is added to them."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..base import limits
from ..base.boxes import NOWHERE, Box
from ..base.errors import Error, option
from ..color.categorical import Categorical
from ..color.continuous import Continuous, ExactContinuous
from ..color.ranges import Range
from ..color.true_color import TrueColor
from ..color.user_scale import UserScale
from ..options import values
from ..options.groups import Options
from .board_reader import BoardReader
from .forms import Form, boards_in, form_of, place_of
from .frame import Frame
from .marks import marks_by_board
from .sampling import Sampler
from .source import Facts
from .store import Store


class Recording(NamedTuple):
    """The steps that have been stored so far. It never changes: `plus` returns a longer one."""

    options: Options
    sampler: Sampler
    scale: UserScale | None = None  # The first step decides whether it holds colours or values.
    boards: tuple[Store, ...] = ()  # One, unless the steps are batches.
    last: int = -1
    extent: Box = NOWHERE  # Around every stored step.
    batch_shape: tuple[int, ...] = ()
    mark_names: frozenset[str] = frozenset()

    def plus(
        self, number: int, step: object, facts: Facts, readers: Mapping[int, BoardReader]
    ) -> "Recording":
        """Return a recording that also holds that step, read by the reader of each board."""
        options, sampler, scale, stores, _, extent, batch_shape, mark_names = self
        given, is_reduced = options.input, options.framing.is_reduced
        frame = step if isinstance(step, Frame) else None
        boards = [frame.cells if frame else step]
        if given.batch:
            boards, batch_shape = boards_in(boards[0], batch_shape, is_reduced)
        forms = [form_of(cells, given.channels == "first", is_reduced) for cells in boards]
        scale = _scale_for(forms[0], scale, options).for_step(number)

        origin, background, nanoseconds, marks = (0, 0), scale.nothing, None, None
        if frame:
            origin, facts = place_of(frame.origin, given.xy), {**frame.facts, **facts}
            background = scale.store_background(frame.background)
            nanoseconds = None if frame.duration is None else values.duration(frame.duration)
            marks = marks_by_board(frame.marks, len(boards) if given.batch else 0)
            if len(mark_names := mark_names.union(frame.marks)) > limits.MARKS:
                raise Error(f"past the limit of {limits.MARKS} marks")
        facts = facts and {name: _plain_fact(name, fact) for name, fact in facts.items()}

        heading, longer = (number, facts, background, nanoseconds), []
        for at, store in enumerate(stores or [Store() for _ in boards]):
            reader = readers[at]
            reader.start_step(origin, background, extent)
            read = reader.read(heading, forms[at], marks[at] if marks else {}, scale)
            longer.append(store.plus(*read))
            extent = reader.extent
        sampler, stores = sampler.after(number), tuple(longer)
        return Recording(options, sampler, scale, stores, number, extent, batch_shape, mark_names)


def _scale_for(form: Form, scale: UserScale | None, options: Options) -> UserScale:
    """Return the scale so far, if it can read a step of that form, or else the first one."""
    holds_colors = getattr(form, "ndim", 2) == 3
    if scale is None:
        return _first_scale(options, holds_colors)
    if holds_colors == (type(scale) is TrueColor):
        return scale
    if holds_colors:
        shape = tuple(getattr(form, "shape", ()))
        raise Error(f"expected values as before, not shape {shape}, which holds colours")
    raise Error("it holds values, but the steps before it hold colours")


def _first_scale(options: Options, holds_colors: bool) -> UserScale:
    given, look = options.input, options.look
    span = Range(*given.range, given.clip) if isinstance(given.range, tuple) else None
    if holds_colors:
        if given.range == "auto":
            raise Error(f"colours need a fixed range, such as {option('range', (0, 1))}")
        return TrueColor(look.colors, span)
    if given.range is None:
        return Categorical(look.value_colors)
    if span is None or look.writes_in_cells:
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
    return plain if is_number else str(plain)
