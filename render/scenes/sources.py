"""Where a starting grid comes from, and the backend that it goes to."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..base import files, limits
from ..base.computing import computing
from ..base.errors import Error, note
from ..options.groups import Input
from ..solvers import arrays, backends, text

T = TypeVar("T")

SAMPLES = Path(__file__).parents[1] / "samples"


def is_array(source: object) -> bool:
    return is_npy(source) or not (source is None or isinstance(source, str | os.PathLike))


def is_npy(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".npy")


def read(source: Any, sample: str, parse: Callable[[str, Callable[[str], None]], T]) -> T:
    """Parses a file, the sample, or a string. One line that could name a file is taken to."""
    if isinstance(source, str) and re.search(r"\n|\A[\d\s]*\Z|\A[\dbo$]+!\Z", source):
        name, content = "input", source.removeprefix("\N{BYTE ORDER MARK}")
    else:
        path = SAMPLES / sample if source is None else files.as_path(source)
        name, content = files.input_name(path), files.read_text(path)
    try:
        return parse(content, lambda remark: note(f"{name}: {remark}"))
    except text.InputError as error:
        raise Error(f"{name}: {error}") from None


def read_npy(source: files.PathLike) -> NDArray[Any]:
    """Mapped, so that its size can be refused before it is read."""
    try:
        return np.asarray(np.lib.format.open_memmap(files.as_path(source), mode="r"))
    except ValueError as error:
        raise Error(f"{source}: not a whole .npy array of numbers ({error})") from None


def checked(source: Any, highest: int, name: str) -> arrays.Array:
    """An array, or a .npy file's, as bytes from 0 to `highest` on its own device."""
    array, name = (read_npy(source), f"{source}: {name}") if is_npy(source) else (source, name)
    if len(shape := getattr(array, "shape", ())) == 2:
        check_board(*shape)
    try:
        cells = arrays.checked_cells(array, highest, name)
    except ValueError as error:
        raise Error(str(error)) from None
    # An animation reads it later, by when the caller may have changed it.
    return arrays.namespace(cells).asarray(cells, copy=True)


def check_board(height: int, width: int, when: str = "") -> None:
    if height * width > limits.BOARD_CELLS:
        raise Error(
            f"{when}the board would be {height:,}x{width:,},"
            f" past the limit of {limits.BOARD_CELLS:,} cells"
        )


def random_size(source: object, options: Input) -> tuple[int, int] | None:
    if options.random and source is not None:
        raise Error("--random and --input cannot be used together")
    if options.seed is not None and not options.random:
        raise Error("--seed does nothing without --random")
    if options.random:
        check_board(*options.random)
    return options.random


def placed(array: arrays.Array, options: Input, steps: int) -> arrays.Array:
    work = array.shape[0] * array.shape[1] * steps
    with computing():
        return backends.place(array, options.backend, options.device, work=work)


def backend_lines() -> Iterator[str]:
    for backend, devices, detail in backends.survey():
        yield f"{backend:<7}{', '.join(devices) or 'no':<7} {detail}"
