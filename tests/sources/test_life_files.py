import gzip
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import golly
import render
from outside import missing, program
from viewing import assert_same, grey, pictures

GLIDER = [grey([[0, 255, 0], [0, 0, 255], [255, 255, 255]])]
RLE = b"x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!"
STILL = "--frames 0 --plain --scale 1 -o a.gif"


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
def test_a_gz_file_packed_or_not(cli, pack):
    Path("a.rle.gz").write_bytes(pack(RLE))
    cli(f"life a.rle.gz {STILL}")
    assert_same(pictures(Path("a.gif")), GLIDER)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(RLE)[:-9], "not a whole gzip file"),
        (gzip.compress(b"o" * 2**20) * 1000, "limit of 32 MiB"),
        (gzip.compress(b"\n" * 2**21), "limit of 1,048,576 lines"),
        (b"1000000000o!", "past the limit"),
        (b"o100000000$o!", "past the limit"),
        (b"#Life 1.06\n0 0\n500000000 0", "past the limit"),
    ],
    ids=["cut", "bytes", "lines", "wide", "tall", "far apart"],
)
def test_a_small_file_cannot_take_much_memory(cli, data, cause):
    Path("a.gz").write_bytes(data)
    tracemalloc.start()
    try:
        assert cause in cli("life a.gz").refusal
        assert tracemalloc.get_traced_memory()[1] < 90 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("text", ["OOO", "###", "***", "3A!", "3o$"])
def test_one_line_of_cells_is_a_pattern(text):
    assert_same(render.life(text, frames=0, plain=True, scale=1), [grey([[255] * 3])])


def test_a_file_comes_before_a_pattern_of_its_name(cli):
    Path("OOO").write_bytes(RLE)
    assert_same(render.life("OOO", frames=0, plain=True, scale=1), GLIDER)
    with pytest.raises(FileNotFoundError):
        render.life("glider.rle")


@pytest.mark.parametrize("name", ["breeder", "rabbits", "acorn", "persian-rugs"])
def test_life_105_matches_golly(tmp_path, name):
    bgolly = program("bgolly")
    if not (paths := list(Path("/usr/share/golly/Patterns").rglob(f"{name}.lif"))):
        missing("Golly's pattern collection")
    expected = golly.advance(bgolly, paths[0], 20, tmp_path / "out.rle")
    animation = render.life(paths[0], start=20, frames=20, plain=True, scale=1)
    assert_same(animation, [grey(np.uint8(255) * expected)])


def test_a_drawing_under_an_rle_header_is_refused():
    with pytest.raises(render.Error, match="a drawing, not RLE"):
        render.life("x = 3, y = 3\n.o.\n..o\nooo")
