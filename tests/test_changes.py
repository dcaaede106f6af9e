"""The C core and its plain twins, against loops."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sanitisers
from outside import ROOT
from render.base import changes


@pytest.fixture(scope="module", params=[changes.BUILT, False], ids=["installed", "plain"])
def core(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(changes, "BUILT", request.param)
        yield


@given(
    shape=st.tuples(st.integers(1, 9), st.integers(1, 9)),
    places=st.sets(st.tuples(st.integers(0, 8), st.integers(0, 8)), max_size=3),
    dtype=st.sampled_from(["?", "u1", ">i2", "f8", "U3"]),
    layout=st.sampled_from([np.s_[:, :], np.s_[::-1, :], np.s_[:, ::-1]]),
)
def test_catching_up(core, shape, places, dtype, layout):
    kept, new = np.zeros((11, 11), dtype)[1:, 1:][: shape[0], : shape[1]], np.zeros(shape, dtype)
    new = new[layout]
    places = [(row, column) for row, column in places if row < shape[0] and column < shape[1]]
    for place in places:
        new[place] = 1
    box = changes.catch_up(kept, new)
    assert np.array_equal(kept, new)
    rows, columns = zip(*places, strict=True) if places else ([0, -1], [0, -1])
    expected = (min(rows), min(columns), max(rows) + 1, max(columns) + 1) if places else (0,) * 4
    assert (box.top, box.left, box.bottom, box.right) == expected


@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from([None, "a", "b"])), max_size=6))
def test_touched_keys(core, edits):
    kept = dict.fromkeys(range(6), "a")
    new = kept.copy()
    for key, value in edits:
        new.update({key: value}) if value else new.pop(key, None)
    touched, _ = changes.touched_keys(kept, new)
    assert set(touched) == {key for key in range(10) if kept.get(key) != new.get(key)}


@pytest.mark.slow
def test_under_the_sanitisers(tmp_path):
    environment = sanitisers.build(ROOT / "render/base/_changes.c", tmp_path / "_changes.so")
    script = """
import numpy as np, _changes
rng = np.random.default_rng(0)
for shape in rng.integers(0, 6, (500, 2)):
    kept, new = (rng.random((2, *shape)) < 0.2).astype(rng.choice(["u1", "i8"]))
    kept, new = kept.copy(), new.copy()[::-1]
    assert _changes.catch_up(kept, new) is not None and (kept == new).all()
    _changes.touched_keys(*(dict.fromkeys(range(size), size % 2) for size in shape.tolist()))
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
