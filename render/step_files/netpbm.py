"""Reading PBM, PGM and PPM pictures that follow each other in a file or a pipe.

Pillow can read only the first of those, and rescales the numbers in a deep grey one.
"""

import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.errors import Error
from ..base.inputs import Input
from ..readers.clip import DamageError, check_size, read_exactly
from .pictures import as_step
from .reading import Reading

_CHANNELS = {b"P1": 1, b"P2": 1, b"P3": 3, b"P4": 1, b"P5": 1, b"P6": 3}
_MOST_DIGITS, _LONGEST_COMMENT = 10, 2**16


def netpbm_steps(sources: Iterable[Input], reading: Reading) -> Iterator[NDArray[Any]]:
    for source in sources:
        number = 0
        try:
            for cells in pictures_in(source.stream, reading.wants_values):
                yield as_step(cells, reading)
                number += 1
        except DamageError as error:
            raise Error(f"{source.name}: picture {number}: {error}") from None


def pictures_in(stream: BufferedReader, wants_values: bool = False) -> Iterator[NDArray[Any]]:
    """Yield each picture as soon as it has come, so that a pipe may be endless."""
    while _skip_blanks(stream):
        yield _picture(stream, wants_values)


def _picture(stream: BufferedReader, wants_values: bool) -> NDArray[Any]:
    """Read one picture. It is RGBA, unless it is grey and its numbers are deep or wanted."""
    if (magic := stream.read(2)) not in _CHANNELS:
        raise DamageError("it does not start with P1 to P6; is the size of the one before right?")
    has_crlf = stream.peek(2)[:2] == b"\r\n"
    width, height = _header_number(stream, has_crlf), _header_number(stream, has_crlf)
    check_size(width, height)
    is_bitmap, channels = magic in (b"P1", b"P4"), _CHANNELS[magic]
    if not 0 < (brightest := 1 if is_bitmap else _header_number(stream, has_crlf)) < 2**16:
        raise DamageError(f"its greatest level is {brightest}, not from 1 to 65535")
    count = height * width * channels
    samples: NDArray[Any]
    if magic < b"P4":
        samples = _written_samples(stream, count, is_bitmap)
    elif is_bitmap:
        rows = np.frombuffer(read_exactly(stream, height * -(-width // 8)), np.uint8)
        samples = np.unpackbits(rows.reshape(height, -1), axis=1, count=width)
    else:
        dtype = np.dtype(">u2" if brightest > 255 else "u1")
        samples = np.frombuffer(read_exactly(stream, count * dtype.itemsize), dtype)
    if samples.max() > brightest:
        raise DamageError(f"it holds {samples.max()}, but its header stops at {brightest}")
    if channels == 1 and (brightest > 255 or wants_values):
        return samples.astype(np.uint16).reshape(height, width)
    levels = np.rint(np.arange(brightest + 1) * 255 / brightest).astype(np.uint8)
    if brightest != 255:
        samples = (levels[::-1] if is_bitmap else levels).take(samples)  # A bitmap's 1 is black.
    rgba = np.full((height, width, 4), 255, np.uint8)
    for channel in range(3):
        rgba[..., channel] = samples.reshape(height, width, channels)[..., channel % channels]
    return rgba


def _skip_blanks(stream: BufferedReader) -> bool:
    """Skip white space and comments, and return whether anything follows them."""
    while (byte := stream.peek(1)[:1]).isspace() or byte == b"#":
        stream.readline(_LONGEST_COMMENT if byte == b"#" else 1)
    return bool(byte)


def _header_number(stream: BufferedReader, has_crlf: bool) -> int:
    """Read a number, and the one character of white space that ends it."""
    _skip_blanks(stream)
    digits = b""
    while (byte := read_exactly(stream, 1)).isdigit() and len(digits) < _MOST_DIGITS:
        digits += byte
    if byte == b"#":
        byte = stream.readline(_LONGEST_COMMENT)[-1:]
    if not (digits and byte.isspace()):
        raise DamageError("its header is not a width, a height and a greatest level")
    if has_crlf and byte == b"\r":  # Windows ended the line.
        stream.read(1)
    return int(digits)


def _written_samples(stream: BufferedReader, count: int, is_bitmap: bool) -> NDArray[np.uint32]:
    """Read samples that are written in decimal, up to the next picture."""
    samples, filled, rest = np.empty(count, np.uint32), 0, b""
    while filled < count:
        ahead = re.match(rb"[\d\s]*", stream.peek(1))
        text = rest + (fresh := stream.read(ahead.end() if ahead else 0))
        words = re.findall(rb"\d", text) if is_bitmap else text.split()
        rest = words.pop() if fresh[-1:].isdigit() and not is_bitmap else b""  # It may go on.
        if filled + len(words) > count or max(map(len, [rest, *words])) >= _MOST_DIGITS:
            raise DamageError("it has more samples, or larger ones, than its header says")
        samples[filled : filled + len(words)] = list(map(int, words))
        filled += len(words)
        if not fresh and filled < count:
            if stream.peek(1)[:1] != b"#":
                raise DamageError(f"it has {filled:,} whole numbers of the {count:,} that it needs")
            stream.readline(_LONGEST_COMMENT)
    return samples
