from pathlib import Path

import numpy as np
import pytest

import golly
import render
from outside import ROOT, program
from viewing import assert_same, grey, pictures

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])


@pytest.mark.parametrize("source", ["bo$2bo$3o!", "!Glider\n.O\n..O\nOOO\n", GLIDER])
def test_the_canvas_fits_a_gliders_path(source):
    animation = render.life(source, frames=8, every=4, plain=True, scale=1)
    assert_same(animation, (grey(np.pad(GLIDER * 255, (moved, 2 - moved))) for moved in range(3)))


def test_the_built_in_gun_fires_a_glider_every_30_steps():
    counts = [np.count_nonzero(p[..., 0]) for p in render.life(every=30, plain=True, scale=1)]
    assert counts == [36, 41, 46, 51, 56]


def test_the_gun_matches_golly_after_1000_steps(tmp_path):
    golly.advance(program("bgolly"), ROOT / "render/samples/life.rle", 1000, tmp_path / "out.rle")
    animation = render.life(start=1000, frames=1000, plain=True, scale=1)
    assert_same(animation, [grey(golly.read(tmp_path / "out.rle") * 255)])


def test_the_files_rule_applies_unless_one_is_given(cli):
    Path("a.rle").write_text("x = 1, y = 1, rule = B/S0\no!")
    for flags, level in [("", 255), ("--rule 23/3", 0)]:
        cli(f"life -i a.rle --frames 1 --plain --scale 1 -o a.gif {flags}")
        assert_same(pictures(Path("a.gif")), [grey([[255]]), grey([[level]])])


@pytest.mark.parametrize(("rule", "cause"), [("B3/S23:T9,9", "bounded"), ("345/2/4", "many-state")])
def test_other_kinds_of_rule_are_refused_by_name(cli, rule, cause):
    assert cause in cli("life --rule", rule).refusal


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S", "B1/S", "B01/S"])
def test_the_default_pace_does_not_flash(cli, rule):
    assert cli("life --frames 30 --rule", rule).err == ""
