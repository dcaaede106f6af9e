"""Day 20's default look shows how the pattern grew, and is still true."""

import numpy as np
import pytest

import render
from render.color.themes import DARK_AND_LIGHT, THEMES
from viewing import assert_same, luminance

BARE = {"scale": 1, "no_caption": True, "margin": 0}


@pytest.mark.parametrize("theme", THEMES)
def test_a_cell_has_the_pages_colour_just_when_it_is_dark(theme):
    is_dark_theme = theme in dict(DARK_AND_LIGHT)
    pairs = zip(render.day20(theme=theme, **BARE), render.day20(plain=True, scale=1), strict=True)
    page, means = luminance(THEMES[theme].page), []
    for picture, plain in pairs:
        light, is_lit = luminance(picture), plain[..., 0] > 0
        assert (picture[~is_lit] == THEMES[theme].page).all()
        assert ((light[is_lit] - page) * (1 if is_dark_theme else -1) > 0.04).all()
        means.append(light.mean())
    assert 0.02 < np.abs(np.diff(means)).mean() < 0.1


def test_a_lit_cell_has_the_ring_in_which_the_pattern_came_beside_it():
    plain = np.array(list(render.day20(frames=15, plain=True, scale=1)))[..., 0] > 0
    differs = np.pad(plain != plain[:, :1, :1], [(0, 0), (1, 1), (1, 1)])
    windows = np.lib.stride_tricks.sliding_window_view(differs, (3, 3), axis=(1, 2))
    is_near = windows.any(axis=(3, 4))
    ring = np.where(is_near.any(axis=0), is_near.argmax(axis=0) // 2, -1)[plain[-1]]
    *_, last = render.day20(frames=15, **BARE)
    pairs = set(zip(ring.tolist(), map(tuple, last[plain[-1]].tolist()), strict=True))
    assert len(pairs) == len(set(ring.tolist())) == len({colour for _, colour in pairs}) == 9


def test_skipping_steps_changes_no_ring():
    assert_same(render.day20(every=7, start=1, **BARE), list(render.day20(**BARE))[1::7])


@pytest.mark.parametrize(
    "options", [{"plain": True}, {"colors": "navy,gold"}, {"shrink": 2}, {"background": "calm"}]
)
def test_other_looks_have_no_rings(options):
    assert_same(*(render.day20(frames=5, color_by=by, **options) for by in (None, "value")))
