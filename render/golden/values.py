"""Finding the first step and cell whose value differs between two runs."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..color.scale import GAP
from ..data.things import text_of
from ..readers.tracks import Held, Scale, Things, Track

_NO_DATA = "no data"
_SLACK = 0.002  # Of a level, for the last bits of a float.
_DECIMALS = 3  # Of a cell, to which a mark's places are compared.
_NO_THINGS = Things(np.empty((0, 2)), None)


class Change(NamedTuple):
    """The first difference in one track. The least of several is the one to tell."""

    rank: int  # Cells and marks come before the length of the run, and that before facts.
    step: int
    text: str


def are_comparable(expected: Sequence[Track], actual: Sequence[Track]) -> bool:
    """Return whether both have values, for the same panels and for blocks of the same size."""
    forms = ([(t.shrink, t.scale.kind == "samples") for t in side] for side in (expected, actual))
    return bool(expected) and next(forms) == next(forms)


def first_change(expected: Sequence[Track], actual: Sequence[Track]) -> Change | None:
    """Return the earliest change in any panel, or None if the values are the same."""
    changes = (
        _Comparison(old, new).first_change() for old, new in zip(expected, actual, strict=True)
    )
    return min(filter(None, changes), key=lambda change: change[:2], default=None)


def range_changes(expected: Sequence[Track], actual: Sequence[Track]) -> Iterator[str]:
    """Yield a line for each range of colours that has moved by more than one level."""
    scales = dict.fromkeys(
        (old.scale[2:5], new.scale[2:5]) for old, new in zip(expected, actual, strict=True)
    )
    for (low, high, level), (new_low, new_high, new_level) in scales:
        if level and new_level and max(abs(low - new_low), abs(high - new_high)) > level:
            was, now = (
                f"{_number(a, level)} to {_number(b, level)}"
                for a, b in [(low, high), (new_low, new_high)]
            )
            yield f"expected {was}, got {now}"


class _Comparison:
    """One panel's track beside the same panel's in another run."""

    def __init__(self, expected: Track, actual: Track) -> None:
        self._tracks, self._scales = (expected, actual), (expected.scale, actual.scale)
        self._panel = f"panel {actual.name!r}, " if actual.name else ""
        # Half a level for each side that is rounded. Between two such, a whole level is a change.
        rounded = [scale.level / 2 for scale in self._scales if scale.is_rounded]
        self._error = sum(rounded) * (1 + _SLACK if len(rounded) < 2 else 1 - _SLACK)
        self._error = self._error or min(scale.level for scale in self._scales) / 2

    def first_change(self) -> Change | None:
        """Compare the steps that both have drawn, and then their first and their last."""
        runs = [groupby(track.steps(), attrgetter("step")) for track in self._tracks]
        heads = [next(run) for run in runs]
        firsts, fact = [number for number, _ in heads], None
        lasts, ended = list(firsts), [False, False]
        while not all(ended):
            if lasts[0] == lasts[1] and not any(ended):
                # Of a step's waves, the last is the step itself.
                old, new = ([*group][-1] for _, group in heads)
                if text := self._cell(old, new) or self._mark(old, new):
                    return Change(0, new.step, f"{self._name_of(new.step)}, {self._panel}{text}")
                fact = fact or self._fact(old, new)
            least = min(last for last, is_over in zip(lasts, ended, strict=True) if not is_over)
            for side in (0, 1):
                if lasts[side] == least and not ended[side]:
                    ended[side] = (head := next(runs[side], None)) is None
                    if head:
                        heads[side], lasts[side] = head, head[0]
        for verb, (was, now) in ("start", firsts), ("end", lasts):
            if was != now:
                text = f"expected the run to {verb} at {self._name_of(was)}, not {now}"
                return Change(1, min(was, now), self._panel + text)
        return fact

    def _name_of(self, step: int) -> str:
        return f"picture {step}" if self._scales[0].kind == "samples" else f"step {step}"

    def _cell(self, old: Held, new: Held) -> str | None:
        """Describe the first cell that differs, in reading order, or else the background."""
        shrink = self._tracks[0].shrink
        down, across = (a - b for a, b in zip(new.box[:2], old.box[:2], strict=True))
        if down % shrink or across % shrink:
            return f"the first block: expected it at {tuple(old.box[:2])}, got {tuple(new.box[:2])}"
        boxes = Box(0, 0, *old.box[2:]), Box(down // shrink, across // shrink, *new.box[2:])
        is_window = any(track.is_window for track in self._tracks)
        found = []
        for area in [boxes[0].overlap(boxes[1])] if is_window else dict.fromkeys(boxes):
            sides = [_within(held, box, area) for held, box in zip((old, new), boxes, strict=True)]
            if (differs := self._differs(*sides)).any():
                row, column = divmod(int(differs.argmax()), area.width)
                found.append((area.top + row, area.left + column, [s[row, column] for s in sides]))
        if found:
            row, column, values = min(found, key=lambda each: each[:2])
            place = old.box.top + row * shrink, old.box.left + column * shrink
            noun = "pixel" if self._scales[0].kind == "samples" else "cell"
            return f"{noun} {place}: {self._both(values)}"
        backgrounds = [np.array([held.background], held.cells.dtype) for held in (old, new)]
        if self._differs(*backgrounds).any():
            return f"the background: {self._both([each[0] for each in backgrounds])}"
        return None

    def _differs(self, old: NDArray[Any], new: NDArray[Any]) -> NDArray[np.bool]:
        was, now = self._scales
        if "amounts" in (was.kind, now.kind):
            old, new = _as_amounts(old, was), _as_amounts(new, now)
            return ~np.isclose(old, new, rtol=1e-12, atol=self._error, equal_nan=True)
        if was.kind != now.kind:
            return np.ones(old.shape, bool)
        if was.kind == "names":
            number = {name: at for at, name in enumerate([*was.names, *now.names])}
            old, new = (
                np.array([number[name] for name in scale.names])[cells]
                for scale, cells in ((was, old), (now, new))
            )
        return np.asarray(old != new)

    def _both(self, values: Sequence[Any]) -> str:
        labels, texts = self._tracks[1].labels, map(_value_text, values, self._scales)
        named = (
            repr(labels[key]) if (key := text.strip("'")) in labels else text for text in texts
        )
        return "expected {}, got {}".format(*named)

    def _mark(self, old: Held, new: Held) -> str | None:
        for name in {**old.marks, **new.marks}:
            was, now = (_sorted(held.marks.get(name, _NO_THINGS)) for held in (old, new))
            if (at := _first_unlike(was, now)) is not None:
                place = min(tuple(side.points[at]) for side in (was, now) if at < len(side.points))
                label = self._tracks[1].labels.get(name, name)
                expected, got = (_things_at(place, side, label) for side in (was, now))
                row, column = map(text_of, map(float, place))
                return f"cell ({row}, {column}): expected {expected}, got {got}"
        return None

    def _fact(self, old: Held, new: Held) -> Change | None:
        for name in (name for name in new.facts if name in old.facts):
            was, now = old.facts[name], new.facts[name]
            are_floats = isinstance(was, float) and isinstance(now, float)
            if not (
                math.isclose(was, now, rel_tol=1e-5, abs_tol=1e-12) if are_floats else was == now
            ):
                text = (
                    f"step {new.step}, {self._panel}the fact {name}: expected {was!r}, got {now!r}"
                )
                return Change(2, new.step, text)
        return None


def _within(held: Held, box: Box, area: Box) -> NDArray[Any]:
    """Return a step's cells in an area, given that they cover `box`."""
    if box == area:
        return held.cells
    cells = np.full(area[2:], held.background, held.cells.dtype)
    if (shared := box.overlap(area)).height:
        cells[shared.within(area)] = held.cells[shared.within(box)]
    return cells


