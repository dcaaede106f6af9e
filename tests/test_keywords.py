"""The public functions' keywords, as editors and type checkers see them."""

import contextlib
import inspect
import re

import pytest

import render
from outside import ROOT, library
from render.cli import main

PROGRAM = """
from datetime import timedelta
import render
render.day11(waves=True, delay=timedelta(seconds=1), viewport=(0, 0, 3, 3), hold=0).save("a.gif")
render.animate(["#"], colors={"#": (1, 2, 3), ".": "red"}, range=(0, 1), caption=False)
render.life(colors=["black", "gold"], loop="forever", fps=7.5)
render.day20(waves=True)  # wrong
render.day20(frames="many")  # wrong
render.animate(["#"], cells="hexagon")  # wrong
render.day21  # wrong
"""


@pytest.mark.slow
def test_mypy_checks_them(tmp_path, monkeypatch):
    (tmp_path / "program.py").write_text(PROGRAM)
    monkeypatch.chdir(ROOT)
    said = library("mypy.api").run([str(tmp_path / "program.py")])[0]
    wrong = [n for n, line in enumerate(PROGRAM.split("\n"), start=1) if line.endswith("wrong")]
    assert list(map(int, re.findall(r"program\.py:(\d+): error", said))) == wrong


def test_signatures_spell_them_out():
    keywords = inspect.signature(render.day11).parameters
    assert {"input", "waves", "scale", "max_steps"} <= keywords.keys()
    assert "rule" not in keywords


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: render.day20(frames=-1), "frames: "),
        (lambda: render.day20(delay="1s", fps=2), "delay and fps"),
        (lambda: render.day20(seed=1), "seed does nothing without random"),
        (lambda: render.day20(start=99), "start=99"),
        (lambda: render.day11(cells="glow", scale=2), "cells='glow' needs a scale"),
        (lambda: render.day11(loop="cycle", frames=2), "loop='cycle'"),
        (lambda: render.animate([[[2]]], range=(0, 1)), "clip=True"),
        (lambda: render.day11(frames=1).sheet("a.png", [5]), "^steps: step 5"),
        (lambda: render.day11(frames=1).save("a.png", for_="github"), "for_ knows.*use max_size"),
        (lambda: render.day20(fps=9, frames=9).embed("post"), "delay='170ms'.*allow_flashing=True"),
    ],
)
def test_errors_name_keywords_and_no_flags(call, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(render.Error, match=named) as caught:
        call()
    assert "--" not in str(caught.value)


def test_colour_maps_reverse_and_say_nothing(caplog):
    def ends(name):
        return next(iter(render.animate([[[0, 1]]], range=(0, 1), colors=name, scale=1))).tolist()

    assert ends("viridis_r") == [[[0xFD, 0xE7, 0x25], [0x44, 0x01, 0x54]]]
    assert ends("coolwarm") == [[[59, 76, 192], [180, 4, 38]]]
    assert not caplog.records


@pytest.mark.parametrize("command", ["day11", "day20", "life", "frames"])
def test_help_sorts_the_flags_by_what_they_are_for(command, capsys):
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
    sections = re.findall(r"^(\w[\w ]+):\n((?:  .*\n)+)", capsys.readouterr().out, re.MULTILINE)
    flags = {heading: re.findall(r"^  (-[\w-]+)", text, re.MULTILINE) for heading, text in sections}
    assert flags["options"] == ["-h"]
    assert flags["timing"] == ["--delay", "--fps", "--hold", "--loop"]
    assert "--embed" in flags["for a post"]
    assert max(map(len, flags.values())) <= 9
