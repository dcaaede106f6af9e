"""From grids to pictures, at the cost of what changed."""

from ..model.grid import Grid
from ..model.picture import Picture
from .drawing import Drawing
from .stage import ComposedStage, Stage
from .strips import brushes


class Painter:
    """Draws one play."""

    def __init__(self, drawing: Drawing) -> None:
        layout, header = drawing.layout, drawing.header
        self._stage = (ComposedStage if header.is_composed else Stage)(drawing)
        self._above, self._below = (
            brushes(layout.above, 0),
            brushes(layout.below, header.stage.bottom),
        )
        self._clock = drawing.clock()

    def paint(self, grid: Grid) -> Picture:
        grid, step = self._stage.framed(grid), grid.step
        parts = [part for brush in self._above if (part := brush(step))]
        if part := self._stage.paint(grid):
            parts.append(part)
        parts += [part for brush in self._below if (part := brush(step))]
        return Picture(parts, self._clock.advance(step.nanoseconds), grid, self._stage.placing)
