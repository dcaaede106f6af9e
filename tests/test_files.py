import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import render
from outside import library

RENDER = [sys.executable, "-m", "render"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(params=["a.gif", "pngs/", "not/yet/there.gif"])
def output(request, tmp_path):
    for earlier in ("a.gif", "pngs"):
        render.day11(frames=2).save(tmp_path / earlier)
    return request.param


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interruption_changes_nothing(tmp_path, output, stop):
    before = contents(tmp_path)
    command = [*RENDER, "day11", "--frames", "100000", "-o", output]

    stop = signal.Signals[stop]

    def heed_it():  # Background jobs may inherit an order to ignore it.
        signal.signal(stop, signal.SIG_DFL)

    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=heed_it
    ) as process:
        while process.poll() is None and not any(
            draft.stat().st_size for draft in tmp_path.rglob(".gridreel-*/*")
        ):
            time.sleep(0.01)
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == (b"error: interrupted\n", 130)
    assert contents(tmp_path) == before


@posix_only
def test_running_out_of_room_changes_nothing(tmp_path, output):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    before = contents(tmp_path)
    command = [*RENDER, "day11", "-o", output]
    run = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=little_room
    )
    assert (run.returncode, run.stderr) == (2, f"error: {output.rstrip('/')}: File too large\n")
    assert contents(tmp_path) == before


@posix_only
def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    (tmp_path / "real.gif").touch(mode=0o640)
    (tmp_path / "link.gif").symlink_to("real.gif")
    render.day11(frames=0).save(tmp_path / "link.gif")
    assert (tmp_path / "real.gif").read_bytes().startswith(b"GIF89a")
    assert (tmp_path / "real.gif").stat().st_mode & 0o777 == 0o640


@posix_only
def test_a_video_that_runs_out_of_room_says_so(tmp_path):
    library("imageio_ffmpeg")
    command = ["sh", "-c", 'ulimit -f 50; exec "$@"', "sh", *RENDER, "day11", "-o", "a.mp4"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.stderr == "error: ffmpeg could not finish the video; is the disk full?\n"
    assert contents(tmp_path) == {}


@posix_only
@pytest.mark.parametrize("flags", ["-o out/", "--embed out", "-o out/a.gif -o out/b.png"])
def test_an_interruption_while_files_move_lets_them_all_arrive(cli, monkeypatch, flags):
    line = f"day11 --frames 3 {flags} --scale"
    cli(line.replace("out", "expected/out"), 5)
    cli(line, 9)
    replace = Path.replace

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return replace(*arguments)

    monkeypatch.setattr(Path, "replace", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    assert cli(line, 5).status == 130
    signal.signal(signal.SIGINT, before)
    new, expected = (
        {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        for folder in ("out", "expected/out")
    )
    assert new.items() >= expected.items()


@posix_only
def test_a_later_run_removes_the_drafts_of_a_killed_one_but_not_of_a_live_one(tmp_path):
    command = [*RENDER, "day11", "--frames", "100000", "-o", "a.gif"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while process.poll() is None and not list(tmp_path.glob(".gridreel-*/*")):
            time.sleep(0.01)
        render.day11(frames=0).save(tmp_path / "b.gif")
        drafts = list(tmp_path.glob(".gridreel-*/*"))
        process.kill()
    assert len(drafts) == 1
    render.day11(frames=0).save(tmp_path / "b.gif")
    assert [path.name for path in tmp_path.iterdir()] == ["b.gif"]


def test_one_failed_output_keeps_back_the_others(cli, tmp_path):
    assert "smallest reached" in cli("day11 --sheet s.png -o a.gif --max-size 9").refusal
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "flags"),
    [("in.png", "--sheet in.png"), ("embed.md", "--embed ."), ("frame_0000.png", "-o ./")],
)
def test_no_output_replaces_the_input(cli, name, flags):
    Path(name).write_text("12\n34\n")
    assert re.search("replace (the input|it)", cli(f"day11 {name} --frames 1 {flags}").refusal)
    assert Path(name).read_text() == "12\n34\n"


def test_an_output_that_is_named_twice_is_written_once(cli):
    assert cli("day11 --frames 1 -o a.gif -o ./a.gif").out.count("\n") == 1
    assert "two outputs" in cli("day11 --frames 1 --embed post -o post/post-dark.gif").refusal


@posix_only
@pytest.mark.parametrize(
    ("flags", "name"),
    [("-o a.gif", "a.gif"), ("-o out/", "out/frame_0001.png"), ("--embed out", "out/embed.md")],
)
def test_modes_are_kept_and_read_only_files_refused(cli, tmp_path, flags, name):
    cli(f"day11 --frames 1 {flags}")
    Path(name).chmod(0o600)
    cli(f"day11 --frames 2 {flags}")
    assert Path(name).stat().st_mode & 0o777 == 0o600
    Path(name).chmod(0o400)
    before = contents(tmp_path)
    assert "read-only" in cli(f"day11 --frames 3 {flags}").refusal
    assert contents(tmp_path) == before


@posix_only
@pytest.mark.parametrize(
    "flags", ["-o loop.png", "-o loop.png/", "--embed loop.png", "--sheet loop.png", "loop.png"]
)
def test_a_looping_link_gets_one_line(cli, flags):
    Path("loop.png").symlink_to("loop.png")
    assert "symbolic links" in cli(f"day11 --frames 1 {flags}").refusal


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_left_changes_nothing(tmp_path, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)

    def status(line):
        settings = {"cwd": tmp_path, "env": os.environ | {"PYTHONUNBUFFERED": unbuffered}}
        run = subprocess.run([*RENDER, *line.split()], stdout=writing, stderr=writing, **settings)
        return run.returncode

    assert status("day20 --frames 9 --fps 10 -o a.gif -o b.gif") == 0
    assert (status("lint b.gif"), status("--help"), status("day21")) == (1, 0, 2)
    os.close(writing)


def test_a_name_outside_the_terminals_encoding(tmp_path):
    render.day11(frames=1).save(tmp_path / "生命.gif")
    settings = {"cwd": tmp_path, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}}
    said = subprocess.check_output([*RENDER, "lint", "生命.gif"], **settings)
    assert said.startswith(rb"\u751f\u547d.gif: passes")


@posix_only
def test_a_stale_frame_that_is_read_only_stays(cli):
    cli("day11 --frames 5 -o out/")
    Path("out/frame_0005.png").chmod(0o444)
    assert "read-only" in cli("day11 --frames 2 -o out/").refusal
    assert len(list(Path("out").iterdir())) == 6
