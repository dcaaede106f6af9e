"""Shapes, arrows, text, lines, walls and images, against the geometry that their names promise."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import render
from outside import library
from render import Frame, Mark
from viewing import assert_same, pictures

RED, GREEN, BLUE, GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (100, 100, 100)
FLOOR = np.zeros((4, 5), int)
SYMBOLS = ["circle", "ring", "square", "diamond", "triangle", "star", "cross", "arrow"]


def drawn(where, look, scale=40, **options):
    steps = [Frame(FLOOR, marks={"m": where})]
    options |= {"colors": {0: GREY}, "marks": {"m": look}}
    (picture,) = render.animate(steps, scale=scale, **options)
    return picture


def has(picture, colour=RED):
    return (picture == colour).all(axis=-1)


def offsets(row, column, scale=40):
    """How far each pixel's middle is below, and to the right of, a point. In cells."""
    y, x = (np.mgrid[: 4 * scale, : 5 * scale] + 0.5) / scale - 0.5
    return y - row, x - column


def assert_covers(picture, distance, slack):
    """Red where the distance is negative and bare where it is positive, but for an edge."""
    assert has(picture)[distance < -slack].all()
    assert has(picture, GREY)[distance > slack].all()
    assert has(picture).any()


NORMS = {"circle": np.hypot, "square": np.maximum, "diamond": np.add}


@pytest.mark.parametrize("shape", NORMS)
@given(st.floats(0, 3), st.floats(0, 4), st.floats(0.4, 3))
def test_a_shape_has_its_size_about_its_point(shape, row, column, size):
    picture = drawn((row, column), Mark(shape=shape, color=RED, size=size))
    assert_covers(picture, NORMS[shape](*np.abs(offsets(row, column))) - size / 2, 0.09)


def test_a_ring_is_a_hollow_circle():
    picture, radius = drawn((1, 2), Mark("ring", RED, size=2)), np.hypot(*offsets(1, 2))
    assert has(picture)[abs(radius - 0.8) < 0.1].all()
    assert has(picture, GREY)[abs(radius - 0.8) > 0.3].all()


@pytest.mark.parametrize(("shape", "points"), [("star", 5), ("cross", 4), ("triangle", 3)])
def test_a_shape_has_so_many_points(shape, points):
    picture, turns = drawn((1.5, 2), Mark(shape, RED, size=3)), np.linspace(0, 2 * np.pi, 200)
    around = has(picture)[
        (80 + 52 * np.sin(turns)).astype(int), (100 + 52 * np.cos(turns)).astype(int)
    ]
    assert np.sum(around & ~np.roll(around, 1)) == points


@pytest.mark.parametrize("shape", [*SYMBOLS, "text", "line"])
@pytest.mark.parametrize("colour", ["black", "white", "red", "navy", "grey"])
@pytest.mark.parametrize("scale", [8, 30])
def test_a_shape_shows_on_its_own_colour(shape, colour, scale):
    steps = [Frame([[1]], marks={"m": (0, 0)})]
    (picture,) = render.animate(
        steps, colors={1: colour}, marks={"m": f"{colour} {shape}"}, scale=scale
    )
    assert np.ptp(picture.astype(int), axis=(0, 1)).max() > 70


def test_only_large_cells_have_smooth_edges():
    def shades(scale):
        return len(np.unique(drawn((1, 1), "red circle", scale).reshape(-1, 3), axis=0))

    assert shades(8) == 3 < shades(24)


def test_opacity_mixes_with_what_is_below():
    assert drawn((1, 1), Mark("circle", RED, opacity=0.6))[60, 60].tolist() == [193, 40, 40]


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_shapes_lie_over_fills_in_the_order_given(order):
    looks = {"a": "red circle", "b": "blue circle"}
    step = Frame(FLOOR, marks=dict.fromkeys("abc", (0, 0)))
    looks = {name: looks[name] for name in order} | {"c": "lime fill"}
    (picture,) = render.animate([step], marks=looks, scale=40)
    assert tuple(picture[20, 20]) == (BLUE if order == "ab" else RED)
    assert tuple(picture[1, 1]) == GREEN


MASK = np.zeros((4, 5), bool)
MASK[1, 2] = MASK[3, 0] = True


