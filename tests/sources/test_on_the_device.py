"""Steps of other libraries give NumPy's pixels, and little of them crosses to the host."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import engines
import render
from outside import library
from render.solvers import arrays, devices
from viewing import assert_same

pytestmark = pytest.mark.slow

RANDOM = np.random.default_rng(1)
CORNER = {"viewport": (2, 3, 8, 8), "scale": 1}


@pytest.fixture(params=engines.LIBRARIES)
def place(request, monkeypatch):
    monkeypatch.setattr(devices, "is_in_host_memory", lambda _: False)
    return engines.set_up(request.param, monkeypatch).from_numpy


@pytest.fixture
def crossings(monkeypatch):
    """The bytes of each transfer, which is also a wait."""
    sizes, fetch = [], arrays._fetched

    def counted(array):
        host = fetch(array)
        if not isinstance(array, np.ndarray):
            sizes.append(host.nbytes)
        return host

    monkeypatch.setattr(arrays, "_fetched", counted)
    return sizes


def floats(*shape):
    return RANDOM.random((4, 21, 22, *shape), np.float32)


def among(values, dtype, *shape):
    return RANDOM.choice(np.array(values, dtype), (4, 21, 22, *shape))


KINDS = {
    "bool": (floats() < 0.3, {}),
    "bytes": (among([0, 3, 255], np.uint8), {}),
    "256 values": (among(range(-128, 128), np.int8), {"colors": "viridis", "viewport": None}),
    "symbols": (among([-9, 1, 900], np.int32), {"colors": {-9: "red", 1: "tan", 900: "blue"}}),
    "floats": (floats(), {"range": (0.1, 0.7), "clip": True}),
    "integers in a range": (among(range(-50, 900), np.int16), {"range": (-50, 1000)}),
    "auto": (np.round(floats() * 64), {"range": "auto"}),
    "floats with no range": (np.round(floats() * 64) / 4, {}),
    "whole floats": (among([0, 1, 5], np.float32), {}),
    "no data": (among([0, 0.5, np.nan, np.inf], np.float32), {}),
    "no data in a range": (among([0, 0.5, np.nan], np.float32), {"range": (0, 1)}),
    "many integers": (among(range(0, 4000, 4), np.int32), {}),
    "labels": (among(range(900), np.int32), {"colors": "labels"}),
    "RGB floats with no range": (floats(3), {}),
    "RGBA": (among(range(256), np.uint8, 4), {}),
    "RGB floats": (floats(3).transpose(0, 3, 1, 2), {"range": (0, 1), "channels": "first"}),
}


@pytest.mark.parametrize("framing", [{"viewport": (-1, 3, 8, 9)}, {"shrink": 4}], ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_the_pixels_are_numpys(place, kind, framing):
    steps, options = KINDS[kind]
    options = {"every": 2, "scale": 1, **framing, **options}
    assert_same(render.animate(map(place, steps), **options), render.animate(steps, **options))


@pytest.mark.parametrize(
    "span", [(0.1, 0.7), (-1, 1), (1e6, 1e6 + 3), (1e6, 1e6 + 90), (-3e38, 3e38), (0, 1e-30)]
)
def test_levels_agree_on_both_sides_of_every_threshold(place, span):
    edges = np.linspace(*span, 2 * 249 + 1, dtype=np.float32)
    step = np.stack([np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf)])
    step[:, 0] = -np.inf, np.inf, 0
    step[np.abs(step) < np.finfo(np.float32).tiny] = 0  # JAX has no smaller floats.
    options = {"range": span, "clip": True, "plain": True, "scale": 1}
    assert_same(render.animate([place(step)], **options), render.animate([step], **options))


@pytest.mark.parametrize(
    ("values", "options"),
    [([False, True], {}), (np.int32([0, 2, 7]), {}), (np.float32([0, 0.3]), {"range": (0, 1)})],
)
def test_a_byte_a_cell_and_three_waits_a_picture(place, crossings, values, options):
    boards = (place(RANDOM.choice(values, (32, 32))) for _ in range(1001))
    assert len(render.animate(boards, every=100, **CORNER, **options)) == 11
    assert len(crossings) <= 3 * 11
    assert 11 * 64 <= sum(crossings) <= 11 * (64 + 8 + 8 * 8)  # Cells, extremes and counts.


def test_a_shrunk_recording_brings_a_byte_a_block(place, crossings):
    recorder = render.Recorder(every=2, shrink=8)
    for _ in range(5):
        recorder.add(place(RANDOM.random((64, 64)) < 0.5))
    assert len(recorder.animation()) == 3
    assert 3 * 64 <= sum(crossings) <= 3 * (64 + 4)


@pytest.mark.parametrize(
    ("odd", "options", "cause"),
    [
        (np.float32(0.10000001), {"range": (0, 0.1)}, "0.10000001 is outside"),
        (np.int32(7), {"range": (0, 5)}, "7 is outside"),
    ],
)
def test_a_fault_outside_the_viewport_names_its_step(place, odd, options, cause):
    steps = np.zeros((9, 12, 12), odd.dtype)
    steps[[3, 5], 11, 0] = odd
    with pytest.raises(render.Error, match=f"^step 3: {cause}"):
        render.animate(map(place, steps), every=3, **CORNER, **options)


def test_a_skipped_step_is_not_read(place, crossings):
    steps = (place(np.float32([[value]])) for value in (0, 2, 2, 1))
    assert len(render.animate(steps, every=7, range=(0, 1))) == 2
    assert len(crossings) == 2 * 2


def test_a_tensor_may_be_spoiled_after_it_is_yielded():
    def run(board):
        for value in (1, 9, 2, 3, 4):
            board[:, value] = value
            yield board
            board[:] = 77 * (value == 4)

    animation = render.animate(run(library("torch").zeros(12, 12).int()), every=3, **CORNER)
    assert_same(animation, render.animate(run(np.zeros((12, 12), int)), every=3, **CORNER))


def test_a_tensor_of_bfloat16_with_a_gradient():
    step = library("torch").rand(12, 12).bfloat16().requires_grad_()
    expected = render.animate([step.detach().float().numpy()], range=(0, 1), **CORNER)
    assert_same(render.animate([step], range=(0, 1), **CORNER), expected)


@pytest.mark.parametrize("framing", [{}, {"shrink": 2}], ids=str)
@pytest.mark.parametrize("kind", ["bfloat16", "float16", "float32"])
@pytest.mark.parametrize("span", [(-0.1, 0.1), (0, 0.3), (20.3, 20.9), (273.15, 373.15)])
def test_a_narrow_float_that_was_clamped_to_the_range_is_inside(kind, span, framing):
    torch = library("torch")
    step = (
        torch.linspace(span[0] - 9, span[1] + 9, 64)
        .reshape(8, 8)
        .to(getattr(torch, kind))
        .clamp(*span)
    )
    options = {"range": span, "scale": 1, **framing}
    expected = render.animate([step.float().numpy()], clip=True, **options)
    assert_same(render.animate([step], **options), expected)


@pytest.mark.filterwarnings("ignore:Sparse CSR")
@pytest.mark.parametrize(
    "convert",
    [
        lambda tensor: tensor.requires_grad_(),
        lambda tensor: tensor.bfloat16(),
        lambda tensor: tensor.to_sparse_csr(),
        lambda tensor: list(tensor.requires_grad_()),
    ],
    ids=["gradient", "bfloat16", "CSR", "rows"],
)
def test_lists_of_tensors(convert):
    boards = among([0, 0.5, 1], np.float32)[:3]
    tensors = [convert(library("torch").tensor(board)) for board in boards]
    assert_same(render.animate(tensors, scale=1), render.animate(boards, scale=1))
    batched = (render.animate([batch], batch=True, scale=1) for batch in (tensors, boards))
    assert_same(*batched)


def test_a_solver_takes_whole_floats():
    board = among([0, 1], np.uint8)[0]
    tensor = library("torch").tensor(board).bfloat16().requires_grad_()
    for floats in (tensor, board.astype(float)):
        assert_same(render.life(floats, frames=3), render.life(board, frames=3))


def test_mlx():
    mlx, board = library("mlx.core"), among([0, 1], np.uint8)[0]
    for draw in (render.life, render.day11):
        assert_same(draw(mlx.array(board), frames=9), draw(board, frames=9))
    assert_same(render.animate([mlx.array(board).astype(mlx.bfloat16)]), render.animate([board]))


@pytest.mark.gpu
def test_a_cupy_step_may_outlive_its_device_being_current(monkeypatch):
    engines.set_up("cupy@cuda", monkeypatch)
    cupy, steps = library("cupy"), among([0, 1, 2], np.uint8)

    def run():
        with cupy.cuda.Device(cupy.cuda.runtime.getDeviceCount() - 1):
            yield from map(cupy.asarray, steps)

    options = {"every": 2, **CORNER}  # The last is skipped, and read after the generator ends.
    assert_same(render.animate(run(), **options), render.animate(steps, **options))


def test_a_cupy_step_is_computed_on_only_while_its_device_is_current(monkeypatch):
    current, steps = [0], among([0, 1, 2], np.uint8)
    fake = SimpleNamespace(cuda=SimpleNamespace(Device=lambda: current[0]))
    monkeypatch.setitem(sys.modules, "cupy", fake)
    monkeypatch.setattr(devices, "copied", lambda array: array)

    class OnDeviceOne:
        """It can only be fetched, so any computing fails."""

        __module__, __array__, device, dtype = "cupy", None, 1, np.dtype(np.uint8)

        def __init__(self, cells):
            self.get = lambda: cells

    def run():
        yield from steps[:3]
        current[0] = 1
        yield OnDeviceOne(steps[3])
        current[0] = 0

    assert_same(render.animate(run(), every=2, **CORNER), render.animate(steps, every=2, **CORNER))
