"""The snippets, as readers get them in real browsers.

Browsers and their tabs are slow to open, so all these tests are in one file and most share a tab.
"""

import io
import warnings

import numpy as np
import pytest
from PIL import Image

import browser
import render
from embedded import ALT, NAME, built_by_hugo, built_by_mkdocs, page_of, shown
from outside import library
from playing import seen

# For a reader with a fixed theme: github.com/github/markup, issue 1681.
AS_GITHUB = """theme => document.querySelectorAll("source").forEach(source => {
  source.dataset.scheme ??= source.media.match(/prefers-color-scheme: (\\w+)/)?.[1] ?? "";
  const always = "(prefers-color-scheme: light),(prefers-color-scheme: dark)";
  if (source.dataset.scheme) source.media = source.dataset.scheme === theme ? always : "not all";
})"""
FOLLOWS_THE_READER = '<meta name="color-scheme" content="light dark">{}'
BLACK_AND_WHITE = ["black", "white"]


@pytest.fixture(scope="module", params=browser.NAMES)
def tab(request, browsers, tmp_path_factory):
    with browser.visits(browsers, request.param, tmp_path_factory.mktemp("tab")) as open_page:
        yield open_page(viewport={"width": 1200, "height": 600})


@pytest.fixture
def go(tab):
    """Opens a file in the shared tab, whose reader likes light pages and motion."""

    def open_page(path):
        tab.goto(path.as_uri())
        return tab

    return open_page


def embed(folder, animation, **options):
    with warnings.catch_warnings(action="ignore", category=render.Note):  # Of having one look.
        animation.embed(folder, name="a", **options)
    return folder


@pytest.fixture(scope="module")
def figure(tmp_path_factory):
    return embed(tmp_path_factory.mktemp("figure"), render.day20(frames=3, scale=16), alt=ALT)


@pytest.fixture(scope="module")
def stripes(tmp_path_factory):
    """816 pixels wide, in black and white by turns."""
    animation = render.animate([np.tile([0, 1], (40, 408))], colors=BLACK_AND_WHITE, scale=1)
    return embed(tmp_path_factory.mktemp("stripes"), animation)


@pytest.fixture(scope="module")
def mkdocs(tmp_path_factory):
    return built_by_mkdocs(tmp_path_factory.mktemp("mkdocs"))


@pytest.fixture(scope="module")
def hugo(tmp_path_factory):
    return built_by_hugo(tmp_path_factory.mktemp("hugo"))


def label(page):
    return page.evaluate("document.querySelector('figure button').textContent")


def press(page):
    page.evaluate("document.querySelector('figure button').click()")


def pixels(page):
    """Of the first image."""
    shown(page)
    box = page.evaluate("document.images[0].getBoundingClientRect().toJSON()")
    clip = {"x": box["x"] + 4, "y": box["y"] + 4, "width": box["width"] - 8, "height": 4}
    return set(np.asarray(Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("L")).flat)


def is_crisp(page, column):
    page.evaluate(f"document.body.style.width = '{column}px'")
    return pixels(page) == {0, 255}


def widths(page):
    """Of the pictures themselves, without any padding or border."""
    return page.evaluate("[...document.images].map(image => image.width)")


def test_each_figure_pauses_alone(go, tmp_path):
    snippets = []
    for folder, name in [("100% fun, #1", None), ("images", "été")]:
        render.day20(frames=1, scale=8).embed(tmp_path / folder, name=name, base_url=folder)
        snippets.append((tmp_path / folder / "embed.html").read_text("utf-8"))
    (post := tmp_path / "post.html").write_text("<!doctype html>" + "".join(snippets), "utf-8")
    page = go(post)
    first, second = playing = shown(page)
    assert (first.split(".")[0], second.split(".")[0]) == ("100-fun-1-light", "été-light")
    page.get_by_role("button", name="Pause animation").first.click()
    assert shown(page) == ["100-fun-1-light-poster.png", second]
    press(page)
    assert shown(page) == playing


def test_a_reader_who_likes_dark_and_still_pages(visit, figure):
    around = FOLLOWS_THE_READER + (figure / "embed.md").read_text("utf-8")
    page = visit(page_of(figure, around=around), color_scheme="dark", reduced_motion="reduce")
    assert (shown(page), label(page)) == (["a-dark-poster.png"] * 2, "Play animation")
    press(page)
    assert shown(page)[0] == "a-dark.webp"
    page.evaluate("document.body.className = 'light'")
    assert shown(page)[0] == "a-light.webp"
    page.evaluate(AS_GITHUB, "light")
    assert shown(page)[1] == "a-dark-poster.png"


