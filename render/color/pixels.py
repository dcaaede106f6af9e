"""True-colour pixels. Each is its RGBA bytes as one uint32, and is 0 if its alpha is 0."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .colors import Color

Pixels: TypeAlias = NDArray[np.uint32]


def channels_of(pixels: Pixels) -> NDArray[np.uint8]:
    """Return a view of the pixels with a last axis of red, green, blue and alpha."""
    return pixels[..., None].view(np.uint8)


def opaque(colors: NDArray[np.uint8]) -> Pixels:
    """Convert rows of red, green and blue to opaque pixels."""
    # Each is read with the byte after it, which becomes its alpha. That is one quick pass.
    data = np.asarray(colors, np.uint8).tobytes() + b"\0"
    words = np.ndarray(len(colors), "<u4", data, strides=3)
    pixels: Pixels = (words | 0xFF000000).astype("<u4", copy=False).view(np.uint32)
    return pixels


def with_colors_of(pixels: Pixels, known: Pixels, most: int) -> Pixels | None:
    """Return the known colours and a 2-D array's, sorted, or None (quickly) if over `most`."""
    from PIL import Image

    found = Image.fromarray(channels_of(np.ascontiguousarray(pixels))).getcolors(most)
    if found is None:
        return None
    new = np.array([rgba for _, rgba in found], np.uint8).view(np.uint32)
    colors = sorted({*known.tolist(), *new.ravel().tolist()})
    return np.array(colors, np.uint32) if len(colors) <= most else None


def on_page(pixels: Pixels, page: Color) -> Pixels:
    """Return the pixels composited over the page's colour, so that all are opaque."""
    if not pixels.size or pixels.view("<u4").min() >> 24 == 255:  # Alpha is the top byte.
        return pixels
    rgba = channels_of(pixels).astype(np.uint16)
    alpha = rgba[..., 3:]
    mixed = (rgba * alpha + np.array([*page, 0], np.uint16) * (255 - alpha) + 127) // 255
    mixed[..., 3] = 255
    result: Pixels = mixed.astype(np.uint8).view(np.uint32)[..., 0]
    return result
