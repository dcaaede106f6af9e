"""Showing differences as an HTML report with a timeline.

A report is a list of items. Each animation has a heading item, which holds a title, and then one
item for each frame.
"""

import base64
import io
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..base import limits
from ..base.drafts import replacing
from ..base.errors import option
from ..color.pixels import Pixels
from ..readers import Clip
from ..writers.pages import write_page
from .album import Album, ranks
from .align import Fingerprint, Pair, fingerprints
from .clusters import clusters
from .difference import Difference, compare, name
from .side_by_side import as_image, delay_text, on_one_canvas, save_picture
from .store import PREVIEW_MILLISECONDS
from .tolerance import Tolerance

__all__ = ["lone_items", "report_items", "save_picture", "save_report", "tolerated_items"]

Item: TypeAlias = dict[str, Any]

_ROOM_FOR_EQUAL, _ROOM_FOR_DIFFERENT = 5 * 10**6, 15 * 10**6  # Bytes, for one animation.
# Bounds the time: each picture nearer to a failure is encoded, only to evict an earlier one.
_PIXELS_BESIDE_A_FAILURE = 10**8


def save_report(items: Iterable[Item], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        write_page(file, "report", "Differences", {}, items)


def report_items(
    difference: Difference, title: str, golden: str = "", advice: str = ""
) -> Iterator[Item]:
    """Yield the report's items for an animation that changed.

    `golden` is the path of the expected animation, and `advice` says how to accept the change.
    """
    canvas = on_one_canvas(difference.most_telling)[0]
    kind = "restyled" if difference.is_only_in_look else "changed"
    heading = _heading(title, kind, str(difference), canvas, golden, advice)
    yield heading | _tolerance_fields(difference.tolerance)
    yield from _compared_frames(difference, reach=1 + _PIXELS_BESIDE_A_FAILURE // canvas.size)


def tolerated_items(
    expected: Clip, actual: Clip, tolerance: Tolerance, title: str
) -> Iterator[Item]:
    """Yield the report's items for any differences that only the tolerance let pass."""
    if tolerance != Tolerance() and (difference := compare(expected, actual, Tolerance())):
        items = report_items(difference, title)
        yield next(items) | {"kind": "tolerated"} | _tolerance_fields(tolerance)
        yield from items


def lone_items(
    clip: Clip, title: str, kind: str, golden: str = "", advice: str = "", summary: str = ""
) -> Iterator[Item]:
    """Yield the report's items for an animation that has no other to be set beside."""
    frames, album = fingerprints(clip.stills()), Album(_ROOM_FOR_EQUAL)
    for number, still in enumerate(clip.stills()):
        album.offer(number, number, partial(_picture, still.pixels))
    canvas = next(clip.stills()).pixels
    count = "1 picture" if len(frames) == 1 else f"{len(frames):,} pictures"
    summary = summary or f"{count} of {canvas.shape[1]}x{len(canvas)}"
    yield _heading(title, kind, summary, canvas, golden, advice) | {"isLone": True}
    for frame in frames:
        yield _frame(frame, kind, differs=False) | album.entries.get(frame.number, {})


def _heading(title: str, kind: str, summary: str, canvas: Pixels, golden: str, advice: str) -> Item:
    words = {"title": title, "kind": kind, "summary": summary, "golden": golden, "advice": advice}
    return words | {"width": canvas.shape[1], "height": len(canvas)}


def _tolerance_fields(tolerance: Tolerance) -> Item:
    """Return the heading's fields for a tolerance: its options as written, and ignored regions."""
    regions = [tuple(box) for box in tolerance.ignore]
    named = [
        option(field, value)
        for field, value in tolerance._asdict().items()
        if value and field != "ignore"
    ]
    return {"tolerances": named + [option("ignore", box) for box in regions], "ignored": regions}


def _compared_frames(difference: Difference, reach: int) -> Iterator[Item]:
    """Yield an item for each pair of frames.

    An item has no pictures if they exceed the size limit, or if it is more than `reach` frames from
    any that differs.
    """
    faults = [difference.faults(pair) for pair in difference.pairs()]
    ranked = ranks([bool(found) for found in faults])
    equal, different = Album(_ROOM_FOR_EQUAL), Album(_ROOM_FOR_DIFFERENT)
    items = []
    for number, pair in enumerate(difference.pairs()):
        frame = pair.actual or pair.expected
        assert frame
        verdict = _verdict(pair, faults[number], difference.tolerance)
        items.append(_frame(frame, verdict, differs=bool(faults[number])))
        pictures = partial(_pictures, pair, difference.tolerance)
        if faults[number]:
            different.offer(number, ranked[number], pictures)
        elif ranked[number] <= reach:
            equal.offer(number, ranked[number], pictures)
    kept = equal.entries | different.entries
    for number, item in enumerate(items):
        yield item | kept.get(number, {})


def _frame(frame: Fingerprint, verdict: str, differs: bool) -> Item:
    return {
        "caption": f"{name(frame)}: {verdict}",
        "differs": differs,
        "milliseconds": round(frame.milliseconds or PREVIEW_MILLISECONDS),
    }


def _verdict(pair: Pair, faults: list[str], tolerance: Tolerance) -> str:
    """Return a few words on how a pair of frames differs, for its caption."""
    if not (pair.expected and pair.actual):
        return ", ".join(faults)
    expected, actual = on_one_canvas(pair)
    parts = [fault for fault in faults if fault == "other values"]
    if "changed" in faults:
        parts.append(f"{np.count_nonzero(tolerance.changed(expected, actual)):,} px changed")
    elif count := np.count_nonzero(expected != actual):
        parts.append(f"{count:,} px changed, within the tolerance")
    if "retimed" in faults:
        parts.append(f"retimed from {delay_text(pair.expected)} to {delay_text(pair.actual)} ms")
    return ", ".join(parts) or ("the same where not ignored" if tolerance.ignore else "the same")


def _pictures(pair: Pair, tolerance: Tolerance) -> Item:
    expected, actual = on_one_canvas(pair)
    item = _picture(actual)
    if not np.array_equal(expected, actual):
        item["expected"] = _data_url(expected)
        if pair.expected and pair.actual:
            item["clusters"] = list(clusters(tolerance.changed(expected, actual)))
    return item


def _picture(pixels: Pixels) -> Item:
    return {"actual": _data_url(pixels)}


def _data_url(pixels: Pixels) -> str:
    image, file = as_image(pixels), io.BytesIO()
    kind = "webp" if max(image.size) <= limits.PICTURE_SIDE else "png"
    image.save(file, kind, lossless=True, quality=20, method=1)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
