"""Which cells a text holds, however a program printed them."""

import json
import pprint
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import render
from render.options.keywords import STEP_FORMATS
from step_reading import read, steps_of_text

UNCLEAR = "say what the text is|give format"

A, B = "#..\n.A.\n..#\n", "..#\n.A.\n#B.\n"
BOTH = [[list(row) for row in grid.split()] for grid in (A, B)]


def drawn(*grids):
    return [[list(row) for row in grid.split("/")] for grid in grids]


@pytest.mark.parametrize(
    "redraw",
    [
        "\x1b[H\x1b[2J",
        "\x1b[2J\x1b[1;1H",
        "\x1b[H\x1b[J",
        "\x1b[H\x1b[2J\x1b[3J",
        "\x1b[?25l\x1b[0;0f",
        "\x1b[2J\x1b[5;1H",
        "\x1bc",
        "\x1b[3A",
        "\x1b[3F",
        "\x1b[1A\x1b[2K" * 3,
        "\x1b8",
        "\x1b[u\x1b(B\x1b[m",
        "\f",
    ],
    ids=repr,
)
@pytest.mark.parametrize("end", ["", "\n", "\x1b[K\r\n"], ids=repr)
def test_a_redraw_ends_a_step(redraw, end):
    assert read(redraw + A.rstrip() + end + redraw + B.rstrip() + end) == (BOTH, [])


@pytest.mark.parametrize(
    "text",
    [
        f"{A}  (Right)\n{B}",
        f"{A}\n  (Right)\n\n{B}",
        f"{A}  Right\n{B}",
        f"{A}Right\n{B}",
        f"{A}\nTop\n\n{B}",
        f"{A}-----\n{B}",
        f"== L 2 ==\n\n{A}\n== U 1 ==\n\n{B}",
        f"0\n{A}1\n{B}",
        f"t=0\n{A}t=1\n{B}",
        f"{A}\n{B}".replace(".A.", ".A.  (A hides B)"),
        f"{A}\n{B}42\n",
        f"{A}\n{B}\nPart 1: 1656\nPart 2: 1950\n",
        f"$ python day9.py\n{A}\n{B}Done.\n",
    ],
    ids=repr,
)
def test_text_around_drawings_is_skipped_with_a_note(text):
    steps, (note,) = read(text)
    assert (steps, note[:12]) == (BOTH, "skipped line")
    assert read(text, "chars") == (steps, [note])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Step 0\nSteple\nEpetle", drawn("Steple/Epetle")),
        ("-- Tick 0 --\n--\n+-", drawn("--/+-")),
        ("t=0\n \n \n", drawn(" / ")),
        ("# my grid\n1e0 2e0 3e0", [[[1, 2, 3]]]),
        ("After step 3:\n1 2 3", [[[1, 2, 3]]]),
        ("# Step 3\n#......#", drawn("#......#")),
        ("step 3\nsteppe\nabcdef", drawn("steppe/abcdef")),
        ("Gliders\n..#...", drawn("..#...")),
        ("[INFO] step 0\n# .\n[INFO] step 1\n. . #", drawn("#.", "..#")),
        ("sep=;\n1;2", [[[1, 2]]]),
        ("Lists\n[[1, None]]\n[[null, 2]]", [[[1, None]], [[None, 2]]]),
        ("Step 1\n1 2\n3 4\nt = 2\n5 6\n7 8\nSum: 9", [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]),
        ("left,right\n1,2\n3,4", [[[1, 2], [3, 4]]]),
        ("My board,,\n1,2,3", [[[1, 2, 3]]]),
        (
            "0 [[1 2]\n [3 4]]\nat [0, 1]\n1 [[5 6]\n [7 8]]\nSum 9",
            [[[1, 2], [3, 4]], [[5, 6], [7, 8]]],
        ),
    ],
    ids=repr,
)
def test_titles_among_numbers(text, expected):
    steps, (note,) = read(text)
    assert (steps, note[:12]) == (expected, "skipped line")


@pytest.mark.parametrize(
    "rows",
    [
        " o /###/###",
        "  *  / *** /*****/  |  /  |  ",
        "    [D]/[N] [C]/[Z] [M]",
        "[]..[]/..[]../[][]..",
        "# # #/ # # ",
        "# # / # #",
        "ooo o/ oo  /xox  ",
        "Sabq/accr",
        "----/||  / |  ",
        "#[O.#/#[]O#",
        "XMAS/SAMX/MMMM",
        "#/#/.",
        "[.#]/]#.[/[[.]",
    ],
)
def test_drawings_that_look_like_something_else(rows):
    assert read("\n".join(row.rstrip() for row in rows.split("/"))) == (drawn(rows), [])


