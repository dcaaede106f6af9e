"""Users' steps in blocks, against loops over the blocks."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from outside import library
from render.base import limits
from render.base.errors import Note
from render.data import framing
from viewing import assert_same, grey, pictures

GREYS = {"plain": True, "scale": 1}
seeds, sides = st.integers(0, 99), st.integers(2, 5)


def blocks(cells, side, summary):
    rows, columns = (range(0, length, side) for length in cells.shape[:2])
    return np.array([[summary(cells[y : y + side, x : x + side]) for x in columns] for y in rows])


def mean(block):
    return int(Fraction(int(block.sum()), block.size) + Fraction(1, 2))


def density(block):
    return 17 * min(max(mean(15 * block), block.any()), 15 - (not block.all()))


def as_dict(cells):
    return {at: value.item() for at, value in np.ndenumerate(cells)}


def as_set(cells):
    return {at for at, value in np.ndenumerate(cells) if value}


forms = st.sampled_from([np.array, np.ndarray.tolist, as_dict])


@given(seeds, sides, forms | st.just(as_set), st.sampled_from([0.02, 0.5, 0.98]))
def test_a_board_shows_its_density(seed, side, form, share):
    steps = np.random.default_rng(seed).random((3, 11, 13)) < share
    steps[:, 0, 0], steps[:, 1, 0] = True, False
    animation = render.animate(map(form, steps), shrink=side, bounds=(0, 0, 11, 13), **GREYS)
    assert_same(animation, [grey(blocks(step, side, density)) for step in steps])


@given(seeds, sides, forms, st.integers(-7, 7), st.integers(-7, 7))
def test_blocks_start_at_the_viewport_and_count_the_background(seed, side, form, top, left):
    cells = np.random.default_rng(seed).random((9, 9)) < 0.5
    plane = np.ones((40, 40), bool)
    plane[10 + top : 19 + top, 10 + left : 19 + left] = cells
    step = render.Frame(form(cells), origin=(top, left), background=True)
    animation = render.animate([step], shrink=side, viewport=(-3, -2, 11, 12), **GREYS)
    (picture,) = animation
    expected = blocks(plane[7:18, 8:20], side, density)
    assert np.abs(np.asarray(picture)[..., 0] - expected).max() <= 17  # An edge is rounded twice.


@pytest.mark.slow
@given(seeds, sides, forms, st.sampled_from([(0, 1), "auto"]))
def test_floats_show_their_mean(seed, side, form, span):
    cells = np.random.default_rng(seed).random((11, 13))
    (picture,) = render.animate([form(cells)], shrink=side, range=span, **GREYS)
    (expected,) = render.animate([blocks(cells, side, np.mean)], range=span, **GREYS)
    assert np.abs(np.asarray(picture, int) - expected).max() <= 2


@given(forms)
def test_an_even_field_stays_even(form):
    animation = render.animate([form(np.full((7, 7), 0.1))], shrink=3, range="auto", **GREYS)
    assert_same(animation, [grey(np.zeros((3, 3)))])


@given(forms)
def test_integers_show_their_mean(form):
    steps = np.array([[[0, 1, 1, 1, 0, 0]] * 2, [[0, 2, 3, 3, 1, 3]] * 2]) * 5
    expected = [grey([[51, 85, 0]]), grey([[85, 255, 170]])]
    animation = render.animate(map(form, steps), shrink=2, **GREYS)
    assert np.abs(np.array(list(animation), int) - np.array(expected)).max() <= 17


@given(seeds, sides)
def test_colours_show_their_mean(seed, side):
    cells = np.random.default_rng(seed).integers(0, 256, (11, 13, 3), np.uint8)
    expected = blocks(cells, side, lambda block: [mean(block[..., c]) for c in range(3)])
    assert_same(render.animate([cells], shrink=side, scale=1), [expected.astype(np.uint8)])


def test_few_mean_colours_are_a_palette():
    cells, options = np.uint8([[[200, 0, 0], [0, 0, 100]]]), {"cells": "dot", "margin": 1}
    big, small = (render.Frame(c, background="tan") for c in (cells, np.uint8([[[100, 0, 50]]])))
    assert_same(render.animate([big], shrink=2, **options), render.animate([small], **options))


def test_a_transparent_cell_lends_no_colour():
    cells = np.array([[[200, 0, 0, 255], [0, 255, 0, 0]]], np.uint8)
    expected = render.animate([np.array([[[200, 0, 0, 128]]], np.uint8)], scale=1)
    assert_same(render.animate([cells], shrink=2, scale=1), expected)


@given(forms, st.sampled_from([".#@", (0, 1, 2), (9, -4, 700)]))
def test_a_rare_symbol_stays_visible(form, symbols):
    steps = np.zeros((2, 8, 12), int)
    steps[0, :, 3:5], steps[0, 5, 4] = 1, 2
    steps[1], steps[1, 0, 0] = 2, 1
    options = {"colors": dict(zip(symbols, ["black", "blue", "red"], strict=True)), "scale": 1}
    small = np.array([[[1, 1, 0], [1, 2, 0]], [[1, 2, 2], [2, 2, 2]]])
    symbols = np.array(list(symbols))
    animation = render.animate(map(form, symbols[steps]), shrink=4, **options)
    assert_same(animation, render.animate(symbols[small], **options))


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, as_set])
def test_steps_that_outgrow_the_limit_are_all_shrunk(form, monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_SIDE", 20)
    monkeypatch.setattr(framing, "SHRINK_TO", 8)
    steps = [np.eye(side, dtype=bool) for side in (5, 20, 32, 64)]
    with pytest.warns(Note, match="64 rows and 64 columns, so 8x8 cells"):
        animation = render.animate(map(form, steps), **GREYS)
    padded = (np.pad(step, (0, 64 - len(step))) for step in steps)
    assert_same(animation, [grey(blocks(step, 8, density)) for step in padded])


def test_points_far_apart_need_no_canvas():
    with pytest.warns(Note, match="131072x131072"):
        animation = render.animate([{(-5, 0), (10**8, 10**8)}], **GREYS)
    assert np.argwhere(np.asarray(next(iter(animation)))[..., 0]).tolist() == [[0, 0], [763, 762]]


@pytest.mark.slow
def test_a_mapped_board_of_16384_a_side_is_not_copied(tmp_path):
    steps = np.lib.format.open_memmap(tmp_path / "a.npy", "w+", bool, (1, 16_384, 16_384))
    steps[0, 5000, 160] = True
    tracemalloc.start()
    with pytest.warns(Note, match="16x16"):
        (picture,) = render.animate(steps, **GREYS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.argwhere(np.asarray(picture)[..., 0]).tolist() == [[312, 10]]
    assert peak < steps.nbytes / 2


@pytest.mark.parametrize(
    ("steps", "options", "cause"),
    [
        ([{(0, 0), (10**12, 0)}], {"shrink": 2**20}, "step 0: .*past the limit"),
        ([{(0, 0), (10**6, 0)}], {"shrink": 2}, "a greater shrink"),
        ([{(0, 0), (10**6, 0)}], {"shrink": 1}, "past the limit"),
        ([np.broadcast_to(0, (10**6, 10**6))], {}, "1,000,000x1,000,000, past the limit"),
        ([np.eye(2, dtype=int), "ab"], {"shrink": 2}, "cannot be told apart"),
        ([[[1, 2]]], {"shrink": 2, "digits": True}, "needs single cells"),
    ],
)
def test_refusals(steps, options, cause):
    with pytest.raises(render.Error, match=cause):
        render.animate(steps, **options)


def test_a_sparse_array_is_judged_by_its_shape():
    with pytest.raises(render.Error, match="step 0: its shape is 99,999x99,999"):
        render.animate([library("scipy.sparse").coo_array((99_999, 99_999))])


@pytest.mark.parametrize("share", [0.25, 0.75])
@pytest.mark.parametrize(
    "form", [np.asarray, lambda lit: set(map(tuple, np.argwhere(lit).tolist()))]
)
def test_two_named_colours_still_show_density(share, form):
    lit = np.arange(64).reshape(8, 8) * 37 % 64 < 64 * share
    look = {"colors": {"#": "white", ".": "black"}, "bounds": (0, 0, 8, 8), "scale": 1}
    (picture,) = render.animate([form(lit)], shrink=8, **look)
    assert picture[0, 0, 0] == pytest.approx(255 * share, abs=9)


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist])
def test_a_growing_pile_keeps_its_colour(form):
    def steps():
        cave = np.full((16, 16), ".")
        cave[::4, ::2] = "#"
        for row in range(15, 0, -1):
            cave[row, 1::2] = "o"
            yield form(cave)

    colours = {".": "black", "#": "grey", "o": "white"}
    for picture in render.animate(steps(), shrink=4, colors=colours, scale=1):
        assert (picture[-1] == 255).all()


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"range": (0, 3)}, {"range": "auto"}])
def test_a_size_limit_shrinks_as_the_option_would(tmp_path, options):
    steps = np.random.default_rng(0).integers(0, 4, (2, 900, 1200), np.uint8)
    with pytest.warns(render.Note, match="shrink=2"):
        saved = render.animate(steps, **options).save(tmp_path / "a.gif", for_="mastodon")
    assert_same(pictures(saved.path), render.animate(steps, shrink=2, scale=1, **options))
