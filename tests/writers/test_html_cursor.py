"""The player by keyboard, by touch and by ear."""

import pytest

import render
from playing import (
    PHONE,
    box_of,
    centre_of,
    choose,
    click,
    explanation,
    goes,
    middle_of,
    press,
    reach,
    tap,
    text_of,
)

COLUMNS = 40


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
