import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import render
from render.solvers import arrays, random_input

# From NumPy's own test vectors (pcg64-testset-1.csv), which hold for every version.
SEED = 0xDEADBEAF
STREAM = [
    0x60D24054E17A0698,
    0xD5E79D89856E4F12,
    0xD254972FE64BD782,
    0xF1E3072A53C72571,
    0xD7C1D7393D4115C9,
    0x77B75928B763E1E2,
    0xEE6DEE05190F7909,
    0x15F7B1C51D7FA319,
    0x27E44105F26AC2D7,
]


def fields(words, bits):
    return [word >> at & ((1 << bits) - 1) for word in words for at in range(0, 64, bits)]


def test_day_11_follows_the_published_stream():
    expected = [value * 10 // 65536 for value in fields(STREAM, 16)]
    assert random_input.day11(5, 7, SEED).ravel().tolist() == expected[:35]


def test_day_20_follows_the_published_stream_but_blinks():
    rule, pixels = random_input.day20(7, 9, SEED)
    bits = fields(STREAM, 1)
    assert rule.tolist() == [1, *bits[1:511], 0]
    assert pixels.cells().ravel().tolist() == bits[512:575]


@given(height=st.integers(1, 40), width=st.integers(1, 70), seed=st.integers(0, 99))
def test_day_20_of_any_shape_is_the_stream_row_by_row(height, width, seed):
    bits = fields(np.random.PCG64(seed).random_raw(60).tolist(), 1)[512:]
    expected = np.reshape(bits[: height * width], (height, width))
    packed = random_input.day20(height, width, seed)[1].rows
    np.testing.assert_array_equal(packed, np.packbits(expected, axis=1, bitorder="little"))


def test_day_20_never_takes_a_byte_for_each_cell():
    tracemalloc.start()
    render.day20(random="4000x4001", frames=1, shrink=16).size  # noqa: B018
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 4001 / 2


def test_day_11_is_the_same_in_pieces_and_on_any_device(engine, monkeypatch):
    values = fields(np.random.PCG64(5).random_raw(380).tolist(), 16)[: 37 * 41]
    whole, like = np.reshape(values, (37, 41)) * 10 // 65536, engine.array([[0]])
    monkeypatch.setattr(random_input, "_CELLS_AT_A_TIME", 128)
    monkeypatch.setattr(random_input, "_CELLS_TO_MOVE", 512)
    made = random_input.day11(37, 41, 5, like)
    assert (type(made), made.device) == (type(like), like.device)
    np.testing.assert_array_equal(arrays.to_host(made), whole)
