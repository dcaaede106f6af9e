"""With no options, whatever steps hold is drawn, and values that differ look different."""

import enum
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from outside import library
from render.color.themes import THEMES
from viewing import assert_same, luminance, pictures

RANDOM = np.random.default_rng(0)
PAGE = list(THEMES["abyss"].page)


def drawn(*steps, **options):
    return list(render.animate(steps, **{"scale": 1, "no_caption": True} | options))


def row(step, **options):
    """The colours of a step's first row."""
    return drawn(step, **options)[0][0].tolist()


def apart(one, other):
    return int(np.abs(np.subtract(one, other)).sum())


def contrast(one, other):
    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def test_floats_take_the_range_of_what_is_drawn():
    steps = [RANDOM.random((4, 5)) * 3 + 1, np.full((4, 5), 99.5), RANDOM.random((4, 5)) + 1]
    ends = min(steps[0].min(), steps[2].min()), max(steps[0].max(), steps[2].max())
    assert_same(drawn(*steps, every=2), drawn(*steps, every=2, range=ends))


@pytest.mark.parametrize("theme", ["abyss", "paper"])
def test_both_signs_diverge_from_zero(theme):
    cold, cool, zero, warm, _ = row([[-1.0, -0.5, 0, 0.5, 4]], theme=theme)
    assert zero == list(THEMES[theme].page)
    assert cold[2] > cold[0] and cool[2] > cool[0] and warm[0] > warm[2]
    assert row([[-4, -0.5, 0, 0.5]], theme=theme)[1:] == [cool, zero, warm]


def test_only_a_diverging_map_of_the_users_is_centred():
    step = [[-1.0, 0, 3.5]]
    assert apart(row(step, colors="RdBu")[1], [247, 247, 247]) < 9
    assert row(step, colors="viridis")[0] == [68, 1, 84]


def test_rounding_below_zero_is_not_a_sign():
    assert row([[-1e-9, 0.4, 1]]) == row([[0, 0.4, 1]])


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, np.float32])
@pytest.mark.parametrize("options", [{}, {"shrink": 2}], ids=str)
def test_a_few_whole_floats_look_like_integers(form, options):
    steps = RANDOM.integers(0, 4, (3, 12, 12))
    assert_same(drawn(*map(form, steps.astype(float)), **options), drawn(*steps, **options))


@given(
    steps=st.lists(
        st.lists(st.sampled_from([0, 1, 2, 7, 0.5, 2.25, np.nan]), min_size=4, max_size=4),
        min_size=1,
        max_size=5,
    ),
    form=st.sampled_from([np.array, list, lambda rows: dict(np.ndenumerate(rows))]),
)
def test_the_order_in_which_values_turn_up_changes_no_colour(steps, form):
    grids = [form([values[:2], values[2:]]) for values in steps]
    assert_same(drawn(*grids), drawn(*grids[::-1])[::-1])


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("options", [{}, {"range": (0, 9)}, {"colors": "gray"}], ids=str)
@pytest.mark.parametrize("values", [np.linspace(0, 9, 200), np.arange(4.0)], ids=["many", "few"])
def test_no_data_is_not_on_the_ramp(theme, options, values):
    step = np.ma.array([[np.nan, np.inf, -np.inf, 5, *values]])
    step[0, 3] = np.ma.masked
    colours = row(step, theme=theme, **options)
    assert colours[:4] == [colours[0]] * 4
    assert min(apart(colours[0], other) for other in colours[4:]) > 45


@pytest.mark.parametrize("options", [{}, {"range": (0, 9)}], ids=str)
@pytest.mark.parametrize("value", [4, 4.5])
def test_a_block_leaves_out_what_has_no_data(options, value):
    step = np.array([[np.nan] * 3 + [value] * 3 + [0, 0, 9, 9]] * 2)
    missing, partly, whole, *_ = row(step, shrink=2, **options)
    assert partly == whole != missing != PAGE


def test_any_number_of_integers_is_a_ramp():
    first, last = drawn([[0] * 1000], np.arange(1000)[None])
    assert (first == PAGE).all()
    assert (np.diff(luminance(last[0])) >= 0).all()
    assert len(np.unique(last[0], axis=0)) > 240


