"""Showing a difference: as one picture, and as a page to scrub through."""

import base64
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ..base import limits
from ..base.drafts import replacing
from ..model.pixels import Pixels
from ..model.themes import THEMES
from ..publish.montage import save_montage
from ..writers.pages import write_page
from .align import Fingerprint, Pair
from .difference import Difference, name
from .store import PREVIEW_MILLISECONDS

_MARK = (255, 0, 200)
_SMALLEST_PANEL, _LARGEST_PANEL = 360, 1024
_ROOM_FOR_EQUAL, _ROOM_FOR_ALL = 5 * 10**6, 20 * 10**6  # Bytes of pictures for one failure.


def save_picture(difference: Difference, path: Path) -> None:
    """Expected, actual and difference, with cross-hairs on the change."""
    pair = difference.most_telling
    expected, actual = _on_one_canvas(pair)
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
    marked.alpha_composite(_marks(changed))
    marked.paste(_MARK, mask=Image.fromarray(changed))
    labels = [
        f"{side}: {_label(frame)}"
        for side, frame in zip(("expected", "actual"), pair[:2], strict=True)
    ]
    images = _on_checkers(expected), _on_checkers(actual), marked
    panels = [np.asarray(image.convert("RGB")) for image in images]
    save_montage(list(zip(panels, [*labels, "difference"], strict=True)), 3, THEMES["chalk"], path)


def report_items(difference: Difference, title: str) -> Iterator[dict[str, Any]]:
    """A heading, then one item for each pair. Past a size limit, items go without pictures."""
    height, width = _on_one_canvas(difference.most_telling)[0].shape
    yield {"title": title, "summary": str(difference), "width": width, "height": height}
    spent = 0
    for pair in difference.pairs():
        faults, frame = difference.faults(pair), pair.actual or pair.expected
        assert frame
        expected, actual = _on_one_canvas(pair)
        changed = difference.tolerance.changed(expected, actual)
        count = int(np.count_nonzero(changed)) if "changed" in faults else 0
        pictures = {}
        if spent < (_ROOM_FOR_ALL if faults else _ROOM_FOR_EQUAL):
            pictures["actual"] = _data_url(_image(actual))
            if changed.any():
                pictures |= {
                    "expected": _data_url(_image(expected)),
                    "marks": _data_url(_marks(changed)),
                }
        spent += sum(map(len, pictures.values()))
        verdict = ", ".join(faults).replace("changed", f"{count:,} px changed") or "the same"
        if pair.expected and "retimed" in faults:
            verdict += f" from {_delay(pair.expected)} to {_delay(frame)} ms"
        yield {
            "caption": f"{name(frame)}: {verdict}",
            "differs": bool(faults),
            "milliseconds": round(frame.milliseconds or PREVIEW_MILLISECONDS),
            **pictures,
        }


def save_report(items: Iterable[dict[str, Any]], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        write_page(file, "report", "Differences", {}, items)


def _on_one_canvas(pair: Pair) -> list[Pixels]:
    """A side that lacks a frame here is blank."""
    sides = pair.expected_still.pixels, pair.actual_still.pixels
    height, width = np.maximum(*(side.shape for side in sides))
    padded = (np.pad(side, ((0, height - len(side)), (0, width - side.shape[1]))) for side in sides)
    return [
        side if frame else np.zeros_like(side) for side, frame in zip(padded, pair[:2], strict=True)
    ]


def _label(frame: Fingerprint | None) -> str:
    if frame is None:
        return "no such picture"
    return f"{name(frame)}, {_delay(frame)} ms" if frame.milliseconds else name(frame)


def _delay(frame: Fingerprint) -> str:
    return f"{float(frame.milliseconds or 0):.8g}"


def _image(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels[..., None].view(np.uint8))


def _on_checkers(pixels: Pixels) -> Image.Image:
    rows, columns = np.indices(pixels.shape)
    checkers = Image.fromarray((150 + 50 * ((rows // 8 + columns // 8) % 2)).astype(np.uint8))
    return Image.alpha_composite(checkers.convert("RGBA"), _image(pixels))


def _marks(changed: NDArray[np.bool_]) -> Image.Image:
    """A box around each band of changes, and cross-hairs on the first, so one cell is found."""
    marks = Image.new("RGBA", changed.shape[::-1])
    pen, gap = ImageDraw.Draw(marks), 1 + min(changed.shape) // 50
    rows = np.flatnonzero(changed.any(axis=1))
    for band in np.split(rows, np.flatnonzero(np.diff(rows) > 2 * gap) + 1) if len(rows) else []:
        columns = np.flatnonzero(changed[band].any(axis=0))
        if band[0] == rows[0]:
            x, y = (columns[0] + columns[-1]) // 2, (band[0] + band[-1]) // 2
            pen.line((0, y, marks.width, y), _MARK)
            pen.line((x, 0, x, marks.height), _MARK)
        box = columns[0] - gap, band[0] - gap, columns[-1] + gap, band[-1] + gap
        pen.rectangle(box, (0, 0, 0, 0), _MARK, width=1 + gap // 6)
    return marks


def _data_url(image: Image.Image) -> str:
    file = io.BytesIO()
    kind = "webp" if max(image.size) <= limits.PICTURE_SIDE else "png"
    image.save(file, kind, lossless=True, quality=20, method=1)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
