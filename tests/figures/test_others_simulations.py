"""Gymnasium, Minigrid and Mesa, filmed from their state."""

import numpy as np
import pytest

import render
from outside import library
from render import Frame
from viewing import assert_same

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]


def cells_of(picture, colour, scale):
    middles = picture[scale // 2 :: scale, scale // 2 :: scale]
    return set(map(tuple, np.argwhere((middles == colour).all(axis=-1)).tolist()))


def test_frozen_lake():
    lake = library("gymnasium").make("FrozenLake-v1", is_slippery=False)
    states = [lake.reset(seed=0)[0], *(lake.step(action)[0] for action in (1, 1, 2, 1, 2))]
    steps = [Frame(lake.unwrapped.desc, marks={"elf": divmod(state, 4)}) for state in states]
    cells = {"H": "blue circle", "G": "gold star"}
    film = render.animate(steps, cells=cells, marks={"elf": "red circle"}, scale=40)
    route = [(0, 0), (1, 0), (2, 0), (2, 1), (3, 1), (3, 2)]
    for picture, place in zip(film, route, strict=True):
        assert cells_of(picture, (255, 0, 0), 40) == {place}
        assert cells_of(picture, (0, 0, 255), 40) == {(1, 1), (1, 3), (2, 3), (3, 0)}


def test_minigrid_from_its_own_tiles_is_its_own_frame():
    grid = library("minigrid.core.grid").Grid
    world = library("minigrid.envs").DoorKeyEnv(size=8, render_mode="rgb_array", highlight=False)
    world.reset(seed=1)
    tiles, steps, frames = {}, [], []
    for action in np.random.default_rng(0).choice([0, 1, 2, 2, 3, 5], 40):
        world.step(action)
        kinds = [[None] * 8 for _ in range(8)]
        for y, x in np.ndindex(8, 8):
            thing = world.grid.get(x, y)
            heading = world.agent_dir if (x, y) == tuple(world.agent_pos) else None
            kinds[y][x] = kind = f"{thing and thing.encode()} {heading}"
            tiles[kind] = grid.render_tile(thing, heading).astype(np.uint8)
        steps.append(kinds)
        frames.append(world.render())
    assert len(tiles) > 6
    assert_same(render.animate(steps, cells=tiles, scale=32), frames)


def test_mesa_wolves_and_sheep():
    example = library("mesa.examples.advanced.wolf_sheep.model")
    simulator = library("mesa.experimental.devs").ABMSimulator()
    model = example.WolfSheep(seed=1, simulator=simulator)
    recorder = render.Recorder(marks={"sheep": "white circle", "wolves": "red diamond"}, scale=20)
    expected = []
    for _ in range(8):
        sheep, wolves, grass = (
            [
                a.cell.coordinate
                for a in model.agents_by_type[kind]
                if getattr(a, "fully_grown", True)
            ]
            for kind in (example.Sheep, example.Wolf, example.GrassPatch)
        )
        recorder.add(Frame(set(grass), marks={"sheep": sheep, "wolves": wolves}))
        expected.append((set(sheep) - set(wolves), set(wolves)))
        simulator.run_for(1)
    film = recorder.animation()
    assert [(cells_of(p, (255,) * 3, 20), cells_of(p, (255, 0, 0), 20)) for p in film] == expected
