"""Whole commands on a backend, beside the C core and with a profile.

`python benchmarks/commands.py BACKEND DEVICE [SIDE]`; gpu.py runs it on CuPy. A fast kernel is no
use if making, packing and moving the board take seconds, and only a whole command shows those.
"""

import pstats
import sys
import tempfile
from pathlib import Path

from measure import RENDER, once

_PROFILE_LINES = 8


def jobs(side, folder):
    # In a process of its own, since each later one would inherit this one's peak memory.
    soup = f"random_input.day20({side // 2}, {side // 2}, 1)[1].cells()"
    imports = "import numpy, sys; from render.solvers import random_input"
    once([sys.executable, "-c", f"{imports}; numpy.save(sys.argv[1], {soup})", folder / "soup.npy"])
    steps = side // 16  # The board grows with them, so a small trial takes fewer.
    return [
        ["day20", "--frames", "2"],  # Start-up alone.
        ["day20", "--random", f"{side}x{side}", "--frames", "50"],
        ["day20", "--random", f"{side // 2}x{side // 2}", "--frames", f"{steps}", "--every", "41"],
        ["life", folder / "soup.npy", "--frames", f"{steps // 2}", "--every", "50"],
        ["day11", "--random", f"{side // 4}x{side // 4}", "--frames", "20"],
    ]


def show_profile(words, folder):
    """Work that a GPU has queued is counted where the host next waits for it."""
    job = "render.cli.main(sys.argv[2:])"
    code = f"import cProfile, sys, render.cli; cProfile.run({job!r}, sys.argv[1])"
    once([sys.executable, "-c", code, folder / "profile", *words])
    entries = pstats.Stats(str(folder / "profile")).stats.items()
    own_times = sorted(((times[2], place) for place, times in entries), reverse=True)
    for seconds, (file, _, function) in own_times[:_PROFILE_LINES]:
        print(f"    {seconds:6.2f} s  {Path(file).name.strip('~')} {function}")


def compare(backend, device, side=32_768):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for words in jobs(side, folder):
            there = [*words, "--backend", backend, "--device", device, "-o", folder / "there.gif"]
            first, again = once([RENDER, *there]), once([RENDER, *there])
            here = once([RENDER, *words, "-o", folder / "here.gif"])
            if (folder / "here.gif").read_bytes() != (folder / "there.gif").read_bytes():
                sys.exit(f"{words}: {backend} and the C core drew different pictures")
            print(
                f"render {' '.join(Path(word).name for word in words)}\n"
                f"  {backend}: {again.seconds:.2f} s, {again.mebibytes:.0f} MiB on the host"
                f" ({first.seconds:.2f} s at first); C core: {here.seconds:.2f} s,"
                f" {here.mebibytes:.0f} MiB",
                flush=True,
            )
            show_profile(there, folder)


if __name__ == "__main__":
    compare(*sys.argv[1:3], *map(int, sys.argv[3:]))
