"""The C core's memory safety. Its results are tested with the other engines'."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import sanitisers
from outside import ROOT, missing
from render.solvers import native

RAGGED_RUN = """
from itertools import product
import numpy as np
from solvers import day11, day20, native, random_input
from solvers.box import Box
from solvers.life_rules import parse_rule
from solvers.native import day20 as core

assert native.BUILT
core.WORK_PER_THREAD = 1
for seed, width in enumerate([1, 2, 7, 8, 9, 63, 64, 65, 191, 192, 193, 255, 256, 257, 700]):
    for height in (1, 2, 40, 300):
        core.SIMD, core.THREADS = seed % 3 > 0, 1 + seed % 4
        rule, pixels = random_input.day20(height, width, seed)
        rule = parse_rule("B3/S23") if seed % 5 == 0 else rule
        for core.SPARSE in (0, 1 / 64, 1):
            for image, side in product(day20.states(rule, pixels, [0, 1, 2, 35]), (1, 9, 290)):
                for box in (image.box.grown(70, 70), Box(0, width - 1, 1, 1), Box(-3, 5, 90, 77)):
                    image.window(box, side)
        for energy in random_input.day11(height, width, seed), np.full((height, width), 9, "u1"):
            day11.fate(energy, 5)
            sum(cavern.waves for cavern in day11.states(energy, [1, 2]))
print("finished")
"""


@pytest.mark.slow
def test_ragged_boards_under_the_sanitisers(tmp_path):
    shutil.copytree(ROOT / "solvers", tmp_path / "solvers", ignore=shutil.ignore_patterns("*.so"))
    for source in tmp_path.glob("solvers/native/*.c"):
        environment = sanitisers.build(source, source.with_suffix(".so"))
    result = subprocess.run(
        [sys.executable, "-c", RAGGED_RUN],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (result.stderr, result.stdout) == ("", "finished\n")


def test_arrays_of_the_wrong_size_are_refused():
    if not native.BUILT:
        missing("the C core")
    day11, day20 = native._day11, native._day20
    cells, frame = np.zeros((4, 4), np.uint8), (0, 0, 4, 32)
    tables = day20.tabulate(bytes(1024))
    for call in (
        lambda: day11.run(cells, 5, 1, b""),
        lambda: day11.number_waves(cells, 4, np.zeros(15, np.int32)),
        lambda: day20.tabulate(bytes(16)),
        lambda: day20.advance(cells, frame, cells, (0, 0, 5, 32), (tables, b"\0", True)),
        lambda: day20.advance(cells, frame, cells, frame, (tables[1:], b"\0", True)),
        lambda: day20.advance_tiles(cells, (tables, b"\0", True)),
        lambda: day20.count_tiles(cells, np.zeros(32, np.int64), frame, 2),
        lambda: day20.count_blocks(cells, frame, np.zeros(31, np.int64), frame, 2),
    ):
        with pytest.raises(ValueError, match=r"size|ragged"):
            call()
