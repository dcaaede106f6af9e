"""Shapes, strokes, text and users' images, drawn as RGBA for one size of cell.

A shape is the distance from each pixel to its edge, worked out with nothing but arithmetic and
square roots. IEEE 754 fixes their results, so the pixels are the same on every platform.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.boxes import Box, Cells
from ..color.colors import BLACK, WHITE, Color, luminance, mix
from ..options.marks import Art
from .picture import enlarged
from .text.font import Font

Floats: TypeAlias = NDArray[np.float64]

SMOOTH_FROM = 12  # Pixels across a cell. Below this, hard edges are as good, and far cheaper.
UP = -1j

# The default width of each, in cells.
SIZES = {"circle": 0.76, "ring": 0.78, "square": 0.68, "diamond": 0.88, "triangle": 0.84}
SIZES |= {"star": 0.98, "cross": 0.7, "arrow": 0.7, "text": 0.9, "line": 0.2, "wall": 0.16}

_PIECE = 8  # Pixels, into which strokes are cut.
_PIXELS_AT_A_TIME = 2**20
_EDGE_LEVELS = 4  # Of a smooth edge. With more, a GIF's palette would be spent on edges.


def _mirrored(*half: tuple[float, float]) -> list[tuple[float, float]]:
    return [*half, *((along, -aside) for along, aside in reversed(half) if aside)]


# Corners, along the direction and then to one side of it, for a shape of width 2.
_POLYGONS = {
    "square": _mirrored((1, 1), (-1, 1)),
    "diamond": _mirrored((1, 0), (0, 1), (-1, 0)),
    "triangle": _mirrored((1, 0), (-0.85, 0.7)),
    "arrow": _mirrored((1, 0), (0.05, 0.6), (0.05, 0.18), (-0.95, 0.18)),
    "star": _mirrored(
        (0.92, 0), (0.28, 0.26), (0.23, 0.95), (-0.22, 0.42), (-0.89, 0.59), (-0.52, 0)
    ),
    "cross": _mirrored(
        (0.34, 0), (1, 0.66), (0.66, 1), (0, 0.34), (-0.66, 1), (-1, 0.66), (-0.34, 0)
    ),
}


def symbol(shape: str, cell: int, size: float, color: Color, direction: complex = UP) -> Cells:
    """Return a shape in the middle of a square, which is a cell with an equal border all round."""
    radius = max(0.75, size * cell / 2 - (_casing_width(cell) / 2 if cell >= SMOOTH_FROM else 0))
    side = cell + 2 * max(0, math.ceil(1.25 * radius + _casing_width(cell) + 1 - cell / 2))
    y, x = np.mgrid[:side, :side] + (0.5 - side / 2)
    if shape in _POLYGONS and radius >= 2:
        length = math.sqrt(direction.real**2 + direction.imag**2)
        across, down = direction.real / length, direction.imag / length
        corners = [(along * radius, aside * radius) for along, aside in _POLYGONS[shape]]
        distance = _from_polygon(x * across + y * down, y * across - x * down, corners)
    else:
        distance = np.sqrt(x * x + y * y) - radius
        if shape == "ring":
            thickness = max(1, radius * 0.36)
            distance = np.abs(distance + thickness / 2) - thickness / 2
    return _cased(distance, cell, color)


def block(cell: int, size: float, color: Color) -> Cells:
    """Return a square with no casing, which can be centred exactly on a cell."""
    side = max(2 - cell % 2, cell + 2 * round((size - 1) * cell / 2))
    return np.full((side, side, 4), (*color, 255), np.uint8)


def strokes(segments: Floats, within: Box, cell: int, size: float, color: Color) -> Cells:
    """Return a box of pixels with strokes from y, x to y, x, which join up where they meet."""
    radius = max(0.5, round(size * cell) / 2)
    # The middle of a stroke of odd thickness lies in a row of pixels, so that it is crisp.
    offset = radius % 1
    crisp = np.floor(segments + 0.5 - offset) + offset
    distance = from_strokes(crisp, within, radius, _casing_width(cell))
    image, near = np.zeros((*within[2:], 4), np.uint8), np.isfinite(distance)
    image[near] = _cased(distance[near], cell, color)
    return image


def from_strokes(segments: Floats, within: Box, radius: float, beyond: float = 0) -> Floats:
    """Return each pixel's distance from the edge of strokes, or infinity if it is well `beyond`."""
    reach = math.ceil(radius + beyond) + 1
    starts, ends = _pieces(segments, within.grown(reach, reach))
    distance = np.full((within.height + 1, within.width + 1), np.inf)
    window = np.arange(_PIECE + 2 * reach + 1)
    for at in range(0, len(starts), count := max(1, _PIXELS_AT_A_TIME // len(window) ** 2)):
        start, end = (points[at : at + count, :, None, None] for points in (starts, ends))
        corner = np.floor(np.minimum(start, end)).astype(np.int64) - reach
        rows, columns = corner[:, 0] + window[:, None], corner[:, 1] + window
        ends_yx = start[:, 0], start[:, 1], end[:, 0], end[:, 1]
        found = _from_segment(rows + 0.5, columns + 0.5, *ends_yx) - radius
        # What falls outside goes to the spare row or column.
        row = (rows - within.top).clip(-1, within.height) % (within.height + 1)
        column = (columns - within.left).clip(-1, within.width) % (within.width + 1)
        np.minimum.at(distance.ravel(), (row * (within.width + 1) + column).ravel(), found.ravel())
    return distance[:-1, :-1]


def lettering(text: str, font: Font, zoom: int, cell: int, color: Color) -> Cells:
    """Return text with a casing, which can be centred exactly on a cell."""
    dots, digit = font.lettering(text), np.flatnonzero(font.lettering("0").any(axis=1))
    columns = np.flatnonzero(dots.any(axis=0))
    if not len(columns):
        return np.zeros((cell, cell, 4), np.uint8)
    # A digit's middle goes on the cell's, so that all texts stand on one line.
    spare = int(digit[0] + digit[-1] + 1 - len(dots))
    dots = np.pad(dots[:, columns[0] : columns[-1] + 1], [(max(0, -spare), max(0, spare)), (0, 0)])
    letters = enlarged(dots, zoom)
    letters = np.pad(letters, [(1, 1 + (length - cell) % 2) for length in letters.shape])
    around = letters
    for axis in (0, 1):
        around = np.max([np.roll(around, by, axis) for by in (-1, 0, 1)], axis=0)
    casing, levels = casing_of(color), font.levels
    rgb = _looked_up(font.shades(casing, color), letters)
    return np.dstack([rgb, _looked_up(np.arange(levels + 1) * 255 // levels, around)])


def resized(art: Art, cell: int, size: float) -> Cells:
    """Return an image whose longer side is so many cells, enlarged without blur."""
    rgba = art.rgba.astype(np.int64)
    sides = [max(1, round(length * size * cell / max(rgba.shape[:2]))) for length in rgba.shape[:2]]
    rgba[..., :3] *= rgba[..., 3:]  # So that what is transparent adds no colour to a mean.
    counts = np.ones((1, 1, 1), np.int64)
    for axis, side in enumerate(sides):
        length = rgba.shape[axis]
        if side >= length:
            rgba = rgba.take((2 * np.arange(side) + 1) * length // (2 * side), axis)
        else:
            edges = np.arange(side + 1) * length // side
            rgba = np.add.reduceat(rgba, edges[:-1], axis)
            counts = counts * np.expand_dims(np.diff(edges), [n for n in range(3) if n != axis])
    alpha = rgba[..., 3:]
    image = np.dstack(
        [(rgba[..., :3] + alpha // 2) // alpha.clip(1), (alpha + counts // 2) // counts]
    )
    return np.pad(image.astype(np.uint8), [*((0, (side - cell) % 2) for side in sides), (0, 0)])


def faded(rgba: Cells, opacity: float) -> Cells:
    if opacity == 1:
        return rgba
    return np.concatenate([rgba[..., :3], np.rint(rgba[..., 3:] * opacity).astype(np.uint8)], -1)


def casing_of(color: Color) -> Color:
    """Return the colour of the thin edge that keeps a shape visible on its own colour."""
    return mix(color, BLACK, 80) if luminance(color) > 0.09 else mix(color, WHITE, 80)


def shades(cell: int, color: Color) -> Cells:
    """Return one row of all the RGBA that a shape or a stroke can have, from the outside in."""
    levels, casing = _EDGE_LEVELS if cell >= SMOOTH_FROM else 1, casing_of(color)
    table = [(*casing, 255 * level // levels) for level in range(levels)]
    table += [(*mix(casing, color, level, levels), 255) for level in range(levels + 1)]
    return np.array([table], np.uint8)


def _casing_width(cell: int) -> float:
    return max(1, cell / 32)


def _cased(distance: Floats, cell: int, color: Color) -> Cells:
    """Return RGBA for each distance from a shape's edge, which is negative inside it."""
    (table,) = shades(cell, color)
    body, whole = ((0.5 + reach - distance).clip(0, 1) for reach in (0, _casing_width(cell)))
    covered = np.floor(body * (len(table) // 2) + 0.5) + np.floor(whole * (len(table) // 2) + 0.5)
    return _looked_up(table, covered.astype(np.intp))


def _looked_up(table: ArrayLike, numbers: NDArray[Any]) -> Cells:
    rgba: Cells = np.array(table, np.uint8).take(numbers, axis=0)
    return rgba


def _from_segment(y: Floats, x: Floats, *ends: Floats | float) -> Floats:
    top, left, bottom, right = ends
    down, across, y, x = bottom - top, right - left, y - top, x - left
    share = ((y * down + x * across) / np.maximum(down * down + across * across, 1e-9)).clip(0, 1)
    y, x = y - share * down, x - share * across
    distance: Floats = np.sqrt(y * y + x * x)
    return distance


def _from_polygon(y: Floats, x: Floats, corners: Sequence[tuple[float, float]]) -> Floats:
    distance, is_inside = np.full(y.shape, np.inf), np.zeros(y.shape, bool)
    for (top, left), (bottom, right) in zip(corners, [*corners[1:], corners[0]], strict=True):
        distance = np.minimum(distance, _from_segment(y, x, top, left, bottom, right))
        if top != bottom:
            crossing = left + (y - top) * (right - left) / (bottom - top)
            is_inside ^= ((top > y) != (bottom > y)) & (x < crossing)
    return np.where(is_inside, -distance, distance)


def _pieces(segments: Floats, within: Box) -> tuple[Floats, Floats]:
    """Return the starts and the ends of short pieces of segments, as far as those are in a box."""
    starts, moves = segments[:, :2], segments[:, 2:] - segments[:, :2]
    counts = np.ceil(np.abs(moves).max(axis=1) / _PIECE).clip(1)
    # The share of its way at which each comes into the box, and at which it leaves.
    edges = np.array([within[:2], (within.bottom, within.right)])[:, None]
    shares = (edges - starts) / np.where(moves == 0, 1e-30, moves)
    first = np.floor(shares.min(axis=0).max(axis=1).clip(0, 1) * counts)
    last = np.ceil(shares.max(axis=0).min(axis=1).clip(0, 1) * counts)
    kept = (last - first).clip(0).astype(np.int64)
    which = np.arange(len(segments)).repeat(kept)
    number = first[which] + np.arange(len(which)) - (kept.cumsum() - kept)[which]
    start, move = starts[which], moves[which] / counts[which, None]
    return start + move * number[:, None], start + move * (number[:, None] + 1)
