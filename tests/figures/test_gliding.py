from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from render import Frame
from viewing import assert_same, delays

FLOOR = np.arange(80).reshape(8, 10) % 3
LOOK = {"marks": {"m": "red circle"}, "scale": 12, "no_caption": True}


def filmed(places, **options):
    return render.animate([Frame(FLOOR, marks={"m": where}) for where in places], **LOOK | options)


points = st.tuples(st.integers(2, 5), st.integers(2, 5))


@given(
    st.lists(st.lists(points, min_size=3, max_size=3), min_size=2, max_size=4),
    st.sampled_from([2, 4]),
)
def test_it_is_as_if_the_places_between_were_steps(run, glide):
    run = np.array(run)
    between = [a + (b - a) * n / glide for a, b in pairwise(run) for n in range(glide)]
    assert_same(filmed(run, glide=glide), filmed([*between, run[-1]]))


@pytest.mark.parametrize(
    "places",
    [[(0, 9), (0, 0)], [(7, 3), (0, 3)], [{(1, 1), (3, 3)}, {(1, 2), (3, 4)}], [(1, 1), None]],
    ids=["wraps across", "wraps down", "has no order", "goes"],
)
def test_what_is_not_swept(places):
    before, after = filmed(places)
    assert_same(filmed(places, glide=3), [before, before, before, after])


def test_one_that_wraps_does_not_stop_the_others():
    _, between, _ = filmed([[(0, 9), (4, 4)], [(0, 0), (4, 5)]], glide=2)
    assert_same([between], filmed([[(0, 9), (4, 4.5)]]))


def test_a_plain_fill_glides_too():
    _, between, _ = filmed([(0, 0), (0, 1)], glide=2, marks={"m": "red"})
    assert np.flatnonzero((between[5] == (255, 0, 0)).all(axis=1)).tolist() == list(range(6, 18))


def test_a_line_grows_from_its_end():
    line = {"marks": {"m": "red line"}}
    _, between, _ = filmed([[(0, 0), (0, 1)], [(0, 0), (0, 1), (1, 1)]], glide=2, **line)
    assert_same([between], filmed([[(0, 0), (0, 1), (0.5, 1)]], **line))


@pytest.mark.parametrize("suffix", ["gif", "webp", "png"])
@pytest.mark.parametrize(
    "timing", [{}, {"delay": "250ms"}, {"length": "2s"}, {"hold": "1s"}], ids=str
)
def test_it_takes_the_same_time(suffix, timing, tmp_path):
    def time(**options):
        path = (
            filmed([(0, n) for n in range(5)], **timing, **options)
            .save(tmp_path / f"a.{suffix}")
            .path
        )
        return sum(delays(path))

    assert time(glide=3) == pytest.approx(time(), abs=10)


def test_the_caption_and_the_grid_change_only_with_the_step():
    steps = [Frame([[n, 0]], facts={"n": n}) for n in range(3)]
    first, second, last = render.animate(steps)
    assert_same(render.animate(steps, glide=2), [first, first, second, second, last])


@pytest.mark.parametrize(
    "run",
    [
        [[(1, 1), (3, 3), (5, 5)], [None, (3, 4), (5, 6)]],
        [{7: (1, 1), 8: (3, 3), 9: (5, 5)}, {9: (5, 6), 8: (3, 4)}],
        [{(1, 1): 1, (3, 3): 1, (5, 5): 1}, {(1, 1): None, (3, 4): 1, (5, 6): 1}],
    ],
    ids=["None", "names", "values"],
)
def test_the_others_glide_on_when_one_dies(run):
    _, between, _ = filmed(run, glide=2)
    assert_same([between], filmed([[(1, 1), (3, 3.5), (5, 5.5)]]))


@pytest.mark.parametrize(
    ("run", "look"),
    [
        ([[(1, 1), (3, 3), (5, 5)], [(3, 4), (5, 6)]], "circle"),
        ([{(0, 1): ">", (0, 2): ">"}, {(0, 0): ">", (0, 1): ">", (0, 2): ">"}], "arrow"),
        ([[(0, n) for n in range(4)], [(n, 0) for n in range(5)]], "line"),
    ],
    ids=["a list that closed up", "a growing policy", "another route"],
)
def test_nothing_is_swept_to_the_place_of_another(run, look):
    before, between, _ = filmed(run, glide=2, marks={"m": look})
    assert np.array_equal(before, between)


def test_a_following_camera_glides_too():
    run = [(4, column) for column in range(10)]
    shots = list(filmed(run, glide=4, camera="follow", window=(5, 5)))
    across = [np.argwhere((shot == (255, 0, 0)).all(axis=2))[:, 1].mean() for shot in shots]
    assert {shot.shape for shot in shots} == {(60, 60, 3)}
    assert set(np.diff(across).round()) == {0, 3}  # It never falls back.
    assert np.array_equal(shots[20][:12, 3:], shots[21][:12, :-3])
