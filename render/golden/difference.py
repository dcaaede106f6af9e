"""Describing in words what changed between two clips."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..base.boxes import Box
from ..base.errors import option
from ..color.pixels import Pixels
from ..readers import Clip, Still
from ..readers.clip import Place
from .align import Block, Fingerprint, Pair, best_blocks, fingerprints, pairs
from .cell_changes import color_text
from .lining_up import lined_up
from .same import look_the_same
from .tolerance import Tolerance
from .values import ValueChange, are_comparable, first_change, is_fine_enough, range_changes

_NOT_COMPARED = (
    "they could not be compared, since a side has none or has other panels, blocks or a far"
    " wider range; a golden gets them when it is next written"
)
_MOST_DRIFT = 8  # In levels of a colour channel, out of 255.


class Finding(NamedTuple):
    """One way in which two clips differ, as a line of a report."""

    kind: str  # values, range, look, pixels, size, length, timing or loop
    text: str
    pictures: int | None = None  # How many it concerns.
    frame: int | None = None  # The first of them.

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"


def compare(expected: Clip, actual: Clip, tolerance: Tolerance) -> "Difference | None":
    """Return how two clips differ in values or in look, or None if the tolerance allows it."""
    if expected.is_rounded or actual.is_rounded:
        expected, actual = expected.rounded(), actual.rounded()
    old, new = expected.tracks, actual.tracks
    have_values = are_comparable(old, new)
    change = first_change(old, new) if have_values else None
    have_values = have_values and (bool(change) or is_fine_enough(old, new))
    if have_values and tolerance.values_only:
        if not change:
            return None
    elif (not change or tolerance.lets_pixels_differ) and look_the_same(
        expected, actual, tolerance
    ):
        return None
    difference = _in_pictures(expected, actual, tolerance)
    if have_values:
        difference.lead_with(change, range_changes(old, new))
    elif tolerance.values_only:
        difference.findings.append(Finding("values", _NOT_COMPARED))
    return difference


def _in_pictures(expected: Clip, actual: Clip, tolerance: Tolerance) -> "Difference":
    sizes = [_size(next(clip.stills()).pixels) for clip in (expected, actual)]
    if sizes[0] == sizes[1]:
        return Difference(expected, actual, tolerance)
    resized = "expected {}, got {}".format(*sizes)
    # Ignored regions are pixel positions in the original pictures, which lining up would move.
    if not tolerance.ignore and (grids := lined_up(expected, actual)):
        old, new = (grid.rounded() if expected.is_rounded else grid for grid in grids)
        new = new._replace(has_fixed_colors=actual.has_fixed_colors)
        caveat = "; from here on the grids are lined up, and any title or caption is left out"
        if "changed" in (difference := Difference(old, new, tolerance, resized + caveat)).kinds:
            return difference
    return Difference(expected, actual, tolerance, resized)


class Difference:
    """The frames of two clips paired up, and the findings about how they differ."""

    def __init__(
        self, expected: Clip, actual: Clip, tolerance: Tolerance, resized: str = ""
    ) -> None:
        """Compare the clips. `resized` describes the change in size, if there is one."""
        self.expected, self.actual, self.tolerance = expected, actual, tolerance
        self._resized = resized
        self._changed_step: int | None = None  # The first whose values differ.
        self._frames = frames = (
            fingerprints(tolerance.masked(expected)),
            fingerprints(tolerance.masked(actual)),
        )
        self._have_timing = all(side[0].milliseconds for side in frames)
        self.timed = self._have_timing and not tolerance.ignore_timing
        self._blocks: list[Block] = (
            [frames] if self._has_only_drifted() else best_blocks(*frames, self.timed)
        )
        self._faulty: dict[str, list[tuple[Any, Any]]] = {}
        self._firsts: dict[str, Pair] = {}
        self._distance = self._most_pixels = 0  # The worst of any changed picture.
        for number, pair in enumerate(self.pairs()):
            if number == 0:
                self._firsts["start"] = pair
            for fault in self.faults(pair):
                self._faulty.setdefault(fault, []).append(pair[:2])
                self._firsts.setdefault(fault, pair)
                if fault == "changed" and self._have_one_size:
                    self._measure(pair.expected_still, pair.actual_still)
        self.findings = list(self._findings())

    def lead_with(self, change: ValueChange | None, ranges: Iterable[str]) -> None:
        """Put what is known of the values first, since all else follows from that."""
        first = Finding("look", "the values are the same, and only the look differs")
        if change:
            self._changed_step = change.step
            frame = next((f.number for f in self._frames[1] if f.step == change.step), None)
            first = Finding("values", change.text, frame=frame)
        self.findings[:0] = [first, *(Finding("range", text) for text in ranges)]

    @property
    def is_only_in_look(self) -> bool:
        return self.findings[0].kind == "look"

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))

    @property
    def kinds(self) -> Collection[str]:
        """The kinds of fault that were found: "changed", "dropped", "inserted" or "retimed"."""
        return self._faulty.keys()

    def _has_only_drifted(self) -> bool:
        """Return whether the clips have the same size and timing, and nearly the same colours.

        Without this test, a slow fade that is one level off would look like one that is a picture
        late.
        """
        old, new = self._frames
        if self._resized or [f.milliseconds for f in old] != [f.milliseconds for f in new]:
            return False
        slack = self.tolerance._replace(max_pixels=0, max_distance=_MOST_DRIFT)
        return all(map(slack.allows, slack.masked(self.expected), slack.masked(self.actual)))

    def pairs(self) -> Iterator[Pair]:
        return pairs(self._blocks, self.expected, self.actual, self.tolerance)

    def faults(self, pair: Pair) -> list[str]:
        """Return the kinds of fault in a pair of frames, which is an empty list if they match."""
        if not (pair.expected and pair.actual):
            return ["dropped" if pair.expected else "inserted"]
        found = [] if self.tolerance.allows(pair.expected_still, pair.actual_still) else ["changed"]
        if self.timed and pair.expected.milliseconds != pair.actual.milliseconds:
            found.append("retimed")
        if not found and pair.actual.step is not None and pair.actual.step == self._changed_step:
            found.append("other values")
        return found

    @property
    def most_telling(self) -> Pair:
        """The pair of frames that shows the difference best."""
        order = ("changed", "dropped", "inserted", "retimed", "start")
        return next(self._firsts[fault] for fault in order if fault in self._firsts)

    @property
    def _have_one_size(self) -> bool:
        start = self._firsts["start"]
        return start.expected_still.pixels.shape == start.actual_still.pixels.shape

    def _measure(self, expected: Still, actual: Still) -> None:
        """Update the largest count of changed pixels and the largest colour distance."""
        self._most_pixels = max(
            self._most_pixels, int(self.tolerance.changed_count(expected, actual))
        )
        if self._distance < 255:
            a, b = expected.rgba, actual.rgba
            self._distance = max(self._distance, int((np.maximum(a, b) - np.minimum(a, b)).max()))

    def _findings(self) -> Iterator[Finding]:
        if self._resized:
            yield Finding("size", self._resized)
        if pairs := self._faulty.get("dropped"):
            before = self._firsts["dropped"].actual_still.step if pairs[0][0].number else None
            after = "" if before is None else f", after step {before}"
            yield _finding(
                "length", pairs, "dropped", f"{name(pairs[0][0])} of the expected{after}"
            )
        if pairs := self._faulty.get("inserted"):
            first = pairs[0][1]
            neighbours = self._frames[1][max(0, first.number - 1) : first.number + 2]
            repeats = sum(frame.digest == first.digest for frame in neighbours) > 1
            detail = f"{name(first)}, a repeated picture" if repeats else name(first)
            yield _finding("length", pairs, "inserted", detail)
        if "changed" in self._faulty and self._have_one_size:
            yield self._pixels()
        if pairs := self._faulty.get("retimed"):
            was, now = (frame.milliseconds for frame in pairs[0])
            change = f"expected {float(was):.8g} ms, got {float(now):.8g} ms"
            if now == 2 * was:
                change += ", as if repeated"
            yield _finding("timing", pairs, "retimed", f"{name(pairs[0][1])}: {change}")
        if self._have_timing and self.expected.plays != self.actual.plays:
            yield Finding("loop", f"expected {_plays(self.expected)}, got {_plays(self.actual)}")

    def _pixels(self) -> Finding:
        pairs = self._faulty["changed"]
        if len(pairs) == 2:
            (a, b), (c, d) = pairs
            if (a.digest, c.digest) == (d.digest, b.digest):
                return Finding(
                    "pixels", f"2 pictures swapped: {name(b)} and {name(d)}", 2, b.number
                )
        expected, actual = (still.pixels for still in self._firsts["changed"][2:])
        changed = self.tolerance.changed(expected, actual)
        y, x = divmod(int(changed.argmax()), changed.shape[1])
        place, tile, meaning = self._place(pairs[0][1].number, y, x)
        was = now = None
        if tile and meaning:
            was, now = (meaning(side[tile.slices]) for side in (expected, actual))
        if not (was and now and self.actual.has_fixed_colors) or was == now:
            drawn = color_text(actual[y, x])
            was, now = color_text(expected[y, x]), f"{drawn}, which is {now}" if now else drawn
        count = _counted(int(np.count_nonzero(changed)), "pixel")
        detail = (
            f"{name(pairs[0][1])}, {place}: expected {was}, got {now} ({count} in that picture)"
            f"; the largest colour distance is {self._distance}{self._passing_tolerance()}"
        )
        return _finding("pixels", pairs, f"of {len(self._frames[1])} changed", detail)

    def _place(self, number: int, y: int, x: int) -> Place:
        """Return what is at a pixel of one of the actual pictures."""
        if self.actual.place_at:
            return self.actual.place_at(number, y, x)
        cells = self.actual.geometry
        if not (cells and cells.has_cells):
            return Place(f"pixel x={x}, y={y}")
        if y < cells.stage.top:
            return Place("the title")
        if (down := y - cells.stage.top) >= cells.stage.height:
            return Place("the caption, legend or chart")
        tile = Box(y - down % cells.scale, x - x % cells.scale, cells.scale, cells.scale)
        return Place(f"cell {cells.cell_at(down, x)}", tile, self.actual.meaning)

    def _passing_tolerance(self) -> str:
        """Return a clause that suggests a tolerance, or "" if that would not be enough to pass."""
        plays_differ = self._have_timing and self.expected.plays != self.actual.plays
        if self._resized or len(self._faulty) > 1 or plays_differ:
            return ""
        ways = option("max_distance", self._distance), option("max_pixels", self._most_pixels)
        return ", and it would pass with {} or {}".format(*ways)


def name(frame: Fingerprint) -> str:
    """Return what messages call a frame: its step if that is known, else its number and time."""
    if frame.step is not None:
        return f"step {frame.step}"
    return f"frame {frame.number}" + (
        "" if frame.start is None else f" at {float(frame.start / 1000):g} s"
    )


def _finding(kind: str, pairs: list[tuple[Any, Any]], verb: str, first: str) -> Finding:
    lead = ": " if len(pairs) == 1 else "; the first is "
    frame = pairs[0][1] or pairs[0][0]
    return Finding(
        kind, f"{_counted(len(pairs), 'picture')} {verb}{lead}{first}", len(pairs), frame.number
    )


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _size(pixels: Pixels) -> str:
    return f"{pixels.shape[1]}x{len(pixels)}"


def _plays(clip: Clip) -> str:
    return _counted(clip.plays, "play") if clip.plays else "forever"
