"""A reader can choose any cell, by keys, touch or mouse, and what is said of it is true."""

import re

import numpy as np
import pytest

import naive
import render
from browser import canvas_pixels
from playing import (
    LAPTOP,
    PHONE,
    box_of,
    centre_of,
    choose,
    click,
    explanation,
    explanations,
    goes,
    in_one_browser,
    middle_of,
    press,
    reach,
    tap,
    text_of,
)
from puzzles import day11_text, day20_text, random_day20

COLUMNS = 40
BARE = {"no_caption": True, "scale": 20}
PADDING = "padding, which shows no cell"


def numbered():
    """Each cell says its step and its column."""
    steps = [[[100 * step + column for column in range(COLUMNS)]] * 30 for step in range(3)]
    return render.animate(steps, scale=12, delay="1s")


def marker_is_in_view(page):
    marker, stage = box_of(page, ".marker"), box_of(page, ".stage")
    return all(
        -1 <= marker[start] - stage[start] <= stage[length] - marker[length] + 1
        for start, length in [("x", "width"), ("y", "height")]
    )


def spoken(page, words):
    return text_of(page, "[role=status]", words)


def to_the_end(page, animation):
    press(page, "End")
    reach(page, len(animation) - 1)
    return page


def words_only(said):
    return [text.partition("\n")[2] for text in said.ravel()]


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?[\d.]+(?:e[-+]\d+)?", text)]


def test_keys_move_a_cursor_that_stays_in_view(player):
    page = player(numbered())
    page.mouse.click(*middle_of(page, 5, 33, COLUMNS))
    choose(page, "zoom", "8")
    press(page, *["ArrowRight"] * 7, *["ArrowUp"] * 6)
    assert explanation(page, 0, 39).endswith("\n39")
    assert marker_is_in_view(page)
    assert spoken(page, "row 0, column 39") == "row 0, column 39\n39"
    press(page, ".", "ArrowLeft", "-")
    reach(page, 1)
    assert explanation(page, 0, 38).endswith("\n138")
    assert marker_is_in_view(page)
    press(page, "Escape", "ArrowRight")
    reach(page, 2)
    goes(page, ".explanation")


def test_tab_reaches_the_picture_and_shift_pans_it(player):
    page = player(numbered())
    press(page, "+", "+", "+", "Tab", "ArrowDown")
    text_of(page, ".explanation")
    before = box_of(page, "canvas")["x"]
    press(page, "Shift+ArrowRight")
    assert box_of(page, "canvas")["x"] < before - 100


def test_a_tapped_cell_stays_chosen_until_it_is_tapped_again(player):
    page = player(numbered(), viewport=PHONE, has_touch=True)
    tap(page, *middle_of(page, 20, 5, COLUMNS))
    assert explanation(page, 20, 5).endswith("\n5")
    tap(page, *centre_of(page, "[name=forward]"))
    reach(page, 1)
    assert explanation(page, 20, 5).endswith("\n105")
    tap(page, *middle_of(page, 20, 5, COLUMNS))
    goes(page, ".explanation")


@pytest.mark.parametrize("second", [(183, 103), (5, 5)], ids=["near it", "beside the picture"])
def test_a_finger_can_let_go_of_a_tiny_cell(player, second):
    page = player(render.day20(random="150x150", frames=1), viewport=PHONE, has_touch=True)
    tap(page, 180, 100)
    text_of(page, ".explanation")
    tap(page, *second)
    goes(page, ".explanation")


def test_the_explanation_keeps_off_the_controls(player):
    page = player(render.day20(frames=1), viewport=LAPTOP)
    choose(page, "zoom", "8")
    stage = box_of(page, ".stage")
    page.mouse.move(stage["right"] - 25, 300)
    text_of(page, ".explanation")
    assert box_of(page, ".explanation")["right"] <= box_of(page, ".transport")["left"]


def test_zooming_on_a_phone_moves_no_control(player):
    page = player(numbered(), viewport=PHONE)
    before = box_of(page, ".controls")["y"]
    choose(page, "zoom", "4")
    assert box_of(page, ".controls")["y"] == pytest.approx(before, abs=1)


@in_one_browser
@pytest.mark.parametrize("option", [{"trail": 2}, {"color_by": "age"}, {"shrink": 2}])
def test_the_margin_of_an_infinite_plane_is_cells(player, option):
    page = player(render.day20(start=1, frames=1, **option, **BARE))
    canvas = box_of(page, "canvas")
    page.mouse.move(canvas["x"] + 2, canvas["y"] + 2)
    assert "\nlit" in text_of(page, ".explanation", "row -")


