import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from render.solvers.life_patterns import parse_pattern
from render.solvers.life_rules import CONWAY, parse_rule
from render.solvers.text import InputError

import golly
from outside import missing, program
from render.solvers import day20

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("#N Glider\n#C x = 9, y = 9\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n", "B3/S23"),
        ("#C Old Mac\rx=3,y=3,rule=23/3\rbo$2bo$\r#C aside\r3o! The rest is prose: BIG?", "23/3"),
        ("x = 3, y = 3, rule = B3/S23:T9,9 \r\n.A$2.A$3A", "B3/S23:T9,9"),
        ("#r 23/36\nx = 30, y = 30\n b o $ 2\nbo$3o5$\n!\nmore", "23/36"),
        ("bo$2bo$3o!", None),
        (".#.\n..#\n###\n", None),
        ("0 1 0\n0 0 1\n1 1 1\n", None),
        ("!Name: Glider\n!\n\n.O\n..O \nOOO\n\n", None),
        (".*.\r\n..*\r\n***", None),
        ("0,1,0\n0,0,1\n1,1,1\n", None),
        ("#Life 1.05\n#D R\n#R 23/36\n#P -1 1\n***\n#P 0 -1\n*\n.*\n", "23/36"),
        ("#Life 1.06\n1 1\n0 -1\n1 0\n-1 1\n0 1\n", None),
    ],
)
def test_forms_of_a_glider(text, rule):
    cells, found = parse_pattern(text, pytest.fail)
    assert (cells.dtype, cells.tolist(), found) == (np.uint8, GLIDER, rule)


@pytest.mark.parametrize("text", ["x = 11, y = 4\no3$10bo!", "O\n\n.\n..........O"])
def test_blank_rows_count(text):
    assert np.argwhere(parse_pattern(text, pytest.fail)[0]).tolist() == [[0, 0], [3, 10]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 0, y = 0\nbo$2bo$3o!", "the cells need 3, 3"),
        ("x = 3, y = 9\nbo$2bo$3o$2", "may be cut short"),
        ("Look!\n```\nx = 3, y = 3\nbo$2bo$3o!\n```", "before the header in line 3"),
        ("3 3\n.o.\n..o\nooo", "skipped line 1"),
        ("3 3\n0 1 0\n0 0 1\n1 1 1", "skipped line 1"),
        ("A glider\n.#.\n..#\n###", "skipped line 1"),
    ],
)
def test_a_slip_that_does_no_harm_gets_a_note(text, words):
    notes = []
    assert parse_pattern(text, notes.append)[0].tolist() == GLIDER
    assert [words in note for note in notes] == [True]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 3, y = 3\nbo$\n2b?$3o!", r"line 3, column 3: stray character '\?'"),
        ("x = 2, y = 1, rule = WireWorld\nAC!", "line 2, column 2: .*'WireWorld' has many states"),
        ("x = 2, y = 1\n.pA!", "line 2, column 2: this pattern has many states"),
        ("!Name\n.O\n.X.", "line 3, column 2: stray character 'X'"),
        ("#..#\n.OO.", "line 1, column 1: stray character '#'"),
        ("#Life 1.05\n#P 0 x\n.*", "line 2, column 1: expected '#P' and two"),
        ("#Life 1.06\n0 0\n1", "line 3, column 1: stray character '1'"),
        ("x = 2, y = 1, rule = LifeHistory\nAB!", "'LifeHistory' has many states"),
        ("4 4\n.o.\n..o\nooo", "line 1, column 1: stray character '4'"),
        ("3\n.o.\n..o\nooo", "line 1, column 1: stray character '3'"),
        ("bob\nbbo\nooo", "line 1, column 1: stray character 'b'"),
        ("3 3\nbo$2bo$3o!", "two numbers in a row"),
        ("[M2] (golly 3.3)\n.*$", "macrocell file"),
        ("x = 0, y = 0\n!", "no live cells"),
        ("", "no live cells"),
    ],
)
def test_errors_say_where_and_why(text, words):
    with pytest.raises(InputError, match=words):
        parse_pattern(text, pytest.fail)


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1\no32768$32768bo!",
        f"x = 1, y = 1\n{'9' * 5000}o!",
        "O" * 600_000 + "\nO" * 2000,
        "#Life 1.06\n0 0\n-99999999999 5",
        "#Life 1.05\n#P 0 0\n*\n#P 40000 -40000\n*",
    ],
    ids=["far apart", "long count", "plain text", "1.06", "1.05"],
)
def test_a_huge_pattern_is_refused_before_it_is_allocated(text):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="the limit is 1,073,741,824"):
            parse_pattern(text, pytest.fail)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


@given(pieces=st.lists(st.sampled_from([*"bo$!.O#\n\r 2A²", "x = 1, y = 1", ", rule = ", "#r "])))
def test_any_text_gives_cells_or_an_input_error(pieces):
    try:
        cells, _ = parse_pattern("".join(pieces), lambda _: None)
    except InputError as error:
        assert str(error).startswith("line ")
    else:
        assert cells[-1].any() and cells[:, -1].any()


@pytest.mark.slow
def test_gollys_own_patterns_match_golly_after_50_steps(tmp_path):
    bgolly = program("bgolly")
    if not GOLLY_PATTERNS.is_dir():
        missing("Golly's pattern collection")
    compared = 0
    for path in sorted(GOLLY_PATTERNS.rglob("*.rle")):
        text = path.read_bytes().decode("latin-1")
        header = re.search(r"[\r\n]x = (\d+), y = (\d+), rule = (\S+)", f"\n{text}")
        if not re.fullmatch(r"[BS]\d[-\w]*", header[3].replace("/", "", 1)):
            with pytest.raises(ValueError, match="not supported"):
                parse_rule(header[3])
        elif max(int(header[1]), int(header[2])) < 2000:
            cells, rule = parse_pattern(text, lambda _: None)
            image = next(day20.states(parse_rule(rule or CONWAY), cells, [50]))
            expected = golly.advance(bgolly, path, 50, tmp_path / "out.rle")
            np.testing.assert_array_equal(golly.as_golly_writes(image), expected, path.name)
            compared += 1
    assert compared > 100


def test_x_and_y_are_live_as_in_golly(tmp_path):
    text = "x = 3, y = 3, rule = B3/S23\nbx$2by$2xo!\n"
    assert parse_pattern(text, pytest.fail)[0].tolist() == GLIDER
    (tmp_path / "in.rle").write_text(text)
    golly.advance(program("bgolly"), tmp_path / "in.rle", 4, tmp_path / "out.rle")
    assert golly.read(tmp_path / "out.rle").tolist() == GLIDER
