"""Reading the steps that other programs wrote, from files, folders and pipes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

from ..base.errors import Error, option
from ..base.files import STANDARD_INPUT
from ..base.inputs import Input, opened
from .formats import Format, format_of, reader_of
from .reading import Reading


class Run(NamedTuple):
    """The steps in one file, or in several that follow each other."""

    steps: Iterable[object]
    plays: int | None = None  # None for ever.
    is_piped_text: bool = False  # If so, no step comes until the pipe closes.


@contextmanager
def open_run(files: Sequence[Path], reading: Reading) -> Iterator[Run]:
    """Yield the run in those files. Each is opened only when its steps are reached."""
    with ExitStack() as held:
        if reading.is_part:
            steps = held.enter_context(_closing(_steps_in_turn(files, reading)))
            yield Run(steps)
            return
        (path,) = files
        source = held.enter_context(opened(path))
        format, plays = _checked_format(source, reading), None
        if format is Format.ANIMATION:
            from .pictures import plays_of

            plays = plays_of(source)
        steps = held.enter_context(_closing(reader_of(format)([source], reading)))
        yield Run(steps, plays, format is Format.TEXT and path == STANDARD_INPUT)


def holds_one_step(file: Path, reading: Reading) -> bool:
    """Return whether a file holds a single step, and not a whole run."""
    with open_run([file], reading._replace(is_part=True, is_quiet=True)) as run:
        return len(list(islice(run.steps, 2))) == 1


def _steps_in_turn(files: Sequence[Path], reading: Reading) -> Iterator[object]:
    def sources() -> Iterator[Input]:
        for path in files:
            with opened(path) as source:
                yield source

    alike = groupby(sources(), lambda source: _checked_format(source, reading))
    yield from chain.from_iterable(reader_of(format)(some, reading) for format, some in alike)


def _checked_format(source: Input, reading: Reading) -> Format:
    format = format_of(source)
    applies = format is Format.TEXT or (format in (Format.NPY, Format.NPZ) and reading.has_points)
    if reading.format and not applies:
        raise Error(f"{option('format')} is for text, and {source.name} is {format.value}")
    return format


@contextmanager
def _closing(steps: Iterable[object]) -> Iterator[Iterable[object]]:
    """Close a generator that was not read to its end, so that its files and programs close too.

    A lone array's steps are no generator, so that a recorder can count them.
    """
    try:
        yield steps
    finally:
        getattr(steps, "close", lambda: None)()
