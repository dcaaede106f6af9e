"""Our compositing is Chromium's, and a damaged file never passes."""

import re
import struct
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import render
from browser import decoded
from handmade import FOREVER, apng, gif, gif_frame, png, webp
from render.golden.store import write_golden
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
def test_disposal_and_blending(visit_chromium, tmp_path, kind, alpha, settings):
    first, *rest = sprites(alpha)
    first.save(
        path := tmp_path / f"a.{kind}", save_all=True, append_images=rest, duration=50, **settings
    )
    expected, delays, _ = decoded(visit_chromium(), path, f"image/{kind}")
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
    # A GIF needs no trailer, so one that is cut between two frames is a shorter one.
    between = [found.start() for found in re.finditer(b"!\xf9\x04", whole)][1:]
    for length in range(len(whole)):
        Path("cut").write_bytes(whole[:length])
        if suffix == "gif" and length in [*between, len(whole) - 1]:
            assert cli("diff whole.gif cut").status == (length in between)
        else:
            assert cli("diff cut cut").refusal.startswith("error: cut: it is ")


@pytest.mark.slow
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


def block(height, width, index=1):
    return np.full((height, width), index)


RED_GREEN = bytes([255, 0, 0, 0, 255, 0])
WHITE, BLACK, FOUR = gif_frame(block(2, 2)), gif_frame(block(2, 2, 0)), [[0, 1], [2, 3]]
ODD_FILES = {
    "frames past the screen": gif(2, 2, gif_frame(block(4, 4)), gif_frame(np.eye(4))),
    "first frame past one side": gif(2, 2, gif_frame(block(1, 3), 0, 1), gif_frame(np.eye(5))),
    "later frames past the screen": gif(2, 2, WHITE, gif_frame(np.eye(4)), gif_frame([[1]], 5, 5)),
    "no screen": gif(0, 0, WHITE, BLACK),
    "no trailer": gif(2, 2, WHITE, BLACK, trailer=b""),
    "junk for a trailer": gif(2, 2, WHITE, BLACK, trailer=b"xyz"),
    "no palette": gif(2, 2, gif_frame(FOUR, clear=1), WHITE, palette=b""),
    "one palette": gif(
        2, 2, gif_frame(block(2, 2), palette=RED_GREEN), gif_frame([[1]]), palette=b""
    ),
    "short palette": gif(2, 2, gif_frame(FOUR, palette=RED_GREEN), palette=bytes(range(12))),
    "empty frame": gif(2, 2, WHITE, gif_frame([[0]], size=(0, 0)), FOREVER, gif_frame([[0]])),
    "grey key, 1 bit": png(2, 1, 0, [b"\x40"], b"\0\1"),
    "grey key, 2 bits": png(2, 2, 0, [b"\x60"], b"\0\1"),
    "grey key, 4 bits": png(2, 4, 0, [b"\x56"], b"\0\5"),
    "grey key, 8 bits": png(2, 8, 0, [b"\5\6"], b"\1\5"),
    "grey key, 16 bits": png(3, 16, 0, [b"abacba"], b"ab"),
    "colour key, 8 bits": png(2, 8, 2, [b"abcabd"], b"\0a\0b\0c"),
    "colour key, 16 bits": png(3, 16, 2, [b"ababab" + b"ababac" + b"bbbbbb"], b"ababab"),
    "uncovered canvas": webp(4, 4, [(np.full((2, 2, 4), 255), 2, 0, 0)] * 2, alpha=False),
}


@pytest.mark.parametrize("name", ODD_FILES)
def test_odd_files_are_read_as_chromium_shows_them(visit_chromium, tmp_path, name):
    (path := tmp_path / "odd").write_bytes(data := ODD_FILES[name])
    kind = {b"G": "gif", b"R": "webp"}.get(data[:1], "png")
    expected, _, _ = decoded(visit_chromium(), path, f"image/{kind}")
    assert np.array_equal([still.rgba for still in open_clip(path).stills()], expected)


@pytest.mark.parametrize("seed", range(30))
def test_webp_is_composited_as_libwebp_does_it(tmp_path, seed):
    rng, frames = np.random.default_rng(seed), []
    height, width = (6, 8) if seed else (300, 300)
    for _ in range(8):
        top, left = 2 * rng.integers(0, 3, 2) * rng.integers(2)
        rgba = rng.integers(0, 256, (height - top - rng.integers(2), width - left, 4))
        rgba[..., 3] = rng.choice([0, 1, 77, 200, 255, 255], rgba.shape[:2]) | rng.choice(
            [0, 0, 255]
        )
        frames.append((rgba, top, left, rng.integers(4)))
    (path := tmp_path / "a.webp").write_bytes(webp(width, height, frames, lossless=seed % 3 > 0))
    with Image.open(path) as image:
        expected = np.array([np.array(frame) for frame in ImageSequence.Iterator(image)])
    expected[expected[..., 3] == 0] = 0
    assert np.array_equal([still.rgba for still in open_clip(path).stills()], expected)


def test_time_is_exact_except_in_goldens(cli):
    pictures = [np.full((2, 2), level, np.uint8) for level in (0, 100, 200)]
    Path("sixtieths.png").write_bytes(apng(pictures, 1, 60))
    Path("same.png").write_bytes(apng(pictures, 10, 600))
    Path("17.png").write_bytes(apng(pictures, 17, 1000))
    Path("16.png").write_bytes(apng(pictures, 16, 1000))
    clip = open_clip(Path("sixtieths.png"))
    assert [still.milliseconds for still in clip.stills()] == [Fraction(50, 3)] * 3
    assert cli("diff sixtieths.png same.png").status == 0
    assert "expected 16.666667 ms, got 17 ms" in cli("diff sixtieths.png 17.png").out
    write_golden(clip, Path("golden.png"))
    assert [still.milliseconds for still in open_clip(Path("golden.png")).stills()] == [17] * 3
    assert cli("diff golden.png sixtieths.png").status == 0
    assert cli("diff sixtieths.png golden.png").status == 0
    assert cli("diff golden.png 16.png").status == 1
