"""A finished figure for a blog: the animation for light and dark pages, a poster, and snippets."""

import math
from pathlib import Path

from ..base.drafts import blaming
from ..base.errors import Error, note, option
from ..base.files import PathLike, as_path
from ..color.themes import DARK_AND_LIGHT
from ..draw.arranging import with_options
from ..draw.canvas import Canvas
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import as_image
from ..options import values
from ..writers import writer_for
from . import addresses, snippets
from .budget import fit
from .file import Writing, weigh
from .ledger import Ledger, Name
from .output import Job, Output, Saved
from .safety import flash_check
from .sites import read_budget
from .snippets import Variant


class Embed(Output):
    """An output that fills a folder with animations, posters, and HTML and Markdown snippets."""

    def __init__(
        self,
        folder: PathLike,
        name: str | None = None,
        alt: str | None = None,
        base_url: str | None = None,
        allow_flashing: bool | None = False,
        max_size: object = None,
        site: object = None,
    ) -> None:
        self.path = as_path(folder)
        self._name = None if name is None else values.read_option("name", addresses.name, name)
        self._alt = None if alt is None else values.read_option("alt", values.text, alt)
        self._base_url = values.read_option("base_url", addresses.base_url, base_url or "")
        self._allows_flashing, self._budget = allow_flashing, read_budget(max_size, site)
        self.has_limit = bool(self._budget)
        # A site's limits are for GIFs, and it would convert or refuse anything else.
        self._suffixes = list(snippets.TYPES) if site is None else [".gif"]

    def open(self, figure: Figure, job: Job) -> None:
        if self._budget:
            figure = fit(figure, self._budget, _largest_gif_size)
        looks = _theme_variants(figure)
        if len(looks) == 1:
            note("only a theme has a light and a dark variant, so this embed has one look")
        self._job, self._ledger = job, Ledger(self.path)
        self._stem = stem = (
            self._name
            or self._ledger.default_stem()
            or addresses.name_after(self.path, figure.leader.source.name)
        )
        self._record = job.drafts.of(self.path / Ledger.FILE_NAME)
        job.drafts.before_moving(self.path, self._write_record)
        self._figure = figure
        self._is_light = any(figure.leader.look.named_theme == light for _, light in DARK_AND_LIGHT)
        paths = (self.path / name for name in snippets.FILE_NAMES)
        self._snippets = {path: job.drafts.of(path) for path in paths}
        self._theme_files = [
            _ThemeFiles(look, self.path / f"{stem}{ending}", self._suffixes, job)
            for ending, look in looks.items()
        ]

    def close(self) -> Saved:
        checks = (look.check for look in self._theme_files if look.check)
        self.complaints = [check.complaint for check in checks if check.complaint]
        if self.complaints and not self._allows_flashing:
            raise Error(
                f"{self.complaints[0]}; {option('allow_flashing', True)} embeds it as it is"
            )
        most_bytes = self._budget.bytes if self._budget else math.inf
        variants = [look.close(most_bytes, self._ledger) for look in self._theme_files]
        self.is_exact = all(variant.is_exact for variant in variants)
        alt = (
            self._figure.describe(self._theme_files[0].last_facts)
            if self._alt is None
            else self._alt
        )
        snippet = snippets.Snippet(variants, alt, self._base_url)
        with blaming(self.path):
            page, markdown = self._snippets.values()
            page.write_text(snippet.html(self._figure.plays), "utf-8")
            markdown.write_text(snippet.markdown(variants[-1 if self._is_light else 0]), "utf-8")
        return variants[0].smallest

    def _write_record(self) -> None:
        """Check that the files may be replaced, and write the folder's record of them."""
        pictures = {path: draft for look in self._theme_files for path, draft in look.kept.items()}
        name = Name(self._stem, is_named=self._name is not None)
        # The record is read again, since another run may have filled the folder meanwhile.
        record = Ledger(self.path).make_room(name, pictures | self._snippets, self._job)
        self._record.write_text(record, "ascii")


class _ThemeFiles:
    """The output files for one theme: its animation in each format, and its poster."""

    def __init__(self, figure: Figure, stem: Path, suffixes: list[str], job: Job) -> None:
        paths = (stem.with_name(stem.name + suffix) for suffix in suffixes)
        self._writings = [Writing(writer_for(path), path, figure, job) for path in paths]
        self._poster = stem.with_name(f"{stem.name}-poster.png")
        self._canvas, self._palette, self._drafts = Canvas(), figure.palette, job.drafts
        self.kept: dict[Path, Path] = {}  # The draft of each file, once it is closed.
        self.check = flash_check(figure, job.run)
        job.run.sinks_of(figure).append(self)

    def add(self, picture: Picture) -> None:
        self._canvas.paint(picture.parts)
        self.last_facts = picture.step.facts

    def close(self, most_bytes: float, ledger: Ledger) -> Variant:
        """Finish the files, and keep the GIF, the poster and the smallest lossless animation.

        That animation must be within `most_bytes`, and must not replace a file of the user's.
        """
        written = [writing.close() for writing in self._writings]
        drafts = {saved: self._drafts.find(saved.path) for saved in written}
        gif, *others = drafts
        is_exact = self._writings[0].writer.is_exact
        allowed = (
            saved
            for saved in (drafts if is_exact else others)
            if saved.bytes <= most_bytes and ledger.may_replace(saved.path, drafts[saved])
        )
        smallest = min(allowed, key=lambda saved: saved.bytes, default=gif)
        for saved, draft in drafts.items():
            if saved in (gif, smallest):
                self.kept[saved.path] = draft
            else:
                draft.unlink()
        with blaming(self._poster):
            self.kept[self._poster] = draft = self._drafts.of(self._poster)
            as_image(self._canvas.bands, self._palette).save(draft, "PNG")
        return Variant(smallest, gif.path, self._poster, is_exact)


def _theme_variants(figure: Figure) -> dict[str, Figure]:
    """Return the dark and light figures, keyed by the endings of their file names.

    A figure in the user's own colours has just one variant, with no ending.
    """
    for dark, light in DARK_AND_LIGHT:
        if figure.leader.look.named_theme in (dark, light):
            variants = {"-dark": dark, "-light": light}
            return {
                ending: with_options(figure, theme_name=name) for ending, name in variants.items()
            }
    return {"": figure}


def _largest_gif_size(figure: Figure, enough: float) -> int:
    """Return the bytes of the largest variant as a GIF, stopping early once past `enough`."""
    largest = 0
    for look in _theme_variants(figure).values():
        if largest <= enough:
            largest = max(largest, weigh(writer_for("a.gif"), look, enough))
    return largest