def test_the_explanation_follows_the_cell_under_a_still_mouse(player):
    page = player(numbered())
    page.mouse.move(300, 200)
    text_of(page, ".explanation")
    for keys in (["+", "+"], ["Shift+ArrowRight", "Shift+ArrowDown"]):
        press(page, *keys)
        canvas = box_of(page, "canvas")
        size = canvas["width"] / COLUMNS
        row, column = int((200 - canvas["y"]) / size), int((300 - canvas["x"]) / size)
        assert explanation(page, row, column).endswith(f"\n{column}")


def test_the_explanation_moves_and_leaves_with_its_chosen_cell(player):
    page = player(numbered())
    page.mouse.click(*middle_of(page, 15, 20, COLUMNS))
    page.mouse.move(0, 0)
    press(page, "+", "+", "+")
    explanation(page, 15, 20)
    marker, note = box_of(page, ".marker"), box_of(page, ".explanation")
    assert marker["width"] == pytest.approx(box_of(page, "canvas")["width"] / COLUMNS)
    assert 0 < marker["y"] - note["y"] - note["height"] < 20
    press(page, *["Shift+ArrowRight"] * 4)
    goes(page, ".explanation")


def test_space_plays_after_a_click_but_presses_a_button_reached_with_tab(player):
    page = player(render.day11(frames=5, delay="60s"))
    click(page, "[name=forward]")
    reach(page, 1)
    press(page, " ")
    assert text_of(page, "[name=play]") == "Pause"
    click(page, "[name=play]")
    press(page, " ")
    assert text_of(page, "[name=play]") == "Pause"
    click(page, "[name=play]")
    press(page, "Tab", " ")
    reach(page, 2)
    assert text_of(page, "[name=play]") == "Play"


def test_a_screen_reader_hears_each_step_but_not_during_play(player):
    page = player(render.day11(frames=9, caption="total {total}", delay="60ms", loop=1, hold=0))
    assert spoken(page, "") == ""
    press(page, "ArrowRight")
    first = spoken(page, "step 1. total ")
    assert page.evaluate("document.querySelector('[name=scrub]').ariaValueText") == first
    page.evaluate("""() => {
      const status = document.querySelector("[role=status]");
      window.heard = [];
      new MutationObserver(() => heard.push(status.textContent)).observe(status, {childList: true});
    }""")
    press(page, " ")
    last = spoken(page, "step 9. total ")
    assert page.evaluate("heard") == [last]


@pytest.mark.parametrize(
    "options", [{}, {"background": "soft"}, {"background": "calm"}, {"every": 3}]
)
def test_a_day20_pixel_is_explained(player, options):
    rule, *image = ([int(c == "#") for c in line] for line in random_day20(4).split())
    states = list(naive.trench(rule, image, 4, margin=3))
    animation = render.day20(day20_text(rule, image), frames=4, margin=2, **BARE, **options)
    page = to_the_end(player(animation), animation)
    for step in (4, 3):
        text_of(page, ".facts", f"step {step}/")
        before, after = states[step - 1 : step + 1]
        for (row, column), text in np.ndenumerate(explanations(page, 16, 16)):
            bits = "".join(str(before[row + y][column + x]) for y in range(3) for x in range(3))
            state = "# lit" if after[row + 1][column + 1] else ". dark"
            assert text.startswith(f"row {row - 6}, column {column - 6}\n")
            assert f"index {bits} = {int(bits, 2)}\nrule[{int(bits, 2)}] = {state}" in text
            assert ("inverted" in text) == (step == 3 and "background" in options)
        press(page, "ArrowLeft")


@in_one_browser
def test_a_pixel_is_explained_under_a_moving_camera(player):
    glider = render.life("bo$2bo$3o!", frames=40, every=20, camera="follow", window="6x6", **BARE)
    said = explanations(to_the_end(player(glider), glider), 6, 6)
    lit = {tuple(numbers_in(text.split("\n")[0])) for text in said.flat if text.endswith("# lit")}
    assert lit == {(10, 11), (11, 12), (12, 10), (12, 11), (12, 12)}


def test_a_day11_cell_is_explained(player):
    page = player(render.day11("9880", start=1, frames=1, plain=True))
    page.mouse.move(*middle_of(page, 0, 2, columns=4))
    assert explanation(page, 0, 2).endswith("\nenergy 0\nflashed in wave 3")
    page.mouse.move(*middle_of(page, 0, 3, columns=4))
    assert explanation(page, 0, 3).endswith("\nenergy 2\nno flash in this step")


