"""The file names and URLs of an embed."""

import os
import re
import unicodedata
from itertools import dropwhile
from pathlib import Path
from urllib.parse import quote

from ..base.errors import Error, note, option
from ..base.files import as_path
from ..options import values

_UNFIT_FOR_A_FILE = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')  # On at least one system.
_TEMPLATE_TAG = re.compile(r"(\{\{.*?\}\}|\{%.*?%\})")
_IPV6_HOST = re.compile(r"(?:\w+:)?//\[[0-9A-Fa-f:.]+\]")
_LONE_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_LONGEST_NAME = 56  # Characters of up to 4 bytes each, in a file's name of at most 255.
_COMMON_FOLDERS = {
    *("image", "images", "img", "imgs", "pictures", "pics", "gif", "gifs", "media", "files"),
    *("figure", "figures", "fig", "figs", "anim", "animation", "animations", "embed", "embeds"),
    *("assets", "static", "public", "resources", "uploads", "src", "site", "_site", "_static"),
    *("content", "docs", "blog", "posts", "_posts", "out", "output", "outputs", "build", "dist"),
}


def name(value: object) -> str:
    """Return the `name` option as text, or raise Error if it cannot start a file's name."""
    if not (text := values.text(value)).strip() or text.startswith("."):
        raise Error(f"expected the start of a file's name, such as day11, not {text!r}")
    if unfit := _UNFIT_FOR_A_FILE.search(text):
        raise Error(f"a file's name cannot hold {unfit[0]!r}")
    return text


def name_after(folder: Path, default: str) -> str:
    """Return a name that distinguishes this folder's pictures from others on the same site.

    It is the folder's path within the site, without the leading folders that most sites have:
    `posts/day11/images` gives `day11-images`.
    """
    path = _path_within_site(folder)
    text = unicodedata.normalize("NFC", " ".join(list(dropwhile(_is_common, path)) or path))
    words = "".join(character if _is_in_a_word(character) else " " for character in text).split()
    return "-".join(words)[-_LONGEST_NAME:].lstrip("-") or default


def _path_within_site(folder: Path) -> tuple[str, ...]:
    """Return the folder's path from its git repository, or else as much of it as is safe to use."""
    real, here, home = (Path(os.path.realpath(path)) for path in (folder, ".", as_path("~")))
    # The home folder's name would give away the user's.
    public = [path for path in (real, *real.parents) if not home.is_relative_to(path)]
    if repository := next((path for path in public[1:] if (path / ".git").exists()), None):
        return real.relative_to(repository).parts
    if here in public[1:] or not folder.is_absolute():
        names = tuple(path.name for path in reversed(public) if not here.is_relative_to(path))
        if not all(map(_is_common, names)):
            return names
        public = public[: len(names) + 1]
    # Otherwise, go up just far enough to include one folder whose name is not common.
    count = next((n for n, path in enumerate(public, 1) if not _is_common(path.name)), len(public))
    return real.parts[len(real.parts) - count :]


def _is_common(name: str) -> bool:
    return name.lower() in _COMMON_FOLDERS


def _is_in_a_word(character: str) -> bool:
    return character == "_" or unicodedata.category(character).startswith(("L", "M", "N", "So"))


def base_url(value: object) -> str:
    """Return the `base_url` option, escaped for an HTML attribute and ready for a file's name.

    A site generator's template tags are left as they are.
    """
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
    """Escape text for a URL in an HTML attribute, keeping any existing percent escapes."""
    url = quote(_LONE_PERCENT.sub("%25", text), safe="/:%@~+=&", errors="surrogateescape")
    return url.replace("&", "&amp;")
