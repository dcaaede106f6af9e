"""APNG, WebP and GIF hold the same pixels, timing and plays."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from browser import decoded
from puzzles import day11_text
from strategies import grids
from viewing import assert_same, delays, loop_field, pictures

TYPES = {"gif": "image/gif", "apng": "image/png", "webp": "image/webp"}


@pytest.mark.slow
@given(
    grid=grids(9),
    scale=st.integers(3, 8),
    cells=st.sampled_from(["square", "dot"]),
    caption=st.sampled_from(["", "still", "{wave}", "a\n{step}"]),
)
@pytest.mark.parametrize("suffix", TYPES)
def test_any_changed_rectangle_lands_in_place(
    tmp_path_factory, suffix, grid, scale, cells, caption
):
    look = {"scale": scale, "cells": cells, "caption": caption, "margin": 1, "delay": "170ms"}
    animation = render.day11(day11_text(grid), frames=3, waves=True, **look)
    path = animation.save(tmp_path_factory.getbasetemp() / f"any.{suffix}").path
    assert_same(pictures(path), animation)


@pytest.mark.parametrize("suffix", ["png", "webp"])
@pytest.mark.parametrize(("loop", "field"), [("forever", 0), (1, 1), (3, 3)])
def test_timing_is_the_gifs(tmp_path, suffix, loop, field):
    animation = render.day11(frames=3, scale=2, fps=30, hold="100s", loop=loop)
    path = animation.save(tmp_path / f"a.{suffix}").path
    assert (delays(path), loop_field(path)) == ([30, 40, 30, 100_000], field)


@pytest.mark.parametrize("suffix", TYPES)
@pytest.mark.parametrize(
    ("day", "loop", "repeats"), [("day20", 3, 2), ("day11", "forever", math.inf)]
)
def test_chromium_agrees(visit_chromium, tmp_path, suffix, day, loop, repeats):
    animation = getattr(render, day)(start=47, frames=50, delay="250ms", loop=loop)
    shown, *timing = decoded(
        visit_chromium(), animation.save(tmp_path / f"a.{suffix}").path, TYPES[suffix]
    )
    assert_same((picture[..., :3] for picture in shown), animation)
    assert timing == [[250, 250, 250, 2000], repeats]
