"""Users' own steps, the flash check, many outputs and figures, with the targets for each."""

import argparse
import operator
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import RENDER, SAMPLES, medians, once, report

SAND_STEPS = 21_481
ON_A_TERMINAL = """import os, pty, sys
os.environ["TERM"] = "xterm"
sys.exit(pty.spawn(sys.argv[1:]))"""
DECODE = """import sys
from PIL import Image, ImageSequence
for frame in ImageSequence.Iterator(Image.open(sys.argv[1])): frame.load()"""


def workload(name, tool, output, size=1):
    return [sys.executable, Path(__file__).with_name("workloads.py"), name, tool, output, size]


def compare(commands, runs):
    costs = medians(commands, runs)
    for name, cost in costs.items():
        print(f"  {name:<40}{cost.seconds:7.2f} s{cost.mebibytes:6.0f} MiB")
    return {name: cost.seconds for name, cost in costs.items()}


def sand(folder, arguments):
    tools = "nothing", "animate", "recorder", "no_copy", "length", "pillow", "every_step"
    commands = {tool: workload("sand", tool, folder / f"{tool}.gif") for tool in tools}
    commands |= {f"dict, {t}": workload("sand_dict", t, folder / "a.gif") for t in tools[:5]}
    took = compare(commands, arguments.runs)
    report("every=100 / Pillow's", took["animate"] / took["pillow"], 0.9, 0.6)
    report("every step / Pillow's every 100th", took["every_step"] / took["pillow"], 8, 4)
    for name in ("recorder", "dict, no_copy", "length", "dict, length"):
        report(f"{name} / Pillow's", took[name] / took["pillow"], 0.9, 0.6)
    for name in ("dict, recorder", "dict, animate"):
        report(f"{name} / Pillow's", took[name] / took["pillow"], 4, 2)
    for_steps = took["dict, animate"] - took["dict, nothing"]
    report("microseconds for each step of a dict", for_steps / SAND_STEPS * 1e6, None)


def field(folder, arguments):
    tools = "nothing", "pillow", "animate", "defaults"
    took = compare({t: workload("field", t, folder / f"{t}.gif") for t in tools}, arguments.runs)
    report("time / Pillow's", took["animate"] / took["pillow"], 0.8, 0.6)


def colour(folder, arguments):
    tools = "nothing", "pillow", "animate"
    gifs = {tool: folder / f"{tool}.gif" for tool in tools}
    took = compare({t: workload("colour", t, gifs[t]) for t in tools}, arguments.runs)
    report("time / Pillow's", took["animate"] / took["pillow"], 1.1, 0.9)
    for tool, most_megabytes, least_decibels in ("pillow", None, None), ("animate", 2.6, 26.5):
        report(f"{tool}, MB", gifs[tool].stat().st_size / 1e6, most_megabytes)
        decibels = float(subprocess.check_output(workload("colour", "psnr", gifs[tool], "1")))
        report(f"{tool}, PSNR in dB", decibels, least_decibels, meets=operator.ge)
    usual, long = (once(workload("colour", "animate", folder / "a.gif", size)) for size in (1, 10))
    report("peak at ten times the steps", long.mebibytes / usual.mebibytes, 1.1)


def sizes(folder, arguments):
    """Beside the best lossless optimiser for each format, which is given our pictures."""
    optimisers = {
        "gif": (lambda ours, theirs: ["gifsicle", "-O3", ours, "-o", theirs], 1.02, 0.95),
        "webp": (lambda _, theirs: ["img2webp", "-d", 40, *pngs(), "-o", theirs], 1.02, 0.95),
        # apngopt takes a leading slash for an option.
        "png": (lambda *paths: ["apngopt", *map(os.path.relpath, paths)], 1.15, 1.0),
    }

    def pngs():
        once(workload("coral", "animate", f"{folder}/pngs/"))
        return sorted(folder.glob("pngs/*.png"))

    for name, suffix in [("field", "gif"), *(("coral", suffix) for suffix in optimisers)]:
        command, *goals = optimisers[suffix]
        ours, theirs = folder / f"ours.{suffix}", folder / f"theirs.{suffix}"
        once(workload(name, "animate", ours))
        once(words := command(ours, theirs))
        own_bytes = ours.stat().st_size
        label = f"{name}.{suffix}, {own_bytes / 1e6:.2f} MB / {words[0]}'s"
        report(label, own_bytes / theirs.stat().st_size, *goals)


def trail(folder, arguments):
    """Two gliders that part, so that the canvas grows and the live cells stay ten."""
    (pattern := folder / "gliders.rle").write_text("3o$o$bo2$5bo$6bo$4b3o!")
    run = [RENDER, "life", pattern, "--length", "5s", "-o", folder / "a.gif", "--frames"]
    commands = {
        f"{steps:,} steps{name}": [*run, steps, *flags]
        for steps in (1000, 10_000)
        for name, flags in (("", []), (" with a trail", ["--trail", 8]))
    }
    took = compare(commands, arguments.runs)
    report("with a trail / without", took["10,000 steps with a trail"] / took["10,000 steps"], None)


