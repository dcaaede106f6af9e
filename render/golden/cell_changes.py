"""Comparing the cells of two steps, which may be encoded differently and cover different boxes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import Box
from ..color.scale import GAP, MISSING
from ..readers.tracks import Encoding, StepValues, Track

_SLACK = 0.002  # Of a level, for the last bits of a float.


class CellComparison:
    """The cells of one panel beside those of the same panel in another run."""

    def __init__(self, expected: Track, actual: Track) -> None:
        self._encodings = expected.encoding, actual.encoding
        self._shrink, self._labels = actual.shrink, actual.labels
        self._is_window = expected.is_window or actual.is_window
        self._allowed_gap = _allowed_gap(*self._encodings)
        # For each side, a number for each of its names that is the same on the other side.
        number = {
            name: at for at, name in enumerate([*expected.encoding.names, *actual.encoding.names])
        }
        self._numbers = [np.array([number[name] for name in e.names]) for e in self._encodings]

    def change(self, old: StepValues, new: StepValues) -> str | None:
        """Describe the first cell that differs, in reading order, or else the background."""
        shrink, down, across = self._shrink, new.box.top - old.box.top, new.box.left - old.box.left
        if down % shrink or across % shrink:
            return f"the first block: expected it at {tuple(old.box[:2])}, got {tuple(new.box[:2])}"
        old_box = old.box._replace(top=0, left=0)
        new_box = new.box._replace(top=down // shrink, left=across // shrink)
        if self._is_window and old_box[2:] == new_box[2:] and not old_box.overlap(new_box).height:
            return f"the camera: expected it at {tuple(old.box[:2])}, got {tuple(new.box[:2])}"
        found = []
        for area in [old_box.overlap(new_box)] if self._is_window else {old_box, new_box}:
            was, now = _within(old, old_box, area), _within(new, new_box, area)
            if (differs := self._differs(was, now)).any():
                row, column = divmod(int(differs.argmax()), area.width)
                place = area.top + row, area.left + column
                found.append((place, self._expected_and_got(was[row, column], now[row, column])))
        if found:
            (row, column), words = min(found)
            noun = "pixel" if self._encodings[0].kind == "samples" else "cell"
            return f"{noun} {old.box.top + row * shrink, old.box.left + column * shrink}: {words}"
        was, now = (np.array([side.background], side.cells.dtype) for side in (old, new))
        if self._differs(was, now).any():
            return f"the background: {self._expected_and_got(was[0], now[0])}"
        return None

    def _differs(self, old: NDArray[Any], new: NDArray[Any]) -> NDArray[np.bool]:
        was, now = self._encodings
        if "amounts" in (was.kind, now.kind):
            old, new = _as_amounts(old, was), _as_amounts(new, now)
            for clipped in (encoding for encoding in (was, now) if encoding.is_clipped):
                old, new = (
                    np.where(np.isfinite(a), a.clip(clipped.low, clipped.high), a)
                    for a in (old, new)
                )
            return ~np.isclose(old, new, rtol=1e-12, atol=self._allowed_gap, equal_nan=True)
        if was.kind != now.kind:
            return np.ones(old.shape, bool)
        if was.kind == "names":
            old, new = self._numbers[0].take(old), self._numbers[1].take(new)
        return np.asarray(old != new)

    def _expected_and_got(self, old: Any, new: Any) -> str:
        texts = list(map(_value_text, (old, new), self._encodings))
        labels = [self._labels.get(text.strip("'")) for text in texts]
        if labels[0] != labels[1]:
            texts = [
                repr(label) if label else text for label, text in zip(labels, texts, strict=True)
            ]
        return "expected {}, got {}".format(*texts)


def number_text(amount: float, encoding: Encoding) -> str:
    """Return an amount with the digits that tell it from the next level."""
    levels = max(1, abs(amount) / encoding.level_size)
    digits = min(15, math.ceil(math.log10(levels) + 0.5))
    return f"{float(f'{amount:.{digits}g}') + 0:.15g}"


def _allowed_gap(old: Encoding, new: Encoding) -> float:
    """Return by how much two amounts may differ and yet be the same."""
    if old.is_rounded and new.is_rounded:  # Of one range, the next level is a change.
        return (old.level_size + new.level_size) / 2 * (1 - _SLACK)
    if old.is_rounded or new.is_rounded:
        return (old if old.is_rounded else new).level_size / 2 * (1 + _SLACK)
    return max(old.level_size, new.level_size) * _SLACK


def _within(step: StepValues, box: Box, area: Box) -> NDArray[Any]:
    """Return a step's cells in an area, given that they cover `box`."""
    if box == area:
        return step.cells
    cells = np.full(area[2:], step.background, step.cells.dtype)
    if (shared := box.overlap(area)).height:
        cells[shared.within(area)] = step.cells[shared.within(box)]
    return cells


def _as_amounts(cells: NDArray[Any], encoding: Encoding) -> NDArray[np.float64]:
    """Return cells as floats. Any that is no number becomes minus infinity."""
    if encoding.kind == "names":
        return np.asarray(_amounts_named(encoding.names).take(cells))
    return cells if encoding.kind == "amounts" else np.full(cells.shape, -np.inf)


def _amounts_named(names: Sequence[str]) -> NDArray[np.float64]:
    def amount_of(name: str) -> float:
        try:
            return float(name.strip("'"))
        except ValueError:
            return {GAP: math.nan, MISSING: math.inf}.get(name, -math.inf)

    return np.array(list(map(amount_of, names)))


def _value_text(value: Any, encoding: Encoding) -> str:
    if encoding.kind == "names":
        return encoding.names[int(value)]
    if encoding.kind == "colors":
        return color_text(np.uint32(value))
    if encoding.kind == "samples":
        *rgb, alpha = np.array([value], "<u8").view("<u2").tolist()
        return str((*rgb, alpha) if alpha < 65535 else rgb[0] if len(set(rgb)) == 1 else tuple(rgb))
    if not math.isfinite(value):
        return GAP if math.isnan(value) else MISSING
    return "about " * encoding.is_rounded + number_text(value, encoding)


def color_text(pixel: np.uint32) -> str:
    return f"#{pixel.tobytes().hex().removesuffix('ff')}" if pixel else "transparent"
