"""What the live view shows at one time."""

from typing import NamedTuple

from ..base.boxes import Cells
from ..draw.canvas import Canvas
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import colored
from ..draw.text import caption


class Still(NamedTuple):
    """One picture of a figure."""

    figure: Figure
    rgb: Cells
    words: str

    @classmethod
    def of(cls, figure: Figure, canvas: Canvas, picture: Picture) -> "Still":
        template = figure.template or figure.leader.source.defaults.caption
        words = picture.step.notice or caption.fill(template, picture.step.facts)
        return cls(figure, colored(canvas.bands, figure.palette), words)
