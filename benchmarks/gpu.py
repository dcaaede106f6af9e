"""Every GPU test, then the GPU benchmark: `python benchmarks/gpu.py`. It needs CuPy and a GPU.

With `--stand-in`, small versions of the same jobs run on the CPU, which shows only that they work.
Each timed job ends by reading a number from the device, so no queued work escapes the clock.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from boards import best, updates
from render.solvers.plain import day11 as plain_day11

import render
from render.solvers import arrays, backends, day11, day20, random_input


class Machine(NamedTuple):
    backend: str  # For the solvers.
    device: str
    reduction: int  # How many times smaller the boards' sides are.

    def placed(self, array):
        return backends.place(array, self.backend, self.device, work=0)


GPU, STAND_IN = Machine("cupy", "cuda", 1), Machine("numpy", "cpu", 64)
# With these, and under a minute for the rest, a run ends within eight minutes.
SECONDS_FOR_TESTS, SECONDS_FOR_COMMANDS = 230, 170


def day_20(machine, steps=256):
    side = 32_768 // machine.reduction
    rule, pixels = random_input.day20(side, side, seed=1)
    on_device = pixels._replace(rows=machine.placed(pixels.rows))

    def lit(cells):
        return next(day20.states(rule, cells, [steps])).lit

    if lit(on_device) != lit(pixels):  # This also compiles the kernels.
        sys.exit("day 20: the GPU and the CPU disagree")
    rate = updates(side, steps) / best(lambda: lit(on_device), repeat=3)
    print(f"day 20, {side}x{side}, {steps} steps: {rate:.2e} cell updates/s (H100 target: 1e12)")


def day_11(machine, steps=20):
    side = 8192 // machine.reduction
    energy = machine.placed(random_input.day11(side, side, seed=1))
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


def own_steps(machine, backend, steps=201):
    """Against bringing each step to the host first."""
    side = 4096 // machine.reduction
    board = backends.place(random_input.day11(side, side, seed=1), backend, machine.device, work=0)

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


def users_simulation(machine, side=512):
    """Reaction-diffusion in PyTorch, drawn by gridreel and by a script that quantises on device."""
    import torch
    from cmap import Colormap
    from PIL import Image

    def run():
        seeds = torch.rand(side // 8, side // 8, generator=torch.Generator().manual_seed(1)) > 0.9
        v = torch.kron(seeds.float(), torch.full((8, 8), 0.5)).to(machine.device)
        u = torch.ones_like(v)
        for step in range(4000 // machine.reduction):
            if step % 20 == 0:
                yield v.clamp(0, 0.5)
            meeting = u * v * v
            u = u + 0.16 * spread(u) - meeting + 0.035 * (1 - u)
            v = v + 0.08 * spread(v) + meeting - 0.095 * v

    def spread(z):
        return z.roll(1, 0) + z.roll(-1, 0) + z.roll(1, 1) + z.roll(-1, 1) - 4 * z

    def with_pillow(path):
        palette = Colormap("viridis").lut(250)[:, :3] * 255
        images = [Image.fromarray((v * 498).round().byte().cpu().numpy()) for v in run()]
        for image in images:
            image.putpalette(palette.round().astype("u1").tobytes())
        images[0].save(path, save_all=True, append_images=images[1:], duration=200, optimize=False)

    def with_gridreel(path):
        render.animate(run(), range=(0, 0.5), colors="viridis", scale=1, fps=5).save(path)

    with tempfile.TemporaryDirectory() as folder:
        for draw in (with_pillow, with_gridreel):
            path = Path(folder, f"{draw.__name__}.gif")
            seconds = best(partial(draw, path), repeat=2)
            print(
                f"a PyTorch simulation of {side}x{side} on {machine.device}, {draw.__name__}:"
                f" {seconds:.2f} s, {path.stat().st_size / 1e6:.2f} MB"
            )


def passes(arguments, seconds, **settings):
    try:
        command = [sys.executable, *map(str, arguments)]
        return not subprocess.run(command, timeout=seconds, **settings).returncode
    except subprocess.TimeoutExpired:
        print(f"stopped after {seconds} s: {arguments}")
        return False


def libraries_on_the_gpu():
    rows = {row.backend: row for row in backends.survey()}
    if not rows["cupy"].devices:
        sys.exit(rows["cupy"].detail)
    import cupy

    print(cupy.cuda.runtime.getDeviceProperties(0)["name"].decode(), flush=True)
    return [name for name, row in rows.items() if "cuda:0" in row.devices]


def main(machine):
    tests, required = ["-m", "pytest", "-q", "-m", "gpu"], dict(os.environ)
    if machine is GPU:
        libraries = libraries_on_the_gpu()
        required["GRIDREEL_TEST_GPU"] = " ".join(libraries)  # Their tests may not skip.
    else:
        libraries, tests = ["torch"], [*tests, "--collect-only", "-qq"]
    script, side = Path(__file__).with_name("commands.py"), 32_768 // machine.reduction
    commands = [script, machine.backend, machine.device, side]
    # These come first, while this process holds little of the host's memory or the GPU's.
    results = [
        passes(tests, SECONDS_FOR_TESTS, cwd=Path(__file__).parents[1], env=required),
        passes(commands, SECONDS_FOR_COMMANDS),
    ]
    day_20(machine)
    day_11(machine)
    for name in libraries:
        own_steps(machine, name)
    if "torch" in libraries:
        users_simulation(machine)
    else:
        print("PyTorch does not see the GPU, so a user's simulation is not timed")
    return all(results)


if __name__ == "__main__":
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # JAX would claim most of the memory.
    sys.exit(not main(STAND_IN if "--stand-in" in sys.argv else GPU))
