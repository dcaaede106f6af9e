import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import naive
import render
from puzzles import day20_text
from strategies import grids, rules
from viewing import assert_same, grey


@given(rule=rules(), image=grids(1), steps=st.integers(0, 4), scale=st.integers(1, 3))
def test_plain_is_the_bare_data(rule, image, steps, scale):
    animation = render.day20(day20_text(rule, image), frames=steps, plain=True, scale=scale)
    expected = naive.trench(rule, image, steps)
    assert_same(animation, (grey(np.array(cells) * 255, scale) for cells in expected))


@given(rule=rules(), image=grids(1), view=st.sampled_from(["true", "calm"]))
def test_the_background_reaches_through_the_margin(rule, image, view):
    look = {"colors": "black,white", "no_caption": True, "scale": 1, "margin": 2}
    animation = render.day20(day20_text(rule, image), frames=3, background=view, **look)
    expected = map(np.array, naive.trench(rule, image, 3, margin=2))
    assert_same(animation, (grey((c ^ c[0, 0] if view == "calm" else c) * 255) for c in expected))


def test_soft_is_calm_on_a_background_that_faintly_blinks():
    calm, soft = (
        np.array(list(render.day20(frames=3, background=view, no_caption=True, scale=1)))
        for view in ("calm", "soft")
    )
    assert np.array_equal((soft != soft[:, :1, :1]).any(3), (calm != calm[:, :1, :1]).any(3))
    corners = [tuple(picture[0, 0]) for picture in soft]
    assert corners[0] == corners[2] != corners[1] == corners[3]


@pytest.mark.parametrize("view", ["soft", "calm"])
def test_the_caption_owns_up_to_the_view(view):
    (shown,) = render.day20(frames=0, caption="Mine", background=view)
    (expected,) = render.day20(frames=0, caption=f"Mine  ({view} view)")
    assert np.array_equal(shown, expected)


def test_an_even_stride_gets_a_note():
    with pytest.warns(render.Note, match="hides the blink"):
        render.day20(every=2)
