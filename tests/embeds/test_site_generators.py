"""Real MkDocs and Hugo builds, set up as the manual says."""

import subprocess
import sys
import textwrap

import pytest

import render
from embedded import ALT, shown
from outside import library, program

MKDOCS = """
site_name: Test
theme: {name: mkdocs, highlightjs: false, user_color_mode_toggle: true}
plugins: []
markdown_extensions: [admonition, attr_list, md_in_html, smarty, tables]
"""
HUGO = """
disableKinds = ["home", "section", "taxonomy", "term", "RSS", "sitemap"]
enableEmoji = true
[markup.goldmark.renderer]
unsafe = true
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def snippets(folder, **options):
    render.day11(frames=2).embed(folder, name="_été_ 1", alt=ALT, **options)
    texts = [(folder / name).read_text("utf-8") for name in ("embed.md", "embed.html")]
    for name in ("embed.md", "embed.html"):
        (folder / name).unlink()
    return texts


def post(*blocks):
    return "\n\n".join(["Before.", *blocks, "*After*.\n"])


@pytest.fixture(scope="module")
def mkdocs(tmp_path_factory):
    library("mkdocs")
    site = tmp_path_factory.mktemp("mkdocs")
    markdown, html = snippets(site / "docs/images", base_url="../images")
    noted = "!!! note\n\n" + textwrap.indent(markdown, "    ")
    write(site / "mkdocs.yml", MKDOCS)
    write(site / "docs/post.md", post(markdown, html, noted))
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=site, check=True)
    return site / "site/post/index.html"


@pytest.fixture(scope="module")
def hugo(tmp_path_factory):
    site = tmp_path_factory.mktemp("hugo")
    markdown, html = snippets(site / "content/post")
    listed = "- An item\n\n" + textwrap.indent(markdown, "  ")
    write(site / "config.toml", HUGO)
    write(site / "layouts/_default/single.html", "<!doctype html><meta charset=utf-8>{{.Content}}")
    write(site / "content/post/index.md", "---\ntitle: Post\n---\n" + post(markdown, html, listed))
    command = [program("hugo"), "--minify", "--cacheDir", site / "cache"]
    subprocess.run(command, cwd=site, check=True)
    return site / "public/post/index.html"


@pytest.mark.parametrize("generator", ["mkdocs", "hugo"])
def test_both_snippets_survive(visit, request, generator):
    page = visit(request.getfixturevalue(generator))
    images = page.locator("picture > img")
    assert [shown(page, number) for number in range(images.count())] == ["_été_ 1-light.webp"] * 3
    for image in images.all():
        assert image.get_attribute("alt") == ALT
        assert image.bounding_box()["width"] == 480
    assert page.locator("em").all_text_contents() == ["After"]
    page.get_by_role("button", name="Pause animation").click()
    assert shown(page, 1) == "_été_ 1-light-poster.png"


def test_the_dark_switch_of_mkdocs(visit, mkdocs):
    page = visit(mkdocs)
    page.locator("#theme-menu").click()
    page.get_by_role("button", name="Dark").click()
    assert shown(page, 1) == "_été_ 1-dark.webp"
