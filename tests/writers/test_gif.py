import imageio.v3 as iio
import numpy as np
import pytest

import render
import stb
from outside import INPUTS, needs_inputs
from puzzles import day20_text, random_day20
from render.writers import gif
from viewing import assert_same, delays, ffmpeg_pictures, loop_field, pictures

STILL_LIFE = day20_text([index >> 4 & 1 for index in range(512)], [[1, 0], [1, 1]])


def shades(count):
    """Noise over `count` colours, of which a scattered few cells then change."""
    rng = np.random.default_rng(count)
    first = rng.integers(0, count, (150, 150))
    steps = [first, np.where(rng.random(first.shape) < 0.02, 0, first), first]
    colours = [(level, 255 - level, 9) for level in range(count)]
    return render.animate(steps, colors=colours, scale=1)


JOBS = {
    "day20": lambda: render.day20(frames=6),
    "noise": lambda: render.day20(random_day20(110), frames=3, plain=True, scale=4),
    "day11": lambda: render.day11(frames=12),
    "few changes": lambda: render.day11(frames=3, waves=True, cells="square", scale=9),
    "only the caption changes": lambda: render.day20(STILL_LIFE, frames=3, scale=7),
    "nothing changes": lambda: render.day20(STILL_LIFE, frames=3, plain=True, scale=3),
    "one pixel": lambda: render.day11("5", frames=0, plain=True, scale=1),
    "transparency in a small palette": lambda: shades(4),
    "250 colours": lambda: shades(250),
}


@pytest.fixture(params=["installed", "pillow"])
def either_encoder(request, monkeypatch):
    if request.param == "pillow":
        monkeypatch.setattr(gif, "compress", gif.compress_with_pillow)


@pytest.mark.slow
@pytest.mark.usefixtures("either_encoder")
@pytest.mark.parametrize("job", JOBS)
def test_pillow_and_imageio_see_the_png_sequence(job, tmp_path):
    animation = JOBS[job]()
    expected = pictures(animation.save(tmp_path / "pngs").path)
    path = animation.save(tmp_path / "a.gif").path
    assert_same(animation, expected)
    assert_same(pictures(path), expected)
    assert_same(iio.imiter(path, mode="RGB"), expected)


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
def test_ffmpeg_sees_the_png_sequence(job, tmp_path):
    animation = JOBS[job]()
    seen = ffmpeg_pictures(animation.save(tmp_path / "a.gif").path, animation.size)
    assert_same(seen, pictures(animation.save(tmp_path / "pngs").path))


@pytest.mark.slow
@pytest.mark.usefixtures("either_encoder")
@pytest.mark.parametrize("job", JOBS)
def test_stb_image_plays_every_picture_for_its_time(job, tmp_path):
    animation = JOBS[job]()
    path = animation.save(tmp_path / "a.gif").path
    played = stb.play(path.read_bytes())
    assert_same(played.pictures, animation)
    assert played.delays == delays(path)


@pytest.mark.slow
@needs_inputs
@pytest.mark.parametrize("day", ["day11", "day20"])
def test_real_inputs(day, tmp_path):
    animation = getattr(render, day)(INPUTS / f"real/{day}_pwm.txt", frames=50)
    path = animation.save(tmp_path / "a.gif").path
    assert_same(pictures(path), animation)
    assert_same(stb.play(path.read_bytes()).pictures, animation)


@pytest.mark.parametrize(("loop", "field"), [("forever", 0), (1, None), (2, 1), (65_535, 65_534)])
def test_the_loop_field_counts_repeats(tmp_path, loop, field):
    assert loop_field(render.day11(frames=1, loop=loop).save(tmp_path / "a.gif").path) == field


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [100, 100, 2000]),
        ({"plain": True}, [100, 100, 100]),
        ({"hold": 0, "delay": "1.5s"}, [1500] * 3),
        ({"hold": "50ms"}, [100, 100, 50]),
        ({"delay": "3s"}, [3000] * 3),
        ({"fps": 30, "hold": "0s"}, [30, 40, 30]),
        ({"delay": "25ms", "hold": "1s"}, [30, 20, 1000]),
    ],
)
def test_delays(tmp_path, options, expected):
    saved = render.day11(frames=2, scale=2, **options).save(tmp_path / "a.gif")
    assert delays(saved.path) == expected
    assert saved.seconds == sum(expected) / 1000


@pytest.mark.parametrize("fps", [7, 24, 29.97, 49, 50])
def test_the_total_time_is_true(tmp_path, fps):
    stored = delays(
        render.day11("0", frames=299, plain=True, scale=1, fps=fps).save(tmp_path / "a.gif").path
    )
    assert abs(sum(stored) - 300_000 / fps) <= 5
    assert min(stored) >= 20
