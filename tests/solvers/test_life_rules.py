import numpy as np
import pytest
from hypothesis import given
from render.solvers.life_rules import parse_rule

import golly
from outside import program
from render.solvers import day20
from strategies import rules

HENSEL = {1: "ce", 2: "cekain", 3: "cekainyqjr", 4: "cekainyqjrtwz"}
CLASSES = [f"{n}{letter}" for n in range(1, 8) for letter in HENSEL[min(n, 8 - n)]]


def rule_of_classes(bit):
    """No two classes appear in the same of these six rules, so a mix-up would show."""
    born = [name for code, name in enumerate(CLASSES, start=1) if code >> bit & 1]
    return f"B{''.join(born)}/S{''.join(name for name in CLASSES if name not in born)}"


@pytest.mark.parametrize(
    "rule",
    [
        *map(rule_of_classes, range(6)),
        *("B3/S23", "B2/S", "B/S012345678", "B013568/S01", "B2-a5/S1e2-a35678", "B3/2a34"),
        *("B13/S012V", "B245/S3H", "MAPbT7k0w", "MAPFgFoF2gXgH5oF4B+gH4A6A=="),
    ],
)
def test_every_neighbourhood_matches_golly(rule, tmp_path):
    squares = np.arange(512)[:, None] >> np.arange(8, -1, -1) & 1
    cells = np.hstack(np.pad(squares.reshape(512, 3, 3), ((0, 0), (0, 0), (0, 2)))).astype(np.uint8)
    pattern = golly.write(tmp_path / "in.rle", cells, rule)
    expected = golly.advance(program("bgolly"), pattern, 1, tmp_path / "out.rle")
    image = next(day20.states(parse_rule(rule), cells, [1]))
    np.testing.assert_array_equal(golly.as_golly_writes(image), expected)


@pytest.mark.parametrize(
    "text",
    [
        "B3/S23",
        "b3s23",
        "S23/B3",
        "23/3",
        "B3_S23",
        " B3 / S32\n",
        "Life",
        "B3/S2-a2a3",
        "LifeHistory",
    ],
)
def test_spellings_of_conways_rule(text):
    def lives(square):
        own = square >> 4 & 1
        return square.bit_count() - own in ((2, 3) if own else (3,))

    rule = parse_rule(text)
    assert rule.dtype == np.uint8
    assert rule.tolist() == [lives(square) for square in range(512)]


@given(rule=rules())
def test_any_rule_can_be_spelt_out(rule):
    puzzle = "".join(".#"[entry] for entry in rule)
    for text in golly.map_rule(rule), puzzle, f"{puzzle[:70]}\n{puzzle[70:]}":
        assert parse_rule(text).tolist() == rule


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("B3/S23:T72,48", "'B3/S23:T72,48': bounded grids"),
        ("345/3/6", "'345/3/6': many-state"),
        ("B2/S/C3", "many-state"),
        ("WireWorld", "'WireWorld': named and many-state"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("B39/S23", "only 8 neighbours, not 9"),
        ("B5/S2V", "only 4 neighbours, not 5"),
        ("B1a/S", "no 1a"),
        ("B3/S8c", "no 8c"),
        ("B2a/S2H", "only for the neighbourhood of eight"),
        ("MAPabc", "86, 22 or 6"),
        ("MAP" + "?" * 86, "base64"),
        ("#." * 255, "510 entries"),
        ("", "expected the likes of B3/S23"),
        ("B3\nS2x", "expected the likes of B3/S23"),
    ],
)
def test_other_rules_are_refused_in_one_line(text, words):
    with pytest.raises(ValueError, match=words) as caught:
        parse_rule(text)
    assert len(str(caught.value).splitlines()) == 1
    assert len(str(caught.value)) < 200
