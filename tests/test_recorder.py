import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import naive
import render
from puzzles import day20_text
from viewing import assert_same, delays, grey

BW = {"plain": True, "scale": 1}


def counter(step):
    return np.array([[step >> bit & 1 for bit in range(20)] + [0, 1]], bool)


def steps_shown(animation):
    return [int((picture[0, :20, 0] > 0) @ (1 << np.arange(20))) for picture in animation]


@given(
    count=st.integers(4, 30),
    options=st.fixed_dictionaries(
        {},
        optional={
            "every": st.integers(1, 7),
            "start": st.integers(0, 3),
            "frames": st.integers(3, 40),
        },
    ),
)
def test_it_draws_what_animate_draws(count, options):
    recorder, cells = render.Recorder(scale=1, **options), counter(0)
    for step in range(count):
        cells[:] = counter(step)
        recorder.add(cells, square=step**2)
    frames = (render.Frame(counter(step), facts={"square": step**2}) for step in range(count))
    drawn = list(recorder.animation())
    assert_same(drawn, render.animate(frames, scale=1, **options))
    last = min(count - 1, options.get("frames", count))
    left = (drawn[0].shape[1] - 22) // 2  # The caption is the wider.
    shown = steps_shown(picture[:, left:] != picture[0, left + 20] for picture in drawn)
    assert shown == [*range(options.get("start", 0), last, options.get("every", 1)), last]


def test_a_step_that_is_not_drawn_is_not_read():
    recorder = render.Recorder(every=3, **BW)
    for step in [{(0, 0)}, object(), {(50, 50)}, {(0, 1)}, None, {(0, 2)}]:
        recorder.add(step)
    assert_same(recorder.animation(), (grey([row]) for row in np.eye(3) * 255))


@pytest.mark.parametrize("form", [list, iter], ids=["a list", "a generator"])
def test_only_drawn_steps_shape_the_canvas(form):
    assert render.animate(form([{(0, 0)}, {(0, 9)}, {(0, 1)}]), every=2, **BW).size == (2, 1)


@pytest.mark.parametrize("form", [list, iter], ids=["a list", "a generator"])
@pytest.mark.parametrize("kind", [dict, np.array])
def test_only_drawn_steps_count_however_a_length_found_its_stride(form, kind):
    def step(n):  # Each has a place and a value of its own.
        return {(0, n * 37 % 101): n} if kind is dict else np.full((1, 1 + n * 37 % 101), n)

    options = {"length": "2s", "delay": "200ms", "scale": 1}
    animation = render.animate(form([step(n) for n in range(1, 101)]), **options)
    drawn = [step(number + 1) for number in animation._figure.leader.source.schedule]
    assert 5 < len(drawn) < 15
    assert_same(animation, render.animate(drawn, scale=1))


def test_it_goes_on_after_a_look_or_a_bad_step():
    recorder = render.Recorder(every=2, colors={"a": "white", "b": (9, 9, 9)}, scale=1)
    recorder.add("a"), recorder.add("a")
    early = recorder.animation()
    with pytest.raises(render.Error, match=r"^step 2: "):
        recorder.add(5)
    recorder.add("bb"), recorder.add("ab")
    assert_same(early, [grey([[255]])] * 2)
    assert [picture[0, 0, 0] for picture in recorder.animation()] == [255, 9, 255]


def test_an_empty_one():
    with pytest.raises(render.Error, match="no steps"):
        render.Recorder().animation()


@pytest.mark.parametrize("count", [2, 30, 161, 162, 1000, 150_000])
def test_a_length_with_an_unknown_number_of_steps(tmp_path, count):
    class Step:
        reads = 0

        def __init__(self, number):
            self.number = number

        def __array__(self, dtype=None, copy=None):
            Step.reads += 1
            return counter(self.number)

    recorder = render.Recorder(length="10s", colors="black,white", scale=1)
    for step in range(count):
        recorder.add(Step(step))
    shown = steps_shown(recorder.animation())
    assert shown == [*range(0, count - 1, shown[1]), count - 1]
    assert min(count, 27) <= len(shown) <= 41
    assert recorder.save(tmp_path / "a.gif").seconds == 10
    assert Step.reads < 1000


