"""Whatever stops `add`, the recording is as it was before that step, or after it."""

import errno
import itertools
import sys

import numpy as np
import pytest

import render
from render.base import spool
from viewing import assert_same

RANDOM = np.random.default_rng(0)
GRIDS = [RANDOM.integers(0, 2 + n, (3, 4 + n // 3)) for n in range(4)]
FORMS = {
    "array": GRIDS,
    "rows": [grid.tolist() for grid in GRIDS],
    "dict": [{at: int(v) for at, v in np.ndenumerate(grid) if v} for grid in GRIDS],
    "marked": [render.Frame(g, marks={"m": g > 0}, facts={"n": n}) for n, g in enumerate(GRIDS)],
}


def pictures(steps, **options):
    return [picture.tobytes() for picture in render.animate(steps, scale=1, **options)]


def interrupted(call, after_lines):
    """Press Ctrl-C after so many lines of Python, and return whether that was before the end."""
    lines = itertools.count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == after_lines:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_ctrl_c_at_any_line(form):
    first, second, third, fourth = FORMS[form]
    outcomes = [pictures([first, second, fourth]), pictures(FORMS[form])]
    seen = set()
    for line in itertools.count():
        recorder = render.Recorder(scale=1)
        recorder.add(first), recorder.add(second)
        was_stopped = interrupted(lambda r=recorder: r.add(third), line)
        recorder.add(fourth)
        seen.add(outcomes.index([picture.tobytes() for picture in recorder.animation()]))
        if not was_stopped:
            break
    assert seen == {0, 1}


def test_a_full_disk(monkeypatch):
    steps = RANDOM.integers(0, 9, (4, 600, 600), np.uint8)
    recorder, write = render.Recorder(scale=1), spool._File.write

    def write_half(file, data):
        write(file, data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    recorder.add(steps[0])
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(spool._File, "write", write_half)
        recorder.add(steps[1] + 20)
    recorder.add(steps[2])
    assert_same(recorder.animation(), render.animate(steps[[0, 2]], scale=1))


@pytest.mark.parametrize(
    "refused",
    [
        [["x", "y", 0.5]],
        {(0, 0): "x", (40, 40): "y", "nowhere": "z"},
        render.Frame("xyz\nxyz", marks={"m": 5}),
        render.Frame("xyz", origin=(9, 9), facts={"?": 1}, duration="1s"),
    ],
    ids=["a float", "a key", "a mark", "a fact"],
)
def test_a_refused_step_leaves_no_trace(refused):
    recorder = render.Recorder(scale=1)
    recorder.add("ab")
    with pytest.raises(render.Error, match=r"^step 1: "):
        recorder.add(refused)
    recorder.add("ba")
    assert_same(recorder.animation(), render.animate(["ab", "ba"], scale=1))