@pytest.mark.parametrize("separator", ["", " ", ","])
def test_a_cell_is_a_visible_character(separator):
    dark, light = "\u2b1b\ufe0f", "\u2b1c\ufe0f"
    grid = [[dark, light, dark], [light, "\U0001f7e5", light], [dark, dark, dark]]
    assert read("\n".join(map(separator.join, grid))) == ([grid], [])


PRINTERS = {
    "print each": lambda steps: "\n".join(map(str, steps)),
    "print all": str,
    "repr each": lambda steps: "\n".join(map(repr, steps)),
    "list of arrays": lambda steps: str(list(steps)),
    "lists": lambda steps: "\n".join(str(step.tolist()) for step in steps),
    "scalars": lambda steps: str([[list(row) for row in step] for step in steps]),
    "pprint": lambda steps: pprint.pformat(steps.tolist(), width=20),
    "json": lambda steps: json.dumps(steps.tolist(), indent=1),
}
CELLS = {
    "?": st.booleans(),
    "i2": st.integers(-999, 999),
    "f8": st.integers(-40, 40).map(lambda quarters: quarters / 4),
    "U1": st.sampled_from("#. ,[]'\"\\é\U0001f7e5"),
}
SHAPES = st.tuples(st.integers(1, 3), st.integers(1, 3), st.sampled_from([2, 3, 30]))


@pytest.mark.slow
@pytest.mark.parametrize("printer", PRINTERS)
@given(steps=st.one_of(arrays(kind, SHAPES, elements=CELLS[kind]) for kind in CELLS))
def test_printed_arrays_read_back(printer, steps):
    assert read(PRINTERS[printer](steps)) == (steps.tolist(), [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "separator", "point"),
    [
        ("csv", ",", "."),
        ("csv", ", ", "."),
        ("semicolons", ";", ","),
        ("tsv", "\t", ","),
        ("spaces", "  ", "."),
    ],
)
@given(steps=arrays("f8", SHAPES, elements=CELLS["f8"]), blank=st.booleans())
def test_tables_read_back(format, separator, point, steps, blank):
    def table(step):
        return "\n".join(separator.join(f"{n:g}".replace(".", point) for n in row) for row in step)

    text = f"\n{separator * blank}\n".join(map(table, steps))
    assert read(text) == read(text, format) == (steps.tolist(), [])


@pytest.mark.parametrize(
    "text",
    ["1,2;\n3,4;", "1 2;\n3 4", '"1","2"\n"3","4"'],
    ids=repr,
)
def test_marks_around_a_table(text):
    assert read(text) == ([[[1, 2], [3, 4]]], [])


@pytest.mark.parametrize(("text", "row"), [("1,2,", [1, 2, None]), (",1,2", [None, 1, 2])])
def test_a_column_that_is_empty_in_every_step(text, row):
    steps, (note,) = read(f"{text}\n\n{text}")
    assert (steps, "empty columns" in note) == ([[[1, 2]]] * 2, True)
    assert read(text, "csv") == ([[row]], [])


@pytest.mark.parametrize(
    "text",
    [
        f"{A}R 4\n{B}",
        f"[1, 1]\n{A}\n[2, 1]\n{B}",
        f"[1, 1]\n\n{A}",
        A.replace("#..", "#.. <- start here"),
        f"{A}\n{B}\n420\n",
        "0\n#  #\n #\n",
        "1,2\n3,4\n\n1656",
        "1,2,\n3,4",
        "1\t\n\t2",
    ],
    ids=repr,
)
def test_what_the_rules_do_not_settle_is_refused(text):
    with pytest.raises(render.Error, match=UNCLEAR):
        read(text)


