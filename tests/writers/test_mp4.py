import io
import sys
from unittest import mock

import numpy as np
import pytest
from PIL import Image

import render
from outside import library
from viewing import assert_same, ffmpeg_pictures


@pytest.mark.parametrize(
    ("options", "seconds", "zoom"),
    [
        ({"scale": 8}, 2.6, 1),
        ({"scale": 7, "loop": 2, "hold": 0}, 1.6, 2),
        ({"scale": 5, "delay": "333ms", "hold": "1s"}, 2.0, 2),
    ],
)
def test_chromium_plays_sharp_true_colours(visit_chromium, tmp_path, options, seconds, zoom):
    library("imageio_ffmpeg")
    animation = render.day20(frames=3, colors="#301060,#00cc00", no_caption=True, **options)
    animation.save(tmp_path / "a.mp4")
    (tmp_path / "a.html").write_text('<body style="margin:0"><video src="a.mp4" preload="auto">')
    page = visit_chromium(tmp_path / "a.html")
    page.wait_for_function("document.querySelector('video').readyState >= 2")
    video = page.locator("video")
    assert video.evaluate("video => video.duration") == pytest.approx(seconds)
    video.evaluate(
        "video => new Promise(done => { video.onseeked = done; video.currentTime = 0.39 })"
    )
    shown = np.asarray(Image.open(io.BytesIO(video.screenshot())).convert("RGB"), int)
    expected = list(animation)[1].repeat(zoom, 0).repeat(zoom, 1)
    assert shown.shape == expected.shape
    cell = options["scale"] * zoom
    errors = np.abs(shown - expected).max(axis=2)[cell // 2 :: cell, cell // 2 :: cell]
    assert np.median(errors) <= 8  # The colour itself. Untagged, it is off by over 30.
    assert errors.max() <= 20  # With the codec's noise on a lone cell.
    # Green is nearly all luminance, so a resampled or smeared edge would show in it.
    assert np.array_equal(shown[..., 1] > 110, expected[..., 1] > 110)


def test_without_the_extra_one_line_says_how_to_get_it(cli, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    monkeypatch.delitem(sys.modules, "render.writers.mp4", raising=False)
    assert "[video]" in cli("day11 -o a.gif -o a.mp4").refusal
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_plays_are_copied_and_counted(tmp_path):
    library("imageio_ffmpeg")
    animation = render.day11(frames=2, scale=2, no_caption=True, hold=0, loop=2000)
    saved = animation.save(tmp_path / "a.mp4")
    seen = ffmpeg_pictures(saved.path, animation.size)
    assert (saved.seconds, len(seen), saved.bytes) == (600, 6000, saved.path.stat().st_size)
    assert_same(seen[-3:], seen[:3])
    assert np.abs(np.array(seen[-3:], int) - list(animation)).mean() < 8
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]


@pytest.mark.parametrize("failure", [RuntimeError("No ffmpeg exe could be found."), None])
def test_a_missing_ffmpeg_gets_one_line(cli, tmp_path, monkeypatch, failure):
    find = mock.Mock(side_effect=failure, return_value=str(tmp_path / "absent"))
    monkeypatch.setattr(library("imageio_ffmpeg"), "get_ffmpeg_exe", find)
    assert "MP4 needs ffmpeg" in cli("day11 --frames 1 -o a.mp4").refusal
    assert not list(tmp_path.iterdir())
