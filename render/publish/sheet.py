"""The output that shows several steps in one still image."""

import math
from contextlib import suppress

import numpy as np

from ..base import limits
from ..base.boxes import Cells
from ..base.errors import Error, on_command_line, option
from ..base.files import PathLike, as_path
from ..draw.arranging import with_options
from ..draw.canvas import Canvas
from ..draw.decorations.table import SHEET
from ..draw.figure import Figure
from ..draw.layout import TooWideError, smallest_scale
from ..draw.painter import Picture
from ..draw.picture import colored
from ..draw.text import caption
from ..draw.text.font import font_of
from ..options import values
from .contact_sheet import check_sheet_path, write_contact_sheet
from .output import Job, Output, Saved

_PANEL_WIDTH = 480
_DEFAULT_PANELS = 6
_MOST_COLUMNS = 4


class Sheet(Output):
    """A contact sheet: every picture of the chosen steps, or the last picture of a few steps.

    If the user chose no steps, they are evenly spaced.
    """

    def __init__(self, path: PathLike, steps: object = None) -> None:
        check_sheet_path(path)
        self.path = as_path(path)
        self._name = "sheet_steps" if on_command_line.get() else "steps"
        self._asked = None if steps is None else values.read_option(self._name, values.steps, steps)

    def open(self, figure: Figure, job: Job) -> None:
        self._chosen = self._asked or _evenly_spaced_steps(figure)
        if absent := [step for step in self._chosen if step not in figure.leader.source.schedule]:
            nearest = min(figure.leader.source.schedule, key=lambda step: abs(step - absent[0]))
            raise Error(
                f"{option(self._name)}: step {absent[0]} is not drawn; the nearest is {nearest}"
            )
        leader, template = figure.leader, "" if figure.arrangement else figure.template
        self._template = template if "{step" in template else f"step {{step}}  {template}".rstrip()
        self._font = font_of(leader.look.font)
        if figure.look.width:
            self._most_columns, bare = self._fit_columns(figure.look.width, figure)
        else:
            self._most_columns, bare = _MOST_COLUMNS, _without_caption(figure)
        self._figure, self._drafts, self._canvas = bare, job.drafts, Canvas()
        self._panels: dict[int, list[tuple[Cells, str]]] = {step: [] for step in self._chosen}
        job.run.sinks_of(bare).append(self)

    def _fit_columns(self, width: int, figure: Figure) -> tuple[int, Figure]:
        """Return the most columns that fit in `width`, and the figure resized to fill one."""
        source = figure.leader.source
        labels = caption.outlines(self._template, source.widest_facts(), self._font)
        narrowest = caption.narrowest_width(labels, self._font)
        shows_waves = self._asked and len(source) > len(source.schedule) * source.pictures_per_step
        most = _MOST_COLUMNS if shows_waves else _columns(len(self._chosen), _MOST_COLUMNS)
        for columns in range(most, 0, -1):
            if (room := SHEET.room_for_each(width, columns)) >= narrowest:
                with suppress(TooWideError):
                    return columns, with_options(figure, caption="", width=room)
        raise Error(
            f"{self.path}: {option('width', width)} has no room for a picture, its label"
            " and the sheet's border"
        )

    def add(self, picture: Picture) -> None:
        bands, step = self._canvas.paint(picture.parts), picture.step
        if step.notice or step.is_between or (kept := self._panels.get(step.number)) is None:
            return
        if not self._asked:
            kept.clear()
        label = self._font.spelled(caption.fill(self._template, step.facts))
        kept.append((colored(bands, self._figure.palette), label))
        count = sum(map(len, self._panels.values()))
        if count * math.prod(self._figure.size) > limits.PICTURE_PIXELS:
            raise Error(
                f"{self.path}: would be too large; lower {option('scale')} or show fewer steps"
            )

    def close(self) -> Saved:
        panels = [panel for step in self._chosen for panel in self._panels[step]]
        columns = _columns(len(panels), self._most_columns)
        return write_contact_sheet(
            panels, columns, self._figure.theme, self.path, self._drafts, self._font
        )


def _without_caption(figure: Figure) -> Figure:
    """Return the figure without its caption, and made small unless the user chose its scale."""
    leader, now = figure.leader, figure.leader.geometry.scale
    fitting = min(now, _PANEL_WIDTH // (figure.size[0] // now))
    scale = leader.look.scale or max(smallest_scale(leader.layers), fitting)
    return with_options(figure, caption="", scale=scale)


def _columns(panels: int, most: int) -> int:
    """Return the fewest columns that need no more rows than `most` columns would."""
    return math.ceil(panels / math.ceil(panels / most))


def _evenly_spaced_steps(figure: Figure) -> list[int]:
    """Return a few evenly spaced steps, including the first and the last."""
    drawn = figure.leader.source.schedule
    places = np.linspace(0, len(drawn) - 1, min(_DEFAULT_PANELS, len(drawn))).round().astype(int)
    if figure.blinks and len(drawn) > 2 * _DEFAULT_PANELS:
        places[1:-1] += (places[1:-1] - np.arange(1, len(places) - 1)) % 2  # Both phases show.
    return [drawn[place] for place in places.tolist()]
