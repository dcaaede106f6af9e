"""Which of the files that a user names belong to one run, and in what order they play."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.errors import Error, note
from ..base.file_names import PICTURE_SUFFIXES, SUFFIXES
from ..base.series import counting_order, series_in
from . import holds_one_step
from .reading import Reading


class Named(NamedTuple):
    """The files of one run, or its folder, and a path from which to make its label."""

    label: Path
    paths: list[Path]


def expanded(paths: Sequence[Path]) -> list[Path]:
    """Return the paths with each pattern replaced by its matches, as only some shells do."""

    def matches(path: Path) -> list[Path]:
        is_pattern = "*" in str(path) and not os.path.lexists(path)
        pattern = "*".join(map(glob.escape, str(path).split("*")))
        found = glob.glob(pattern) if is_pattern else []  # noqa: PTH207 (it may be absolute)
        return _in_order(list(map(Path, found))) or [path]

    return [match for path in paths for match in matches(path)]


def runs_among(paths: Sequence[Path], reading: Reading, joins_all: bool) -> list[Named]:
    """Group the paths into runs, in the order in which they were named.

    Files of one step each form a run if they share a folder, and their names differ only in their
    numbers. With `joins_all`, they do whatever their names.
    """

    def are_steps(files: Sequence[Path]) -> bool:
        ends = files[0], files[-1]
        return len(files) > 1 and all(f.is_file() and holds_one_step(f, reading) for f in ends)

    if joins_all and not _parallel_series(paths) and are_steps(paths):
        return [Named(paths[0], _as_steps(paths))]
    runs = {at: Named(path, [path]) for at, path in enumerate(paths)}
    for pattern, places in series_in([path.name for path in paths]).items():
        for folder in {paths[at].parent for at in places}:
            first, *others = (at for at in places if paths[at].parent == folder)
            files = [paths[at] for at in (first, *others)]
            if len(set(files)) > 1 and are_steps(files):
                runs[first] = Named(folder / re.sub(r"[-_. ]*\*", "", pattern), _as_steps(files))
                for at in others:
                    del runs[at]
    return list(runs.values())


def files_in(folder: Path) -> list[Path]:
    """Return the files that are a folder's steps, in counting order."""
    kinds: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir(), key=str):
        if path.name[0] != "." and not path.is_dir():
            kinds.setdefault(_suffix_of(path), []).append(path)
    longest = {suffix: _longest_series(files) for suffix, files in kinds.items()}

    def merit(suffix: str) -> tuple[bool, int, bool, int]:
        count = len(longest[suffix])
        return suffix == ".png" and count > 1, count, suffix == ".png", len(kinds[suffix])

    known = (suffix for suffix in kinds if suffix in SUFFIXES or len(longest[suffix]) > 1)
    if not (ranked := sorted(known, key=merit, reverse=True)):
        raise Error(f"{folder}: it holds no steps; expected pictures, text, CSV or .npy files")
    best = ranked[0]
    rivals = [f"*{suffix}" for suffix in ranked if merit(suffix) == merit(best)]
    if len(rivals := _parallel_series(kinds[best]) or rivals) > 1:
        raise Error(
            f"{folder}: its steps may be {rivals[0]} or {rivals[1]};"
            f" name one, as in {folder / rivals[0]}"
        )
    # A run of pictures may start with start.png, but a log or a list of parameters is no step.
    takes_all = best in PICTURE_SUFFIXES or len(longest[best]) < 2
    files = kinds[best] if takes_all else longest[best]
    series = (longest[suffix] for suffix in ranked[1:] if len(longest[suffix]) > 1)
    if left := sorted(set(kinds[best]).union(*series) - set(files)):
        more = f" and {len(left) - 1} more" * (len(left) > 1)
        note(f"{folder}: skipped {left[0].name}{more}, since the steps are like {files[0].name}")
    return _in_order(files)


def _suffix_of(path: Path) -> str:
    """Return a file's suffix in lower case, unless it is a number, as in Fortran's fort.10."""
    return "" if path.suffix[1:].isdecimal() else path.suffix.lower()


def _longest_series(files: Sequence[Path]) -> list[Path]:
    return [files[at] for at in max(series_in([f.name for f in files]).values(), key=len)]


def _parallel_series(files: Sequence[Path]) -> list[str]:
    """Return the patterns of the longest series if there are several, such as u_* and v_*."""
    series = series_in([file.name for file in files])
    most = max(map(len, series.values()))
    patterns = [pattern for pattern, places in series.items() if len(places) == most > 1]
    return patterns if len(patterns) > 1 else []


def _as_steps(files: Sequence[Path]) -> list[Path]:
    """Put a series in counting order. Any other list, or one with repeats, was made on purpose."""
    if len(set(files)) < len(files) or len(series_in(list(map(str, files)))) > 1:
        return list(files)
    ordered = _in_order(files)
    if len(files) > 2 and list(files) == ordered[::-1]:
        note(f"files play in counting order, so {ordered[0]} comes first")
    return ordered


def _in_order(files: Sequence[Path]) -> list[Path]:
    return [files[at] for at in counting_order(list(map(str, files)))]
