"""One panel of a player: its cells as numbers, and a tile and some words for each number."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.boxes import NOWHERE, Box
from ..base.changes import box_of
from ..color.pixels import channels_of
from ..color.scale import Codes
from ..data.source import Step
from ..draw.canvas import Canvas
from ..draw.compositor import Compositor
from ..draw.figure import Figure, PlacedPanel
from ..draw.picture import enlarged
from . import png
from .pages import deflate

_TRUE_COLOR = 24  # Bits for each pixel.


class PanelData:
    """A cell's *stack* is its code in each layer. The stacks that turn up are numbered.

    The page draws each stack's tile, and so needs to know nothing of layers. In true colour it
    draws each cell's colour. Wherever that is not the whole picture, it gets the pixels too.
    """

    def __init__(self, placed: PlacedPanel, figure: Figure) -> None:
        self._placed, self._figure, panel = placed, figure, placed.panel
        self.stage = panel.geometry.stage.moved(placed.top, placed.left)
        self._is_true_color = panel.source.colors.is_true_color
        self._is_steady = panel.is_steady
        self._explainer = None if panel.look.shows_history else panel.source.explainer
        self._is_bare = len(panel.layers) == 1 and not self._is_true_color
        # A lone layer's codes can be their own numbers.
        count = panel.layers[0].code_count if self._is_bare else 0
        self._stacks = {(code,): code for code in range(count)} | dict[tuple[int, ...], int]()
        self._numbers = np.zeros(panel.geometry.area[2:], np.uint32)
        self._last: Step | None = None

    def picture(self, panel: Compositor, canvas: Canvas) -> dict[str, Any] | None:
        """Return what the page needs for this picture, or None if the panel has ended."""
        if (step := panel.step) is self._last:
            return None
        self._compositor, geometry = panel, panel.geometry
        numbers = panel.codes[0] if self._is_bare else self._renumber(panel)
        background = self._number(panel.backgrounds)
        depth = depth_of(self._stacks)
        data = {
            "step": step.number,
            "background": background,
            "depth": depth,
            "cells": packed(numbers, depth),
        }
        if self._is_true_color:
            data["colors"] = packed(panel.codes[0], _TRUE_COLOR)
        if geometry.area != (first := panel.panel.geometry.area):
            data["shift"] = geometry.area.moved(-first.top, -first.left)[:2]
        if not self._is_steady:
            data["placing"] = *geometry.pixels_of(geometry.area)[:2], *geometry.lattice
            data["shown"] = geometry.shot.moved(-geometry.area.top, -geometry.area.left)
        if step.notice:
            data["notice"] = step.notice
        elif self._explainer:
            data |= self._details(step, geometry.window)
        if patch := self._patch(panel, canvas):
            data["patch"] = patch
        self._last = step
        return data

    def settings(self) -> dict[str, Any]:
        """Return what the page needs for all its pictures, once the last has come."""
        placed, panel, figure = self._placed, self._compositor, self._figure
        source, geometry = placed.panel.source, placed.panel.geometry
        # The page counts in the simulation's own cells, unless they are shrunk.
        corner, is_shrunk = source.view.box[:2], source.view.shrink > 1
        first = (0, 0) if is_shrunk else corner
        grid_says = "" if self._explainer or self._is_true_color else None
        settings = {
            "name": placed.name,
            "corner": (placed.top - figure.stage.top, placed.left),
            "area": geometry.area.moved(*first),
            "view": geometry.window.moved(*first),
            "isInfinite": source.is_infinite and placed.panel.look.camera != "follow",
            "scale": geometry.scale,
            "zoom": figure.zoom,
            "shrink": source.view.shrink,
            "isFlipped": source.is_flipped,
            "title": placed.panel.look.title,
            "anchor": corner if is_shrunk else (0, 0),
            "explain": self._explainer,
            "codes": [panel.grid.value_of(s[0]) for s in self._stacks] if self._explainer else [],
            "words": [panel.describe(stack, False, grid_says) for stack in self._stacks],
        }
        if self._is_steady and not self._is_true_color:
            tiles = np.stack([panel.draw_cell(stack) for stack in self._stacks])
            data = packed(tiles.reshape(1, -1), depth_of(figure.palette))
            settings |= {"side": tiles.shape[1], "tiles": data}
        return settings

    def _number(self, stack: Sequence[int]) -> int:
        key = 0 if self._is_true_color else int(stack[0]), *map(int, stack[1:])
        return self._stacks.setdefault(key, len(self._stacks))

    def _renumber(self, panel: Compositor) -> Codes:
        """Return the number of every cell's stack."""
        at = panel.changed.slices
        layers = [codes[at].ravel() for codes in panel.codes]
        # Each layer in turn splits the groups of cells whose stacks are alike so far.
        groups, examples = np.zeros(len(layers[0]), np.int64), np.arange(min(1, len(layers[0])))
        for codes, layer in list(zip(layers, panel.layers, strict=True))[self._is_true_color :]:
            split = groups * layer.code_count + codes
            _, examples, groups = np.unique(split, return_index=True, return_inverse=True)
        numbers = [self._number([codes[cell] for codes in layers]) for cell in examples]
        self._numbers[at] = np.array(numbers, np.uint32)[groups].reshape(panel.changed[2:])
        return self._numbers

    def _details(self, step: Step, window: Box) -> dict[str, Any]:
        assert step.detail or not step.number
        details: dict[str, Any] = {"isLit": step.facts.get("lit") == "infinite"}
        follows_on = self._last and self._last.number == step.number - 1
        if step.detail and not ((detail := step.detail(window)).is_previous_step and follows_on):
            depth = 1 if detail.values.max() <= 1 else 32
            data = packed(detail.values, depth)
            details["detail"] = {
                "data": data,
                "depth": depth,
                "box": detail.box,
                "outside": detail.outside,
            }
        return details

    def _patch(self, panel: Compositor, canvas: Canvas) -> dict[str, Any] | None:
        """Return the pixels that the page cannot work out from the cells, if there are any."""
        figure, is_flat = self._figure, len(panel.layers) == 1 and panel.panel.shape == "square"
        if panel.panel.is_tiled and (is_flat or not self._is_true_color):
            return None
        ((image, zoom),) = canvas.crop(self.stage)
        patch, box = dict[str, Any](), Box(0, 0, *image.shape)
        if self._is_steady:
            if self._is_true_color:
                differs = image != enlarged(panel.codes[0], panel.geometry.scale // zoom)
            else:
                differs = image != panel.cells_image(panel.geometry.stage)
            if (box := box_of(differs)) == NOWHERE:
                return None
            image, patch["mask"] = (image * differs)[box.slices], packed(differs[box.slices], 1)
        depth = depth_of(figure.palette)
        return patch | {"data": packed(image, depth), "depth": depth, "box": box}


def depth_of(choices: Sized | None) -> int:
    """Return the bits that it takes to name one of those, or a pixel if there is no palette."""
    if choices is None:
        return _TRUE_COLOR
    return png.bit_depth(choices) if len(choices) <= 256 else 32


def packed(values: NDArray[Any], depth: int) -> str:
    """Return rows of numbers at so many bits each, as text that the page can unpack."""
    if depth == _TRUE_COLOR:  # As steps from the pixel before, which are small in smooth colour.
        rows = np.diff(channels_of(values.ravel())[:, :3], axis=0, prepend=np.uint8(0))
    elif depth == 32:
        rows = values.astype(">u4")
    else:
        rows = png.pack_bits(values.astype(np.uint8, copy=False), depth)
    return deflate(rows.tobytes())
