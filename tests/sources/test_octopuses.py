import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import naive
import render
from puzzles import day11_text
from strategies import grids
from viewing import assert_same, grey


def plain_pictures(grid, steps, scale=1):
    yield grey(np.array(grid) * 20, scale)
    for _ in range(steps):
        grid, _ = naive.octopus_step(grid)
        yield grey([[20 * energy or 255 for energy in row] for row in grid], scale)


@given(grid=grids(9), scale=st.integers(1, 3))
def test_plain_is_the_bare_data(grid, scale):
    animation = render.day11(day11_text(grid), frames=12, plain=True, scale=scale)
    assert_same(animation, plain_pictures(grid, 12, scale))


@given(grid=grids(9), start=st.integers(0, 9), every=st.integers(1, 12))
def test_start_and_every_choose_steps_and_keep_the_last(grid, start, every):
    animation = render.day11(
        day11_text(grid), frames=9, start=start, every=every, plain=True, scale=1
    )
    every_step = list(plain_pictures(grid, 9))
    assert_same(animation, [*every_step[start:-1:every], every_step[-1]])


def test_it_runs_until_all_flash():
    assert len(render.day11("77\n77")) == 4


def test_a_grid_that_never_synchronises_gets_100_steps():
    with pytest.warns(render.Note, match="never synchronises.*period 9"):
        assert len(render.day11("02")) == 101


def test_a_grid_that_synchronises_out_of_reach_gets_100_steps():
    with pytest.warns(render.Note, match="within 5 steps"):
        assert len(render.day11("00", max_steps=5)) == 101


def test_waves_show_a_cascade_spreading():
    animation = render.day11("9880", frames=1, waves=True, plain=True, scale=1)
    rows = [[180, 160, 160, 0], [255, 180, 180, 20], [255, 255, 180, 20], [255, 255, 255, 40]]
    assert_same(animation, (grey([row]) for row in rows))


@given(grid=grids(9))
def test_waves_give_a_picture_each_and_end_on_the_step(grid):
    shown = iter(render.day11(day11_text(grid), frames=5, start=1, waves=True, plain=True, scale=1))
    for settled in list(plain_pictures(grid, 5))[1:]:
        grid, waves = naive.octopus_step(grid)
        for wave in range(1, max(waves.values(), default=1) + 1):
            picture = next(shown)
            white = set(map(tuple, np.argwhere(picture[..., 0] == 255).tolist()))
            assert white == {cell for cell, its_wave in waves.items() if its_wave <= wave}
        assert np.array_equal(picture, settled)
    assert next(shown, None) is None


@given(grid=grids(9, longest_side=3))
def test_a_cycle_loops_without_a_seam(grid):
    loop = list(render.day11(day11_text(grid), loop="cycle", plain=True, scale=1))
    kind, *_, period = naive.octopus_fate(grid, 5000)
    assert len(loop) == (period if kind == "cycle" else 10)
    energies = (loop[-1][..., 0] % 255 // 20).tolist()
    assert_same(list(plain_pictures(energies, len(loop)))[1:], loop)
