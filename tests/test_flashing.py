"""Clips built on either side of each threshold of WCAG 2.3.1."""

import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import render
from handmade import FOREVER, apng, gif, gif_frame, webp
from render.color.themes import THEMES
from render.publish import safety

BLACK, WHITE, RED = (0, 0, 0), (255, 255, 255), (255, 0, 0)
ROWS, COLUMNS = np.mgrid[:300, :400]


def grey(level):
    return (level,) * 3


def flat(*colours):
    return [np.full((300, 400, 3), colour, np.uint8) for colour in colours]


def white_where(*masks):
    return [np.dstack([mask] * 3).astype(np.uint8) * 255 for mask in masks]


def patch(height, width):
    return white_where((height > ROWS) & (width > COLUMNS), ROWS < 0)


def in_antiphase(mask):
    return white_where(mask, ~mask)


def checkers(side):
    return in_antiphase((ROWS // side + COLUMNS // side) % 2 == 0)


# Luminances: grey 89 is 0.0999 and 90 is 0.1022; 231 is 0.799 and 232 is 0.807.
CLIPS = {
    "170 ms": (flat(BLACK, WHITE), {"duration": 170}, 0),
    "160 ms": (flat(BLACK, WHITE), {"duration": 160}, 1),
    "uneven but slow": (flat(BLACK, WHITE), {"duration": [20, 320]}, 0),
    "six changes, once": (flat(*[BLACK, WHITE] * 3, BLACK), {"loop": None}, 0),
    "seven changes, once": (flat(*[BLACK, WHITE] * 4), {"loop": None}, 1),
    "only across the seam": (
        flat(*[BLACK, WHITE] * 4),
        {"duration": [50] * 3 + [2000] + [50] * 4},
        1,
    ),
    "no seam": (
        flat(*[BLACK, WHITE] * 4),
        {"duration": [50] * 3 + [2000] + [50] * 4, "loop": None},
        0,
    ),
    "10 ms plays as 100": (flat(*[BLACK, WHITE] * 4), {"duration": [10, 240] * 4}, 0),
    "change under 0.10": (flat(BLACK, grey(89)), {}, 0),
    "change over 0.10": (flat(BLACK, grey(90)), {}, 1),
    "in small steps": (flat(BLACK, grey(70), grey(95), grey(69)), {"duration": 50}, 1),
    "darker side over 0.80": (flat(grey(232), WHITE), {}, 0),
    "darker side under 0.80": (flat(grey(231), WHITE), {}, 1),
    "a quarter of the field": (patch(124, 176), {}, 0),
    "just over a quarter": (patch(125, 175), {}, 1),
    "large but spread out": (white_where(COLUMNS % 340 < 60, ROWS < 0), {}, 0),
    "antiphase halves": (in_antiphase(COLUMNS < 200), {}, 1),
    "fine checkers": (checkers(2), {}, 0),
    "coarse checkers": (checkers(3), {}, 1),
    "fine but unbalanced": (white_where((ROWS + COLUMNS) % 2 == 0, ROWS < 0), {}, 1),
    "red against an equal grey": (flat(RED, grey(127)), {}, 1),
    "red, slowly": (flat(RED, grey(127)), {"duration": [140, 200]}, 0),
    "red share over 0.8": (flat((255, 95, 95), (0, 170, 170)), {}, 1),
    "red share under 0.8": (flat((255, 103, 103), (0, 170, 170)), {}, 0),
    "red against a near colour": (flat(RED, (210, 90, 90)), {}, 0),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CLIPS)
def test_thresholds(cli, name):
    frames, timing, status = CLIPS[name]
    first, *rest = (Image.fromarray(frame).quantize(4) for frame in frames)
    settings = {
        key: value
        for key, value in ({"duration": 100, "loop": 0} | timing).items()
        if value is not None
    }
    first.save("a.gif", save_all=True, append_images=rest, **settings)
    assert cli("lint a.gif").status == status


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_a_failing_render_is_written_with_a_remedy_that_works(cli, suffix):
    line = f"day20 --color-by value --frames 9 --scale 8 --loop 1 -o a.{suffix} --delay"
    status, _, warning = cli(line, "100ms")
    assert (status, warning[:8]) == (0, "warning:")
    assert "--delay 170ms" in warning
    status, verdict, _ = cli(f"lint a.{suffix}")
    assert status == 1
    assert "general flashes from 0.00 s to 1.00 s" in verdict
    assert (cli(line, "170ms").err, cli(f"lint a.{suffix}").status) == ("", 0)


def test_flashing_transparency_counts(cli):
    clear, black = (Image.new("RGBA", (200, 200), (0, 0, 0, alpha)) for alpha in (0, 255))
    clear.save("a.png", save_all=True, append_images=[black], duration=100)
    assert cli("lint a.png").status == 1


@pytest.mark.parametrize(
    ("line", "flashes"),
    [
        ("day11 --frames 30 --scale 30 --fps 50", True),
        ("day11 --frames 30 --scale 30 --fps 50 --cells dot --digits", True),
        ("day11 --frames 30 --scale 14 --fps 50 --cells square", False),
        ("day11 --frames 30 --scale 15 --fps 50 --cells square", True),
        ("day20 --frames 9 --scale 6 --fps 9 --colors gray,red", True),
        ("day20 --frames 9 --scale 6 --fps 9 --background soft", False),
    ],
)
def test_the_check_on_cells_agrees_with_the_check_on_pixels(cli, line, flashes):
    warned = "warning" in cli(f"{line} --no-caption -o a.gif").err
    assert (warned, cli("lint a.gif").status) == (flashes, int(flashes))


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_every_default_passes(tmp_path, theme):
    with warnings.catch_warnings(record=True, action="always") as caught:
        for animation in (render.day11(theme=theme), render.day11(theme=theme, waves=True)):
            animation.save(tmp_path / "a.html")
        render.day20(frames=3, theme=theme, background="soft", fps=50, scale=3, margin=60).save(
            tmp_path / "a.gif"
        )
    assert not caught


def test_slow_timing_is_not_looked_at(tmp_path, monkeypatch):
    monkeypatch.setattr(safety, "FlashCheck", pytest.fail)
    assert render.day20(frames=9).save(tmp_path / "a.gif").pictures == 10


@pytest.mark.parametrize(("pictures_apart", "status"), [(59, 1), (60, 0)])
def test_time_is_exact(cli, pictures_apart, status):
    """From the first transition to the seventh. Sixtieths of 17 ms would make 59 over a second."""
    turns = [1, 11, 21, 31, 41, 51, 1 + pictures_apart]
    pictures = [
        np.full((150, 150), 250 * (np.searchsorted(turns, n, "right") % 2) + n % 2, np.uint8)
        for n in range(63)
    ]
    Path("a.png").write_bytes(apng(pictures, 1, 60))
    assert cli("lint a.png").status == status


@pytest.mark.parametrize(
    ("disposal", "loop", "status"), [(1, b"", 0), (2, b"", 1), (3, b"", 1), (1, FOREVER, 1)]
)
def test_what_a_disposal_or_the_loop_uncovers_counts(cli, disposal, loop, status):
    dot, square = gif_frame([[0]]), gif_frame(np.ones((150, 150)), 9, 9, disposal=disposal)
    Path("a.gif").write_bytes(gif(200, 200, loop, *[dot, square] * (1 if loop else 5)))
    assert cli("lint a.gif").status == status


def blinking(*places):
    return [gif_frame(np.full(shape, n % 2), *at) for n in range(20) for shape, at in places]


DOT = (1, 1)
VAST = {
    "one dot": gif(8192, 8192, FOREVER, *blinking((DOT, (0, 0)))[:2]),
    "far corners": gif(8192, 8192, FOREVER, *blinking((DOT, (0, 0)), (DOT, (8191, 8191)))),
    "a cross": gif(8192, 8192, *blinking(((1, 8192), (4000, 0)), ((8192, 1), (0, 4000)))),
    "many frames": gif(
        8192, 8192, *[gif_frame([[1]], n, n, disposal=2) for n in range(0, 8192, 9)]
    ),
    "webp": webp(8192, 8192, [([[[255 * (n % 2)] * 4]], 0, 0, 2) for n in range(200)]),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's account of the process")
@pytest.mark.parametrize("name", VAST)
def test_a_vast_canvas_costs_only_what_is_drawn_on_it(tmp_path, name):
    pytest.importorskip("render.flash._sites")
    (path := tmp_path / "vast").write_bytes(VAST[name])
    script = (
        "import sys; from render.cli import main; main(['lint', sys.argv[1]]);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    out = subprocess.check_output([sys.executable, "-c", script, path], text=True, timeout=60)
    assert "passes" in out
    assert int(out.split()[-1]) < 400_000  # kB


def test_a_small_file_of_vast_frames_is_refused(cli):
    one = webp(4096, 4096, [(np.zeros((4096, 4096, 4)), 0, 0, 2)])
    body = one[8:44] + one[44:] * 100
    Path("a.webp").write_bytes(b"RIFF" + len(body).to_bytes(4, "little") + body)
    assert "its frames hold 1,677,721,600 pixels" in cli("lint a.webp").refusal
