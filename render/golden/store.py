"""The golden format: an ordinary APNG, with a text chunk that gives its version."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..base import limits
from ..base.boxes import Box
from ..base.changes import catch_up
from ..base.drafts import replacing
from ..base.errors import Error
from ..base.png_chunks import chunk
from ..color.pixels import Pixels, with_colors_of
from ..draw.picture import Band, Part
from ..readers import Clip, open_clip
from ..readers.clip import Geometry
from ..writers import apng, png
from ..writers.patches import Patch
from .naming import KEYWORD, mark_of
from .track_chunks import chunks_of, read_tracks
from .tracking import with_samples

VERSION = "1"
_UNTIMED = "untimed"
_CELLS = b"gridreel-cells\0"
_HEAD_BYTES = 300
PREVIEW_MILLISECONDS = 200  # For pictures that have no timing of their own.
_LONGEST_DELAY = 65_535


def read_stored(path: Path) -> Clip:
    """Read any animation file or folder of PNGs. For a golden, check its version and flags."""
    clip = open_clip(path)
    version, *_ = mark_of(path) or [VERSION]
    if version != VERSION:
        raise Error(f"{path}: this golden has format {version}; it needs a newer gridreel")
    if not mark_of(path):
        return with_samples(clip)
    tracks = read_tracks(path)
    if is_untimed(path):
        return Clip(lambda: (s._replace(milliseconds=None) for s in clip.stills()), tracks=tracks)
    return clip.rounded()._replace(geometry=_geometry_of(path), tracks=tracks)


def _geometry_of(path: Path) -> Geometry | None:
    """Return the geometry stored in a golden, or None if it is absent or invalid.

    An invalid one is not an error, because the geometry only improves messages.
    """
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not (found := re.search(re.escape(_CELLS) + rb"((?:-?\d{1,19} ){8});", head)):
        return None
    top, left, height, width, scale, row, column, shrink = map(int, found[1].split())
    stage, whole = (
        Box(top, left, height, width),
        Box(0, 0, *struct.unpack_from(">II", head, 16)[::-1]),
    )
    if min(height, width, scale, shrink) < 1 or height % scale or width % scale:
        return None
    return Geometry(stage, scale, (row, column), shrink) if stage.overlap(whole) == stage else None


def is_untimed(path: Path) -> bool:
    return _UNTIMED in (mark_of(path) or [])


def write_golden(clip: Clip, path: Path) -> None:
    first = next(clip.stills())
    size = first.pixels.shape[1], len(first.pixels)
    palette, count = _palette_and_frame_count(clip)
    depth = 8 if palette is None else png.bit_depth(palette)

    def encode(patch: Patch) -> tuple[bytes, bool]:
        ((pixels, _),) = patch.bands
        cells = pixels.view(np.uint8) if palette is None else palette.searchsorted(pixels)
        return png.image_data([Band(cells.astype(np.uint8, copy=False), 1)], depth), False

    mark = VERSION if first.milliseconds else f"{VERSION} {_UNTIMED}"
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(png.header(size, depth, png.RGBA if palette is None else png.PALETTE))
        file.write(chunk(b"tEXt", KEYWORD + mark.encode()))
        if cells := clip.geometry:
            numbers = *cells.stage, cells.scale, *cells.corner, cells.shrink
            file.write(chunk(b"tEXt", _CELLS + " ".join([*map(str, numbers), ";"]).encode()))
        file.writelines(chunks_of(clip.tracks))
        if palette is not None:
            rgba = palette[:, None].view(np.uint8)
            file.write(chunk(b"PLTE", rgba[:, :3].tobytes()))
            if rgba[:, 3].min() < 255:
                file.write(chunk(b"tRNS", rgba[:, 3].tobytes()))
        frames = apng.Frames(file.write, encode, size, count, clip.plays)
        try:
            for parts, milliseconds in _changes(clip):
                frames.add(parts, milliseconds)
            frames.close()
        finally:
            frames.stop()


def _changes(clip: Clip) -> Iterator[tuple[list[Part], int]]:
    """Yield each frame's changed parts and its delay. A very long delay takes several frames."""
    shown = None
    for still in clip.stills():
        if shown is None:
            shown, changed = still.pixels.copy(), Box(0, 0, *still.pixels.shape)
        else:
            changed = catch_up(shown, still.pixels)
        parts = [Part(*changed[:2], shown[changed.slices].copy())] if changed.height else []
        milliseconds = round(still.milliseconds or PREVIEW_MILLISECONDS)
        pieces = -(-milliseconds // _LONGEST_DELAY)
        for piece in range(pieces):
            yield [] if piece else parts, (milliseconds + piece) // pieces


def _palette_and_frame_count(clip: Clip) -> tuple[Pixels | None, int]:
    """Return the clip's sorted colours (None if too many for a palette) and its frame count."""
    colors: Pixels | None = np.empty(0, np.uint32)
    count = 0
    for parts, _ in _changes(clip):
        count += 1
        if colors is not None and parts:
            colors = with_colors_of(parts[0].indices, colors, limits.COLORS)
    return colors, count