@pytest.mark.parametrize(
    ("where", "coords"),
    [
        (MASK, "rc"),
        (np.array([(1, 2), (3, 0)]), "rc"),
        (np.array([(1, 2), (3, 0)], np.uint8), "rc"),
        (np.array([(2.0, 1.0), (0.0, 3.0)]), "xy"),
        ([[1, 2], [3, 0]], "rc"),
        ([np.array([1, 2]), np.array([3, 0])], "rc"),
        ({(2, 1), (0, 3)}, "xy"),
        ([2 + 1j, 3j], "rc"),
        (np.array([2 + 1j, 3j]), "rc"),
        (np.where(MASK), "xy"),
        ((np.array([1, 2]), np.array([3, 0])), "rc"),
        ({"ann": (1, 2), "bob": None, "cy": (3, 0)}, "rc"),
        ([None, (1, 2), (np.nan, 0), (3, 0)], "rc"),
        (np.ma.masked_equal([(1, 2), (9, 9), (3, 0)], 9), "rc"),
        (zip((1, 3), (2, 0), strict=True), "rc"),
    ],
)
def test_every_way_to_give_places(where, coords):
    assert np.array_equal(
        drawn(where, "red star", coords=coords), drawn([(1, 2), (3, 0)], "red star")
    )


@pytest.mark.parametrize("shape", ["arrow", "triangle"])
@given(st.floats(0, 2 * np.pi))
def test_it_points_in_its_direction(shape, angle):
    way = np.array([np.sin(angle), np.cos(angle)])
    red = np.argwhere(has(drawn({(1.5, 2): tuple(way)}, Mark(shape, RED, size=3)))) - (79.5, 99.5)
    along, aside = red @ way, red @ (way[1], -way[0])
    assert along.max() > 52
    assert abs(aside[along > 45]).max() < 14  # The tip.
    assert abs(aside.mean()) < 1.5
    assert (along[abs(aside) > 25].mean() > 0) == (shape == "arrow")  # Its widest part.


def over_the_grid(value, blank):
    cells = [[blank] * 5 for _ in range(4)]
    cells[1][2] = value
    return np.array(cells)


@pytest.mark.parametrize(
    ("where", "coords"),
    [
        ({(1, 2): (0, -7), (0, 0): (0, 0)}, "rc"),
        ({(2, 1): (-1, 0)}, "xy"),
        ({(1, 2): -1 + 0j, (0, 0): 0, (3, 3): None}, "rc"),
        ({(1, 2): np.array([0, -0.5])}, "rc"),
        (over_the_grid((0, -1), (0, 0)), "rc"),
        (over_the_grid((-1, 0), (np.nan, np.nan)), "xy"),
        (over_the_grid(-1 + 0j, 0j), "rc"),
        (over_the_grid("<", " "), "rc"),
        (list(over_the_grid((0, -1), (0, 0)).transpose(2, 0, 1)), "rc"),
        ([".....", "..<..", ".....", "....."], "rc"),
    ],
)
def test_every_way_to_give_directions(where, coords):
    assert np.array_equal(
        drawn(where, "red arrow", coords=coords), drawn({(1, 2): "<"}, "red arrow")
    )


def test_text_is_what_a_text_cell_would_say():
    def dots(picture):
        rows, columns = has(picture).nonzero()
        return has(picture)[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]

    (cell,) = render.animate([[[42]]], cells="text", colors={42: RED}, scale=17, theme="ink")
    for where in ({(1, 2): 42}, {(1, 2): "42"}, {(1, 2): 42.0}):
        assert np.array_equal(dots(drawn(where, "red text", 17)), dots(cell))


def test_values_pick_colours():
    where = {(0, 0): 10, (0, 1): 30}
    picked = drawn(where, Mark("circle", {10: RED, 30: BLUE}))
    graded = drawn(where, Mark("circle", "viridis"))
    assert picked[20, [20, 60]].tolist() == [list(RED), list(BLUE)]
    assert graded[20, [20, 60]].tolist() == [[68, 1, 84], [253, 231, 37]]  # The map's ends.


def test_a_second_field_is_translucent():
    field = np.linspace(0, 1, 20).reshape(4, 5)
    picture = drawn(field, Mark(color=["black", "white"], opacity=0.5), 1)
    assert abs(picture[..., 0] - (50 + 127.5 * field)).max() < 2


