import re
from pathlib import Path

import numpy as np
import pytest

import render
from render.draw.arranging import with_options, with_stored_steps
from render.solvers import day20
from render.writers import gif
from viewing import assert_same, pictures

sized_for_our_encoder = pytest.mark.skipif(gif.ENCODER != "C", reason="Pillow's GIFs are larger")


def test_what_fits_is_left_alone(cli):
    assert cli("day20 --frames 5 --max-size 1MB -o a.gif").err == ""
    assert_same(pictures(Path("a.gif")), render.day20(frames=5))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_the_scale_goes_first_and_no_lower_than_it_must(cli, name):
    size = render.day20(frames=20, scale=6).save(name).bytes
    outcome = cli(f"day20 --frames 20 --max-size {size} -o {name}")
    scale = int(re.fullmatch(r"note: .* lowered the scale from 14 to (\d+) .*\n", outcome.err)[1])
    assert Path(name).stat().st_size <= size
    assert_same(pictures(Path(name)), render.day20(frames=20, scale=scale))
    assert render.day20(frames=20, scale=scale + 1).save(name).bytes > size


def test_skipping_keeps_the_blink_and_the_last_step(cli):
    assert "(--every " in cli("day20 --plain --max-size 12kB -o a.gif").err
    kept = pictures(Path("a.gif"))
    assert Path("a.gif").stat().st_size <= 12_000
    assert [picture[0, 0, 0] for picture in kept[:4]] == [0, 255, 0, 255]
    assert_same(kept[-1:], render.day20(start=50, plain=True, scale=1))


@sized_for_our_encoder
def test_steps_go_before_a_small_grid_becomes_illegible(cli):
    assert "(--scale 12) and kept" in cli("day11 --max-size 12kB").err


def named_options(said):
    return " ".join(re.findall(r"--(?:cells|scale|shrink|every) \w+", said.partition("\n")[0]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "limit", "named"),
    [
        ("day11 --frames 30 -o a.gif", "300kB", "--cells spark$"),
        ("day11 --frames 30 -o a.gif", "150kB", r"--cells spark --scale \d+$"),
        ("day11 --frames 30 --cells glow -o a.gif", "200kB", r"^--scale \d+$"),
        (
            "day11 --frames 30 --scale 40 --delay 1s -o a.gif",
            "60kB",
            r"^--cells square --every \d$",
        ),
        (
            "day11 --frames 30 --every 2 --delay 1s -o a.gif",
            "32kB",
            r"^--cells square --scale \d+$",
        ),
        ("life --frames 30 -o a.gif", "12kB", "--cells square"),
        ("day11 --random 490x491 --frames 3 -o a.gif", "200kB", "--shrink 2"),
        ("day11 --random 490x491 --frames 3 -o a.html", "200kB", "--shrink 2"),
        ("day20 --random 700x701 --frames 3 -o a.gif", "200kB", "--shrink 2"),
        ("day20 --random 700x701 --frames 3 --background soft -o a.gif", "200kB", "--shrink 2"),
        ("day20 --random 700x701 --frames 3 --blocks any -o a.gif", "200kB", "--shrink 2"),
        ("day20 --random 700x701 --frames 3 --background calm -o a.html", "300kB", "--shrink"),
        (
            "day20 --random 800x800 --frames 3 --viewport 5,5,699,699 -o a.gif",
            "200kB",
            "--shrink 3",
        ),
        ("day20 --random 700x701 --frames 3 --shrink 1 -o a.gif", "200kB", "^--every 3$"),
        ("day20 --frames 30 --color-by reach -o a.gif", "20kB", "--every"),
        ("life --frames 200 --trail 9 -o a.html", "40kB", "--every"),
    ],
)
def test_the_options_in_the_note_draw_the_same(cli, command, limit, named):
    path = Path(command.split()[-1])
    options = named_options(cli(f"{command} --max-size {limit}").err)
    assert re.search(named if gif.ENCODER == "C" else "--", options)  # The limits are set for ours.
    fitted = path.read_bytes()
    assert cli(f"{command} {options}").status == 0
    assert fitted == path.read_bytes()


@pytest.mark.parametrize("side", [2, 3, 5])
def test_blocks_of_stored_waves_and_finales(side):
    given = {"input": "78878\n89988\n88888", "waves": True, "scale": 3}
    stored = with_stored_steps(render.day11(**given)._figure, detailed=False)
    assert_same(
        render.Animation(with_options(stored, shrink=side)), render.day11(shrink=side, **given)
    )


def test_shrinking_replays_stored_cells(tmp_path, monkeypatch):
    soup = np.random.default_rng(0).random((700, 650)) < 0.4
    runs, states = [], day20.states
    monkeypatch.setattr(day20, "states", lambda *a: runs.append(1) or states(*a))
    with pytest.warns(render.Note, match="shrink=2, scale=1"):
        saved = render.life(soup, frames=3).save(tmp_path / "a.gif", max_size="200kB")
    assert len(runs) == 2
    assert_same(pictures(saved.path), render.life(soup, frames=3, shrink=2, scale=1))


@pytest.mark.slow
@pytest.mark.parametrize("limit", ["60kB", "100kB", "200kB"])
def test_a_limit_does_not_make_a_safe_animation_flash(cli, limit):
    assert cli(f"day11 --max-size {limit} -o a.gif").status == 0
    assert cli("lint a.gif").status == 0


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


@pytest.mark.slow
@pytest.mark.parametrize("past", [{"trail": 2}, {"color_by": "reach"}], ids=str)
def test_a_limit_shrinks_a_history(tmp_path, past):
    soup = np.random.default_rng(0).random((500, 500)) < 0.4
    with pytest.warns(render.Note, match=r"shrink=\d, scale=1") as notes:
        saved = render.life(soup, frames=3, **past).save(tmp_path / "a.gif", max_size="100kB")
    shrink = int(re.search(r"shrink=(\d)", str(notes[0].message))[1])
    assert_same(pictures(saved.path), render.life(soup, frames=3, shrink=shrink, scale=1, **past))


@pytest.mark.slow
def test_a_limit_shrinks_panels(tmp_path):
    boards = np.random.default_rng(0).random((2, 2, 400, 400)) < 0.4
    with pytest.warns(render.Note, match=r"shrink=\d, scale=1") as notes:
        saved = render.animate(boards, batch=True).save(tmp_path / "a.gif", max_size="60kB")
    shrink = int(re.search(r"shrink=(\d)", str(notes[0].message))[1])
    assert_same(pictures(saved.path), render.animate(boards, batch=True, shrink=shrink, scale=1))
