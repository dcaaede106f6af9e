import contextlib
import itertools
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import render
from outside import ROOT, library, program
from render.base import drafts
from render.base.files import short_names
from render.base.spool import Spool
from render.writers import gif
from render.writers.writer import Writer

RENDER = [sys.executable, "-m", "render"]
ON_WINDOWS = sys.platform == "win32"
needs_limits = pytest.mark.skipif(ON_WINDOWS, reason="Windows cannot limit the size of files")
needs_links = pytest.mark.skipif(ON_WINDOWS, reason="Windows lets only administrators make links")
windows_only = pytest.mark.skipif(not ON_WINDOWS, reason="only Windows has this rule")

# On Windows, a signal from outside needs a console and reaches every process in it.
SIGNALLING_ITSELF = """
import signal, sys, threading, time
from pathlib import Path
from render.cli import run_and_halt

def signal_when_writing(stop):
    while not any(draft.stat().st_size for draft in Path().rglob(".gridreel-*/*")):
        time.sleep(0.01)
    signal.raise_signal(stop)

threading.Thread(target=signal_when_writing, args=[int(sys.argv.pop(1))], daemon=True).start()
run_and_halt()
"""


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(params=["a.gif", "pngs/", "not/yet/there.gif"])
def output(request, tmp_path):
    for earlier in ("a.gif", "pngs"):
        render.day11(frames=2).save(tmp_path / earlier)
    return request.param


@pytest.mark.slow
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGBREAK" if ON_WINDOWS else "SIGHUP"])
def test_an_interruption_changes_nothing(tmp_path, output, stop):
    before = contents(tmp_path)
    stop = signal.Signals[stop]
    start = [sys.executable, "-c", SIGNALLING_ITSELF, str(stop.value)] if ON_WINDOWS else RENDER
    command = [*start, "day11", "--frames", "100000", "-o", output]

    def heed_it():  # Background jobs may inherit an order to ignore it.
        signal.signal(stop, signal.SIG_DFL)

    settings = {} if ON_WINDOWS else {"preexec_fn": heed_it}
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, **settings
    ) as process:
        if not ON_WINDOWS:
            while process.poll() is None and not any(
                draft.stat().st_size for draft in tmp_path.rglob(".gridreel-*/*")
            ):
                time.sleep(0.01)
            process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == ("error: interrupted\n", 130)
    assert contents(tmp_path) == before


def interrupting_at(moment):
    """A profiler that presses Ctrl-C just as a file has been opened or a writer has been made."""
    moments = itertools.count()

    def profiler(frame, event, function):
        has_opened = event == "c_return" and function in (open, os.open)
        is_making = event == "return" and frame.f_code.co_name == "__init__"
        has_made = is_making and isinstance(frame.f_locals.get("self"), Writer)
        if (has_opened or has_made) and next(moments) == moment:
            signal.raise_signal(signal.SIGINT)

    return profiler


def open_drafts():
    """Linux lists them here. On Windows they show by staying behind."""
    links = [] if ON_WINDOWS else map(os.path.realpath, Path("/proc/self/fd").glob("*"))
    return [link for link in links if ".gridreel-" in link]


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_an_interruption_leaves_no_draft_open(tmp_path, output, request):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    before, animation = contents(tmp_path), render.day11(frames=1)
    for moment in itertools.count():
        sys.setprofile(interrupting_at(moment))
        try:
            animation.save(f"{tmp_path}/{output}")
            break
        except KeyboardInterrupt:
            sys.setprofile(None)
            assert (open_drafts(), contents(tmp_path)) == ([], before)
        finally:
            sys.setprofile(None)
    assert moment >= 4  # The lock, the draft, its writer's file, and the writer.


@pytest.mark.slow
@needs_limits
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


@needs_links
def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    (tmp_path / "real.gif").touch(mode=0o640)
    (tmp_path / "link.gif").symlink_to("real.gif")
    render.day11(frames=0).save(tmp_path / "link.gif")
    assert (tmp_path / "real.gif").read_bytes().startswith(b"GIF89a")
    assert (tmp_path / "real.gif").stat().st_mode & 0o777 == 0o640


