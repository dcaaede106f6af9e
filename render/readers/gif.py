"""Reading GIF files, composited as browsers do it.

The C extension or Pillow decodes each frame. Pillow cannot do the compositing: it disposes to the
background colour where browsers dispose to transparency, and it lets any frame enlarge the canvas
where browsers let only the first.
"""

import io
import struct
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from ..base.boxes import Box
from ..base.limits import COLORS
from ..color.pixels import Pixels, opaque
from .clip import DamageError, as_played, check_size, read_exactly
from .frames import AnimationFile, Disposal, Rectangle, strips

try:
    from . import _gif
except ImportError:
    BUILT = False
else:
    BUILT = True

_HAS_PALETTE, _INTERLACED = 0x80, 0x40
_BLACK = bytes(3)  # For an index past the end of the palette, or a frame with no palette.
_IMAGE, _CONTROL = b",", b"!\xf9"
# Browsers treat disposal method 4 as 3.
_DISPOSALS = {2: Disposal.TO_TRANSPARENT, 3: Disposal.TO_PREVIOUS, 4: Disposal.TO_PREVIOUS}
_LOOP_BLOCKS = (b"\x0bNETSCAPE2.0\x03\x01", b"\x0bANIMEXTS1.0\x03\x01")


class _Block(NamedTuple):
    kind: bytes
    fields: bytes
    palette: bytes = b""
    data: bytes = b""


def open_gif(path: Path) -> AnimationFile:
    plays: int | None = 1
    blocks, first = _blocks(path), None
    screen = next(blocks)
    palettes = {screen.palette}
    for block in blocks:
        if block.kind == b"!\xff" and block.fields.startswith(_LOOP_BLOCKS):
            (repeats,) = struct.unpack_from("<H", block.fields, len(_LOOP_BLOCKS[0]))
            plays = repeats + 1 if repeats else None
        elif block.kind == _IMAGE:
            first = first or _box(block)
            palettes.add(block.palette)
    width, height = struct.unpack_from("<HH", screen.fields)
    whole = Box(0, 0, height, width).union(first or Box(0, 0, 0, 0))
    check_size(whole.width, whole.height)
    colors = np.frombuffer(b"".join([_BLACK, *palettes]), np.uint8).reshape(-1, 3)
    return AnimationFile(whole, partial(_frames, path, whole), plays, colors)


def _blocks(path: Path) -> Iterator[_Block]:
    """Yield the logical screen descriptor, then each extension and image block."""
    with path.open("rb") as file:
        screen = read_exactly(file, 13)[6:]
        yield _Block(b"screen", screen, _palette(file, screen[4]))
        frame_is_due = True
        # Some encoders pad between blocks. Browsers stop at any other byte, or at end of file.
        while (introducer := file.read(1)) in (b"!", _IMAGE, b"\0"):
            if introducer == b"!":
                kind = introducer + read_exactly(file, 1)
                frame_is_due |= kind == _CONTROL
                yield _Block(kind, _sub_blocks(file))
            elif introducer == _IMAGE:
                frame_is_due, fields = False, read_exactly(file, 9)
                palette = _palette(file, fields[8])
                yield _Block(introducer, fields, palette, read_exactly(file, 1) + _sub_blocks(file))
        if frame_is_due and introducer != b";":
            raise DamageError(
                f"it is corrupt at byte {file.tell():,}" if introducer else "it is truncated"
            )


def _sub_blocks(file: BinaryIO) -> bytes:
    """Read a chain of data sub-blocks, keeping their length bytes and the terminator."""
    parts = [read_exactly(file, 1)]
    while length := parts[-1][-1]:
        parts.append(read_exactly(file, length + 1))
    return b"".join(parts)


def _palette(file: BinaryIO, flags: int) -> bytes:
    return read_exactly(file, 6 << (flags & 7)) if flags & _HAS_PALETTE else b""


def _box(image: _Block) -> Box:
    left, top, width, height = struct.unpack_from("<4H", image.fields)
    return Box(top, left, height, width)


def _frames(path: Path, whole: Box) -> Iterator[Rectangle]:
    blocks = _blocks(path)
    screen = next(blocks)
    control = no_control = (0, 0, 0)
    for block in blocks:
        if block.kind == _CONTROL:
            control = struct.unpack_from("<xBHB", block.fields)
        elif block.kind == _IMAGE:
            (flags, delay, transparent), control = control, no_control
            palette = block.palette or screen.palette
            draw = partial(_draw, block, palette, transparent if flags & 1 else None)
            disposal = _DISPOSALS.get(flags >> 2 & 7, Disposal.KEEP)
            yield Rectangle(_box(block).overlap(whole), draw, as_played(10 * delay), disposal)


def _draw(block: _Block, palette: bytes, transparent: int | None, area: Pixels) -> None:
    colors = opaque(np.frombuffer(palette + _BLACK * COLORS, np.uint8, 3 * COLORS).reshape(-1, 3))
    is_usual = area.shape == _box(block)[2:] and not block.fields[8] & _INTERLACED
    transparent_index = -1 if transparent is None else transparent
    if BUILT and is_usual and _gif.draw(area, block.data, colors.tobytes(), transparent_index):
        return
    if transparent is not None:
        colors[transparent] = 0
    for rows, strip in strips(area, _decode(block)):
        indices = np.asarray(strip)
        rows *= transparent is not None and indices == transparent
        rows |= colors.take(indices, mode="clip")


def _decode(block: _Block) -> Image.Image:
    """Decode a frame's palette indices with Pillow, by wrapping it in a GIF of its own."""
    _, _, height, width = _box(block)
    check_size(width, height)
    screen = struct.pack("<6sHH3x", b"GIF89a", width, height)
    place = struct.pack("<c4xHHB", _IMAGE, width, height, block.fields[8] & _INTERLACED)
    return Image.open(io.BytesIO(screen + place + block.data + b";"), formats=["GIF"])
