"""Reading pictures as steps. They hold colours, except that deep greys are numbers."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.errors import Error, option
from ..base.inputs import Input
from ..base.png_chunks import SIGNATURE
from ..color.pixels import channels_of
from ..data.frame import Frame
from ..readers import open_clip
from ..readers.clip import DamageError, check_size
from .reading import Reading

_COLOR_TYPE_AT, _GREY_TYPES = 25, (0, 4)  # In a PNG file.
_STARTS_AND_ENDS = {SIGNATURE: b"IEND\xaeB`\x82", b"\xff\xd8": b"\xff\xd9"}


def plays_of(source: Input) -> int | None:
    with _naming(source):
        return open_clip(source.on_disk).plays


def animation_steps(sources: Iterable[Input], reading: Reading) -> Iterator[Frame]:
    """Yield the pictures of GIF, PNG and WebP files, with their durations."""
    for source in sources:
        with _naming(source):
            clip = open_clip(source.on_disk)
            is_grey = clip.low_bytes and source.start[_COLOR_TYPE_AT] in _GREY_TYPES
            low_bytes = clip.low_bytes() if clip.low_bytes and is_grey else None
            count = 0
            for still in clip.stills():
                count += 1
                cells = as_step(still.rgba, reading)
                if low_bytes:
                    cells = _deep_grey(still.rgba, channels_of(next(low_bytes)))
                # A folder's GIFs may each claim a delay, which nobody chose.
                delay = None if reading.is_part else still.milliseconds
                yield Frame(cells, duration=reading.duration(float(delay) if delay else None))
            _check_is_alone(source, count)


def still_steps(sources: Iterable[Input], reading: Reading) -> Iterator[NDArray[Any]]:
    """Yield each page of the pictures that imageio reads through Pillow."""
    import imageio.v3 as imageio

    for source in sources:
        with _naming(source), source.on_disk.open("rb") as file:
            with _decoding():
                pages: Any = imageio.imopen(file, "r", plugin="pillow")
                count = pages.properties(index=...).shape[0]
            with pages:
                for page in range(count):
                    with _decoding():
                        check_size(*pages.properties(index=page).shape[1::-1])
                        mode = pages.metadata(index=page)["mode"]
                        cells = pages.read(
                            index=page, mode=None if mode[0] in "IF" else "RGBA", rotate=True
                        )
                    yield as_step(cells, reading)
            _check_is_alone(source, count)


def as_step(cells: NDArray[Any], reading: Reading) -> NDArray[Any]:
    """Return a picture's cells, as numbers if the user has colours for those."""
    if not reading.wants_values or cells.ndim == 2:
        return cells
    if (cells[..., 1:3] != cells[..., :1]).any():
        raise Error(f"these pictures have their own colours, so leave out {option('colors')}")
    return _where_opaque(cells[..., 0], cells)


def _deep_grey(high: NDArray[np.uint8], low: NDArray[np.uint8]) -> NDArray[Any]:
    """Return the numbers in a grey picture of 16 bits."""
    return _where_opaque(high[..., 0].astype(np.uint16) << 8 | low[..., 0], high)


def _where_opaque(numbers: NDArray[Any], rgba: NDArray[Any]) -> NDArray[Any]:
    """Return the numbers, with no data where their picture is transparent."""
    return numbers if rgba[..., 3].all() else np.where(rgba[..., 3], numbers, np.nan)


def _check_is_alone(source: Input, count: int) -> None:
    """Refuse several PNGs or JPEGs in one file, of which a decoder sees only the first."""
    for start, end in _STARTS_AND_ENDS.items():
        is_still = count == 1 and source.start.startswith(start)
        if is_still and end + source.start[:12] in source.on_disk.read_bytes():
            raise DamageError("it holds several pictures; write a file for each, or pipe PPM")


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of odd tags, and of sizes that we refuse.
            yield
    except (DamageError, MemoryError):
        raise
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        cause = error.__cause__ or error
        if "decompression bomb" in str(cause):
            raise DamageError("it is past the limit for a picture") from None
        raise DamageError(
            "it is damaged, or a kind that Pillow cannot decode, such as a TIFF of 64-bit numbers;"
            " save it as PNG or .npy"
        ) from None


@contextmanager
def _naming(source: Input) -> Iterator[None]:
    """Start a message with the input's name, and not with that of its temporary copy."""
    try:
        yield
    except DamageError as error:
        raise Error(f"{source.name}: {error}") from None
    except Error as error:
        raise Error(str(error).replace(str(source.on_disk), source.name)) from None