@pytest.mark.parametrize("viewport", [(0, 0, 5, 5), (1, 1, 2, 3)])
def test_between_waves_an_octopus_may_hold_more_than_nine(player, viewport):
    grid = [[9, 9, 9, 1, 2], [9, 8, 7, 6, 3], [9, 6, 5, 4, 8], [2, 7, 3, 8, 1], [1, 1, 6, 2, 9]]
    _, waves = naive.octopus_step(grid)
    options = {"waves": True, "start": 1, "frames": 1, "viewport": viewport}
    page, (top, left, *size) = player(render.day11(day11_text(grid), **options, **BARE)), viewport
    greatest = 0
    for wave in range(1, max(waves.values()) + 1):
        reach(page, wave - 1)
        flashed = {at for at in waves if waves[at] <= wave}
        for (y, x), text in np.ndenumerate(explanations(page, *size)):
            row, column = at = y + top, x + left
            if at in flashed:
                assert text.endswith(f"ends the step at energy 0\nflashed in wave {waves[at]}")
                continue
            gained = sum((row + dy, column + dx) in flashed for dy, dx in naive.AROUND)
            greatest = max(greatest, energy := grid[row][column] + 1 + gained)
            assert f"\nenergy {energy}\n" in text
        press(page, "ArrowRight")
    assert greatest == 14


PADDED = {
    "day20": lambda **look: render.day20(frames=1, viewport=(1, 1, 2, 2), **look),
    "day11": lambda **look: render.day11(frames=1, viewport=(1, 1, 2, 2), **look),
    "history": lambda **look: render.day20(frames=1, viewport=(1, 1, 2, 2), trail=2, **look),
    "shrunk": lambda **look: render.day20(frames=1, viewport=(0, 0, 4, 4), shrink=2, **look),
    "camera": lambda **look: render.life(frames=1, camera="follow", window="2x2", **look),
    "own": lambda **look: render.animate([np.eye(4, dtype=int)], viewport=(1, 1, 2, 2), **look),
}


@pytest.mark.parametrize("name", PADDED)
def test_padding_is_not_taken_for_cells(player, name):
    said = explanations(player(PADDED[name](margin=1, **BARE)), 4, 4)
    assert np.array_equal(said == PADDING, np.pad(np.zeros((2, 2)), 1, constant_values=1))


@pytest.mark.parametrize(
    ("values", "options"),
    [
        ([0, 123.456, 999, 1000], {"range": (0, 1000)}),
        ([1e6, 1e6 + 0.123, 1e6 + 0.5, 1e6 + 1], {"range": "auto"}),
        ([-3e-20, -1.234e-21, 0, 5e-20], {"range": "auto"}),
    ],
)
def test_a_level_is_given_as_a_narrow_span_that_holds_the_value(player, values, options):
    page = player(render.animate([np.array([values])], **options, **BARE))
    for value, text in zip(values, words_only(explanations(page, 1, 4)), strict=True):
        low, high = numbers_in(text)
        assert low <= value <= high
        assert high - low < (values[-1] - values[0]) / 200


@in_one_browser
def test_a_clipped_value_may_lie_beyond_the_range(player):
    page = player(render.animate([np.array([[-50.0, 900]])], range=(0, 249), clip=True, **BARE))
    assert words_only(explanations(page, 1, 2)) == ["0.5 or less", "248.5 or more"]


def lone_cells(dtype):
    """Three blocks of 10 by 10: with one cell set, with none, and with 37."""
    cells = np.zeros((10, 30), dtype)
    cells[4, 4] = 1
    cells[:, 20:].flat[:37] = 1
    return cells


@pytest.mark.parametrize(("dtype", "options"), [(int, {}), (float, {"range": (0, 1)})])
@in_one_browser
def test_a_block_gives_its_mean(player, dtype, options):
    page = player(render.animate([lone_cells(dtype)], shrink=10, **options, **BARE))
    said = explanations(page, 1, 3)
    assert said[0, 2].startswith("row 0, column 20 (a block of up to 10\xd710)\n")
    for mean, text in zip([0.01, 0, 0.37], words_only(said), strict=True):
        assert text.startswith("mean ")
        assert numbers_in(text)[0] <= mean <= numbers_in(text)[-1] < mean + 0.15


@in_one_browser
def test_a_block_of_life_gives_its_share(player):
    options = {"frames": 0, "shrink": 10, "viewport": (0, 0, 10, 30)}
    page = player(render.life(lone_cells(np.uint8), **options, **BARE))
    assert words_only(explanations(page, 1, 3)) == ["0% to 10% lit", "dark", "36% to 44% lit"]


@in_one_browser
def test_a_block_of_symbols_only_includes_the_one_it_shows(player):
    page = player(render.animate(["..S.\n...."], shrink=2, **BARE))
    assert words_only(explanations(page, 1, 2)) == ["includes '.'", "includes 'S'"]


