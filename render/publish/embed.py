"""A finished figure for a blog: the animation for light and dark pages, a poster, and snippets."""

import html
import re
from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ..base.errors import Error, FlashWarning, note
from ..base.files import blaming, drafting
from ..model.picture import as_image
from ..model.themes import DARK_AND_LIGHT, THEMES
from ..pipeline import Reel
from ..publish.safety import complaint_about
from ..writers.pages import asset
from .budget import fit, weigh
from .saving import Saved, write
from .sites import Budget

_DARK = "(prefers-color-scheme: dark)"
_REDUCED_MOTION = "(prefers-reduced-motion: reduce)"
_TYPES = {".gif": "image/gif", ".webp": "image/webp", ".png": "image/apng"}


class _Variant(NamedTuple):
    smallest: Saved
    fallback: str
    poster: str


def embed(
    reel: Reel, folder: Path, alt: str | None, base_url: str, allow_flashing: bool, budget: Budget
) -> Saved:
    reel = fit(
        reel, budget, lambda trial: max(weigh(look, "a.gif") for look in _looks(trial).values())
    )
    looks = _looks(reel)
    if len(looks) == 1:
        note("only a theme has a light and a dark variant, so this embed has one look")
    for complaint in filter(None, map(complaint_about, looks.values())):
        if not allow_flashing:
            raise Error(f"{complaint}; --allow-flashing embeds it as it is")
        note(complaint, FlashWarning)
    # Named after the folder, so that two figures can be uploaded side by side.
    stem = "-".join(re.findall(r"[A-Za-z0-9_]+", folder.resolve().name)) or reel.scene.name
    # A site's limits are for GIFs, and it would convert or refuse anything else.
    suffixes = [".gif"] if budget.source else list(_TYPES)
    with blaming(folder), drafting(folder) as scratch:
        variants = [
            _write_variant(look, scratch / f"{stem}{ending}", suffixes)
            for ending, look in looks.items()
        ]
        picture = "\n".join(
            _picture(variants, reel.scene.describe() if alt is None else alt, base_url)
        )
        button = '<div><button type="button" hidden></button></div>'
        script = f"<script>\n{asset('embed.js')}</script>"
        figure = f"<figure>\n{picture}\n{button}\n{script}\n</figure>\n"
        (scratch / "embed.html").write_text(figure, "utf-8")
        (scratch / "embed.md").write_text(f"{picture}\n", "utf-8")
        for draft in list(scratch.iterdir()):
            draft.replace(folder / draft.name)
    return variants[0].smallest._replace(path=folder / variants[0].smallest.path.name)


def _looks(reel: Reel) -> dict[str, Reel]:
    """By the ending of their file names: dark and light, or the user's own colours alone."""
    for dark, light in DARK_AND_LIGHT:
        if not reel.options.colors and reel.scene.theme in (THEMES[dark], THEMES[light]):
            return {"-dark": reel.but(theme=dark), "-light": reel.but(theme=light)}
    return {"": reel}


def _write_variant(reel: Reel, stem: Path, suffixes: list[str]) -> _Variant:
    gif, *others = written = [write(reel, reel, stem.with_suffix(suffix)) for suffix in suffixes]
    smallest = min(written, key=lambda saved: saved.bytes)
    for saved in others:
        if saved is not smallest:
            saved.path.unlink()
    poster = stem.with_name(f"{stem.name}-poster.png")
    (last,) = deque(reel, maxlen=1)
    as_image(last.bands, reel.palette).save(poster)
    return _Variant(smallest, gif.path.name, poster.name)


def _picture(variants: list[_Variant], alt: str, base_url: str) -> Iterator[str]:
    """The lines of a <picture>, in which a browser takes the first source that applies."""
    base = quote(base_url.removesuffix("/") + "/" if base_url else "", safe="/:%@~+=&")
    schemes = list(zip([[_DARK], []][-len(variants) :], variants, strict=True))
    yield "<picture>"
    for scheme, variant in schemes:
        media = " and ".join([_REDUCED_MOTION, *scheme])
        yield _tag("source", {"media": media, "srcset": base + variant.poster})
    for scheme, variant in schemes:
        condition = {"media": _DARK} if scheme else {}
        if (smallest := variant.smallest.path).name != variant.fallback:
            kind = {"type": _TYPES[smallest.suffix], "srcset": base + smallest.name}
            yield _tag("source", condition | kind)
        if scheme:
            yield _tag("source", condition | {"srcset": base + variant.fallback})
    default = variants[-1]
    yield _tag(
        "img",
        {
            "src": base + default.fallback,
            "width": str(default.smallest.width),
            "height": str(default.smallest.height),
            "alt": alt,
            "style": "image-rendering: pixelated; max-width: 100%; height: auto",
        },
    )
    yield "</picture>"


def _tag(name: str, attributes: Mapping[str, str]) -> str:
    # A line break would end Markdown's HTML block, and braces start a site generator's tags.
    inert = {ord(character): f"&#{ord(character)};" for character in "\r\n{}"}
    pairs = (f'{key}="{html.escape(value).translate(inert)}"' for key, value in attributes.items())
    return f"  <{name} {' '.join(pairs)}>"
