"""A golden knows what its cells hold, and tells a change of value from one of look."""

import ast
import copy
import random
import re
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from PIL import Image

import render
from outside import ROOT
from render import Frame, animate
from render.base.png_chunks import SIGNATURE, chunk
from render.golden.difference import compare
from render.golden.store import read_stored, write_golden
from render.golden.subjects import as_clip
from render.golden.tolerance import Tolerance
from viewing import assert_same, pictures

FIELD = np.random.default_rng(0).random((3, 6, 7))
SAME_VALUES = "look: the values are the same, and only the look differs"


@pytest.fixture
def said(tmp_path):
    """The lines of a failure against a golden of the first subject. None at all, if it passes."""

    def lines(old, new, has_values=True, **tolerance):
        clip = as_clip(old)
        write_golden(clip if has_values else clip._replace(tracks=()), tmp_path / "a.png")
        difference = compare(read_stored(tmp_path / "a.png"), as_clip(new), Tolerance(**tolerance))
        return str(difference or "").splitlines()

    return lines


def marked(where):
    return [Frame("...", marks={"m": where})]


@pytest.mark.parametrize(
    ("old", "new", "options", "line"),
    [
        ([">.", "v."], [">.", "^."], {}, "step 1, cell (0, 0): expected 'v', got '^'"),
        (["O@.", "O@."], ["O@.", "O@A"], {}, "step 1, cell (0, 2): expected '.', got 'A'"),
        (
            [{(5, 5)}],
            [{(5, 5), (-900, 9)}],
            {},
            "step 0, cell (-900, 9): expected nothing, got '1'",
        ),
        ([[[1, 2]]], [[[1, 2.5]]], {}, "step 0, cell (0, 1): expected '2', got 2.5"),
        (
            np.uint8([[[[255, 0, 0]]]]),
            np.uint8([[[[0, 0, 255]]]]),
            {},
            "step 0, cell (0, 0): expected #ff0000, got #0000ff",
        ),
        (
            [["#.", ".."]],
            [["##", ".."]],
            {"y_up": True, "axes": True},
            "step 0, cell (0, 1): expected '.', got '#'",
        ),
        (marked((0, 1)), marked((0, 2)), {}, "step 0, cell (0, 1): expected m, got no m"),
        (marked([(0, 1)]), marked([(0, 1)] * 2), {}, "step 0, cell (0, 1): expected m, got 2 of m"),
        (marked(["^.."]), marked([">.."]), {}, "step 0, cell (0, 0): expected m (^), got m (>)"),
        (["#", "."], ["#", ".", "."], {}, "expected the run to end at step 1, not 2"),
        (
            [Frame("#", facts={"n": 1})],
            [Frame("#", facts={"n": 2})],
            {},
            "step 0, the fact n: expected 1, got 2",
        ),
        (
            [np.zeros((2, 1, 2))],
            [np.eye(2)[:, None] * [0, 1]],
            {"batch": True},
            "step 0, panel '1', cell (0, 1): expected '0', got '1'",
        ),
    ],
)
def test_the_first_line_names_the_change(said, old, new, options, line):
    assert said(animate(old, **options), animate(new, **options))[0] == f"values: {line}"


def test_a_doubled_field_fails_with_both_ranges(said):
    field = np.array([[[0, 0.25, 1]]])
    assert said(*(animate(field * by, range="auto") for by in (1, 2))) == [
        "values: step 0, cell (0, 1): expected about 0.249, got 0.5",
        "range: expected 0 to 1, got 0 to 2",
    ]


@pytest.mark.parametrize("span", [None, "auto", "robust"])
def test_the_last_bits_of_a_float_fail_nothing(said, span):
    assert said(animate(FIELD, range=span), animate(FIELD * (1 + 1e-13), range=span)) == []


