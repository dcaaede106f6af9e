"""Naming paths and sizes for people."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = Path("-")


def as_path(path: PathLike) -> Path:
    """Return a Path with any leading `~` expanded."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises on "~nobody")


def input_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def pngs_in(folder: Path) -> list[Path]:
    """Return a folder's PNG files, apart from hidden ones."""
    return [p for p in folder.iterdir() if p.suffix.lower() == ".png" and p.name[0] != "."]


def short_names(paths: Sequence[Path], *, with_file_name: bool = False) -> list[str]:
    """Name each path by the fewest parts that distinguish it, so as to reveal no more of it.

    `/home/sam/r1/out.txt` and `/home/sam/r2/out.txt` become `r1` and `r2`.
    """
    whole = [_with_home_hidden(path) for path in paths]
    folders = _without_shared_start([path.parent.parts[bool(path.anchor) :] for path in whole])
    # A file's name is cut to its stem, unless two files differ in nothing but their suffixes.
    needs_suffix = len({(path.parent, path.stem) for path in whole}) < len(set(whole))
    files = [path.name if with_file_name or needs_suffix else path.stem for path in whole]
    names = files if with_file_name or len(set(files)) > 1 else [""] * len(files)
    for depth in range(1, max(map(len, folders)) + 1):
        outer = (parts[-depth] if depth <= len(parts) else "" for parts in folders)
        longer = ["/".join(filter(None, pair)) for pair in zip(outer, names, strict=True)]
        if len(set(longer)) > len(set(names)):
            names = longer
    return [name or file for name, file in zip(names, files, strict=True)]


def _without_shared_start(folders: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    while all(folders) and len({parts[0] for parts in folders}) == 1:
        folders = [parts[1:] for parts in folders]
    return folders


def _with_home_hidden(path: Path) -> Path:
    whole, home = Path(os.path.abspath(path)), as_path("~")  # noqa: PTH100 (links keep their names)
    return "~" / whole.relative_to(home) if whole.is_relative_to(home) else whole


def size_text(size: float) -> str:
    """Format a number of bytes for people, such as "12 kB"."""
    if size < 1000:
        return f"{size:.0f} bytes"
    return f"{size / 1e3:.0f} kB" if size < 999_500 else f"{size / 1e6:.2f} MB"
