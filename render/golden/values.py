"""Finding the first step and cell whose value differs between two runs."""

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ..draw.text.caption import fill
from ..readers.tracks import StepValues, Track
from .cell_changes import CellComparison, number_text
from .mark_changes import mark_change


class Rank(IntEnum):
    """Which kind of change is told, if there are several."""

    CELL_OR_MARK = auto()
    LENGTH = auto()
    FACT = auto()


class ValueChange(NamedTuple):
    """The first difference in one track."""

    rank: Rank
    step: int
    text: str


def are_comparable(expected: Sequence[Track], actual: Sequence[Track]) -> bool:
    """Return whether both have values, for the same panels and for blocks of the same size."""

    def form(tracks: Sequence[Track]) -> list[tuple[int, bool]]:
        return [(track.shrink, track.encoding.kind == "samples") for track in tracks]

    return bool(expected) and form(expected) == form(actual)


def is_fine_enough(expected: Sequence[Track], actual: Sequence[Track]) -> bool:
    """Return False if the actual amounts were rounded so coarsely that they may hide a change."""
    encodings = ((old.encoding, new.encoding) for old, new in zip(expected, actual, strict=True))
    return not any(
        new.is_rounded and new.level_size > 2 * (old.level_size or 0.5) for old, new in encodings
    )


def first_change(expected: Sequence[Track], actual: Sequence[Track]) -> ValueChange | None:
    """Return the earliest change in any panel, or None if the values are the same."""
    changes = filter(None, map(_first_change_in, expected, actual))
    return min(changes, key=lambda change: (change.rank, change.step), default=None)


def range_changes(expected: Sequence[Track], actual: Sequence[Track]) -> list[str]:
    """Return a line for each range of colours that has moved by more than one level."""
    lines = []
    for old, new in ((a.encoding, b.encoding) for a, b in zip(expected, actual, strict=True)):
        moved = max(abs(old.low - new.low), abs(old.high - new.high))
        if old.kind == new.kind == "amounts" and moved > old.level_size:
            was, now = (f"{number_text(e.low, e)} to {number_text(e.high, e)}" for e in (old, new))
            lines.append(f"expected {was}, got {now}")
    return list(dict.fromkeys(lines))


def _first_change_in(expected: Track, actual: Track) -> ValueChange | None:
    """Compare the steps that both have drawn, and then where the runs start and end."""
    cells, fact = CellComparison(expected, actual), None
    panel = f"panel {actual.name!r}, " if actual.name else ""
    noun = "picture" if actual.encoding.kind == "samples" else "step"
    old_steps, new_steps = list[int](), list[int]()
    for old, new in _side_by_side(expected, actual):
        old_steps += [old.step] if old else []
        new_steps += [new.step] if new else []
        if old and new:
            place = f"{noun} {new.step}, {panel}"
            if text := cells.change(old, new) or mark_change(old, new, actual.labels):
                return ValueChange(Rank.CELL_OR_MARK, new.step, place + text)
            if not fact and (text := _fact_change(old, new)):
                fact = ValueChange(Rank.FACT, new.step, place + text)
    for verb, at in ("start", 0), ("end", -1):
        if (was := old_steps[at]) != (now := new_steps[at]):
            text = f"{panel}expected the run to {verb} at {noun} {was}, not {now}"
            return ValueChange(Rank.LENGTH, min(was, now), text)
    return fact


def _side_by_side(
    expected: Track, actual: Track
) -> Iterator[tuple[StepValues | None, StepValues | None]]:
    """Yield each step of either run, with None for a run that has not drawn it."""
    olds, news = expected.steps(), actual.steps()
    old, new = next(olds, None), next(news, None)
    while old or new:
        step = min(side.step for side in (old, new) if side)
        has_old, has_new = (bool(side and side.step == step) for side in (old, new))
        yield old if has_old else None, new if has_new else None
        old = next(olds, None) if has_old else old
        new = next(news, None) if has_new else new


def _fact_change(old: StepValues, new: StepValues) -> str | None:
    """Describe the first fact that differs. Floats may differ where a caption would not."""
    for name in (name for name in new.facts if name in old.facts):
        was, now = old.facts[name], new.facts[name]
        if isinstance(was, float) and isinstance(now, float):
            is_same = math.isclose(was, now, rel_tol=1e-9, abs_tol=1e-12) or (
                math.isclose(was, now, rel_tol=1e-5)
                and fill("{x}", {"x": was}) == fill("{x}", {"x": now})
            )
        else:
            is_same = was == now
        if not is_same:
            return f"the fact {name}: expected {was!r}, got {now!r}"
    return None
