import re

import numpy as np
import pytest

import render
from browser import from_data_url, until
from outside import INPUTS, needs_inputs
from playing import (
    LAPTOP,
    PHONE,
    box_of,
    choose,
    click,
    middle_of,
    on_screen,
    press,
    reach,
    text_of,
)
from puzzles import random_day20

HOSTILE = "</script><img src=x onerror=alert(1)> $data & <!--"


def overflows(page):
    return page.evaluate("(root => root.scrollWidth > root.clientWidth)(document.documentElement)")


@pytest.mark.parametrize(("day", "zoom"), [("day11", 1), ("day20", 5)])
def test_it_draws_the_animations_pixels(player, day, zoom):
    animation = getattr(render, day)(frames=3, no_caption=True, scale=5 if zoom > 1 else 20)
    page = player(animation)
    choose(page, "zoom", "1")
    for number, expected in enumerate(animation):
        reach(page, number)
        drawn = from_data_url(page.evaluate("document.querySelector('canvas').toDataURL()"))
        assert np.array_equal(drawn[..., :3], expected[::zoom, ::zoom])
        press(page, "ArrowRight")


def test_controls_and_keys(player):
    page = player(render.day11(frames=19))
    for key, picture in [("End", 19), ("ArrowLeft", 18), ("Home", 0), ("ArrowRight", 1)]:
        press(page, key)
        reach(page, picture)
    choose(page, "scrub", "5")
    reach(page, 5)
    assert " ".join(text_of(page, ".facts").split()) == "step 5/19 flashes 11 total 106"
    click(page, "[aria-label='Step back']")
    reach(page, 4)
    chart = box_of(page, ".chart")
    page.mouse.click(chart["x"] + chart["width"] * 0.77, chart["y"] + 5)
    reach(page, 15)
    choose(page, "zoom", "2")
    assert box_of(page, "canvas")["width"] == 960


