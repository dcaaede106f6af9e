"""A difference names its cell even when the canvas grew, and says what would let it pass."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from outside import ROOT
from render.golden.difference import compare
from render.golden.store import read_stored, write_golden
from render.golden.subjects import as_clip
from render.golden.tolerance import Tolerance


def walk(stray=None, **options):
    """An uneven patch that grows over ten steps. From step 6 on, it may have a stray cell."""
    cells = [(at % 7, at * at % 11) for at in range(40)]
    steps = (
        render.Frame({*cells[: 4 * n + 4], *([stray] if stray and n > 5 else [])}, facts={"n": n})
        for n in range(10)
    )
    return render.animate(steps, **options)


def against_golden(folder, old, new, knows_its_cells=True):
    clip = as_clip(old)
    write_golden(
        clip if knows_its_cells else clip._replace(geometry=None, tracks=()), folder / "a.png"
    )
    return str(compare(read_stored(folder / "a.png"), as_clip(new), Tolerance()))


@pytest.mark.slow
@pytest.mark.parametrize("knows_its_cells", [True, False], ids=["new golden", "released golden"])
@pytest.mark.parametrize("look", [{}, {"scale": 42, "cells": "grid", "title": "A walk"}])
@pytest.mark.parametrize("stray", [(7, 3), (-2, 4), (3, -1), (9, 12), (-1, -3)])
def test_a_stray_cell_that_grows_the_canvas(tmp_path, knows_its_cells, look, stray):
    said = against_golden(tmp_path, walk(**look), walk(stray, **look), knows_its_cells)
    values = f"values: step 6, cell {stray}: expected nothing, got '1'\n"
    assert said.startswith(values * knows_its_cells + "size: expected ")
    assert f"4 pictures of 10 changed; the first is step 6, cell {stray}: expected #" in said
    assert "would pass" not in said


def test_a_cell_that_is_gone_with_its_part_of_the_canvas(tmp_path):
    said = against_golden(tmp_path, walk((-3, 20)), walk())
    assert "step 6, cell (-3, 20): expected '1', got nothing" in said


@pytest.mark.parametrize(
    "change", [{"margin": 5}, {"title": "New"}, {"scale": 3}, {"legend": True}]
)
def test_with_no_cell_changed_the_pictures_are_shown_whole(change):
    old, new = render.day20(frames=3), render.day20(frames=3, **change)
    difference = compare(as_clip(old), as_clip(new), Tolerance())
    assert str(difference).endswith(
        "differs\nsize: expected {}x{}, got {}x{}".format(*old.size, *new.size)
    )
    assert difference.most_telling.actual_still.pixels.shape[::-1] == new.size


def test_a_sparse_pattern_at_another_default_scale(cli, tmp_path):
    steps = [{(0, 0), (7, 7), (1, 3)}, {(0, 0), (7, 7)}]
    old, new = render.animate(steps), render.animate([steps[0], steps[1] | {(-2, -3)}])
    assert "1 picture of 2 changed: step 1, cell (-2, -3)" in against_golden(
        tmp_path, old, new, False
    )
    write_golden(as_clip(old), tmp_path / "a.png")
    write_golden(as_clip(new), tmp_path / "b.png")
    assert "1 picture of 2 changed: frame 1 at 0.2 s, cell (-2, -3)" in cli("diff a.png b.png").out


def test_drift_on_a_slow_fade_is_no_dropped_picture():
    old, new = ([np.full((8, 8, 3), first + n, np.uint8) for n in range(4)] for first in (10, 11))
    said = str(compare(as_clip(old), as_clip(new), Tolerance()))
    assert re.fullmatch("pixels: 4 pictures of 4 changed.*max_distance=1 or.*", said)


def test_two_goldens_name_the_cell_and_two_other_files_the_pixel(cli, tmp_path):
    for name, stray in [("a", None), ("b", (-2, 4))]:
        animation = walk(stray, scale=10, no_caption=True)
        write_golden(as_clip(animation), tmp_path / f"{name}.png")
        animation.save(f"{name}.gif")
    assert "frame 6 at 1.2 s, cell (-2, 4)" in cli("diff a.png b.png").out
    assert "frame 6 at 1.2 s, pixel x=40, y=0" in cli("diff a.gif b.gif").out


def test_unrelated_pictures_are_not_lined_up():
    old, new = (np.random.default_rng(n).integers(0, 255, (1, 20 + n, 20)) for n in (0, 1))
    said = compare(as_clip(list(old)), as_clip(list(new)), Tolerance())
    assert str(said) == "size: expected 20x20, got 20x21"


def test_released_goldens_have_no_cells_to_tell_of():
    stored = read_stored(ROOT / "tests/golden/test_frozen_looks/test_life.png")
    assert stored.geometry is None


@given(st.integers(0, 999), st.integers(1, 40), st.integers(0, 2))
def test_the_tolerances_offered_are_the_least_that_pass(seed, drift, already):
    rng = np.random.default_rng(seed)
    old = rng.integers(50, 200, (3, 6, 6, 3))
    new = old + rng.integers(-drift - 3, drift + 3, old.shape) * (rng.random(old.shape) < 0.2)
    clips = as_clip(list(old)), as_clip(list(new))
    said = str(compare(*clips, Tolerance(max_distance=already)))
    distance, pixels = map(int, re.search(r"max_distance=(\d+) or max_pixels=(\d+)", said).groups())
    assert f"the largest colour distance is {abs(old - new).max()}," in said
    for slack, differs in [(0, False), (1, True)]:
        assert bool(compare(*clips, Tolerance(max_distance=distance - slack))) == differs
        assert bool(compare(*clips, Tolerance(pixels - slack, already))) == differs


@pytest.mark.parametrize(
    ("figure", "place"),
    [
        (lambda rows: render.animate([rows], outline=(0, 0, 2, 2)), "cell (1, 1)"),
        (lambda rows: render.animate([rows], camera="fit", title="T"), "cell (1, 1)"),
        (lambda rows: render.animate([rows], cells="text", trail=2), "cell (1, 1)"),
        (lambda rows: render.animate([["\n".join(rows)]], batch=True), "panel '0', cell (1, 1)"),
        (
            lambda rows: render.panels(
                [render.animate(["ab"]), render.panels([render.animate([rows])], labels=["in"])],
                labels=["one", "out"],
            ),
            "panel 'out / in', cell (1, 1)",
        ),
    ],
)
def test_the_panel_the_cell_and_its_value_are_named_in_any_figure(tmp_path, figure, place):
    said = against_golden(tmp_path, figure(["aab", "bab"]), figure(["aab", "bbb"]))
    assert f"{place}: expected 'a', got 'b'" in said


def test_a_text_cell_under_a_history_is_named_by_its_value(tmp_path):
    old, new = (
        render.animate(["abc", last], color_by="age", cells="text") for last in ("bbc", "cbc")
    )
    assert re.search(r"cell \(0, 0\): expected 'b', got 'c'", against_golden(tmp_path, old, new))


@pytest.mark.parametrize("cells", ["square", "hex"])
def test_a_turned_arrow_is_named(tmp_path, cells):
    def policy(way):
        step = render.Frame(
            [[0] * 4] * 3, marks={"policy": {(0, 0): "^", (0, 1): ">", (1, 2): way}}
        )
        return render.animate([step], marks={"policy": "white arrow"}, cells=cells)

    said = against_golden(tmp_path, policy("^"), policy(">"))
    assert re.search(r"cell \(1, 2\): expected .*policy \(\^\).*, got .*policy \(>\)", said)


@pytest.mark.parametrize("axes", [False, True])
def test_y_up_and_labels_reach_the_message(tmp_path, axes):
    look = {"y_up": True, "axes": axes, "labels": {"#": "wall", ".": "floor"}}
    old, new = (render.animate([[first, "#.", ".."]], **look) for first in ("#.", "##"))
    assert "cell (0, 1): expected 'floor', got 'wall'" in against_golden(tmp_path, old, new)
