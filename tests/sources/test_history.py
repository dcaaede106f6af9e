"""What the player would say of each cell is checked against a history kept cell by cell."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import render
from naive import octopus_step, trench
from render.color.themes import THEMES
from render.draw.painter import pictures_of
from render.draw.panel import legend_of
from render.options.keywords import CELL_SHAPES
from render.simulations import automaton
from viewing import assert_same, pictures

PASTS = [{"color_by": "reach"}, {"color_by": "age"}, {"trail": 1}, {"trail": 4}, {"trail": 30}]
AGE_AND_TRAIL = {"color_by": "age", "trail": 3}


def meanings(animation):
    """For each picture, what each cell of the view is called."""
    for picture in pictures_of(animation._figure):
        (panel,) = picture.panels
        inner = panel.geometry.window.within(panel.geometry.area)
        stacks = np.dstack(panel.codes)[inner].tolist()
        yield np.array([[panel.describe(stack, in_brief=True) for stack in row] for row in stacks])


def said(meaning):
    found = re.search(
        r"(?<!not )(reached|unchanged|gone|first flashed|flashed)\D*(\d+)-?(\d*)", meaning
    )
    return found and (found[1], range(int(found[2]), int(found[3] or found[2]) + 1))


def naive(values, rest, color_by=None, trail=0):
    """Of one cell with those values so far, 0 being blank: a word and a number, or None."""
    if color_by == "reach":
        steps = [step for step, value in enumerate(values) if value != rest[step]]
        return ("reached", steps[0]) if steps else None
    run = next((n for n, value in enumerate(reversed(values)) if value != values[-1]), len(values))
    if values[-1]:
        return ("unchanged", run - 1) if color_by else None
    return ("gone", run) if run <= trail and run < len(values) else None


def assert_says(animation, expected):
    for step, names in enumerate(meanings(animation)):
        for place, name in np.ndenumerate(names):
            got, wanted = said(name), expected(step, place)
            assert bool(got) == bool(wanted), (step, place, name, wanted)
            assert not got or (got[0] == wanted[0] and wanted[1] in got[1]), (step, place, name)


def wandering(seed, values, count=40):
    draw, grid = np.random.default_rng(seed), np.zeros((4, 5), int)
    grid[0] = draw.integers(values, size=5)
    for _ in range(count):
        yield grid.copy()
        for _ in range(draw.choice([0, 0, 1, 1, 6])):
            grid[draw.integers(4), draw.integers(5)] = draw.integers(values)


@pytest.mark.parametrize("past", [*PASTS, AGE_AND_TRAIL], ids=str)
@pytest.mark.parametrize(("values", "count"), [(2, 40), (4, 40), (2, 100)])
def test_users_steps(past, values, count):
    steps = np.array(list(wandering(values, values, count)))

    def expected(step, place):
        cell = steps[: step + 1, *place].tolist()
        return naive(cell, [cell[0] if values > 2 else 0] * count, **past)

    assert_says(render.animate(steps, **past), expected)


@pytest.mark.parametrize("past", [*PASTS, AGE_AND_TRAIL], ids=str)
@pytest.mark.parametrize("background", ["true", "calm", "soft"])
def test_day20(past, background):
    rule = [1, *np.random.default_rng(1).integers(2, size=510).tolist(), 0]
    image = [[1, 0, 0, 1], [0, 1, 1, 0], [1, 1, 0, 0]]
    given = {"input": image, "rule": rule, "frames": 6}
    steps, rest = np.array(list(trench(rule, image, 6))), np.arange(7) % 2
    if background != "true":
        steps, rest = steps ^ rest[:, None, None], 0 * rest
    animation = render.day20(background=background, **given, **past)
    assert_says(animation, lambda step, at: naive(steps[: step + 1, *at].tolist(), rest, **past))
    # Nothing reaches the view's corner before the last step, so it is like the margin.
    for picture in list(
        render.day20(background=background, plain=False, scale=1, no_caption=True, **given, **past)
    )[:-1]:
        assert np.array_equal(picture[0, 0], picture[2, 2])


@pytest.mark.parametrize("past", PASTS, ids=str)
def test_day11(past):
    grids = [np.random.default_rng(2).integers(10, size=(4, 5)).tolist()]
    for _ in range(25):
        grids.append(octopus_step(grids[-1])[0])
    given, energies = {"input": grids[0], "frames": 25}, np.array(grids)

    def expected(step, place):
        flashes = [n for n in range(1, step + 1) if energies[n, *place] == 0]
        if not flashes or flashes[-1] == step:
            return None
        if past.get("color_by") == "reach":
            return "first flashed", flashes[0]
        ago = step - flashes[-1]
        return ("flashed", ago) if "color_by" in past else ("gone", ago) * (ago <= past["trail"])

    assert_says(render.day11(**given, **past), expected)


def recorded(**options):
    recorder = render.Recorder(**options)
    for step in wandering(0, 3):
        recorder.add(step)
    return recorder.animation()


@pytest.mark.slow
@pytest.mark.parametrize("past", PASTS, ids=str)
@pytest.mark.parametrize(
    ("make", "stride_for_a_second"),
    [
        (lambda **o: render.day11(frames=39, **o), 5),
        (lambda **o: render.day20(frames=39, background="soft", **o), 11),  # Odd, to blink.
        (lambda **o: render.day20(frames=39, shrink=3, **o), 11),
        (lambda **o: render.life(frames=39, viewport="-2,3,14,20", **o), 5),
        (lambda **o: render.animate(wandering(0, 3), **o), 10),
        (recorded, 10),
    ],
    ids=["day11", "day20", "shrunk", "life", "animate", "recorder"],
)
def test_skipping_steps_changes_no_colour(make, stride_for_a_second, past):
    look = {"scale": 1, "no_caption": True, **past}
    whole = list(make(**look))
    assert_same(make(start=5, every=7, **look), [whole[n] for n in (5, 12, 19, 26, 33, 39)])
    assert_same(make(length="1s", **look), [*whole[:-1:stride_for_a_second], whole[-1]])


@pytest.mark.parametrize("past", PASTS, ids=str)
def test_waves_end_as_their_step_does(past):
    *_, last = meanings(render.day11(frames=7, waves=True, **past))
    (whole,) = meanings(render.day11(start=7, frames=7, **past))
    assert np.array_equal(np.char.replace(last, "earlier ", ""), whole)


@pytest.mark.parametrize("past", PASTS, ids=str)
def test_a_viewport_only_crops(past):
    look = {"frames": 9, "scale": 1, "margin": 0, "no_caption": True, **past}
    whole = [picture[7:12, 12:18] for picture in render.day20(**look)]
    assert_same(render.day20(viewport="-2,3,5,6", **look), whole)


@pytest.mark.slow
@pytest.mark.parametrize("past", [*PASTS, AGE_AND_TRAIL], ids=str)
@pytest.mark.parametrize("cells", [shape for shape in CELL_SHAPES if shape != "text"])
def test_every_look_has_room_in_the_palette(tmp_path, past, cells):
    makers = {
        "shrunk": partial(render.day20, background="soft", shrink=2),
        "day20": render.day20,
        "own": partial(render.animate, [np.arange(16).reshape(4, 4)]),
    }
    look, refusals = {"cells": cells, "scale": 12, "frames": 200, "viewport": "0,0,4,4", **past}, []
    for colours in [*({"theme": name} for name in THEMES), {"colors": "plasma"}]:
        for name, make in makers.items():
            try:
                animation = make(**colours, **look)
            except render.Error as error:
                refusals.append((name, colours, str(error)))
    assert refusals == []
    with Image.open(animation.save(tmp_path / "a.png").path) as image:
        assert image.mode == "P" or cells == "hex"  # Its smooth lines need more colours.


def test_a_trail_costs_only_the_cells_that_fade():
    steps = [{(0, 0), (50, 50), (9, 9 + step)} for step in range(20)]
    *_, last = pictures_of(render.animate(steps, trail=3, scale=1)._figure)
    assert [part.box for part in last.parts] == [(9, 24, 1, 5)]


def test_the_key_labels_the_ramp():
    animation = render.animate(["#...", "##..", "###.", "####"], color_by="reach", scale=1)
    panel = animation._figure.leader
    chips, is_ramp, name, *_ = legend_of(panel.layers, panel.look)
    assert (is_ramp, name, [chip.label for chip in chips]) == (True, "step reached", list("0123"))
    *_, (last,) = animation
    assert [list(chip.color) for chip in chips] == last.tolist()
    trail = legend_of(render.life(trail=2)._figure.leader.layers, panel.look)
    assert [chip.label for chip in trail.values] == ["1", "2"]


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "pngs/"])
def test_formats(cli, name):
    assert cli(f"life --frames 9 --color-by age --trail 3 -o {name} -o a.html").err == ""
    assert_same(pictures(Path(name)), render.life(frames=9, **AGE_AND_TRAIL))
    assert "lit, unchanged for 2 steps" in Path("a.html").read_text("utf-8")


def test_the_flash_check_sees_it(cli):
    assert "seizures" in cli("day20 --frames 20 --color-by reach --fps 20 -o a.gif").err


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: render.day11(shrink=2, trail=2), "mean energy"),
        (lambda: render.day11(**AGE_AND_TRAIL), "colours every octopus"),
        (lambda: render.life(color_by="reach", trail=2), "keeps all that has gone"),
        (lambda: render.animate(["#."], color_by="age", colors="#=red,.=tan"), "colour map"),
        (
            lambda: render.animate(
                [np.random.default_rng(0).integers(0, 256, (30, 30, 3), np.uint8)], trail=2
            ),
            "fewer colours",
        ),
    ],
)
def test_what_cannot_apply_is_refused(make, reason):
    with pytest.raises(render.Error, match=reason):
        make()


@pytest.mark.parametrize(
    ("steps", "options"),
    [
        (np.eye(3)[:, None], {"range": (-1, 1)}),
        (np.eye(3, dtype=np.uint8)[:, None, :, None] * np.uint8([255, 99, 0]), {}),
    ],
    ids=["a range through zero", "colours on black"],
)
def test_a_trail_lies_on_whatever_colour_zero_has(steps, options):
    _, (picture,), _ = render.animate(steps, trail=2, scale=1, **options)
    gone, here, empty = picture.astype(int)
    assert (np.abs(gone - (0.55 * here + 0.45 * empty)) <= 1).all()


def test_a_trail_leaves_the_legend_of_several_values_as_it_is():
    with_trail, without = (render.animate([[[0, 3, 1]]], legend=True, trail=n) for n in (2, None))
    assert_same(with_trail, without)


@pytest.mark.parametrize("view", [{}, {"shrink": 3}, {"y_up": True}, {"viewport": (9, 9, 200, 99)}])
@pytest.mark.parametrize(
    "past", [{"trail": 5}, {"color_by": "age", "trail": 3}, {"color_by": "reach"}]
)
def test_a_sparse_history_is_that_of_reading_every_cell_of_every_step(monkeypatch, past, view):
    def drawn(every):
        two_gliders = "3o$o$bo2$5bo$6bo$4b3o!"
        fixed = {"viewport": (-90, -90, 190, 190), "scale": 1, "no_caption": True}
        return list(render.life(two_gliders, frames=300, every=every, **fixed | view | past))

    monkeypatch.setattr(automaton, "_CELLS_WORTH_AN_ISLAND", 10**9)
    expected = drawn(1)[::20]
    monkeypatch.setattr(automaton, "_CELLS_WORTH_AN_ISLAND", 1)
    assert_same(drawn(20), expected)
