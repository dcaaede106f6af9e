"""The solvers on the CPU: `python benchmarks/boards.py [SECTION ...]`. All take a few minutes."""

import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from measure import report
from render.solvers.bits import Bits
from render.solvers.life_patterns import parse_pattern
from render.solvers.life_rules import CONWAY, parse_rule
from render.solvers.native import day20 as native_day20
from render.solvers.plain import day11 as plain_day11
from render.solvers.puzzle_input import parse_day11

from render.solvers import backends, day11, day20, native, random_input

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests" / "support"))
import golly as bgolly  # noqa: E402

CYCLING_GRID = ROOT.parent / "shared/inputs/odd/day11_100x100_seed1234.txt"
GOLLYS_PATTERNS = Path("/usr/share/golly/Patterns/Life")
SPARSE_PATTERNS = [
    "Breeders/slide-breeder.rle",
    "Methuselahs/ark1.rle",
    "Signal-Circuitry/constructor-memory-loop.rle",
    "Signal-Circuitry/Turing-Machine-3-state.rle",
]


def best(job, repeat=5):
    return min(timeit.repeat(job, number=1, repeat=repeat))


def in_turns(jobs, rounds):
    """The best time of each. Taking turns, a busy spell of the machine hits all alike."""
    return np.min([[best(job, repeat=1) for job in jobs] for _ in range(rounds)], axis=0)


def quicklife(pattern, steps):
    subprocess.check_output(["bgolly", "-a", "QuickLife", "-q", "-q", "-m", str(steps), pattern])


def updates(side, steps):
    """Cell updates in a square day 20 board that grows at every step."""
    return sum((side + 2 * step) ** 2 for step in range(1, steps + 1))


def in_new_process(code):
    """Its seconds, start-up included, and its peak MiB."""
    imports = (
        "from render.options.groups import Input; from render.simulations import inputs\n"
        "from render.solvers import box, day11, day20, native, random_input"
    )
    show_peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    start = timeit.default_timer()
    peak = subprocess.check_output([sys.executable, "-c", f"{imports}\n{code}\n{show_peak}"])
    return timeit.default_timer() - start, int(peak) / 1024


def golly():
    """Day 20 against QuickLife: 2048x2048, a blinking rule, 250 steps, less start-up and parsing"""
    rule, pixels = random_input.day20(2048, 2048, seed=1)

    def ours(threads=native_day20.THREADS, simd=True):
        with mock.patch.multiple(native_day20, THREADS=threads, SIMD=simd):
            return next(day20.states(rule, pixels, [250]))

    with tempfile.TemporaryDirectory() as folder:
        pattern = bgolly.write(Path(folder, "in.rle"), pixels.cells(), bgolly.map_rule(rule))
        expected = bgolly.advance("bgolly", pattern, 250, Path(folder, "out.rle"))
        np.testing.assert_array_equal(bgolly.as_golly_writes(ours()), expected)
        jobs = {
            "idle": partial(quicklife, pattern, 0),
            "Golly QuickLife": partial(quicklife, pattern, 250),
            f"C core, all {native_day20.THREADS} threads": ours,
            "C core, 1 thread": lambda: ours(threads=1),
            "portable loop, 1 thread": lambda: ours(threads=1, simd=False),
        }
        times = dict(zip(jobs, in_turns(jobs.values(), rounds=15), strict=True))
    times["Golly QuickLife"] -= times.pop("idle")
    for name, seconds in times.items():
        rate, ratio = updates(2048, 250) / seconds / 1e9, times["Golly QuickLife"] / seconds
        print(f"{name:26}{seconds:7.3f} s {rate:6.1f}e9 updates/s {ratio:6.1f}x Golly")
    portable = times["portable loop, 1 thread"] / times["Golly QuickLife"]
    report("portable loop's time / QuickLife's", portable, target=1)


def cascades():
    """Day 11 at 100x100, the C core against the array code"""
    if CYCLING_GRID.exists():
        energy = parse_day11(CYCLING_GRID.read_text(), print)
    else:
        print(f"No {CYCLING_GRID.name}, so this is a random grid.")
        energy = random_input.day11(100, 100, seed=1234)
    fast = best(lambda: day11.total_flashes(energy, 1000))
    plain = best(lambda: plain_day11.run(energy, 1000), repeat=3)
    print(f"a step: {fast * 1e3:.1f} us against {plain * 1e3:.0f} us, {plain / fast:.0f}x")
    seconds = best(lambda: print(day11.fate(energy, 10**6), end=" "), repeat=1)
    print(f"in {seconds:.2f} s")


