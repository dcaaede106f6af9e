"""Self-contained pages, put together from the script, style and markup beside this file."""

import html
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template
from typing import Any, TextIO


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def write_page(
    file: TextIO, name: str, title: str, settings: Mapping[str, Any], items: Iterable[Any]
) -> None:
    """The page made of `name`.html and `name`.js, which reads `settings` and `items` as JSON."""
    parts = {
        "title": html.escape(title),
        "style": asset("page.css"),
        "body": asset(f"{name}.html"),
        "script": asset("transport.js") + asset(f"{name}.js"),
    }
    head, tail = (Template(half).substitute(parts) for half in asset("page.html").split("$data"))
    file.write(f'{head}{{"settings":{_json(settings)},"items":[')
    for number, item in enumerate(items):
        file.write(",\n" * bool(number) + _json(item))
    file.write(f"]}}{tail}")


def _json(value: Any) -> str:
    # With no "<" left, users' text cannot end the script element that holds it.
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
