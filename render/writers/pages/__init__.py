"""Self-contained pages, put together from the script, style and markup beside this file."""

import html
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from string import Template
from typing import Any, TextIO

# A page's script is these files as one module, and then the one of its own name.
_SHARED_SCRIPTS = ["chart", "stage", "transport"]
_OWN_SCRIPTS = {"player": ["cells", "drawing", "explain", "cursor"]}


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


class Page:
    """The page made of `name`.html and `name`.js, which reads `items` and `settings` as JSON."""

    def __init__(self, write: Callable[[str], object], name: str, title: str) -> None:
        scripts = [*_SHARED_SCRIPTS, *_OWN_SCRIPTS.get(name, []), name]
        parts = {
            "title": html.escape(title),
            "style": asset("page.css"),
            "body": asset(f"{name}.html"),
            "script": "\n".join(asset(f"{script}.js") for script in scripts),
        }
        halves = asset("page.html").split("$data")
        head, self._tail = (Template(half).substitute(parts) for half in halves)
        self._write, self._separator = write, ""
        write(head + '{"items":[')

    def add(self, item: object) -> None:
        self._write(self._separator + _json(item))
        self._separator = ",\n"

    def close(self, settings: Mapping[str, Any]) -> None:
        self._write(f'],"settings":{_json(settings)}}}{self._tail}')


def write_page(
    file: TextIO, name: str, title: str, settings: Mapping[str, Any], items: Iterable[Any]
) -> None:
    page = Page(file.write, name, title)
    for item in items:
        page.add(item)
    page.close(settings)


def _json(value: Any) -> str:
    # With no "<" left, users' text cannot end the script element that holds it.
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
