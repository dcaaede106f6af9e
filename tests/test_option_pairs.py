"""Any two options work together, and each has its effect, unless the pair has no meaning."""

from itertools import combinations

import numpy as np
import pytest

import render
from render.options.keywords import declared

pytestmark = pytest.mark.filterwarnings("ignore::render.Note")

# Each with whatever else it needs. A name's first word is the option that it tries.
SHARED = {
    "frames": {"frames": 3},
    "start": {"start": 1},
    "every": {"every": 2},
    "viewport": {"viewport": (0, 1, 4, 4)},
    "shrink": {"shrink": 2},
    "scale": {"scale": 30},
    "width": {"width": 700},
    "margin": {"margin": 1},
    "theme": {"theme": "paper"},
    "colors list": {"colors": "navy,gold"},
    "colors map": {"colors": "viridis"},
    **{f"cells {shape}": {"cells": shape} for shape in ("grid", "dot", "glow", "spark", "text")},
    "cells hex": {"cells": "hex"},
    "digits": {"digits": True},
    "caption": {"caption": "at {step}"},
    "no_caption": {"no_caption": True},
    "plain": {"plain": True},
    "title": {"title": "Title"},
    "legend": {"legend": True},
    "chart": {"chart": "step"},
    "chart lines": {"chart": ["step", "steps"]},
    "axes": {"axes": True},
    "y_up": {"y_up": True},
    "labels": {"labels": {1: "β", "m": "mark"}},
    "font": {"font": "sans"},
    "outline": {"outline": (1, 1, 2, 2)},
    "camera fit": {"camera": "fit"},
    "window": {"camera": "follow", "window": (2, 3)},
    "batch": {"batch": True},
    "columns": {"batch": True, "columns": 1},
    "color_by value": {"color_by": "value"},
    "color_by reach": {"color_by": "reach"},
    "color_by age": {"color_by": "age"},
    "trail": {"trail": 2},
    "delay": {"delay": "300ms"},
    "fps": {"fps": 4},
    "length": {"length": "3s"},
    "hold": {"hold": "1s"},
    "loop": {"loop": 2},
}
TWO_STATES = {
    "rule": {"rule": "B36/S23"},
    "blocks": {"shrink": 2, "blocks": "any"},
    "background": {"background": "calm"},
}
OPTIONS = {
    "frames": SHARED
    | {
        "bounds": {"bounds": (-1, -1, 8, 9)},
        "range fixed": {"range": (0, 9)},
        "range auto": {"range": "auto"},
        "range robust": {"range": "robust"},
        "clip": {"range": (0, 2), "clip": True},
        **{f"marks {style}": {"marks": {"m": style}} for style in ("fill", "tint", "outline")},
        **{f"marks {shape}": {"marks": {"m": shape}} for shape in ("star", "text", "line")},
        "cells looks": {"cells": {1: "ring", 2: np.zeros((4, 4, 3))}},
        "glide": {"glide": 2},
        "coords axial": {"coords": "axial"},
        "colors labels": {"colors": "labels"},
        "coords": {"coords": "xy"},
    },
    "life": SHARED | TWO_STATES,
    "day20": SHARED | TWO_STATES,
    "day11": {n: o for n, o in SHARED.items() if "camera" not in o} | {"waves": {"waves": True}},
}
NOT_ABOUT_THE_PICTURE = {
    "backend",
    "device",
    "format",
    "random",
    "seed",
    "max_steps",
    "channels",
    "copy",
    "live",
}

MEANINGLESS = {
    ("caption", "no_caption"),
    ("delay", "fps"),
    ("cells text", "digits"),  # Both write the value.
    ("color_by reach", "trail"),  # What was reached never goes.
    ("cells looks", "shrink"),  # A mean of integers is none of them.
    # A block has no one value to write.
    *((shrunk, text) for shrunk in ("shrink", "blocks") for text in ("digits", "cells text")),
}
MEANINGLESS_FOR_DAY_11 = {
    ("color_by age", "trail"),  # Every octopus has an age.
    *(
        ("shrink", past) for past in ("color_by reach", "color_by age", "trail")
    ),  # Means never flash.
}
STEPS = np.random.default_rng(0).integers(0, 4, (5, 2, 5, 6))


