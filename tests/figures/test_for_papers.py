"""Axes, y up, the colour bar, labels, charts of lines, the smooth font and facts for each board."""

import subprocess
import sys
from importlib.metadata import distribution

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

import render
from render import Frame
from render.draw.decorations.ticks import ticks_within
from render.draw.text.pen import Pen
from render.draw.text.sans import Sans
from viewing import assert_same, pictures

RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture
def written(monkeypatch):
    """Plays an animation, and gives its last picture and each text that a pen wrote last."""
    texts, write = {}, Pen.write

    def spy(pen, pixels, top, left, text, inks):
        texts[text.replace("\N{MINUS SIGN}", "-")] = (
            top + pen.height / 2,
            left + pen.width(text) / 2,
        )
        write(pen, pixels, top, left, text, inks)

    monkeypatch.setattr(Pen, "write", spy)

    def play(animation):
        texts.clear()
        *_, last = animation
        return last, texts

    return play


def where(picture, colour=RED):
    return np.argwhere((picture == colour).all(axis=-1))


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.integers(3, 12))
def test_ticks_are_round_and_hold_zero(low, span, most):
    ticks = ticks_within(low, low + span, lambda ticks: len(ticks) <= most)
    numbers = [number for number, _ in ticks]
    assert [float(text) for _, text in ticks] == numbers
    assert 1 <= len(ticks) <= most
    assert all(low - span / 1e3 <= number <= low + span * 1.001 for number in numbers)
    assert 0 in numbers or not low <= 0 <= low + span
    assert {f"{gap:.1e}"[:3] for gap in np.diff(numbers)} <= {"1.0", "2.0", "5.0"}


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("view", [{}, {"shrink": 2, "scale": 16}, {"margin": 3}], ids=str)
def test_a_tick_points_at_its_cell(written, y_up, view):
    board = np.zeros((41, 60), int)
    board[30 - 7, 100 - 65] = 1
    options = {"axes": True, "y_up": y_up, "colors": {0: "white", 1: RED}, "theme": "ink"}
    step = Frame(board, origin=(7, 65), marks={"m": (23, 35)})
    picture, texts = written(render.animate([step], marks={"m": "red"}, **options | view))
    y, x = where(picture).mean(axis=0)
    assert (texts["30"][0], texts["100"][1]) == pytest.approx((y, x), abs=5)
    assert (texts["10"][0] > texts["30"][0]) == y_up


def test_axes_follow_the_camera(written):
    steps = [Frame(np.zeros((9, 300)), marks={"m": (4, column)}) for column in (5, 200)]
    options = {"camera": "follow", "window": (9, 20), "marks": {"m": "red"}}
    picture, texts = written(render.animate(steps, axes=True, **options))
    assert texts["200"][1] == pytest.approx(where(picture)[:, 1].mean(), abs=2)


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_a_figure_is_saved_as_it_is_drawn(suffix, tmp_path):
    animation = render.life(
        frames=9, axes=True, camera="fit", chart=["lit", "step"], title="β", width=500
    )
    assert animation.size[0] <= 500
    assert_same(pictures(animation.save(tmp_path / f"a.{suffix}").path), animation)


@pytest.mark.parametrize(
    "options",
    [{}, {"shrink": 3}, {"trail": 2}, {"outline": (1, 1, 2, 3)}, {"viewport": (2, 1, 4, 5)}],
    ids=str,
)
@pytest.mark.parametrize(
    "draw", [render.life, render.day20, lambda b, **o: render.animate([b, ~b], **o)]
)
def test_y_up_is_the_picture_upside_down(draw, options):
    board = np.random.default_rng(0).random((7, 8)) < 0.4
    options = options | {"no_caption": True, "scale": 4, "frames": 3}
    if draw is render.day20:
        options["rule"] = "B017/S01"
    assert_same(draw(board, y_up=True, **options), (p[::-1] for p in draw(board, **options)))


