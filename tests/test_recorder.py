import array
import copy
from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import naive
import render
from puzzles import day20_text
from render.base import limits
from viewing import assert_same, delays, grey, pictures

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

    recorder = render.Recorder(length="10s", colors="black,white", scale=1, copy=False)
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


@pytest.mark.parametrize("options", [{"every": 4}, {"length": "1s"}], ids=str)
@pytest.mark.parametrize(
    "grid",
    [
        np.zeros((1, 60), int),
        [array.array("b", [0] * 60)],
        [[0] * 60],
        [deque([0] * 60)],
        [bytearray(60)],
    ],
    ids=lambda grid: type(grid[0]).__name__,
)
def test_the_last_picture_shows_the_grid_as_it_was_added(options, grid):
    recorder, grid = render.Recorder(**BW, **options), copy.deepcopy(grid)
    for step in range(50):
        recorder.add(grid)
        grid[0][step] = 1
    *_, last = recorder.animation()
    assert np.count_nonzero(last[0, :, 0]) == 49


def test_facts_and_marks_are_copied_too():
    recorder, score, place = render.Recorder(every=5), np.array(0), [0, 0]
    for _ in range(3):
        recorder.add(render.Frame("....", marks={"m": place}), score=score)
        score += 1
        place[1] += 1
    *_, got = recorder.animation()
    last = render.Frame("....", marks={"m": (0, 2)}, facts={"score": 2})
    assert np.array_equal(got, list(render.animate([last] * 3))[-1])


def test_copying_can_be_turned_off_and_a_note_suggests_that(monkeypatch):
    class Slow(dict):
        def copy(self):
            clock[0] += 1
            return dict(self)

    clock = [0]
    monkeypatch.setattr("render.recorder.perf_counter", lambda: clock[0])
    copying, trusting = render.Recorder(every=9), render.Recorder(every=9, copy=False)
    for recorder in (trusting, copying):
        for _ in range(4):
            recorder.add(Slow({(0, 0): 1}))
    assert clock == [3]
    with pytest.warns(render.Note, match="copy=False"):
        assert_same(trusting.animation(), copying.animation())


def test_a_long_fact_and_a_bad_last_step_do_not_lose_the_run(tmp_path):
    recorder = render.Recorder(every=5)
    recorder.add("#.", path=list(range(999)), **dict.fromkeys("abc", "x" * 300))
    recorder.add(5)
    with pytest.warns(render.Note, match="last step is left out; step 1: "):
        assert recorder.save(tmp_path / "a.gif").pictures == 1


@pytest.mark.parametrize("options", [{}, {"trail": 1}], ids=str)
def test_past_the_limit_of_pictures_it_thins_by_itself(monkeypatch, options):
    monkeypatch.setattr(limits, "STEPS", 10)
    recorder = render.Recorder(**BW, **options)
    for step in range(24):
        recorder.add(counter(step))
    with pytest.warns(render.Note, match="one step in 4"):
        animation = recorder.animation()
    assert_same(animation, render.animate(list(map(counter, range(24))), every=4, **BW, **options))


def test_a_list_that_is_too_long_is_refused_at_once():
    with pytest.raises(render.Error, match="100,002 steps are past the limit"):
        render.animate([object()] * 100_002)


@pytest.mark.parametrize(
    "look",
    [
        {"theme": "paper", "title": "T", "legend": True},
        {"colors": "magma", "range": (0, 20), "digits": True},
        {"colors": {1: "red"}, "trail": 2, "width": 100},
        {"fps": 4, "hold": 0, "no_caption": True},
        {"length": "1s", "fps": 5},
    ],
    ids=str,
)
def test_another_look_needs_no_rerun(tmp_path, look):
    steps = [np.arange(6).reshape(2, 3) * step % 7 for step in range(12)]
    recorder = render.Recorder(
        delay="1s" if "fps" in look else None, scale=30 * ("width" in look) or None
    )
    for step in steps:
        recorder.add(step)
    got, expected = recorder.save(tmp_path / "a.gif", **look), render.animate(steps, **look)
    assert_same(pictures(got.path), expected)
    assert delays(got.path) == delays(expected.save(tmp_path / "b.gif").path)


@pytest.mark.parametrize(
    ("first", "later", "cause"),
    [
        ({"every": 2}, {"trail": 2}, "need the steps that were skipped"),
        ({"range": (0, 9)}, {"range": (0, 5)}, "give the recorder no range"),
        ({}, {"range": (0, 1)}, "2.0 is outside"),
        ({}, {"every": 2}, "no option 'every' here"),
    ],
)
def test_a_look_that_needs_a_rerun_says_so(first, later, cause):
    recorder = render.Recorder(**first)
    for step in range(3):
        recorder.add([[step]])
    with pytest.raises(render.Error, match=cause):
        recorder.animation(**later)


def test_a_look_at_the_run_so_far_changes_nothing():
    recorder = render.Recorder(every=2, scale=1)
    recorder.add([[0, 1, 2]]), recorder.add([[0, 1.5, 2], [9, 9, 9]])
    recorder.animation()
    recorder.add([[0, 1, 2]])
    assert_same(recorder.animation(), render.animate([[[0, 1, 2]]] * 2, scale=1))


def test_the_last_step_can_be_clipped_when_it_is_saved():
    recorder = render.Recorder(every=5, range=(0, 1))
    recorder.add([[0.5]]), recorder.add([[1.5]])
    assert len(recorder.animation(clip=True)) == 2
