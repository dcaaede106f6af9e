"""GIFs and PNGs put together by hand, so that they can be as odd as other people's."""

import io
import struct
import zlib

import numpy as np
from PIL import GifImagePlugin, Image

BLACK_WHITE = bytes([0, 0, 0, 255, 255, 255])
FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"


def _palette_flags(palette):
    return 0x80 | (len(palette) // 3).bit_length() - 2 if palette else 0


def gif(width, height, *blocks, palette=BLACK_WHITE, trailer=b";"):
    screen = struct.pack("<6sHHB2x", b"GIF89a", width, height, _palette_flags(palette))
    return screen + palette + b"".join(blocks) + trailer


def gif_frame(indices, top=0, left=0, *, palette=b"", clear=None, disposal=1, size=None, ms=50):
    """`size` is the width and height to state, if not the true ones."""
    image = Image.fromarray(np.array(indices, np.uint8))
    flags = disposal << 2 | (clear is not None)
    control = b"!\xf9" + struct.pack("<BBHBx", 4, flags, ms // 10, clear or 0)
    place = struct.pack("<c4HB", b",", left, top, *size or image.size, _palette_flags(palette))
    return control + place + palette + b"".join(GifImagePlugin.getdata(image))[10:]


def _chunk(kind, data):
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def png(width, depth, colour_type, rows, transparent):
    header = struct.pack(">IIBB3x", width, len(rows), depth, colour_type)
    data = zlib.compress(b"".join(b"\0" + row for row in rows))
    chunks = (b"IHDR", header), (b"tRNS", transparent), (b"IDAT", data), (b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*chunk) for chunk in chunks)


def apng(pictures, numerator, denominator, plays=1):
    """Each picture lasts that fraction of a second."""
    first, *rest = map(Image.fromarray, pictures)
    first.save(file := io.BytesIO(), "PNG", save_all=True, append_images=rest, loop=plays)
    data, at = file.getvalue(), 0
    while (at := data.find(b"\0\0\0\x1afcTL", at)) > 0:
        fields = data[at + 8 : at + 28] + struct.pack(">HH", numerator, denominator)
        data = data[:at] + _chunk(b"fcTL", fields + data[at + 32 : at + 34]) + data[at + 38 :]
        at += 38
    return data


def _riff(kind, data):
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def _three_bytes_each(*numbers):
    return b"".join(int(number).to_bytes(3, "little") for number in numbers)


def webp(width, height, frames, alpha=True, lossless=True):
    """A frame is RGBA, its top and left, and flags: 1 to dispose of it, 2 not to blend it."""
    size = _three_bytes_each(width - 1, height - 1)
    chunks = [_riff(b"VP8X", bytes([2 | alpha << 4, 0, 0, 0]) + size), _riff(b"ANIM", bytes(6))]
    for rgba, top, left, flags in frames:
        image = Image.fromarray(np.array(rgba, np.uint8))
        image.save(file := io.BytesIO(), "WEBP", lossless=lossless, method=0)
        data = file.getvalue()[30 if file.getvalue()[12:16] == b"VP8X" else 12 :]
        place = _three_bytes_each(left // 2, top // 2, image.width - 1, image.height - 1, 50)
        chunks.append(_riff(b"ANMF", place + bytes([flags]) + data))
    return _riff(b"RIFF", b"WEBP" + b"".join(chunks))
