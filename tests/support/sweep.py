"""A seeded sweep over every command, option and kind of step, and a digest of what each draws.

A record of a release is only comparable while its cases stay as they are, so give new options a
sweep of their own. To record one, install that release and run `python sweep.py > COMMIT.json`.
"""

import base64
import contextlib
import enum
import hashlib
import io
import json
import random
import re
import sys
import tempfile
import warnings
import zlib
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

import render
from render.cli import main

Tile = enum.Enum("Tile", "AIR WALL SAND WATER")

LOOKS = {
    "scale": [1, 2, 3, 5, 9, 12, 13],
    "margin": [0, 1, 3],
    "cells": ["square", "grid", "dot", "glow"],
    "digits": [True],
    "fps": [7, 30, 50],
    "hold": ["0", "50ms", "1.5s"],
    "loop": ["forever", 1, 3],
    "start": [1, 3],
    "every": [2, 3, 5],
}
# At most one of each group, since they exclude each other.
CHOICES = [
    [
        *({"theme": name} for name in ("abyss", "lagoon", "ember", "paper", "chalk", "ink")),
        *({"colors": given} for given in ("black,gold", "white,teal,red,navy", "viridis")),
    ],
    [{"no_caption": True}, {"caption": "{step:03} of {steps}, été"}, {"caption": "a\n{step}"}],
]
OWN = {
    "day11": {
        "waves": [True],
        "shrink": [2, 3],
        "viewport": ["1,2,5,4", "0,0,3,7"],
        "backend": ["numpy"],
        "device": ["cpu"],
    },
    "day20": {
        "background": ["true", "soft", "calm"],
        "shrink": [2, 5],
        "viewport": ["-3,-4,11,17", "2,2,5,5"],
        "rule": ["B36/S23", "B017/S01"],
    },
    "life": {
        "background": ["true", "soft", "calm"],
        "shrink": [2, 3],
        "viewport": ["-3,-4,11,17", "1,1,5,5"],
        "rule": ["B36/S23", "B017/S01", "B2/S", "B2-a/S12"],
    },
    "frames": {"viewport": ["1,1,3,9", "-2,-2,6,6"], "bounds": ["-9,-9,30,30"], "frames": [4, 9]},
}
OUTPUTS = [
    *["-o a.gif"] * 4,
    "-o a.png",
    "-o a.webp",
    "-o a.html",
    "-o a.html",
    "-o pngs/",
    "-o a.gif -o b.apng --sheet s.png",
    "--sheet s.png --sheet-steps 8",
    "--embed post --allow-flashing",
]
WHOLE_LINES = [
    *(f"{command} -o a.gif" for command in ("day11", "day20", "life")),
    "themes -o a.png",
    "day11 --loop cycle --scale 12 -o a.gif -o a.html",
    "day11 --loop cycle --waves --random 1x2 --seed 3 --scale 9 -o a.gif",
    *(f"day11 --random 4x5 --seed {seed} --waves --scale 3 -o a.html" for seed in range(4)),
    "day11 --max-steps 5 --waves --every 7 --scale 5 -o a.gif --sheet s.png",
    "day11 --random 2100x9 --frames 2 -o a.gif",
    "day20 --random 9x2100 --frames 2 -o a.html",
    "day11 --frames 520 --scale 1 --for devto -o a.gif --sheet s.png",
    "day11 --frames 99 --waves --scale 2 --for devto -o a.gif",
    "life toad.rle --frames 1000 --scale 2 --for devto -o a.gif --sheet s.png",
    "life toad.rle --frames 1000 --scale 2 --shrink 2 --for devto -o a.gif --sheet s.png",
    "life --frames 9 --scale 2 --for github --embed post",
    "day20 --frames 9 --max-size 9MB -o a.webp -o a.html",
    *(f"solve {day}" for day in ("day11", "day20")),
    "solve day11 --random 7x9 --seed 2 --max-steps 4000",
    "solve day20 --random 7x9 --rule B3/S23 --steps 9",
]


def options_for(command, draw):
    """A few options, most of which go together."""
    offered = LOOKS | OWN[command]
    chosen = {name: draw.choice(values) for name, values in offered.items() if draw.random() < 0.25}
    for group in CHOICES:
        chosen |= draw.choice(group) if draw.random() < 0.45 else {}
    if "fps" not in chosen and draw.random() < 0.3:
        chosen["delay"] = draw.choice(["20ms", "125ms", "1s"])
    if draw.random() < 0.12:
        barred = ("theme", "colors", "cells", "digits", "caption", "margin")
        chosen = {name: chosen[name] for name in chosen if name not in barred} | {"plain": True}
    if "scale" in chosen or draw.random() < 0.9:
        least = 9 if "digits" in chosen else 1 if chosen.get("cells", "square") == "square" else 5
        chosen["scale"] = max(least, chosen.get("scale", 4))
    return chosen


