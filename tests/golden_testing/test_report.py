"""The report, as a reviewer meets it in a browser."""

import json
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from browser import NAMES, canvas_pixels, revisits
from playing import seen
from render.golden import show
from render.golden.album import Album, ranks
from render.golden.clusters import clusters
from render.golden.difference import compare
from render.golden.store import write_golden
from render.golden.subjects import as_clip
from render.golden.tolerance import read_tolerance

MARK = (255, 0, 200)
DESKTOP, PHONE = {"width": 1100, "height": 900}, {"width": 360, "height": 700}


def sides(changes, count=4, size=(300, 400)):
    """Grey frames that all differ, and a copy with a white pixel at each (frame, row, column)."""
    expected = np.full((count, *size), 60, np.uint8)
    expected[:, -1, :2] = np.transpose(np.divmod(np.arange(count), 200))
    actual = expected.copy()
    for place in changes:
        actual[place] = 255
    return expected, actual


def items_of(expected, actual, title="a test", golden="", advice="", **tolerance):
    difference = compare(as_clip(expected), as_clip(actual), read_tolerance(**tolerance))
    return list(show.report_items(difference, title, golden, advice))


@pytest.fixture(params=NAMES)
def report(request, browsers, tmp_path):
    def open_report(*parts, viewport=DESKTOP):
        show.save_report(json.loads(json.dumps(list(chain(*parts)))), tmp_path / "report.html")
        return visit(tmp_path / "report.html", viewport=viewport)

    with revisits(browsers, request.param) as visit:
        yield open_report


def wait_at(page, picture, section=1):
    page.wait_for_selector(f"#animation-{section}[data-picture='{picture}']")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def is_in_view(page, locator):
    (x, y), stage = middle(locator), page.locator(".stage").bounding_box()
    return 0 <= x - stage["x"] <= stage["width"] and 0 <= y - stage["y"] <= stage["height"]


def test_three_changes_in_thousands_of_frames_are_seen_and_reached(report):
    page = report(items_of(*sides([(at, 1, 1) for at in (7, 2000, 3990)], 4000, (5, 5))))
    for key, picture in [("n", 2000), ("n", 3990), ("n", 7), ("p", 3990), ("Home", 0)]:
        page.keyboard.press(key)
        wait_at(page, picture)
    chart = page.locator(".chart")
    lit = np.flatnonzero((seen(chart)[10] == (0xC2, 0x18, 0x5B)).all(axis=1))
    assert np.count_nonzero(abs(lit - chart.bounding_box()["width"] / 2) < 5) >= 3
    chart.click(position={"x": chart.bounding_box()["width"] / 2 + 4, "y": 5})
    wait_at(page, 2000)
    assert page.locator("output").inner_text() == "2 of 3"
    for name, picture in [("Previous difference", 7), ("Next difference", 2000)]:
        page.get_by_role("button", name=name).click()
        wait_at(page, picture)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_each_cluster_is_marked_and_zoom_goes_to_it(report, viewport):
    changes = [(2, 100, 120), (2, 100, 1500)]
    page = report(items_of(*sides(changes, size=(1200, 1600))), viewport=viewport)
    marks, picture = page.locator(".mark").all(), page.locator(".actual").bounding_box()
    for mark, (_, row, column) in zip(marks, changes, strict=True):
        scale = picture["width"] / 1600
        place = picture["x"] + column * scale, picture["y"] + row * scale
        assert middle(mark) == pytest.approx(place, abs=1.5)
        assert (seen(mark) == MARK).all(axis=2).sum() > 50
    for _ in range(4):
        page.keyboard.press("+")
        assert is_in_view(page, marks[0])
    assert middle(marks[0]) == pytest.approx(middle(page.locator(".stage")), abs=10)
    page.keyboard.press("m")
    assert [is_in_view(page, mark) for mark in marks] == [False, True]
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


@pytest.mark.parametrize("change", [1, (1, 0, 0), (1, 299, 399)])
def test_a_mark_at_the_edge_is_not_cut_off(report, change):
    page = report(items_of(*sides([change])))
    assert (seen(page.locator(".screen")) == MARK).all(axis=2).sum() >= 40


