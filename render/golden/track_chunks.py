"""Storing tracks in a golden, as private PNG chunks that viewers pass over."""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.boxes import Box
from ..base.errors import Error
from ..base.png_chunks import chunk
from ..readers.png import chunks
from ..readers.tracks import Encoding, MarkPlaces, StepValues, Track

_TRACK, _STEP = b"grTK", b"grST"
_GAP, _NO_DATA, _FIRST_LEVEL = 0, 1, 2  # The numbers that are stored for amounts.
_FARTHEST_LEVEL = 2**40
_LARGEST_CHUNK = 16 * limits.PICTURE_PIXELS  # Bytes, unpacked.


def chunks_of(tracks: Sequence[Track]) -> Iterator[bytes]:
    """Yield a chunk for each track, and after it one for each of its steps."""
    for name, encoding, steps, shrink, is_window, _ in tracks:
        rounded = encoding._replace(is_rounded=encoding.kind == "amounts")
        yield _packed(_TRACK, [name, rounded, shrink, is_window])
        before: NDArray[Any] = np.empty(0, np.uint64)
        for step, box, cells, background, marks, facts in steps():
            numbers = _levels(cells, encoding) if encoding.kind == "amounts" else cells
            changes = numbers.astype(np.uint64) ^ _baseline(before, numbers.shape)
            arrays = [changes.astype(np.min_scalar_type(changes.max(initial=0)))]
            arrays += [array for mark in marks.values() for array in mark[:2] if array is not None]
            forms = {name: (m.values is not None, m.has_order) for name, m in marks.items()}
            yield _packed(_STEP, [step, box, background, forms, facts], arrays)
            before = numbers


def read_tracks(path: Path) -> list[Track]:
    """Return a golden's tracks. One from an earlier release, or of bare pictures, has none."""
    with _naming_damage(path):
        headings = (_unpacked(data)[0] for kind, data in chunks(path) if kind == _TRACK)
        return [
            Track(
                name,
                Encoding(*encoding),
                partial(_steps, path, at, Encoding(*encoding)),
                shrink,
                is_window,
            )
            for at, (name, encoding, shrink, is_window) in enumerate(headings)
        ]


def _steps(path: Path, track: int, encoding: Encoding) -> Iterator[StepValues]:
    at, numbers = -1, np.empty(0, np.uint64)
    with _naming_damage(path):
        for kind, data in chunks(path):
            if (at := at + (kind == _TRACK)) > track or kind == b"IDAT":
                if not numbers.size:
                    raise ValueError("a panel has no steps")
                return
            if at == track and kind == _STEP:
                (step, box, background, forms, facts), arrays = _unpacked(data)
                changes = next(arrays).reshape(box[2:])
                numbers = changes.astype(np.uint64) ^ _baseline(numbers, changes.shape)
                marks = {
                    name: MarkPlaces(next(arrays), next(arrays) if has_values else None, has_order)
                    for name, (has_values, has_order) in forms.items()
                }
                cells = _amounts(numbers, encoding) if encoding.kind == "amounts" else numbers
                yield StepValues(step, Box(*box), cells, background, marks, facts)


def _baseline(before: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.uint64]:
    """Return what a step is stored as a change to: the one before, if that has the same shape."""
    return before.astype(np.uint64) if before.shape == shape else np.zeros(shape, np.uint64)


def _levels(amounts: NDArray[Any], encoding: Encoding) -> NDArray[np.uint64]:
    """Return each amount's level from the low end, unsigned by interleaving the negative ones."""
    finite = np.where(np.isfinite(amounts), amounts, encoding.low)
    with np.errstate(over="ignore"):
        levels = np.rint((finite - encoding.low) / encoding.level_size).clip(
            -_FARTHEST_LEVEL, _FARTHEST_LEVEL
        )
    numbers = _FIRST_LEVEL + 2 * np.abs(levels) - (levels < 0)
    special = [np.isnan(amounts), np.isinf(amounts)]
    return np.select(special, [_GAP, _NO_DATA], numbers).astype(np.uint64)


def _amounts(numbers: NDArray[np.uint64], encoding: Encoding) -> NDArray[np.float64]:
    counted = numbers.astype(np.int64) - _FIRST_LEVEL
    levels = np.where(counted % 2, -(counted + 1) // 2, counted // 2)
    special = [numbers == _GAP, numbers == _NO_DATA]
    return np.select(special, [np.nan, np.inf], encoding.low + levels * encoding.level_size)


def _packed(kind: bytes, heading: Any, arrays: Sequence[NDArray[Any]] = ()) -> bytes:
    little = [array.astype(array.dtype.newbyteorder("<")) for array in arrays]
    line = json.dumps([heading, [(a.dtype.str, a.shape) for a in little]], separators=(",", ":"))
    parts = [line.encode(), b"\n", *(array.tobytes() for array in little)]
    return chunk(kind, zlib.compress(b"".join(parts)))


def _unpacked(data: bytes) -> tuple[Any, Iterator[NDArray[Any]]]:
    line, _, rest = zlib.decompressobj().decompress(data, _LARGEST_CHUNK).partition(b"\n")
    (heading, forms), arrays, start = json.loads(line), [], 0
    for dtype, shape in forms:
        arrays.append(np.frombuffer(rest, dtype, int(np.prod(shape)), start).reshape(shape))
        start += arrays[-1].nbytes
    return heading, iter(arrays)


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, StopIteration, zlib.error) as error:
        raise Error(f"{path}: its values are corrupt ({error})") from None
