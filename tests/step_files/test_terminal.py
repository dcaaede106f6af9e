"""What programs print to a terminal, and asciinema's recordings of it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import render
from step_reading import read
from viewing import assert_same, delays, pictures

STEPS = np.random.default_rng(5).integers(0, 3, (4, 3, 5))
RGB = np.array([(200, 30, 30), (30, 200, 30), (40, 40, 220)], np.uint8)
CLEAR, LOOK = "\x1b[2J\x1b[H", {"scale": 1, "margin": 0, "no_caption": True}


def code(layer, value):
    return f"\x1b[{layer};2;{';'.join(map(str, RGB[value]))}m"


def printed(cell, redraw=CLEAR, separator=""):
    rows = (["".join([separator.join(map(cell, row)), "\x1b[0m\n"]) for row in s] for s in STEPS)
    return [redraw + "".join(step) for step in rows]


def drawn(tmp_path, text, **options):
    (tmp_path / "out").write_text(text, "utf-8")
    return list(render.animate(tmp_path / "out", **LOOK | options))


@pytest.mark.filterwarnings("ignore:.*skipped line")
@pytest.mark.parametrize("redraw", [CLEAR, "\x1b[H", "\n", "\x1b[1mStep 7\x1b[m\n", "\x1b[3A"])
@pytest.mark.parametrize(
    ("cell", "separator"),
    [
        (lambda v: code(48, v) + " ", ""),
        (lambda v: code(48, v) + "  ", ""),
        (lambda v: code(38, v) + "██", ""),
        (lambda v: code(38, v) + "#", ""),
        (lambda v: code(38, v) + "■", " "),
        (lambda v: code(38, v) + "\x1b[7m ", ""),
        (lambda v: code(38, v).replace(";", ":").replace(":2:", ":2::", 1) + "█", ""),
    ],
)
def test_a_state_that_only_colour_shows(tmp_path, cell, separator, redraw):
    assert_same(drawn(tmp_path, "".join(printed(cell, redraw, separator))), RGB[STEPS])


def test_half_blocks_are_two_cells(tmp_path):
    rows = [code(38, a) + code(48, b) + "▀" for a, b in zip(*STEPS[0, :2], strict=True)]
    assert_same(drawn(tmp_path, "".join(rows)), RGB[STEPS[:1, :2]])


def test_more_colours_than_categories(tmp_path):
    colors = np.random.default_rng(0).integers(20, 256, (20, 21, 3))
    rows = ("".join(f"\x1b[48;2;{r};{g};{b}m " for r, g, b in row) for row in colors)
    assert_same(drawn(tmp_path, "\x1b[m\n".join(rows)), [colors])


def test_symbols_of_one_colour_still_differ(tmp_path):
    (picture,) = drawn(tmp_path, "\x1b[32m#o.\x1b[m#.\x1b[1m#\n")
    assert len(np.unique(picture[0], axis=0)) == 6


def test_the_users_colours_come_first(tmp_path):
    (picture,) = drawn(tmp_path, code(38, 0) + "#o", colors={"#": "white"})
    assert picture[0].tolist() == [[255, 255, 255], RGB[0].tolist()]


def test_a_coloured_title_changes_no_picture(tmp_path):
    with pytest.warns(render.Note, match="skipped line 1"):
        titled = drawn(tmp_path, "\x1b[31mStep 1\x1b[m\n#.o\n..#\n")
    assert_same(titled, drawn(tmp_path, "#.o\n..#\n"))


@pytest.mark.parametrize("start", ["", "\x1b[2J", "\x1b[H"])
def test_a_program_that_places_every_cell(tmp_path, start):
    cells = [
        start + "".join(f"\x1b[{y + 4};{x + 9}H{code(48, v)} " for (y, x), v in np.ndenumerate(s))
        for s in STEPS
    ]
    assert_same(drawn(tmp_path, "".join(cells)), RGB[STEPS])


def test_a_program_that_writes_only_what_changed():
    moves = "".join(f"\x1b[2;{x}H.\x1b[2;{x + 1}H@" for x in (1, 2))
    steps, _ = read(f"{CLEAR}...\n@..\n{moves}")
    assert ["".join(step[1]) for step in steps] == ["@..", ".@.", "..@"]


def test_the_codes_of_curses():
    assert read("\x1b[?1049h\x1b]0;a title\a\x1b(0lq\x1b[2bk\x1b(B\r\n#\x1b[4b\x1b[?4m")[0] == [
        [list("┌───┐"), list("#####")]
    ]


CURSES = """
import curses
def main(screen):
    for step in {steps}:
        screen.erase()
        for y, row in enumerate(step):
            screen.addstr(y, 0, "".join(".o#"[value] for value in row))
        screen.refresh()
main(curses.initscr())
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs ncurses")
def test_each_refresh_of_curses_is_a_step():
    steps = [np.roll(np.pad(STEPS[0], (0, 6)), n, (0, 1)).tolist() for n in range(6)]
    xterm = os.environ | {"TERM": "xterm-256color", "LINES": "24", "COLUMNS": "80"}
    command = [sys.executable, "-c", CURSES.format(steps=steps)]
    output = subprocess.run(command, env=xterm, capture_output=True, check=True).stdout.decode()
    shown = [[[".o#".index(cell) for cell in row] for row in step] for step in read(output)[0]]
    assert shown == steps


def test_faint_text_numbers_on_colours_and_a_line_that_is_redrawn(tmp_path):
    assert len(np.unique(drawn(tmp_path, "o\x1b[2mo\x1b[22mo\n")[0][0], axis=0)) == 2
    assert read("\x1b[41m10 \x1b[44m 0  7\x1b[m\n" * 2)[0] == [[[10, 0, 7]] * 2]
    assert read("\r#..\r.#.")[0] == [[list("#..")], [list(".#.")]]


def cast(version, bursts, **header):
    """Returns a recording of bursts, which are each a time and a text."""
    gaps = np.diff([0, *(time for time, _ in bursts)]).round(6).tolist()
    texts = [text.replace("\n", "\r\n") for _, text in bursts]
    size = {"term": {"cols": 40, "rows": 9}} if version == 3 else {"width": 40, "height": 9}
    header = {"version": version, **size, **header}
    if version == 1:
        return json.dumps(header | {"stdout": list(zip(gaps, texts, strict=True))}, indent=1)
    times = gaps if version == 3 else [time for time, _ in bursts]
    events = ([time, "o", text] for time, text in zip(times, texts, strict=True))
    return "\n".join(map(json.dumps, [header, *events]))


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("redraw", [CLEAR, "\n", "placed"])
def test_a_cast_keeps_its_timing(cli, version, redraw):
    steps = printed(lambda v: code(48, v) + " ", redraw)
    if redraw == "placed":
        rows = [step.removeprefix(redraw).split("\n")[:-1] for step in steps]
        steps = ["".join(f"\x1b[{y + 3};2H{row}" for y, row in enumerate(step)) for step in rows]
    bursts = [(0.1, "sam@host:~$ "), (0.5, "./life\n"), *zip([1, 1.1, 1.4, 9], steps, strict=True)]
    Path("a.cast").write_text(cast(version, [*bursts, (9.5, "\n$ ")], idle_time_limit=2))
    assert cli("frames a.cast --scale 1 --hold 1s -o a.gif").status == 0
    assert_same(pictures(Path("a.gif")), RGB[STEPS])
    assert delays(Path("a.gif")) == [100, 300, 2000, 1000]