@pytest.mark.parametrize(
    ("text", "format", "expected"),
    [
        (",1,2\n3,4,", "csv", [[[None, 1, 2], [3, 4, None]]]),
        (",1\n,2\n\n1,\n2,", "csv", [[[None, 1], [None, 2]], [[1, None], [2, None]]]),
        ("Step 1\non,no\nno,on", "csv", [[["on", "no"], ["no", "on"]]]),
        ("wall air\nair air", "spaces", [[["wall", "air"], ["air", "air"]]]),
        ("t=0\n#######\n# ABC #\n#######", "chars", drawn("#######/# ABC #/#######")),
        (",.,\n.,,\n,,.", "chars", drawn(",.,/.,,/,,.")),
        ("[[1 2]]\n9", "arrays", [[[1, 2]]]),
        ("1,250;2\n3;4", "semicolons", [[[1.25, 2], [3, 4]]]),
        ("wall,air\nair,air", "csv", [[["wall", "air"], ["air", "air"]]]),
        ("[['on', 'off']]", "arrays", [[["on", "off"]]]),
        ("1 2\n  3", "chars", drawn("1 2/  3")),
        ("12\n34\n\n13", "chars", drawn("12/34", "13")),
    ],
    ids=repr,
)
def test_two_readings_are_refused_until_the_format_is_given(text, format, expected):
    with pytest.raises(render.Error, match=UNCLEAR):
        read(text)
    assert read(text, format)[0] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (str(np.zeros((40, 40), int)), "'...' stands for them"),
        ("[[1 2]\n [3 4]]\n[[1 2]\n [3", "line 4, column 1: a bracket or cells are missing"),
        ("[[1 2]\n [3 4]]\n[[1 2]\n", "a '[' is never closed"),
        ("[[1 2]]]", "line 1, column 1: a bracket"),
        ("[[1 2]\n [3]]", "line 2, column 1: ragged"),
        ("###\n#x\n###\n###", "line 2, column 1: ragged"),
        ("# #" * 3000 + "\n#" * 9000, "9,001x9,000, past the limit"),
        ("1,2\n3,oops", "line 2, column 3: 'oops'"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_faults(text, cause):
    with pytest.raises(render.Error, match=re.escape(cause)):
        read(text)


@pytest.mark.parametrize("step", ["1,2\n3,4\n\n", "[[1 2]\n [3 4]]\n"])
def test_later_steps_are_not_read_until_they_are_wanted(step):
    steps = steps_of_text(step + step.replace("4", "?!"))
    assert next(steps).cells.tolist() == [[1, 2], [3, 4]]
    with pytest.raises(render.Error, match=UNCLEAR):
        next(steps)


PIECES = [*"12#.a,; \t[]'\"\\\n\n\n\f\u0301", "\x1b[H", "step ", "1e999", "nan", "True", "\\ud83d"]


@pytest.mark.parametrize("format", [None, *STEP_FORMATS])
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_grids_or_an_input_error(format, pieces):
    try:
        steps, _ = read("".join(pieces), format)
    except render.Error as error:
        assert str(error).startswith("in: ")
    else:
        assert format == "points" or (steps and all(np.ndim(s) == 2 and np.size(s) for s in steps))


@pytest.mark.parametrize(
    "titles", ["--- 1 ---|--- 2 ---", "=== 1 ===|=== 2 ===", "i: 1|i: 2", "z=-1|z=0"]
)
def test_short_labels(titles):
    first, second = titles.split("|")
    assert read(f"{first}\n{A}{second}\n{B}")[0] == BOTH


def test_a_label_between_rows_that_start_with_its_letter():
    grid = "S.....#/#.....#/S.....#"
    assert read(f"Step 1:/{grid}/Step 2:/{grid}".replace("/", "\n"))[0] == drawn(grid, grid)


@pytest.mark.parametrize(
    "text",
    [
        "123/456/---/234/567",
        "#../.#./===/..#/.#.",
        "#../.#.//..#/.#.//1656/3351",
        "#../.#.//..#/.#.//p1 1656/p2 195",
        "#../.#./(3, 4)//..#/.#./(3, 5)",
        "#####/#.G.#   G(200)/#..E#   E(200)/#####",
        "Before/L.LL.L/LLLLLL//After/#.##.#/######",
        "99/#../.#.//100/..#/.#.",
        "Sabqponm/........",
    ],
)
def test_a_row_unlike_the_others_needs_the_flag(text):
    with pytest.raises(render.Error, match="may be text"):
        read(text.replace("/", "\n"))
    steps, _ = read(text.replace("/", "\n"), "chars")
    assert ["".join(row).rstrip() for row in steps[-1]][-2:] == text.split("/")[-2:]


@pytest.mark.parametrize("grid", ["Sabqponm/abcryxxl", "..1../.23../.....", "---/#.#/#.#/---"])
def test_letters_digits_and_walls_that_are_rows(grid):
    assert read(grid.replace("/", "\n")) == (drawn(grid), [])
