"""Steps are read as changes. However they change, the pictures are those of whole copies."""

import copy
import tracemalloc
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from outside import library
from viewing import assert_same, grey

SIDE = 9
GREYS = {"colors": {n: (n, n, n) for n in range(256)}, "scale": 1, "bounds": (0, 0, SIDE, SIDE)}
edits = st.tuples(st.integers(0, SIDE - 1), st.integers(0, SIDE - 1), st.sampled_from([0, 7, 255]))


def put(cells, row, column, value):
    if isinstance(cells, list):
        cells[row][column] = value
    elif isinstance(cells, dict) and not value:
        cells.pop((row, column), None)
    else:
        cells[row, column] = value


@pytest.mark.slow
@pytest.mark.parametrize(
    "empty",
    [
        np.zeros((SIDE, SIDE), np.uint8),
        np.zeros((SIDE, SIDE), np.int64).T,
        np.zeros((SIDE, SIDE), object),
        np.zeros((SIDE, SIDE), int).tolist(),
        {},
        defaultdict(int),
    ],
    ids=["bytes", "columns", "objects", "lists", "dict", "defaultdict"],
)
@given(st.lists(st.lists(edits, max_size=4), min_size=1, max_size=8), st.integers(1, 3))
def test_changed_in_place(empty, history, every):
    expected, truth = [], np.zeros((SIDE, SIDE), int)

    def steps():
        cells = copy.deepcopy(empty)
        for step, changes in enumerate(history):
            for change in changes:
                put(cells, *change), put(truth, *change)
            if step % every == 0 or step == len(history) - 1:
                expected.append(grey(truth))
            yield cells
        put(cells, 0, 0, 99)

    assert_same(render.animate(steps(), every=every, **GREYS), expected)


def test_cells_that_stay_cost_no_python_calls():
    class Counted(tuple):
        calls = 0

        def __iter__(self):
            Counted.calls += 1
            return super().__iter__()

    def steps(cells, add):
        for step in range(200):
            add(cells, Counted((step, 0)))
            yield cells

    render.animate(steps(set(), set.add), every=50)
    render.animate(steps({}, lambda cells, at: cells.setdefault(at, "#")), every=50)
    assert 400 <= Counted.calls <= 1600  # Where reading them all would be 40,000.


@pytest.mark.parametrize("name", ["torch", "jax.numpy"])
@pytest.mark.parametrize(
    "form",
    [
        list,
        lambda grid: [list(row) for row in grid],
        lambda grid: {(r, c): grid[r, c] for r in range(2) for c in range(2)},
    ],
)
def test_pieces_of_a_tensor_are_values(name, form):
    grid = library(name).asarray([[0, 9], [9, 0]])
    assert_same(
        render.animate([form(grid)] * 2, scale=1, plain=True), [grey([[0, 255], [255, 0]])] * 2
    )


def test_views_of_a_tensor_that_changes_in_place():
    torch = library("torch")

    def steps(form):
        held = torch.tensor([[0, 0]])
        cells = form(held)
        yield cells
        held[0, 1] = 1
        yield cells

    look = {"scale": 1, "plain": True}
    for form in (lambda held: [list(held[0])], lambda held: {(0, 0): 0, (0, 1): held[0, 1]}):
        assert_same(render.animate(steps(form), **look), map(grey, [[[0, 0]], [[0, 255]]]))
    moving = render.animate(steps(lambda held: {tuple(held[0])}), **look)
    assert_same(moving, map(grey, [[[255, 0]], [[0, 255]]]))


class OnlyArray:
    def __array__(self, dtype=None, copy=None):
        return np.array([[0.0, 1.0]])


@pytest.mark.parametrize(
    "make",
    [
        OnlyArray,
        lambda: library("torch").tensor([[0, 1]]).bfloat16(),
        lambda: library("torch").tensor([[0.0, 1]]).to_sparse(),
        lambda: library("torch").tensor([[0.0, 1]], requires_grad=True),
        lambda: library("jax.numpy").asarray([[0, 1]], "bfloat16"),
    ],
)
def test_unusual_arrays(make):
    assert_same(render.animate([make()], range=(0, 1), plain=True, scale=1), [grey([[0, 255]])])


@pytest.mark.parametrize("form", [list, lambda rows: np.array(rows, object)])
def test_none_is_background_in_a_range(form):
    look = {"range": (0, 1), "colors": "black,white", "scale": 1}
    assert_same(render.animate([form([[1.0, None]])], **look), [grey([[255, 0]])])


@pytest.mark.parametrize("row", [[0, 1, 1.0], [0.0, 1.0, 1], [False, np.float32(1), True]])
def test_equal_numbers_are_one_value_in_any_order(row):
    assert_same(render.animate([[row]], plain=True, scale=1), [grey([[0, 255, 255]])])


@pytest.mark.parametrize("mark", ["\u2b1b\ufe0f", "e\u0301", "\U0001f1eb\U0001f1f7"])
def test_a_cell_is_a_visible_character(mark):
    look = {"colors": {mark: "white", ".": "black"}, "scale": 1}
    assert_same(render.animate([f"{mark}.\n.{mark}"], **look), [grey([[255, 0], [0, 255]])])


def test_a_step_outside_the_bounds_is_refused_before_it_is_copied():
    step = np.broadcast_to(np.uint8(0), (8300, 8300))
    tracemalloc.start()
    with pytest.raises(render.Error, match="outside the bounds"):
        render.animate([step], bounds=(0, 0, 9, 9))
    assert tracemalloc.get_traced_memory()[1] < 10**7
    tracemalloc.stop()


@pytest.mark.parametrize("form", [set, lambda robots: dict.fromkeys(robots, 1)])
def test_keys_that_move_in_place(form):
    class Robot:
        column = 0

        def __iter__(self):
            return iter((0, self.column))

    def steps():
        cells = form([robot := Robot()])
        for robot.column in range(3):
            yield cells

    expected = (grey([row]) for row in 255 * np.eye(3))
    assert_same(render.animate(steps(), plain=True, scale=1), expected)


def test_tensors_inside_a_cell():
    torch = library("torch")
    row = [(torch.tensor(1), "a"), (torch.tensor(1), "a"), (1, "a")]
    assert_same(render.animate([[row]], colors={(1, "a"): "white"}, scale=1), [grey([[255] * 3])])
    with pytest.raises(render.Error, match=r"step 0: .*shape \(1,\)"):
        render.animate([[[torch.tensor([1])] * 3]])
