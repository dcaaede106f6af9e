"""The golden format: an ordinary APNG, with a text chunk that gives its version."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..base import limits
from ..base.errors import Error
from ..base.files import replacing
from ..base.png_chunks import chunk
from ..model.picture import Band
from ..readers import Clip, open_clip
from ..readers.clip import Pixels
from ..writers import apng, png
from ..writers.changes import Patch, patches
from ..writers.threads import encoded
from .naming import KEYWORD, mark_of

VERSION = "1"
_UNTIMED = "untimed"
PREVIEW_MILLISECONDS = 200  # For pictures that have no timing of their own.
_LONGEST_DELAY = 65_535


class _Whole(NamedTuple):
    bands: Sequence[Band]
    milliseconds: int


def read_stored(path: Path) -> Clip:
    """Any file or folder; a golden is held to its version and flags."""
    clip = open_clip(path)
    version, *_ = mark_of(path) or [VERSION]
    if version != VERSION:
        raise Error(f"{path}: this golden has format {version}; it needs a newer gridreel")
    if is_untimed(path):
        return Clip(lambda: (still._replace(milliseconds=None) for still in clip.stills()))
    return clip.rounded() if mark_of(path) else clip


def is_untimed(path: Path) -> bool:
    return _UNTIMED in (mark_of(path) or [])


def write_golden(clip: Clip, path: Path) -> None:
    first = next(clip.stills())
    size = first.pixels.shape[1], len(first.pixels)
    palette, count = _survey(clip)
    depth = 8 if palette is None else png.bit_depth(palette)

    def encode(patch: Patch) -> apng.Part:
        ((pixels, _),) = patch.bands
        rows = (
            pixels.view(np.uint8)
            if palette is None
            else palette.searchsorted(pixels).astype(np.uint8)
        )
        data = png.image_data([Band(rows, 1)], depth)
        return apng.Part(patch.left, patch.top, patch.size, patch.milliseconds, data)

    mark = VERSION if first.milliseconds else f"{VERSION} {_UNTIMED}"
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(png.header(size, depth, png.RGBA if palette is None else png.PALETTE))
        file.write(chunk(b"tEXt", KEYWORD + mark.encode()))
        if palette is not None:
            rgba = palette[:, None].view(np.uint8)
            file.write(chunk(b"PLTE", rgba[:, :3].tobytes()))
            if rgba[:, 3].min() < 255:
                file.write(chunk(b"tRNS", rgba[:, 3].tobytes()))
        apng.write_parts(file, encoded(encode, patches(_wholes(clip)), size), count, clip.plays)


def _wholes(clip: Clip) -> Iterator[_Whole]:
    for still in clip.stills():
        milliseconds = round(still.milliseconds or PREVIEW_MILLISECONDS)
        pieces = -(-milliseconds // _LONGEST_DELAY)
        for piece in range(pieces):
            yield _Whole([Band(still.pixels, 1)], (milliseconds + piece) // pieces)


def _survey(clip: Clip) -> tuple[Pixels | None, int]:
    """The sorted colours, if a palette can hold them, and the number of frames."""
    colours: set[object] | None = set()
    count = 0
    for (band,), _ in _wholes(clip):
        count += 1
        if colours is not None:
            found = Image.fromarray(band.indices[..., None].view(np.uint8)).getcolors(
                limits.COLOURS
            )
            colours.update(colour for _, colour in found or [])
            colours = colours if found and len(colours) <= limits.COLOURS else None
    if colours is None:
        return None, count
    return np.sort(np.array(list(colours), np.uint8).view(np.uint32)[:, 0]), count