@pytest.mark.parametrize("count", [5, 200, 1000, 20_000])
def test_labels(count):
    blank, *colours = row(np.arange(count + 1).reshape(1, -1)[:, :16_000], colors="labels")
    assert blank == PAGE
    assert min(map(apart, colours, colours[1:])) > 100
    assert min(apart(colour, PAGE) for colour in colours) > 100


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(
    "step", [[[0, 1, 50]], [[0, 1, 2, 60]], [[1, 2, 40]], "0.#", " .#o", [[3, 4]]], ids=str
)
def test_a_few_values_are_plainly_different(step, theme):
    colours = {tuple(colour) for colour in row(step, theme=theme)}
    assert len(colours) == len(step[0] if isinstance(step, list) else step)
    assert min(apart(*two) for two in combinations(colours | {THEMES[theme].page}, 2)) > 75


def test_a_zero_among_dots_is_drawn():
    assert_same(drawn("0..", ".0."), drawn("#..", ".#."))


def test_a_dict_with_holes_loses_no_cell():
    zero, hole, one = row({(0, 0): 0, (0, 2): 1})
    assert hole == PAGE
    assert min(apart(zero, hole), apart(zero, one)) > 100
    assert apart(*row({(0, 0): 0.0, (0, 2): 1.5})[:2]) > 100
    assert row({(0, 0): 0, (0, 1): 1}) == row([[0, 1]])


@pytest.mark.parametrize(
    "form", [lambda cells: [cells], lambda c: {(0, n): v for n, v in enumerate(c)}]
)
@pytest.mark.parametrize(
    "cells",
    [
        [(255, 0, 0), (0, 0, 128), (0, 0, 0)],
        [[255, 0, 0], [0, 0, 128], [0, 0, 0]],
        ["red", "#000080", "black"],
        [(1.0, 0.0, 0.0), (0, 0, 0.502), (0, 0, 0)],
    ],
    ids=str,
)
def test_values_that_are_colours(form, cells):
    assert row(form(cells)) == [[255, 0, 0], [0, 0, 128], [0, 0, 0]]


def test_more_than_256_tuples_and_an_array_of_floats():
    steps = RANDOM.integers(0, 256, (3, 12, 12, 3))
    assert_same(drawn(*([list(map(tuple, r)) for r in step.tolist()] for step in steps)), steps)
    assert_same(drawn(*steps / 255), steps)


def test_tuples_too_small_to_be_colours_are_values():
    assert row([[(0, 0, 1), (0, 2, 1), (3, 0, 0)]]) == row("abc")


def test_enums(tmp_path):
    tile = enum.Enum("Tile", {"AIR": 0, "ROCK": 1})
    assert row([[tile.AIR, tile.ROCK]]) == row(".#")
    page = (
        render.animate([[[tile.AIR, tile.ROCK]]]).save(tmp_path / "a.html").path.read_text("utf-8")
    )
    assert '"ROCK"' in page and "Tile" not in page


@pytest.mark.parametrize("form", [list, lambda points: [complex(x, y) for y, x in points]])
def test_a_list_of_points_is_like_a_set(form):
    steps = [[], [(0, 0), (2, -1), (0, 0)], [(1, 3)]]
    assert_same(drawn(*map(form, steps)), drawn(*map(set, steps)))


@pytest.mark.parametrize("form", [np.array, list, tuple])
@pytest.mark.parametrize("options", [{}, {"every": 3, "start": 1}, {"shrink": 2}], ids=str)
def test_rows_stack_downwards(form, options):
    rows = RANDOM.integers(0, 3, (8, 6))
    grids = [rows * (np.arange(8) <= step)[:, None] for step in range(8)]
    assert_same(drawn(*map(form, rows.tolist()), **options), drawn(*grids, **options))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["dok_array", "dok_matrix", "lil_array", "coo_array", "dia_array"])
def test_a_sparse_array_has_its_whole_shape(kind):
    dense = np.pad([[1, 0], [0, 2]], 2)
    assert_same(drawn(getattr(library("scipy.sparse"), kind)(dense)), drawn(dense))


@pytest.mark.parametrize("shape", [(16, 4, 4), (5, 3, 3), (7, 7, 3)])
def test_two_readings_are_refused(shape):
    step = RANDOM.integers(0, 5, shape)
    with pytest.raises(render.Error, match=r"batch=True or channels='last'"):
        drawn(step)
    assert drawn(step, channels="last")[0].shape[:2] == shape[:2]
    assert drawn(step, batch=True)


@pytest.mark.parametrize(
    "step", [RANDOM.random((16, 4, 4)) < 0.5, 2 ** RANDOM.integers(1, 8, (16, 4, 4))]
)
def test_other_small_boards_have_two_readings_too(step):
    for form in (step, step.astype(float)):
        with pytest.raises(render.Error, match=r"^step 0: .*batch=True or channels='last'"):
            drawn(form)


