"""A finished figure for a blog: the animation for light and dark pages, a poster, and snippets."""

import html
import math
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ..base.drafts import blaming
from ..base.errors import Error, note, option
from ..base.files import PathLike, as_path
from ..model.canvas import Canvas
from ..model.picture import Picture, as_image
from ..model.themes import DARK_AND_LIGHT, THEMES
from ..pipeline import Pipeline
from ..writers import writer_for
from ..writers.pages import asset
from .budget import fit
from .file import Writing, weigh
from .output import Job, Output, Saved
from .safety import flash_check
from .sites import read_budget

_DARK = "(prefers-color-scheme: dark)"
_REDUCED_MOTION = "(prefers-reduced-motion: reduce)"
_TYPES = {".gif": "image/gif", ".webp": "image/webp", ".png": "image/apng"}


class _Variant(NamedTuple):
    smallest: Saved
    fallback: str
    poster: str
    is_exact: bool  # Whether the fallback is.


class Embed(Output):
    def __init__(
        self,
        folder: PathLike,
        alt: str | None = None,
        base_url: str | None = None,
        allow_flashing: bool | None = False,
        max_size: object = None,
        site: object = None,
    ) -> None:
        self.path, self._alt, self._base_url = as_path(folder), alt, base_url or ""
        self._allows_flashing, self._budget = allow_flashing, read_budget(max_size, site)
        self.has_limit = bool(self._budget)
        # A site's limits are for GIFs, and it would convert or refuse anything else.
        self._suffixes = list(_TYPES) if site is None else [".gif"]

    def open(self, pipeline: Pipeline, job: Job) -> None:
        if self._budget:
            pipeline = fit(pipeline, self._budget, _weigh_looks)
        looks = _looks(pipeline)
        if len(looks) == 1:
            note("only a theme has a light and a dark variant, so this embed has one look")
        # Named after the folder, so that two figures can be uploaded side by side.
        words = re.findall(r"[A-Za-z0-9_]+", Path(os.path.realpath(self.path)).name)
        stem = "-".join(words) or pipeline.scene.name
        self._scene = pipeline.scene
        self._snippets = [job.drafts.of(self.path / name) for name in ("embed.html", "embed.md")]
        self._looks = [
            _Look(look, self.path / f"{stem}{ending}", self._suffixes, job)
            for ending, look in looks.items()
        ]

    def close(self) -> Saved:
        checks = (look.check for look in self._looks if look.check)
        self.complaints = [check.complaint for check in checks if check.complaint]
        if self.complaints and not self._allows_flashing:
            raise Error(
                f"{self.complaints[0]}; {option('allow_flashing', True)} embeds it as it is"
            )
        most_bytes = self._budget.bytes if self._budget else math.inf
        variants = [look.close(most_bytes) for look in self._looks]
        self.is_exact = all(variant.is_exact for variant in variants)
        alt = self._scene.describe(self._looks[0].last_facts) if self._alt is None else self._alt
        picture = "\n".join(_picture(variants, alt, self._base_url))
        button = '<div><button type="button" hidden></button></div>'
        script = f"<script>\n{asset('embed.js')}</script>"
        with blaming(self.path):
            page, markdown = self._snippets
            page.write_text(f"<figure>\n{picture}\n{button}\n{script}\n</figure>\n", "utf-8")
            markdown.write_text(f"{picture}\n", "utf-8")
        return variants[0].smallest


class _Look:
    """One theme's animation in each format, and its poster."""

    def __init__(self, pipeline: Pipeline, stem: Path, suffixes: list[str], job: Job) -> None:
        paths = (stem.with_suffix(suffix) for suffix in suffixes)
        self._writings = [Writing(writer_for(path), path, pipeline, job) for path in paths]
        self._poster = stem.with_name(f"{stem.name}-poster.png")
        self._canvas, self._palette, self._drafts = Canvas(), pipeline.header.palette, job.drafts
        self.check = flash_check(pipeline, job.run)
        job.run.sinks_of(pipeline).append(self)

    def add(self, picture: Picture) -> None:
        self._canvas.paint(picture.parts)
        self.last_facts = picture.grid.step.facts

    def close(self, most_bytes: float) -> _Variant:
        gif, *others = written = [writing.close() for writing in self._writings]
        is_exact = self._writings[0].writer.is_exact
        lossless = written if is_exact else others
        allowed = (saved for saved in lossless if saved.bytes <= most_bytes)
        smallest = min(allowed, key=lambda saved: saved.bytes, default=gif)
        for saved in others:
            if saved is not smallest:
                self._drafts.discard(saved.path)
        with blaming(self._poster):
            as_image(self._canvas.bands, self._palette).save(self._drafts.of(self._poster), "PNG")
        return _Variant(smallest, gif.path.name, self._poster.name, is_exact)


def _looks(pipeline: Pipeline) -> dict[str, Pipeline]:
    """By the ending of their file names: dark and light, or the user's own colours alone."""
    for pair in DARK_AND_LIGHT:
        dark, light = (THEMES[name] for name in pair)
        if not pipeline.look.colors and pipeline.look.theme in (dark, light):
            return {"-dark": pipeline.but(theme=dark), "-light": pipeline.but(theme=light)}
    return {"": pipeline}


def _weigh_looks(pipeline: Pipeline, enough: float) -> int:
    heaviest = 0
    for look in _looks(pipeline).values():
        if heaviest <= enough:
            heaviest = max(heaviest, weigh(writer_for("a.gif"), look, enough))
    return heaviest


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
