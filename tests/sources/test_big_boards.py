import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import naive
import render
from puzzles import day20_text
from strategies import grids, rules
from viewing import assert_same, grey, pictures

RNG = np.random.default_rng(3)
RULE, IMAGE = [1, *RNG.integers(0, 2, 510).tolist(), 0], RNG.integers(0, 2, (9, 13)).tolist()
ENERGY = RNG.integers(0, 10, (9, 13)).tolist()
PLAIN = {"plain": True, "scale": 1}


def test_every_backend_draws_the_naive_pixels(engine):
    trench = render.day20(engine.array(IMAGE), rule=RULE, frames=3, **PLAIN)
    assert_same(trench, (grey(np.array(cells) * 255) for cells in naive.trench(RULE, IMAGE, 3)))
    energy = ENERGY
    for picture in render.day11(engine.array(ENERGY), start=1, frames=3, **PLAIN):
        energy, _ = naive.octopus_step(energy)
        assert np.array_equal(
            picture, grey([[20 * level or 255 for level in row] for row in energy])
        )


def test_every_backend_crops_and_shrinks_alike(engine):
    look = {"viewport": (1, 2, 7, 10), "shrink": 3, **PLAIN}
    drawn = render.day20(engine.array(IMAGE), rule=RULE, frames=3, **look)
    for picture, plane in zip(drawn, naive.trench(RULE, IMAGE, 3, margin=9), strict=True):
        window = np.array(plane)[13:22, 14:26].tolist()  # Whole blocks.
        assert np.array_equal(picture, grey(17 * np.array(naive.shrunk(window, 3, 1, 15))))

    def cavern(energy):
        return render.day11(energy, waves=True, frames=3, **look)

    # The C core is the reference for the others, and tests/released holds its pictures.
    assert_same(cavern(engine.array(ENERGY)), cavern(ENERGY))


@given(
    rule=rules(),
    image=grids(1),
    corner=st.tuples(*[st.integers(-4, 0)] * 2),
    shrink=st.integers(1, 2),
)
def test_a_viewport_shows_the_density_of_its_cells(rule, image, corner, shrink):
    *_, plane = naive.trench(rule, image, 2, margin=3)
    top, left = (at + 5 for at in corner)
    density = np.array(plane)[top : top + 4, left : left + 4].reshape(
        4 // shrink, shrink, -1, shrink
    )
    look = {"viewport": (*corner, 4, 4), "shrink": shrink, **PLAIN}
    (picture,) = render.day20(day20_text(rule, image), start=2, frames=2, **look)
    assert np.abs(picture[..., 0] - 255 * density.mean(axis=(1, 3))).max() <= 255 / 30


def test_a_big_board_shrinks_by_itself_and_drops_no_cell():
    board = np.zeros((3000, 10), bool)
    board[1501, 4] = True
    with pytest.warns(render.Note, match="3x3 cells are drawn as one"):
        (picture,) = render.day20(board, rule="B/S0", frames=0, plain=True)
    assert (picture.shape, np.argwhere(picture[..., 0]).tolist()) == ((1000, 4, 3), [[500, 1]])


def test_a_negative_viewport_on_the_command_line(cli):
    assert cli("day20 --frames 2 --viewport -2,-1,5,6 --plain --scale 1 -o a.gif").status == 0
    assert_same(
        pictures(Path("a.gif")), (whole[:5, 1:7] for whole in render.day20(frames=2, **PLAIN))
    )


@pytest.mark.parametrize(
    "saved", [np.array(ENERGY), np.asfortranarray(ENERGY, "u1"), np.array(ENERGY, ">i2")]
)
def test_npy_input(cli, saved):
    np.save("grid.npy", saved)
    grid, total = ENERGY, 0
    for _ in range(7):
        grid, waves = naive.octopus_step(grid)
        total += len(waves)
    assert cli("solve day11 --input grid.npy --steps 7").out == f"step 7: {total}\n"


def test_the_count_after_any_step():
    *_, plane = naive.trench(RULE, IMAGE, 6)
    answers = [render.solve("day20", day20_text(RULE, IMAGE), steps=steps) for steps in (6, 65)]
    assert answers == [{"step 6": sum(map(sum, plane))}, {"step 65": "infinite"}]


