import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from render.color.themes import THEMES
from render.draw.text import box_art
from viewing import luminance

# By the code chart: what leaves upwards, rightwards, downwards and leftwards.
ARMS = {
    "─": ".l.l", "│": "l.l.", "┌": ".ll.", "┐": "..ll", "└": "ll..", "┘": "l..l", "┼": "llll",
    "╭": ".ll.", "╮": "..ll", "╰": "ll..", "╯": "l..l", "├": "lll.", "┴": "ll.l", "╴": "...l",
    "━": ".h.h", "┃": "h.h.", "┏": ".hh.", "╋": "hhhh", "┍": ".hl.", "┩": "h.lh", "╆": "lhhl",
    "═": ".d.d", "║": "d.d.", "╔": ".dd.", "╬": "dddd", "╤": ".dld", "╜": "d..l", "╫": "dldl",
    "╼": ".h.l", "╡": "l.ld",
}  # fmt: skip
LETTERING = {
    "A": ".###. #...# #...# ##### #...# #...# #...#",
    "g": ".#### #...# #...# #...# .#### ....# .###.",
    "é": "...#. ..#.. ..... .###. #...# ##### #.... .####",
    "#": ".#.#. .#.#. ##### .#.#. ##### .#.#. .#.#.",
    "-20": """
        ......###...###.
        .....#...#.#...#
        .........#.#..##
        ###.....#..#.#.#
        .......#...##..#
        ......#....#...#
        .....#####..###.""",
    "wall": """
        .............##....##..
        ..............#.....#..
        #...#..###....#.....#..
        #...#.....#...#.....#..
        #.#.#..####...#.....#..
        #.#.#.#...#...#.....#..
        .#.#...####....##....##""",
}
PAGE = (5, 13, 31)  # In the default theme.
SIDES = st.integers(9, 70)


def ink(step, **options):
    (picture,) = render.animate([step], cells="text", **options)
    return (picture != PAGE).any(axis=2)


def pieces(mask):
    """How many there are, by a flood fill that also crosses corners."""
    left, count = set(map(tuple, np.argwhere(mask).tolist())), 0
    while left:
        count, frontier = count + 1, {left.pop()}
        while frontier:
            around = product(frontier, (-1, 0, 1), (-1, 0, 1))
            frontier = {(y + dy, x + dx) for (y, x), dy, dx in around} & left
            left -= frontier
    return count


def trimmed(mask):
    rows, columns = np.nonzero(mask)
    return mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].tolist()


@given(SIDES)
def test_lines_of_one_weight_meet_at_every_edge(side):
    edges = {weight: set() for weight in ".lhd"}
    for character, arms in ARMS.items():
        mask = box_art.drawn(character, side)
        for weight, edge in zip(arms, [mask[0], mask[:, -1], mask[-1], mask[:, 0]], strict=True):
            edges[weight].add(tuple(edge.tolist()))
    (none,), (light,), (heavy,), (double,) = edges.values()
    assert 0 == sum(none) < sum(light) < sum(heavy)
    assert pieces([double]) == 2


@pytest.mark.parametrize("scale", [9, 10, 18, 19, 31])
@pytest.mark.parametrize(
    ("loop", "lines", "spaces"),
    [
        ("┌─┐\n└─┘", 1, 2),
        ("╭┬╮\n╰┴╯", 1, 3),
        ("┏━┑\n┖─┘", 1, 2),
        ("╔╦╗\n╚╩╝", 3, 4),
        ("╒╤╕\n└┴┘", 1, 4),
    ],
)
def test_a_loop_is_closed(loop, lines, spaces, scale):
    mask = ink(loop, scale=scale)
    thick = mask | np.roll(mask, 1, axis=1) if "╭" in loop else mask  # Or the fill leaks at curves.
    assert (pieces(mask), pieces(~thick)) == (lines, spaces)


@pytest.mark.slow
@given(SIDES)
def test_all_box_drawing_and_blocks_differ_and_halves_make_a_whole(side):
    characters = [*map(chr, range(0x2500, 0x2591)), *map(chr, range(0x2594, 0x25A0)), *"←↑→↓↔↕↖↗↘↙"]
    masks = {character: box_art.drawn(character, side) for character in characters}
    assert len({mask.tobytes() for mask in masks.values()}) == len(characters)
    for one, other in ["▀▄", "▌▐", "▚▞", "▘▟", "▔▇", "▉▕"]:
        assert (masks[one] ^ masks[other]).all()
    assert masks["→"][:, 0].tolist() == masks["─"][:, 0].tolist()
    assert masks["→"][:, -1].any()


@pytest.mark.parametrize("text", LETTERING)
def test_a_value_is_its_whole_lettering_at_every_scale(text):
    letters = np.array([list(row) for row in LETTERING[text].split()]) == "#"
    for scale in range(30, 60):
        zoomed = (trimmed(letters.repeat(n, axis=0).repeat(n, axis=1)) for n in range(1, 7))
        assert trimmed(ink([[text]], scale=scale)) in zoomed


def test_the_puzzles_and_sets_read_as_their_text():
    look = {"cells": "text", "scale": 18, "no_caption": True, "margin": 0, "frames": 0}
    for animation, text in [
        (render.day11("012\n789", **look), "012\n789"),
        (render.life([[1, 0], [0, 1]], **look), "#.\n.#"),
        (render.animate([{(0, 0), (1, 1)}], **look), "#.\n.#"),
        (render.animate([np.eye(2, dtype=bool)], **look), "#.\n.#"),
    ]:
        (picture,) = animation
        assert np.array_equal((picture != picture[0, 0]).any(axis=2), ink(text, scale=18))


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_dim_colours_stay_legible(theme):
    look = {"cells": "text", "theme": theme, "no_caption": True}
    for (picture,) in (
        render.day11("0123456789", frames=0, **look),
        render.animate(["#.ab"], **look),
    ):
        page = luminance(picture[0, 0]) + 0.05
        ratios = (luminance(np.unique(picture.reshape(-1, 3), axis=0)) + 0.05) / page
        assert sorted(np.maximum(ratios, 1 / ratios))[1] >= 3


@pytest.mark.parametrize(("columns", "scale"), [(10, 48), (60, 18), (140, 9)])
def test_the_default_scale_is_readable(columns, scale):
    assert render.animate(["#" * columns], cells="text").size == (columns * scale, scale)


def test_a_sheet_and_a_size_limit_keep_long_values_readable(tmp_path):
    animation = render.animate([np.arange(1000, 1200).reshape(5, 40)], cells="text")
    least = 40 * (4 * 6 - 1)
    assert animation.sheet(tmp_path / "s.png").width > least
    with pytest.raises(render.Error, match="cannot meet the limit") as refusal:
        animation.save(tmp_path / "a.gif", max_size=100)
    assert int(re.search(r"smallest reached is (\d+)x", str(refusal.value))[1]) > least


@pytest.mark.parametrize(
    ("step", "options", "cause"),
    [
        ("🐙.", {}, r"no '🐙' \(U\+1F419 OCTOPUS\).*font="),
        ([["a long name"]], {}, "too long to read"),
        ([[100]], {"scale": 12}, "needs a scale of 22"),
        (np.zeros((2, 2, 3), np.uint8), {}, "these steps hold colours"),
        ("12", {"digits": True}, "already writes the values"),
    ],
)
def test_what_cannot_be_read_is_refused(step, options, cause):
    with pytest.raises(render.Error, match=cause):
        render.animate([step], cells="text", **options)


def test_shrunk_blocks_have_no_text(cli):
    assert "--cells text needs single cells" in cli("day20 --cells text --shrink 2").refusal
