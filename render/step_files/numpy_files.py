"""Reading the arrays in .npy and .npz files, without bringing them whole into memory."""

import io
import math
import mmap
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.errors import Error
from ..base.inputs import Input
from ..data.frame import Frame
from .reading import Reading
from .records import steps_of, steps_of_record

_LONGEST_HEADER = 2**14
_SMALL_BYTES = 2**26  # A member of an archive that is larger goes to the disk.


def npy_steps(sources: Iterable[Input], reading: Reading) -> Iterable[object]:
    """Return the steps of .npy files, each of which may hold several arrays."""
    named = ((s.name, array) for s in sources for array in _arrays_in(_mapped(s.on_disk), s.name))
    first = list(islice(named, 1 if reading.is_part else 2))
    if len(first) == 1 and not reading.is_part:
        return _as_steps(*first[0], reading, is_part=False)
    parts = (_as_steps(name, array, reading, is_part=True) for name, array in chain(first, named))
    return (step for steps in parts for step in steps)


def npz_steps(sources: Iterable[Input], reading: Reading) -> Iterator[object]:
    import zipfile
    import zlib

    for source in sources:
        try:
            with zipfile.ZipFile(source.on_disk) as archive:
                steps = steps_of_record(_Members(archive, source), source.name, reading)
                yield from _as_points(steps, source.name, reading) if reading.has_points else steps
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as why:
            raise Error(f"{source.name}: not a whole .npz file ({why})") from None


class _Members(Mapping[str, NDArray[Any]]):
    """The arrays of an archive by name. A small one is unpacked whenever it is asked for."""

    def __init__(self, archive: Any, source: Input) -> None:
        self._archive, self._source = archive, source
        self._copies: dict[str, bytes | mmap.mmap] = {}  # Of the large ones, on the disk.
        members = filter(self._holds_no_objects, archive.infolist())
        self._members = {member.filename.removesuffix(".npy"): member for member in members}

    def _holds_no_objects(self, member: Any) -> bool:
        """Return whether a member may be cells or facts. A dict of parameters is neither."""
        with self._archive.open(member) as packed:
            return b"'descr': '|O'" not in packed.read(64)

    def __getitem__(self, name: str) -> NDArray[Any]:
        member = self._members[name]
        if (data := self._copies.get(name)) is None:
            with self._archive.open(member) as packed:
                if member.file_size <= _SMALL_BYTES:
                    data = packed.read(member.file_size)
                else:
                    data = self._copies[name] = _mapped(self._source.copied(packed))
        return next(_arrays_in(data, f"{self._source.name}: {name}"))

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)


def _as_steps(name: str, array: NDArray[Any], reading: Reading, is_part: bool) -> Iterable[object]:
    if reading.has_points:
        return _as_points(array if array.ndim > 2 else [array], name, reading)
    if array.ndim == 2 and not is_part:
        return list(array)  # Rows, which stack.
    return steps_of(array, name, reading, is_part)


def _as_points(steps: Iterable[Any], name: str, reading: Reading) -> Iterator[object]:
    from .text.grid import Grid
    from .text.points import point_steps

    frames = (step if isinstance(step, Frame) else Frame(step) for step in steps)
    grids = (Grid(name, 0, frame.cells, facts=frame.facts) for frame in frames)
    return point_steps(grids, reading)


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _arrays_in(data: bytes | mmap.mmap, name: str) -> Iterator[NDArray[Any]]:
    """Yield the arrays that calls to `np.save` wrote one after another, as views of the data."""
    at = 0
    while at < len(data) or not at:
        try:
            header = io.BytesIO(data[at : at + _LONGEST_HEADER])
            shape, is_fortran, dtype = _read_header(header)
            at += header.tell()
            if dtype.hasobject or dtype.kind == "V":
                raise ValueError("it holds objects or records")
            if (size := math.prod(shape) * dtype.itemsize) > len(data) - at:
                raise ValueError("it is cut short")
            array: NDArray[Any] = np.ndarray(shape, dtype, data, at, order="CF"[is_fortran])  # type: ignore[arg-type]
        except Exception as error:  # A header is Python source, and can fail in many ways.
            cause = str(error).partition("\n")[0][:80]
            raise Error(f"{name}: not a whole .npy array of numbers ({cause})") from None
        yield array
        at += size


def _read_header(header: io.BytesIO) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    npy = np.lib.format
    is_first_version = npy.read_magic(header) == (1, 0)
    with warnings.catch_warnings(action="ignore"):  # Of a header from Python 2, or an old type.
        return (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(
            header
        )
