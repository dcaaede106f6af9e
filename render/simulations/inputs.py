"""Reading a simulation's starting grid, and placing it on a backend."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..base import files, limits
from ..base.computing import computing, reading_array
from ..base.errors import Error, note, option
from ..base.inputs import read_text
from ..options.groups import Input
from ..solvers import arrays, backends, bits, text

T = TypeVar("T")

SAMPLES = Path(__file__).parents[1] / "samples"
_ROOM_TO_GROW = 256  # A long thin pattern is small, until each step adds a row on either side.


def is_array(source: object) -> bool:
    """Return whether the input is an array or a .npy file, as opposed to text."""
    return is_npy(source) or not (source is None or isinstance(source, str | os.PathLike))


def is_npy(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".npy")


def read(source: Any, sample: str, parse: Callable[[str, text.Notify], T]) -> T:
    """Parse the input's text, or the named sample if there is no input."""
    with reading(source, sample) as (content, notify):
        return parse(content, notify)


@contextmanager
def reading(
    source: Any, sample: str, formats: Sequence[str] = ()
) -> Iterator[tuple[str, text.Notify]]:
    """Yield the text of a file, the sample or a string, and a function that issues notes.

    Notes, and input errors raised in the block, start with the input's name. `formats` are those
    that the user could still choose from, if the text is ambiguous.
    """
    if isinstance(source, str) and _is_text(source):
        name, content = "input", source.removeprefix("\N{BYTE ORDER MARK}")
    else:
        path = SAMPLES / sample if source is None else files.as_path(source)
        try:
            name, content = files.input_name(path), read_text(path)
        except FileNotFoundError as error:
            if isinstance(source, str):
                error.add_note("If this is the input itself, end it with a newline.")
            raise
    with naming_faults(name, formats):
        yield content, lambda remark: note(f"{name}: {remark}")


@contextmanager
def naming_faults(name: str, formats: Sequence[str]) -> Iterator[None]:
    """Raise a fault in a text as an `Error` with the input's name, and the formats to try."""
    try:
        yield
    except text.InputError as error:
        if formats and isinstance(error, text.UnclearError):
            advice = f"mend it, or say what the text is with {option('format')}"
            raise Error(f"{name}: {error}; {advice} ({', '.join(formats)})") from None
        raise Error(f"{name}: {error}") from None


def _is_text(source: str) -> bool:
    """Return whether a string is the input itself, and not a file's name.

    A single line is a file's name, unless it is digits, RLE, or cells that name no file.
    """
    if re.search(r"\n|\A[\d\s]*\Z|\A[\dbo$]+!\Z", source):
        return True
    is_drawn = re.fullmatch(r"[.#*Oo]+|[\dbo.A\s]*[$!][\dbo.A$!\s]*", source)
    return bool(is_drawn) and not os.path.lexists(source)


def check_format(source: object, format: object, formats: Sequence[str]) -> None:
    if format is not None and format not in formats:
        raise Error(f"{option('format')}: expected one of {', '.join(formats)}; not {format!r}")
    if format is not None and is_array(source):
        raise Error(f"{option('format')} is for text, not for an array")


def read_pattern(source: Any, format: str | None, steps: int) -> tuple[arrays.Array, str | None]:
    """Return a Life pattern's cells, and its rule if it names one."""
    from ..solvers import life_patterns

    def check_room(height: int, width: int) -> None:
        room = min(steps, _ROOM_TO_GROW)
        check_board(height + 2 * room, width + 2 * room, f"with room for {room} steps, ")

    check_format(source, format, life_patterns.FORMATS)
    if is_array(source):
        return checked(source, 1, "the pattern", as_bits=True), None
    with reading(source, "life.rle", () if format else life_patterns.FORMATS) as (content, notify):
        cells, rule = life_patterns.parse_pattern(content, notify, format, check_room)
    return bits.Bits.of(cells), rule


def read_npy(source: files.PathLike) -> NDArray[Any]:
    """Memory-map a .npy file, so that one that is too large can be refused before it is read."""
    try:
        return np.asarray(np.lib.format.open_memmap(files.as_path(source), mode="r"))
    except ValueError as error:
        raise Error(f"{source}: not a whole .npy array of numbers ({error})") from None
    except OSError as error:
        if getattr(error, "winerror", None) != 8:  # "Not enough memory", for a file cut short.
            raise
        raise Error(f"{source}: not a whole .npy array of numbers (it is cut short)") from None


def boards_of(source: Any) -> list[arrays.Array]:
    """Split a batch, which is a list, a 3-D array or a .npy file, into its boards."""
    batch = read_npy(source) if is_npy(source) else source
    if isinstance(batch, list | tuple):
        return list(batch)
    if len(getattr(batch, "shape", ())) != 3:
        raise Error(f"{option('batch')} needs an array or a .npy of boards, rows and columns")
    batch = arrays.adopted(batch)
    return [batch[board, ...] for board in range(batch.shape[0])]


def checked(source: Any, highest: int, name: str, as_bits: bool = False) -> arrays.Array:
    """Return a copy of an array or a .npy file as bytes from 0 to `highest`, on the same device.

    With `as_bits`, an array on the host is packed into bits instead.
    """
    array, name = (read_npy(source), f"{source}: {name}") if is_npy(source) else (source, name)
    if len(shape := getattr(array, "shape", ())) == 2:
        check_board(*shape)
    with reading_array():
        cells = arrays.checked_cells(array, highest, name)
    # Copy it, since the caller may change the array before the animation reads it.
    if as_bits and isinstance(cells, np.ndarray):
        return bits.Bits.of(cells)
    return arrays.namespace(cells).asarray(cells, copy=True)


def check_board(height: int, width: int, when: str = "") -> None:
    """Raise Error if a board would have too many cells. `when` starts the message."""
    if height * width > limits.BOARD_CELLS:
        raise Error(
            f"{when}the board would be {height:,}x{width:,},"
            f" past the limit of {limits.BOARD_CELLS:,} cells"
        )


def random_size(source: object, options: Input) -> tuple[int, int] | None:
    """Check the options for a random board, and return its size, or None if none is wanted."""
    if options.random and source is not None:
        raise Error(f"{option('random')} and {option('input')} cannot be used together")
    if options.seed is not None and not options.random:
        raise Error(f"{option('seed')} does nothing without {option('random')}")
    if options.random:
        check_board(*options.random)
    return options.random


def placed(board: arrays.Array, options: Input, steps: int) -> arrays.Array:
    """Return the board on the backend and device that the options and the amount of work select."""
    work = board.shape[0] * board.shape[1] * steps
    with computing():
        place = partial(backends.place, backend=options.backend, device=options.device, work=work)
        if isinstance(board, bits.Bits):
            return board._replace(rows=place(board.rows))
        return place(board)


def backend_lines() -> Iterator[str]:
    """Yield a line for each backend, with its devices and details."""
    for backend, devices, detail in backends.survey():
        yield f"{backend:<7}{', '.join(devices) or 'no':<7} {detail}"