LOOKS = [
    {"theme": "paper"},
    {"scale": 12, "cells": "hex", "margin": 2},
    {"colors": "RdBu", "legend": True, "axes": True, "y_up": True},
    {"trail": 2, "delay": "300ms", "title": "T"},
    {"every": 2, "no_caption": True},
    {"camera": "follow", "window": (3, 3)},
]
RUNS = {
    "floats": lambda **look: animate(FIELD - 0.3, **look),
    "text": lambda **look: animate(["#ab.", "#.ab", "b#.a"], **look),
    "marks": lambda **look: animate([Frame(f > 0.5, marks={"m": f > 0.8}) for f in FIELD], **look),
    "day20": lambda **look: render.day20(frames=2, **look),
    "life": lambda **look: render.life(frames=2, **look),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:an even every")
@pytest.mark.parametrize("look", LOOKS, ids=str)
@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_another_look_is_told_from_other_values(said, run, look):
    assert said(run(), run(**look))[0] == SAME_VALUES
    assert said(run(**look), run(), values_only=True) == []


def test_the_views_of_the_puzzles_are_looks(said):
    assert said(render.day20(frames=3), render.day20(frames=3, background="calm"))[0] == SAME_VALUES
    assert said(render.day11(frames=3), render.day11(frames=3, digits=True))[0] == SAME_VALUES


def test_values_only_lets_no_value_pass_and_a_tolerance_still_holds(said):
    old, new = animate([">.", "v."]), animate([">.", "^."])
    assert said(old, new, values_only=True)
    assert not said(old, new, max_pixels=1)


def test_a_golden_without_values_names_none_that_it_cannot_know(said):
    assert said(animate([">.", "v."]), animate([">.", "^."]), has_values=False) == []
    old, new = animate(["O@.", "O@."]), animate(["O@.", "O@A"])
    lines = said(old, new, has_values=False, values_only=True)
    assert re.search(r"expected #\w{6}, got #\w{6}, which is 'O'", lines[0])
    assert "could not be compared" in lines[-1]


def test_a_golden_is_still_an_ordinary_apng(tmp_path):
    write_golden(as_clip(animation := animate(FIELD)), tmp_path / "a.png")
    assert_same(pictures(tmp_path / "a.png"), animation)


def deep_png(path, samples):
    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[samples.shape[2]]
    header = struct.pack(">II5B", *samples.shape[1::-1], 16, colour_type, 0, 0, 0)
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in samples)
    parts = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(SIGNATURE + b"".join(parts))
    return path


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_all_sixteen_bits_count(said, cli, tmp_path, channels):
    samples = np.full((3, 4, channels), 300)
    old, same = (deep_png(tmp_path / name / "1.png", samples) for name in ("old", "same"))
    samples[1, 2, -1] = 301
    new = deep_png(tmp_path / "new/1.png", samples)
    assert (cli("diff old same").status, cli("diff old new").status) == (0, 1)
    assert said(old, same) == []
    assert re.fullmatch(
        r"values: picture 0, pixel \(1, 2\): expected .*300.*, got .*301\)?", *said(old, new)
    )


def test_sixteen_bits_in_pillow_images(said):
    old, new = ([Image.fromarray(np.uint16([[0, n]]))] for n in (7, 9))
    assert said(old, new) == ["values: picture 0, pixel (0, 1): expected 7, got 9"]


# Bugs planted in the gallery's own programs.

GALLERY = (ROOT / "docs/gallery.md").read_text("utf-8")
PROGRAMS = {
    re.search(r'save\("(\w+)', code)[1]: code
    for code in re.findall(r"```python\n(.*?)```", GALLERY, re.S)
    if re.search(r'recorder.save\("(sand|policy|maze|boxes|wolves|snowflake|ising)\.', code)
}
SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.Eq: ast.NotEq}


class EnoughError(Exception):
    pass


def run(tree, monkeypatch):
    """The first steps of a program, and their animation."""
    steps, made = [], []

    class Spy(render.Recorder):
        def __init__(self, **options):
            made.append(self)
            super().__init__(**options | {"length": None, "fps": None, "scale": 3, "glide": 1})

        def add(self, step, /, **facts):
            super().add(step, **facts)
            steps.append(copy.deepcopy(step if isinstance(step, Frame) else Frame(step)))
            if len(steps) == 10:
                raise EnoughError

    with monkeypatch.context() as patch, pytest.raises(EnoughError):
        patch.setattr(render, "Recorder", Spy)
        patch.setattr(Spy, "save", lambda *_: None)
        exec(compile(tree, "gallery", "exec"), {})
    return steps, made[0].animation()


def mutants(code, seed):
    """The program with one operator or integer changed, in a loop or a function."""
    draw, tree = random.Random(seed), ast.parse(code)
    blocks = [node for node in tree.body if isinstance(node, ast.For | ast.While | ast.FunctionDef)]
    nodes = [node for block in blocks for line in block.body for node in ast.walk(line)]
    for node in draw.sample(nodes, len(nodes)):
        before = dict(vars(node))
        if type(getattr(node, "op", None)) in SWAPS:
            node.op = SWAPS[type(node.op)]()
        elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
            node.ops = [SWAPS[type(node.ops[0])]()]
        elif isinstance(node, ast.Constant) and type(node.value) is int:
            node.value += 1
        else:
            continue
        yield tree
        vars(node).update(before)