@pytest.mark.parametrize("ways", [["^", "^"], [(1, 0), 1j], ["^", (1, 0)]], ids=str)
def test_with_y_up_things_stay_upright_and_directions_agree(ways):
    def drawn(rows, row, ways, **options):
        marks = {"a": {(row, n): way for n, way in enumerate(ways)}, "w": [((1, 0), (row, 0))]}
        return render.animate(
            [Frame(rows, marks=marks)], cells="text", marks={"a": "arrow"}, **options
        )

    assert_same(drawn(["ab", "cd", "ef"], 0, ways, y_up=True), drawn(["ef", "cd", "ab"], 2, "^^"))


def test_the_colour_bar_has_round_ticks_under_their_colours(written):
    field = np.array([[-0.37, 0.0, 1.0, 1.93, np.nan]])
    picture, texts = written(
        render.animate([field], legend=True, labels="depth", colors="viridis", scale=100)
    )
    assert list(texts) == ["depth", "0", "0.5", "1.0", "1.5", "no data"]
    for text, column in [("0", 1), ("1.0", 2)]:
        on_the_bar = where(picture[100:], picture[50, 100 * column + 50])
        assert on_the_bar[:, 1].mean() == pytest.approx(texts[text][1], abs=3)


def test_a_robust_range_is_that_of_the_percentiles():
    run = np.random.default_rng(0).random((6, 20, 20))
    run[0, 0, 0], run[3:] = 1e6, run[2]
    fixed = render.animate(run, range=tuple(np.percentile(run, [2, 98])), clip=True, legend=True)
    assert_same(render.animate(run, range="robust", legend=True), fixed)
    *_, unclipped = render.animate(run.clip(0.1, 0.9), range=(0, 1), legend=True)
    assert not np.array_equal(list(fixed)[-1][480:], unclipped[480:])


def test_a_robust_range_keeps_zero_blank_and_lone_cells_lit():
    wave = np.linspace(-1, 3, 401)[None]
    (picture,) = render.animate([wave], range="robust", theme="ink", scale=1)
    assert picture[0, 100].min() > 245
    sparse = np.zeros((20, 20))
    sparse[3, 3] = 0.5
    assert_same(render.animate([sparse], range="robust"), render.animate([sparse], range="auto"))


def test_labels_name_values_and_marks(written, cli, tmp_path):
    steps = [Frame("#.o", marks={"m": (0, 0)})]
    _, texts = written(render.animate(steps, legend=True, labels={"#": "wall", "m": "robot"}))
    assert set(texts) == {"wall", ".", "o", "robot"}
    (tmp_path / "a.txt").write_text("#.o\n")
    assert cli("frames a.txt --legend --labels '#=rock,o=sand' -o a.png").status == 0
    assert {"rock", "sand"} <= set(texts)


def test_lines_share_a_scale_and_take_their_marks_colours(written):
    marks = {"up": None, "down": None}
    steps = [Frame("#", facts={"up": n, "down": 10 - n}, marks=marks) for n in range(11)]
    options = {"marks": {"up": "red", "down": "blue"}, "theme": "ink", "caption": False}
    animation = render.animate(steps, chart=["up", "down"], **options)
    picture, texts = written(animation)
    assert {"up", "down"} <= set(texts)
    below_key = int(480 + texts["up"][0] + 8)
    up, down = (np.polyfit(*where(picture[below_key:], c).T[::-1], 1)[0] for c in (RED, BLUE))
    assert up == pytest.approx(-down, rel=0.02)
    assert up < -0.1
    assert where(list(animation)[5][below_key:])[:, 1].max() == pytest.approx(250, abs=15)


def test_each_board_has_its_own_value_of_a_fact():
    def drawn(**options):
        facts = {"reward": np.array([1.5, 7]), "n": 3}
        return render.animate(
            [Frame(np.array([[list("#.")], [list(".#")]]), facts=facts)],
            batch=True,
            scale=60,
            **options,
        )

    (picture,) = drawn()
    for board, (left, words) in enumerate([(0, "0: reward 1.5"), (144, "1: reward 7")]):
        (alone,) = render.animate([["#.", ".#"][board]], scale=60, caption=words)
        assert np.array_equal(picture[: len(alone), left : left + 120], alone)
    assert drawn(chart="reward").size[1] > drawn(chart="n").size[1] - 60


