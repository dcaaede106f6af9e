"""The text of embed.html and embed.md."""

import html
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote, unquote

from ..writers.pages import script_lines
from .output import Saved

FILE_NAMES = ("embed.html", "embed.md")
TYPES = {".gif": "image/gif", ".webp": "image/webp", ".png": "image/apng"}
_DARK = "(prefers-color-scheme: dark)"
_REDUCED_MOTION = "(prefers-reduced-motion: reduce)"
# A site's padding or border, such as that of MkDocs, would be taken out of the picture's width.
_FITTED = "max-width: 100%; height: auto; padding: 0; border: 0"
# Properties of Bootstrap, on which MkDocs's own theme is built, and of Material for MkDocs.
_SIGNS_OF_A_SWITCH = "--bs-body-bg", "--md-default-bg-color"
_NARROWEST_COLUMN = 280  # CSS pixels, on a small phone.
# A line break ends Markdown's HTML block, and braces start a site generator's tags. The rest is
# markup, mathematics or an emoji's name wherever the block is read as a paragraph, as in a list.
_MARKUP = re.compile(r"[\t\r\n{}\[\]`*_\\|$~^\ud800-\udfff]|:(?=\S)")
# Matches both snippets, as written by any release.
_OUR_FORM = re.compile(
    r"(<(figure|div)[^<>]*>\n)?<picture[^<>]*>\n"
    r'(?P<tags>  <source media="\(prefers-reduced-motion[^<>]*>\n(  <(source|img) [^<>]*>\n)+)'
    r"</picture>\n(</div>\n|(<div><button[^\n]*\n)?"
    r"(<script>\n.*</script>|<style onload=[^<>]*></style>)\n</figure>\n)?",
    re.DOTALL,
)


class Variant(NamedTuple):
    """One theme's files."""

    smallest: Saved
    fallback: Path
    poster: Path
    is_exact: bool  # Whether the fallback GIF has exact colours.


class Snippet(NamedTuple):
    variants: Sequence[Variant]  # Dark and light, or one alone.
    alt: str
    base_url: str  # Escaped already.

    def html(self, plays: int | None) -> str:
        """Return embed.html, whose script chooses the theme and the scaling, and can pause."""
        saved = self.variants[0].smallest
        data = ""
        if saved.pictures == 1:
            data = " data-still"
        elif plays:
            data = f' data-seconds="{plays * saved.seconds:.10g}"'
        posters = [
            self._source_tag(variant.poster, " and ".join([_REDUCED_MOTION, *scheme]))
            for scheme, variant in self._schemes()
        ]
        # In an attribute, neither Markdown nor a site's search takes the script for text.
        script = _as_attribute(" ".join(line.strip() for line in script_lines("embed")))
        return _text(
            f'<figure style="margin-left: 0; margin-right: 0"{data}>',
            "<picture>",
            *posters,
            *self._animations(),
            self._image(),
            "</picture>",
            f'<style onload="{script}"></style>',
            "</figure>",
        )

    def markdown(self, still: Variant) -> str:
        """Return embed.md, which has no script and only one variant's poster.

        For a reader with a fixed theme, GitHub replaces the whole of any media query that names a
        colour scheme, so such a query cannot also name reduced motion.
        """
        width = self.variants[0].smallest.width
        # A browser that does not know if() ignores it, and stays smooth.
        crisp = f"; image-rendering: if(style(100cqw >= {width}px): pixelated)"
        return _text(
            # Python-Markdown leaves alone what is in a <div>. As a grid, it gives the container
            # a width even in a table's cell.
            f'<div style="display: grid; grid-template-columns: minmax(0, {width}px)">',
            '<picture style="container-type: inline-size">',
            self._source_tag(still.poster, _REDUCED_MOTION),
            *self._animations(),
            self._image(crisp, self._following_a_switch()),
            "</picture>",
            "</div>",
        )

    def _following_a_switch(self) -> str:
        """Return a style that picks the animation by the page's scheme, on sites known to set one.

        Elsewhere a dark page may set none. A browser that cannot do this keeps to the <source>s.
        """
        if len(self.variants) < 2:
            return ""
        urls = (self._url(each.smallest.path).replace("&#x27;", "%27") for each in self.variants)
        dark, light = (f"url('{url}')" for url in urls)
        sets_scheme = " or ".join(f"style({name})" for name in _SIGNS_OF_A_SWITCH)
        choice = f"{sets_scheme}: light-dark({light}, {dark})"
        return f"; content: if(media(prefers-reduced-motion): normal; {choice})"

    def _schemes(self) -> Iterator[tuple[list[str], Variant]]:
        """Pair each variant with its colour scheme's media queries. The last variant has none."""
        return zip([[_DARK], []][-len(self.variants) :], self.variants, strict=True)

    def _animations(self) -> Iterator[str]:
        """Yield the animations' <source> tags. A browser uses the first match, or the <img>."""
        for scheme, variant in self._schemes():
            if (smallest := variant.smallest.path) != variant.fallback:
                yield self._source_tag(smallest, *scheme, kind=TYPES[smallest.suffix])
            if scheme:
                yield self._source_tag(variant.fallback, *scheme)

    def _source_tag(self, path: Path, media: str = "", *, kind: str = "") -> str:
        attributes = {"media": media, "type": kind, "srcset": self._url(path)}
        pairs = (f'{name}="{value}"' for name, value in attributes.items() if value)
        return f"  <source {' '.join(pairs)}>"

    def _image(self, crisp: str = "", switch: str = "") -> str:
        saved, fallback, *_ = self.variants[-1]
        if saved.width <= _NARROWEST_COLUMN:
            crisp = "; image-rendering: pixelated"
        alt = _as_attribute(self.alt)
        return (
            f'  <img src="{self._url(fallback)}" width="{saved.width}" height="{saved.height}"'
            f' alt="{alt}" style="{_FITTED}{html.escape(crisp)}{switch}">'
        )

    def _url(self, path: Path) -> str:
        return self.base_url + quote(path.name)


class Shown(NamedTuple):
    """The file names of the pictures that a snippet shows, and their width and height."""

    names: list[str]
    size: tuple[int, int]


def pictures_shown(text: str) -> Shown | None:
    """Return the pictures that a snippet shows, or None if it is not in gridreel's format."""
    found = _OUR_FORM.fullmatch(text)
    if not (found and (size := re.search(r' width="(\d+)" height="(\d+)"', found["tags"]))):
        return None
    urls = re.findall(r' src(?:set)?="([^"]*)"', found["tags"])
    names = [PureWindowsPath(unquote(url)).name for url in urls]  # Splits at either slash.
    return Shown(names, (int(size[1]), int(size[2])))


def _as_attribute(text: str) -> str:
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", html.escape(text))


def _text(*lines: str) -> str:
    return "\n".join(lines) + "\n"