def test_colours_may_start_dark():
    steps = [np.uint8(RANDOM.integers(0, level, (9, 9, 3))) for level in (9, 200)]
    assert_same(drawn(*steps), steps)


def test_blanks_and_a_list_of_colours_leave_colours_as_they_are():
    assert row([["red", ".", "blue"]]) == [[255, 0, 0], PAGE, [0, 0, 255]]
    assert row([[(255, 0, 0), 0]], colors="white,black") == [[255, 0, 0], [255, 255, 255]]
    names = np.array([[f"#{n:06x}" for n in range(400)]])
    assert row(names) == [[0, n >> 8, n & 255] for n in range(400)]


@pytest.mark.parametrize("options", [{}, {"range": (0, 1)}], ids=str)
def test_a_named_number_stays_out_of_a_blocks_mean(options):
    step = np.array(
        [[-99, -99, 0.5, -99, 0.5, 0.5, 1, 1, 0, 0], [-99, 0.5, 0.5, 0.5, 0.5, 0.5, 1, 1, 0, 0]]
    )
    wall, some, none, *_ = row(step, shrink=2, colors={-99: "red"}, **options)
    assert (wall, some) == ([255, 0, 0], none)


def test_a_skipped_fraction_changes_no_colour():
    steps = [[[0, 1, 2, 100]]] * 30
    options = {"length": "1s", "fps": 5, "scale": 1}
    with_fraction = iter([steps[0], [[0, 0.5, 2, 100]], *steps[2:]])
    assert_same(render.animate(with_fraction, **options), render.animate(iter(steps), **options))


def test_a_path_of_complex_numbers_may_start_at_zero():
    assert_same(drawn([0, 1 + 1j, 3 + 2j]), drawn({(0, 0), (1, 1), (2, 3)}))


def test_a_dict_of_colours_may_name_only_some():
    assert row([[0, 1, 2]], colors={2: "red"}) == [*row([[0, 1, 2]])[:2], [255, 0, 0]]
    usual = row("ab")
    assert apart(*row("ab", colors={"b": usual[0]})) > 100
    assert row([[-1, 0.5, 2]], colors={-1: "red"}) == [[255, 0, 0], *row([[0.5, 2]])]


@pytest.mark.parametrize("step", [[[1, 2, 3]], [[5, 40, 700]], "abc", [[0.0, 0.45, 1.0]]], ids=str)
def test_a_qualitative_map_gives_its_own_colours(step):
    tab10 = [
        "1f77b4",
        "ff7f0e",
        "2ca02c",
        "d62728",
        "9467bd",
        "8c564b",
        "e377c2",
        "7f7f7f",
        "bcbd22",
        "17becf",
    ]
    found = {bytes(colour).hex() for colour in row(step, colors="tab10")}
    assert len(found) == 3 and found <= set(tab10)


def test_a_colour_map_does_not_colour_the_page():
    (ours,), (mapped,) = (
        drawn([[0.0, 0.5]], title="T", scale=50, colors=c) for c in (None, "viridis")
    )
    assert np.array_equal(ours[:-50], mapped[:-50])


@pytest.mark.parametrize("theme", THEMES)
def test_a_lone_cell_in_a_block_is_plain_to_see(theme):
    lone, empty, _ = row({(0, 0), (0, 40)}, shrink=16, theme=theme)
    assert contrast(lone, empty) >= 3
    with pytest.warns(render.Note, match="drawn as one"):
        (life,) = render.life("o3000bo!", frames=0, theme=theme, no_caption=True)
    assert contrast(life[2, 2], life[0, 0]) >= 3


def test_a_file_of_floats_with_gaps(cli):
    Path("u.csv").write_text("0.5,nan\n-1.5,2\n")
    assert cli("frames u.csv -o u.png --scale 1").err == ""
    assert_same(pictures(Path("u.png")), drawn([[0.5, np.nan], [-1.5, 2]]))


@pytest.mark.parametrize(
    ("facts", "caption"),
    [
        ({"x": 1 / 3}, "step 1/1  x 0.3333"),
        ({"x": 123456.789012}, "step 1/1  x 123457"),
        ({"x": 0.1 * 3}, "step 1/1  x 0.3"),
        ({"step": 200}, "step 200/200"),
        ({"steps": 17}, "step 1  steps 17"),
        ({"β": "✓"}, "step 1/1  β ✓"),
        ({"x": "章"}, "step 1/1  x U+7AE0"),
    ],
)
def test_facts_in_the_default_caption(facts, caption):
    *_, got = render.animate([render.Frame("#", facts=facts)] * 2)
    *_, expected = render.animate(["#"] * 2, caption=caption)
    assert np.array_equal(got, expected)
