"""GIF, composited as browsers do it.

Pillow decodes each rectangle but not the whole: it disposes to the background colour where
browsers dispose to transparency, and takes a file cut between frames for a shorter one.
"""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from .clip import Clip, DamageError, Pixels, Still, as_played, check_size, opaque, read_exactly

_HAS_PALETTE, _INTERLACED = 0x80, 0x40
_TO_TRANSPARENT, _TO_PREVIOUS = 2, 3
_LOOP_BLOCKS = (b"\x0bNETSCAPE2.0\x03\x01", b"\x0bANIMEXTS1.0\x03\x01")


class _Block(NamedTuple):
    kind: bytes
    fields: bytes
    palette: Pixels | None = None
    data: bytes = b""


def open_gif(path: Path) -> Clip:
    plays: int | None = 1
    for block in _blocks(path):
        if block.kind == b"!\xff" and block.fields.startswith(_LOOP_BLOCKS):
            (repeats,) = struct.unpack_from("<H", block.fields, len(_LOOP_BLOCKS[0]))
            plays = repeats + 1 if repeats else None
    return Clip(lambda: _stills(path), plays)


def _blocks(path: Path) -> Iterator[_Block]:
    with path.open("rb") as file:
        screen = read_exactly(file, 13)[6:]
        check_size(*struct.unpack_from("<HH", screen))
        yield _Block(b"screen", screen, _palette(file, screen[4]))
        while (introducer := read_exactly(file, 1)) != b";":
            if introducer == b"!":
                yield _Block(introducer + read_exactly(file, 1), _sub_blocks(file))
            elif introducer == b",":
                fields = read_exactly(file, 9)
                palette = _palette(file, fields[8])
                yield _Block(introducer, fields, palette, read_exactly(file, 1) + _sub_blocks(file))
            elif introducer != b"\0":  # Some encoders pad between blocks.
                raise DamageError(f"it is corrupt at byte {file.tell():,}")


def _sub_blocks(file: BinaryIO) -> bytes:
    parts = [read_exactly(file, 1)]
    while length := parts[-1][-1]:
        parts.append(read_exactly(file, length + 1))
    return b"".join(parts)


def _palette(file: BinaryIO, flags: int) -> Pixels | None:
    if not flags & _HAS_PALETTE:
        return None
    rgb = np.frombuffer(read_exactly(file, 6 << (flags & 7)), np.uint8).reshape(-1, 3)
    return opaque(rgb)


def _stills(path: Path) -> Iterator[Still]:
    blocks = _blocks(path)
    screen = next(blocks)
    canvas = np.zeros(struct.unpack_from("<HH", screen.fields)[::-1], np.uint32)
    control = no_control = (0, 0, 0)
    for block in blocks:
        if block.kind == b"!\xf9":
            control = struct.unpack_from("<xBHB", block.fields)
        elif block.kind == b",":
            (flags, delay, transparent), control = control, no_control
            left, top, width, height = struct.unpack_from("<4H", block.fields)
            area = np.s_[top : top + height, left : left + width]
            shown = canvas.copy()
            rows, columns = shown[area].shape
            indices = _indices(block, width, height)[:rows, :columns]
            palette = screen.palette if block.palette is None else block.palette
            drawn = indices != transparent if flags & 1 else True
            if palette is None or indices.max(initial=0, where=drawn) >= len(palette):
                raise DamageError("it is corrupt: a pixel has no colour in the palette")
            np.copyto(shown[area], palette.take(indices, mode="clip"), where=drawn)
            yield Still(shown, as_played(10 * delay))
            disposal = flags >> 2 & 7
            if disposal == _TO_TRANSPARENT:
                canvas = shown.copy()
                canvas[area] = 0
            elif disposal not in (_TO_PREVIOUS, _TO_PREVIOUS + 1):  # Browsers read 4 as 3.
                canvas = shown


def _indices(block: _Block, width: int, height: int) -> Pixels:
    check_size(width, height)
    screen = struct.pack("<6sHH3x", b"GIF89a", width, height)
    place = struct.pack("<c4xHHB", b",", width, height, block.fields[8] & _INTERLACED)
    return np.asarray(Image.open(io.BytesIO(screen + place + block.data + b";"), formats=["GIF"]))
