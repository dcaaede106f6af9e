"""The live view's screen in a terminal."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from ..base.boxes import Cells
from .still import Still

_UPPER_HALF = "\N{UPPER HALF BLOCK}"


def terminal() -> "Terminal | None":
    """Return the terminal of standard error, which all views share, if it can show a picture."""
    is_terminal = sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    return (
        _only_one() if is_terminal and _UPPER_HALF.encode(sys.stderr.encoding, "ignore") else None
    )


@cache
def _only_one() -> "Terminal":
    return Terminal(sys.stderr)


class Terminal:
    """Draws with half blocks. It sets no mode of the terminal, so there is none to restore."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._lines = stream, 0
        self._is_in_a_line = True  # Whether the user's last line may be unfinished.
        # None is ever dropped, since `print` may be using one without holding a reference to it.
        self._proxies: list[tuple[str, _Watched]] = []

    def show(self, still: Still) -> None:
        rgb, scale = still.rgb[still.figure.stage.slices], still.figure.leader.geometry.scale
        columns, lines = os.get_terminal_size(self._stream.fileno())
        columns, lines = max(2, columns or 80) - 1, max(3, lines or 24) - 2
        rows = list(map(_half_blocks, *_paired(_fitted(rgb, scale, columns, 2 * lines))))
        rows.append(_clipped("".join(c if c.isprintable() else " " for c in still.words), columns))
        self._watch_streams()
        start = f"\r\x1b[{self._lines}A" if self._lines else "\n" * self._is_in_a_line
        self._lines, self._is_in_a_line = 0, False
        try:
            self._stream.write(start + "".join(f"{row}\x1b[0m\x1b[K\n" for row in rows))
        finally:
            self._stream.write("\x1b[0m\x1b[J")
            self._stream.flush()
        self._lines = len(rows)

    def leave(self) -> None:
        self._lines = 0
        for name, proxy in self._proxies:
            if getattr(sys, name) is proxy:
                setattr(sys, name, proxy.stream)

    def _watch_streams(self) -> None:
        for name in ("stdout", "stderr"):
            if (stream := getattr(sys, name)) and stream.isatty():
                stream.flush()
                if (name, stream) not in self._proxies:
                    self._proxies.append((name, proxy := _Watched(stream, self._make_way)))
                    setattr(sys, name, proxy)

    def _make_way(self, text: str) -> None:
        """Erase the picture before the user's text comes, so that the next does not cover that."""
        if self._lines:
            self._stream.write(f"\r\x1b[{self._lines}A\x1b[J")
            self._stream.flush()
        self._lines, self._is_in_a_line = 0, not text.endswith("\n")


class _Watched:
    """A stream that tells a function what it is about to write."""

    def __init__(self, stream: Any, tell: Callable[[str], None]) -> None:
        self.stream, self._tell = stream, tell

    def write(self, text: str) -> Any:
        if text:
            self._tell(text)
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def _fitted(rgb: Cells, scale: int, width: int, height: int) -> Cells:
    """Return a picture within so many pixels: with whole ones for each cell if it can."""
    per_cell = min(width / rgb.shape[1], height / len(rgb)) * scale
    ratio = (int(per_cell) or per_cell) / scale
    size = max(1, round(rgb.shape[1] * ratio)), max(1, round(len(rgb) * ratio))
    return np.asarray(Image.fromarray(rgb).resize(size, Image.Resampling.BOX))


def _paired(rgb: Cells) -> tuple[list[Any], list[Any]]:
    """Return the upper and the lower pixels of each line. A last one may have no lower."""
    return rgb[::2].tolist(), rgb[1::2].tolist() + [[None] * rgb.shape[1]] * (len(rgb) % 2)


def _half_blocks(uppers: list[Any], lowers: list[Any]) -> str:
    text, before = [], None
    for pair in zip(uppers, lowers, strict=True):
        if pair != before:
            lower = ";48;2;{};{};{}".format(*pair[1]) if pair[1] else ""
            text.append("\x1b[38;2;{};{};{}{}m".format(*pair[0], lower))
        text.append(_UPPER_HALF)
        before = pair
    return "".join(text)


def _clipped(words: str, columns: int) -> str:
    """Return as much as cannot wrap, even if its letters are wide."""
    return words[: columns if words.isascii() else columns // 2]
