"""APNG, WebP and GIF hold the same pixels, timing and plays."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
import stb
from browser import decoded
from puzzles import day11_text
from strategies import grids
from viewing import assert_same, delays, ffmpeg_pictures, loop_field, pictures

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


def restless(colors, **look):
    """Noise in which a few cells change at each step, and then smooth waves in which all do."""
    random, (y, x) = np.random.default_rng(colors), np.mgrid[:41, :53]
    steps = [(y * 53 + x) * 7 % colors]
    for _ in range(3):
        fresh = random.integers(0, colors, y.shape)
        steps.append(np.where(random.random(y.shape) < 0.1, fresh, steps[-1]))
    steps += [((np.sin(np.hypot(y, x) / 9 + n) + 1) / 2 * (colors - 1)).astype(int) for n in (0, 1)]
    palette = np.stack([np.arange(colors) % 256, np.arange(colors) // 256, np.full(colors, 99)], 1)
    return render.animate(palette[np.array(steps)], fps=5, **look)


@pytest.mark.parametrize("colors", [4, 16, 17, 65, 250, 254, 255, 256, 600])
@pytest.mark.parametrize("look", [{"scale": 1}, {"scale": 3, "caption": "{step}"}], ids=str)
def test_unchanged_cells_show_through_in_every_decoder(tmp_path, colors, look):
    animation = restless(colors, **look)
    for suffix in ["apng", "webp", *["gif"] * (colors <= 250)]:
        path = animation.save(tmp_path / f"a.{suffix}").path
        assert_same(pictures(path), animation)
        assert_same(render.animate(path, scale=1, channels="last"), animation)
        if suffix != "webp":
            assert_same(ffmpeg_pictures(path, animation.size)[: len(animation)], animation)
        if suffix == "gif":
            assert_same(stb.play(path.read_bytes())[0], animation)


@pytest.mark.parametrize("suffix", TYPES)
def test_chromium_shows_unchanged_cells_through(visit_chromium, tmp_path, suffix):
    animation = restless(250, scale=2)
    path = animation.save(tmp_path / f"a.{suffix}").path
    shown, *_ = decoded(visit_chromium(), path, TYPES[suffix])
    assert_same((picture[..., :3] for picture in shown), animation)
    assert all(picture[..., 3].min() == 255 for picture in shown)


@pytest.mark.parametrize("suffix", TYPES)
def test_a_few_changes_in_noise_take_few_bytes(tmp_path, suffix):
    random = np.random.default_rng(0)
    steps = [random.random((99, 99))]
    for _ in range(9):
        steps.append(np.where(random.random((99, 99)) < 0.05, random.random((99, 99)), steps[-1]))
    one, ten = (
        render.animate(some, scale=1, fps=5).save(tmp_path / f"a.{suffix}").bytes
        for some in (steps[:1], steps)
    )
    assert ten < 3 * one


@pytest.mark.parametrize("symbols", ["o", "ox", "abcde"])
def test_ffmpeg_reads_an_apng_whose_pixels_share_bytes(tmp_path, symbols):
    animation = render.animate([("." * n + symbols).ljust(9, ".") for n in range(4)], scale=3)
    path = animation.save(tmp_path / "a.png").path
    assert_same(ffmpeg_pictures(path, animation.size)[:4], animation)