@pytest.mark.parametrize("text", ["Wave", "βЖ↑∇∈", "0.25é"])
def test_the_smooth_font_covers_what_freetype_covers(text):
    file = distribution("ziafont").locate_file("ziafont/fonts/DejaVuSans.ttf")
    ours = Sans(35).lettering(text) / Sans.levels  # An em of 64 pixels.
    large = Image.new("L", (ours.shape[1] * 8, len(ours) * 8))
    ImageDraw.Draw(large).text((0, 61 * 8), text, 255, ImageFont.truetype(str(file), 512), "ls")
    assert abs(ours - np.asarray(large.reduce(8)) / 255).sum() < 0.06 * ours.sum()


@pytest.mark.parametrize(
    ("step", "options"),
    [
        ("#", {"title": "β"}),
        ("#", {"axes": True, "title": "plain"}),
        (Frame("#", facts={"way": "↑"}), {}),
        ("Ж#", {"legend": True}),
        ("↑↓", {"legend": True}),
        ("β", {"cells": "text"}),
        (Frame("#", marks={"m": ["β"]}), {}),
    ],
)
def test_a_figure_takes_the_smooth_font_when_it_needs_it(step, options):
    assert_same(render.animate([step], **options), render.animate([step], font="sans", **options))


def test_a_fact_that_is_not_shown_leaves_the_pixel_font():
    shown = (render.animate([Frame("#", facts={"way": way})], caption="é") for way in "↑a")
    assert_same(*shown)


@pytest.mark.slow
def test_the_main_job_loads_no_font(tmp_path):
    code = "import render, sys; render.day20().save('a.gif'); sys.exit('fontTools' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def test_axes_number_only_the_cells_of_a_thin_grid(written):
    _, texts = written(
        render.animate([["#.", ".#"]], axes=True, chart="step", title="A long title", scale=60)
    )
    assert {text for text in texts if text[-1].isdigit()} == {"0", "1"}


def test_a_robust_range_sees_a_patch_in_a_still_medium():
    field = np.zeros((40, 40))
    field[5, :12], field[20, 20] = np.linspace(0.1, 1, 12), 1000
    assert_same(
        render.animate([field], range="robust"), render.animate([field], range=(0, 1), clip=True)
    )


def test_with_no_numbers_there_is_no_bar(written):
    assert list(written(render.animate([[[np.nan]]], range="auto", legend=True))[1]) == ["no data"]


@pytest.mark.parametrize("values", [[1e-4] * 3, [0.3, 0.1 + 0.2, 0.3], [1.0, None, 1.0]], ids=str)
def test_a_steady_fact_is_a_level_line_on_a_scale_of_its_own_size(written, values):
    steps = [Frame("#", facts={"m": value}, marks={"m": None}) for value in values]
    picture, texts = written(render.animate(steps, chart=["m"], marks={"m": "red"}, theme="ink"))
    rows, columns = where(picture[520:]).T
    assert (np.ptp(rows) < 3, np.ptp(columns) > 380, len(rows) > 380) == (True,) * 3
    amounts = [float(text) for text in texts if "." in text or "e-" in text]
    assert values[0] / 3 < min(amounts) <= values[0] <= max(amounts) < 2 * values[0]


def test_a_board_may_lack_a_fact_that_others_have():
    steps = [Frame(np.ones((2, 3, 3)), facts={"s": [np.nan, n]}) for n in range(3)]
    for chart in ("s", ["s"]):
        assert len(list(render.animate(steps, batch=True, chart=chart))) == 3


def test_letters_keep_their_share_of_a_large_picture():
    small, large = (render.animate(["#"], axes=True, title="T", width=w).size for w in (700, 2100))
    assert large[1] / large[0] == pytest.approx(small[1] / small[0], rel=0.03)


def test_boards_have_one_scale_whatever_their_captions():
    step = Frame(np.ones((2, 7, 7), int), facts={"reward": [1, 123456789012]})
    (picture,) = render.animate([step], batch=True, width=300, colors={1: RED}, columns=2)
    left, right = (len(where(half)) for half in np.array_split(picture, 2, axis=1))
    assert left == right