def test_a_seed_chooses_the_board(cli):
    answers = [cli(f"solve day20 --random 20x30 --seed {seed}").out for seed in (1, 2, 1)]
    assert answers[0] == answers[2] != answers[1]
    assert render.day11(random="20x30", frames=0, **PLAIN).size == (30, 20)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("day20 --random 99999x99999", "past the limit"),
        ("solve day11 --random 99999x99999", "past the limit"),
        ("solve day20 --steps 999999", "past the limit"),
        ("day20 --random 10", "height and a width"),
        ("day20 --seed 1", "without --random"),
        ("day11 --random 3x3 --input big.npy", "cannot be used together"),
        ("day11 --viewport 5,5,9,9", "outside the 10x10 grid"),
        ("day20 --viewport 5000,5000,9,9", "nothing to see"),
        ("day20 --shrink 2 --digits", "single cells"),
        ("day11 --device cuda", "needs a backend by name"),
        ("solve day11 --backend cupy", "[cupy-cuda12] or [cupy-cuda13] extra"),
        ("solve day20 --max-steps 5", "does not apply"),
        ("day11 --input big.npy", "big.npy: the grid must hold only whole numbers from 0 to 9"),
        ("day11 --input cut.npy", "cut.npy: not a whole .npy"),
        ("day11 --input empty.npy", "empty.npy: not a whole .npy"),
        ("day20 --input big.npy", "give its rule"),
    ],
)
def test_refusals(cli, monkeypatch, line, cause):
    monkeypatch.setitem(sys.modules, "cupy", None)
    np.save("big.npy", [[10, 0]])
    Path("cut.npy").write_bytes(Path("big.npy").read_bytes()[:-3])
    Path("empty.npy").touch()
    assert cause in cli(line).refusal


@pytest.mark.slow
def test_backends_lists_each(cli):
    assert [line.split()[0] for line in cli("backends").out.splitlines()] == [
        "numpy",
        "torch",
        "jax",
        "cupy",
    ]


def test_the_main_job_imports_no_other_library(tmp_path):
    code = "import sys, render; render.day20().save('a.gif'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    lazy = "torch jax cupy array_api_compat tqdm imageio cmap fontTools pyte rapidfuzz wcwidth"
    assert not set(lazy.split()) & set(loaded)


def test_the_automatic_shrink_holds_for_every_output(cli):
    line = "day20 --random 2100x30 --frames 0 --plain --max-size 1MB -o a.gif --sheet s.png"
    said = cli(line).out
    assert "a.gif: 20x1400" in said
    assert said == cli(f"{line} --shrink 3").out


def test_an_animation_keeps_the_array_that_it_was_given():
    energy = np.zeros((1, 1), np.uint8)
    animation = render.day11(energy, frames=0, **PLAIN)
    energy += 5
    assert_same(animation, [grey([[0]])])


@pytest.mark.parametrize(
    "line", ["day11 --random 3x3", "day20 --random 3x3", "solve day20 --random 3x3"]
)
def test_running_out_of_memory_is_said_once(cli, monkeypatch, line):
    exhausted = mock.Mock(side_effect=MemoryError)
    monkeypatch.setattr("render.solvers.backends.place", exhausted)
    assert cli(line).refusal == "error: out of memory (MemoryError); try a smaller board\n"


@pytest.mark.parametrize("background", ["true", "calm"])
@given(seed=st.integers(0, 999), side=st.integers(2, 4))
def test_any_cell_that_differs_turns_its_block_over(background, seed, side):
    image = (np.random.default_rng(seed).random((6, 6)) < 0.1).astype(int).tolist()
    look = {"viewport": (-3, -3, 12, 12), "shrink": side, "background": background, **PLAIN}
    drawn = render.day20(image, rule=RULE, frames=2, blocks="any", **look)
    for picture, cells in zip(drawn, naive.trench(RULE, image, 2, margin=1), strict=True):
        ground = cells[0][0]
        differs = (np.array(cells) != ground).reshape(12 // side, side, -1, side).any(axis=(1, 3))
        assert np.array_equal(picture, grey(255 * (differs ^ (ground and background == "true"))))
