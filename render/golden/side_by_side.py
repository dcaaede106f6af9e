"""Showing a difference as one picture."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ..base.drafts import Drafts
from ..color.pixels import Pixels
from ..color.themes import THEMES
from ..publish.contact_sheet import write_contact_sheet
from .align import Fingerprint, Pair
from .clusters import clusters
from .difference import Difference, name

_HIGHLIGHT = (255, 0, 200)
_SMALLEST_PANEL, _LARGEST_PANEL = 360, 1024


def save_picture(difference: Difference, path: Path) -> None:
    """Save the expected, actual and difference side by side, with each cluster of changes boxed."""
    pair = difference.most_telling
    expected, actual = on_one_canvas(pair)
    changed = difference.tolerance.changed(expected, actual)
    centre = np.unravel_index(changed.argmax(), changed.shape)
    starts = (
        max(0, min(int(at) - _LARGEST_PANEL // 2, length - _LARGEST_PANEL))
        for at, length in zip(centre, changed.shape, strict=True)
    )
    near = tuple(slice(start, start + _LARGEST_PANEL) for start in starts)
    zoom = max(1, _SMALLEST_PANEL // max(changed.shape))

    def close_up(picture: NDArray[Any]) -> NDArray[Any]:
        return picture[near].repeat(zoom, 0).repeat(zoom, 1)

    expected, actual, changed = map(close_up, (expected, actual, changed))
    marked = _on_checkers(actual).convert("L").point(lambda level: 20 + level // 4).convert("RGBA")
    _box_clusters(marked, changed)
    marked.paste(_HIGHLIGHT, mask=Image.fromarray(changed))
    labels = [
        f"{side}: {_label(frame)}"
        for side, frame in zip(("expected", "actual"), pair[:2], strict=True)
    ]
    images = _on_checkers(expected), _on_checkers(actual), marked
    panels = [np.asarray(image.convert("RGB")) for image in images]
    labelled = list(zip(panels, [*labels, "difference"], strict=True))
    with Drafts() as drafts:
        write_contact_sheet(labelled, 3, THEMES["chalk"], path, drafts)


def on_one_canvas(pair: Pair) -> list[Pixels]:
    """Return a pair's two pictures padded to the same size. A side that has no frame is blank."""
    sides = pair.expected_still.pixels, pair.actual_still.pixels
    height, width = np.maximum(*(side.shape for side in sides))
    padded = (np.pad(side, ((0, height - len(side)), (0, width - side.shape[1]))) for side in sides)
    return [
        side if frame else np.zeros_like(side) for side, frame in zip(padded, pair[:2], strict=True)
    ]


def delay_text(frame: Fingerprint) -> str:
    return f"{float(frame.milliseconds or 0):.8g}"


def as_image(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels[..., None].view(np.uint8))


def _label(frame: Fingerprint | None) -> str:
    if frame is None:
        return "no such picture"
    return f"{name(frame)}, {delay_text(frame)} ms" if frame.milliseconds else name(frame)


def _on_checkers(pixels: Pixels) -> Image.Image:
    """Return the picture over a grey checkerboard, which reveals transparency."""
    rows, columns = np.indices(pixels.shape)
    checkers = Image.fromarray((150 + 50 * ((rows // 8 + columns // 8) % 2)).astype(np.uint8))
    return Image.alpha_composite(checkers.convert("RGBA"), as_image(pixels))


def _box_clusters(image: Image.Image, changed: NDArray[np.bool_]) -> None:
    pen, gap = ImageDraw.Draw(image), 4 + max(changed.shape) // 80
    for box in clusters(changed):
        corners = box.left - gap, box.top - gap, box.right - 1 + gap, box.bottom - 1 + gap
        pen.rectangle(corners, outline=_HIGHLIGHT, width=gap // 4)