def memory(folder, arguments):
    usual, long = (once(workload("field", "animate", folder / "a.gif", size)) for size in (1, 10))
    report("field's peak at ten times the steps", long.mebibytes / usual.mebibytes, 1.1)
    report("field's time at ten times the steps", long.seconds / usual.seconds, None)


def flash(folder, arguments):
    checked = [
        RENDER,
        *["day11", "--random", "1024x1024", "--frames", "60", "--scale", "1", "-o"],
        folder / "a.gif",
    ]
    took = compare({"100 ms": checked, "200 ms": [*checked, "--delay", "200ms"]}, arguments.runs)
    report("checked / unchecked", took["100 ms"] / took["200 ms"], 1.25, 1.1)


def lint(folder, arguments):
    once([RENDER, "day11", arguments.day11, "-o", gif := folder / "a.gif"])
    commands = {"lint": [RENDER, "lint", gif], "Pillow": [sys.executable, "-c", DECODE, gif]}
    took = compare(commands, arguments.runs)
    report("lint / Pillow only decoding", took["lint"] / took["Pillow"], 1.6, 1.2)


def outputs(folder, arguments):
    run = "day11 --random 300x300 --frames 12000 --every 500 --viewport 0,0,10,10 --fps 5"
    one = [RENDER, *run.split(), "-o", folder / "a.gif"]
    many = [*one, "-o", folder / "a.html", "--embed", folder / "post", "--max-size", "150kB"]
    took = compare({"one GIF": one, "GIF, player, embed and a limit": many}, arguments.runs)
    report("all / one GIF", took["GIF, player, embed and a limit"] / took["one GIF"], 2.5, 1.3)


def figure(folder, arguments):
    for day, fact in [("day11", "flashes"), ("day20", "lit")]:
        bare = [RENDER, day, getattr(arguments, day), "-o", folder / "a.gif"]
        full = [*bare, "--title", "A figure", "--legend", "--chart", fact]
        took = compare({day: bare, f"{day} as a figure": full}, arguments.runs)
        report("with title, legend and chart / bare", took[f"{day} as a figure"] / took[day], 1.5)


def rings(folder, arguments):
    default = [RENDER, "day20", arguments.day20, "-o", gif := folder / "rings.gif"]
    by_value = [*default[:3], "--color-by", "value", "-o", folder / "a.gif"]
    took = compare({"rings": default, "by value": by_value}, arguments.runs)
    report("rings / by value", took["rings"] / took["by value"], 1.5)
    report("rings, MB", gif.stat().st_size / 1e6, 2)


def things(folder, arguments):
    for name, peer, goals in ("policy", "matplotlib", (0.2, 0.1)), ("crowd", "pillow", (1, 0.6)):
        commands = {tool: workload(name, tool, folder / "a.gif") for tool in (peer, "animate")}
        took = compare({f"{name}, {tool}": c for tool, c in commands.items()}, arguments.runs)
        report(f"time / {peer}'s", took[f"{name}, animate"] / took[f"{name}, {peer}"], *goals)
        report("MiB", once(commands["animate"]).mebibytes, 80)
    many = once(workload("crowd", "animate", folder / "a.gif", 10))
    report("time with ten times the agents", many.seconds / took["crowd, animate"], 10)


def mark(folder, arguments):
    commands = {t: workload("walk", t, folder / "a.gif") for t in ("recorder", "mark")}
    took = compare(commands, arguments.runs)
    report("with a moving mark / without", took["mark"] / took["recorder"], 1.5, 1.2)


def paper(folder, arguments):
    commands = {t: workload("field", t, folder / "a.gif") for t in ("recorder", "paper")}
    took = compare(commands, arguments.runs)
    print(f"  as a figure for a paper / bare: {took['paper'] / took['recorder']:.2f}")


def live(folder, arguments):
    """On a terminal of 80x24, whose output is thrown away."""
    on_terminal = [sys.executable, "-c", ON_A_TERMINAL]
    commands = {
        t: on_terminal + workload("field", t, folder / "a.gif", 3) for t in ("recorder", "live")
    }
    took = compare(commands, arguments.runs)
    report("with the live view / without", took["live"] / took["recorder"], 1.1)


JOBS = {
    job.__name__: job
    for job in (
        *(sand, field, colour, sizes, trail, memory, flash, lint, outputs),
        *(figure, rings, things, mark, paper, live),
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    for day in ("day11", "day20"):
        parser.add_argument(f"--{day}", type=Path, default=SAMPLES / f"{day}.txt", metavar="INPUT")
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    for name in given.jobs or JOBS:
        print(name)
        with tempfile.TemporaryDirectory() as scratch:
            JOBS[name](Path(scratch), given)
