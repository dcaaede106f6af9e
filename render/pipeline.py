"""The one way through: a scene's steps, its view, a drawing, and then any number of sinks."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from .base.computing import computing
from .base.errors import Error
from .base.progress import progress
from .drawing.drawing import Drawing
from .drawing.layout import Layout
from .drawing.painter import Painter
from .model.grid import Box, Facts, Grid, View
from .model.picture import Header, Picture, Sink
from .model.scene import Scene
from .model.schedule import Schedule
from .model.tape import Edit, Tape
from .options.groups import Look, Timing

_CHEAP_TO_DETAIL = 2**16  # Cells, for which a tape holds what a player needs, just in case.


class _Stored(NamedTuple):
    view: View
    tape: Tape
    is_detailed: bool


class Paints(Protocol):
    def paint(self, grid: Any, /) -> Picture: ...


class Pipeline(ABC):
    """What there is to see, and one way of drawing it. Using it changes nothing."""

    scene: Scene
    look: Look
    layout: Layout
    header: Header
    could_flash: bool  # False if its timing alone passes the flash check.

    @abstractmethod
    def but(self, every: int | None = None, shrink: int = 1, **look: Any) -> "Pipeline":
        """With another stride, blocks that its scene allows, or other fields in its look."""

    @abstractmethod
    def stored(self, detailed: bool) -> "Pipeline":
        """Runs the simulation now, so that this pipeline's variants only replay its cells."""

    @abstractmethod
    def grids(self, detailed: bool = False) -> Iterator[Any]:
        """What its painter takes."""

    @abstractmethod
    def painter(self) -> Paints: ...

    def check_font(self) -> None:
        """For whatever shows words as pixels."""
        if refusal := self.layout.refusal:
            raise Error(refusal)

    def pictures(self, detailed: bool = False, needs_font: bool = True) -> Iterator[Picture]:
        if needs_font:
            self.check_font()
        return map(self.painter().paint, self.grids(detailed))


class ScenePipeline(Pipeline):
    def __init__(
        self, scene: Scene, look: Look, timing: Timing, stored: _Stored | None = None
    ) -> None:
        self.scene, self.look, self._timing, self._stored = scene, look, timing, stored
        if look.chart and not (stored or scene.is_stored):  # Its scale depends on the whole run.
            self._stored = self._run(detailed=math.prod(scene.view.shape) <= _CHEAP_TO_DETAIL)
        self.drawing = Drawing(scene, look, timing, self._facts)
        self.header, self.layout = self.drawing.header, self.drawing.layout
        self.could_flash = self.drawing.clock().could_flash

    def but(self, every: int | None = None, shrink: int = 1, **look: Any) -> "ScenePipeline":
        is_thinner = every not in (None, self.scene.schedule.every)
        scene = self.scene.thinned(every) if every and is_thinner else self.scene
        if shrink > scene.view.shrink:
            scene = scene.shrunk(shrink) or scene
        return ScenePipeline(scene, self.look._replace(**look), self._timing, self._stored)

    def stored(self, detailed: bool) -> "ScenePipeline":
        if self.scene.is_stored or (self._stored and self._stored.is_detailed >= detailed):
            return self
        return ScenePipeline(self.scene, self.look, self._timing, self._run(detailed))

    def painter(self) -> Painter:
        return Painter(self.drawing)

    def _run(self, detailed: bool) -> _Stored:
        tape, background = Tape(), None
        with progress("simulating", len(self.scene), "picture") as report:
            for done, (cells, changed, step) in enumerate(self.grids(detailed)):
                report(done)
                edit = Edit(changed, cells, wipes=step.background != background)
                labels = step.number, step.facts, step.background, step.nanoseconds
                tape.add(edit, *labels, step.detail, step.shift)
                background = step.background
        return _Stored(self.scene.view, tape, is_detailed=detailed or self.scene.view.shrink > 1)

    def _facts(self) -> Iterator[Facts]:
        if self._stored:
            return (
                facts for step, facts in self._stored.tape.facts() if step in self.scene.schedule
            )
        return (step.facts for step in self.scene.steps(detailed=False))

    def grids(self, detailed: bool = False) -> Iterator[Grid]:
        scene, stored = self.scene, self._stored
        if stored and detailed and not stored.is_detailed:
            stored = None
        with computing():
            if stored and (place := View(scene.view.box, stored.view.shrink).place_in(stored.view)):
                steps = stored.tape.play(Box(0, 0, *stored.view.shape), scene.schedule)
                if scene.view.shrink == stored.view.shrink:
                    yield from View(place).watch(steps)
                else:
                    yield from scene.view.watch(
                        scene.as_blocks(s, s.window(place, 1)) for s in steps
                    )
            else:
                yield from scene.view.watch(scene.steps(detailed))


class Pass:
    """Feeds every sink from one run. Sinks that want the same pictures share them."""

    def __init__(self) -> None:
        self._feeds: dict[tuple[Schedule, View], list[tuple[Pipeline, list[Sink]]]] = {}

    def sinks_of(self, pipeline: Pipeline) -> list[Sink]:
        """The list to which a sink for that pipeline's pictures is added."""
        feeds = self._feeds.setdefault((pipeline.scene.schedule, pipeline.scene.view), [])
        for known, sinks in feeds:
            if known.look == pipeline.look:
                return sinks
        feeds.append((pipeline, []))
        return feeds[-1][1]

    def run(self, label: str, detailed: bool) -> None:
        # There are several feeds only under a size limit, and then the cells are stored.
        for feeds in self._feeds.values():
            source = feeds[0][0]
            painters = [(pipeline.painter(), sinks) for pipeline, sinks in feeds]
            with progress(label, len(source.scene), "picture") as report:
                for done, grid in enumerate(source.grids(detailed)):
                    report(done)
                    for painter, sinks in painters:
                        picture = painter.paint(grid)
                        for sink in sinks:
                            sink.add(picture)
