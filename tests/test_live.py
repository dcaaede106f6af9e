"""The live view, as a terminal emulator and a real notebook see it."""

import os
import select
import signal
import subprocess
import sys
import webbrowser
from types import SimpleNamespace

import numpy as np
import pytest

import render
from outside import library
from render.publish import live

LOOP = """
import signal, time, render
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
recorder = render.Recorder(live={live}, every=7, colors={{".": "navy", "#": "red"}})
for n in range({steps}):
    recorder.add(["." * (n % 200) + "#" * (200 - n % 200)] * 50, n=n)
    time.sleep(0.01)
    if n % 20 == 0: print("line", n)
recorder.save("{live}.gif")
"""
on_a_terminal = pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal")


def in_a_terminal(command, folder, interrupt=False):
    """The screen at the end, and all that was written to it."""
    import termios

    pyte = library("pyte")
    screen, (ours, theirs), output = pyte.Screen(60, 30), os.openpty(), b""
    termios.tcsetwinsize(theirs, (30, 60))
    streams = {"stdin": subprocess.DEVNULL, "stdout": theirs, "stderr": theirs}
    env = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
    with subprocess.Popen(command, cwd=folder, env=env, **streams) as process:
        while (is_ready := select.select([ours], [], [], 0.2)[0]) or process.poll() is None:
            output += os.read(ours, 1 << 16) if is_ready else b""
            if interrupt and "▀".encode() in output:
                interrupt = process.send_signal(signal.SIGINT)
    os.close(ours)
    os.close(theirs)
    pyte.ByteStream(screen).feed(output)
    return screen, output.decode(errors="replace")


@pytest.mark.slow
@on_a_terminal
def test_it_fits_the_window_keeps_the_users_lines_and_changes_no_file(tmp_path):
    screen, output = in_a_terminal(
        [sys.executable, "-c", LOOP.format(live=True, steps=101)], tmp_path
    )
    lines = [line.strip() for line in screen.display if line.strip()]
    assert lines[:6] == [f"line {n}" for n in range(0, 101, 20)]
    assert set(lines[6:-1]) == {"▀" * 59}
    assert lines[-1].endswith("n 100")
    assert output.count("step ") > 1
    row = screen.buffer[[line[0] for line in screen.display].index("▀")]
    assert (row[0].fg, row[58].bg) == ("000080", "ff0000")
    piped = [
        subprocess.run(
            [sys.executable, "-c", LOOP.format(live=on, steps=101)],
            cwd=tmp_path,
            capture_output=True,
        )
        for on in (False, True)
    ]
    assert (piped[1].stdout, piped[1].stderr) == (piped[0].stdout, b"")


@pytest.mark.slow
@on_a_terminal
def test_the_terminal_is_sound_after_ctrl_c(tmp_path):
    command = [sys.executable, "-c", LOOP.format(live=True, steps=10_000)]
    screen, _ = in_a_terminal(command, tmp_path, interrupt=True)
    assert screen.display[screen.cursor.y - 1].strip() == "KeyboardInterrupt"
    assert (screen.cursor.attrs, screen.cursor.hidden) == (screen.default_char, False)


@pytest.mark.slow
@on_a_terminal
@pytest.mark.parametrize("piped", [False, True])
def test_the_commands_show_their_run(tmp_path, piped):
    printer = "import time\nfor _ in range(90): print('#.\\n.#\\n', flush=True); time.sleep(0.02)"
    ours = f"{sys.executable} -m render"
    line = f'{sys.executable} -c "{printer}" | {ours} frames -' if piped else f"{ours} life"
    screen, output = in_a_terminal(["sh", "-c", f"{line} --live -o a.gif"], tmp_path)
    assert "▀" in screen.display[5]
    assert screen.display[screen.cursor.y - 1].startswith("a.gif: ")
    assert not piped or "A" in output  # It went back up, to draw another picture.


@pytest.fixture
def stills(monkeypatch):
    """What a live view shows, if it has time for every step."""
    shown = []
    screen = SimpleNamespace(show=shown.append, leave=lambda: None)
    monkeypatch.setattr(live, "_LARGEST_SHARE_OF_TIME", 1e9)
    monkeypatch.setattr(live, "_SHORTEST_GAP", 0)
    monkeypatch.setattr(live.LiveView, "if_watched", lambda: live.LiveView(screen))
    return shown


@pytest.mark.parametrize(
    ("step", "options"),
    [
        (lambda n: {(0, k): "ab"[k % 2] for k in range(n + 1)}, {"every": 2}),
        (lambda n: [n % 2, 1, 0], {}),
        (lambda n: [[n / 3, -1.5]], {"trail": 2, "chart": "step", "start": 2}),
        (lambda n: np.eye(2)[:, None], {"batch": True}),
        (
            lambda n: render.Frame("..", marks={"m": iter([(0, 1)])} if n else {}),
            {"marks": {"m": "star"}, "every": 3},
        ),
    ],
)
def test_every_step_can_be_shown_and_the_file_is_the_same(stills, tmp_path, step, options):
    files = []
    for is_live in (True, False):
        recorder = render.Recorder(live=is_live, **options)
        for n in range(6):
            recorder.add(step(n))
        files.append(recorder.save(tmp_path / f"{is_live}.gif").path.read_bytes())
    assert [still.words.split("/")[0] for still in stills] == [f"step {n}" for n in (*range(6), 5)]
    assert files[0] == files[1]


@pytest.mark.parametrize("cost", [0.001, 0.02, 0.5])
def test_it_takes_at_most_a_tenth_of_the_time(monkeypatch, cost):
    clock = SimpleNamespace(loop=0, view=0)
    monkeypatch.setattr(live, "perf_counter", lambda: clock.loop + clock.view)
    view = live.LiveView(SimpleNamespace(leave=int))
    while clock.loop < 60:
        clock.loop += 0.003
        view.offer(lambda: setattr(clock, "view", clock.view + cost))
    assert 5 * cost < clock.view < clock.loop / 10


@pytest.mark.slow
def test_a_notebook_has_one_picture_that_updates(tmp_path):
    nbformat, nbclient = library("nbformat"), library("nbclient")
    code = LOOP.format(live=True, steps=120).replace("print(", "str(").replace('"line", ', "")
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code + "None")])
    nbclient.NotebookClient(book, resources={"metadata": {"path": tmp_path}}).execute()
    (output,) = book.cells[0].outputs
    assert output.data["text/plain"].endswith("n 119")
    assert output.data["image/png"].startswith("iVBOR")


def test_show_opens_the_player(monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(webbrowser, "open", lambda url: not opened.append(url))
    page = render.day11(frames=1).show()
    assert opened == [page.as_uri()]
    assert page.read_text("utf-8").startswith("<!doctype html>")
    monkeypatch.setattr(webbrowser, "open", lambda url: False)
    with pytest.warns(render.Note, match="the player is in"):
        render.day11(frames=1).show()


@pytest.mark.slow
@on_a_terminal
def test_two_recorders_that_are_never_saved_give_the_streams_back(tmp_path):
    code = """import sys, time, render
recorders = [render.Recorder(live=True) for _ in "ab"]
for n in range(200): time.sleep(0.01), recorders[n % 2].add("#.")
print(sys.stdout.stream is sys.__stdout__)
del recorders
print(sys.stdout is sys.__stdout__)"""
    screen, _ = in_a_terminal([sys.executable, "-c", code], tmp_path)
    assert "".join(screen.display).split() == ["True", "True"]
