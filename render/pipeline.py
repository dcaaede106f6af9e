"""The one way through: a scene's steps, its view, a drawing, and then any number of sinks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .base.computing import computing
from .base.errors import Error
from .base.progress import progress
from .drawing.painter import Drawing, Painter
from .model.grid import Box, Grid, View
from .model.picture import Picture, Sink
from .model.scene import Scene
from .model.schedule import Schedule
from .model.tape import Edit, Tape
from .options.groups import Look, Timing


class _Stored(NamedTuple):
    view: View
    tape: Tape


class Pipeline:
    """A scene, and one way of drawing it. It holds no pictures, and using it changes nothing."""

    def __init__(
        self, scene: Scene, look: Look, timing: Timing, stored: _Stored | None = None
    ) -> None:
        self.scene, self.look, self._timing, self._stored = scene, look, timing, stored
        self.drawing = Drawing(scene, look, timing)
        self.header = self.drawing.header

    def but(self, every: int | None = None, shrink: int = 1, **look: Any) -> "Pipeline":
        """With another stride, blocks that its scene allows, or other fields in its look."""
        is_thinner = every not in (None, self.scene.schedule.every)
        scene = self.scene.thinned(every) if every and is_thinner else self.scene
        if shrink > scene.view.shrink:
            scene = scene.shrunk(shrink) or scene
        return Pipeline(scene, self.look._replace(**look), self._timing, self._stored)

    def stored(self, detailed: bool) -> "Pipeline":
        """Runs the simulation now, so that this pipeline's variants only replay its cells."""
        if self.scene.is_stored:
            return self
        tape, background = Tape(), None
        with progress("simulating", len(self.scene), "picture") as report:
            for done, (cells, changed, step) in enumerate(self.grids(detailed)):
                report(done)
                labels = step.number, step.facts, step.background, step.nanoseconds, step.detail
                tape.add(Edit(changed, cells, wipes=step.background != background), *labels)
                background = step.background
        return Pipeline(self.scene, self.look, self._timing, _Stored(self.scene.view, tape))

    def grids(self, detailed: bool = False) -> Iterator[Grid]:
        scene, stored = self.scene, self._stored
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

    def check_font(self) -> None:
        """For whatever shows words as pixels."""
        if refusal := self.drawing.layout.refusal:
            raise Error(refusal)

    def pictures(self, detailed: bool = False, needs_font: bool = True) -> Iterator[Picture]:
        if needs_font:
            self.check_font()
        return map(Painter(self.drawing).paint, self.grids(detailed))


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
            painters = [(Painter(pipeline.drawing), sinks) for pipeline, sinks in feeds]
            with progress(label, len(source.scene), "picture") as report:
                for done, grid in enumerate(source.grids(detailed)):
                    report(done)
                    for painter, sinks in painters:
                        picture = painter.paint(grid)
                        for sink in sinks:
                            sink.add(picture)
