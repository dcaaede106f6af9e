"""Telling the names of files that hold steps from text that is itself a step."""

import os
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from .files import as_path

# These have no signature, or one that text could start with.
STILLS_BY_SUFFIX = {".tga", ".pcx", ".sgi", ".ico", ".xbm", ".xpm", ".dds", ".im", ".dib"}
PICTURE_SUFFIXES = STILLS_BY_SUFFIX | {
    *(".png", ".apng", ".gif", ".webp", ".ppm", ".pgm", ".pbm", ".pnm", ".pfm", ".bmp", ".jpg"),
    *(".jpeg", ".tif", ".tiff", ".jp2", ".qoi", ".avif"),
}
SUFFIXES = PICTURE_SUFFIXES | {
    *(".txt", ".csv", ".tsv", ".dat", ".npy", ".npz", ".json", ".jsonl", ".gz", ".cast"),
    *(".mp4", ".mov", ".mkv", ".webm", ".avi"),
}

_LONGEST_PATH = 4096


def paths_or_steps(given: Any) -> tuple[list[Path], Any]:
    """Return the paths that were given to `animate`, or else none and the steps that were."""
    if isinstance(given, str | os.PathLike):
        is_path = _is_path(given) or re.fullmatch(r"[\w.]|.*(\w.*[*/]|[*/].*\w).*", str(given))
        return [as_path(given)] if is_path else [], given
    if isinstance(given, Iterator):
        first = deque(islice(given, 1))
        if not (first and _is_path(first[0])):  # A step may be large, so we must not hold on to it.
            return [], chain((first.pop() for _ in range(len(first))), given)
        given = [*first, *given]
    are_paths = isinstance(given, list | tuple) and all(map(_is_path, given))
    return list(map(as_path, given)) if are_paths else [], given


def _is_path(item: object) -> bool:
    """Return whether something given in place of a step names a file. Other text is a grid."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if "\n" in item or len(item) > _LONGEST_PATH or not re.search(r"\w\w", item):
        return False
    path = as_path(item)
    return path.suffix.lower() in SUFFIXES or os.path.exists(path)  # noqa: PTH110 (never raises)