def from_segments(segments):
    """The distance of each pixel from the nearest, found by trying many points along each."""
    points = np.concatenate([np.linspace(*ends, 150) for ends in segments])
    y, x = offsets(0, 0, 20)
    return np.hypot(y[..., None] - points[:, 0], x[..., None] - points[:, 1]).min(axis=-1)


@pytest.mark.slow
@given(st.lists(st.tuples(st.floats(0, 3), st.floats(0, 4)), min_size=2, max_size=4))
def test_a_line_joins_its_points_in_order(points):
    picture = drawn(points, Mark("line", RED, size=0.5), 20)
    assert_covers(picture, from_segments(pairwise(points)) - 0.25, 0.13)


@pytest.mark.parametrize("kind", [list, set, np.array, lambda pairs: set(map(frozenset, pairs))])
def test_a_wall_lies_between_its_cells(kind):
    picture = drawn(kind([((1, 1), (1, 2)), ((3, 3), (2, 3))]), Mark("wall", RED, size=0.4), 20)
    edges = [[(0.5, 1.5), (1.5, 1.5)], [(2.5, 2.5), (2.5, 3.5)]]
    assert_covers(picture, from_segments(edges) - 0.2, 0.1)


ART = np.random.default_rng(0).integers(0, 256, (8, 8, 4), np.uint8)


@pytest.mark.parametrize("form", [lambda p: p, str, Image.open, lambda p: ART, lambda p: ART / 255])
def test_an_image_is_enlarged_without_blur_and_blended_as_pillow_does(form, tmp_path):
    Image.fromarray(ART).save(path := tmp_path / "red star.png")
    expected = Image.new("RGBA", (200, 160), GREY)
    expected.alpha_composite(Image.open(path).resize((40, 40), Image.Resampling.NEAREST), (80, 40))
    assert abs(drawn((1, 2), form(path)) - np.array(expected, int)[..., :3]).max() <= 1


def plain(colour, side=8):
    return np.full((side, side, 3), colour, np.uint8)


def test_values_pick_images():
    picture = drawn({(0, 0): "a", (0, 1): "b"}, Mark({"a": plain(RED), "b": plain(BLUE, 500)}))
    assert has(picture[:40, :40]).all()
    assert has(picture[:40, 40:80], BLUE).all()


@pytest.mark.parametrize("side", [7, 16, 50])
def test_pixel_art_sets_a_scale_that_it_divides(side):
    for options in ({"cells": {0: plain(RED, side)}}, {"marks": {"m": plain(RED, side)}}):
        assert (
            render.animate([Frame(FLOOR, marks={"m": (0, 0)})], **options).size[0] % (5 * side) == 0
        )


def test_a_value_looks_as_a_mark_there_would():
    (cells,) = render.animate([["@.", ".@"]], cells={"@": "red star"}, scale=30)
    step = Frame(["..", ".."], marks={"m": {(0, 0), (1, 1)}})
    assert_same([cells], render.animate([step], marks={"m": "red star"}, scale=30))


def test_a_printed_level_needs_no_code(cli, tmp_path):
    (tmp_path / "level.txt").write_text("#@ \n\n# @\n")
    Image.fromarray(ART[..., :3]).save(tmp_path / "wall.png")
    assert cli("frames level.txt --cells '@=red circle,#=wall.png' --scale 16 -o a.png").status == 0
    picture, _ = pictures(tmp_path / "a.png")
    assert np.array_equal(picture[:16:2, :16:2], ART[..., :3])
    assert tuple(picture[8, 24]) == RED
    assert "gone.png: No such file" in cli("frames level.txt --cells '#=gone.png'").refusal