def cells_of(step, code):
    cells = step.cells
    if not isinstance(cells, dict):
        return dict(
            np.ndenumerate(
                np.ma.filled(cells, 0) if hasattr(cells, "ndim") else [*map(list, cells)]
            )
        )
    if '"axial"' in code:
        return {(r, q + r // 2): value for (q, r), value in cells.items()}
    return {key[:: -1 if '"xy"' in code else 1]: value for key, value in cells.items()}


def plain(mark):
    if getattr(mark, "ndim", 0) == 3:
        return mark.tolist()
    return sorted(map(str, np.atleast_2d(mark).tolist())) if not isinstance(mark, set) else mark


def first_difference(good, bad, code):
    """Its step and cell, with None for the cell if it is in a mark. Floats differ by a level."""
    for number, (old, new) in enumerate(zip(good, bad, strict=True)):
        was, now = cells_of(old, code), cells_of(new, code)
        if cells := [cell for cell in was | now if was.get(cell) != now.get(cell)]:
            return number, min(cells)
        if any(plain(old.marks[name]) != plain(new.marks[name]) for name in old.marks):
            return number, None
    return None


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", PROGRAMS)
def test_planted_bugs_are_caught_at_their_first_step_and_cell(said, monkeypatch, name):
    code, caught = PROGRAMS[name], 0
    good, golden = run(ast.parse(code), monkeypatch)
    for tree in mutants(code, seed=name):
        if name == "sand" and "y - 1" in ast.unparse(tree):
            continue  # Its grains would rise for ever.
        try:
            bad, animation = run(tree, monkeypatch)
        except (Exception, pytest.fail.Exception):  # A bug that crashes needs no golden.
            continue
        if first := first_difference(good, bad, code):
            step, cell = first
            assert said(golden, animation)[0].startswith(f"values: step {step}, cell {cell or ''}")
            if (caught := caught + 1) == 5:
                break
    assert caught


def test_a_far_wider_range_cannot_vouch_for_the_values(said):
    lines = said(
        animate(FIELD, range=(0, 1)), animate(1 - FIELD, range=(0, 1000)), values_only=True
    )
    assert "could not be compared" in lines[-1]


@pytest.mark.parametrize(
    ("old", "new", "look"),
    [
        ({(0, 0): 1e9, (0, 1): 2.0}, {(0, 0): 1e9, (0, 1): 900.0}, "circle"),
        ({(0, 0): 1.0}, [(0, 0)], "circle"),
        ([(0, 0), (0, 1), (0, 2)], [(0, 1), (0, 0), (0, 2)], "line"),
    ],
)
def test_changes_to_a_mark_that_its_look_hides(said, old, new, look):
    pair = (animate(marked(where), marks={"m": look}) for where in (old, new))
    assert said(*pair, values_only=True, max_distance=1)[0].startswith("values: step 0")


def test_a_fact_counts_in_every_digit_that_is_shown(said):
    def shown(x):
        return animate([Frame("#", facts={"x": x})])

    assert "the fact x" in said(shown(1000000.0), shown(1000009.0))[0]
    assert said(shown(0.123456789), shown(0.12345679)) == []


@pytest.mark.parametrize("jump", [30, 5000])
def test_a_following_camera_hides_no_jump(said, jump):
    def walk(jump):
        steps = [{(0, 0), (300, 5010)}] * (jump > 99) + [
            {(0, n + jump * (n > 2))} for n in range(6)
        ]
        return animate(steps, camera="follow", window=(4, 4))

    assert said(walk(jump), walk(jump + 9))[0].startswith(f"values: step {3 + (jump > 99)}")


def test_a_shrunk_block_is_blamed_only_if_its_mean_changed(said):
    old, new = ([[[0, 1, 2, 2], [1, 1, 3, 4]], [[0, 1, 2, n], [1, 1, 3, 4]]] for n in (2, 9))
    assert "step 1, cell (0, 2)" in said(animate(old, shrink=2), animate(new, shrink=2))[0]


def test_many_integers_are_exact(said):
    old = np.arange(1000).reshape(1, 25, 40)
    assert (
        "cell (0, 7): expected about 7, got 8" in said(animate(old), animate(old + (old == 7)))[0]
    )


def test_a_break_in_a_line_and_agents_that_trade_places(said):
    whole, broken = [(0, 0), (0, 1), (0, 2)], [(0, 0), None, (0, 1), (0, 2)]
    assert said(*(animate(marked(m), marks={"m": "line"}) for m in (whole, broken)))[0].startswith(
        "values"
    )
    runs = (marked(whole) + marked(m) for m in (whole, whole[::-1]))
    assert "point 0 of m" in said(*(animate(run, glide=2) for run in runs))[0]


def test_what_is_no_change_of_value(said):
    class Rock:
        pass

    def clipped(high):
        return animate([[[0.1, 0.9]]], range=(0, high), clip=True)

    assert said(*(animate([[[rock, 0]]]) for rock in (Rock(), Rock()))) == []
    assert said(clipped(1), clipped(0.5))[0] == SAME_VALUES
    assert said(render.day11(frames=3), render.day11(frames=3, waves=True))[0] == SAME_VALUES


@pytest.mark.parametrize("far", [(-900, 9), (9000, 9000)], ids=str)
def test_a_far_cell_is_named_without_a_huge_canvas(said, far):
    tracemalloc.start()
    try:
        first, *_ = said(animate([{(5, 5)}]), animate([{far}]))
        assert tracemalloc.get_traced_memory()[1] < 2**29
    finally:
        tracemalloc.stop()
    assert first.startswith("values: step 0, cell")