def boards(draw, values, count=14):
    """Lists of rows that change little or much. The last value and place show only in passing."""
    *usual, rare = values
    height, width = draw.randint(2, 6), draw.randint(3, 7)
    board = [draw.choices(usual[:2], k=width) for _ in range(height)]
    passing, grows = draw.choice([1, 2, 7]), draw.random() < 0.3
    for step in range(count):
        for _ in range(draw.choice([0, 1, 1, 2, 30])):
            draw.choice(board)[draw.randrange(width)] = draw.choice(usual)
        shown = [list(row) for row in board]
        if step == passing:
            shown[-1][-1] = rare
            shown += [[usual[0]] * width] * grows
        yield shown


def points(board, blank):
    cells = {(r, c): value for r, row in enumerate(board) for c, value in enumerate(row)}
    return {(r - 1, c - 2): value for (r, c), value in cells.items() if value != blank}


def in_place(steps):
    """One object, changed for each step and spoiled after the last."""
    held = None
    for step in steps:
        if isinstance(step, dict | set) and held is not None:
            for gone in [place for place in held if place not in step]:
                held.pop(gone) if isinstance(held, dict) else held.remove(gone)
            held.update(step)
        elif isinstance(step, np.ndarray) and held is not None and held.shape == step.shape:
            held[...] = step
        elif isinstance(step, list) and held is not None and len(held) == len(step):
            for row, new in zip(held, step, strict=True):
                row[:] = new
        else:
            held = step
        yield held
    held.fill(held.flat[0]) if isinstance(held, np.ndarray) else held.clear()


NUMBERS, SYMBOLS, AMOUNTS = [0, 1, 2, 5, 9], ".#o~@", [0.0, 0.25, 0.301, 0.9, 1.0]
CHANGEABLE = {
    "bytes": (NUMBERS, partial(np.array, dtype=np.uint8)),
    "int64": ([3, -4, 70, 1000, -9], np.array),
    "int16 by columns": (NUMBERS, partial(np.array, dtype=">i2", order="F")),
    "bool": ([False, True, True], np.array),
    "letters": (SYMBOLS, np.array),
    "objects": ([*Tile, None], partial(np.array, dtype=object)),
    "float32": (AMOUNTS, partial(np.array, dtype=np.float32)),
    "float64": (AMOUNTS, np.array),
    "lists": (NUMBERS, list),
    "lists with gaps": ([1, 2, None, 3], list),
    "lists of floats": (AMOUNTS, list),
    "lists of enums": (list(Tile), list),
    "dict": (SYMBOLS, partial(points, blank=".")),
    "dict of floats": (AMOUNTS, partial(points, blank=0.0)),
    "set": ([0, 1, 1], lambda board: set(points(board, 0))),
}
FRESH = {
    "text": (SYMBOLS, lambda board: "\n".join(map("".join, board))),
    "strings": ("01259", lambda board: list(map("".join, board))),
    "tuples": (NUMBERS, lambda board: tuple(map(tuple, board))),
    "rows of colours": ([(0, 0, 0), (9, 9, 9), (255, 0, 0)], list),
    "rows of arrays": (NUMBERS, lambda board: list(np.array(board))),
    "masked": (NUMBERS, lambda board: np.ma.masked_equal(board, 2)),
    "frozenset": ([0, 1, 1], lambda board: frozenset(points(board, 0))),
    "mixed forms": (
        NUMBERS,
        lambda board: [np.array, list, partial(points, blank=0)][sum(board[0]) % 3](board),
    ),
}


def framed(steps, draw, values):
    origin, background = (0, 0), None
    for number, cells in enumerate(steps):
        if draw.random() < 0.2:
            origin = draw.randint(-3, 3), draw.randint(-3, 3)
        if draw.random() < 0.2:
            background = draw.choice([None, *values])
        facts = {"n": number**3, "half": number / 2} | ({"seen": "once"} if number == 1 else {})
        duration = draw.choice([None, None, None, "30ms", "1s"])
        yield render.Frame(
            cells, origin=origin, background=background, duration=duration, facts=facts
        )


def run_steps(kind, seed):
    draw = random.Random(f"{kind} {seed}")
    values, form = (CHANGEABLE | FRESH)[kind]
    options = options_for("frames", draw)
    if seed % 2:
        options["every"] = draw.choice([3, 5])  # Never a step that shows something in passing.
    if values is AMOUNTS or (values is NUMBERS and draw.random() < 0.15):
        options["range"] = 0, max(values)
        options.pop("digits", None)
    elif "colors" in options and draw.random() < 0.5:
        options["colors"] = {value: (50 * n, 99, 250 - 60 * n) for n, value in enumerate(values)}
    steps = map(form, boards(draw, values))
    steps = in_place(steps) if kind in CHANGEABLE and draw.random() < 0.7 else steps
    steps = framed(steps, draw, values) if draw.random() < 0.35 else steps
    animation = render.animate(steps, **options)
    use = draw.choice(["a.gif", "a.gif", "a.png", "a.webp", "a.html", "pngs/", "sheet", "embed"])
    if use == "sheet":
        animation.sheet("s.png")
    elif use == "embed":
        animation.embed("post", allow_flashing=True)
    else:
        animation.save(use)
    return [animation.size, len(animation), *(picture.tobytes() for picture in animation)]


