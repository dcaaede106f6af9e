import textwrap
from itertools import product

import numpy as np
import pytest

import naive
from puzzles import random_day20
from viewing import assert_same, grey, pictures

DAY11 = "5180\n2749\n9003\n"
DAY20 = random_day20(6)
RULE, IMAGE = DAY20.split("\n\n")
CLEAN = {"day11": DAY11, "day20": DAY20}


def naive_pictures():
    rule, *image = ([int(cell == "#") for cell in line] for line in DAY20.split())
    grid = [list(map(int, row)) for row in DAY11.split()]
    octopuses = [grey(np.array(grid) * 20)]
    for _ in range(2):
        grid, _ = naive.octopus_step(grid)
        octopuses.append(grey([[20 * energy or 255 for energy in row] for row in grid]))
    trench = [grey(np.array(cells) * 255) for cells in naive.trench(rule, image, 2)]
    return {"day11": octopuses, "day20": trench}


EXPECTED = naive_pictures()


def separated(text, separator):
    return "\n".join(separator.join(line) for line in text.split("\n"))


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "CRLF converted twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: f"\n \n{text}\n\n".encode(),
    "indented": lambda text: textwrap.indent(text, "    ").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    **{
        f"separated by {s!r}": lambda text, s=s: separated(text, s).encode()
        for s in [*" ,;\t", ", ", '","']
    },
}


@pytest.fixture
def draw(cli, tmp_path):
    def run(day, data):
        (tmp_path / "in.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
        outcome = cli(f"{day} --input in.txt --frames 2 --plain --scale 1 -o a.gif")
        return outcome, [] if outcome.status else pictures(tmp_path / "a.gif")

    return run


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize("form", SAVED_AS)
def test_as_people_save_it(draw, day, form):
    outcome, drawn = draw(day, SAVED_AS[form](CLEAN[day]))
    assert outcome.err == ""
    assert_same(drawn, EXPECTED[day])


@pytest.mark.parametrize("wrap", [512, 74, 64])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n\n\n"])
def test_a_wrapped_rule_with_or_without_a_blank_line(draw, wrap, gap):
    outcome, drawn = draw("day20", textwrap.fill(RULE, wrap) + gap + IMAGE)
    assert outcome.err == ""
    assert_same(drawn, EXPECTED["day20"])


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize(
    "around",
    [
        "```\n{}```",
        "2021-12-11\n{}",
        ",,,\n{}",
        "```text\n{}```\n",
        "--- Day 11: Dumbo Octopus ---\n\n{}",
        "# AoC 2021 input...\n{}",
    ],
)
def test_a_title_or_fence_is_skipped_with_a_note(draw, day, around):
    outcome, drawn = draw(day, around.format(CLEAN[day]))
    assert_same(drawn, EXPECTED[day])
    assert outcome.err.startswith("note: in.txt: skipped line 1")


def test_a_short_rule_never_swallows_a_row_silently(draw):
    outcome, _ = draw("day20", RULE[:506] + "\n" + IMAGE)
    assert "line 2 was read as its last" in outcome.err


@pytest.mark.parametrize(
    ("day", "data", "message"),
    [
        ("day11", "123\n45\n789", "line 2, column 3: ragged row"),
        ("day11", "1234\n456\n789", "line 1, column 4: ragged row"),
        ("day11", "1 2\n3 4\n5 6 7", "line 3, column 5: ragged row"),
        ("day11", "1x3\n456", "line 1, column 2: stray character 'x'"),
        ("day11", "123\n45O", "line 2, column 3: stray character 'O'"),
        ("day11", "12ab345\n1234567", "line 1, column 3: stray character 'a'"),
        ("day11", "123 first row\n456", "line 1, column 5: stray character 'f'"),
        ("day11", "NaN,2,3\n4,5,6", "line 1, column 1: stray character 'N'"),
        ("day11", "1 2 3\nabout 4 5 6", "line 2, column 1: stray character 'a'"),
        ("day11", "1234\n5678\n9OO1", "line 3, column 2: stray character 'O'"),
        ("day11", "1234567\n461xx", "line 2, column 4: stray character 'x'"),
        ("day11", "12345\nab3de", "line 2, column 1: stray character 'a'"),
        ("day11", b"123\n4\x006", "line 2, column 2: byte 0 marks a binary file"),
        ("day11", f"2021\n{DAY20}", "line 2, column 1: this looks like a day 20 input"),
        ("day20", "#..#.\n" * 200, "line 1, column 1: this is an image with no rule"),
        ("day11", "123\nhello\n456", "line 2, column 1: stray character 'h'"),
        ("day11", "12\n3٣", "line 2, column 2: stray character '٣'"),
        ("day11", "1,10\n10,1", "line 1, column 3: '10' is not one cell"),
        ("day11", "12\n\n34", "line 2, column 1: a blank line inside"),
        ("day11", " \n", "the input is empty"),
        ("day11", b"GIF89a\x01\x00\x01\x00\x80\xff", "binary file"),
        ("day11", "Please log in to get your puzzle input.", "found no grid"),
        ("day11", DAY20, "line 1, column 1: this looks like a day 20 input"),
        ("day20", DAY11, "line 1, column 1: this looks like a day 11 input"),
        ("day20", DAY20[1:], "line 1, column 512: the rule has 511 entries"),
        ("day20", f"#{RULE}\n{IMAGE}", "line 1, column 513: the rule has 513 entries"),
        ("day20", f"{RULE}\n#\n\n{IMAGE}", "line 2, column 1: the rule has 513 entries"),
        ("day20", RULE, "no image follows the rule"),
        ("day20", f"{RULE}\n\n#.\n.o\n", "line 4, column 2: stray character 'o'"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_faults_are_named(draw, day, data, message):
    refusal = draw(day, data)[0].refusal
    assert refusal.startswith("error: in.txt: line ")
    assert message in refusal


@pytest.mark.parametrize(
    ("written", "separator"),
    [("{}.0", ","), ("{}.", " "), ("{:.18e}", " "), ("{:.1E}", "\t"), ("{},0", ";")],
)
def test_energies_written_as_floats(draw, written, separator):
    rows = (separator.join(written.format(int(cell)) for cell in row) for row in DAY11.split())
    outcome, drawn = draw("day11", "\n".join(rows))
    assert outcome.err == ""
    assert_same(drawn, EXPECTED["day11"])


@pytest.mark.parametrize("cell", ["5.5", "5.0e+01", "15.0", "-5.0"])
def test_other_floats_are_no_energies(draw, cell):
    assert "line 2, column" in draw("day11", f"1.0 2.0\n3.0 {cell}")[0].refusal


@pytest.mark.parametrize(("separator", "column"), [*product(",;\t", range(4)), (" ", 1), (" ", 2)])
def test_an_emptied_column_is_never_dropped(draw, separator, column):
    rows = [[*row[:column], " " * (separator == " "), *row[column + 1 :]] for row in ["1234"] * 4]
    assert "is empty" in draw("day11", "\n".join(map(separator.join, rows)))[0].refusal


@pytest.mark.parametrize(
    "text", ["0,1,2\n5,1,8\n2,7,4\n9,0,0", ",0,1,2\n0,5,1,8\n1,2,7,4\n2,9,0,0"]
)
def test_the_labels_of_pandas_are_no_octopuses(draw, text):
    outcome, drawn = draw("day11", text)
    assert "skipped line 1" in outcome.err
    assert_same(drawn[:1], [EXPECTED["day11"][0][:, :3]])
