"""The timing that gridreel chooses is short enough to watch, and safe."""

from pathlib import Path

import numpy as np
import pytest

import render
from render.golden.subjects import as_clip
from viewing import assert_same, delays, pictures

STROBE = [np.full((2, 2), step % 2) for step in range(400)]


def dot(count):
    return [{(0, step % 40), (40, 40)} for step in range(count)]


@pytest.mark.parametrize(("count", "delay"), [(91, 200), (181, 100), (400, 40), (2000, 20)])
def test_many_steps_speed_up_and_none_is_dropped(tmp_path, count, delay):
    saved = render.animate(dot(count), scale=1).save(tmp_path / "a.gif")
    assert delays(saved.path) == [delay] * (count - 1) + [2000]


def test_a_run_of_over_a_minute_gets_a_note(tmp_path):
    with pytest.warns(render.Note, match="plays for 64 s; length='20s'"):
        render.animate(dot(3101), scale=1).save(tmp_path / "a.gif")


@pytest.mark.slow
@pytest.mark.parametrize("limit", [None, "9MB"])
def test_they_speed_up_only_as_far_as_is_safe(cli, limit):
    animation = render.animate(STROBE[:200])
    animation.save("a.gif", max_size=limit), animation.embed("post")
    assert delays(Path("a.gif"))[0] == 170
    assert cli("lint a.gif").status == cli("lint post/post-light.gif").status == 0


def test_a_golden_has_the_timing_that_is_saved():
    stills = as_clip(render.animate(STROBE[:200])).stills()
    assert next(stills).milliseconds == 170


def test_the_users_own_delay_stays_and_is_warned_of(tmp_path):
    with pytest.warns(render.FlashWarning):
        saved = render.animate(STROBE[:30], delay="50ms").save(tmp_path / "a.gif")
    assert delays(saved.path)[0] == 50


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "day11 --cells spark --length 20s --frames 437",
        "day11 --random 2x2 --frames 300 --every 5 --cells square",
        "day11 --random 2x2 --frames 300 --length 2s --cells square",
        "life --rule B2/S --frames 60 --scale 9",
        "life --rule B2/S --frames 200 --length 5s --viewport 0,0,30,30",
    ],
)
def test_a_timing_of_ours_passes_the_flash_check(cli, line):
    outcome = cli(f"{line} -o a.gif")
    assert "seizures" not in outcome.err
    assert cli("lint a.gif").status == 0
    if "--length" in line:
        assert f", {line.split('--length ')[1].split('s')[0]} s" in outcome.out


@pytest.mark.parametrize("options", [{}, {"trail": 2}, {"waves": True}], ids=str)
def test_a_length_keeps_day_11s_opening_and_finale_whole(tmp_path, options):
    options |= {"scale": 5, "no_caption": True}
    whole, animation = list(render.day11(**options)), render.day11(length="6s", **options)
    saved = animation.save(tmp_path / "a.png")
    assert saved.seconds == pytest.approx(6, abs=0.01)
    short = pictures(saved.path)
    opening = next(
        n for n, pair in enumerate(zip(short, whole, strict=False)) if (pair[0] != pair[1]).any()
    )
    ending = len(short) - opening - 9
    assert 5 <= opening < ending
    assert_same(short[-ending:], whole[-ending:])
    for cut in short[opening:-ending]:  # Empty water, but for the dots in one row.
        assert set((cut != cut[0, 0]).any(axis=2).nonzero()[0] // 5) == {4}


def test_the_cut_says_how_long_it_is_in_every_output(cli):
    everything = "--chart total -o a.html --sheet s.png -o a.gif --max-size 150kB"
    assert cli(f"day11 --length 6s {everything}").status == 0
    assert "steps later" in Path("a.html").read_text("utf-8")
