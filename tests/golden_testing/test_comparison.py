"""The streaming comparison, against one that expands everything."""

import time
import tracemalloc
from functools import cache
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import render
from render.golden.difference import compare
from render.golden.show import report_items
from render.golden.store import read_stored, write_golden
from render.golden.subjects import as_clip
from render.golden.tolerance import Tolerance
from render.readers import Clip, Still

scripts = st.lists(st.tuples(st.integers(1, 2), st.sampled_from([20, 40])), min_size=1, max_size=5)


def clip(script, timed=True, plays=None):
    stills = [
        Still(np.full((1, 1), 255 << 24 | n, np.uint32), ms if timed else None) for n, ms in script
    ]
    return Clip(lambda: iter(stills), plays)


@pytest.mark.slow
@settings(max_examples=1500)
@given(
    a=scripts,
    b=scripts,
    timed=st.tuples(st.booleans(), st.booleans()),
    ignore=st.booleans(),
    plays=st.sampled_from([None, None, 1]),
)
def test_verdicts(a, b, timed, ignore, plays):
    pictures = [[n for n, _ in script] for script in (a, b)]
    merged = [[n for n, _ in groupby(side)] for side in pictures]
    ticks = [[n for n, ms in script for _ in range(ms // 20)] for script in (a, b)]
    if not any(timed):
        same = pictures[0] == pictures[1]
    elif not all(timed) or len(merged[0]) == 1:
        same = merged[0] == merged[1]
    else:
        same = plays is None and (merged[0] == merged[1] if ignore else ticks[0] == ticks[1])
    difference = compare(
        clip(a, timed[0]), clip(b, timed[1], plays), Tolerance(ignore_timing=ignore)
    )
    assert (difference is None) == same
    assert same or difference.findings


FAR_APART = st.sampled_from([40, 80, 120, 160])  # Closer shades are told as drift.


def edit_distance(a, b):
    @cache
    def rest(i, j):
        if i == len(a) or j == len(b):
            return len(a) - i + len(b) - j
        return min(rest(i + 1, j) + 1, rest(i, j + 1) + 1, rest(i + 1, j + 1) + (a[i] != b[j]))

    return rest(0, 0)


@pytest.mark.slow
@settings(max_examples=500)
@given(sides=st.tuples(*[st.lists(FAR_APART, min_size=1, max_size=12)] * 2))
def test_the_story_has_the_fewest_edits(sides):
    difference = compare(*(clip([(n, 0) for n in side], False) for side in sides), Tolerance())
    findings = difference.findings if difference else []
    assert sum(finding.pictures for finding in findings) == edit_distance(*sides)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("actual", "words"),
    [
        ([3, 2] * 1900, "pixels: 1,900 pictures of 3800 changed; the first is frame 0 at 0 s"),
        ([3, *[1, 2] * 1900, 3], "length: 2 pictures inserted; the first is frame 0 at 0 s"),
    ],
)
def test_a_repeating_animation_is_compared_quickly(actual, words):
    clips = (clip([(n, 20) for n in side]) for side in ([1, 2] * 1900, actual))
    start = time.process_time()
    (finding,) = compare(*clips, Tolerance()).findings
    assert time.process_time() - start < 10
    assert str(finding).startswith(words)


@given(
    seed=st.integers(0, 999),
    colours=st.sampled_from([1, 2, 3, 17, 256, 2**24]),
    delays=st.lists(st.sampled_from([11, 33, 65_535, 65_537, 700_001]), min_size=2, max_size=3),
    plays=st.sampled_from([None, 1, 7]),
)
def test_a_golden_keeps_everything(tmp_path_factory, seed, colours, delays, plays):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, colours, (len(delays), 19, 17), np.uint32)
    stills = [
        Still(frame | (frame % 255 + 1) << 24, ms) for frame, ms in zip(values, delays, strict=True)
    ]
    write_golden(
        Clip(lambda: iter(stills), plays), path := tmp_path_factory.getbasetemp() / "kept.png"
    )
    stored = read_stored(path)
    assert compare(Clip(lambda: iter(stills), plays), stored, Tolerance()) is None
    with Image.open(path) as image:  # A long delay takes several frames, so repeats are merged.
        by_pillow = [frame.convert("RGBA").tobytes() for frame in ImageSequence.Iterator(image)]
    written = [still.pixels.tobytes() for still in stills]
    assert [data for data, _ in groupby(by_pillow)] == [data for data, _ in groupby(written)]
    assert (sum(still.milliseconds for still in stored.stills()), stored.plays) == (
        sum(delays),
        plays,
    )


@pytest.mark.slow
def test_pictures_are_not_held(tmp_path):
    def animation(text):
        return render.day11(text, frames=400, plain=True, scale=100, delay="1s")

    expected = read_stored(animation("12\n35").save(tmp_path / "a.gif").path)
    tracemalloc.start()
    difference = compare(expected, as_clip(animation("12\n36")), Tolerance())
    assert sum(1 for _ in report_items(difference, "")) > 400
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * 200 * 200 * 4