def run_many_values(count, **options):
    ramp = np.arange(count).reshape(1, -1)
    steps = [ramp[:, :9], np.ma.masked_equal(ramp, 3), ramp[:, ::-1], ramp[:, :200]]
    return [picture.tobytes() for picture in render.animate(steps, scale=1, **options)]


def run_line(words):
    Path("toad.rle").write_text("b3o$3o!")
    keeps_its_look = re.search("--plain|--colors|--shrink|=soft|=calm|9x2100", " ".join(words))
    if words[0] == "day20" and not keeps_its_look:
        words = [*words, "--color-by=value"]  # The upgrade step, which gives the released picture.
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(out):
        if main(words):
            raise render.Error(out.getvalue())
    return [out.getvalue()] if words[0] == "solve" else []


def run_command(command, seed):
    draw = random.Random(f"{command} {seed}")
    options = options_for(command, draw)
    if command == "frames":
        steps = list(boards(draw, NUMBERS, 9))
        options["input"], options["frames"] = draw.choice(["in.txt", "in.csv", "in.npy"]), 8
        np.save("in.npy", [board[:2] for board in steps])
        for name, separator in [("in.txt", ""), ("in.csv", ",")]:
            grids = ("\n".join(separator.join(map(str, row)) for row in grid) for grid in steps)
            Path(name).write_text("\n\n".join(grids))
        options |= {"range": "0,9"} if "digits" not in options and draw.random() < 0.3 else {}
    else:
        options["frames"] = 8
        if command != "life" and draw.random() < 0.5:
            options |= {"random": "7x9", "seed": seed}
        if "digits" in options:
            options.pop("shrink", None)
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]
    return run_line([command, *flags, *draw.choice(OUTPUTS).split()])


def cases(seeds=range(50)):
    found = {line: partial(run_line, line.split()) for line in WHOLE_LINES}
    for count in (255, 256):
        found[f"{count} values"] = partial(run_many_values, count)
        found[f"{count} values, skipped"] = partial(run_many_values, count, every=3, margin=1)
    for seed in seeds:
        found |= {f"{command} {seed}": partial(run_command, command, seed) for command in OWN}
    for seed in seeds[: len(seeds) // 5]:
        found |= {f"{kind} {seed}": partial(run_steps, kind, seed) for kind in CHANGEABLE | FRESH}
    return found


def seen_in_image(path):
    with Image.open(path) as image:
        yield image.size, image.info.get("loop")
        for frame in ImageSequence.Iterator(image):
            yield frame.convert("RGB").tobytes()
            yield float(frame.info.get("duration", 0))


def seen_in_player(path):
    """What the page draws from, less the numbering of tiles and colours."""
    data = json.loads(re.search(r"application/json[^>]*>(.*?)</", path.read_text("utf-8"), re.S)[1])
    settings = data["settings"]
    (panel,) = settings["panels"]
    settings |= panel
    yield [settings[key] for key in ("area", "scale", "shrink", "anchor", "plays", "flashes")]

    def unpacked(text, depth, rows, columns):
        bits = np.unpackbits(np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8))
        return bits.reshape(rows, -1, depth)[:, :columns] @ (1 << np.arange(depth)[::-1])

    area = settings["side"] ** 2
    indices = unpacked(settings["tiles"], settings["depth"], 1, len(settings["words"]) * area)
    tiles = np.array(settings["palette"], np.uint8)[indices].reshape(-1, area, 3)
    for item in data["items"]:
        (shown,) = item["panels"]
        yield tiles[unpacked(shown["cells"], shown["depth"], *settings["area"][2:])].tobytes()
        yield [item[key] for key in ("milliseconds", "step", "caption", "charted")]


def seen_in_folder():
    for path in sorted(Path().rglob("*.*")):
        if path.name == "a.html":
            yield from seen_in_player(path)
        # Which other format an embed holds depends on bytes, which may shrink.
        elif path.parent.name == "post" and not path.name.endswith((".gif", "poster.png")):
            continue
        elif path.suffix in (".gif", ".png", ".apng", ".webp"):
            yield path.as_posix()
            yield from seen_in_image(path)


def digest(case):
    """Of the decoded pixels, timing and plays of all that the case writes or returns."""
    found = hashlib.sha256()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(action="ignore", category=render.Note),
    ):
        for seen in [*case(), *seen_in_folder()]:
            found.update(seen if isinstance(seen, bytes) else json.dumps(seen).encode())
    return found.hexdigest()[:16]


if __name__ == "__main__":
    record = {}
    for name, case in cases(*map(range, map(int, sys.argv[1:]))).items():
        try:
            record[name] = digest(case)
        except render.Error as error:  # A later release may accept it.
            print(f"left out {name}: {error}".strip(), file=sys.stderr)
    print(json.dumps(record, indent=0))
