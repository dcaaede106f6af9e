"""Our compositing is Chromium's, and a damaged file never passes."""

import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import render
from browser import decoded
from render.readers import open_clip


def sprites(alpha):
    frames = np.zeros((5, 12, 16, 4), np.uint8)
    for number, frame in enumerate(frames):
        frame[number : number + 5, 2 * number : 2 * number + 6] = (50 * number, 255, 0, alpha)
    return [Image.fromarray(frame) for frame in frames]


@pytest.mark.parametrize(
    ("kind", "alpha", "settings"),
    [
        *(("gif", 255, {"disposal": disposal}) for disposal in (1, 2, 3, [1, 2, 3, 1, 2])),
        *(
            ("png", 255, {"disposal": disposal, "blend": blend})
            for disposal in (0, 1, 2)
            for blend in (0, 1)
        ),
        ("png", 128, {"blend": 1}),
        ("png", 255, {"default_image": True}),
        ("webp", 255, {"lossless": True}),
    ],
)
def test_disposal_and_blending(visit, tmp_path, kind, alpha, settings):
    first, *rest = sprites(alpha)
    first.save(
        path := tmp_path / f"a.{kind}", save_all=True, append_images=rest, duration=50, **settings
    )
    expected, delays, _ = decoded(visit(), path, f"image/{kind}")
    stills = list(open_clip(path).stills())
    assert [still.milliseconds for still in stills] == delays
    # A canvas stores colours multiplied by alpha, which costs a level or two.
    error = np.abs(np.array([still.rgba for still in stills], int) - expected).max()
    assert error <= (0 if alpha == 255 else 2)


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_a_file_cut_anywhere_is_refused(cli, suffix):
    whole = (
        render.day11("19", frames=2, plain=True, scale=2).save(f"whole.{suffix}").path.read_bytes()
    )
    for length in range(len(whole)):
        Path("cut").write_bytes(whole[:length])
        assert cli("diff cut cut").refusal.startswith("error: cut: it is ")


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_a_corrupt_byte_never_gives_a_traceback(cli, suffix):
    whole = (
        render.day11("19", frames=2, plain=True, scale=2).save(f"whole.{suffix}").path.read_bytes()
    )
    outcomes = set()
    for at in range(len(whole)):
        Path("bad").write_bytes(whole[:at] + bytes([whole[at] ^ 0x15]) + whole[at + 1 :])
        status, _, err = cli(f"diff whole.{suffix} bad")
        outcomes.add((status, err.count("\n")))
    assert {(2, 1)} <= outcomes <= ({(2, 1)} if suffix == "png" else {(0, 0), (1, 0), (2, 1)})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
        (b"GIF89a" + struct.pack("<HH3x", 60_000, 60_000) + b";", "the limit is 67,108,864 pixels"),
        (b"GIF89a" + struct.pack("<HH3x", 1, 1) + b";", "no pictures"),
        (b"<html>", "not a GIF, PNG or WebP"),
    ],
)
@pytest.mark.parametrize("line", ["diff a.gif a.gif", "lint a.gif"])
def test_what_is_no_animation(cli, line, data, cause):
    Path("a.gif").write_bytes(data)
    assert cause in cli(line).refusal
