"""Checking against a golden, beside gifdiff and beside drawing with the Pillow script."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from measure import PILLOW_SCRIPT, RENDER, SAMPLES, medians, once, report

# What `golden.check` does, without pytest's own start-up.
CHECK = """
import sys; from pathlib import Path; import render
from render.golden import tolerance, workflow
source, folder, action = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
animation = render.day20(source, frames=50, plain=True, scale=4)
golden = folder / "golden.png"
problem = workflow.check(animation, golden, golden, tolerance.Tolerance(), folder, "", action)
sys.exit(None if action == "update" else problem)
"""


def main(source, runs, folder):
    check = [sys.executable, "-c", CHECK, source, folder]
    once([*check, "update"])
    ours, theirs = folder / "ours.gif", folder / "pillow.gif"
    once([RENDER, "day20", "--input", source, "--plain", "--scale", 4, "-o", ours])
    commands = {
        "Pillow draws it": [*PILLOW_SCRIPT, "day20", source, 50, 4, theirs],
        "golden check": [*check, "queue"],
        "render diff": [RENDER, "diff", ours, theirs],
    }
    if shutil.which("gifdiff"):
        commands["gifdiff"] = ["gifdiff", ours, theirs]
    for steps in (300, 3000):
        files = [folder / f"{steps}.{suffix}" for suffix in ("gif", "png")]
        once(
            [
                RENDER,
                "day11",
                "--plain",
                "--scale",
                24,
                "--frames",
                steps,
                "-o",
                files[0],
                "-o",
                files[1],
            ]
        )
        commands[f"diff {steps:,} steps"] = [RENDER, "diff", *files]
    costs = medians(commands, runs)
    print(f"day20: {source.name}, 50 steps, scale 4, medians of {runs}")
    for name, cost in costs.items():
        print(f"  {name:<18}{cost.seconds:7.3f} s{cost.mebibytes:6.0f} MiB")
    report(
        "check / Pillow's drawing",
        costs["golden check"].seconds / costs["Pillow draws it"].seconds,
        1.0,
    )
    growth = costs["diff 3,000 steps"].mebibytes / costs["diff 300 steps"].mebibytes
    report("peak at 3,000 steps / at 300", growth, 1.1)


def default_gif(source, runs, folder):
    """Two files with the same pictures in different bytes, so that both must be decoded."""
    ours, theirs = folder / "day11.gif", folder / "gifsicle.gif"
    once([RENDER, "day11", source, "-o", ours])
    once(["gifsicle", "--careful", ours, "-o", theirs])
    costs = medians(
        {"ours": [RENDER, "diff", ours, theirs], "theirs": ["gifdiff", ours, theirs]}, runs
    )
    print(f"day11: {source.name}, by default: {costs['ours'].seconds:.2f} s")
    report("render diff / gifdiff", costs["ours"].seconds / costs["theirs"].seconds, 2, 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for day in ("day11", "day20"):
        parser.add_argument(f"--{day}", type=Path, default=SAMPLES / f"{day}.txt", metavar="INPUT")
    parser.add_argument("--runs", type=int, default=9)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.day20, arguments.runs, Path(scratch))
        if shutil.which("gifdiff"):
            default_gif(arguments.day11, arguments.runs, Path(scratch))