def animation(command, options):
    boards = STEPS if options.get("batch") else STEPS[:, 0]
    if command == "life":
        return render.life(boards[0] > 1, **{"frames": 4} | options)
    if command == "day20":
        return render.day20(boards[0] > 1, **{"frames": 3, "rule": "B017/S01"} | options)
    if command == "day11":
        return render.day11(boards[0] * 3, **{"frames": 4} | options)
    marks = [{"m": (n % 3, n)} if "marks" in options else {} for n in range(len(boards))]
    return render.animate((render.Frame(b, marks=m) for b, m in zip(boards, marks)), **options)  # noqa: B905


@pytest.mark.parametrize("command", OPTIONS)
def test_every_option_is_tried(command):
    tried = {name for options in OPTIONS[command].values() for name in options}
    untried = declared(command).keys() - tried - NOT_ABOUT_THE_PICTURE
    assert untried == ({"camera", "window"} if command == "day11" else set())


@pytest.mark.slow
@pytest.mark.parametrize("command", OPTIONS)
def test_every_pair_is_drawn_unless_it_has_no_meaning(command):
    offered, refused = OPTIONS[command], set()
    for (one, first), (other, second) in combinations(offered.items(), 2):
        if any(first[name] != second[name] for name in first.keys() & second.keys()):
            continue  # Two values of one option.
        try:
            drawn = animation(command, first | second)
        except render.Error:
            refused.add(frozenset([one, other]))
        else:
            assert {picture.shape[1::-1] for picture in drawn} == {drawn.size}, (one, other)
    listed = MEANINGLESS | (MEANINGLESS_FOR_DAY_11 if command == "day11" else set())
    assert refused == {frozenset(pair) for pair in listed if offered.keys() >= set(pair)}


def last_picture(steps, **options):
    *_, last = render.animate(steps, **{"scale": 20, "no_caption": True} | options)
    return last


def test_a_trail_fades_from_the_colour_in_the_range():
    steps = [[[1.0, 0.0]], [[0.0, 1.0]]]
    now = last_picture(steps, range=(0, 1), colors="black,red", trail=2)
    assert now[10, 30].tolist() == [255, 0, 0]
    assert now[10, 10].tolist() == [140, 0, 0]  # 55%


def test_digits_in_a_range_are_the_values_and_not_their_levels():
    options = {"cells": "text", "colors": "white,white", "theme": "ink", "scale": 30}
    in_range = last_picture([[[3, 70, 999]]], range=(0, 1000), **options)
    assert np.array_equal(in_range, last_picture([[[3, 70, 999]]], **options))


def test_dots_of_many_colours():
    colours = np.random.default_rng(0).integers(0, 256, (20, 20, 3), np.uint8)
    picture = last_picture([colours], cells="dot", theme="ink")
    assert np.array_equal(picture[10::20, 10::20], colours)
    assert (picture[::20, ::20] == 255).all()


def test_256_values_keep_their_colours_beside_a_caption():
    reds = [(n, 0, 0) for n in range(256)]
    (picture,) = render.animate([[list(range(256))]], colors=reds, scale=1, caption="hello")
    assert picture[0].tolist() == list(map(list, reds))
    assert picture[1:, :, 1].any()


def test_every_one_of_many_marks_has_its_own_colour():
    marks = {f"m{n}": (0, n) for n in range(20)}
    picture = last_picture([render.Frame([[0] * 21], marks=marks)], scale=1)
    assert len(np.unique(picture[0], axis=0)) == 21


def test_a_theme_gives_the_page_and_the_words_and_colours_give_the_cells():
    given = {"theme": "paper", "scale": 40, "caption": "words"}
    (both,), (themed,) = (render.animate([".#"], colors=c, **given) for c in ("navy,gold", None))
    assert both[20, 20::40].tolist() == [[0, 0, 128], [255, 215, 0]]
    assert np.array_equal(both[40:], themed[40:])


@pytest.mark.parametrize(
    "options", [{"viewport": (1, 2, 3, 3)}, {"outline": (1, 1, 2, 2)}, {"shrink": 2}], ids=str
)
def test_each_board_of_a_batch_is_drawn_as_it_would_be_alone(options):
    options = options | {"scale": 8, "range": (0, 3), "no_caption": True}
    places = [(1, 2), (3, 4)]
    whole = last_picture([render.Frame(STEPS[0], marks={"m": places})], batch=True, **options)
    left, right = (
        last_picture([render.Frame(board, marks={"m": place})], **options)
        for board, place in zip(STEPS[0], places, strict=True)
    )
    height, width, _ = left.shape
    assert np.array_equal(whole[-height:, :width], left)
    assert np.array_equal(whole[-height:, -width:], right)
