"""Goldens that release e15022c drew. To add one, run `--golden-update` where that is installed."""

import enum

import numpy as np
import pytest

import render

Tile = enum.Enum("Tile", "WALL SAND WATER")
Y, X = np.mgrid[:6, :9]
NUMBERS = [(X * Y + step) % 4 for step in range(4)]
WAVES = [((X + 2 * Y + step) % 11) / 10 for step in range(4)]
WALK = [{(step // 2, column) for column in range(step + 1)} for step in range(9)]
TEXT = ["#o..\n#..@", "#.o.\n#.@.", "#..o\n#@.."]
FRAMES = [
    render.Frame(
        TEXT[n], origin=(0, -n), duration=["30ms", None, "1s"][n], facts={"n": n, "half": n / 2}
    )
    for n in range(3)
]
MARKED = [render.Frame(step, marks={"a": (1, n), "b": n == X}) for n, step in enumerate(NUMBERS)]
RGB = [np.dstack([X * 28, Y * 40, X * 0 + 60 * step]).astype(np.uint8) for step in range(3)]

OWN_STEPS = {
    "numbers": (NUMBERS, {"legend": True}),
    "digits": (NUMBERS, {"digits": True, "scale": 12, "theme": "paper"}),
    "listed_colours": (NUMBERS, {"colors": ["navy", "tan", "red", "white"], "cells": "dot"}),
    "range": (WAVES, {"range": (0, 1), "theme": "ember", "fps": 30}),
    "auto_range_shrunk": (WAVES, {"range": "auto", "shrink": 2}),
    "set": (WALK, {"length": "1s", "margin": 1, "loop": 2}),
    "set_followed": (WALK, {"camera": "follow", "window": (3, 4)}),
    "set_by_reach": (WALK, {"color_by": "reach", "coords": "xy", "title": "A walk"}),
    "text": (TEXT, {"cells": "text", "scale": 12}),
    "text_with_a_trail": (
        TEXT,
        {"trail": 2, "colors": {"#": "gray", "o": "gold", "@": "red", ".": "black"}},
    ),
    "enums": ([[list(Tile), list(Tile)[::-1]]], {"cells": "grid"}),
    "frames": (FRAMES, {"chart": "n"}),
    "marks": (MARKED, {"marks": {"a": "red", "b": "white outline"}, "outline": (1, 1, 2, 3)}),
    "colours": (RGB, {"viewport": (-1, 2, 5, 5), "hold": 0}),
    "batch": ([np.stack(NUMBERS)] * 2, {"batch": True, "columns": 2}),
}


@pytest.mark.parametrize("name", OWN_STEPS)
def test_own_steps(golden, name):
    steps, options = OWN_STEPS[name]
    golden.check(render.animate(steps, **{"scale": 8} | options))


def test_day11(golden):
    golden.check(render.day11(frames=4, every=3, scale=12, chart="flashes", legend=True), "figure")
    golden.check(render.day11(frames=2, start=2, waves=True, cells="spark", scale=9), "waves")


def test_day20(golden):
    calm = {"background": "calm", "camera": "fit", "scale": 3}
    golden.check(render.day20(frames=6, **calm), "calm")
    golden.check(render.day20(frames=4, colors="black,gold", width=150), "narrow")


def test_life_in_panels(golden):
    glider = render.life("bo$2bo$3o!", frames=5, trail=2, scale=6)
    highlife = render.life("3o$obo$o!", frames=3, rule="B36/S23", scale=6, theme="ink")
    golden.check(render.panels([glider, highlife], labels=["one", "two"], title="Life"))
