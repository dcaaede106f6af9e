from itertools import islice

import numpy as np
import pytest
from hypothesis import strategies as st
from render.solvers.bits import Bits
from render.solvers.box import Box
from render.solvers.puzzle_input import parse_day20

import golly
import naive
from engines import C_CORES
from outside import INPUTS, needs_inputs, program, recorded_answers
from render.solvers import day20, random_input
from strategies import boards, boxes, grids, rules

LIFE = np.array([n.bit_count() == 3 or (n.bit_count() == 4 and n >> 4 & 1) for n in range(512)])
LIFE = LIFE.astype(np.uint8)
GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def rules_for(engine):
    """CUDA compiles each rule, so it gets only a few."""
    compiles = engine.name in ("cuda-on-host", "cupy@cuda")
    any_rule = rules(1 if compiles else 2**32).map(lambda rule: np.array(rule, np.uint8))
    # The C core has a loop of its own for Life, which also runs Life in negative.
    life = st.sampled_from([LIFE, 1 - LIFE[::-1]])
    return any_rule | life if engine.name in C_CORES else any_rule


def on_a_torus(rule, pixels, canvas, steps):
    """A reference for boards too large for the naive one. Nothing may reach the canvas's edge."""
    plane = np.zeros((canvas.height, canvas.width), int)
    plane[Box(0, 0, *pixels.shape).within(canvas)] = pixels
    for _ in range(steps):
        around = (np.roll(plane, (-down, -right), (0, 1)) for down, right in naive.AROUND)
        plane = rule.astype(int)[sum(cells << (8 - place) for place, cells in enumerate(around))]
    return plane


def test_steps_match_the_naive_solver(engine):
    @engine.for_all(rule=rules_for(engine), grid=grids(1))
    def _(rule, grid):
        images = islice(day20.states(rule, engine.array(grid)), 4)
        canvas = Box(0, 0, len(grid), len(grid[0])).grown(4, 4)
        for expected, image in zip(naive.trench(rule, grid, 3, margin=1), images, strict=True):
            assert image.window(canvas).tolist() == expected
            assert image.lit == (None if expected[0][0] else sum(map(sum, expected)))


@pytest.mark.slow
def test_ragged_boards_over_several_passes(engine):
    at = st.lists(st.integers(0, 70), min_size=1, max_size=2).map(sorted)

    @engine.for_all(rule=rules_for(engine), pixels=boards(1, 12, 300), at=at)
    def _(rule, pixels, at):
        images = list(day20.states(rule, engine.from_numpy(pixels), at))
        for step, image in zip(at, images, strict=True):
            reach = Box(0, 0, *pixels.shape).grown(step, step)
            canvas = reach.grown(1, 1)
            expected = on_a_torus(rule, pixels, canvas, step)
            np.testing.assert_array_equal(image.window(canvas), expected)
            assert image.background == expected[0, 0]
            assert image.box.overlap(reach) == image.box
            marks = np.argwhere(expected != image.background) + canvas[:2]
            if marks.size:
                tight = Box(*marks.min(axis=0), *np.ptp(marks, axis=0) + 1)
                assert image.extent() == tight == image.box.overlap(tight)
            else:
                assert image.extent() is None


@pytest.mark.slow
def test_any_window_at_any_shrink(engine):
    shrink = st.sampled_from((1, 2, 3, 8, 13, 70))

    @engine.for_all(rule=rules_for(engine), pixels=boards(1, 90, 90), box=boxes(70), side=shrink)
    def _(rule, pixels, box, side):
        image = next(day20.states(rule, engine.from_numpy(pixels), at=[1]))
        whole = Box(box.top, box.left, *(length + -length % side for length in box[2:]))
        canvas = whole.union(Box(0, 0, *pixels.shape)).grown(2, 2)
        cells = on_a_torus(rule, pixels, canvas, 1)[whole.within(canvas)].tolist()
        window = image.window(box, side)
        assert window.dtype == np.uint8
        assert window.tolist() == (naive.shrunk(cells, side, 1, 15) if side > 1 else cells)


def test_a_packed_board_is_the_same_board(engine):
    @engine.for_all(pixels=boards(1, 12, 90))
    def _(pixels):
        image = next(day20.states(LIFE, engine.bits(Bits.of(pixels))))
        np.testing.assert_array_equal(image.window(Box(0, 0, *pixels.shape)), pixels)
        assert image.lit == pixels.sum()


def test_a_huge_block_shows_a_lone_pixel_or_a_lone_hole(engine):
    pixels = np.ones((300, 600), np.uint8)  # Taller than a byte can count.
    pixels[299, 599] = 0
    start = next(day20.states(LIFE, engine.from_numpy(pixels)))
    assert start.window(Box(0, 0, 300, 900), shrink=300).tolist() == [[15, 14, 0]]
    assert start.window(Box(-(10**6), -(10**6), 1, 1), shrink=10**7).tolist() == [[1]]


def test_the_board_follows_a_glider(engine):
    image = next(day20.states(LIFE, engine.array(GLIDER), at=[400]))
    assert image.extent() == Box(100, 100, 3, 3)
    assert image.window(image.extent()).tolist() == GLIDER
    assert image.board.frame.height * image.board.frame.width <= 128 * 128


def test_the_background_blinks_on_after_all_else_has_died(engine):
    rule = np.ones(512, np.uint8)
    rule[-1] = 0
    steps = [100, 101]
    for step, image in zip(steps, day20.states(rule, engine.array(GLIDER), steps), strict=True):
        assert image.extent() is None
        assert image.window(Box(-1, -1, 1, 4)).tolist() == [[step % 2] * 4]
        assert image.lit == (None if step % 2 else 0)


@pytest.mark.parametrize("at", [[-1], [3, 2]])
def test_steps_cannot_go_back(at):
    with pytest.raises(ValueError, match="must rise"):
        list(day20.states(LIFE, np.array(GLIDER, np.uint8), at))


@pytest.mark.slow
def test_a_blinking_rule_matches_golly(engine, tmp_path):
    rule, pixels = random_input.day20(150, 530, seed=20)
    pattern = golly.write(tmp_path / "in.rle", pixels.cells(), golly.map_rule(rule))
    steps = (49, 50)
    for step, image in zip(steps, day20.states(rule, engine.bits(pixels), steps), strict=True):
        expected = golly.advance(program("bgolly"), pattern, step, tmp_path / "out.rle")
        np.testing.assert_array_equal(golly.as_golly_writes(image), expected)


@needs_inputs
@pytest.mark.parametrize(("path", "part1", "part2"), recorded_answers(20))
def test_recorded_answers(engine, path, part1, part2):
    rule, pixels = parse_day20(path.read_text(), pytest.fail)
    images = day20.states(rule, engine.from_numpy(pixels), day20.PART_STEPS)
    assert [image.lit for image in images] == [int(part1), int(part2)]


@needs_inputs
def test_published_pictures():
    rule, pixels = parse_day20((INPUTS / "examples/day20_example.txt").read_text(), pytest.fail)
    for step, image in zip(range(3), islice(day20.states(rule, pixels), 3), strict=True):
        rows = (INPUTS / f"examples/day20_example_step{step}_15x15.txt").read_text().split()
        expected = [[cell == "#" for cell in row] for row in rows]
        assert image.window(Box(-5, -5, 15, 15)).tolist() == expected
