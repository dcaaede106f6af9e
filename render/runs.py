"""Drawing the runs that a user's files hold, with a panel for each."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .animation import Animation, panels_of, read_from
from .base.files import STANDARD_INPUT, short_names
from .options.groups import resolve
from .recorder import record_all
from .step_files import open_run
from .step_files.naming import Named, expanded, files_in, runs_among
from .step_files.reading import Reading


def animate_files(
    paths: Sequence[Path], options: Mapping[str, Any], are_listed: bool = True
) -> Animation:
    """Draw the steps in files, with a panel for each run.

    Files that `are_listed` in Python are steps if they hold one each, however they are named.
    """
    paths = expanded(paths)
    reading = Reading.of(options, resolve("frames", {**options, "columns": None}))
    runs = runs_among(paths, reading, joins_all=are_listed)
    if len(runs) == 1 and options.get("columns") and not options.get("batch"):
        runs = [Named(path, [path]) for path in runs[0].paths]

    def draw(run: Named, **own: Any) -> Animation:
        return _animate_run(run.paths, reading, own)

    if len(runs) == 1:
        return draw(runs[0], **options)
    return panels_of(runs, short_names([run.label for run in runs]), draw, options)


def _animate_run(paths: Sequence[Path], reading: Reading, options: dict[str, Any]) -> Animation:
    folders = [path for path in paths[:1] if path != STANDARD_INPUT and path.is_dir()]
    files = files_in(folders[0]) if folders else paths
    with open_run(files, reading._replace(is_part=len(files) > 1)) as run, ExitStack() as held:
        options = options | {"format": None, "loop": options.get("loop", run.plays)}
        if run.is_piped_text and options.pop("live", None):
            from .watching import watching_input

            held.enter_context(watching_input(options, reading))
        recorder = record_all(run.steps, options)
    return read_from(recorder.animation(), [*folders, *files])
