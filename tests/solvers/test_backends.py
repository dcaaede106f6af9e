import re
import subprocess
import sys

import numpy as np
import pytest
from render.solvers.backends import BackendError, as_backend_error, place, survey
from render.solvers.box import Box

import engines
from outside import library
from render.solvers import arrays, backends, day11, day20, native, random_input

CELLS = np.arange(6, dtype=np.uint8).reshape(2, 3)
HUGE = 10**15


@pytest.mark.parametrize("backend", ["numpy", "torch", "jax"])
def test_an_array_goes_where_it_is_sent_and_auto_leaves_it_there(backend):
    library(backend)
    awkward = np.broadcast_to(CELLS[::-1], (2, 3))  # Read-only, with a negative stride.
    placed = place(awkward, backend, "cpu", work=1)
    assert arrays.library(placed) == backend
    assert arrays.library(place(placed, work=1)) == backend
    assert place(placed, "numpy", work=1).tolist() == awkward.tolist()
    assert "cpu" in next(row for row in survey() if row.backend == backend).devices


def test_auto_leaves_numpy_only_for_a_large_job_without_the_c_core(monkeypatch):
    library("jax")
    monkeypatch.setattr(native, "BUILT", True)
    assert place(CELLS, work=HUGE) is CELLS
    monkeypatch.setattr(native, "BUILT", False)
    assert place(CELLS, work=2 * 10**9 - 1) is CELLS
    assert place(CELLS, work=2 * 10**9).device.platform == "cpu"
    monkeypatch.setitem(sys.modules, "jax", None)
    assert place(CELLS, work=HUGE) is CELLS


def test_a_small_job_imports_nothing_heavy():
    code = """
import sys, numpy as np
before = set(sys.modules)
from render.solvers import arrays, backends, box, day11, day20
cells = backends.place(arrays.checked_cells(np.eye(100, dtype=int), 1), work=10**6)
for states in day11.states(cells, [50]), day20.states(np.arange(512).astype("u1") % 2, cells, [50]):
    next(states).window(box.Box(0, 0, 9, 9))
print(*{name.partition(".")[0] for name in set(sys.modules) - before})
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "render" in loaded
    assert not loaded & {"torch", "jax", "cupy", "array_api_compat", "concurrent", "dataclasses"}


@pytest.mark.parametrize("backend", ["torch", "jax", "cupy"])
def test_a_missing_library_is_named_with_its_extra(backend, monkeypatch):
    for name in ("torch", "jax", "cupy"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(BackendError, match=rf"not installed.*\[{backend}[]-]") as caught:
        place(CELLS, backend, work=1)
    assert backends.Report(backend, (), str(caught.value)) in survey()


def test_a_library_that_cannot_start_is_reported_in_one_line(monkeypatch, tmp_path):
    (tmp_path / "cupy.py").write_text("raise OSError('no driver\\nand much advice')")
    monkeypatch.delitem(sys.modules, "cupy", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(BackendError, match=r"^cupy does not work here: no driver$"):
        place(CELLS, "cupy", work=1)


@pytest.mark.parametrize("backend", ["numpy", "torch", "jax"])
@pytest.mark.parametrize("device", ["cuda:99", "toaster", ""])
def test_a_missing_device_is_refused_with_those_that_exist(backend, device):
    library(backend)
    with pytest.raises(BackendError, match=f"{backend} has no device '{device}' here, only .*cpu"):
        place(CELLS, backend, device, work=1)


def test_auto_never_chooses_a_gpu():
    with pytest.raises(BackendError, match="needs a backend by name"):
        place(CELLS, "auto", "cuda", work=HUGE)


def test_an_unknown_backend_is_refused():
    with pytest.raises(BackendError, match="unknown backend 'os'; choose auto, numpy"):
        place(CELLS, "os", work=1)


def test_running_out_of_memory_is_one_line(engine):
    cells = engine.array(CELLS)
    xp = arrays.namespace(cells)
    with pytest.raises((MemoryError, RuntimeError, ValueError)) as raised:
        int(xp.ones((2**30, 2**30), dtype=xp.uint8, device=cells.device)[0, 0])
    assert re.fullmatch(r"out of memory \(.+\).*", str(as_backend_error(raised.value)))


def test_an_array_too_large_for_jax_to_launch_is_out_of_memory():
    said = "INTERNAL: RET_CHECK failure ... launch needs more blocks"  # As on an H200.
    assert str(as_backend_error(RuntimeError(said))).startswith("out of memory")


def test_other_errors_are_not_the_backends():
    assert as_backend_error(ValueError("bad rule")) is None


def test_the_survey_says_whether_the_c_core_is_active(monkeypatch):
    monkeypatch.setattr(native, "INSTRUCTION_SET", "AVX2")
    for built, words in (True, "C core (AVX2)"), (False, "the C core was not built"):
        monkeypatch.setattr(native, "BUILT", built)
        assert survey()[0].detail.endswith(words)


def test_only_the_picture_comes_to_the_host(monkeypatch):
    engine = engines.set_up("array_api_strict", monkeypatch)
    rule, pixels = random_input.day20(200, 200, seed=1)
    pixels = pixels.cells()
    sizes, from_dlpack = [], np.from_dlpack
    monkeypatch.setattr(
        np, "from_dlpack", lambda a, **k: sizes.append(a.size) or from_dlpack(a, **k)
    )
    image = next(day20.states(rule, engine.array(pixels), [2]))
    cavern = next(day11.states(engine.array(pixels * 9), [1]))
    assert image.lit and cavern.waves
    for state in image, cavern:
        state.window(Box(0, 0, 200, 200), shrink=20)
        state.window(Box(50, 50, 10, 10))
    assert sizes == [100] * 4


@pytest.mark.slow
def test_jax_does_not_compile_at_each_step(monkeypatch, caplog):
    engine = engines.set_up("jax", monkeypatch)
    rule, pixels = random_input.day20(21, 23, seed=1)
    energy = random_input.day11(21, 23, seed=1)
    both = zip(
        day20.states(rule, engine.bits(pixels)), day11.states(engine.array(energy)), strict=True
    )
    compiled_at = set()
    with library("jax").log_compiles():
        for step, (image, cavern) in zip(range(50), both, strict=False):
            image.window(Box(-50, -50, 121, 123))
            cavern.window(Box(0, 0, 21, 23), wave=min(step, cavern.waves))
            if "Compiling" in caplog.text:
                compiled_at.add(step)
            caplog.clear()
    assert 1 <= len(compiled_at) <= 5