@pytest.mark.parametrize("form", [list, iter])
@pytest.mark.parametrize("count", [300, 777, 5000])
def test_a_length_leaves_a_chosen_delay(tmp_path, form, count):
    steps = form([counter(step) for step in range(count)])
    saved = render.animate(steps, length="4s", delay="40ms", **BW).save(tmp_path / "a.gif")
    assert set(delays(saved.path)) == {40}
    assert saved.seconds == pytest.approx(4, rel=0.25)


@pytest.mark.parametrize("command", ["day11", "day11 --waves", "day20 --frames 99", "life"])
def test_a_length_for_every_command(cli, command):
    assert cli(f"{command} --length 5s --scale 1").out.endswith(", 5 s\n")


def test_a_length_keeps_the_blink():
    shown = list(render.day20(frames=80, length="4s", **BW))
    assert [picture[0, 0, 0] for picture in shown[:4]] == [0, 255, 0, 255]


@pytest.mark.parametrize(
    "step",
    [
        {(5, 1), (7, 2)},
        {5 + 1j, 7 + 2j},
        {(5, 1): 1, 7 + 2j: 1},
        render.Frame([[1, 0, 0], [0, 0, 1]], origin=(5, 1)),
    ],
)
@pytest.mark.parametrize("region", ["viewport", "bounds"])
def test_x_and_y(step, region):
    animation = render.animate([step], coords="xy", **{region: (4, 1, 4, 2)}, **BW)
    assert_same(animation, [grey([[0, 255, 0, 0], [0, 0, 0, 255]])])


@pytest.mark.parametrize(
    ("grid", "append"),
    [
        (np.eye(3, dtype=int), lambda grid: grid),
        (np.eye(3, dtype=int), lambda grid: grid.T),
        (np.eye(3, dtype=int), render.Frame),
        ([[0, 1, 0]], list.copy),
        ({(0, 0): 1}, lambda grid: grid),
    ],
)
def test_one_grid_appended_again_and_again_gets_a_note(grid, append):
    with pytest.warns(render.Note, match="Recorder"):
        render.animate([append(grid) for _ in range(5)])


def test_equal_copies_get_none():
    assert len(render.animate([np.eye(3, dtype=int) for _ in range(5)])) == 5
    assert len(render.animate(["#."] * 5)) == 5


def test_the_states_of_day_11():
    grid, total = [[5, 9, 8], [7, 1, 9]], 0
    first, *later = render.states("day11", grid, frames=12)
    assert first.cells.tolist() == grid
    for step, state in enumerate(later, start=1):
        grid, waves = naive.octopus_step(grid)
        total += len(waves)
        assert state.cells.tolist() == grid
        assert state.facts == {"step": step, "steps": 12, "flashes": len(waves), "total": total}


def test_the_states_of_day_20_are_the_callers_to_change():
    rule, image = [1, *np.random.default_rng(0).integers(0, 2, 510), 0], [[1, 0, 1], [0, 1, 1]]
    states = render.states("day20", day20_text(rule, image), frames=5)
    for step, (state, plane) in enumerate(zip(states, naive.trench(rule, image, 5), strict=True)):
        assert (state.origin, state.background) == ((-step, -step), step % 2)
        assert np.pad(state.cells, 5 - step, constant_values=step % 2).tolist() == plane
        state.cells[:] = 1


@pytest.mark.parametrize("name", ["day20", "life"])
def test_states_draw_as_the_puzzle_does(name):
    chosen = {"frames": 31, "start": 2, "every": 3}
    expected = getattr(render, name)(**chosen, **BW)
    assert_same(render.animate(render.states(name, **chosen), **BW), expected)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [("day21", {}, "day11, day20, life"), ("day11", {"rule": "B3/S23"}, "rule does not apply")],
)
def test_states_refuses_at_the_call(name, options, cause):
    with pytest.raises(render.Error, match=cause):
        render.states(name, **options)
