"""A view of a run as it goes, in a terminal or a notebook, which takes little of its time."""

import io
import os
import sys
from base64 import b64encode
from collections.abc import Callable
from time import perf_counter
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..base.boxes import Cells
from ..draw.canvas import Canvas
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import colored
from ..draw.text import caption

_MOST_OF_THE_TIME = 0.08  # With room for a picture that is slower than the one before.
_FIRST_GUESS, _SHORTEST_GAP = 0.03, 0.05  # Seconds.
_UPPER_HALF = "\N{UPPER HALF BLOCK}"


class Shot(NamedTuple):
    """One picture of a figure."""

    figure: Figure
    rgb: Cells
    words: str

    @classmethod
    def of(cls, figure: Figure, canvas: Canvas, picture: Picture) -> "Shot":
        template = figure.template or figure.leader.source.defaults.caption
        words = picture.step.notice or caption.fill(template, picture.step.facts)
        return cls(figure, colored(canvas.bands, figure.palette), words)


class Screen(Protocol):
    def show(self, shot: Shot) -> None:
        """Put that in place of whatever it showed last."""

    def leave(self) -> None:
        """Let the last picture stay."""


class LiveView:
    """Shows a picture whenever the time that it has spent is a small enough share of the run's."""

    def __init__(self, screen: Screen) -> None:
        self._screen, self._started, self._spent = screen, perf_counter(), 0.0
        self._due = self._started + _FIRST_GUESS / _MOST_OF_THE_TIME

    @classmethod
    def if_watched(cls) -> "LiveView | None":
        """Return a view, unless there is neither a notebook nor a terminal to show it."""
        if (marimo := sys.modules.get("marimo")) and marimo.running_in_notebook():
            return cls(_Marimo(marimo))
        if (ipython := sys.modules.get("IPython")) and hasattr(ipython.get_ipython(), "kernel"):
            return cls(_Jupyter(ipython))
        is_terminal = sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        has_blocks = is_terminal and _UPPER_HALF.encode(sys.stderr.encoding, "ignore")
        return cls(_Terminal(sys.stderr)) if has_blocks else None

    def offer(self, draw: Callable[[], Shot | None]) -> None:
        """Draw and show a picture, if there is time for it."""
        if (before := perf_counter()) < self._due:
            return
        if shot := draw():
            self._screen.show(shot)
        took = (now := perf_counter()) - before
        self._spent += took
        paid_for = self._started + (self._spent + took) / _MOST_OF_THE_TIME
        self._due = max(paid_for, now + _SHORTEST_GAP)

    def end(self, draw: Callable[[], Shot | None]) -> None:
        """Show the last picture, and leave it there."""
        if shot := draw():
            self._screen.show(shot)
        self._screen.leave()


class LiveSink:
    """Shows a figure's pictures as they are drawn, for a simulation that runs only then."""

    def __init__(self, figure: Figure, view: LiveView) -> None:
        self._figure, self._view = figure, view
        self._canvas, self._left = Canvas(), figure.pictures

    def add(self, picture: Picture) -> None:
        self._canvas.paint(picture.parts)
        self._left -= 1
        show = self._view.offer if self._left else self._view.end
        show(lambda: Shot.of(self._figure, self._canvas, picture))


class _Terminal:
    """Draws with half blocks. It sets no mode of the terminal, so there is none to restore."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._lines = stream, 0
        self._is_in_a_line = True  # Whether the user's last line may be unfinished.
        self._proxies: list[tuple[str, _Watched]] = []

    def show(self, shot: Shot) -> None:
        columns, lines = os.get_terminal_size(self._stream.fileno())
        columns, lines = max(2, columns or 80) - 1, max(3, lines or 24) - 2
        rows = list(map(_half_blocks, *_paired(_fitted(shot, columns, 2 * lines))))
        rows.append(_clipped("".join(c if c.isprintable() else " " for c in shot.words), columns))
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


def _fitted(shot: Shot, width: int, height: int) -> Cells:
    """Return a figure's stage within so many pixels: with whole ones for each cell if it can."""
    from PIL import Image

    stage = shot.rgb[shot.figure.stage.slices]
    per_cell = min(width / stage.shape[1], height / len(stage)) * shot.figure.leader.geometry.scale
    ratio = (int(per_cell) or per_cell) / shot.figure.leader.geometry.scale
    size = max(1, round(stage.shape[1] * ratio)), max(1, round(len(stage) * ratio))
    return np.asarray(Image.fromarray(stage).resize(size, Image.Resampling.BOX))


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


class _Jupyter:
    def __init__(self, ipython: Any) -> None:
        self._display, self._handle = ipython.display.display, None

    def show(self, shot: Shot) -> None:
        data = {"image/png": b64encode(_png(shot)).decode(), "text/plain": shot.words}
        if self._handle:
            self._handle.update(data, raw=True)
        else:
            self._handle = self._display(data, raw=True, display_id=True)

    def leave(self) -> None:
        self._handle = None


class _Marimo:
    def __init__(self, marimo: Any) -> None:
        self._marimo = marimo

    def show(self, shot: Shot) -> None:
        self._marimo.output.replace(self._marimo.image(_png(shot), alt=shot.words))

    def leave(self) -> None:
        """The cell keeps its last output by itself."""


def _png(shot: Shot) -> bytes:
    from PIL import Image

    Image.fromarray(shot.rgb).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()
