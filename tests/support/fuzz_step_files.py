"""Reads damaged copies of a sample of each format: `python fuzz_step_files.py SEED COUNT`."""

import io
import json
import random
import resource
import signal
import sys
import traceback
import warnings
from itertools import islice
from pathlib import Path

import numpy as np

import render
from render.options.keywords import STEP_FORMATS

MOST_BYTES, MOST_SECONDS = 2**31, 10
GRID = np.arange(20).reshape(4, 5) % 3


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


PLACED = "".join(f"\x1b[{y};{x}H\x1b[4{x}m█\x1b[K" for y in (2, 3, 2) for x in (1, 2))
TEXTS = [
    "Step 1\n#..\n.#.\n\nStep 2\n. #\n#..\n",
    "# t = 0.5\n0 1 0\n1 1 2.5\n# t = 1\n0 1 0\n1 1 0\n",
    ",0,1,2\n0,5,6,7\n1,8,9,0\n",
    "   [,1] [,2]\n[1,] 0 1\n[2,] 1 1\n   [,3]\n[1,] 0\n[2,] 5\n",
    "t,x,y,v\n0,0,0,1\n0,1,0,2\n1,0,1,3\n1,1,1,#\n",
    "0 0 1\n0 .5 2\n\n.5 0 3\n.5 .5 4\n\n\n0 0 1\n0 .5 2\n",
    "{(1, 2): 'a', (3, 4): 'b'}\n[(1, 2), (0, 0)]\nset()\n",
    f"{GRID}\n{GRID!r}\n[1 2; 3 4]\n",
    json.dumps({"t": [1, 2], "frames": [{"n": 1, "u": ["#.", ".#"]}, {"n": 2, "u": "#.\n.."}]}),
    json.dumps([[{"x": 1, "y": 2}], []]) + json.dumps(GRID.tolist()),
    "\x1b[2J\x1b[H\x1b[41m  \x1b[38;5;9m██\n\x1b[7m▀▀▄▄\x1b[m\n\x1b[2A1 2\b3\r\x1b(0qq\x1b[2b",
    PLACED,
    f'{{"version": 2, "width": 9, "height": 4}}\n[0.1, "o", {json.dumps(PLACED)}]\n[1, "o", "#"]',
]
SAMPLES = [
    *(text.encode() for text in TEXTS),
    b"P1\n# c\n3 2\n010 110\nP2 2 1 999\n3 500\nP3 1 1 9 1 2 3\n",
    b"P4 9 1\n\xaa\x80P5 2 1 255\nabP6 1 1 65535\nabcdef",
    saved(lambda file: [np.save(file, GRID), np.save(file, GRID / 2)]),
    saved(lambda file: np.savez(file, u=[GRID, GRID], t=[0, 1])),
]
PIECES = [
    *(bytes([b]) for b in b'\n\n ,;\t"[](){}#-.09e:\x1b\0'),
    b"9" * 9,
    b"nan",
    b"null",
    b"1e999",
]


def damaged(rng):
    data = bytearray(rng.choice(SAMPLES))
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(data) + 1), rng.choice(SAMPLES)
        start = rng.randrange(len(other))
        new = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), other[start : start + 9]])
        data[at : at + rng.choice([0, 1, 1, 5, 50])] = new
    return bytes(data)


def main(seed, count):
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", render.Note)
    rng, read, faults = random.Random(seed), 0, {}
    for _ in range(count):
        Path("in").write_bytes(data := damaged(rng))
        format = rng.choice([None, None, None, "points", rng.choice(STEP_FORMATS)])
        signal.alarm(MOST_SECONDS)
        try:
            read += len(list(islice(render.animate(Path("in"), format=format, scale=1, fps=5), 1)))
        except render.Error as error:
            if "\n" in str(error):
                faults[str(error)] = data
        except BaseException as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            faults[f"{type(error).__name__} at {place.filename}:{place.lineno}"] = format, data
    for fault, data in faults.items():
        print(fault, data)
    print(f"read {read} of {count}")
    return bool(faults) or read < count // 10


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
