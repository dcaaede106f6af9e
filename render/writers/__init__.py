"""The writers: one module for each format, imported on demand, whose `WRITER` is its class."""

import os
from importlib import import_module
from pathlib import Path

from ..base.errors import Error
from ..base.files import PathLike
from .writer import Writer

_MODULES = {
    ".gif": "gif",
    ".png": "apng",
    ".apng": "apng",
    ".webp": "webp",
    ".mp4": "mp4",
    ".html": "html",
}


def names_folder(path: PathLike) -> bool:
    """Return whether a path means a folder: it is one, ends with a slash, or has no suffix."""
    return os.fspath(path).endswith(("/", os.sep)) or Path(path).is_dir() or not Path(path).suffix


def writer_for(path: PathLike) -> type[Writer]:
    if os.fspath(path) in ("", "-"):
        raise Error("the output must be a file or a folder")
    module = "png_sequence" if names_folder(path) else _MODULES.get(Path(path).suffix.lower())
    if module is None:
        raise Error(f"{path}: unknown format; use {', '.join(_MODULES)}, or a folder/ for PNGs")
    writer: type[Writer] = import_module(f"{__name__}.{module}").WRITER
    return writer