def _as_amounts(cells: NDArray[Any], scale: Scale) -> NDArray[np.float64]:
    """Return cells as floats. Any that is no number becomes minus infinity."""

    def amount_of(name: str) -> float:
        try:
            return float(name.strip("'"))
        except ValueError:
            return {GAP: math.nan, _NO_DATA: math.inf}.get(name, -math.inf)

    if scale.kind == "names":
        return np.asarray(np.array(list(map(amount_of, scale.names)))[cells])
    return cells if scale.kind == "amounts" else np.full(cells.shape, -np.inf)


def _value_text(value: Any, scale: Scale) -> str:
    if scale.kind == "names":
        return scale.names[int(value)]
    if scale.kind == "colors":
        return f"#{np.uint32(value).tobytes().hex().removesuffix('ff')}"
    if scale.kind == "samples":
        *rgb, alpha = np.array([value], "<u8").view("<u2").tolist()
        return str((*rgb, alpha) if alpha < 65535 else rgb[0] if len(set(rgb)) == 1 else tuple(rgb))
    if not math.isfinite(value):
        return GAP if math.isnan(value) else _NO_DATA
    return "about " * scale.is_rounded + _number(value, scale.level)


def _number(amount: float, level: float) -> str:
    """Return an amount with the digits that tell it from the next level."""
    digits = math.ceil(math.log10(max(abs(amount), level) / level)) + 1
    return f"{float(f'{amount:.{min(digits, 15)}g}') + 0:.15g}"


def _sorted(things: Things) -> Things:
    """Return things in reading order, so that the order of a set or of agents does not count."""
    points, values = np.round(things.points.astype(np.float64), _DECIMALS) + 0, things.values
    order = np.lexsort([*([] if values is None else [values]), points[:, 1], points[:, 0]])
    return Things(points[order], None if values is None else values[order])


def _first_unlike(was: Things, now: Things) -> int | None:
    count = min(len(was.points), len(now.points))
    differs = (np.abs(was.points[:count] - now.points[:count]) > 1.5 * 10**-_DECIMALS).any(axis=1)
    if was.values is not None and now.values is not None and count:
        old, new = was.values[:count], now.values[:count]
        if "U" in (old.dtype.kind, new.dtype.kind):
            differs |= old.astype(str) != new.astype(str)
        else:
            differs |= ~np.isclose(old, new, rtol=1e-5, atol=1e-6 * np.abs(old).max())
    if differs.any():
        return int(differs.argmax())
    return count if len(was.points) != len(now.points) else None


def _things_at(place: tuple[float, ...], things: Things, name: str) -> str:
    """Say what a mark has at a place."""
    if not (here := np.flatnonzero((things.points == place).all(axis=1))).size:
        return f"no {name}"
    if things.values is None:
        return name if len(here) == 1 else f"{len(here)} of {name}"
    return f"{name} ({', '.join(map(text_of, things.values[here[:5]].tolist()))})"
