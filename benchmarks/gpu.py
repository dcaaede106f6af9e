"""Every GPU test, then the GPU benchmark: `python benchmarks/gpu.py`. It needs CuPy and a GPU.

Each timed job ends by reading a number from the device, so no queued work escapes the clock.
"""

import os
import subprocess
import sys
from pathlib import Path

from boards import best, updates
from render.solvers.plain import day11 as plain_day11

import render
from render.solvers import arrays, backends, day11, day20, random_input


def on_gpu(array):
    return backends.place(array, "cupy", work=0)


def day_20(side=32_768, steps=256):
    rule, pixels = random_input.day20(side, side, seed=1)
    on_device = pixels._replace(rows=on_gpu(pixels.rows))

    def lit(cells):
        return next(day20.states(rule, cells, [steps])).lit

    if lit(on_device) != lit(pixels):  # This also compiles the kernels.
        sys.exit("day 20: the GPU and the CPU disagree")
    rate = updates(side, steps) / best(lambda: lit(on_device), repeat=3)
    print(f"day 20, {side}x{side}, {steps} steps: {rate:.2e} cell updates/s (H100 target: 1e12)")


def day_11(side=8192, steps=20):
    energy = on_gpu(random_input.day11(side, side, seed=1))
    jobs = (
        lambda: day11.total_flashes(energy, steps),
        lambda: plain_day11.run(energy, steps).flashes,
    )
    if len({job() for job in jobs}) > 1:
        sys.exit("day 11: the kernels and the array code disagree")
    fast, plain = (best(job, repeat=2) for job in jobs)
    print(
        f"day 11, {side}x{side}, {steps} steps: {fast:.3f} s against {plain:.3f} s for the array "
        f"code, {plain / fast:.1f}x (H100 target: 5x)"
    )


def own_steps(backend, side=4096, steps=201):
    """Against bringing each step to the host first."""
    board = backends.place(random_input.day11(side, side, seed=1), backend, "cuda", work=0)

    def seconds(fetch, framing):
        def job():
            render.animate((fetch(board) for _ in range(steps)), every=20, **framing)

        job()  # JAX compiles.
        return best(job, repeat=1)

    for framing in ({"viewport": (0, 0, 8, 8)}, {"shrink": 8}):
        there, here = (seconds(fetch, framing) for fetch in (lambda a: a, arrays.to_host))
        print(
            f"{steps} {backend} steps of {side}x{side}, {framing}: {there:.2f} s on the device "
            f"against {here:.2f} s by way of the host"
        )


if __name__ == "__main__":
    rows = {row.backend: row for row in backends.survey()}
    if not rows["cupy"].devices:
        sys.exit(rows["cupy"].detail)
    import cupy

    print(cupy.cuda.runtime.getDeviceProperties(0)["name"].decode(), flush=True)
    # The tests of these backends may not skip. JAX would otherwise claim most of the memory.
    required = " ".join(name for name, row in rows.items() if "cuda:0" in row.devices)
    settings = {"GRIDREEL_TEST_GPU": required, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    command = [sys.executable, "-m", "pytest", "-q", "-m", "gpu"]
    tests = subprocess.run(command, cwd=Path(__file__).parents[1], env=os.environ | settings)
    # First, while this process holds little of the host's memory or the GPU's.
    whole = subprocess.run(
        [sys.executable, Path(__file__).with_name("commands.py"), "cupy", "cuda"]
    )
    day_20()
    day_11()
    for name in required.split():
        own_steps(name)
    sys.exit(tests.returncode or whole.returncode)
