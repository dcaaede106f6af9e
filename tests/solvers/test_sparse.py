"""Boards that are mostly empty, on which the C core steps only the tiles that change."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from render.solvers.box import Box
from render.solvers.life_patterns import parse_pattern
from render.solvers.life_rules import parse_rule

import engines
import golly
import render
from outside import missing, program
from render.solvers import day20, native

PARTING_GLIDERS = "3o$o$bo10$12bo$13bo$11b3o!"
PATTERNS = Path("/usr/share/golly/Patterns/Life")
LIFE = parse_rule("B3/S23")


@pytest.fixture(autouse=True)
def c_core():
    if not native.BUILT:
        missing("the C core")


def cells_of(rle):
    return parse_pattern(rle, pytest.fail)[0]


def test_gliders_that_part_cost_no_more_as_they_go():
    cells = cells_of(PARTING_GLIDERS)
    for image in day20.states(LIFE, cells, [1000, 100_000]):
        assert image.board.size <= 8 * 48**2
    assert image.lit == 10
    assert image.extent() == Box(0, 0, *cells.shape).grown(25_000, 25_000)  # A cell in four steps.
    np.testing.assert_array_equal(image.window(Box(-25_000, -25_000, 3, 3)), cells[:3, :3])
    np.testing.assert_array_equal(image.window(Box(25_012, 25_011, 3, 3)), cells[-3:, -3:])


def test_they_are_drawn_to_the_last_step_allowed():
    with pytest.warns(render.Note) as notes:
        *_, last = render.life(PARTING_GLIDERS, frames=100_000, every=50_000, plain=True)
    assert "50,015 rows and 50,014 columns" in str(notes[0].message)
    lit = np.argwhere((last != last[0, -1]).any(axis=2))
    assert lit.min() < 5 < len(last) - 5 < lit.max()
    assert len(lit) <= 8


def test_what_needs_the_whole_box_is_refused():
    steps = {"frames": 100_000, "every": 100_000}
    with pytest.raises(render.Error, match="after 100,000 steps the board would be 50,015x50,014"):
        list(render.states("life", PARTING_GLIDERS, **steps))
    with pytest.raises(render.Error, match="remember 50,015 rows of 50,014 cells"):
        render.life(PARTING_GLIDERS, camera="follow", trail=2, **steps)


def test_a_camera_follows_one_without_reading_the_box(tmp_path, monkeypatch):
    read, window = [], day20.Image.window

    def spy(image, box, shrink=1):
        read.append(box.height * box.width / shrink**2)
        return window(image, box, shrink)

    monkeypatch.setattr(day20.Image, "window", spy)
    options = {"frames": 100_000, "every": 20_000, "plain": True, "scale": 1}
    animation = render.life(PARTING_GLIDERS, camera="follow", **options)
    assert [np.count_nonzero(picture[..., 0]) for picture in animation] == [10, 5, 5, 5, 5, 5]
    animation.save(tmp_path / "a.html")
    assert max(read) <= 256**2


def test_a_length_measures_only_the_steps_that_it_draws(monkeypatch):
    measured, extent = [], native.day20.TiledBoard.extent
    monkeypatch.setattr(
        native.day20.TiledBoard, "extent", lambda board: measured.append(1) or extent(board)
    )
    animation = render.life(PARTING_GLIDERS, frames=2000, length="5s")
    assert 0 < len(measured) <= len(animation) == 41


@pytest.mark.slow
# Life, HighLife, a rule that grows at full speed, and two whose backgrounds do not stay dark.
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2/S", "B013/S23", "B0123478/S01234678"])
def test_tiles_that_sleep_and_wake_match_the_array_code(rule):
    @settings(max_examples=settings().max_examples // 4)
    @given(seed=st.integers(0, 10**6), at=st.lists(st.integers(1, 90), max_size=3).map(sorted))
    def check(seed, at):
        rng, cells = np.random.default_rng(seed), np.zeros((150, 150), np.uint8)
        for top, left in rng.integers(0, 143, (9, 2)):
            cells[top : top + 7, left : left + 7] = rng.random((7, 7)) < 0.4
        windows = []
        for name in ("numpy", "c-tiled", "c"):
            with pytest.MonkeyPatch.context() as patch:
                if name != "numpy":
                    engines.set_up(name, patch)
                patch.setattr(native, "BUILT", name != "numpy")
                images = day20.states(parse_rule(rule), cells, at)
                windows.append([image.window(Box(-91, -91, 332, 332)) for image in images])
        np.testing.assert_array_equal(windows[1:], windows[:1] * 2)

    check()


def test_a_board_is_tiled_only_while_it_is_sparse():
    soup = (np.random.default_rng(1).random((60, 60)) < 0.4).astype(np.uint8)
    for rule, cells, kinds in [
        (LIFE, soup, ["DenseBoard", "TiledBoard"]),
        (parse_rule("B2/S"), soup[:4, :4], ["TiledBoard", "DenseBoard"]),
    ]:
        first, *_, last = day20.states(rule, cells, [1, 300, 600, 900])
        assert [type(image.board).__name__ for image in (first, last)] == kinds


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "Breeders/LWSS-breeder.rle",
        "Breeders/spacefiller.rle",
        "Methuselahs/ark1.rle",
        "Signal-Circuitry/Turing-Machine-3-state.rle",
        "Signal-Circuitry/loafer-mwss-signal-loop.rle.gz",
    ],
)
def test_golly_agrees_on_its_own_patterns(name, tmp_path):
    path = PATTERNS / name
    if not path.exists():
        missing("Golly's collection of patterns")
    expected = golly.advance(program("bgolly"), path, 1001, tmp_path / "out.rle")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        cells, _ = parse_pattern(file.read(), lambda _: None)
    image = next(day20.states(LIFE, cells, [1001]))
    np.testing.assert_array_equal(golly.as_golly_writes(image), expected)
