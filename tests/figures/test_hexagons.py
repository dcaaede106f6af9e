import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from render import Frame
from viewing import assert_same

COLOURS = np.random.default_rng(0).integers(20, 256, (5, 6, 3), np.uint8)
RED = (255, 0, 0)


def middles(shape, scale, top=0):
    """The y and x of each regular hexagon that stands on its point, with odd rows to the right."""
    rows, columns = np.indices(shape)
    return np.dstack([rows * 3**0.5 / 2 + 3**-0.5, columns + 0.5 + (rows + top) % 2 / 2]) * scale


@pytest.mark.parametrize("scale", [6, 15, 30, 45])
@pytest.mark.parametrize("top", [0, 1, -3])
def test_each_pixel_has_the_colour_of_the_nearest_middle(scale, top):
    (picture,) = render.animate([Frame(COLOURS, origin=(top, 0))], cells="hex", scale=scale)
    pixels = np.dstack(np.indices(picture.shape[:2])) + 0.5
    distances = np.linalg.norm(
        pixels[:, :, None] - middles((5, 6), scale, top).reshape(-1, 2), axis=-1
    )
    nearest, second = np.sort(distances)[..., :2].transpose(2, 0, 1)
    is_clear = (second - nearest > 2 + scale / 12) & (nearest < 0.42 * scale)
    expected = COLOURS.reshape(-1, 3)[distances.argmin(axis=-1)]
    assert is_clear.mean() > 0.2
    assert np.array_equal(picture[is_clear], expected[is_clear])


@given(
    st.dictionaries(
        st.tuples(st.integers(-4, 4), st.integers(-4, 4)), st.sampled_from("ab"), min_size=1
    )
)
def test_axial_pairs_cube_triples_and_offset_rows_agree(cells):
    def drawn(convert, **options):
        step = Frame(
            {convert(*at): v for at, v in cells.items()},
            marks={"m": [convert(*at) for at in cells]},
        )
        return render.animate([step], marks={"m": "red line"}, scale=14, **options)

    offset = drawn(lambda q, r: (r, q + (r - r % 2) // 2), cells="hex")
    assert_same(drawn(lambda q, r: (q, r), coords="axial"), offset)
    assert_same(drawn(lambda q, r: (q, r, -q - r), coords="axial", cells="hex"), offset)


def test_a_triple_must_add_up_to_zero():
    with pytest.raises(render.Error, match="add up to 0"):
        render.animate([{(1, 1, 1)}], coords="axial")


def red_middle(picture):
    return np.argwhere((picture == RED).all(axis=-1)).mean(axis=0) + 0.5


@pytest.mark.parametrize("look", ["red circle", "red fill", "red outline"])
@pytest.mark.parametrize("cell", [(1, 1), (2, 3)])
def test_a_mark_is_in_the_middle_of_its_hexagon(look, cell):
    step = Frame(np.zeros((5, 6)), marks={"m": cell})
    (picture,) = render.animate([step], cells="hex", marks={"m": look}, scale=30)
    assert red_middle(picture) == pytest.approx(middles((5, 6), 30)[cell], abs=1.2)


def test_a_wall_and_a_glide_are_half_way_between_two_hexagons():
    pair, floor = [(1, 2), (2, 3)], np.zeros((5, 6))
    steps = [Frame(floor, marks={"m": cell}) for cell in pair]
    _, gliding, _ = render.animate(steps, cells="hex", marks={"m": "red circle"}, scale=30, glide=2)
    (wall,) = render.animate(
        [Frame(floor, marks={"m": [pair]})], cells="hex", marks={"m": "red wall"}, scale=30
    )
    half_way = middles((5, 6), 30)[*np.transpose(pair)].mean(axis=0)
    assert red_middle(gliding) == pytest.approx(half_way, abs=1.2)
    assert red_middle(wall) == pytest.approx(half_way, abs=1.2)


@pytest.mark.parametrize(
    "past", [{"trail": 2}, {"color_by": "age"}, {"color_by": "reach"}], ids=str
)
def test_a_history_has_the_colours_that_it_has_on_squares(past):
    steps = np.random.default_rng(1).random((5, 5, 6)) < 0.3
    y, x = middles((5, 6), 30).astype(int).transpose(2, 0, 1)
    hexagons = render.animate(steps, cells="hex", scale=30, **past)
    assert_same((picture[y, x] for picture in hexagons), render.animate(steps, scale=1, **past))


def test_a_following_camera_keeps_each_row_where_it_belongs():
    grid = np.arange(30 * 6).reshape(30, 6) // 6 % 2
    steps = [Frame(grid, marks={"m": (row, 3)}) for row in range(30)]
    options = {"colors": {0: "navy", 1: "blue"}, "marks": {"m": "red circle"}, "scale": 20}
    followed = render.animate(steps, cells="hex", camera="follow", window=(7, 6), **options)
    across = [red_middle(picture)[1] for picture in followed]
    assert across == pytest.approx([70, 80] * 15, abs=1)


def test_one_cube_point_is_a_mark():
    one, listed = ([Frame({(1, -1)}, marks={"m": at})] for at in ((1, -1, 0), [(1, -1)]))
    assert_same(render.animate(one, coords="axial"), render.animate(listed, coords="axial"))
