"""Shapes, images, gliding and hexagons reach every output, and each check that reads pictures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from render import Frame, Mark
from viewing import assert_same, ffmpeg_pictures, pictures

ART = np.random.default_rng(0).integers(0, 2, (4, 4, 4), np.uint8) * 255
LOOKS = {"a": "white arrow", "route": "orange line", "walls": "wall", "s": "gold star", "art": ART}
SHAPES = pytest.mark.parametrize(
    "cells", ["square", "hex", {1: "ring", 2: ART}], ids=["square", "hex", "looks"]
)


def step(n):
    marks = {
        "a": {(0, 1): "^>v<"[n % 4]},
        "route": [(k % 2 + 1, k) for k in range(n + 1)],
        "walls": [((3, n), (3, n + 1))],
        "s": (2, n / 2),
        "art": (n % 4, 5),
    }
    return Frame((np.arange(24).reshape(4, 6) + n // 2) % 3, marks=marks)


def filmed(**options):
    return render.animate(
        map(step, range(4)), **{"marks": LOOKS, "scale": 16, "glide": 2} | options
    )


@SHAPES
@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "frames/"])
def test_formats_hold_the_pictures(cells, name, tmp_path):
    animation = filmed(cells=cells, legend=True)
    assert_same(pictures(animation.save(f"{tmp_path}/{name}").path), animation)


@pytest.mark.slow
@SHAPES
def test_a_video_is_close(cells, tmp_path):
    animation = filmed(cells=cells, scale=32)
    saved = animation.save(tmp_path / "a.mp4")
    *_, expected = animation
    last = ffmpeg_pictures(saved.path, (saved.width, saved.height))[-1]
    assert abs(last[: len(expected), : expected.shape[1]] - expected.astype(int)).mean() < 6


@pytest.mark.slow
@SHAPES
@pytest.mark.parametrize("scale", [5, 16])
@given(st.lists(st.integers(0, 4), min_size=2, max_size=4))
def test_a_picture_does_not_depend_on_the_one_before(cells, scale, order):
    options = {"marks": LOOKS, "scale": scale, "cells": cells}
    alone = [next(iter(render.animate([step(n)], **options))) for n in order]
    assert_same(render.animate(map(step, order), **options), alone)


@SHAPES
def test_a_panel_is_drawn_as_it_would_be_alone(cells):
    alone = filmed(cells=cells)
    width, height = alone.size
    both = render.panels([filmed(), alone], labels=["", ""])
    for whole, expected in zip(both, alone, strict=True):
        places = (whole[top : top + height, -width:] for top in range(len(whole) - height + 1))
        assert any(np.array_equal(place, expected) for place in places)


def test_the_legend_shows_each_look():
    def key(look):
        steps = [Frame([[0] * 9], marks={"m": (0, 0)})]
        (picture,) = render.animate(steps, marks={"m": look}, legend=True, scale=50)
        return picture[50:].tobytes()

    looks = ["red", "red star", "red circle", "red arrow", "red line", "blue line", ART]
    assert len(set(map(key, looks))) == len(looks)


@pytest.mark.parametrize("cells", ["square", "hex"])
def test_the_flash_check_sees_them(cells, tmp_path):
    def save(size):
        steps = [Frame(np.zeros((9, 9)), marks={"m": (4, 4) if n % 2 else None}) for n in range(20)]
        looks = {"m": Mark("circle", "white", size)}
        render.animate(steps, marks=looks, cells=cells, scale=50, fps=10).save(tmp_path / "a.gif")

    save(0.5)
    with pytest.warns(render.FlashWarning):
        save(8)


@pytest.mark.filterwarnings("ignore::render.Note")
@SHAPES
@pytest.mark.parametrize("suffix", ["gif", "webp", "html"])
def test_a_size_limit_is_met(cells, suffix, tmp_path):
    animation, path = filmed(cells=cells, scale=64), tmp_path / f"a.{suffix}"
    limit = animation.save(path).bytes * 4 // 5
    assert animation.save(path, max_size=limit).bytes <= limit


def test_a_recorder_takes_another_look_when_it_saves():
    recorder = render.Recorder()
    for n in range(4):
        recorder.add(step(n))
    assert_same(
        recorder.animation(marks=LOOKS, scale=16, glide=2, cells="hex"), filmed(cells="hex")
    )


def test_points_that_change_in_place_are_copied():
    recorder, place = render.Recorder(scale=10), np.zeros((1, 2))
    for _ in range(3):
        recorder.add(Frame([[0] * 3], marks={"m": place}))
        place += (0, 0.5)
    steps = [Frame([[0] * 3], marks={"m": (0, n / 2)}) for n in range(3)]
    assert_same(recorder.animation(), render.animate(steps, scale=10))
