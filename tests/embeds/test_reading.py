"""The snippets, as readers get them in real browsers."""

import io
import warnings

import numpy as np
import pytest
from PIL import Image

import render
from embedded import ALT, page_of, settle, shown
from outside import library

# For a reader with a fixed theme: github.com/github/markup, issue 1681.
AS_GITHUB = """theme => document.querySelectorAll("source").forEach(source => {
  const scheme = source.media.match(/prefers-color-scheme: (\\w+)/)?.[1];
  const always = "(prefers-color-scheme: light),(prefers-color-scheme: dark)";
  if (scheme) source.media = scheme === theme ? always : "not all";
})"""


def embed(folder, animation, **options):
    with warnings.catch_warnings(action="ignore", category=render.Note):  # Of having one look.
        animation.embed(folder, **options)
    return folder


@pytest.fixture(scope="module")
def figure(tmp_path_factory):
    return embed(tmp_path_factory.mktemp("figure"), render.day20(frames=3), name="a", alt=ALT)


@pytest.fixture(scope="module")
def stripes(tmp_path_factory):
    """816 pixels wide, in black and white by turns."""
    cells = np.tile([0, 1], (40, 408))
    animation = render.animate([cells], colors=["black", "white"], scale=1)
    return embed(tmp_path_factory.mktemp("stripes"), animation)


def label(page):
    return page.get_by_role("button").text_content()


def wait_for_label(page, text):
    page.get_by_role("button", name=text).wait_for()


def pixels(page):
    settle(page)
    return np.asarray(Image.open(io.BytesIO(page.locator("img").screenshot())).convert("L"))


def is_crisp(page):
    row = pixels(page)[4, 4:-4]
    return set(row.tolist()) <= {0, 255}


@pytest.mark.parametrize("scheme", ["dark", "light"])
@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_it_follows_the_reader_and_pauses_alone(visit, tmp_path, scheme, motion):
    snippets = []
    for name in ("100% fun, #1", "été"):
        render.day20(frames=3).embed(tmp_path / name, base_url=name)
        snippets.append((tmp_path / name / "embed.html").read_text("utf-8"))
    (post := tmp_path / "post.html").write_text("<!doctype html>" + "".join(snippets), "utf-8")
    page = visit(post, color_scheme=scheme, reduced_motion=motion)
    states = [f"100-fun-1-{scheme}.webp", f"100-fun-1-{scheme}-poster.png"]
    start, toggled = states[:: -1 if motion == "reduce" else 1]
    assert shown(page) == start
    page.get_by_role("button").first.click()
    assert (shown(page, 0), shown(page, 1)) == (toggled, start.replace("100-fun-1", "été"))
    page.get_by_role("button").first.click()
    assert shown(page) == start


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_on_github_only_reduced_motion_gets_the_poster(visit, figure, motion):
    for theme in ("dark", "light", None):
        page = visit(page_of(figure, "embed.md"), color_scheme="dark", reduced_motion=motion)
        if theme:
            page.evaluate(AS_GITHUB, theme)
        moving = f"a-{theme or 'dark'}.webp"
        assert shown(page) == ("a-dark-poster.png" if motion == "reduce" else moving)


def test_markdowns_poster_is_in_the_chosen_theme(tmp_path):
    render.day11(frames=1, theme="paper").embed(tmp_path, name="a")
    assert 'reduce)" srcset="a-light-poster.png"' in (tmp_path / "embed.md").read_text()


@pytest.mark.parametrize("snippet", ["embed.html", "embed.md"])
def test_it_survives_commonmark_and_alt_text_stays_text(visit, figure, snippet):
    text = (figure / snippet).read_text("utf-8")
    assert not any(tag in text for tag in ("{{", "}}", "{%", "{#"))
    rendered = library("markdown_it").MarkdownIt().render(f"Before.\n\n{text}\nAfter.")
    page = visit(page_of(figure, around=f"<table><td>{rendered}</table>"))
    assert shown(page) == "a-light.webp"
    image = page.locator("img")
    assert image.get_attribute("alt") == ALT
    box = image.bounding_box()
    assert (box["width"], box["height"]) == render.day20(frames=3).size


@pytest.mark.parametrize(
    ("ratio", "crisp_by_column"),
    [
        (1, {900: True, 640: False, 358: False}),
        (0.75, {900: False}),
        (2, {900: True, 640: False, 408: True, 358: False}),
        (3, {358: False, 640: True}),
    ],
)
def test_crisp_when_enlarged_and_smooth_when_reduced(visit, stripes, ratio, crisp_by_column):
    page = visit(page_of(stripes, around="<body style='margin: 0'>{}"), device_scale_factor=ratio)
    for column, expected in crisp_by_column.items():
        page.evaluate(f"document.body.style.width = '{column}px'")
        assert is_crisp(page) == expected, column
        assert page.locator("img").bounding_box()["width"] == min(column, 816)


