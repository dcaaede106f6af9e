"""What an embed's files are called, and where a page finds them."""

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import quote

from ..base.errors import Error, note, option
from ..options import values

_UNFIT_FOR_A_FILE = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')  # On some system or other.
_TEMPLATE_TAG = re.compile(r"(\{\{.*?\}\}|\{%.*?%\})")
_IPV6_HOST = re.compile(r"(?:\w+:)?//\[[0-9A-Fa-f:.]+\]")
_LONE_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")


def name(value: object) -> str:
    if not (text := values.text(value)).strip() or text.startswith("."):
        raise Error(f"expected the start of a file's name, such as day11, not {text!r}")
    if unfit := _UNFIT_FOR_A_FILE.search(text):
        raise Error(f"a file's name cannot hold {unfit[0]!r}")
    return text


def name_after(folder: Path, default: str) -> str:
    """Its ASCII words, joined by hyphens. Published pages rely on exactly these names."""
    text = Path(os.path.realpath(folder)).name
    stem = "-".join(re.findall(r"[A-Za-z0-9_]+", text)) or default
    if any(not letter.isascii() and unicodedata.category(letter)[0] in "LMN" for letter in text):
        note(
            f"the pictures' names start with {stem!r}, since only ASCII is taken from the"
            f" folder's name; choose your own with {option('name')}"
        )
    return stem


def base_url(value: object) -> str:
    """Ready to stand in an attribute, before a file's name. A site generator's tags are kept."""
    text = values.text(value)
    host = found[0] if (found := _IPV6_HOST.match(text)) else ""
    parts = _TEMPLATE_TAG.split(text.removeprefix(host))
    literals, tags = parts[::2], parts[1::2]
    for tag in tags:
        if unsafe := re.search(r'["<>]', tag):
            raise Error(
                f"a template tag stands in an HTML attribute, so it cannot hold {unsafe[0]}"
            )
    if tags:
        note(
            f"{option('base_url')}: left {tags[0]} for your site generator to fill in;"
            " Jekyll does, but Hugo and plain MkDocs do not"
        )
    if odd := re.search(r"[?{}\\]", "".join(literals)):
        note(f"{option('base_url')}: took {odd[0]} for part of a folder's name")
    parts[::2] = map(_quoted, literals)
    return (host + "".join(parts)).removesuffix("/") + "/" if text else ""


def _quoted(text: str) -> str:
    """What is encoded already stays so."""
    url = quote(_LONE_PERCENT.sub("%25", text), safe="/:%@~+=&", errors="surrogateescape")
    return url.replace("&", "&amp;")
