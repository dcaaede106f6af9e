from pathlib import Path

import numpy as np
import pytest

from viewing import assert_same, grey, pictures

EXPECTED = [grey([[255, 0, 0], [0, 0, 0]]), grey([[0, 0, 255], [0, 255, 0]])]
DRAW = "--colors black,white --scale 1 -o a.gif"


@pytest.mark.parametrize(
    "text",
    [
        "#..\n...\n\n..#\n.#.\n",
        "\n  #..  \r\n  ...\r\n \r\n\r\n  ..#\r\n  .#.",
        "100\n000\n\n001\n010",
        "12,0,0\n0,0,0\n\n0, 0, 12\n0, 12.0, 0\n",
        "# . .\n. . .\n\n. . #\n. # .\n",
        "#  \n   \n\n  #\n # \n",
        "Before any steps:\n#..\n...\n\nAfter step 1:\n..#\n.#.\n",
        "After step 0:\n#..\n...\nAfter step 1:\n..#\n.#.\n",
        "t=0\n#  \n   \n\nt=1\n  #\n # \n",
        "[[1 0 0]\n [0 0 0]]\n\n[[0 0 1]\n [0 1 0]]\n",
        "['#', '.', '.']\n['.', '.', '.']\n\n['.', '.', '#']\n['.', '#', '.']\n",
        "12  0  0\n 0  0  0\n\n 0  0 12\n 0 12  0\n",
        "\x1b[31m#\x1b[0m..\n...\n\n..\x1b[31m#\x1b[m\n.\x1b[31m#\x1b[m.\n",
        "```\n#..\n...\n\n..#\n.#.\n```\n",
    ],
    ids=repr,
)
def test_text(cli, text):
    Path("in.txt").write_bytes(text.encode("utf-16"))
    outcome = cli(f"frames in.txt {DRAW}")
    assert ("skipped line 1" in outcome.err) == (text[0] in "ABt`")
    assert_same(pictures(Path("a.gif")), EXPECTED)


def test_npy_and_colours_by_value(cli):
    np.save("in.npy", np.array(EXPECTED)[..., 0] // 51)
    cli("frames in.npy --colors '0=black, 5=rgb(255, 255, 255)' --scale 1 -o a.gif")
    assert_same(pictures(Path("a.gif")), EXPECTED)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("##\n##\n\n##\n#\n", "in.txt: line 5, column 1: ragged row"),
        ("1,2,3\n1,,3\n", "in.txt: line 2"),
        ("about 1,2\n3,4\n5,6", "in.txt: line 1"),
        ("1 2 3\n4", "in.txt: line 2"),
        ("\n", "empty"),
    ],
)
def test_faults(cli, text, cause):
    Path("in.txt").write_text(text)
    assert cause in cli("frames in.txt").refusal


def test_a_stray_blank_line_gets_a_note(cli):
    Path("in.txt").write_text("#.\n\n..\n\n.#\n..\n")
    assert "line 5 has 2 rows and the first has 1" in cli("frames in.txt").err


@pytest.mark.parametrize(
    ("text", "size"), [("#   #\n     \n  #\n", "5x3"), ("# # #\n # # \n", "5x2")]
)
def test_spaces_as_cells(cli, text, size):
    Path("in.txt").write_text(text)
    assert f" {size}, " in cli(f"frames in.txt {DRAW}").out
