import re

import numpy as np
import pytest

import render
from browser import canvas_pixels
from outside import INPUTS, needs_inputs
from playing import LAPTOP, PHONE, box_of, middle_of, press, reach, seen
from puzzles import random_day20

HOSTILE = "</script><img src=x onerror=alert(1)> $data & <!--"


@pytest.mark.parametrize(("day", "zoom"), [("day11", 1), ("day20", 5)])
def test_it_draws_the_animations_pixels(player, day, zoom):
    animation = getattr(render, day)(frames=4, no_caption=True, scale=5 if zoom > 1 else 20)
    page = player(animation)
    for number, expected in enumerate(animation):
        reach(page, number)
        assert np.array_equal(
            canvas_pixels(page.locator("canvas"))[..., :3], expected[::zoom, ::zoom]
        )
        page.get_by_label("Step forward").click()


def test_controls_and_keys(player):
    page = player(render.day11(frames=19))
    for key, picture in [("End", 19), ("ArrowLeft", 18), ("Home", 0), ("ArrowRight", 1)]:
        page.keyboard.press(key)
        reach(page, picture)
    page.get_by_label("Picture").fill("5")
    reach(page, 5)
    assert page.locator(".facts").inner_text().split() == [
        "step",
        "5/19",
        "flashes",
        "11",
        "total",
        "106",
    ]
    page.get_by_label("Step back").click()
    reach(page, 4)
    chart = page.locator(".chart")
    chart.click(position={"x": chart.bounding_box()["width"] * 0.77, "y": 5})
    reach(page, 15)
    page.get_by_label("Zoom").select_option("2")
    assert page.locator("canvas").bounding_box()["width"] == 960


def test_it_keeps_time_at_any_speed_and_stops_after_its_plays(player):
    page = player(render.day20(frames=9, delay="1s", hold=0, loop=1))
    page.clock.install(time=0)
    page.clock.pause_at(1)
    page.get_by_label("Speed").select_option("2")
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(1700)
    reach(page, 3)
    page.clock.run_for(9000)
    reach(page, 9)
    assert page.get_by_role("button", name="Play").is_visible()


@pytest.mark.parametrize(
    ("motion", "before", "after"), [("reduce", "Play", "Pause"), ("no-preference", "Pause", "Play")]
)
def test_it_starts_paused_only_for_reduced_motion(player, motion, before, after):
    page = player(render.day20(frames=5), motion)
    assert page.locator("[name=play]").inner_text() == before
    assert not page.get_by_text("because it flashes").is_visible()
    page.keyboard.press(" ")
    assert page.locator("[name=play]").inner_text() == after


