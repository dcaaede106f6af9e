from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from outside import library
from render import Frame
from viewing import assert_same

PAGE, AMBER = (5, 13, 31), (255, 184, 46)  # In the default theme.
HEIGHTS = np.arange(30).reshape(5, 6) / 29
RAMP = {"range": (0, 1), "scale": 4}
places = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 5)), max_size=12)


def naively_marked(picture, cells, style, colour):
    """At a scale of 4. An outline is each pixel that touches one outside the set."""
    picture = picture.astype(int)
    for y, x in np.ndindex(picture.shape[:2]):
        if (y // 4, x // 4) in cells:
            around = product((y - 1, y, y + 1), (x - 1, x, x + 1))
            if style == "tint":
                picture[y, x] = (65 * picture[y, x] + 35 * np.array(colour) + 50) // 100
            elif style == "fill" or any((v // 4, h // 4) not in cells for v, h in around):
                picture[y, x] = colour
    return picture


@pytest.mark.slow
@pytest.mark.parametrize("field", [HEIGHTS, HEIGHTS.round()], ids=["ramp", "two values"])
@given(st.lists(st.tuples(places, places, places), min_size=1, max_size=4))
def test_against_a_naive_drawing(field, history):
    options = RAMP if field is HEIGHTS else {"scale": 4}
    field = field if field is HEIGHTS else field.astype(int)
    (bare,) = render.animate([field], **options)
    styles = {"outline": (0, 0, 255), "fill": (255, 0, 0), "tint": (0, 255, 0)}
    expected = []
    for marked in history:
        picture = bare
        for (style, colour), cells in reversed(list(zip(styles.items(), marked, strict=True))):
            picture = naively_marked(picture, cells, style, colour)
        expected.append(picture)
    steps = [Frame(field, marks=dict(zip(styles, marked, strict=True))) for marked in history]
    marks = {style: style for style in styles}
    assert_same(render.animate(steps, marks=marks, colors=styles, **options), expected)


MASK = np.zeros((5, 6), bool)
MASK[1, 2] = True


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "coords"),
    [
        (lambda: {(1, 2)}, "rc"),
        (lambda: [(1, 2)], "rc"),
        (lambda: (1, 2), "rc"),
        (lambda: {(1, 2): "a value"}, "rc"),
        (lambda: np.argwhere(MASK), "rc"),
        (lambda: 2 + 1j, "rc"),
        (lambda: {2 + 1j}, "xy"),
        (lambda: [(2, 1)], "xy"),
        (lambda: MASK, "xy"),
        (MASK.tolist, "rc"),
        (lambda: library("torch").tensor(MASK), "rc"),
    ],
)
def test_every_form_of_a_mark(make, coords):
    step = Frame(HEIGHTS, origin=(7, -7), marks={"path": make()})
    (bare,) = render.animate([HEIGHTS], **RAMP)
    expected = naively_marked(bare, {(1, 2)}, "fill", (255, 0, 0))
    assert_same(render.animate([step], colors={"path": "red"}, coords=coords, **RAMP), [expected])


def test_a_set_that_changes_in_place_and_is_spoiled_at_the_end():
    def steps():
        path = set()
        for column in range(4):
            path.add((0, column))
            yield Frame(HEIGHTS, marks={"path": path} if column else {})
        path.clear()

    animation = render.animate(steps(), every=2, marks={"path": "red"}, range=(0, 1), scale=1)
    assert [(picture == (255, 0, 0)).all(axis=2).sum() for picture in animation] == [0, 3, 4]


def test_marks_over_colours_outside_the_field_and_in_blocks():
    noise = np.random.default_rng(0).integers(0, 200, (20, 20, 3))
    look = {"marks": {"at": "white"}, "scale": 1}
    (picture,) = render.animate([Frame(noise, marks={"at": (0, 21)})], **look)
    assert np.array_equal(picture[:, :20], noise)
    assert picture[0, 21].tolist() == [255] * 3
    (shrunk,) = render.animate([Frame(noise, marks={"at": (9, 19)})], shrink=4, **look)
    assert np.argwhere(shrunk.min(axis=2) == 255).tolist() == [[2, 4]]


def test_an_outline_frames_a_region_of_a_puzzle():
    look = {"frames": 2, "scale": 4, "margin": 0, "no_caption": True}
    window = set(product(range(3, 6), range(4, 7)))  # The canvas starts at (-2, -2).
    expected = (
        naively_marked(picture, window, "outline", AMBER) for picture in render.day20(**look)
    )
    assert_same(render.day20(outline=(1, 2, 3, 3), **look), expected)


@pytest.mark.parametrize(
    ("marks", "options", "cause"),
    [
        ({"a": 5}, {}, "step 0: the mark 'a': expected a mask, points"),
        ({"a": {("x", 1)}}, {}, "step 0: the mark 'a': expected"),
        ({5: set()}, {}, "step 0: 5 cannot name"),
        ([(0, 0)], {}, "step 0: marks are a dict"),
        (dict.fromkeys(map(str, range(65)), ()), {}, "limit of 64 marks"),
        ({"a": set()}, {"marks": {"b": "tint"}}, "no drawn step has 'b'; they have a"),
        ({"a": set()}, {"marks": {"a": "dotted"}}, "'dotted' is not"),
    ],
)
def test_refusals(marks, options, cause):
    with pytest.raises(render.Error, match=cause):
        render.animate([Frame("#", marks=marks)], **options)


def test_a_fill_leaves_the_letter_of_a_text_cell():
    (bare,) = render.animate(["S"], cells="text", scale=20)
    (marked,) = render.animate([Frame("S", marks={"at": (0, 0)})], cells="text", scale=20)
    assert np.array_equal((marked == PAGE).all(axis=2), (bare != PAGE).any(axis=2))


@pytest.mark.parametrize("past", [{"color_by": "age"}, {"color_by": "reach"}], ids=str)
def test_a_fill_on_a_text_cell_is_the_same_over_a_history(past):
    steps = [Frame("@", marks={"m": (0, 0)})] * 2
    assert_same(*(render.animate(steps, cells="text", **more) for more in ({}, past)))


def test_marks_may_be_none():
    assert_same(render.animate([Frame("#.", marks=None)]), render.animate(["#."]))
