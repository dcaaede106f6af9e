import re
from pathlib import Path

import numpy as np
import pytest

import render
from viewing import assert_same, pictures


def test_what_fits_is_left_alone(cli):
    assert cli("day20 --frames 5 --max-size 1MB -o a.gif").err == ""
    assert_same(pictures(Path("a.gif")), render.day20(frames=5))


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_the_scale_goes_first_and_no_lower_than_it_must(cli, name):
    size = render.day20(frames=20, scale=6).save(name).bytes
    outcome = cli(f"day20 --frames 20 --max-size {size} -o {name}")
    scale = int(re.fullmatch(r"note: .* lowered the scale from 14 to (\d+)\n", outcome.err)[1])
    assert Path(name).stat().st_size <= size
    assert_same(pictures(Path(name)), render.day20(frames=20, scale=scale))
    assert render.day20(frames=20, scale=scale + 1).save(name).bytes > size


def test_skipping_keeps_the_blink_and_the_last_step(cli):
    assert "(--every " in cli("day20 --plain --max-size 12kB -o a.gif").err
    kept = pictures(Path("a.gif"))
    assert Path("a.gif").stat().st_size <= 12_000
    assert [picture[0, 0, 0] for picture in kept[:4]] == [0, 255, 0, 255]
    assert_same(kept[-1:], render.day20(start=50, plain=True, scale=1))


def test_steps_go_before_a_small_grid_becomes_illegible(cli):
    assert "from 48 to 12 and kept" in cli("day11 --max-size 40kB").err


def test_an_impossible_limit_names_the_smallest_size(cli, tmp_path):
    assert re.search(
        r"smallest reached is .* 2 pictures and \d+ kB", cli("day20 --max-size 99").refusal
    )
    assert not list(tmp_path.iterdir())


def test_a_picture_limit_costs_no_scale(cli):
    outcome = cli("day11 --frames 600 --scale 3 --plain --for devto")
    assert outcome.err == "note: to meet the limit, kept 301 of 601 pictures (--every 2)\n"


@pytest.mark.filterwarnings("ignore:to meet the limit")
@pytest.mark.parametrize(
    ("site", "cells", "scale", "size"),
    [
        ("mastodon", (10, 10), 96, (960, 960)),
        ("mastodon", (10, 10), 97, (960, 960)),
        ("mastodon", (2, 20), 100, (200, 2000)),
        ("devto", (1, 64), 64, (64, 4096)),
        ("devto", (64, 1), 65, (4096, 64)),
    ],
)
def test_a_limit_on_dimensions(tmp_path, site, cells, scale, size):
    saved = render.animate([np.ones(cells, bool)], scale=scale).save(tmp_path / "a.gif", for_=site)
    assert (saved.height, saved.width) == size
