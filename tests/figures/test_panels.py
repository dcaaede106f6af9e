from pathlib import Path

import numpy as np
import pytest

import render
from outside import library
from viewing import assert_same, delays, pictures

BARE = {"scale": 4, "no_caption": True}
GAP = 24
LIT = (79, 216, 200)  # In the default theme.


def test_they_keep_in_step_and_a_shorter_one_holds_its_last(tmp_path):
    short, long = render.day11(frames=2, delay="300ms", **BARE), render.day11(frames=5, **BARE)
    animation = render.panels([short, long, short], columns=2)
    assert animation.size == (80 + GAP, 80 + GAP)
    held = [*short, *[list(short)[-1]] * 3]
    assert_same((picture[:40, :40] for picture in animation), held)
    assert_same((picture[:40, -40:] for picture in animation), long)
    assert_same((picture[-40:, :40] for picture in animation), held)
    assert delays(animation.save(tmp_path / "a.gif").path) == [300, 300, 100, 100, 100, 2000]


def test_panels_nest():
    one, other = render.day11(frames=2, **BARE), render.day11(frames=1, theme="ember", **BARE)
    column = render.panels([one, other], columns=1)
    whole = render.panels([column, one])
    assert whole.size == (80 + GAP, 80 + GAP)
    assert_same((picture[:, :40] for picture in whole), column)
    assert_same((picture[:40, -40:] for picture in whole), one)


def test_more_colours_than_a_palette_holds(tmp_path):
    ramp = [np.linspace(0, 1, 250)[None].repeat(2, axis=0)]
    parts = [
        render.animate(ramp, range=(0, 1), colors=name, scale=1) for name in ("magma", "turbo")
    ]
    (picture,) = pictures(render.panels(parts, columns=1).save(tmp_path / "a.png").path)
    assert_same([picture[:2], picture[-2:]], [*parts[0], *parts[1]])


def test_charts_of_one_fact_share_a_scale():
    def charted(value):
        return render.animate([render.Frame("." * 40, facts={"n": value})], chart="n", scale=8)

    (picture,) = render.panels([charted(2), charted(8)])
    heights = (picture == LIT).all(axis=2).sum(axis=0)
    assert heights[:320].max() / heights[-320:].max() == pytest.approx(0.25, abs=0.02)


def test_several_files_are_panels_named_after_them(cli):
    Path("a.txt").write_text("19\n58")
    Path("b.txt").write_text("123\n456")
    assert cli("day11 a.txt b.txt --frames 3 --columns 1 --title Two -o a.gif").status == 0
    parts = [render.day11(name, frames=3) for name in ("a.txt", "b.txt")]
    expected = render.panels(parts, labels=["a", "b"], columns=1, title="Two")
    assert_same(pictures(Path("a.gif")), expected)


def test_without_a_scale_they_share_a_page():
    assert 800 < render.panels([render.day20(frames=9)] * 3).size[0] <= 960 + 2 * GAP


BOARDS = np.random.default_rng(0).integers(0, 10, (3, 4, 6))


def test_a_batch_of_puzzles():
    parts = [render.day11(board, frames=3, **BARE) for board in BOARDS]
    expected = render.panels(parts, labels=["0", "1", "2"])
    assert_same(render.day11(BOARDS, batch=True, frames=3, **BARE), expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "form", [np.asarray, np.ndarray.tolist, lambda b: library("torch").tensor(b)]
)
def test_a_batch_of_steps_shares_its_colours(form):
    batch = np.array([0, 1, 2]).reshape(3, 1, 1) * np.ones((2, 2), int)
    look = {"scale": 9, "plain": True}
    greys = {0: "black", 1: "#808080", 2: "white"}
    parts = [render.animate([b, b * 0], colors=greys, scale=9, no_caption=True) for b in batch]
    expected = render.panels(parts, labels=["0", "1", "2"])
    actual = render.animate([form(batch), form(batch * 0)], batch=True, **look)
    boards = np.s_[-18:, np.arange(actual.size[0]) % (18 + GAP) < 18]
    assert_same((picture[boards] for picture in actual), (picture[boards] for picture in expected))


def test_a_batch_of_colours_with_their_channels_first():
    batch = np.random.default_rng(0).integers(0, 256, (2, 3, 30, 30), np.uint8)
    recorder = render.Recorder(batch=True, channels="first", scale=1)
    recorder.add(batch)
    (picture,) = recorder.animation()
    assert_same([picture[-30:, :30], picture[-30:, -30:]], batch.transpose(0, 2, 3, 1))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda one: render.panels([]), "1 to 64 panels"),
        (lambda one: render.panels([one, "a.gif"]), "not str"),
        (lambda one: render.panels([one], labels=["a", "b"]), "2 labels for 1"),
        (lambda one: render.panels([one, one], labels="ab"), "in a list"),
        (lambda one: render.panels([render.panels([one] * 9)] * 9), "1 to 64 panels, not 81"),
        (lambda one: render.animate([BOARDS[0]], batch=True), "step 0: a batch is"),
        (lambda one: render.animate([BOARDS, BOARDS[:2]], batch=True), "step 1: its shape"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(render.Error, match=cause):
        call(render.day11(frames=0))


def test_a_batch_among_panels_meets_a_width():
    parts = [render.animate([BOARDS], batch=True), render.animate([BOARDS[0]])]
    assert 500 < render.panels(parts, width=640).size[0] <= 640


def test_rows_of_nested_panels_are_as_tall_as_they_need():
    one = render.day11(frames=0, **BARE)
    column = render.panels([render.panels([one, one], columns=1), one], columns=1)
    assert column.size == (40, 3 * 40 + 2 * GAP)