def test_on_github_a_fixed_theme_gets_the_animation(go, figure):
    page = go(page_of(figure, "embed.md"))
    for theme in ("dark", "light"):
        page.evaluate(AS_GITHUB, theme)
        assert shown(page) == [f"a-{theme}.webp"]


def test_markdowns_poster_is_in_the_chosen_theme(tmp_path):
    render.day11(frames=1, theme="paper").embed(tmp_path, name="a")
    assert 'reduce)" srcset="a-light-poster.png"' in (tmp_path / "embed.md").read_text("utf-8")


def test_it_survives_commonmark_and_a_table(go, figure):
    texts = [(figure / name).read_text("utf-8") for name in ("embed.html", "embed.md")]
    assert not any(tag in text for text in texts for tag in ("{{", "}}", "{%", "{#"))
    cells = (f"<td>{library('markdown_it').MarkdownIt().render(text)}" for text in texts)
    page = go(page_of(figure, around=f"<table>{''.join(cells)}</table>"))
    assert shown(page) == ["a-light.webp"] * 2
    assert page.evaluate("[...document.images].map(image => image.alt)") == [ALT] * 2
    assert widths(page) == [400] * 2


@pytest.mark.parametrize("generator", ["mkdocs", "hugo"])
def test_it_survives_a_site_generator(go, request, generator):
    page = go(request.getfixturevalue(generator))
    assert shown(page) == [f"{NAME}-light.webp"] * 4
    assert page.evaluate("[...document.images].map(image => image.alt)") == [ALT] * 4
    assert widths(page) == [480] * 4
    assert page.locator("figure button").count() == 2
    assert page.locator("em").all_text_contents() == ["After"]
    press(page)
    assert shown(page)[1] == f"{NAME}-light-poster.png"
    if generator == "mkdocs":
        for look in ("dark", "light"):
            page.evaluate(f"document.querySelector('[data-bs-theme-value={look}]').click()")
            assert shown(page)[1] == f"{NAME}-{look}-poster.png"


def test_crisp_when_enlarged_and_smooth_when_reduced(go, stripes):
    framed = "<style>img { box-sizing: border-box; padding: 4px; border: 1px solid }</style>{}"
    page = go(page_of(stripes, around=framed))
    for column, expected in {900: True, 640: False, 358: False}.items():
        assert (is_crisp(page, column), widths(page)) == (expected, [min(column, 816)])
    page.add_style_tag(content="img { width: 100% }")
    assert (is_crisp(page, 1100), widths(page)) == (True, [1100])
    assert page.locator("button").count() == 0  # One picture has nothing to pause.


def test_scaling_on_a_dense_screen(visit, stripes, tmp_path):
    page = visit(page_of(stripes), device_scale_factor=3, viewport={"width": 916, "height": 99})
    assert [is_crisp(page, column) for column in (900, 640, 358)] == [True, True, False]
    # Without a script, only some browsers can tell that a picture is not reduced.
    page.goto(page_of(stripes, "embed.md").as_uri())
    can_tell = page.evaluate("CSS.supports('color', 'if(style(1px > 0px): red)')")
    assert [is_crisp(page, 900), is_crisp(page, 358), widths(page)] == [can_tell, False, [358]]
    narrow = render.animate([np.tile([0, 1], (20, 50))], colors=BLACK_AND_WHITE, scale=1)
    page.goto(page_of(embed(tmp_path, narrow), "embed.md").as_uri())
    assert is_crisp(page, 358)


SWITCHES = [  # The element, its attribute, and the values for dark and for light.
    ("html", "data-theme", "dark", "light"),
    ("html", "data-color-mode", "dark", "light"),
    ("html", "class", "js dark", "js light"),
    ("html", "style", "color-scheme: dark", "color-scheme: only light"),
    ("body", "class", "dark-mode", "theme-light"),
    ("body", "data-md-color-scheme", "slate", "default"),
    ("body", "style", "background: oklch(20% 0.1 250)", "background: #fafafa"),
    ("meta[name]", "content", "dark", "light"),
]
SET = "([selector, name, value]) => document.querySelector(selector).setAttribute(name, value)"