def test_shift_and_arrows_pan_and_zoom_then_stays_there(report):
    page = report(items_of(*sides([(2, 5, 5)])))
    page.get_by_label("Zoom").select_option("8")
    stage = page.locator(".stage")
    for key in ["ArrowRight"] * 8 + ["ArrowDown"] * 8:
        page.keyboard.press(f"Shift+{key}")
    assert min(stage.evaluate("stage => [stage.scrollLeft, stage.scrollTop]")) > 500
    wait_at(page, 2)
    page.keyboard.press("-")
    assert not is_in_view(page, page.locator(".mark"))
    page.keyboard.press("n")
    page.wait_for_function("document.querySelector('.stage').scrollLeft === 0")


@pytest.mark.parametrize("zoom", ["fit", "8"])
def test_a_line_divides_the_sides_and_follows_the_mouse(report, zoom):
    page = report(items_of(*sides([1])))
    page.get_by_label("Zoom").select_option(zoom)
    stage = page.locator(".stage")
    x, y = middle(stage)
    page.mouse.click(x - 100, y)
    line = middle(page.locator(".divider"))[0]
    assert line == pytest.approx(x - 100, abs=6)
    at = int(line - stage.bounding_box()["x"])
    row = seen(stage)[50, at - 5 : at + 6, 0]
    assert (row[0], row[-1]) == (60, 255)
    assert row.min() < 40


def test_several_have_a_count_an_index_and_keys_that_follow_the_reader(report):
    expected, actual = sides([(1, 5, 5), (3, 5, 5)])
    page = report(
        items_of(expected, actual, "<b>one</b>", "golden/<i>.png", "Run <render review>."),
        items_of(expected, actual, "two"),
        show.lone_items(as_clip(actual), "three", "added"),
        show.lone_items(as_clip(expected), "four", "removed"),
    )
    assert page.locator("h1").inner_text() == "4 animations: 2 changed, 1 added, 1 removed"
    assert page.locator("nav a").all_inner_texts() == ["<b>one</b>", "two", "three", "four"]
    assert page.locator("dd:visible").all_inner_texts() == [
        "golden/<i>.png",
        "Run <render review>.",
    ]
    page.locator("#animation-2").evaluate("section => section.scrollIntoView()")
    page.wait_for_selector("#animation-2.current")
    page.keyboard.press("n")
    wait_at(page, 3, section=2)
    wait_at(page, 1, section=1)
    for key in ("j", "n", "m", "ArrowRight"):
        page.keyboard.press(key)
    wait_at(page, 1, section=3)
    added = page.locator("#animation-3")
    assert np.array_equal(canvas_pixels(added.locator(".actual"))[..., 0], actual[1])
    assert not added.get_by_label("Wipe").is_visible()
    page.get_by_role("link", name="four").click()
    page.keyboard.press("End")
    wait_at(page, 3, section=4)


def test_tolerances_and_ignored_regions_are_named(report):
    changes = [(1, 50, 50), (1, 50, 51), (2, 50, 50)]
    page = report(items_of(*sides(changes), max_pixels=1, ignore=[(0, 100, 30, 200)]))
    assert page.locator(".tolerances").inner_text() == "max_pixels=1, ignore=(0, 100, 30, 200)"
    page.get_by_label("Zoom").select_option("1")
    picture, region = (page.locator(part).bounding_box() for part in (".actual", ".ignored"))
    wanted = {"x": picture["x"] + 100, "y": picture["y"], "width": 200, "height": 30}
    assert region == pytest.approx(wanted, abs=0.5)
    page.keyboard.press("ArrowRight")
    page.locator(".facts", has_text="frame 2: 1 px changed, within the tolerance").wait_for()


def test_an_address_from_the_index_opens_at_its_animation(report):
    page = report(*[items_of(*sides([(1, 5, 5)]))] * 4)
    address = page.locator("nav a").nth(2).evaluate("link => link.href")
    page.goto("about:blank")
    page.goto(address)
    section = page.wait_for_selector("#animation-3.current[data-picture]")
    assert section.bounding_box()["y"] == pytest.approx(0, abs=2)


def test_a_pass_that_needs_its_tolerance_says_so(cli, visit, tmp_path):
    for name, side in zip("ab", sides([np.s_[2, 10:21, 10:21]]), strict=True):
        write_golden(as_clip(side), tmp_path / f"{name}.png")
    assert cli("diff a.png b.png --max-pixels 200 --html r.html")[:2] == (0, "the same\n")
    page = visit(tmp_path / "r.html")
    wait_at(page, 2)
    for words in ("passes only thanks to", "--max-pixels 200", "121 px changed"):
        assert words in page.locator("main").inner_text()
    assert cli("diff a.png a.png --max-pixels 200 --html r.html").status == 0
    assert visit(tmp_path / "r.html").locator("main").inner_text() == "No differences."


