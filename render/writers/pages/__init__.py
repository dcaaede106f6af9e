"""Self-contained pages, put together from the script, style and markup beside this file."""

import base64
import html
import json
import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from string import Template
from typing import Any, TextIO

# A page's script is one module: the shared files, its own helpers, and then `name`.js.
_SHARED_SCRIPTS = ["chart", "stage", "transport"]
_OWN_SCRIPTS = {"player": ["cells", "drawing", "explain", "cursor"]}


def script_lines(name: str) -> list[str]:
    """Return the lines of `name`.js that are neither blank nor a comment."""
    return [line for line in _asset(f"{name}.js").splitlines() if not re.match(r"\s*(//|$)", line)]


def deflate(data: bytes) -> str:
    """Compress bytes to base64 text, which `inflate` in page.html decodes."""
    return base64.b64encode(zlib.compress(data)).decode()


class Page:
    """The page made of `name`.html, .css and .js, which reads `items` and `settings` as JSON."""

    def __init__(self, write: Callable[[str], object], name: str, title: str) -> None:
        # The body is compressed, to leave room for the pictures under a small size limit.
        parts = {"title": html.escape(title), "body": deflate(_body(name).encode())}
        halves = _asset("page.html").split("$data")
        head, self._tail = (Template(half).substitute(parts) for half in halves)
        self._write, self._separator = write, ""
        write(head + '{"items":[')

    def add(self, item: object) -> None:
        self._write(self._separator + _json(item))
        self._separator = ",\n"

    def close(self, settings: Mapping[str, Any]) -> None:
        """Write the settings and the end of the page."""
        self._write(f'],"settings":{_json(settings)}}}{self._tail}')


def write_page(
    file: TextIO, name: str, title: str, settings: Mapping[str, Any], items: Iterable[Any]
) -> None:
    page = Page(file.write, name, title)
    for item in items:
        page.add(item)
    page.close(settings)


def _body(name: str) -> str:
    """Return a page's style, markup and script as one piece of HTML."""
    style = _asset("page.css") + _asset(f"{name}.css")
    markup = _asset(f"{name}.html") + _asset("transport.html")
    scripts = [*_SHARED_SCRIPTS, *_OWN_SCRIPTS.get(name, []), name]
    code = "\n".join(line.lstrip() for script in scripts for line in script_lines(script))
    return f'<style>{style}</style>{markup}<script type="module">{code}</script>'


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _json(value: Any) -> str:
    # With no "<" left, users' text cannot end the script element that holds it.
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