def test_it_fits_a_phone(player):
    page = player(render.day20(), viewport={"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert 200 < page.locator("canvas").bounding_box()["width"] <= 320


def test_a_caption_stays_text(player):
    assert player(render.day11(frames=1, caption=HOSTILE)).locator(".facts").inner_text() == HOSTILE


@needs_inputs
def test_a_real_day20_is_under_300_kb(tmp_path):
    assert render.day20(INPUTS / "real/day20_pwm.txt").save(tmp_path / "a.html").bytes < 300_000


def test_zoom_keeps_the_middle_in_view(player):
    page = player(render.day20())
    page.get_by_label("Zoom").select_option("8")
    canvas, stage = (page.locator(part).bounding_box() for part in ("canvas", ".stage"))
    for start, length in [("x", "width"), ("y", "height")]:
        assert canvas[start] + canvas[length] / 2 == pytest.approx(
            stage[start] + stage[length] / 2, abs=20
        )


def test_what_flashes_starts_paused_and_says_so(player):
    with pytest.warns(render.FlashWarning):
        page = player(render.day20(frames=9, fps=10), "no-preference")
    assert page.locator("[name=play]").inner_text() == "Play"
    assert page.get_by_text("starts paused because it flashes").is_visible()
    assert "may flash" in page.locator("[name=speed] :checked").inner_text()


SLOW_DECODER = """() => {
  const read = Response.prototype.arrayBuffer;
  Response.prototype.arrayBuffer = async function () {
    await new Promise(done => setTimeout(done, 150));
    return read.call(this);
  };
  const main = document.querySelector("main");
  window.painted = [];
  new MutationObserver(() => painted.push(Number(main.dataset.picture)))
    .observe(main, {attributeFilter: ["data-picture"]});
}"""


def test_a_slow_machine_drops_pictures_but_keeps_moving(player):
    page = player(render.day11(frames=99, delay="30ms", loop=1, hold=0, scale=4))
    page.evaluate(SLOW_DECODER)
    press(page, " ")
    reach(page, 99)
    page.get_by_role("button", name="Play").wait_for()
    painted = page.evaluate("painted")
    assert painted == sorted(painted)
    assert 2 < len(painted) < 50


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_fit_loses_no_lone_cell(player, viewport):
    cells = np.zeros((1100, 1100), bool)
    cells[20::37, 20::37] = True
    page = player(render.animate([cells], scale=1, plain=True), viewport=viewport)
    light = seen(page.locator("canvas"))[..., 0]
    for place in np.argwhere(cells) * len(light) // len(cells):
        assert light[tuple(slice(at - 3, at + 4) for at in place)].max() >= 5, place


@pytest.mark.parametrize(("height", "least"), [(620, 408), (420, 380)])
def test_fit_uses_a_low_window(player, height, least):
    animation = render.day20(random_day20(100), frames=50, every=49)
    page = player(animation, viewport={"width": 1366, "height": height})
    assert box_of(page, "canvas")["height"] >= least
    for part in ("canvas", ".controls"):
        assert box_of(page, part)["y"] + box_of(page, part)["height"] <= height


@pytest.mark.parametrize("scale", [2, 20, 100])
def test_plus_enlarges_and_minus_reduces(player, scale):
    page = player(render.day11(frames=1, scale=scale, no_caption=True))
    widths = {"+": [], "-": []}
    for key in "+++++-----":
        widths[key].append(box_of(page, "canvas")["width"])
        press(page, key)
    assert widths["+"] == sorted(widths["+"])
    assert widths["-"] == sorted(widths["-"], reverse=True)
    assert len({*widths["+"], *widths["-"]}) == 5


@pytest.mark.parametrize("as_panels", [False, True])
def test_zoom_goes_to_what_there_is_to_see(player, as_panels):
    square = {(row, column) for row in range(3) for column in range(3)}
    animation = render.animate([square, {(99, 99)}], scale=4, colors=["black", "red"])
    page = player(render.panels([animation]) if as_panels else animation)
    press(page, *"++++")
    assert (seen(page.locator(".stage")) == (255, 0, 0)).all(axis=2).sum() > 1000


@pytest.mark.parametrize(
    ("values", "bars"),
    [
        ([-1, -4, -2], [(0, 0.25), (0, 1), (0, 0.5)]),
        ([0.001, 0.004, 0], [(0.75, 1), (0, 1), None]),
        ([3, -1, float("nan")], [(0, 0.75), (0.75, 1), None]),
    ],
)
def test_the_chart_holds_zero_and_every_value(player, values, bars):
    steps = [render.Frame([[1]], facts={"x": value}) for value in values]
    chart = seen(player(render.animate(steps, colors=["white", "blue"])).locator(".chart"))
    for place, bar in enumerate(bars):
        column = chart[:, int((place + 0.3) / 3 * chart.shape[1])]
        rows = np.flatnonzero((column == (0, 0, 255)).all(axis=1)) / len(column)
        assert (rows[0], rows[-1]) == pytest.approx(bar, abs=0.07) if bar else not rows.size


def wcag_luminance(css):
    levels = np.array(re.findall(r"[\d.]+", css)[:3], float) / 255
    light = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return light @ (0.2126, 0.7152, 0.0722)


@pytest.mark.parametrize("colors", [{"#": "black", ".": "white"}, ["#777777", "#888888"], None])
def test_controls_can_be_read_in_any_colours(player, colors):
    page = player(render.animate(["#."], colors=colors))
    pairs = page.evaluate("""[...document.querySelectorAll("body, button, select")]
      .map(part => getComputedStyle(part)).map(style => [style.color, style.backgroundColor])""")
    for pair in pairs:
        darker, lighter = sorted(map(wcag_luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_long_words_move_no_control_and_widen_nothing(player, viewport):
    notes = ["", "W" * 150, "a\nb\nc", "some words " * 14]
    steps = [render.Frame([["v" * 400]], facts={"n" * 60: 1, "note": note}) for note in notes]
    page = player(render.animate(steps, caption="{note}", title="T" * 90), viewport=viewport)
    page.mouse.move(*middle_of(page, 0, 0, columns=1))
    controls = box_of(page, ".controls")
    for picture in range(len(notes)):
        reach(page, picture)
        page.locator(".explanation").wait_for()
        note = box_of(page, ".explanation")
        assert 0 <= note["x"] <= viewport["width"] - note["width"]
        assert box_of(page, ".controls") == controls
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        press(page, "ArrowRight")
