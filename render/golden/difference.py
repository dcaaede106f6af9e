"""What changed between two clips, in words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..model.pixels import Pixels
from ..readers import Clip
from .align import Fingerprint, Pair, best_blocks, fingerprints, pairs
from .same import look_the_same
from .tolerance import Tolerance


class Finding(NamedTuple):
    kind: str  # pixels, size, length, timing or loop
    text: str
    pictures: int | None = None  # How many it concerns.
    frame: int | None = None  # The first of them.

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"


def compare(expected: Clip, actual: Clip, tolerance: Tolerance) -> "Difference | None":
    if expected.is_rounded or actual.is_rounded:
        expected, actual = expected.rounded(), actual.rounded()
    return (
        None
        if look_the_same(expected, actual, tolerance)
        else Difference(expected, actual, tolerance)
    )


class Difference:
    def __init__(self, expected: Clip, actual: Clip, tolerance: Tolerance) -> None:
        self.expected, self.actual, self.tolerance = expected, actual, tolerance
        self._frames = frames = (
            fingerprints(tolerance.masked(expected)),
            fingerprints(tolerance.masked(actual)),
        )
        self._have_timing = all(side[0].milliseconds for side in frames)
        self.timed = self._have_timing and not tolerance.ignore_timing
        self._blocks = best_blocks(*frames, self.timed)
        self._faulty: dict[str, list[tuple[Any, Any]]] = {}
        self._firsts: dict[str, Pair] = {}
        for number, pair in enumerate(self.pairs()):
            if number == 0:
                self._firsts["start"] = pair
            for fault in self.faults(pair):
                self._faulty.setdefault(fault, []).append(pair[:2])
                self._firsts.setdefault(fault, pair)
        self.findings = list(self._findings())

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))

    def pairs(self) -> Iterator[Pair]:
        return pairs(self._blocks, self.expected, self.actual, self.tolerance)

    def faults(self, pair: Pair) -> list[str]:
        if not (pair.expected and pair.actual):
            return ["dropped" if pair.expected else "inserted"]
        found = [] if self.tolerance.allows(pair.expected_still, pair.actual_still) else ["changed"]
        if self.timed and pair.expected.milliseconds != pair.actual.milliseconds:
            found.append("retimed")
        return found

    @property
    def most_telling(self) -> Pair:
        order = ("changed", "dropped", "inserted", "retimed", "start")
        return next(self._firsts[fault] for fault in order if fault in self._firsts)

    def _findings(self) -> Iterator[Finding]:
        sizes = [_size(still.pixels) for still in self._firsts["start"][2:]]
        if sizes[0] != sizes[1]:
            yield Finding("size", "expected {}, got {}".format(*sizes))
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
        if "changed" in self._faulty and sizes[0] == sizes[1]:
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
        place = self.actual.locate(y, x) if self.actual.locate else f"pixel x={x}, y={y}"
        was, now = (
            self.actual.meaning and self.actual.meaning(side, y, x) for side in (expected, actual)
        )
        if not (was and now) or was == now:
            was, now = _colour(expected[y, x]), _colour(actual[y, x])
        count = _counted(int(np.count_nonzero(changed)), "pixel")
        detail = (
            f"{name(pairs[0][1])}, {place}: expected {was}, got {now} ({count} in that picture)"
        )
        return _finding("pixels", pairs, f"of {len(self._frames[1])} changed", detail)


def _colour(pixel: np.uint32) -> str:
    return f"#{pixel.tobytes().hex().removesuffix('ff')}" if pixel else "transparent"


def name(frame: Fingerprint) -> str:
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
