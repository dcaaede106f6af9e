import base64
import enum
import io
import itertools
import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import engines
import render
from outside import library
from render import Frame
from render.base import limits
from viewing import assert_same, delays, grey, pictures

BW = {"colors": {"#": "white", ".": "black"}, "scale": 1}
BITS = [[1, 0, 0], [0, 1, 1]]
Tile = enum.Enum("Tile", "WALL FLOOR")


@pytest.mark.parametrize(
    "step",
    [
        BITS,
        np.array(BITS, bool),
        np.array(BITS, np.int64),
        np.array([list("#.."), list(".##")]),
        ["#..", ".##"],
        [list("#.."), list(".##")],
        ["#..\n", ".##\n"],
        [[1, None, None], [None, 1, 1]],
        [(0, 0), (1, 1), (1, 2)],
        "#..\r\n.##",
        "\n#..\n.##\n    ",
        {(0, 0), (1, 1), (1, 2)},
        {(-7, -9): "#", (-6, -8): "#", (-6, -7): "#"},
        Frame(BITS, origin=(5, -5)),
    ],
    ids=repr,
)
def test_every_form_of_a_step(step):
    assert_same(render.animate([step], **BW), [grey(np.array(BITS) * 255)])


@pytest.mark.parametrize("name", ["array_api_strict", "torch", "jax"])
def test_arrays_of_any_backend(name, monkeypatch):
    step = engines.set_up(name, monkeypatch).array(BITS)
    assert_same(render.animate([step], **BW), [grey(np.array(BITS) * 255)])


places = st.tuples(st.integers(-5, 5), st.integers(-5, 5))


@given(
    st.lists(
        st.dictionaries(places, st.integers(1, 255), min_size=1, max_size=5), min_size=1, max_size=4
    )
)
def test_a_wandering_grid_gets_one_canvas_and_steady_colours(steps):
    rows, columns = (
        range(min(axis), max(axis) + 1) for axis in zip(*itertools.chain(*steps), strict=True)
    )
    animation = render.animate(iter(steps), colors={n: (n, n, n) for n in range(256)}, scale=1)
    assert_same(
        animation, (grey([[step.get((r, c), 0) for c in columns] for r in rows]) for step in steps)
    )


def test_an_endless_generator_that_reuses_its_array():
    def steps():
        row = np.zeros((1, 3), bool)
        for at in itertools.count():
            row[0, at % 3] ^= True
            yield row

    animation = render.animate(steps(), frames=2, **BW)
    for _ in range(2):
        assert_same(animation, (grey([row]) for row in ([255, 0, 0], [255, 255, 0], [255] * 3)))


def test_without_frames_it_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 50)
    with pytest.raises(render.Error, match=r"limit of 50 steps.*frames="):
        render.animate(itertools.repeat("#"))


def test_a_frame_places_fills_times_and_captions(tmp_path):
    steps = [
        Frame("#", duration="1s"),
        Frame(".", origin=(0, 2), background="#", facts={"moves": 7}),
    ]
    assert_same(
        render.animate(steps, no_caption=True, **BW), [grey([[255, 0, 0]]), grey([[255, 255, 0]])]
    )
    assert delays(render.animate(steps).save(tmp_path / "a.gif").path) == [1000, 2000]
    assert_same(
        list(render.animate(steps))[1:],
        list(render.animate(steps, caption="step 1/1  moves 7"))[1:],
    )


def test_bounds_hold_and_a_viewport_crops():
    far = [{(0, 1), (10**12, 0)}]
    assert_same(render.animate([{(0, 1)}], bounds=(0, 0, 1, 3), **BW), [grey([[0, 255, 0]])])
    assert_same(render.animate(far, viewport=(0, 0, 1, 3), **BW), [grey([[0, 255, 0]])])


def test_floats_under_a_named_map():
    (picture,) = render.animate([np.array([[-1.0, 1.0]])], range=(-1, 1), colors="viridis", scale=1)
    assert picture.tolist() == [[[0x44, 0x01, 0x54], [0xFD, 0xE7, 0x25]]]


@pytest.mark.parametrize(
    "row", [list("#.OSE@ab"), list(range(-3, 9)), list(range(256)), [0, 1, 10**9], [*Tile, None]]
)
def test_default_colours_tell_values_apart(row):
    (picture,) = render.animate([[row]], scale=1)
    assert len(np.unique(picture[0], axis=0)) == len(row)


@pytest.mark.parametrize(
    "look", [{}, {"colors": "viridis"}, {"colors": "black,gold"}, {"plain": True}]
)
@pytest.mark.parametrize("cells", [(1, 1), (2, 2), (5, 9), (-1, 1), ("a", "b")])
def test_no_value_looks_like_a_gap(look, cells):
    (picture,) = render.animate([{(0, 0): cells[0], (0, 2): cells[1]}], scale=1, **look)
    assert len(np.unique(picture[0], axis=0)) == len(set(cells)) + 1


