import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from viewing import assert_same, pictures

GLIDER = "bo$2bo$3o!"
PHASES = [  # Its cells, and their corner. After four steps it has gone one down and one right.
    ([[0, 1, 0], [0, 0, 1], [1, 1, 1]], (0, 0)),
    ([[1, 0, 1], [0, 1, 1], [0, 1, 0]], (1, 0)),
    ([[0, 0, 1], [1, 0, 1], [0, 1, 1]], (1, 0)),
    ([[1, 0, 0], [0, 1, 1], [1, 1, 0]], (1, 1)),
]
BW = {"colors": "black,white", "no_caption": True, "cells": "square"}


def tight(lit):
    rows, columns = np.nonzero(lit)
    return lit[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


@given(st.lists(st.tuples(st.integers(-30, 30), st.integers(-30, 30)), min_size=1, max_size=6))
def test_fit_shows_all_of_the_pattern_in_whole_cells_and_only_draws_back(points):
    steps = [set(points[: count + 1]) for count in range(len(points))]
    scales, fitted = [], render.animate(steps, camera="fit", scale=2, **BW)
    assert fitted.size == render.animate(steps, scale=2, **BW).size
    for picture, cells in zip(fitted, steps, strict=True):
        plane = np.zeros((61, 61), bool)
        plane[*(np.array(list(cells)) + 30).T] = True
        seen, true = tight(picture[..., 0] > 0), tight(plane)
        scales.append(scale := len(seen) // len(true))
        assert np.array_equal(seen, true.repeat(scale, 0).repeat(scale, 1))
    assert scales == sorted(scales, reverse=True)
    assert scales[-1] == 2


def test_fit_starts_close_and_ends_as_the_plain_picture():
    first, *_, last = render.day20(camera="fit", **BW)
    assert len(tight(first[..., 0] > 0)) > 0.7 * len(first)
    assert_same([last], render.day20(start=50, **BW))


def test_follow_keeps_a_glider_and_never_goes_back():
    animation = render.life(GLIDER, frames=400, camera="follow", window="12x15", scale=1, **BW)
    assert animation.size == (15, 12)
    corners = []
    for step, picture in zip(range(401), animation, strict=True):
        lit, (cells, corner) = picture[..., 0] > 0, PHASES[step % 4]
        assert np.array_equal(tight(lit), cells)
        corners.append(np.add(corner, step // 4) - np.argwhere(lit).min(axis=0))
    assert set(np.diff(corners, axis=0).flat) == {0, 1}


def test_a_wobble_does_not_move_the_camera():
    steps = [{(20 + step % 2, 20 - step % 3)} for step in range(12)]
    options = {"camera": "follow", "window": (15, 15), "bounds": (0, 0, 99, 99), "scale": 1}
    for picture, (place,) in zip(render.animate(steps, **options, **BW), steps, strict=True):
        assert (place - np.argwhere(picture[..., 0])[0]).tolist() == [13, 13]


def test_follow_keeps_to_the_first_mark():
    field = np.zeros((60, 60), int)
    steps = [
        render.Frame(field, marks={"at": (at, 59 - at), "other": (59 - at // 2, 0)})
        for at in range(60)
    ]
    options = {
        "camera": "follow",
        "window": (9, 9),
        "marks": {"at": "red", "other": "tint"},
        "scale": 1,
    }
    for picture in render.animate(steps, **options):
        assert (picture == (255, 0, 0)).all(axis=2).sum() == 1


@pytest.mark.parametrize("camera", ["fit", "follow"])
def test_stored_cells_keep_the_camera(tmp_path, camera):
    animation = render.life(GLIDER, frames=200, every=9, camera=camera, outline=(20, 20, 9, 9))
    assert_same(pictures(animation.save(tmp_path / "a.gif", max_size="9MB").path), animation)


@pytest.mark.parametrize("kind", ["life", "sets", "marks"])
def test_follow_stays_with_one_piece_of_what_comes_apart(kind):
    options = {"camera": "follow", "window": (21, 21), "scale": 1}
    pairs = [{(at, at), (-at, -at - 1)} for at in range(40)]
    if kind == "life":
        animation = render.life("3o$o$bo5$7bo$8bo$6b3o!", frames=160, every=4, **options, **BW)
    elif kind == "sets":
        animation = render.animate(pairs, **options, **BW)
    else:
        field = np.zeros((81, 81), int)
        steps = [render.Frame(field, origin=(-40, -40), marks={"at": pair}) for pair in pairs]
        animation = render.animate(steps, marks={"at": "white"}, **options, **BW)
    places = [np.argwhere(picture[..., 0]) for picture in animation]
    assert all(map(len, places))
    assert all(np.array_equal(place, places[20]) for place in places[20:28])


def test_follow_aims_at_what_changed_however_a_step_is_stored():
    steps = np.zeros((20, 9, 60), int)
    steps[:, [0, -1]] = 1
    steps[range(20), 4, range(0, 60, 3)] = 2
    masked = np.ma.array(steps, mask=False)
    masked[:, 0, 0] = np.ma.masked
    for picture in list(render.animate(list(masked), camera="follow", window=(3, 9), scale=1))[1:]:
        assert (picture[1] != picture[1, 0]).any()