@pytest.mark.parametrize(
    ("where", "look", "words"),
    [
        ({(0, 0): "north"}, "arrow", "'north' is no direction"),
        ({(0, 0): 2}, "triangle", "is no direction"),
        (np.full((4, 5), 3), "arrow", "3 is no direction"),
        ({(0, 0): "cat"}, Mark({"dog": plain(RED)}), "'cat' has no image"),
        ({(0, 0): "cat"}, Mark("circle", "magma"), "needs numbers"),
        ([(0, 0)], Mark("circle", {1: RED}), "give a dict or an array"),
        ([((0, 0), (1, 1))], "wall", "not neighbours"),
        ([(0, 0), (0, 1), (0, 2)], "wall", "pairs of neighbouring cells"),
        ([(0, np.inf)], "circle", "limit"),
        ({(0, 0), (0, 1), (1, 1)}, "line", "in order"),
        (np.int64(5), "circle", "expected a mask"),
        (np.ones((4, 5, 3)), "arrow", "not the shape"),
    ],
)
def test_a_bad_mark_is_named_with_its_step(where, look, words):
    steps = [Frame(FLOOR, marks={"m": None}), Frame(FLOOR, marks={"m": where})]
    with pytest.raises(render.Error, match=f"^step 1: the mark 'm': .*{words}.*$"):
        render.animate(steps, marks={"m": look})


@pytest.mark.parametrize(
    ("look", "words"),
    [
        ("gone.png", "No such file"),
        (__file__, "not an image"),
        ("red blob", "nor a shape"),
        (Mark("circle", size=-1), "size"),
        (Mark("circle", opacity=2), "opacity"),
        (np.zeros((4097, 1, 3)), "limit"),
    ],
    ids=range(6),
)
def test_a_bad_look_is_refused_before_any_step(look, words):
    with pytest.raises(render.Error, match=f"'m': .*{words}"):
        render.Recorder(marks={"m": look})


@pytest.mark.parametrize("scale", [24, 200])
def test_translucent_shapes_add_up_where_they_overlap(scale):
    picture = drawn([(2, 2), (2, 3)], Mark("circle", RED, size=3, opacity=0.4), scale)
    assert picture[int(2.5 * scale), 3 * scale].tolist() == [199, 36, 36]


def test_a_large_shape_shows_from_outside_the_viewport():
    assert has(drawn((1, 3), Mark("circle", RED, size=4), viewport=(0, 0, 4, 3))).any()


def test_numbers_and_text_may_share_a_dict():
    where = {(0, 0): np.float32(0.1), (0, 1): 1, (0, 2): "boss"}
    picture = drawn(where, Mark("circle", {0.1: RED, 1: GREEN, "boss": BLUE}))
    assert list(map(tuple, picture[20, 20:120:40])) == [RED, GREEN, BLUE]


@pytest.mark.parametrize(("rows", "shape"), [(["...", ".v.", "A.."], "text"), (["> v"], "arrow")])
def test_the_default_shape_suits_the_whole_run(rows, shape):
    steps = [Frame("...", marks={"m": [row]}) for row in rows]
    assert_same(render.animate(steps), render.animate(steps, marks={"m": shape}))


def test_a_field_of_both_signs_shows_both():
    field = np.linspace(-1, 1, 20).reshape(4, 5)
    picture = drawn(field, "red", 1)
    assert picture[0, 0, 2] > 200 < picture[-1, -1, 0]


@pytest.mark.parametrize(
    "where",
    [
        [(1, 3), (1, 4), None, (1, 0), (1, 1)],
        [((1, 3), (1, 4)), ((1, 0), (1, 1))],
        [(1, 3), (1, 4), (1, 0), (1, 1)],
    ],
    ids=["a gap", "pairs", "a wrapped edge"],
)
def test_a_line_may_be_in_pieces(where):
    picture = drawn(where, Mark("line", RED, size=0.4), 20)
    assert_covers(picture, from_segments([[(1, 3), (1, 4)], [(1, 0), (1, 1)]]) - 0.2, 0.1)


def test_with_no_blanks_shapes_lie_on_the_commonest_plain_value():
    options = {"cells": {"H": "red circle"}, "colors": {"F": BLUE}, "scale": 20}
    (picture,) = render.animate([["HFF", "SFF"]], **options)
    assert tuple(picture[0, 0]) == BLUE


@pytest.mark.slow
def test_points_from_other_libraries():
    for where in (library("torch").tensor([1, 2]), library("pandas").Series([(1, 2)])):
        assert np.array_equal(drawn(where, "red star"), drawn((1, 2), "red star"))


def test_one_number_among_floats_may_have_a_look():
    (picture,) = render.animate(
        [[[0.5, -1, 2.5]]], cells={-1: "red circle"}, colors="viridis", scale=20
    )
    assert picture[10, 10::20].tolist() == [[68, 1, 84], list(RED), [253, 231, 37]]