def test_plain_numbers_are_even_greys():
    assert_same(render.animate(["0123"], plain=True, scale=1), [grey([[0, 85, 170, 255]])])


def test_256_colours_survive_every_format(tmp_path):
    levels = [np.arange(256).reshape(16, 16), np.arange(256).reshape(16, 16).T]
    animation = render.animate(levels, colors=[(n, n, n) for n in range(256)], scale=1)
    for suffix in ("gif", "png", "webp"):
        assert_same(pictures(animation.save(tmp_path / f"a.{suffix}").path), map(grey, levels))


@pytest.mark.parametrize(
    ("step", "options", "cause"),
    [
        ([list(map(str, range(300)))], {}, "limit of 256 different values"),
        ([["#", 0.5]], {}, "0.5 cannot share a grid with '#'"),
        ([[2]], {"range": (0, 1)}, "2.0 is outside the range"),
        (np.zeros((2, 2, 3), int), {}, r"not shape \(2, 2, 3\)"),
        ([[{0}]], {}, "holds a set"),
        (list("#.."), {}, "not a flat list"),
        ([(0.5, 0), (1, 2)], {}, "of integers"),
        ([1, 2], {}, "not a flat list"),
        ("##\n#", {}, "row 1 has 1 cells"),
        ([[]], {}, "empty"),
        (None, {}, "not NoneType"),
        ({0.5j}, {}, r"expected a \(row, column\)"),
        ({(0, 9)}, {"bounds": (0, 0, 5, 5)}, "outside the bounds"),
        ({(0, 10**12)}, {}, "past the limit"),
        (Frame("#", duration=5), {}, "with its unit"),
    ],
)
def test_an_error_names_the_step(step, options, cause):
    with pytest.raises(render.Error, match=f"^step 1: .*{cause}"):
        render.animate([[[0]], step], **options)


@pytest.mark.parametrize("grid", [np.eye(3, dtype=int), "#.\n.#", {(0, 0)}, {(0, 0): "#"}])
def test_one_grid_in_place_of_steps_is_told_to_go_in_a_list(grid):
    with pytest.raises(render.Error, match="put it in a list"):
        render.animate(grid)
    assert len(render.animate([grid])) == 1


@pytest.mark.filterwarnings("ignore:this animation could")
def test_steps_are_not_held(tmp_path):
    def peak(count):
        rng = np.random.default_rng(0)
        tracemalloc.start()
        try:
            steps = (rng.integers(0, 2, (100, 100), np.uint8) for _ in range(count))
            render.animate(steps, scale=1, fps=20).save(tmp_path / "a.gif")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(99)  # So that no import is measured.
    assert peak(600) - peak(100) < 500 * 100 * 100 / 10


@pytest.mark.slow
def test_it_shows_itself_in_a_real_notebook():
    client, notebooks = library("nbclient"), library("nbformat").v4
    cell = notebooks.new_code_cell(
        "import render\nrender.animate(['#.', '.#'], colors='black,white', scale=1)"
    )
    client.NotebookClient(notebooks.new_notebook(cells=[cell]), timeout=120).execute()
    (output,) = cell.outputs
    shown = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
    shown.seek(1)
    assert np.array_equal(shown.convert("RGB"), grey([[0, 255]]))
    assert "step 1" in output.metadata["image/png"]["alt"]


@pytest.mark.slow
def test_it_shows_itself_in_marimo():
    library("marimo")
    script = """
import marimo, render
print(marimo.as_html(render.animate(['#.', '.#'], colors='black,white', scale=1)).text)
"""
    page = subprocess.check_output([sys.executable, "-c", script], text=True)
    (data,) = re.findall(r"data:image/png;base64,([\w+/=]+)", page)
    shown = Image.open(io.BytesIO(base64.b64decode(data)))
    shown.seek(1)
    assert np.array_equal(shown.convert("RGB"), grey([[0, 255]]))


@pytest.mark.parametrize(
    "error", [RuntimeError("ran out of memory slots"), MemoryError(), TypeError("mine")]
)
@pytest.mark.parametrize("where", ["steps", "marks", "array", "colour map"])
def test_the_users_own_exception_passes_through(error, where):
    def failing():
        raise error
        yield

    def fail(*_, **__):
        raise error

    steps = {
        "array": [type("Board", (), {"__array__": fail})()],
        "colour map": ["#"],
        "steps": failing(),
        "marks": (render.Frame(step, marks={"route": failing()}) for step in "#"),
    }
    with pytest.raises(type(error)) as raised:
        render.animate(steps[where], colors=fail if where == "colour map" else None)
    assert raised.value is error
