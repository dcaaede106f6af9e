"""Playing a figure: from its sources' steps to timed pictures, for any number of sinks at once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from ..base.boxes import NOWHERE
from ..base.computing import computes
from ..base.progress import progress
from ..data.source import Step
from .compositor import Compositor
from .figure import Figure
from .picture import Band, Milliseconds, Part


class Picture(NamedTuple):
    """A change to the picture before it. Sinks share it, so its parts are never altered.

    The first one's parts are the picture's bands. Any later part lies in one, and has its zoom.
    """

    parts: Sequence[Part]
    milliseconds: Milliseconds
    step: Step  # The leading panel's.
    panels: Sequence[Compositor]  # They know its cells, but only until the next picture.


class Sink(Protocol):
    """Something that takes each picture. Whoever made it closes it after the last."""

    def add(self, picture: Picture) -> None: ...


class Painter:
    """Draws one play of a figure. A panel that has ended stays as it is."""

    def __init__(self, figure: Figure) -> None:
        self._figure, (palette, brushes) = figure, figure.paints
        pairs = zip(figure.panels, brushes, strict=True)
        self.panels = [Compositor(placed.panel, brush) for placed, brush in pairs]
        self._clocks = [placed.panel.clock() for placed in figure.panels]
        self._decorations = [(p.decoration.start(palette), *p[1:]) for p in figure.decorations]
        self._is_first = True

    def paint(self, steps: Sequence[Step | None]) -> Picture:
        """Return the next picture, given the step of each panel that has not ended."""
        figure, parts = self._figure, []
        moving, ending = list[Milliseconds](), list[Milliseconds]()
        for at, step in enumerate(steps):
            compositor, clock = self.panels[at], self._clocks[at]
            if not step:
                compositor.changed = NOWHERE
                continue
            if part := compositor.draw(step):
                if part.zoom > 1 and not figure.is_all_cells:
                    part = Part(part.top, part.left, Band(part.indices, part.zoom).enlarged())
                parts.append(part.moved(*figure.panels[at][1:3]))
            milliseconds = clock.advance(step.nanoseconds)
            (ending if clock.has_ended else moving).append(milliseconds)
        parts[:0] = [
            part.moved(top, left)
            for update, top, left, panel in self._decorations
            if (step := steps[panel]) and (part := update(step, self.panels[panel].geometry))
        ]
        if self._is_first:
            self._is_first, parts = False, self._as_bands(parts)
        # The slowest panel that is still moving sets the pace.
        step = self.panels[figure.leader_index].step
        return Picture(parts, max(moving or ending), step, self.panels)

    def _as_bands(self, parts: Sequence[Part]) -> list[Part]:
        """Join what lies on the stage into one band, of which the first is the whole."""
        stage = self._figure.stage
        whole, *others = (part for part in parts if stage.top <= part.top < stage.bottom)
        for part in others:
            whole.indices[part.box.within(stage)] = part.indices
        beside = (part for part in parts if not stage.top <= part.top < stage.bottom)
        return sorted([whole, *beside], key=lambda band: band.top)


@computes
def play(figures: Sequence[Figure], detailed: bool = False) -> Iterator[list[Picture]]:
    """Yield each picture of figures that draw the same steps, from one run of their sources."""
    painters, panels = list(map(Painter, figures)), [placed.panel for placed in figures[0].panels]
    runs = [panel.steps(detailed) for panel in panels]
    gets_every_step = [panel.needs_every_step for panel in panels]

    def next_drawn(at: int) -> Step | None:
        for step in runs[at]:
            is_skipped = (
                gets_every_step[at]
                and not step.notice
                and step.number not in panels[at].source.schedule
            )
            # Several will read it, perhaps from a device.
            if (gets_every_step[at] and not is_skipped) or len(painters) > 1:
                step = step._replace(cells=step.cells._replace(read=lru_cache(1)(step.cells.read)))
            if not is_skipped:
                return step
            for painter in painters:
                painter.panels[at].skip(step)
        return None

    for _ in range(figures[0].pictures):
        steps = list(map(next_drawn, range(len(runs))))
        yield [painter.paint(steps) for painter in painters]


def pictures_of(figure: Figure, detailed: bool = False) -> Iterator[Picture]:
    return (picture for (picture,) in play([figure], detailed))


class Pass:
    """Feeds every sink from as few runs as can be. Sinks that want the same pictures share them."""

    def __init__(self) -> None:
        self._feeds: dict[object, list[tuple[Figure, list[Sink]]]] = {}

    def sinks_of(self, figure: Figure) -> list[Sink]:
        """Return the list to which a sink for that figure's pictures is added."""
        sources = [placed.panel.source for placed in figure.panels]
        feeds = self._feeds.setdefault(tuple((s.schedule, s.view) for s in sources), [])
        for known, sinks in feeds:
            if _looks(known) == _looks(figure):
                return sinks
        feeds.append((figure, []))
        return feeds[-1][1]

    @property
    def first_figure(self) -> Figure | None:
        """A figure that is to be drawn, so that one more sink for it costs no more drawing."""
        return next((figure for feeds in self._feeds.values() for figure, _ in feeds), None)

    def run(self, label: str, detailed: bool) -> None:
        # There are several runs only under a size limit, and then the steps are stored.
        for feeds in self._feeds.values():
            figures, sinks = zip(*feeds, strict=True)
            with progress(label, figures[0].pictures, "picture") as report:
                for done, pictures in enumerate(play(figures, detailed)):
                    report(done)
                    for picture, its_sinks in zip(pictures, sinks, strict=True):
                        for sink in its_sinks:
                            sink.add(picture)


def _looks(figure: Figure) -> list[object]:
    return [figure.size, figure.look, *(placed.panel.look for placed in figure.panels)]
