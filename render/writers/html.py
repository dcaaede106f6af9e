"""A self-contained player, which stores one value for each cell and draws the tiles itself."""

import base64
import itertools
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ..drawing import caption
from ..model.colour import is_dark, to_hex
from ..model.picture import Picture
from ..model.scene import Detail
from ..pipeline import Reel
from ..publish.safety import complaint_about
from . import png
from .pages import write_page


def write(reel: Reel, pictures: Iterable[Picture], path: Path) -> None:
    scene, camera, theme = reel.scene, reel.camera, reel.scene.theme
    depth = png.bit_depth(scene.swatches)
    # The facts stay, as text, even where the picture has no caption.
    template = camera.template or scene.style.caption
    details = scene.details(camera.view) if scene.details else itertools.repeat(None)
    items = (
        {
            "milliseconds": picture.milliseconds,
            "step": picture.shot.step,
            "charted": scene.chart and picture.shot.facts[scene.chart],
            "caption": caption.fill(template, picture.shot.facts),
            "background": picture.shot.background,
            "cells": _packed(picture.cells, depth),
            "detail": detail and _layer(detail),
        }
        for picture, detail in zip(pictures, details, strict=False)
    )
    settings = {
        "view": camera.view,
        "scale": camera.scale,
        "shrink": scene.shrink,
        "anchor": scene.anchor,
        "depth": depth,
        "side": reel.tiles.indices.shape[1],
        "tiles": _packed(reel.tiles.indices.reshape(1, -1), 8),
        "palette": reel.palette.tolist(),
        "labels": [swatch.meaning for swatch in scene.swatches],
        "plays": reel.timing.plays,
        "chart": scene.chart,
        "explain": scene.explain or {"kind": "value"},
        "alt": (alt := scene.describe()),
        "flashes": bool(complaint_about(reel)),
        "style": {
            "color-scheme": "dark" if is_dark(theme.page) else "light",
            "--page": to_hex(theme.page),
            "--ink": to_hex(theme.ink),
            "--accent": to_hex(theme.lit),
        },
    }
    with path.open("w", encoding="utf-8") as file:
        write_page(file, "player", alt.partition(" from step")[0].rstrip(","), settings, items)


def _layer(detail: Detail) -> dict[str, Any]:
    depth = 1 if detail.values.max() <= 1 else 32
    return {"data": _packed(detail.values, depth), "depth": depth, "box": detail.box}


def _packed(values: NDArray[Any], depth: int) -> str:
    rows = values.astype(">u4") if depth == 32 else png.pack_bits(values, depth)
    return base64.b64encode(zlib.compress(rows.tobytes())).decode()
