"""Every change that a viewer could see is caught and named; no change of encoding is."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from outside import program


def original():
    """Nine pictures in which a square moves over noise, each with its own delay."""
    noise = np.random.default_rng(0).integers(0, 2, (20, 30, 3), np.uint8) * 200
    frames = np.stack([np.dstack([noise, np.full((20, 30), 255, np.uint8)])] * 9)
    for number, frame in enumerate(frames):
        frame[8:12, 2 * number : 2 * number + 4, :3] = 90
    return {"frames": list(frames), "delays": [100 + 10 * number for number in range(9)], "loop": 0}


def save(name, frames, delays, loop, **settings):
    first, *rest = (Image.fromarray(frame) for frame in frames)
    first.save(
        name,
        save_all=True,
        append_images=rest,
        duration=delays,
        loop=loop,
        lossless=True,
        **settings,
    )


def paint(number, colour):
    def change(clip):
        clip["frames"][number][3, 7] = colour

    return change


def reorder(*order):
    return lambda clip: clip.update(
        {key: [clip[key][n] for n in order] for key in ("frames", "delays")}
    )


def swap(a, b):
    def change(clip):
        clip["frames"][a], clip["frames"][b] = clip["frames"][b], clip["frames"][a]

    return change


ODD = (1, 2, 3, 255)
MUTATIONS = {
    "first pixel": (
        paint(0, ODD),
        "pixels: 1 picture of 9 changed: frame 0 at 0 s, pixel x=7, y=3",
    ),
    "middle pixel": (paint(4, ODD), "frame 4 at 0.46 s, pixel x=7, y=3: expected #"),
    "last pixel": (paint(8, ODD), "got #010203 (1 pixel in that picture)"),
    "transparency": (paint(4, (0, 0, 0, 0)), "got transparent"),
    "translucency": (paint(4, (1, 2, 3, 254)), "got #010203fe"),
    "one delay": (
        lambda clip: clip["delays"].__setitem__(5, 160),
        "timing: 1 picture retimed: frame 5 at 0.6 s: expected 150 ms, got 160 ms",
    ),
    "loop": (lambda clip: clip.update(loop=2), "loop: expected forever, got 2 plays"),
    "dropped": (reorder(0, 1, 2, 4, 5, 6, 7, 8), "length: 1 picture dropped: frame 3 at 0.33 s"),
    "dropped last": (reorder(*range(8)), "length: 1 picture dropped: frame 8"),
    "dropped twice": (
        reorder(0, 2, 3, 4, 5, 7, 8),
        "length: 2 pictures dropped; the first is frame 1",
    ),
    "inserted": (reorder(0, 1, 2, 7, 3, 4, 5, 6, 7, 8), "length: 1 picture inserted: frame 3"),
    "repeated": (
        reorder(0, 1, 2, 2, *range(3, 9)),
        "frame 2 at 0.21 s: expected 120 ms, got 240 ms, as if repeated",
    ),
    "swapped neighbours": (swap(3, 4), "pixels: 2 pictures swapped: frame 3 at 0.33 s and frame 4"),
    "swapped apart": (swap(1, 7), "pixels: 2 pictures swapped: frame 1 at 0.1 s and frame 7"),
    "size": (
        lambda clip: clip.update(frames=[frame[:-1] for frame in clip["frames"]]),
        "size: expected 30x20, got 30x19",
    ),
}


@pytest.fixture(autouse=True)
def expected_gif(cli):
    save("expected.gif", **original())


def mutate(name, *changes):
    clip = original()
    for change in changes:
        change(clip)
    save(name, **clip)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["png", "webp"])
@pytest.mark.parametrize("name", MUTATIONS)
def test_each_is_caught_and_named_alone(cli, name, suffix):
    change, words = MUTATIONS[name]
    mutate(f"actual.{suffix}", change)
    status, out, _ = cli(f"diff expected.gif actual.{suffix} --html report.html")
    assert (status, out.count("\n")) == (1, 1), out
    assert words in out


def test_a_repeat_that_the_file_keeps_is_named_as_one(cli):
    frames = [f"#{number}" for number in (0, 1, 2, 2, *range(3, 9))]
    subprocess.run([program("gifsicle"), "-U", "expected.gif", *frames, "-o", "a.gif"], check=True)
    out = cli("diff expected.gif a.gif").out
    assert out == "length: 1 picture inserted: frame 3 at 0.33 s, a repeated picture\n"


@pytest.mark.parametrize(
    "command",
    [
        "gifsicle -O3 expected.gif -o actual.gif",
        "gifsicle -U --interlace expected.gif -o actual.gif",
        "gifsicle -U expected.gif -d5 #0 #0 --same-delay #1- -o actual.gif",
        "ffmpeg -v error -i expected.gif -vsync 0 -plays 0 -final_delay 0.18"
        " -enc_time_base 1/100 actual.apng",
        "ffmpeg -v error -i expected.gif -vsync 0 -final_delay 18 -enc_time_base 1/100"
        " -lavfi split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none actual.gif",
        "ffmpeg -v error -i expected.gif -vsync 0 actual/%d.png",
        "ffmpeg -v error -i expected.gif -r 25 actual/%d.png",
    ],
)
def test_other_encoders_pass(cli, command):
    Path("actual").mkdir()
    tool, *words = command.split()
    subprocess.run([program(tool), *words], check=True)
    assert cli("diff expected.gif", words[-1].partition("/")[0]) == (0, "the same\n", "")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.gif", {"disposal": 2, "optimize": True}),
        ("a.png", {"blend": 1}),
        ("a.webp", {"minimize_size": True}),
    ],
)
def test_pillows_encodings_pass(cli, name, settings):
    save(name, **original(), **settings)
    assert cli(f"diff expected.gif {name}").status == 0


def test_a_gifs_two_repeats_are_three_plays(cli):
    for name, loop in [("a.gif", 2), ("a.webp", 3)]:
        save(name, **original() | {"loop": loop})
    assert cli("diff a.gif a.webp").status == 0


def brighten(clip):
    for frame in clip["frames"]:
        frame[..., 0] += 2


@pytest.mark.parametrize(
    ("change", "enough", "too_little"),
    [
        (paint(4, ODD), "--max-pixels 1", "--ignore-timing"),
        (paint(4, ODD), "--ignore 3,7,1,1", "--ignore 7,3,1,1 --ignore 0,0,3,30"),
        (brighten, "--max-distance 2", "--max-distance 1 --max-pixels 599"),
        (MUTATIONS["one delay"][0], "--ignore-timing", "--max-pixels 600"),
    ],
)
def test_tolerances_are_exact_too(cli, change, enough, too_little):
    mutate("a.png", change)
    assert [cli(f"diff expected.gif a.png {flags}").status for flags in (enough, too_little)] == [
        0,
        1,
    ]


def test_a_drop_is_found_among_frames_that_match_only_loosely(cli):
    mutate("a.png", brighten, MUTATIONS["dropped"][0])
    result = json.loads(cli("diff expected.gif a.png --max-distance 2 --json").out)
    assert result["same"] is False
    assert [(d["kind"], d["pictures"], d["frame"]) for d in result["differences"]] == [
        ("length", 1, 3)
    ]


def test_a_drop_is_placed_beside_another_change(cli):
    mutate("a.png", paint(4, ODD), MUTATIONS["dropped"][0])
    dropped, changed = cli("diff expected.gif a.png").out.splitlines()
    assert dropped.startswith("length: 1 picture dropped: frame 3")
    assert changed.endswith("(1 pixel in that picture); the largest colour distance is 198")


def test_a_drop_between_equal_frames_is_one_drop(cli):
    blink = original()["frames"][:2] * 5
    save("a.gif", blink, 100, 0)
    save("b.gif", blink[:4] + blink[5:], 100, 0)
    assert (
        cli("diff a.gif b.gif").out
        == "length: 1 picture dropped: frame 4 at 0.4 s of the expected\n"
    )
