from pathlib import Path

import pytest

import naive
import render
from outside import needs_inputs, recorded_answers
from puzzles import day20_text


@needs_inputs
@pytest.mark.parametrize("day", [11, 20])
def test_recorded_answers(cli, day):
    answered = [row.values for row in recorded_answers(day) if "-" not in row.values]
    assert answered
    for path, *answers in answered:
        expected = "part 1: {}\npart 2: {}\n".format(*answers)
        assert cli(f"solve day{day} --input", path) == (0, expected, "")


@pytest.mark.parametrize(
    ("line", "text", "ending"),
    [
        ("day11", "02", "part 2: never (the grid repeats with period 9)\n"),
        ("day11", "77\n77", "part 1: 40\npart 2: 3\n"),
        ("day11 --max-steps 9", "0", "in 9 steps; raise --max-steps)\n"),
        ("day20", day20_text([1] * 512, [[0]]), "part 1: infinite\npart 2: infinite\n"),
        ("day20", day20_text([0] * 512, [[1]]), "part 1: 0\npart 2: 0\n"),
    ],
    ids=["cycle", "early", "cap", "lit", "dark"],
)
def test_unusual_answers(cli, line, text, ending):
    Path("in.txt").write_text(text)
    assert cli(f"solve {line} --input in.txt").out.endswith(ending)


@pytest.mark.parametrize("grid", ["02", "77\n77", "195\n203"])
def test_day_11_counts_whole_cycles_without_running_them(grid):
    rows, totals = [list(map(int, row)) for row in grid.split()], [0]
    for _ in range(900):
        rows, waves = naive.octopus_step(rows)
        totals.append(totals[-1] + len(waves))
    for steps in (0, 1, 3, 13, 101, 887):
        assert render.solve("day11", grid, steps=steps) == {f"step {steps}": totals[steps]}
    # 360 steps are a whole number of periods of each.
    periods, rest = divmod(10**9 - 180, 360)
    expected = totals[180 + rest] + periods * (totals[540] - totals[180])
    assert render.solve("day11", grid, steps=10**9) == {"step 1000000000": expected}
