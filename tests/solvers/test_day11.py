import signal
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from render.solvers.arrays import to_host
from render.solvers.box import Box
from render.solvers.puzzle_input import parse_day11

import naive
from outside import INPUTS, missing, needs_inputs, recorded_answers
from render.solvers import day11, native, random_input
from strategies import boards, grids


def read(path):
    return parse_day11(path.read_text(encoding="utf-8-sig"), pytest.fail)


def cascade(energy):
    """A reference for grids too large for the naive one: the next energy, and each cell's wave."""
    rows, columns = energy.shape
    padded, waves, number = np.pad(energy + 1, 1), np.zeros(energy.shape, np.int16), 0
    energy = padded[1:-1, 1:-1]
    while (ready := (energy > 9) & (waves == 0)).any():
        waves[ready] = number = number + 1
        for down, right in naive.AROUND:
            padded[1 + down :, 1 + right :][:rows, :columns] += ready.view(np.uint8)
    return np.where(waves, 0, energy), waves


def test_steps_match_the_naive_solver(engine):
    @engine.for_all(grid=grids(9))
    def _(grid):
        total, caverns = 0, list(day11.states(engine.array(grid), at=range(1, 7)))
        assert len(caverns) == 6
        for cavern in caverns:
            grid, waves = naive.octopus_step(grid)
            total += len(waves)
            numbers = to_host(cavern.wave)
            assert numbers.dtype == np.int32
            assert {at: wave for at, wave in np.ndenumerate(numbers) if wave} == waves
            assert to_host(cavern.energy).tolist() == grid
            assert (cavern.flashes, cavern.total) == (len(waves), total)
            assert cavern.waves == max(waves.values(), default=0)
            assert cavern.synchronised == (len(waves) == numbers.size)


@pytest.mark.slow
def test_skipping_steps_on_large_ragged_grids_matches_a_reference(engine):
    @engine.for_all(energy=boards(9, 120, 300), skipped=st.integers(0, 9))
    def _(energy, skipped):
        cavern = next(day11.states(engine.from_numpy(energy), at=[skipped + 1]))
        flashes = []
        for _ in range(skipped + 1):
            energy, waves = cascade(energy)
            flashes.append(np.count_nonzero(waves))
        np.testing.assert_array_equal(to_host(cavern.energy), energy)
        np.testing.assert_array_equal(to_host(cavern.wave), waves)
        assert (cavern.flashes, cavern.total) == (flashes[-1], sum(flashes))


@pytest.mark.slow
def test_windows_during_and_after_a_cascade(engine):
    @engine.for_all(energy=boards(4, 9, 12), side=st.integers(1, 4), data=st.data())
    def _(energy, side, data):
        energy = 9 - energy  # Nearly full, so that there is a cascade.
        top, left = (data.draw(st.integers(0, length - 1)) for length in energy.shape)
        rest = Box(top, left, *np.subtract(energy.shape, (top, left)).tolist())
        box = Box(top, left, *(data.draw(st.integers(1, length)) for length in rest[2:]))

        def seen(picture):
            cells = np.array(picture)[box.within(Box(0, 0, *energy.shape))]
            return naive.shrunk(cells.clip(0, 10).tolist(), side, 10, 10) if side > 1 else cells

        cavern = next(day11.states(engine.from_numpy(energy), at=[1]))
        pictures = list(naive.octopus_cascade(energy.tolist()))
        assert cavern.waves == len(pictures) - 1
        for wave, picture in enumerate(pictures):
            np.testing.assert_array_equal(cavern.window(box, side, wave), seen(picture))
            assert cavern.flashes_up_to(wave) == np.count_nonzero(np.array(picture) >= 10)
        after = cavern.window(box, side)
        np.testing.assert_array_equal(after, seen(np.minimum(pictures[-1], 10)))
        assert after.dtype == cavern.window(box, side, wave=0).dtype == np.uint8


