"""Pages and sites that hold an embed, and what a browser shows of it."""

import subprocess
import sys
import textwrap
from urllib.parse import unquote

import render
from outside import library, program

# Markup for HTML, Markdown and its extensions, and site generators' templates.
ALT = (
    '"><script>alert(1)</script>\n\n# {{ site }} {{< x >}} & *more* _or_ [a link](x.md) `code`'
    " \\* $x$ | ~~y~~ :smile: &amp; été"
)
NAME = "_été_ 1"

_MKDOCS = """
site_name: Test
theme: {name: mkdocs, custom_dir: theme, highlightjs: false, user_color_mode_toggle: true}
plugins: [search]
markdown_extensions: [admonition, attr_list, md_in_html, smarty, tables]
exclude_docs: embed.*
"""
# Offline, its dark switch throws for want of two style sheets, and its other scripts for search.
_MKDOCS_PAGE = """{% extends "base.html" %}
{% block extrahead %}<link id="hljs-light"><link id="hljs-dark">{% endblock %}
{% block scripts %}{% endblock %}
"""
_HUGO = r"""
disableKinds = ["home", "section", "taxonomy", "term", "RSS", "sitemap"]
enableEmoji = true
ignoreFiles = ['/embed\.(md|html)$']
[markup.goldmark.renderer]
unsafe = true
"""
_SETTLE = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  do await frame();
  while (![...document.images].every(image => image.complete));
  return [...document.images].map(image => image.naturalWidth ? image.currentSrc : "broken");
}"""


def shown(page):
    """The names of the files that its images show, once they have loaded."""
    return [unquote(url.rpartition("/")[2].partition("?")[0]) for url in page.evaluate(_SETTLE)]


def page_of(folder, snippet="embed.html", around="{}"):
    """Writes a page that holds the snippet, beside the pictures."""
    body = around.replace("{}", (folder / snippet).read_text("utf-8"))
    return _write(folder / "page.html", f"<!doctype html><meta charset=utf-8>{body}")


def built_by_mkdocs(site):
    """A post with embed.md, embed.html and each of them in a note, set up as the manual says."""
    library("mkdocs")
    markdown, html = _snippets(site / "docs/100% fun", base_url="../100% fun")
    noted = ["!!! note\n\n" + textwrap.indent(text, "    ") for text in (markdown, html)]
    _write(site / "mkdocs.yml", _MKDOCS)
    _write(site / "theme/main.html", _MKDOCS_PAGE)
    _write(site / "docs/post.md", _post(markdown, html, *noted))
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=site, check=True)
    return site / "site/post/index.html"


def built_by_hugo(site):
    """The same, but the last two are in a list, and the page is minified."""
    command = [program("hugo"), "--minify", "--cacheDir", site / "cache"]
    markdown, html = _snippets(site / "content/post")
    listed = ["- An item\n\n" + textwrap.indent(text, "  ") for text in (markdown, html)]
    _write(site / "config.toml", _HUGO)
    _write(site / "layouts/_default/single.html", "<!doctype html><meta charset=utf-8>{{.Content}}")
    _write(site / "content/post/index.md", "---\ntitle: A\n---\n" + _post(markdown, html, *listed))
    subprocess.run(command, cwd=site, check=True)
    return site / "public/post/index.html"


def _snippets(folder, **options):
    render.day11(frames=1).embed(folder, name=NAME, alt=ALT, **options)
    return [(folder / name).read_text("utf-8") for name in ("embed.md", "embed.html")]


def _post(*blocks):
    return "\n\n".join(["Before.", *blocks, "*After*.\n"])


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path
