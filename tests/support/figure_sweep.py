"""A second seeded sweep, over histories, cameras, marks, text, colour, shrinking and panels.

To record a release, install it and run `python figure_sweep.py > COMMIT.json`.
"""

import json
import random
import sys
from functools import partial

import numpy as np

import render
import sweep

EXTRAS = {
    "margin": [0, 1, 3],
    "cells": ["square", "grid", "dot", "glow", "spark", "text"],
    "digits": [True],
    "theme": ["lagoon", "ember", "chalk", "dusk", "dawn"],
    "colors": ["black,gold", "white,teal,red,navy", "viridis"],
    "title": ["A title"],
    "legend": [True],
    "chart": ["step"],
    "outline": [(1, 1, 2, 3), (-1, -1, 3, 3)],
    "camera": ["fit", "follow"],
    "color_by": ["reach", "age"],
    "trail": [1, 3, 20],
    "shrink": [2, 3],
    "viewport": [(1, 1, 4, 5)],
    "caption": ["at {step}"],
}
SIMULATIONS = {
    "day11": {"waves": [True], "every": [2, 3], "start": [2], "random": ["7x9"]},
    "day20": {"every": [3], "background": ["soft", "calm"], "blocks": ["any"], "start": [2]},
    "life": {"every": [2, 3], "rule": ["B36/S23", "B017/S01"], "blocks": ["any"]},
}
MARK_STYLES = ["fill", "tint", "outline", "red tint", "white outline", "navy"]


def options_from(draw, offered, chance=0.17):
    chosen = {name: draw.choice(some) for name, some in offered.items() if draw.random() < chance}
    if chosen.get("camera") == "follow" and draw.random() < 0.7:
        chosen["window"] = draw.choice(["3x4", "8x6"])
    size = draw.choice([{"scale": 9}, {"scale": 14}, {"scale": 3}, {"width": 300}, {"scale": 20}])
    return chosen | size


def simulation(draw):
    name = draw.choice(list(SIMULATIONS))
    options = options_from(draw, EXTRAS | SIMULATIONS[name])
    if name == "day20":  # The upgrade step, which gives the released picture.
        options.setdefault("color_by", "value")
    pattern = "bo$2bo$3o!" if name == "life" else None
    return getattr(render, name)(pattern, frames=draw.randint(4, 12), **options)


def colored(levels, channels):
    def form(board):
        rows, columns = np.indices(np.shape(board))
        planes = [np.multiply(board, 25), rows * levels, columns * levels, np.sign(board) * 200]
        return np.dstack(planes[:channels]).astype(np.uint8).repeat(3, 0).repeat(3, 1)

    return sweep.NUMBERS, form


FORMS = sweep.CHANGEABLE | sweep.FRESH | {"rgb": colored(0, 3), "rgba": colored(30, 4)}


def marked(steps, draw):
    visited = np.zeros((3, 4), bool)
    for number, cells in enumerate(steps):
        visited[draw.randrange(3), draw.randrange(4)] ^= True
        marks = {"head": (number % 4, number // 2 % 5), "seen": visited}
        if number % 3:
            marks["some"] = {(draw.randrange(3), draw.randrange(6)) for _ in range(4)}
        yield render.Frame(cells, marks=marks)


def own_steps(draw):
    values, form = FORMS[draw.choice(list(FORMS))]
    options = options_from(draw, EXTRAS)
    if values is sweep.AMOUNTS:
        options["range"] = draw.choice([(0, 1), "auto"])
    steps = map(form, sweep.boards(draw, values, 9))
    if (chance := draw.random()) < 0.45:
        steps = marked(steps, draw)
        options["marks"] = {name: draw.choice(MARK_STYLES) for name in ("head", "seen", "some")}
    elif chance < 0.6:
        steps = sweep.framed(steps, draw, values[:2])
    return render.animate(steps, **options)


def batch(draw):
    options = options_from(draw, EXTRAS | {"columns": [1, 2]}, chance=0.1)
    boards = np.random.default_rng(draw.randrange(99)).integers(0, 4, (5, draw.randint(2, 5), 4, 6))
    if draw.random() < 0.3:
        return render.day11(boards[0] * 3, batch=True, frames=4, **options)
    return render.animate(boards, batch=True, **options)


def panels(draw):
    parts = [draw.choice([simulation, own_steps])(draw) for _ in range(draw.randint(1, 3))]
    labels = draw.choice([None, ["first", "the second", "3"][: len(parts)]])
    whole = {"title": draw.choice([None, "All"]), "columns": draw.choice([None, 2])}
    return render.panels(parts, labels=labels, **whole)


def run(make, seed):
    draw = random.Random(f"{make.__name__} {seed}")
    animation = make(draw)
    use = draw.choice(["a.png", "a.png", "a.gif", "sheet"])
    animation.sheet("s.png") if use == "sheet" else animation.save(use)
    return [animation.size, len(animation), *(picture.tobytes() for picture in animation)]


def cases(seeds=range(40)):
    makers = simulation, own_steps, batch, panels
    return {
        f"{make.__name__} {seed}": partial(run, make, seed) for make in makers for seed in seeds
    }


if __name__ == "__main__":
    record = {}
    for name, case in cases(*map(range, map(int, sys.argv[1:]))).items():
        try:
            record[name] = sweep.digest(case)
        except render.Error as error:  # A later release may accept it.
            print(f"left out {name}: {error}".strip(), file=sys.stderr)
    print(json.dumps(record, indent=0))
