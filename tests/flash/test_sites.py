"""The C that follows sites agrees with its plain twin, and stays within its memory."""

import os
import subprocess
import sys

import numpy as np
import pytest

import sanitisers
from outside import ROOT, missing
from render.flash import meter, plain_sites

LINEAR = meter._LINEAR.tobytes()


@pytest.fixture(scope="module")
def make():
    if library := os.environ.get("SANITISED_SITES"):
        sys.path.insert(0, library)
        return __import__("_sites").Sites
    return missing("the C flash check") if meter.Sites is plain_sites.Sites else meter.Sites


def some_box(rng, shape):
    (top, left), (bottom, right) = np.sort(rng.integers(0, np.add(shape, 1), (2, 2)), 0).tolist()
    return (0, 0, *shape) if rng.random() < 0.5 else (top, left, bottom - top, right - left)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(36))
def test_it_agrees_with_its_twin(make, seed):
    rng = np.random.default_rng(seed)
    shape = int(rng.choice([1, 5, 90])), int(rng.choice([1, 63, 64, 65, 200]))
    rgba = rng.choice(np.uint8([0, 30, 95, 170, 235, 255, 255]), (rng.choice([2, 9, 256]), 4))
    by_index, sees_red, page = seed % 2, seed % 3 > 0, int(rng.choice([0, 255]))
    colours = np.arange(len(rgba), dtype=np.uint8) if by_index else rgba.view(np.uint32)[:, 0]
    settings = *shape, rgba.tobytes() * by_index, sees_red, page, LINEAR
    fast, plain, recent = make(*settings), plain_sites.Sites(*settings), []
    for number in range(50):
        top, left, height, width = some_box(rng, shape)
        patch = rng.choice(colours, (height, 2 * width))
        patch = [patch[:, :width], patch[::-1, ::-2]][rng.integers(2)]
        if not number:
            fast.start(patch, top, left)
            plain.start(patch, top, left)
            continue
        turns, most = zip(*(sites.follow(patch, top, left) for sites in (fast, plain)), strict=True)
        assert (bool(turns[0]), most[0]) == (bool(turns[1]), most[1])
        recent.append(turns)
        if len(recent) > 25:
            for sites, oldest in zip((fast, plain), recent.pop(0), strict=True):
                sites.forget(oldest)
        assert fast.flashing() == plain.flashing()
        for kind in np.flatnonzero(plain.flashing()):
            box = some_box(rng, shape)
            assert fast.directions(kind, *box) == plain.directions(kind, *box)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda sites: sites.follow(np.ones((2, 2), np.uint8), 0, 0),
        lambda sites: sites.follow(np.ones(2, np.uint32), 0, 0),
        lambda sites: sites.follow(np.ones((2, 2), np.uint32), 3, 0),
        lambda sites: sites.start(np.ones((2, 2), np.uint32), 0, -1),
        lambda sites: sites.directions(2, 0, 0, 1, 1),
        lambda sites: sites.directions(0, 0, 0, 1, 5),
        lambda sites: sites.forget(bytes(24)),
        lambda sites: type(sites)(0, 1, b"", True, 0, LINEAR),
    ],
)
def test_misuse_is_refused(make, misuse):
    with pytest.raises(ValueError, match="sites"):
        misuse(make(4, 4, b"", True, 0, LINEAR))


@pytest.mark.slow
def test_under_sanitisers(tmp_path):
    environment = sanitisers.build(ROOT / "render/flash/_sites.c", tmp_path / "_sites.so")
    environment["SANITISED_SITES"] = str(tmp_path)
    command = [sys.executable, "-m", "pytest", "-qs", __file__, "-k", "not sanitisers"]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