@pytest.mark.slow
@needs_limits
def test_a_video_that_runs_out_of_room_says_so(tmp_path):
    library("imageio_ffmpeg")
    command = ["sh", "-c", 'ulimit -f 50; exec "$@"', "sh", *RENDER, "day11", "-o", "a.mp4"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert re.fullmatch(r"error: ffmpeg could not finish the video; .* the disk\?\n", run.stderr)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("flags", ["-o out/", "--embed out --name a", "-o out/a.gif -o out/b.png"])
def test_an_interruption_while_files_move_lets_them_all_arrive(cli, monkeypatch, flags):
    line = f"day11 --frames 3 {flags} --scale"
    Path("expected").mkdir()
    with contextlib.chdir("expected"):
        cli(line, 5)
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
    assert len(expected) >= 2


def test_a_later_run_removes_the_drafts_of_a_killed_one_but_not_of_a_live_one(tmp_path):
    command = [*RENDER, "day11", "--frames", "100000", "-o", "a.gif"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while process.poll() is None and not list(tmp_path.glob(".gridreel-*/*")):
            time.sleep(0.01)
        render.day11(frames=0).save(tmp_path / "b.gif")
        left = list(tmp_path.glob(".gridreel-*/*"))
        process.kill()
    assert len(left) == 1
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
    assert re.search(
        "replace the input|not be replaced", cli(f"day11 {name} --frames 1 {flags}").refusal
    )
    assert Path(name).read_text() == "12\n34\n"


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        ("frames pngs -o pngs/frame_0001.png", "would replace the input"),
        ("frames pngs -o pngs/all.png", "the next run would read this"),
        ("frames pngs --sheet pngs/../pngs/all.PNG", "the next run would read this"),
        ("frames pngs -o pngs/new/../all.png", "the next run would read this"),
        ("frames pngs a.gif -o pngs/all.png", "the next run would read this"),
        ("frames pngs/frame_0001.png -o pngs/", "would replace the input"),
        ("frames pngs/frame_0002.png -o pngs/", "would replace the input"),
        ("diff pngs a.gif --markdown pngs/frame_0001.png", "would replace the input"),
    ],
)
def test_no_output_changes_a_folder_that_is_read(cli, tmp_path, line, refusal):
    cli("day11 --frames 2 --plain --scale 1 -o pngs/ -o a.gif")
    before = contents(tmp_path)
    assert refusal in cli(line).refusal
    assert contents(tmp_path) == before
    assert cli("frames pngs -o pngs/all.gif").status == 0


@pytest.mark.parametrize("command", ["day11 --frames 1", "themes"])
def test_a_default_output_replaces_only_ours(cli, command):
    assert [cli(command).status for _ in range(2)] == [0, 0]
    (path,) = Path("outputs").iterdir()
    Image.new("RGB", (9, 9), "red").save(path, disposal=1)
    theirs = path.read_bytes()
    assert "gridreel did not write this" in cli(command).refusal
    assert path.read_bytes() == theirs
    assert cli(command, "-o", path).status == 0


@pytest.mark.parametrize("release", ["88616d4", "e15022c"])
def test_a_default_output_of_an_earlier_release_is_ours(cli, release):
    Path("outputs").mkdir()
    shutil.copy(ROOT / "tests/released/stored" / release / "day11.gif", "outputs")
    assert cli("day11 --frames 1").status == 0


@pytest.mark.parametrize("colours", [1, 2, 3, 4, 127, 128, 255, 256, 900])
@pytest.mark.parametrize("loop", [1, "forever"])
def test_a_gif_of_ours_is_known_whatever_its_palette(tmp_path, colours, loop):
    levels = np.arange(colours)
    pixels = np.dstack([levels % 256, levels // 256, levels * 0]).astype(np.uint8)
    with warnings.catch_warnings(action="ignore", category=render.Note):
        render.animate([pixels], loop=loop, scale=1).save(tmp_path / "a.gif")
    assert gif.looks_like_ours(tmp_path / "a.gif")


@pytest.mark.parametrize(
    "line", ["ffmpeg -v error -i a.gif b.gif", "gifsicle -O3 --disposal=asis a.gif -o b.gif"]
)
def test_other_programs_gifs_are_not_taken_for_ours(cli, line):
    cli("day11 --frames 3 -o a.gif")
    name, *words = line.split()
    subprocess.run([program(name), *words], check=True)
    assert not gif.looks_like_ours(Path("b.gif"))


@pytest.mark.parametrize("use", ["save", "embed"])
def test_two_runs_into_one_folder_leave_the_whole_of_one(tmp_path, monkeypatch, use):
    runs = [render.day11(frames=9, scale=5), render.day11(frames=3, scale=6, plain=True)]
    both_have_drawn, replace = threading.Barrier(2), Path.replace
    leave = drafts.Drafts.__exit__

    def write(animation, folder):
        getattr(animation, use)(tmp_path / folder / "post")

    def leaving_together(*arguments):
        both_have_drawn.wait(60)
        leave(*arguments)

    with warnings.catch_warnings(action="ignore", category=render.Note):
        for number, animation in enumerate(runs):
            write(animation, f"alone{number}")
        monkeypatch.setattr(drafts.Drafts, "__exit__", leaving_together)
        monkeypatch.setattr(Path, "replace", lambda *paths: time.sleep(0.005) or replace(*paths))
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(write, runs, ["both"] * 2))
    *alone, both = (
        {path.name: path.read_bytes() for path in (tmp_path / folder / "post").iterdir()}
        for folder in ("alone0", "alone1", "both")
    )
    assert both in alone


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("/home/sam/r1/out.txt /home/sam/r2/out.txt", "r1 r2"),
        ("/x/r1/data/out.txt /x/r2/data/out.txt", "r1 r2"),
        ("/x/a.txt /y/b.csv", "a b"),
        ("/x/r1/a.txt /x/r1/b.txt /x/r2/a.txt", "r1/a r1/b r2/a"),
        ("/x/out.txt /x/out.csv", "out.txt out.csv"),
        ("out.txt old/out.txt", "out old"),
        ("~/out.txt /x/out.txt", "~ x"),
        ("a.txt a.txt", "a a"),
    ],
)
def test_inputs_are_named_by_what_tells_them_apart(paths, names):
    assert short_names([Path(path).expanduser() for path in paths.split()]) == names.split()


