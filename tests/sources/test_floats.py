import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from outside import library
from viewing import assert_same, ffmpeg_pictures, grey

amounts = st.floats(-100, 100, width=32)


@pytest.mark.slow
@given(st.lists(st.lists(amounts, min_size=3, max_size=3), min_size=1, max_size=6), st.data())
def test_auto_is_the_range_of_the_drawn_steps(rows, data):
    drawn = np.array([*rows[:-1:2], rows[-1]])
    low, high = drawn.min(), drawn.max()
    form = data.draw(
        st.sampled_from(
            [
                lambda row: np.array([row], np.float32),
                lambda row: [row],
                lambda row: {(0, at): value for at, value in enumerate(row)},
            ]
        )
    )
    expected = render.animate(drawn[:, None], range=(low, high if high > low else 999), scale=1)
    assert_same(render.animate(map(form, rows), every=2, range="auto", scale=1), expected)


def test_auto_leaves_gaps_as_background():
    steps = [{(0, 0): 5.0, (0, 2): 7.5}, [[None, 7.5, 5]]]
    animation = render.animate(steps, range="auto", plain=True, scale=1)
    assert_same(animation, map(grey, [[[0, 0, 255]], [[0, 255, 0]]]))


def test_clip():
    step = np.array([[-np.inf, -3, 1.5, np.inf]])
    animation = render.animate([step], range=(0, 1), clip=True, plain=True, scale=1)
    assert_same(animation, [grey([[0, 0, 255, 255]])])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_near_miss_is_named_with_its_remedy(dtype):
    with pytest.raises(render.Error, match=r"step 0: 1\.0000001 is outside .* clip=True"):
        render.animate([np.array([[1.0000001]], dtype)], range=(0, 1))


@pytest.mark.parametrize(
    "make",
    [
        lambda: library("cmap").Colormap("viridis"),
        lambda: library("matplotlib").colormaps["viridis"],
    ],
)
def test_colour_map_objects(make):
    step = [np.linspace(0, 1, 300)[None]]
    named = render.animate(step, range=(0, 1), colors="viridis")
    assert_same(render.animate(step, range=(0, 1), colors=make()), named)


def test_only_video_takes_60_a_second(cli, tmp_path):
    library("imageio_ffmpeg")
    animation = render.day11("0", frames=119, fps=60, scale=16, plain=True)
    saved = animation.save("a.mp4")
    assert (saved.seconds, len(ffmpeg_pictures(saved.path, animation.size))) == (2, 120)
    assert "60 fps for MP4" in cli("day11 --fps 60 -o b.mp4 -o a.webp").refusal
    assert "60 fps for MP4" in cli("day11 --fps 61 -o b.mp4").refusal


@pytest.mark.parametrize("form", [np.asarray, lambda step: library("torch").tensor(step)])
def test_the_ends_of_a_range_as_the_array_rounds_them(form):
    step = form(np.array([[-9, 9]], np.float32).clip(-0.3, 0.3))
    look = {"viewport": (0, 0, 1, 2), "plain": True, "scale": 1}
    assert_same(render.animate([step], range=(-0.3, 0.3), **look), [grey([[0, 255]])])


def test_a_colour_maps_bad_colour_is_the_background():
    colours = library("cmap").Colormap(["black", "white"], bad="red")
    step = np.ma.masked_invalid([[0, np.nan, 1]])
    (picture,) = render.animate([step], range="auto", colors=colours, scale=1)
    assert picture.tolist() == [[[0, 0, 0], [255, 0, 0], [255, 255, 255]]]


def test_integers_index_a_map_of_a_few_colours():
    names = ["black", "red", "blue", "white", "lime"]
    listed = library("matplotlib.colors").ListedColormap(names)
    assert_same(*(render.animate([[[0, 1, 2, 3]]], colors=given) for given in (listed, names)))