def test_nothing_has_flashed_at_the_start(engine):
    start = next(day11.states(engine.array([[0, 9]])))
    assert (start.flashes, start.total, start.waves) == (0, 0, 0)
    for wave in (None, 0):
        assert start.window(Box(0, 0, 1, 2), wave=wave).tolist() == [[0, 9]]


def test_a_window_must_lie_inside_the_grid():
    with pytest.raises(ValueError, match="not inside the 2x3 grid"):
        next(day11.states(np.zeros((2, 3), np.uint8))).window(Box(1, 0, 2, 3))


@given(grid=grids(9, longest_side=4))
def test_fate_and_cycle_match_a_search_that_remembers_everything(grid):
    energy = np.array(grid, np.uint8)
    kind, *_, number = naive.octopus_fate(grid, 5000)
    expected = (number, None) if kind == "synchronised" else (None, number)
    assert day11.fate(energy, 20_000) == expected

    history = []
    while grid not in history:
        history.append(grid)
        grid, _ = naive.octopus_step(grid)
    first = history.index(grid)
    assert day11.cycle(energy, 20_000) == (first, len(history) - first)


def test_a_cascade_may_take_more_waves_than_a_byte_holds(engine):
    cavern = next(day11.states(engine.array([[9] + [8] * 399]), at=[1]))
    assert to_host(cavern.wave).tolist() == [list(range(1, 401))]


@pytest.mark.parametrize("nine", [(0, 0), (-1, -1)])
def test_one_flash_can_sweep_a_grid_larger_than_the_cache(nine):
    energy = np.full((150, 400), 8, np.uint8)
    energy[nine] = 9
    assert day11.fate(energy, 1).synchronised_at == 1


def test_two_octopuses_can_cycle_for_ever(engine):
    assert day11.fate(engine.array([[0, 2]]), 100) == day11.Fate(period=9)
    assert day11.cycle(engine.array([[0, 2]]), 100)[1] == 9


def test_the_search_stops_at_its_cap(engine):
    zeros = engine.array([[0, 0], [0, 0]])
    assert day11.fate(zeros, 9) == day11.Fate()
    assert day11.cycle(zeros, 9) is None
    assert day11.fate(zeros, 10) == day11.Fate(synchronised_at=10)


def test_the_search_reports_progress_up_to_its_cap():
    reports = []
    assert day11.fate(random_input.day11(40, 40, seed=3), 50, reports.append) == day11.Fate()
    assert len(reports) > 1
    assert reports == sorted(set(reports))
    assert reports[-1] == 50


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
def test_ctrl_c_stops_an_endless_run():
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            day11.total_flashes(random_input.day11(50, 50, seed=1), steps=10**30)
    finally:
        signal.signal(signal.SIGVTALRM, previous)


@needs_inputs
@pytest.mark.parametrize(
    ("path", "part1", "part2"),
    [row for row in recorded_answers(11) if row.values[1:] != ("-", "-")],
)
def test_recorded_answers(path, part1, part2):
    energy = read(path)
    assert part1 in ("-", str(day11.total_flashes(energy)))
    assert part2 == "-" or day11.fate(energy, 1000).synchronised_at == int(part2)


@pytest.mark.slow
@needs_inputs
def test_the_published_period_of_a_large_grid():
    if not native.BUILT:
        missing("the C core")
    energy = read(INPUTS / "odd/day11_100x100_seed1234.txt")
    assert day11.fate(energy, 10**6) == day11.Fate(period=51_408)


@needs_inputs
@pytest.mark.parametrize("name", ["day11_example", "day11_small"])
def test_published_grids(engine, name):
    published = {int(p.stem[-3:]): read(p) for p in INPUTS.glob(f"examples/{name}_step*.txt")}
    start = engine.from_numpy(read(INPUTS / f"examples/{name}.txt"))
    caverns = list(islice(day11.states(start), max(published) + 1))
    for step, grid in published.items():
        assert to_host(caverns[step].energy).tolist() == grid.tolist()
