"""The two main jobs beside a tuned Pillow script and gifsicle, with the targets for each."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from measure import PILLOW_SCRIPT, RENDER, SAMPLES, medians, once, report

# Steps, scale, and the targets for time / Pillow's and bytes / gifsicle's.
JOBS = {"day20": (50, 4, 0.5, 0.92), "day11": (300, 48, 0.35, 1.00)}
# The output's name, and the target for time / Pillow's.
FORMATS = {
    "gif": ("a.gif", None),
    "pngs": ("a/", 1.0),
    "apng": ("a.png", 0.7),
    "webp": ("a.webp", None),
}


def size(path):
    path = Path(path)
    return (
        sum(file.stat().st_size for file in path.iterdir())
        if path.is_dir()
        else path.stat().st_size
    )


def compare(day, source, formats, runs, folder):
    steps, scale, time_target, bytes_target = JOBS[day]
    ours = [RENDER, day, "--input", source, "--plain", "--scale", scale, "--frames"]
    commands, files = {"import numpy": [sys.executable, "-c", "import numpy"]}, {}
    for kind in formats:
        for tool, command in [
            ("gridreel", [*ours, steps, "-o"]),
            ("Pillow", [*PILLOW_SCRIPT, day, source, steps, scale]),
        ]:
            files[f"{tool} {kind}"] = f"{folder}/{day}-{tool}-{FORMATS[kind][0]}"
            commands[f"{tool} {kind}"] = [*command, files[f"{tool} {kind}"]]
    costs = medians(commands, runs)
    if shutil.which("gifsicle"):
        files["gifsicle -O3"] = f"{folder}/optimised.gif"
        costs["gifsicle -O3"] = once(
            ["gifsicle", "-O3", files["Pillow gif"], "-o", files["gifsicle -O3"]]
        )

    print(f"\n{day}: {source.name}, {steps} steps, scale {scale}, medians of {runs}")
    for name, cost in costs.items():
        written = f"{size(files[name]) / 1000:8,.0f} kB" if name in files else ""
        print(f"  {name:<16}{cost.seconds:7.3f} s{cost.mebibytes:6.0f} MiB{written}")
    gif = costs["gridreel gif"]
    report("gif time / Pillow's", gif.seconds / costs["Pillow gif"].seconds, time_target)
    report("gif time / import numpy", gif.seconds / costs["import numpy"].seconds, None, 1.25)
    if "gifsicle -O3" in files:
        ratio = size(files["gridreel gif"]) / size(files["gifsicle -O3"])
        report("gif bytes / gifsicle's", ratio, bytes_target, 0.80)
    else:
        print("  gifsicle is not installed, so bytes are not compared with it")
    report("gif peak MiB", gif.mebibytes, 60)
    for kind in formats[1:]:
        own, theirs = f"gridreel {kind}", f"Pillow {kind}"
        report(
            f"{kind} time / Pillow's", costs[own].seconds / costs[theirs].seconds, FORMATS[kind][1]
        )
        report(f"{kind} bytes / Pillow's", size(files[own]) / size(files[theirs]), 1.0)
    for kind in formats if day == "day11" else []:
        long = once([*ours, 10 * steps, "-o", files[f"gridreel {kind}"]])
        growth = long.mebibytes / costs[f"gridreel {kind}"].mebibytes
        report(f"{kind} peak at {10 * steps:,} steps / at {steps}", growth, 1.10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in JOBS:
        parser.add_argument(
            f"--{name}", type=Path, default=SAMPLES / f"{name}.txt", metavar="INPUT"
        )
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--gif-only", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in JOBS:
            kinds = ["gif"] if arguments.gif_only else list(FORMATS)
            compare(name, getattr(arguments, name), kinds, arguments.runs, scratch)
