"""A panel: the layers of one source, over one geometry."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..color.themes import Theme
from ..data.source import Facts, Source, Step
from ..options.groups import Look, Timing
from .cameras import Fit
from .clock import Clock
from .geometry import Geometry
from .layers.layer import Layer, LegendItems
from .layers.overlay import Overlay


class Panel(NamedTuple):
    source: Source
    look: Look
    timing: Timing
    theme: Theme
    layers: Sequence[Layer]
    geometry: Geometry  # Before any camera has moved.
    shape: str

    @property
    def cell_sizes(self) -> Sequence[int]:
        """The sizes in pixels at which it draws cells."""
        return Fit.cell_sizes(self.geometry) if self.look.camera == "fit" else [self.geometry.scale]

    @property
    def zoom(self) -> int:
        """How much writers enlarge its image. Flat cells stay one value each until then."""
        is_flat = self.shape == "square" and all(layer.is_flat for layer in self.layers)
        return self.geometry.scale if is_flat and self.is_steady else 1

    @property
    def is_steady(self) -> bool:
        """Whether its cells are squares that keep their size, and fill the stage exactly."""
        return len(self.cell_sizes) == 1 and not (self.geometry.is_hex or self.geometry.bleed)

    @property
    def is_tiled(self) -> bool:
        """Whether each cell is a square of one size, whose pixels follow from its own codes."""
        return self.is_steady and not any(isinstance(layer, Overlay) for layer in self.layers)

    @property
    def needs_every_step(self) -> bool:
        return any(layer.needs_every_step for layer in self.layers)

    def clock(self) -> Clock:
        return Clock(self.source, self.timing)

    def steps(self, detailed: bool) -> Iterator[Step]:
        """Yield the steps that its layers need to see. A history needs no details."""
        steps = self.source.steps(self.needs_every_step, detailed and not self.look.shows_history)
        return self._with_cut(steps) if self.source.schedule.cut else steps

    def _with_cut(self, steps: Iterator[Step]) -> Iterator[Step]:
        cut = self.source.schedule.cut
        for step in steps:
            if cut and step.number >= cut.stop:
                yield from self.source.interlude(step)
                cut = range(0)
            yield step

    def describe(self, last: Facts) -> str:
        """Return alt text, given the last step's facts."""
        sentences = [self.source.describe(last), *(layer.alt_text for layer in self.layers)]
        return " ".join(filter(None, sentences))


def legend_of(layers: Sequence[Layer], look: Look) -> LegendItems:
    items = LegendItems()
    for layer in layers:
        items = layer.legend(items)
    return items._replace(name=look.bar_name or items.name)
