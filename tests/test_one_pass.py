"""Whatever is asked for, a simulation runs once to measure and once to draw."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import render
from render.base import spool
from render.draw.painter import pictures_of
from render.solvers import day11, day20
from viewing import assert_same, grey, pictures

EVERYTHING = "-o a.gif -o b.html -o c.webp -o pngs/ --sheet s.png --embed post --allow-flashing"


@pytest.fixture
def starts(monkeypatch):
    found = []
    for solver, name in [(day11, "states"), (day11, "_search"), (day20, "states")]:
        start = getattr(solver, name)
        monkeypatch.setattr(solver, name, lambda *a, start=start: found.append(1) or start(*a))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("outputs", ["-o a.gif", EVERYTHING, f"{EVERYTHING} --max-size 30kB"])
@pytest.mark.parametrize(
    ("command", "runs"),
    [
        ("day11 --random 4x4 --seed 1 --scale 12", 2),
        ("day11 --random 3x3 --seed 2 --waves --scale 9", 2),
        ("day11 --frames 30 --scale 14 --loop 3", 1),
        ("day20 --frames 21 --every 3 --fps 20 --scale 6", 1),
        ("life --frames 40 --scale 6", 2),
        ("day11 --random 4x4 --seed 1 --scale 12 --chart flashes", 2),
        ("life --frames 40 --scale 6 --chart lit --trail 3", 2),
    ],
)
def test_how_often_it_runs(cli, starts, command, runs, outputs):
    assert cli(f"{command} {outputs}").status == 0
    assert len(starts) == runs


def test_a_following_camera_adds_no_run(cli, starts):
    assert cli(f"life --frames 9 --camera follow --chart lit --trail 3 {EVERYTHING}").status == 0
    assert len(starts) == 2


def test_counting_waves_adds_no_run(monkeypatch):
    core, stepped = day11._core(np.zeros((1, 1), np.uint8)), []
    run = core.run
    monkeypatch.setattr(core, "run", lambda *a: stepped.append(done := run(*a)) or done)
    list(render.day11(waves=True, scale=1))
    assert sum(run.steps for run in stepped) == 2 * 118  # The sample synchronises at that step.


@pytest.mark.parametrize("command", ["day11 --frames 60", "day20 --frames 40", "life --frames 200"])
@pytest.mark.parametrize("name", ["a.gif", "a.html"])
def test_stored_cells_give_what_the_simulation_would(cli, command, name):
    limit = {"a.gif": "12kB", "a.html": "24kB"}[name]
    said = cli(f"{command} --scale 1 --max-size {limit} -o {name}").err
    every = int(said.partition("--every ")[2].partition(")")[0])
    fitted = Path(name).read_bytes()
    Path(name).unlink()
    cli(f"{command} --scale 1 --every {every} -o {name}")
    assert fitted == Path(name).read_bytes()


def test_one_changed_cell_is_one_cell_for_the_sinks():
    def steps():
        grid = np.zeros((50, 70), np.uint8)
        for at in range(4):
            grid[9 * at, 11 * at] = 1
            yield grid

    _, *later = pictures_of(render.animate(steps(), scale=5, cells="dot", margin=1)._figure)
    boxes = [[tuple(part.box) for part in picture.parts] for picture in later]
    assert boxes == [[(45 * at + 5, 55 * at + 5, 5, 5)] for at in (1, 2, 3)]


NOISE = np.random.default_rng(0).integers(0, 256, (30, 150, 150), np.uint8)


@pytest.fixture(params=["as it is", "compressed"])
def noise(request, monkeypatch):
    if request.param == "compressed":
        monkeypatch.setattr(spool, "_COMPRESSED_FROM", 1)
    return render.animate(NOISE, colors=[(n, n, n) for n in range(256)], scale=1)


@pytest.mark.slow
def test_threads_share_an_animation(noise, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        for saved in pool.map(noise.save, (tmp_path / f"{n}.gif" for n in range(16))):
            assert_same(pictures(saved.path), map(grey, NOISE))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_processes_share_an_animation(noise, tmp_path):
    paths, fork = [tmp_path / f"{n}.gif" for n in range(4)], multiprocessing.get_context("fork")
    children = [fork.Process(target=noise.save, args=[path]) for path in paths]
    for child in children:
        child.start()
    assert_same(noise, map(grey, NOISE))
    for child, path in zip(children, paths, strict=True):
        child.join()
        assert_same(pictures(path), map(grey, NOISE))


def test_the_spool_holds_only_what_is_drawn_and_changed(monkeypatch):
    written = []
    monkeypatch.setattr(spool._File, "write", lambda _, data: written.append(len(data)))

    def steps():
        grid = NOISE[0] % 3
        for at in range(3000):
            grid[at // 150, at % 150] = 3
            yield grid

    render.animate(steps())
    render.animate(NOISE.repeat(4, axis=0), every=60, range=(0, 255))
    assert sum(written) == 0
    render.animate(NOISE, range=(0, 255))
    assert 0.7 * NOISE.size < sum(written) < 1.01 * NOISE.size
