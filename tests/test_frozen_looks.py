"""Users' goldens depend on these pixels and timings. A new look gets a new name, not an update."""

import pytest

import render
from render.color.themes import THEMES
from render.options.keywords import CELL_SHAPES

FINALE = "7887\n8998"


@pytest.mark.parametrize("theme", THEMES)
def test_themes(golden, theme):
    golden.check(render.day11("0123\n4567\n8998", frames=1, theme=theme, scale=48), "day11")
    golden.check(render.day11(FINALE, waves=True, theme=theme, scale=24), "finale")
    golden.check(render.day20(frames=1, theme=theme, background="soft", scale=4), "day20")


@pytest.mark.parametrize("cells", [shape for shape in CELL_SHAPES if shape != "text"])
def test_cells(golden, cells):
    golden.check(render.day11(frames=1, cells=cells, scale=17), "day11")
    golden.check(render.day11(frames=1, cells=cells, scale=24, digits=True), "digits")
    golden.check(render.day20(frames=1, cells=cells, scale=9, colors="white,navy"), "day20")


@pytest.mark.parametrize("theme", THEMES)
def test_rings(golden, theme):
    golden.check(render.day20(start=14, frames=15, theme=theme, scale=2, no_caption=True))


def test_plain(golden):
    golden.check(render.day11(frames=10, plain=True), "day11")
    golden.check(render.day20(frames=10, plain=True), "day20")


def test_font(golden):
    text = "".join(map(chr, range(32, 127))) + " ÀéîõüÅçžßæøł ·•\u00d7°…\u2013—→←∞©"
    golden.check(
        render.day11(frames=0, caption=text.replace("{", "{{").replace("}", "}}"), cells="square")
    )


def test_text_cells(golden):
    art = "".join(map(chr, range(0x2500, 0x25A0))) + "←↑→↓↔↕↖↗↘↙▲▶▼◀►◄"
    rows = [" ".join(art[at : at + 16]) for at in range(0, len(art), 16)]
    for scale in (9, 20, 27):
        golden.check(render.animate([rows], cells="text", scale=scale), f"art_{scale}")
    golden.check(render.animate(["#.Sg@É"], cells="text", theme="paper"), "letters")
    golden.check(render.animate([[[-20, 7, 100]]], cells="text"), "numbers")
    golden.check(render.animate([{(0, 0), (1, 9)}], cells="text"), "set")
    golden.check(render.day11(FINALE, waves=True, cells="text", scale=24), "finale")
    golden.check(render.day11(frames=2, cells="text"), "day11")
    golden.check(render.day20(frames=1, cells="text", background="soft"), "day20")


def test_life(golden):
    golden.check(render.life(frames=4))


def test_random_boards_shrunk(golden):
    golden.check(render.day11(random="64x96", seed=1, frames=3, shrink=4, scale=4), "day11")
    golden.check(render.day20(random="64x96", seed=1, frames=3, shrink=4, scale=4), "day20")


def test_default_colours_of_users_values(golden):
    golden.check(render.animate(["#.", "#.OSE@ab"], scale=8), "symbols")
    golden.check(render.animate(["0123456789"], scale=8), "digits")
    golden.check(render.animate([[[n / 9 for n in range(10)]]], range=(0, 1), scale=8), "range")
    golden.check(render.animate([[range(10)]], colors="magma", scale=8), "named")
    golden.check(
        render.animate([[[n / 9 for n in range(-4, 10)] + [float("nan")]]], scale=8), "signs"
    )
    golden.check(render.animate([[range(10)]], colors="labels", scale=8), "labels")


@pytest.mark.parametrize(
    "past",
    [{"color_by": "reach"}, {"color_by": "age"}, {"trail": 3}],
    ids=["reach", "age", "trail"],
)
def test_history(golden, past):
    golden.check(render.day11(start=7, frames=9, scale=12, no_caption=True, **past), "day11")
    golden.check(render.day20(start=9, frames=10, scale=2, theme="paper", **past), "day20")
    golden.check(render.life(start=60, frames=60, shrink=2, scale=4, **past), "shrunk")
    golden.check(render.animate(["#ab..", "#.ab.", "#..ab"], scale=4, **past), "symbols")


@pytest.mark.parametrize("scale", [7, 24])
@pytest.mark.parametrize("cells", ["square", "hex"])
def test_things(golden, cells, scale):
    shapes = ["circle", "ring", "square", "diamond", "triangle", "star", "cross"]
    marks = {shape: (0, column) for column, shape in enumerate(shapes)}
    marks["arrow"] = {(1, column): (column - 3, 2) for column in range(7)}
    marks["text"] = {(2, 0): 7, (2, 1): "ab"}
    marks["line"] = [(2, 2), (3, 3), (2.5, 4.5), (2.5, 6)]
    marks["wall"] = [((3, 0), (3, 1)), ((2, 1), (3, 1))]
    step = render.Frame([list(range(7))] * 4, marks=marks)
    looks = {name: name for name in marks}
    golden.check(render.animate([step], marks=looks, cells=cells, scale=scale, legend=True))


def test_a_figure_for_a_paper(golden):
    steps = [render.Frame([[n / 7 - k for n in range(12)]] * 5, facts={"a": k}) for k in range(2)]
    look = {"axes": True, "legend": True, "range": "robust", "chart": ["a", "step"], "digits": True}
    golden.check(render.animate(steps, title="Wave βЖ↑∑", labels="depth", theme="ink", **look))