def scaling():
    """Nanoseconds for each cell update, as the board grows"""
    for side in (2048, 4096, 8192):
        rule, pixels = random_input.day20(side, side, seed=1)
        energy = random_input.day11(side, side, seed=1)
        day_20 = best(lambda r=rule, p=pixels: next(day20.states(r, p, [64]))) / updates(side, 64)
        day_11 = best(lambda e=energy: day11.total_flashes(e, 10), repeat=2) / (10 * side**2)
        print(f"{side}x{side}: day 20 {day_20 * 1e9:.3f}, day 11 {day_11 * 1e9:.2f}")


def sparse():
    """Life on sparse patterns against QuickLife, on one thread, less start-up and parsing"""
    with tempfile.TemporaryDirectory() as folder:
        gliders = Path(folder, "two gliders that part")
        gliders.write_text("x = 14, y = 15\n3o$o$bo10$12bo$13bo$11b3o!\n")
        ten_times = [against_quicklife(gliders, steps) for steps in (10_000, 100_000)]
    report("ten times the steps / the time", ten_times[1] / ten_times[0], target=10)
    for name in SPARSE_PATTERNS:
        against_quicklife(GOLLYS_PATTERNS / name, 20_000)


def against_quicklife(path, steps):
    cells = Bits.of(parse_pattern(path.read_text(), lambda _: None)[0])
    rule = parse_rule(CONWAY)
    with mock.patch.object(native_day20, "THREADS", 1):
        idle, theirs, ours = in_turns(
            [
                partial(quicklife, path, 0),
                partial(quicklife, path, steps),
                lambda: next(day20.states(rule, cells, [steps])),
            ],
            rounds=3,
        )
    print(f"{path.name}, {steps:,} steps: {ours:.3f} s against {theirs - idle:.3f} s")
    report("time / QuickLife's", ours / (theirs - idle), target=3, aim=1)
    return ours


def memory():
    """A whole process that makes a random board and shrinks every step to about 1024x1024"""
    for day, side, steps in (20, 16_384, 50), (20, 32_768, 10), (11, 32_768, 2):
        board = f"{'*' * (day == 20)}random_input.day{day}({side}, {side}, 1)"
        margin = steps * (day == 20)
        seconds, peak = in_new_process(
            f"view = box.Box(0, 0, {side}, {side}).grown({margin}, {margin})\n"
            f"for state in day{day}.states({board}, range({steps + 1})):\n"
            f"    state.window(view, {side // 1024})"
        )
        print(f"day {day}, {side}x{side}, {steps} steps: {seconds:.1f} s, {peak:.0f} MiB")


def libraries():
    """Seconds for a whole process on the CPU, by backend: where does each start to pay?"""
    setups = {"C core": ("numpy", True)} | {
        row.backend: (row.backend, False) for row in backends.survey() if "cpu" in row.devices
    }
    print(f"{'':34}" + "".join(f"{name:>8}" for name in setups))
    jobs = [(20, 100, 50), (20, 2048, 50), (20, 4096, 100), (20, 8192, 50)]
    jobs += [(11, 10, 100), (11, 1024, 100)]
    for day, side, steps in jobs:
        print(f"day {day}, {side}x{side}, {steps} steps".ljust(34), end="")
        for backend, c_core in setups.values():
            make = f"random_input.day{day}({side}, {side}, 1)"
            seconds, _ = in_new_process(
                f"native.BUILT = {c_core}\n"
                f"*rule, cells = {make if day == 20 else f'[{make}]'}\n"
                f"cells = inputs.placed(cells, Input(backend={backend!r}, device='cpu'), 0)\n"
                f"next(day{day}.states(*rule, cells, [{steps}])).window(box.Box(0, 0, 9, 9))"
            )
            print(f"{seconds:8.2f}", end="", flush=True)
        print()


if __name__ == "__main__":
    sections = {run.__name__: run for run in (golly, cascades, scaling, sparse, memory, libraries)}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"no section {unknown.pop()!r}; choose from {', '.join(sections)}")
    print(f"C core: {native.INSTRUCTION_SET}")
    for name in sys.argv[1:] or sections:
        print(f"\n{name}: {sections[name].__doc__}", flush=True)
        sections[name]()