def test_past_the_size_limit_the_frames_around_a_failure_stay(report, monkeypatch):
    monkeypatch.setattr(show, "_ROOM_FOR_EQUAL", 20_000)
    expected = np.random.default_rng(0).integers(0, 255, (200, 30, 30), np.uint8)
    actual = expected.copy()
    actual[150] = 255
    _, *frames = items = items_of(expected, actual)
    kept = [number for number, frame in enumerate(frames) if "actual" in frame]
    assert kept == list(range(kept[0], kept[-1] + 1))
    assert 5 < kept[-1] - 150 <= 150 - kept[0] < 12
    page = report(items)
    page.keyboard.press("Home")
    page.get_by_text("This picture is left out").wait_for()


def test_items_of_an_earlier_version_still_show(report):
    picture = items_of(*sides([0], 1))[1]["actual"]
    heading = {"title": "old", "summary": "pixels: 1 picture", "width": 400, "height": 300}
    frame = {"caption": "frame 0: 9 px changed", "differs": True, "milliseconds": 200}
    page = report([heading, frame | dict.fromkeys(("actual", "expected", "marks"), picture), frame])
    for key in "m+n":
        page.keyboard.press(key)
    wait_at(page, 1)
    assert "undefined" not in page.locator("main").inner_text()


def test_the_picture_marks_nothing_between_two_changes(tmp_path):
    expected, actual = map(as_clip, sides([(1, 150, 20), (1, 150, 380)]))
    show.save_picture(compare(expected, actual, read_tolerance()), tmp_path / "d.png")
    marked = (np.asarray(Image.open(tmp_path / "d.png").convert("RGB")) == MARK).all(axis=2)
    assert np.count_nonzero(np.diff(np.flatnonzero(marked.any(axis=0))) > 300) == 1


@given(st.sets(st.tuples(st.integers(0, 99), st.integers(0, 158)), max_size=30))
def test_clusters_cover_every_change_tightly(points):
    changed = np.zeros((100, 159), bool)
    for point in points:
        changed[point] = True
    covered = np.zeros_like(changed)
    for box in clusters(changed):
        inside = changed[box.slices]
        assert all(edge.any() for edge in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))
        assert max(inside.shape) <= 10 * inside.sum()
        covered[box.slices] = True
    assert covered[changed].all()


def test_a_change_inside_a_ring_of_changes_has_its_own_mark():
    changed = np.pad(np.zeros((98, 98), bool), 1, constant_values=True)
    changed[50, 40] = True
    assert list(clusters(changed)) == [(0, 0, 100, 100), (50, 40, 1, 1)]


def test_ranks_favour_the_start_of_each_run_and_its_neighbours():
    assert ranks([mark == "x" for mark in "...xxx....x."]) == [3, 2, 1, 1, 2, 3, 1, 2, 2, 1, 1, 1]
    assert ranks([False] * 3) == [0, 1, 2]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 60)), min_size=1), st.integers(0, 200))
def test_an_album_keeps_what_sorting_would(offers, room):
    album, entries = Album(room), [{"": "x" * length} for _, length in offers]
    for number, (rank, _) in enumerate(offers):
        album.offer(number, rank, entries[number].copy)
    best = sorted(range(len(offers)), key=lambda number: offers[number][0])
    fitting = np.cumsum([len(json.dumps(entries[number])) for number in best]) <= room
    assert set(album.entries) == set(best[: max(1, fitting.sum())])


def test_a_finger_drags_the_line_and_has_room_on_the_sliders(visit_chromium, tmp_path):
    show.save_report(items_of(*sides([(1, 5, 5)])), tmp_path / "report.html")
    page = visit_chromium(tmp_path / "report.html", viewport=PHONE, has_touch=True, is_mobile=True)
    (x, y), session = middle(page.locator(".divider")), page.context.new_cdp_session(page)
    for kind, points in [("Start", [x + 9]), ("Move", [x - 40]), ("Move", [x - 90]), ("End", [])]:
        touches = [{"x": across, "y": y} for across in points]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    assert middle(page.locator(".divider"))[0] == pytest.approx(x - 90, abs=5)
    assert all(each.bounding_box()["height"] >= 44 for each in page.locator("[type=range]").all())
