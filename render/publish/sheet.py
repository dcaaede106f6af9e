"""A still of several steps."""

import math
from contextlib import suppress

import numpy as np

from ..base import limits
from ..base.errors import Error, on_command_line, option
from ..base.files import PathLike, as_path
from ..drawing import caption
from ..drawing.font import font_of
from ..drawing.layout import TooWideError
from ..drawing.tiles import smallest_scale
from ..model.canvas import Canvas
from ..model.grid import Cells
from ..model.picture import Picture, coloured
from ..model.scene import Scene
from ..options import values
from ..pipeline import Pipeline
from .montage import check_sheet_path, draft_montage, room_for_each
from .output import Job, Output, Saved

_PANEL_WIDTH = 480
_DEFAULT_PANELS = 6
_MOST_COLUMNS = 4


class Sheet(Output):
    """Every picture of the chosen steps, or the last of a few evenly spaced ones."""

    def __init__(self, path: PathLike, steps: object = None) -> None:
        check_sheet_path(path)
        self.path = as_path(path)
        self._name = "sheet_steps" if on_command_line.get() else "steps"
        self._asked = None if steps is None else values.read_option(self._name, values.steps, steps)

    def open(self, pipeline: Pipeline, job: Job) -> None:
        self._chosen = self._asked or _spaced(pipeline.scene)
        if absent := [step for step in self._chosen if step not in pipeline.scene.schedule]:
            nearest = min(pipeline.scene.schedule, key=lambda step: abs(step - absent[0]))
            raise Error(
                f"{option(self._name)}: step {absent[0]} is not drawn; the nearest is {nearest}"
            )
        layout, look = pipeline.layout, pipeline.look
        self._template = layout.template
        if "{step" not in layout.template:
            self._template = f"step {{step}}  {layout.template}".rstrip()
        smallest, self._font = smallest_scale(look, pipeline.scene), font_of(look.font)
        if look.width:
            self._most_columns, bare = self._within(look.width, pipeline)
        else:
            scale = max(smallest, min(layout.scale, _PANEL_WIDTH // layout.area.width))
            self._most_columns = _MOST_COLUMNS
            bare = pipeline.but(caption="", scale=look.scale or scale)
        self._header, self._drafts, self._canvas = bare.header, job.drafts, Canvas()
        self._panels: dict[int, list[tuple[Cells, str]]] = {step: [] for step in self._chosen}
        job.run.sinks_of(bare).append(self)

    def _within(self, width: int, pipeline: Pipeline) -> tuple[int, Pipeline]:
        """As many columns as that width has room for, and the pictures that fill them."""
        scene = pipeline.scene
        labels = caption.outlines(self._template, scene.widest_facts())
        narrowest = caption.narrowest_width(labels, self._font)
        shows_waves = self._asked and len(scene) > len(scene.schedule)
        most = _MOST_COLUMNS if shows_waves else _columns(len(self._chosen), _MOST_COLUMNS)
        for columns in range(most, 0, -1):
            if (room := room_for_each(width, columns)) >= narrowest:
                with suppress(TooWideError):
                    return columns, pipeline.but(caption="", width=room)
        raise Error(
            f"{self.path}: {option('width', width)} has no room for a picture, its label"
            " and the sheet's border"
        )

    def add(self, picture: Picture) -> None:
        bands, step = self._canvas.paint(picture.parts), picture.grid.step
        if (kept := self._panels.get(step.number)) is None:
            return
        if not self._asked:
            kept.clear()
        kept.append(
            (coloured(bands, self._header.palette), caption.fill(self._template, step.facts))
        )
        count = sum(map(len, self._panels.values()))
        if count * math.prod(self._header.size) > limits.PICTURE_PIXELS:
            raise Error(
                f"{self.path}: would be too large; lower {option('scale')} or show fewer steps"
            )

    def close(self) -> Saved:
        panels = [panel for step in self._chosen for panel in self._panels[step]]
        columns = _columns(len(panels), self._most_columns)
        return draft_montage(
            panels, columns, self._header.theme, self.path, self._drafts, self._font
        )


def _columns(panels: int, most: int) -> int:
    """The fewest that need no more rows."""
    return math.ceil(panels / math.ceil(panels / most))


def _spaced(scene: Scene) -> list[int]:
    drawn = scene.schedule
    places = np.linspace(0, len(drawn) - 1, min(_DEFAULT_PANELS, len(drawn))).round().astype(int)
    if scene.blinks and len(drawn) > 2 * _DEFAULT_PANELS:
        places[1:-1] += (places[1:-1] - np.arange(1, len(places) - 1)) % 2  # Both phases show.
    return [drawn[place] for place in places.tolist()]