def test_nothing_that_is_published_holds_a_path(cli, tmp_path, monkeypatch):
    secret = tmp_path / "sam"
    inputs = [secret / run / "out.txt" for run in ("r1", "r2")]
    for path, text in zip(inputs, ["#.\n\n.#", ".#\n\n#."], strict=True):
        path.parent.mkdir(parents=True)
        path.write_text(text)
        cli("frames", path, "-o", path.with_suffix(".gif"))
    out = secret / "published"
    out.mkdir()
    monkeypatch.chdir(out)
    cli("frames", *inputs, "-o", out / "a.html", "-o", out / "a.webp", "--embed", out / "post")
    gifs = [path.with_suffix(".gif") for path in inputs]
    cli("diff", *gifs, "--html", out / "report.html", "--markdown", out / "summary.md")
    files = [path for path in out.rglob("*") if path.is_file()]
    assert [path for path in files if re.search(rb"\bsam[/\\-]", path.read_bytes())] == []
    assert "r1: " in (out / "post/embed.md").read_text()
    assert "r2/out.gif against r1/out.gif" in (out / "summary.md").read_text()


def test_an_output_that_is_named_twice_is_written_once(cli):
    assert cli("day11 --frames 1 -o a.gif -o ./a.gif").out.count("\n") == 1
    assert "two outputs" in cli("day11 --frames 1 --embed post -o post/post-dark.gif").refusal


@pytest.mark.parametrize(
    ("flags", "name"),
    [("-o a.gif", "a.gif"), ("-o out/", "out/frame_0001.png"), ("--embed out", "out/embed.md")],
)
def test_modes_are_kept_and_read_only_files_refused(cli, tmp_path, flags, name):
    cli(f"day11 --frames 1 {flags}")
    Path(name).chmod(0o600)
    cli(f"day11 --frames 2 {flags}")
    assert Path(name).stat().st_mode & 0o777 == (0o666 if ON_WINDOWS else 0o600)
    Path(name).chmod(0o400)
    before = contents(tmp_path)
    assert "read-only" in cli(f"day11 --frames 3 {flags}").refusal
    assert contents(tmp_path) == before


@needs_links
@pytest.mark.parametrize(
    "flags", ["-o loop.png", "-o loop.png/", "--embed loop.png", "--sheet loop.png", "loop.png"]
)
def test_a_looping_link_gets_one_line(cli, flags):
    Path("loop.png").symlink_to("loop.png")
    assert "symbolic links" in cli(f"day11 --frames 1 {flags}").refusal


@pytest.mark.slow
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


def test_a_stale_frame_that_is_read_only_stays(cli):
    cli("day11 --frames 5 -o out/")
    Path("out/frame_0005.png").chmod(0o444)
    assert "read-only" in cli("day11 --frames 2 -o out/").refusal
    assert len(list(Path("out").iterdir())) == 6


@pytest.mark.parametrize("flags", ["-o file/a.gif", "-o file/deeper/", "--embed file/post"])
def test_a_file_in_place_of_a_folder_is_named(cli, flags):
    Path("file").touch()
    assert cli(f"day11 --frames 1 {flags}").refusal == "error: file: is a file, not a folder\n"


@windows_only
@pytest.mark.parametrize("name", ["at-12:30.gif", "why?.gif", "at-12:30/a.gif"])
def test_a_name_that_windows_bars_is_refused(cli, tmp_path, name):
    assert "on Windows" in cli("day11 --frames 1 -o", name).refusal
    assert contents(tmp_path) == {}


@windows_only
@pytest.mark.parametrize("name", ["b.gif", "out/frame_0001.png", "out/frame_0005.png"])
def test_a_file_that_another_program_has_open_keeps_back_all(cli, tmp_path, monkeypatch, name):
    monkeypatch.setattr(drafts, "_SECONDS_TO_LET_GO", 0)
    line = "day11 -o a.gif -o b.gif -o out/ --frames"
    cli(line, 5)
    before = contents(tmp_path)
    with Path(name).open("rb"):
        assert f"{Path(name)}: cannot be replaced; close any" in cli(line, 2).refusal
    assert contents(tmp_path) == before


@windows_only
def test_a_file_that_is_open_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "_SECONDS_TO_LET_GO", 600)
    with drafts.replacing(tmp_path / "a") as draft:
        draft.write_text("new")
        threading.Timer(0.2, (tmp_path / "a").open("wb").close).start()
    assert (tmp_path / "a").read_text() == "new"


def test_a_spool_can_grow_after_it_was_read():
    items = [bytes([number]) * 300_000 for number in range(4)]
    spool = Spool.of(items[:2])
    assert list(spool) == items[:2]
    assert list(spool.plus(items[2]).plus(items[3])) == items
    assert list(spool.plus(items[3])) == [*items[:2], items[3]]
