"""The option `width`, against trying every scale."""

import re
import shlex
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import render
from outside import ROOT, library
from viewing import assert_same

SAMPLE = shlex.quote(str(ROOT / "render/samples/day20.txt"))
FIGURES = {
    "day11": partial(render.day11, frames=2),
    "digits": partial(render.day11, frames=2, digits=True, title="Energy"),
    "day20": partial(render.day20, frames=4, legend=True, chart="lit"),
    "shrunk": partial(render.day20, frames=1, random="300x300", shrink=4),
    "life": partial(render.life, frames=3, camera="fit"),
    "followed": partial(render.life, frames=3, camera="follow", trail=2),
    "captioned": partial(render.animate, ["#..\n.#."], caption="a caption wider than its grid"),
    "text": partial(render.animate, ["ab\ncd"], cells="text", margin=3),
}


def width_at(draw, scale):
    try:
        return draw(scale=scale).size[0]
    except render.Error:  # Too small for its cells.
        return np.inf


@pytest.mark.parametrize("width", [85, 155, 245, 400])
@pytest.mark.parametrize("figure", FIGURES)
def test_it_is_the_largest_scale_that_fits(figure, width):
    draw = FIGURES[figure]
    cells = draw(scale=100, caption=False).size[0] // 100 if figure != "shrunk" else 70
    scales = range(width // cells + 1, 0, -1)
    if scale := next((scale for scale in scales if width_at(draw, scale) <= width), None):
        assert_same(draw(width=width), draw(scale=scale))
    else:
        with pytest.raises(render.Error, match=f"width={width}: the picture needs"):
            draw(width=width)


def test_a_tall_grid_stops_at_the_limit_on_height():
    assert render.animate([np.ones((4000, 2), bool)], width=640).size == (8, 16_000)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("day11 --width 200 --legend", "leave out its caption, title, legend, axes or chart"),
        ("day11 --width 80 --digits --no-caption", "needs 90 pixels .* at most 8 columns"),
        ("day11 --width 80 --margin 50 --no-caption", "lower --margin"),
        ("day11 --width 160 --sheet s.png", "no room for a picture, its label"),
        (f"day20 {SAMPLE} {SAMPLE} --width 200 --columns 2", "88 pixels .* fewer --columns"),
        ("day20 --width 0", "expected a whole number"),
    ],
)
def test_what_cannot_fit_gets_one_line(cli, flags, words):
    assert re.search(words, cli(flags).refusal)


def test_the_shrink_that_it_advises_fits(cli):
    line = "day20 --random 1000x1000 --frames 1 --width 300 -o a.png"
    advice = re.search(r"--shrink \d+", cli(line).refusal)[0]
    assert (advice, cli(f"{line} {advice}").status) == ("--shrink 4", 0)


@pytest.mark.slow
@pytest.mark.parametrize("inputs", ["", f"{SAMPLE} " * 3, f"{SAMPLE} " * 5])
@pytest.mark.parametrize("width", [300, 641])
def test_every_output_fits(cli, inputs, width):
    library("imageio_ffmpeg")
    outputs = "-o a.gif -o a.webp -o a.mp4 -o a.html -o pngs/ --sheet s.png --embed post"
    said = cli(f"day20 {inputs} --frames 3 --title Trench --width {width} {outputs}").out
    widths = list(map(int, re.findall(r": (\d+)x\d+,", said)))
    for path in Path().rglob("*.png"):
        with Image.open(path) as picture:
            widths.append(picture.width)
    assert len(widths) >= 7 + 4 + 1 + 2  # An embed may hold APNGs too.
    assert width / 2 < min(widths) <= max(widths) <= width


def test_a_sheet_of_waves_fits(tmp_path):
    saved = render.day11(frames=3, waves=True, width=700).sheet(tmp_path / "s.png", [2])
    assert saved.pictures > 4
    assert 500 < saved.width <= 700


def test_a_size_limit_may_lower_it_further(cli):
    said = cli("day20 --color-by value --width 640 --max-size 100kB -o a.gif")
    assert "--scale 2 in place of --width" in said.err
    assert "238x254" in said.out


def test_batches_fit():
    boards = np.zeros((6, 10, 10), np.uint8)
    for batch in (partial(render.day11, boards, frames=1), partial(render.animate, [boards])):
        assert 400 < batch(batch=True, width=500, legend=True).size[0] <= 500


def test_panels_keep_a_scale_or_a_width_of_their_own():
    draw = partial(render.day11, frames=1, no_caption=True)
    assert render.panels([draw(width=700), draw(width=700)]).size == (700 + 24 + 700, 700)
    assert render.panels([draw(scale=5), draw(width=60)], width=900).size == (60 + 24 + 60, 60)
    assert render.panels([draw(scale=30), draw(scale=30)], width=500).size == (300, 624)


def test_a_video_of_panels_at_odd_scales_is_refused_if_doubling_is_too_wide(tmp_path):
    library("imageio_ffmpeg")
    panels = render.panels([render.day11(frames=1, scale=21)] * 2, width=500)
    with pytest.raises(render.Error, match="past width=500"):
        panels.save(tmp_path / "a.mp4")
