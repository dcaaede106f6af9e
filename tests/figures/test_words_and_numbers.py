"""Titles, legends and charts; and every kind of figure in every output."""

from pathlib import Path

import numpy as np
import pytest

import render
from browser import canvas_pixels
from render.draw.decorations.ticks import ticks_within
from viewing import assert_same, pictures

LIT = (79, 216, 200)  # In the default theme.
WORDS = {"title": "A <b>title</b>", "legend": True}
FIELD = np.linspace(0, 1, 600).reshape(20, 30)


def over_a_field(**options):
    steps = [
        render.Frame(FIELD, marks={"seen": step / 3 > FIELD, "at": (step, 2)}, facts={"n": step})
        for step in range(4)
    ]
    return render.animate(steps, range=(0, 1), scale=9, **options)


FIGURES = {
    "words": lambda: render.day11(frames=4, scale=25, chart="flashes", **WORDS),
    "odd scale": lambda: render.day20(
        frames=3, scale=7, chart="lit", outline=(1, 1, 3, 3), **WORDS
    ),
    "fit": lambda: render.life("2o$2o2$5bo$4b3o$5bo!", frames=30, every=9, camera="fit", **WORDS),
    "follow": lambda: render.life("bo$2bo$3o!", frames=60, every=20, camera="follow", window="9x9"),
    "marks": lambda: over_a_field(marks={"seen": "outline"}, chart="n", **WORDS),
    "tint": lambda: over_a_field(marks={"seen": "tint"}),
    "batch": lambda: render.animate(
        [
            render.Frame(np.arange(600).reshape(2, 10, 30) // (9 * n), facts={"n": n})
            for n in (7, 8, 9)
        ],
        batch=True,
        legend=True,
        chart="n",
    ),
    "panels": lambda: render.panels(
        [render.day11(frames=2, scale=13), render.day20(frames=4, scale=5)], labels=["a", "b"]
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "pngs"])
@pytest.mark.parametrize("figure", FIGURES)
def test_every_format_has_the_same_pixels(tmp_path, figure, name):
    animation = FIGURES[figure]()
    assert_same(pictures(animation.save(tmp_path / name).path), animation)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:to meet the limit")
@pytest.mark.parametrize("figure", FIGURES)
def test_embeds_sheets_and_limits(tmp_path, figure):
    animation = FIGURES[figure]()
    animation.embed(tmp_path / "post")
    (dark,), (light,) = (
        pictures(tmp_path / f"post/post-{n}-poster.png") for n in ("dark", "light")
    )
    assert np.array_equal(dark, list(animation)[-1])
    assert light.mean() != dark.mean()
    assert animation.sheet(tmp_path / "s.png").pictures == min(6, len(animation))
    limit = animation.save(tmp_path / "a.gif").bytes * 4 // 5
    assert animation.save(tmp_path / "a.gif", max_size=limit).bytes <= limit


@pytest.mark.parametrize("figure", FIGURES)
def test_the_player_shows_all_but_the_text_as_pixels(visit, tmp_path, figure):
    animation = FIGURES[figure]()
    page = visit(animation.save(tmp_path / "a.html").path, reduced_motion="reduce")
    page.get_by_label("Zoom").select_option("1")
    page.keyboard.press("End")
    page.locator(f"main[data-picture='{len(animation) - 1}']").wait_for()
    last, shown = list(animation)[-1], []
    for canvas in page.locator("canvas").all():
        band = canvas_pixels(canvas)[..., :3]
        zoom = last.shape[1] // band.shape[1]
        shown.append(band.repeat(zoom, 0).repeat(zoom, 1))
    shown = np.concatenate(shown)
    assert any(np.array_equal(last[top:][: len(shown)], shown) for top in range(80))
    has_title = figure in ("words", "odd scale", "fit", "marks")
    assert page.locator("h1").text_content() == (WORDS["title"] if has_title else "")


@pytest.mark.parametrize(("camera", "corner"), [("fit", (0, 0)), ("follow", (15, 15))])
def test_the_player_explains_the_cell_under_a_camera(visit, tmp_path, camera, corner):
    window = "9x9" if camera == "follow" else None
    steps = [{(at, at)} for at in range(0, 31, 15)]
    path = render.animate(steps, camera=camera, window=window).save(tmp_path / "a.html").path
    page = visit(path, reduced_motion="reduce")
    if camera == "follow":
        page.keyboard.press("ArrowRight")
        page.locator("main[data-picture='1']").wait_for()
    canvas = page.locator("canvas")
    lit = (canvas_pixels(canvas)[..., :3] == LIT).all(axis=2)
    y, x = (np.argwhere(lit).mean(axis=0) + 0.5) * canvas.bounding_box()["width"] / lit.shape[1]
    canvas.hover(position={"x": x, "y": y})
    page.get_by_text("row {}, column {}".format(*corner)).wait_for()
    assert page.locator(".explanation").text_content().endswith("\nTrue")


def test_the_grid_and_the_caption_stay_as_they_were():
    figure = render.day11(frames=9, chart="total", **WORDS)
    top = render.day11(frames=9, title=WORDS["title"]).size[1] - 512
    for picture, bare in zip(figure, render.day11(frames=9), strict=True):
        assert np.array_equal(picture[top : top + 480], bare[:480])
        assert np.array_equal(picture[-32:], bare[480:])


@pytest.mark.parametrize("values", [[4, 1, 2, 0, 3], [0.4, 0.1, 0.2, 0, 0.3], [-4, -1, -2, 0, -3]])
def test_bars_arrive_one_by_one_and_in_proportion(values):
    steps = [render.Frame("." * 48, facts={"n": value}) for value in values]
    heights = []
    before = False
    for picture in render.animate(steps, chart="n", no_caption=True):
        bars = (picture == LIT).all(axis=2)
        heights.append((bars & ~before).sum(axis=0).max())
        before = bars
    assert np.array(heights) / heights[0] == pytest.approx([1, 0.25, 0.5, 0, 0.75], abs=0.02)


def test_a_legend_has_every_colour_and_no_font_stops_it():
    colours = {"#": (1, 2, 3), "章": (4, 5, 6), ".": (7, 8, 9)}
    (picture,) = render.animate(["#章."], colors=colours, legend=True, scale=4)
    assert set(colours.values()) <= set(map(tuple, picture[4:].reshape(-1, 3).tolist()))


def test_a_bar_runs_through_the_ramp():
    (picture,) = render.animate([FIELD], range=(0, 1), colors="black,white", legend=True, scale=20)
    bar = picture[400 + 12, 6:-6, 0].astype(int)
    assert (bar[0], bar[-1], len(set(bar)), np.diff(bar).min()) == (0, 255, 250, 0)


def test_the_ticks_of_a_bar_differ_however_far_from_zero():
    ticks = ticks_within(1_000_000, 1_000_025, lambda ticks: len(ticks) < 4)
    assert [text for _, text in ticks] == ["1000000", "1000010", "1000020"]


def test_a_full_palette_gives_way_to_true_colour(tmp_path):
    greys = [(n, n, n) for n in range(256)]
    animation = render.animate([np.arange(256)[None]], colors=greys, title="Greys", scale=1)
    (picture,) = pictures(animation.save(tmp_path / "a.png").path)
    assert picture[-1].tolist() == list(map(list, greys))


@pytest.mark.slow
def test_a_failed_check_still_names_the_cell(pytester):
    suite = (
        "import render\ndef test_a(golden): golden.check(render.day11({!r}, frames=0, title='T'))"
    )
    pytester.makepyfile(test_a=suite.format("00\n03"))
    pytester.runpytest_subprocess("--golden-update").assert_outcomes(passed=1)
    pytester.makepyfile(test_a=suite.format("00\n04") + "\n")
    failed = pytester.runpytest_subprocess()
    failed.stdout.fnmatch_lines(["*cell (1, 1): expected energy 3, got energy 4*"])


@pytest.mark.parametrize(
    ("line", "flashes"),
    [
        ("day20 --frames 9 --fps 9 --camera fit", True),
        ("day20 --frames 9 --fps 9 --outline 0,0,3,3 --background calm --scale 3", False),
        ("day20 --frames 9 --fps 9 --scale 3 in.txt in.txt", False),
        ("day20 --frames 9 --fps 9 --scale 1 in.txt in.txt", False),
        ("day11 --frames 30 --fps 50 --scale 30 --title T --legend --chart flashes", True),
    ],
)
def test_the_flash_check_agrees_with_lint(cli, line, flashes):
    Path("in.txt").write_text("#" + "." * 511 + "\n\n" + "#.\n" * 20)
    warned = "warning" in cli(f"{line} --no-caption -o a.gif").err
    assert (warned, cli("lint a.gif").status) == (flashes, int(flashes))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("day11 --chart lit", "'lit' is never a number; these are: step, steps, flashes, total"),
        ("day11 --camera fit", "fill their grid"),
        ("day11 --outline 20,20,1,1", "not in the picture"),
        ("life --window 9x9", "does nothing without --camera follow"),
        ("life --columns 2", "does nothing without several inputs"),
        ("life --batch", "needs an array"),
        ("life --title 章", "font"),
        ("solve day11 a b", "two inputs"),
    ],
)
def test_what_cannot_apply_is_refused_with_the_reason(cli, line, cause):
    assert cause in cli(line).refusal
