"""The C decoder against Pillow, which is its plain twin."""

import io
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import render
import sanitisers
from outside import ROOT, missing
from render.readers import gif, open_clip


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    if not gif.BUILT:
        missing("the C core")
    return tmp_path_factory.mktemp("gif") / "a.gif"


def seen(path, built):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gif, "BUILT", built)
        try:
            return [still.pixels.tobytes() for still in open_clip(path).stills()]
        except render.Error as error:
            return str(error)


@given(
    seed=st.integers(0, 999),
    colours=st.sampled_from([1, 2, 5, 200]),
    side=st.sampled_from([1, 3, 40, 150]),
    scale=st.integers(1, 5),
    by_pillow=st.booleans(),
)
def test_whole_files_need_no_pillow(path, seed, colours, side, scale, by_pillow):
    steps = np.random.default_rng(seed).integers(0, colours, (2, side, side + 1), np.uint8)
    steps[1, : side * 4 // 5, 1:] = steps[0, : side * 4 // 5, 1:]
    if by_pillow:
        first, second = map(Image.fromarray, steps)
        first.save(path, save_all=True, append_images=[second], interlace=False)
    else:
        render.animate(steps, scale=scale).save(path)
    with Image.open(path) as image:
        expected = [frame.convert("RGBA").tobytes() for frame in ImageSequence.Iterator(image)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gif, "_decode", None)
        assert seen(path, built=True) == expected


@given(st.integers(0, 9999))
def test_damaged_data_gives_the_same_pixels_or_the_same_error(path, seed):
    rng = np.random.default_rng(seed)
    Image.fromarray(rng.integers(0, 4, (20, 20), np.uint8)).save(file := io.BytesIO(), "GIF")
    data = bytearray(file.getvalue())
    data[-int(rng.integers(3, 100))] ^= 1 << int(rng.integers(8))
    path.write_bytes(data)
    assert seen(path, built=True) == seen(path, built=False)


@pytest.mark.slow
def test_under_the_sanitisers(tmp_path):
    environment = sanitisers.build(ROOT / "render/readers/_gif.c", tmp_path / "_gif.so")
    script = """
import numpy as np, _gif
rng, drawn = np.random.default_rng(0), 0
for _ in range(20_000):
    data = rng.integers(0, rng.choice([8, 256]), rng.integers(0, 300), np.uint8)
    data[:2] = [rng.integers(10), 255][: len(data)]
    area = np.zeros(rng.integers(1, 12, 2), np.uint32)
    drawn += _gif.draw(area, data.tobytes(), bytes(1024), int(rng.integers(-1, 3)))
assert drawn > 100
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