def test_it_keeps_time_at_any_speed_and_stops_after_its_plays(visit, tmp_path):
    path = render.day20(frames=9, delay="1s", hold=0, loop=1).save(tmp_path / "a.html").path
    page = visit(path, reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    press(page, "]", " ")
    page.clock.run_for(1700)
    page.wait_for_selector("main[data-picture='3']")
    page.clock.run_for(9000)
    page.get_by_role("button", name="Play").wait_for()
    assert page.locator("main").get_attribute("data-picture") == "9"


@pytest.mark.parametrize(
    ("motion", "before", "after"), [("reduce", "Play", "Pause"), ("no-preference", "Pause", "Play")]
)
def test_it_starts_paused_only_for_reduced_motion(player, motion, before, after):
    page = player(render.day20(frames=5), motion)
    assert text_of(page, "[name=play]") == before
    assert not box_of(page, ".flashing")["height"]
    press(page, " ")
    assert text_of(page, "[name=play]") == after


def test_it_fits_a_phone(player):
    page = player(render.day20(), viewport={"width": 320, "height": 640})
    assert not overflows(page)
    assert 250 < box_of(page, "canvas")["width"] <= box_of(page, ".stage")["width"]


def test_a_caption_stays_text(player):
    assert text_of(player(render.day11(frames=1, caption=HOSTILE)), ".facts") == HOSTILE


@needs_inputs
@pytest.mark.parametrize(("color_by", "most"), [("value", 300_000), (None, 400_000)])
def test_a_real_day20_is_small(tmp_path, color_by, most):
    animation = render.day20(INPUTS / "real/day20_pwm.txt", color_by=color_by)
    assert animation.save(tmp_path / "a.html").bytes < most


def test_zoom_keeps_the_middle_in_view(player):
    page = player(render.day20())
    choose(page, "zoom", "8")
    canvas, stage = box_of(page, "canvas"), box_of(page, ".stage")
    for start, length in [("x", "width"), ("y", "height")]:
        assert canvas[start] + canvas[length] / 2 == pytest.approx(
            stage[start] + stage[length] / 2, abs=20
        )


def test_what_flashes_starts_paused_and_says_so(player):
    with pytest.warns(render.FlashWarning):
        page = player(render.day20(frames=9, fps=10), "no-preference")
    assert text_of(page, "[name=play]") == "Play"
    assert "starts paused because it flashes" in text_of(page, ".flashing")
    assert "may flash" in text_of(page, "[name=speed] :checked")


# Unpacking ends only when the player has asked for ten more pictures, or for the last.
SLOW_DECODER = """() => {
  const read = Response.prototype.arrayBuffer;
  const [main, scrub] = ["main", "[name=scrub]"].map(name => document.querySelector(name));
  Response.prototype.arrayBuffer = async function () {
    const later = Math.min(scrub.valueAsNumber + 10, scrub.max);
    while (scrub.valueAsNumber < later) await new Promise(done => setTimeout(done, 5));
    return read.call(this);
  };
  // If the test's own machine stalls, the clock does too.
  const real = performance.now.bind(performance);
  let [last, now] = [real(), real()];
  performance.now = () => {
    now += Math.min(40, real() - last);
    last = real();
    return now;
  };
  window.painted = [];
  new MutationObserver(() => painted.push(Number(main.dataset.picture)))
    .observe(main, {attributeFilter: ["data-picture"]});
}"""


def test_a_slow_machine_drops_pictures_but_keeps_moving(player):
    page = player(render.day11(frames=60, delay="30ms", loop=1, hold=0, scale=4))
    page.evaluate(SLOW_DECODER)
    press(page, " ")
    reach(page, 60)
    until(page, "() => document.querySelector('[name=play]').textContent === 'Play'")
    painted = page.evaluate("painted")
    assert painted == sorted(painted)
    assert len(painted) < 10
    assert any(0 < picture < 60 for picture in painted)


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_fit_loses_no_lone_cell(player, viewport):
    cells = np.zeros((1100, 1100), bool)
    cells[20::37, 20::37] = True
    page = player(render.animate([cells], scale=1, plain=True), viewport=viewport)
    light = on_screen(page, "canvas")[..., 0]
    for place in np.argwhere(cells) * len(light) // len(cells):
        assert light[tuple(slice(at - 3, at + 4) for at in place)].max() >= 5, place


def test_fit_uses_a_low_window(player):
    page = player(render.day20(random_day20(100), frames=50, every=49), viewport=LAPTOP)
    assert box_of(page, "canvas")["height"] >= 580
    assert max(box_of(page, part)["bottom"] for part in ("canvas", ".controls")) <= 620


def test_fit_keeps_cells_even_and_sharp_at_no_whole_scale(player):
    stripes = np.indices((240, 240))[1] % 2 == 0
    page = player(render.animate([stripes], scale=1, plain=True), viewport=LAPTOP)
    row = on_screen(page, "canvas")[50, :, 0] / 255
    size = len(row) / 240
    assert 2.3 < size < 2.7
    # From the middle of one dark stripe to that of the next.
    lit = [row[round((at - 0.5) * size) : round((at + 1.5) * size)] for at in range(2, 238, 2)]
    assert [stripe.sum() for stripe in lit] == pytest.approx([size] * len(lit), abs=0.3)
    assert min(stripe.max() for stripe in lit) > 0.95


@pytest.mark.parametrize("scale", [20, 100])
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
    assert (on_screen(page, ".stage") == (255, 0, 0)).all(axis=2).sum() > 1000


@pytest.mark.parametrize(
    ("values", "bars"),
    [
        ([-1, -4, -2], [(0, 0.25), (0, 1), (0, 0.5)]),
        ([0.001, 0.004, 0], [(0.75, 1), (0, 1), None]),
        ([3, -1, 0], [(0, 0.75), (0.75, 1), None]),
    ],
)
def test_the_chart_holds_zero_and_every_value(player, values, bars):
    steps = [render.Frame([[1]], facts={"x": value}) for value in values]
    chart = on_screen(player(render.animate(steps, colors=["white", "blue"])), ".chart")
    for place, bar in enumerate(bars):
        column = chart[:, int((place + 0.3) / 3 * chart.shape[1])]
        rows = np.flatnonzero((column == (0, 0, 255)).all(axis=1)) / len(column)
        assert (rows[0], rows[-1]) == pytest.approx(bar, abs=0.07) if bar else not rows.size


def wcag_luminance(css):
    levels = np.array(re.findall(r"[\d.]+", css)[:3], float) / 255
    light = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return light @ (0.2126, 0.7152, 0.0722)


@pytest.mark.parametrize("colors", [{"#": "black", ".": "white"}, ["#777777", "#888888"]])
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
        text_of(page, ".explanation", "vvv")
        note = box_of(page, ".explanation")
        assert 0 <= note["x"] <= viewport["width"] - note["width"]
        assert box_of(page, ".controls") == controls
        assert not overflows(page)
        press(page, "ArrowRight")