def test_it_follows_a_sites_own_switch(go, figure):
    around = '<meta name="color-scheme" content="light dark"><main class="darkroom">{}</main>'
    page = go(page_of(figure, around=around))
    press(page)
    for selector, name, dark, light in SWITCHES:
        for value, look in [(dark, "dark"), (light, "light")]:
            page.evaluate(SET, [selector, name, value])
            assert shown(page) == [f"a-{look}-poster.png"], (selector, name, value)
        page.evaluate(SET, [selector, name, ""])
    page.evaluate(SET, ["html", "data-theme", "dark"])
    page.evaluate(SET, ["main", "style", "color-scheme: light"])  # The nearest wins.
    assert (shown(page), label(page)) == (["a-light-poster.png"], "Play animation")


def test_it_follows_a_reader_who_changes_their_settings(visit_chromium, figure):
    page = visit_chromium(page_of(figure, around=FOLLOWS_THE_READER))

    def after(change):
        if change == "click":
            press(page)
        else:
            page.emulate_media(reduced_motion=change)
        return *shown(page), label(page)

    playing, paused = ("a-light.webp", "Pause animation"), ("a-light-poster.png", "Play animation")
    assert [after("reduce"), after("no-preference")] == [paused, playing]
    assert [after("click"), after("reduce"), after("no-preference")] == [paused] * 3
    assert [after("click"), after("reduce"), after("click")] == [playing, paused, playing]
    page.emulate_media(color_scheme="dark")
    assert shown(page) == ["a-dark.webp"]


def test_an_animation_that_ends_waits_to_be_seen_and_can_play_again(go, tmp_path):
    animation = render.animate(["0", "1"], colors={"0": "red", "1": "blue"}, fps=5, hold=0, loop=2)
    page = go(page_of(embed(tmp_path, animation), around="<p style='height: 200vh'></p>{}"))
    assert page.locator("figure").get_attribute("data-seconds") == "0.8"
    page.get_by_role("button", name="Play animation").wait_for()
    page.evaluate("document.images[0].scrollIntoView()")
    page.get_by_role("button", name="Play again").wait_for()
    assert shown(page) == ["a-poster.png"]
    page.evaluate("window.setTimeout = () => 0")  # It never ends again.
    press(page)
    assert label(page) == "Pause animation"
    assert "poster" not in shown(page)[0]


def test_playing_again_starts_from_the_first_picture(go, tmp_path):
    steps = [render.Frame([[0]], duration="600s"), render.Frame([[1]])]
    page = go(page_of(embed(tmp_path, render.animate(steps, colors=BLACK_AND_WHITE, loop=1))))
    address = "document.images[0].currentSrc"
    first = page.evaluate(address)
    for level in (255, 0):
        press(page)
        assert pixels(page) == {level}
    assert page.evaluate(address) != first  # A browser would resume the one that it has.


def test_the_button_suits_a_finger_and_a_phones_column(go, figure):
    reset = "button { padding: 0; border: 0; font-size: 10px } body { width: 304px }"
    page = go(page_of(figure, around=f"<style>{reset}</style>{{}}"))
    box = page.get_by_role("button").bounding_box()
    assert min(box["width"], box["height"]) >= 44  # WCAG 2.5.5.
    assert page.evaluate("document.body.scrollWidth") == 304


def test_the_script_stays_out_of_a_sites_search(mkdocs):
    index = (mkdocs.parents[1] / "search/search_index.json").read_text("utf-8")
    assert "Before." in index
    assert "matchMedia" not in index


def test_markdown_follows_the_switch_of_mkdocs_where_the_browser_can(visit_chromium, mkdocs):
    page = visit_chromium(mkdocs)
    if not page.evaluate("CSS.supports('content', 'light-dark(url(a), url(b))')"):
        pytest.skip("this Chromium's light-dark() takes no images")
    for look, is_dark in [("dark", True), ("light", False)]:
        page.evaluate(f"document.querySelector('[data-bs-theme-value={look}]').click()")
        for image in page.locator("div > picture > img").all():
            page.wait_for_function(
                f"e => getComputedStyle(e).content.includes('{look}')", arg=image.element_handle()
            )
        page.wait_for_load_state("networkidle")
        assert (np.median(seen(page.locator("img").first)) < 128) == is_dark


def test_a_page_with_no_background_is_white_until_its_switch_says_dark(visit, figure):
    page = visit(page_of(figure), color_scheme="dark")
    assert shown(page) == ["a-light.webp"]
    page.evaluate(SET, ["html", "class", "dark"])
    assert shown(page) == ["a-dark.webp"]
