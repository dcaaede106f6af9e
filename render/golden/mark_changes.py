"""Comparing the marks of two steps. The order of places counts only if a picture shows it."""

from collections.abc import Mapping

import numpy as np

from ..data.things import text_of
from ..options.marks import key_of
from ..readers.tracks import MarkPlaces, StepValues

_DECIMALS = 3  # Of a cell, to which places are compared.
_NOWHERE = MarkPlaces(np.empty((0, 2)), None)
_MOST_VALUES = 5  # That are told of one place.


def mark_change(old: StepValues, new: StepValues, labels: Mapping[str, str]) -> str | None:
    """Describe the first place, in reading order, at which some mark differs."""
    for name in {**old.marks, **new.marks}:
        given, label = (
            [side.marks.get(name, _NOWHERE) for side in (old, new)],
            labels.get(name, name),
        )
        was, now = map(_sorted, given)
        if (at := _first_unlike(was, now)) is not None:
            place = min(tuple(side.points[at]) for side in (was, now) if at < len(side.points))
            expected, got = (_what_is_at(place, side, label) for side in (was, now))
            return f"cell {_text(place)}: expected {expected}, got {got}"
        if all(side.has_order for side in given) and (at := _first_unlike(*given)) is not None:
            expected, got = (_text(tuple(side.points[at])) for side in given)
            return f"point {at} of {label}: expected {expected}, got {got}"
    return None


def _sorted(mark: MarkPlaces) -> MarkPlaces:
    points, values = np.round(mark.points.astype(np.float64), _DECIMALS) + 0, mark.values
    order = np.lexsort([*([] if values is None else [values]), points[:, 1], points[:, 0]])
    return MarkPlaces(points[order], None if values is None else values[order])


def _first_unlike(was: MarkPlaces, now: MarkPlaces) -> int | None:
    """Return the index of the first place or value that differs, if any does."""
    count = min(len(was.points), len(now.points))
    differs = (np.abs(was.points[:count] - now.points[:count]) > 1.5 * 10**-_DECIMALS).any(axis=1)
    if was.values is None or now.values is None:
        differs |= was.values is not now.values
    elif "U" in (was.values.dtype.kind, now.values.dtype.kind):
        differs |= was.values[:count].astype(str) != now.values[:count].astype(str)
    else:
        differs |= ~np.isclose(was.values[:count], now.values[:count], rtol=1e-5, atol=1e-12)
    if differs.any():
        return int(differs.argmax())
    return count if len(was.points) != len(now.points) else None


def _what_is_at(place: tuple[float, ...], mark: MarkPlaces, name: str) -> str:
    if not (here := np.flatnonzero((mark.points == place).all(axis=1))).size:
        return f"no {name}"
    if mark.values is None:
        return name if len(here) == 1 else f"{len(here)} of {name}"
    return f"{name} ({', '.join(map(_value_text, mark.values[here[:_MOST_VALUES]].tolist()))})"


def _value_text(value: str | float | complex) -> str:
    if isinstance(value, complex):
        return text_of(value) if abs(value) == 1 else f"{value:.6g}"
    return key_of(value)


def _text(place: tuple[float, ...]) -> str:
    return "({}, {})".format(*map(key_of, place))
