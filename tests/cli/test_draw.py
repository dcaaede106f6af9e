import re
import subprocess
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

import render
from render.base import progress
from viewing import assert_same, pictures


@pytest.mark.parametrize(("day", "width"), [("day20", 800), ("day11", 480)])
def test_the_main_jobs(cli, day, width):
    status, out, err = cli(day)
    line = re.fullmatch(
        rf"outputs[/\\]{day}.gif: (\d+)x\d+, [\d.]+ [kM]B, \d+ pictures, [\d.]+ s\n", out
    )
    assert (status, err) == (0, "")
    assert int(line[1]) == pytest.approx(width, rel=0.1)


def test_several_outputs_from_standard_input_equal_pythons(cli):
    line = "day11 --input - --frames 3 --theme paper --no-caption -o a.gif -o new/pngs/"
    subprocess.run([sys.executable, "-m", "render", *line.split()], input=b"19\n58\n", check=True)
    expected = render.day11("19\n58", frames=3, theme="paper", no_caption=True)
    assert_same(pictures(Path("a.gif")), expected)
    assert_same(pictures(Path("new/pngs")), expected)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("day20 --frames 1000000", "--frames: 1,000,000 is past the limit of 100,000"),
        ("day20 --frames 99999", "past the limit"),
        ("day20 --frames -1", "--frames: expected a whole number"),
        ("day20 --frames 2.5", "--frames: expected a whole number"),
        ("day20 --scale 100", "11,900x"),
        ("day20 --scale 0", "--scale"),
        ("day20 --start 51", "after the last step"),
        ("day20 --delay 10ms", "browsers slow"),
        ("day20 --fps 60", "browsers slow"),
        ("day20 --fps nan", "positive number"),
        ("day20 --delay 200", "with its unit"),
        ("day20 --hold 700s", "655.35s at most"),
        ("day20 --delay 1s --fps 2", "cannot be used together"),
        ("day20 --delay 1s --fps 3", "cannot be used together"),
        ("day20 --loop 0", "forever"),
        ("day20 --loop cycle", "only day11"),
        ("day20 --theme neon", "abyss"),
        ("day20 --colors black,golf", "'golf' is not"),
        ("day11 --digits --scale 4", "--scale of 9"),
        ("day20 --waves", "unrecognized"),
        ("day20 --input missing.txt", "missing.txt: No such file"),
        ("day20 --input .", "Is a directory"),
        ("day20 -o a.gif -o a.jpg", "a.jpg: unknown format"),
        ("day20 my.txt", "my.txt: No such file"),
        ("solve day20 --steps 1 a -i b", "two inputs"),
        ("day20 --input a.gif -o ./a.gif", "would replace the input"),
        ("day21", "invalid choice"),
    ],
)
def test_bad_options_get_one_line_and_write_nothing(cli, tmp_path, line, cause):
    assert cause in cli(line).refusal
    assert not list(tmp_path.iterdir())


def test_oversized_input_is_refused(cli):
    with Path("big.txt").open("wb") as file:
        file.truncate(32 * 2**20 + 1)
    assert "past the limit of 32 MiB" in cli("day11 --input big.txt").refusal


def test_python_refuses_an_unknown_option():
    with pytest.raises(render.Error, match="no option 'frame' here; did you mean 'frames'"):
        render.day20(frame=3)


@pytest.mark.parametrize("on_terminal", [True, False])
def test_a_long_run_shows_a_bar_only_on_a_terminal(cli, monkeypatch, on_terminal):
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    assert ("0/4" in cli("day11 --frames 3").err) == on_terminal


def test_a_note_points_at_the_caller():
    with pytest.warns(render.Note) as notes:
        render.day11("02")
    assert notes[0].filename == __file__


@pytest.mark.parametrize(("seconds_each", "notes"), [(1, 0), (40, 1)])
def test_a_run_of_many_minutes_says_so_once(cli, monkeypatch, seconds_each, notes):
    monkeypatch.setattr(
        progress, "time", SimpleNamespace(monotonic=count(0, seconds_each).__next__)
    )
    said = cli("day11 --frames 99 --scale 1").err
    assert len(re.findall(r"100 pictures will take about \d+ (minutes|hours)", said)) == notes
