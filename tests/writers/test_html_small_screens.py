"""The player holds up on phones, in short frames and on any keyboard."""

import numpy as np
import pytest

import render
from playing import PHONE, box_of, explanation, middle_of, on_screen, press, reach, tap, text_of


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 0 and min(one["bottom"], other["bottom"]) > max(one["top"], other["top"])


@pytest.mark.parametrize("window", [PHONE, {"width": 640, "height": 280}], ids=["tall", "short"])
@pytest.mark.parametrize("rows", [4, 24])
def test_the_explanation_is_whole_and_covers_no_control(player, window, rows):
    animation = render.life(
        np.ones((rows, 24), bool), start=1, frames=1, viewport=(0, 0, rows, 24), margin=0
    )
    page = player(animation, viewport=window, has_touch=True)
    for row in (0, rows // 2, rows - 1):
        tap(page, *middle_of(page, row, 5, 24))
        assert "rule[" in explanation(page, row, 5)
        note = box_of(page, ".explanation")
        assert 0 <= note["top"] < note["bottom"] <= window["height"]
        assert page.evaluate(
            "(e => e.scrollHeight <= e.offsetHeight)(document.querySelector('.explanation'))"
        )
        assert not any(overlap(note, box_of(page, part)) for part in (".facts", ".transport"))


def test_pause_is_in_view_in_a_small_frame(player):
    page = player(render.day11(frames=3, title="A cavern"), viewport={"width": 560, "height": 315})
    assert box_of(page, "[name=play]")["bottom"] <= 315
    assert box_of(page, "canvas")["height"] > 200


def test_panels_have_a_chart_and_on_a_phone_their_words_as_text(player):
    parts = [render.day11(random="10x10", seed=seed, frames=9) for seed in (1, 2)]
    page = player(render.panels(parts, labels=["<b>left", "right"]), viewport=PHONE)
    press(page, "End")
    reach(page, 9)
    words = page.locator(".panel-words span").all_inner_texts()
    assert [text.split()[:3] for text in words] == [
        [name, "step", "9/9"] for name in ("<b>left", "right")
    ]
    assert page.locator(".panel-words").is_visible()
    assert page.locator(".chart .line").count() == 2
    assert "right" in text_of(page, ".charted")


def test_the_cursor_leaves_its_bar_in_sight(player):
    steps = [render.Frame("#", facts={"n": 1 if n == 100 else 2}) for n in range(200)]
    page = player(render.animate(steps, theme="ink"))
    page.evaluate("(e => (e.value = 100, e.oninput()))(document.querySelector('[name=scrub]'))")
    reach(page, 100)
    chart = on_screen(page, ".chart")
    middle = round(chart.shape[1] * 100.5 / 200)
    above, within = chart[[8, -8], middle].mean(axis=1)
    assert above > 100 > within


def test_booleans_are_explained_as_the_legend_shows_them(player):
    page = player(render.animate([np.eye(2, dtype=bool)]))
    page.mouse.move(*middle_of(page, 0, 0, 2))
    assert explanation(page, 0, 0).endswith("\nTrue")


def test_brackets_typed_with_altgr_set_the_speed(player):
    page = player(render.day11(frames=3))
    send = """more => document.body.dispatchEvent(
      new KeyboardEvent("keydown", {key: "]", bubbles: true, ...more}))"""
    for more in ({"ctrlKey": True}, {"ctrlKey": True, "altKey": True}):
        page.evaluate(send, more)
    assert page.evaluate("document.querySelector('[name=speed]').value") == "2"


def test_a_chosen_cell_that_leaves_the_camera_says_so(player):
    steps = [render.Frame([[0] * 30] * 5, marks={"m": (2, column)}) for column in (1, 25)]
    page = player(render.animate(steps, camera="follow", window=(5, 5)))
    page.mouse.click(*middle_of(page, 2, 1, 5))
    page.mouse.move(0, 0)
    press(page, "End")
    assert text_of(page, ".explanation", "not in this picture").startswith("row 2, column 1\n")


def test_a_lone_surrogate_in_a_title(player):
    assert text_of(player(render.day11(frames=1, title="a\ud800b")), "h1")[::2] == "ab"


@pytest.mark.parametrize("axes", [False, True])
def test_with_y_up_and_labels_a_cell_is_named_truly(player, axes):
    options = {"y_up": True, "labels": {"#": "wall"}, "axes": axes, "scale": 100}
    animation = render.animate([render.Frame(["#.", "..", ".."], origin=(5, 0))], **options)
    page = player(animation)
    box = box_of(page, "canvas")
    page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + box["height"] * 0.8)
    assert explanation(page, 5, 0).endswith("\nwall")


def test_with_y_up_a_rule_is_explained_as_without(player):
    def said(y_up):
        board = np.random.default_rng(0).random((5, 5)) < 0.5
        page = player(
            render.life(board, start=1, frames=1, viewport=(0, 0, 5, 5), margin=0, y_up=y_up)
        )
        page.mouse.move(*middle_of(page, 3 if y_up else 1, 2, 5))
        return explanation(page, 1, 2).splitlines()

    down, up = said(False), said(True)
    assert (up[2:5], up[5:]) == (down[2:5][::-1], down[5:])
