"""True colour. A pixel is its RGBA bytes as one uint32, and 0 wherever alpha is."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .colors import Color

Pixels: TypeAlias = NDArray[np.uint32]


def channels_of(pixels: Pixels) -> NDArray[np.uint8]:
    """With a last axis of red, green, blue and alpha."""
    return pixels[..., None].view(np.uint8)


def opaque(colors: NDArray[np.uint8]) -> Pixels:
    """From a list of RGB."""
    rgba = np.full((len(colors), 4), 255, np.uint8)
    rgba[:, :3] = colors
    return rgba.view(np.uint32)[:, 0]


def with_colors_of(pixels: Pixels, known: Pixels, most: int) -> Pixels | None:
    """The known colours and a 2-D array's, sorted; or None, quickly, if they are too many."""
    from PIL import Image

    found = Image.fromarray(channels_of(np.ascontiguousarray(pixels))).getcolors(most)
    if found is None:
        return None
    new = np.array([rgba for _, rgba in found], np.uint8).view(np.uint32)
    colors = sorted({*known.tolist(), *new.ravel().tolist()})
    return np.array(colors, np.uint32) if len(colors) <= most else None


def on_page(pixels: Pixels, page: Color) -> Pixels:
    """Opaque, with the page showing through as far as alpha lets it."""
    if not pixels.size or pixels.view("<u4").min() >> 24 == 255:  # Alpha is the top byte.
        return pixels
    rgba = channels_of(pixels).astype(np.uint16)
    alpha = rgba[..., 3:]
    mixed = (rgba * alpha + np.array([*page, 0], np.uint16) * (255 - alpha) + 127) // 255
    mixed[..., 3] = 255
    result: Pixels = mixed.astype(np.uint8).view(np.uint32)[..., 0]
    return result