@in_one_browser
def test_a_trail_is_not_taken_for_what_left_it(player):
    animation = render.life("...\n###\n...", frames=1, trail=2, viewport=(1, 0, 1, 3), **BARE)
    said = words_only(explanations(to_the_end(player(animation), animation), 1, 3))
    assert said == ["gone for 1 step (was: lit)", "lit", "gone for 1 step (was: lit)"]


def test_marks_are_named_beside_the_value_that_they_cover(player):
    marks = {"<b>boat": (0, 1), "wet": {(0, 1), (0, 2)}}
    page = player(render.animate([render.Frame([[7, "7a", "x"]], marks=marks)], **BARE))
    assert words_only(explanations(page, 1, 3)) == [
        "7",
        "'7a'\nmarked: <b>boat, wet",
        "'x'\nmarked: wet",
    ]


def test_text_cells_under_a_title_and_over_a_legend(player):
    animation = render.animate(["ab\n─d"], cells="text", title="Maze", legend=True, scale=120)
    assert words_only(explanations(player(animation), 2, 2)) == ["'a'", "'b'", "'─'", "'d'"]


def test_a_chosen_cell_stays_put_when_the_camera_leaves_it(player):
    steps = [{(at, at)} for at in (0, 30)]
    page = player(render.animate(steps, camera="follow", window="9x9", **BARE))
    page.mouse.click(*middle_of(page, 0, 0, columns=9))
    page.mouse.move(0, 0)
    assert explanation(page, 0, 0).endswith("\nTrue")
    press(page, ".")
    assert text_of(page, ".spoken", "step 1").endswith("row 0, column 0\nnot in this picture")
    goes(page, ".marker")


@in_one_browser
@pytest.mark.parametrize("caption", [{}, {"no_caption": True}, {"caption": "mine", "trail": 2}])
def test_the_calm_view_keeps_its_caveat(player, caption):
    page = player(render.day20(frames=1, background="calm", **caption))
    assert text_of(page, ".facts").count("(calm view)") == 1


@in_one_browser
def test_a_calm_panel_keeps_its_caveat(player):
    calm = render.day20(frames=1, background="calm", no_caption=True)
    page = player(render.panels([render.day20(frames=2), calm], labels=["a", "b"]))
    assert text_of(page, ".facts").endswith("(b: calm view)")


def test_a_cell_of_a_panel_is_named_with_its_panel(player):
    parts = [render.animate([rows], scale=24) for rows in ("ab\ncd", "wx\nyz")]
    page = player(render.panels(parts, labels=["left", "right"]))
    box = box_of(page, "canvas")
    page.mouse.move(box["right"] - box["width"] / 12, box["bottom"] - box["width"] / 12)
    assert text_of(page, ".explanation", "row 1") == "panel right\nrow 1, column 1\n'z'"


def test_an_outline_costs_little_and_hides_no_cell(player, tmp_path):
    bare, framed = (render.day11(frames=60, outline=box) for box in (None, (1, 1, 3, 3)))
    sizes = [animation.save(tmp_path / "b.html").bytes for animation in (bare, framed)]
    assert sizes[1] < 1.3 * sizes[0]
    said = explanations(player(bare), 10, 10)
    assert (explanations(player(framed), 10, 10) == said).all()


@pytest.mark.parametrize("top", [0, 1])
def test_a_hexagon_is_named_with_what_stands_on_it(player, top):
    marks = {"wind": {(2, 3): "<"}}
    step = render.Frame(np.arange(20).reshape(4, 5), origin=(top, 0), marks=marks)
    page = player(render.animate([step], cells="hex", marks={"wind": "arrow"}, scale=40))
    box = box_of(page, "canvas")
    size = box["width"] / 5.5
    for row, column in np.ndindex(4, 5):
        x, y = column + 0.5 + (row + top) % 2 / 2, row * 0.866 + 0.577
        page.mouse.move(box["x"] + (x + 0.35) * size, box["y"] + y * size)
        said = explanation(page, row + top, column)
        assert numbers_in(said)[2] == 5 * row + column
        assert ("wind (<)" in said) == ((row, column) == (2, 3))


@pytest.mark.parametrize("view", [{}, {"cells": "hex"}, {"camera": "follow", "window": (2, 2)}])
def test_the_player_draws_shapes_as_they_glide(player, view):
    steps = [render.Frame([[0, 1, 2]] * 3, marks={"m": [(n, n), (2, 0)]}) for n in range(3)]
    animation = render.animate(steps, marks={"m": "gold star"}, glide=2, **view, **BARE)
    page = player(animation)
    for number, picture in enumerate(animation):
        reach(page, number)
        assert np.array_equal(canvas_pixels(page.locator("canvas").first)[..., :3], picture)
        press(page, ".")