def test_a_site_that_stretches_it_gets_it_crisp(visit, stripes):
    assert is_crisp(visit(page_of(stripes, around="<style>img { width: 1100px }</style>{}")))


def test_markdown_is_smooth_when_reduced_and_crisp_where_css_can_tell(visit, stripes):
    page = visit(page_of(stripes, "embed.md"), device_scale_factor=2)
    can_tell = page.evaluate("CSS.supports('color', 'if(style(1px > 0px): red)')")
    assert is_crisp(page) == can_tell
    page.evaluate("document.body.style.width = '358px'")
    assert not is_crisp(page)
    assert page.locator("img").bounding_box()["width"] == 358


def test_markdown_too_narrow_to_be_reduced_is_always_crisp(visit, tmp_path):
    animation = render.animate([np.tile([0, 1], (20, 50))], colors=["black", "white"], scale=1)
    assert is_crisp(visit(page_of(embed(tmp_path, animation), "embed.md"), device_scale_factor=2))


SWITCHES = [  # The element, its attribute, and the values for dark and for light.
    ("html", "data-theme", "dark", "light"),
    ("html", "data-bs-theme", "dark", "light"),
    ("html", "data-color-mode", "dark", "light"),
    ("html", "class", "js dark", "js light"),
    ("html", "style", "color-scheme: dark", "color-scheme: only light"),
    ("body", "class", "dark-mode", "theme-light"),
    ("body", "data-md-color-scheme", "slate", "light"),
    ("body", "style", "background: oklch(20% 0.1 250)", "background: #fafafa"),
    ("main", "style", "color-scheme: dark", "color-scheme: light"),
    ("meta[name]", "content", "dark", "light"),
]


@pytest.mark.parametrize("reader", ["dark", "light"])
def test_it_follows_a_sites_own_switch(visit, figure, reader):
    around = '<meta name="color-scheme" content="light dark"><main class="darkroom">{}</main>'
    page = visit(page_of(figure, around=around), color_scheme=reader)
    for selector, name, dark, light in SWITCHES:
        element = page.locator(selector)
        for value, look in [(dark, "dark"), (light, "light"), ("auto", reader)]:
            element.evaluate("(it, pair) => it.setAttribute(...pair)", [name, value])
            assert shown(page) == f"a-{look}.webp", (selector, name, value)


def test_the_nearest_switch_wins_and_a_paused_figure_follows_it(visit, figure):
    around = '<html data-theme="light"><main style="color-scheme: dark">{}</main>'
    page = visit(page_of(figure, around=around))
    page.get_by_role("button").click()
    assert shown(page) == "a-dark-poster.png"
    page.locator("main").evaluate("main => main.removeAttribute('style')")
    assert (shown(page), label(page)) == ("a-light-poster.png", "Play animation")


def test_the_button_follows_a_change_of_reduced_motion(visit_chromium, figure):
    page = visit_chromium(page_of(figure))

    def after(change):
        if change == "click":
            page.get_by_role("button").click()
        else:
            page.emulate_media(reduced_motion=change)
        return shown(page), label(page)

    playing, paused = ("a-light.webp", "Pause animation"), ("a-light-poster.png", "Play animation")
    assert [after("reduce"), after("no-preference")] == [paused, playing]
    assert [after("click"), after("reduce"), after("no-preference")] == [paused] * 3
    assert [after("click"), after("reduce"), after("click")] == [playing, paused, playing]


def test_an_animation_that_has_ended_plays_again(visit, tmp_path):
    steps = [[[0]], [[1]]]
    animation = render.animate(steps, colors=["black", "white"], delay="500ms", hold=0, loop=2)
    page = visit(page_of(embed(tmp_path, animation, name="a")))
    assert page.locator("figure").get_attribute("data-seconds") == "2"
    wait_for_label(page, "Play again")
    assert shown(page) == "a-poster.png"
    page.evaluate("window.setTimeout = () => 0")  # It never ends again.
    page.get_by_role("button").click()
    assert label(page) == "Pause animation"
    assert "poster" not in shown(page)
    assert "?play=" in page.locator("img").evaluate("image => image.currentSrc")


def test_playing_again_starts_from_the_first_picture(visit, tmp_path):
    steps = [render.Frame([[0]], duration="600s"), render.Frame([[1]])]
    animation = render.animate(steps, colors=["black", "white"], loop=1)
    page = visit(page_of(embed(tmp_path, animation)))
    for level in (255, 0, 255, 0):
        page.get_by_role("button").click()
        assert pixels(page)[9, 9] == level


def test_the_button_suits_a_finger_and_the_page_stays_narrow(visit, figure):
    reset = "<style>button { padding: 0; border: 0; font-size: 10px }</style>{}"
    page = visit(page_of(figure, around=reset), viewport={"width": 320, "height": 600})
    box = page.get_by_role("button").bounding_box()
    assert min(box["width"], box["height"]) >= 44  # WCAG 2.5.5.
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_single_picture_has_no_button(visit, stripes):
    assert visit(page_of(stripes)).get_by_role("button").count() == 0
