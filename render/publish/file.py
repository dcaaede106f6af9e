"""Saving one animation to one path."""

import math
from functools import partial
from pathlib import Path

from ..base.drafts import Drafts, blame, blaming
from ..base.errors import Error, option
from ..base.files import PathLike, as_path
from ..data.source import Facts
from ..draw.figure import Figure
from ..draw.painter import Picture, pictures_of
from ..draw.picture import Milliseconds
from ..writers import names_folder, writer_for
from ..writers.writer import Writer
from .output import Job, Output, Saved
from .safety import flash_check
from .sites import read_budget


class Writing:
    """Feeds pictures to a writer, totals their time, and puts the user's path in its errors."""

    def __init__(self, kind: type[Writer], path: Path, figure: Figure, job: Job) -> None:
        self._path = path
        self._milliseconds: Milliseconds = 0
        self.last_facts: Facts = {}
        with blaming(path):
            self.writer = job.held.enter_context(kind(figure, path, job.drafts))
        job.run.sinks_of(figure).append(self)

    def add(self, picture: Picture) -> None:
        self._milliseconds += picture.milliseconds
        self.last_facts = picture.step.facts
        try:
            self.writer.add(picture)
        except OSError as error:
            blame(error, self._path)
            raise

    def close(self) -> Saved:
        writer, figure = self.writer, self.writer.figure
        with blaming(self._path):
            writer.close()
        plays = figure.plays or 1 if writer.repeats_plays else 1
        seconds = float(plays * self._milliseconds / 1000)
        return Saved(self._path, *writer.size, writer.written, figure.pictures, seconds)


class File(Output):
    """An output that is one animation file, or one folder of PNGs."""

    def __init__(self, path: PathLike, max_size: object = None, site: object = None) -> None:
        self.path, self._kind = as_path(path), writer_for(path)
        self._has_timing = not names_folder(path)
        self._budget = read_budget(max_size, site, path)
        self.has_limit, self.wants_detail = bool(self._budget), self._kind.wants_detail
        self.needs_font = self._kind.needs_font

    def open(self, figure: Figure, job: Job) -> None:
        if (width := figure.look.width) and self._kind.doubles_odd_scales:
            from ..draw.arranging import with_options

            figure = with_options(figure, is_even=True)
        if self._budget:
            from .budget import fit

            figure = fit(figure, self._budget, partial(weigh, self._kind))
        self._writing = Writing(self._kind, self.path, figure, job)
        if width and self._writing.writer.size[0] > width:
            raise Error(
                f"{self.path}: a video doubles a panel's odd {option('scale')},"
                f" which takes it past {option('width', width)}"
            )
        self._check = flash_check(figure, job.run) if self._has_timing else None

    def close(self) -> Saved:
        complaint = self._check and self._check.complaint
        self._writing.writer.flashes = bool(complaint)
        saved = self._writing.close()
        self.is_exact = self._writing.writer.is_exact
        if complaint:
            self.complaints = [complaint]
        return saved

    @property
    def alt(self) -> str:
        return self._writing.writer.figure.describe(self._writing.last_facts)


def weigh(kind: type[Writer], figure: Figure, enough: float = math.inf) -> int:
    """Return a figure's size in bytes in one format, stopping early once it is past `enough`."""
    from tempfile import TemporaryDirectory

    with (
        TemporaryDirectory() as folder,
        Drafts() as drafts,
        kind(figure, Path(folder, "trial"), drafts) as writer,
    ):
        writer.enough = enough
        for picture in pictures_of(figure, kind.wants_detail):
            writer.add(picture)
            if writer.written > enough:
                return writer.written
        writer.close()
        return writer.written
