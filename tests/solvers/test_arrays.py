import numpy as np
import pytest
from render.solvers.arrays import checked_cells, is_array, library, to_host
from render.solvers.box import Box

import outside
import render
from foreign_arrays import KINDS
from render.solvers import blocks


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.uint16, np.int32, np.int64])
def test_any_integer_grid_becomes_bytes_on_its_own_device(engine, dtype):
    array = engine.from_numpy(np.array([[0, 1, 1]], dtype))
    cells = checked_cells(array, highest=1)
    assert (library(cells), cells.device) == (library(array), array.device)
    assert to_host(cells).dtype == np.uint8
    assert to_host(cells).tolist() == [[0, 1, 1]]


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ([1, 2], r"not shape \(2,\)"),
        ([[]], r"not shape \(1, 0\)"),
        ([[1j]], "must hold integers"),
        ([[1.5]], "whole numbers from"),
        ([[float("nan")]], "whole numbers from"),
        ([[10]], "from 0 to 9"),
        ([[-1]], "from 0 to 9"),
        ([[256]], "from 0 to 9"),
    ],
)
def test_a_bad_grid_is_refused(engine, grid, words):
    with pytest.raises(ValueError, match=f"^energy .*{words}"):
        checked_cells(engine.from_numpy(np.array(grid)), 9, "energy")


def test_lists_and_array_subclasses_become_plain_arrays():
    for grid in [[1, 2]], np.array([[1, 2]]).view(np.recarray):
        cells = checked_cells(grid, 9)
        assert (type(cells), cells.tolist()) == (np.ndarray, [[1, 2]])


def test_a_block_may_sum_past_32_bits():
    cells = np.broadcast_to(np.uint8(31), (8400, 8400))
    box = Box(0, 0, *cells.shape)
    assert blocks.block_sums(lambda _: cells, box, box, 8400).tolist() == [[31 * 8400**2]]


@pytest.mark.parametrize("kind", KINDS)
def test_any_kind_of_array_comes_to_the_host(kind):
    grid = np.array([[0, 1, 0], [1, 1, 0]], np.int32)
    array = KINDS[kind](grid)
    assert is_array(array)
    host = to_host(array)
    assert (type(host), host.dtype, host.tolist()) == (np.ndarray, np.int32, grid.tolist())
    assert to_host(checked_cells(array, 1)).tolist() == grid.tolist()


@pytest.mark.parametrize("kind", ["only __array__", "only DLPack", "sparse", "torch COO"])
@pytest.mark.parametrize("scene", ["day11", "day20", "life"])
def test_any_kind_of_array_can_be_drawn(scene, kind):
    grid = np.tri(4, dtype=np.int32)
    draw = getattr(render, scene)
    expected, actual = (
        list(draw(source, rule="B3/S23", frames=2) if scene == "day20" else draw(source, frames=2))
        for source in (grid, KINDS[kind](grid))
    )
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("narrow", ["bfloat16", "float8_e5m2"])
def test_floats_that_numpy_lacks_become_float32(narrow):
    torch, jnp = outside.library("torch"), outside.library("jax.numpy")
    values = [[0.5, -3.0]]
    tensor = torch.tensor(values, requires_grad=True).to(getattr(torch, narrow))
    for array in tensor, jnp.asarray(values, narrow), np.asarray(jnp.asarray(values, narrow)):
        assert (to_host(array).dtype, to_host(array).tolist()) == (np.float32, values)


def test_other_numbers_keep_their_values():
    torch, jnp = outside.library("torch"), outside.library("jax.numpy")
    assert to_host(torch.tensor([0.1], dtype=torch.float64)).tolist() == [0.1]
    host = to_host(jnp.asarray([15], "uint4"))
    assert (host.dtype.kind, host.tolist()) == ("i", [15])


class Unreadable:
    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("it was deleted\nand here is a second line")


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (object(), "expected an array, not object"),
        ({1: 2}, "expected an array, not dict"),
        ([[1], [1, 2]], "cannot read this list as an array: .*"),
        (Unreadable(), "cannot read this Unreadable as an array: it was deleted"),
    ],
)
def test_what_cannot_be_read_is_refused_in_one_line(value, words):
    with pytest.raises(ValueError, match=rf"^{words}\Z"):
        to_host(value)
    with pytest.raises(ValueError, match=rf"^energy: {words}\Z"):
        checked_cells(value, 9, "energy")
