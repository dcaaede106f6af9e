import pytest
from PIL import Image

import render


def tiny(frames):
    return render.day11("0", frames=frames, plain=True, scale=1)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_shorter_run_removes_our_stale_frames_and_nothing_else(tmp_path):
    tiny(5).save(tmp_path)
    Image.new("L", (1, 1)).save(tmp_path / "frame_0009.png")
    (tmp_path / "frame_0005.png").rename(tmp_path / "frame_best.png")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.warns(render.Note, match="frame_0009.png in place"):
        tiny(1).save(tmp_path)
    kept = ["frame_0009.png", "frame_best.png", "notes.txt"]
    assert names(tmp_path) == ["frame_0000.png", "frame_0001.png", *kept]


@pytest.mark.slow
def test_names_sort_past_ten_thousand(tmp_path):
    tiny(2).save(tmp_path)
    tiny(10_000).save(tmp_path)
    assert names(tmp_path) == [f"frame_{number:05}.png" for number in range(10_001)]


@pytest.mark.parametrize(
    ("day", "options", "depth"),
    [
        ("day20", {"plain": True}, 1),
        ("day20", {}, 2),
        ("day11", {"plain": True}, 4),
        ("day11", {}, 8),
    ],
)
def test_the_smallest_bit_depth(tmp_path, day, options, depth):
    getattr(render, day)(frames=0, **options).save(tmp_path)
    assert tuple((tmp_path / "frame_0000.png").read_bytes()[24:26]) == (depth, 3)


def test_a_frame_that_is_not_ours_is_never_replaced(tmp_path):
    Image.new("L", (1, 1)).save(tmp_path / "frame_0001.png")
    with pytest.raises(render.Error, match=r"frame_0001\.png: gridreel did not write this"):
        tiny(2).save(tmp_path)
    assert names(tmp_path) == ["frame_0001.png"]
