from pathlib import Path

import numpy as np
import pytest

import render
from viewing import assert_same, grey, pictures


@pytest.mark.parametrize(
    ("command", "text", "format"),
    [
        ("life --frames 0 --plain", "1 0\n2 0\n0 1\n1 1", "lif"),
        ("frames --colors black,white", ",1,1\n1,1,", "csv"),
    ],
)
def test_a_refusal_names_the_flag_that_settles_it(cli, command, text, format):
    Path("in.txt").write_text(text)
    assert "--format" in cli(f"{command} in.txt").refusal
    cli(f"{command} in.txt --format {format} --scale 1 -o a.gif")
    assert_same(pictures(Path("a.gif")), [grey([[0, 255, 255], [255, 255, 0]])])


@pytest.mark.parametrize("line", ["life --format csv", "frames a.npy --format csv"])
def test_a_format_that_cannot_apply(cli, line):
    np.save("a.npy", np.zeros((2, 2, 2)))
    assert cli(line).refusal.startswith("error: --format")


def test_the_keyword():
    assert render.life("0 0\n1 0\n1 1\n", format="lif", frames=0, plain=True, scale=1).size == (
        2,
        2,
    )


@pytest.mark.parametrize(("command", "format"), [("frames", "csv"), ("life", "cells")])
def test_the_flag_is_not_advised_once_it_is_given(cli, command, format):
    Path("in.txt").write_text("1,2\n3\n")
    assert "--format" not in cli(f"{command} in.txt --format {format}").refusal
