"""What a browser shows of an embed."""

from urllib.parse import unquote

# Markup for HTML, Markdown and its extensions, and site generators' templates.
ALT = (
    '"><script>alert(1)</script>\n\n# {{ site }} {{< x >}} & *more* _or_ [a link](x.md) `code`'
    " \\* $x$ | ~~y~~ :smile: &amp; été"
)


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.wait_for_function(
        "[...document.images].every(image => image.complete && image.naturalWidth)"
    )


def shown(page, number=0):
    """The name of the file that an embed shows, once it has loaded."""
    settle(page)
    url = page.locator("picture img").nth(number).evaluate("image => image.currentSrc")
    return unquote(url.rpartition("/")[2].partition("?")[0])


def page_of(folder, snippet="embed.html", around="{}"):
    """Writes a page that holds the snippet, beside the pictures."""
    body = around.replace("{}", (folder / snippet).read_text("utf-8"))
    (path := folder / "page.html").write_text(f"<!doctype html><meta charset=utf-8>{body}", "utf-8")
    return path
