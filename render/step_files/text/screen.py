"""A terminal's screen, on which each cell is a visible character with its colours."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import pyte
from wcwidth import wcswidth

from ...base.graphemes import cells_of
from ...color.colors import Color, from_hex
from ...color.painted import TERMINAL_NAMES, Painted

_PALETTE = {  # Under pyte's names for them.
    name.replace("yellow", "brown").replace(" ", ""): color
    for color, name in TERMINAL_NAMES.items()
}
_PALETTE["bfightmagenta"] = _PALETTE["brightmagenta"]  # As pyte 0.8.2 spells it.
_NEUTRAL = ("default", "black", "white", "brightwhite")
_BLANK = Painted(" ")
_SECOND_HALF = Painted("")  # Of a wide character.


class Screen(pyte.Screen):
    """pyte's screen, but one that keeps an emoji whole, and knows a space from an erased cell."""

    def __init__(self, columns: int, lines: int) -> None:
        super().__init__(columns, lines)
        self.before_change: Callable[[int, int], None] = lambda row, column: None
        self._last, self._saved = " ", (1, 1)
        self._renditions: dict[object, Any] = {}

    def draw(self, data: str) -> None:
        cursor = self.cursor
        if (
            charset := self.g1_charset if self.charset else self.g0_charset
        ) != pyte.charsets.LAT1_MAP:
            data = data.translate(charset)
        for symbol in cells_of(data):
            cell, width = _cell_of(symbol, cursor.attrs)
            if width < 1:
                continue
            if cursor.x >= self.columns:
                self.carriage_return()
                self.index()
            self.before_change(cursor.y, cursor.x)
            line: Any = self.buffer[cursor.y]
            line[cursor.x], self._last = cell, symbol
            if width > 1:
                line[cursor.x + 1] = _SECOND_HALF
            cursor.x += width

    def erase_characters(self, count: int | None = None) -> None:
        x = self.cursor.x
        self.draw(" " * min(count or 1, self.columns - x))  # They take the background's colour.
        self.cursor.x = x

    def scroll_up(self, count: int) -> None:
        self._at_top_margin(self.delete_lines, count)

    def scroll_down(self, count: int) -> None:
        self._at_top_margin(self.insert_lines, count)

    def _at_top_margin(self, shift: Callable[[int], None], count: int) -> None:
        place = self.cursor.y, self.cursor.x
        self.cursor.y = self.margins.top if self.margins else 0
        self.before_change(self.cursor.y, -1)
        shift(count)
        self.cursor.y, self.cursor.x = place

    def repeat(self, count: int) -> None:
        self.draw(self._last * min(max(1, count), self.columns))

    def select_graphic_rendition(self, *attrs: int) -> None:
        # A program may set the colours of every cell, and pyte takes long over each.
        if (key := (self.cursor.attrs, attrs)) not in self._renditions:
            if len(self._renditions) > 2**16:
                self._renditions.clear()
            super().select_graphic_rendition(*_with_faint_as_struck(attrs))
            self._renditions[key] = self.cursor.attrs
        self.cursor.attrs = self._renditions[key]

    def save_cursor(self, *_: int) -> None:
        self._saved = self.cursor.y + 1, self.cursor.x + 1

    def restore_cursor(self, *_: int) -> None:
        self.cursor_position(*self._saved)  # Unlike pyte, a terminal does so again and again.

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        y = self.cursor.y
        self.before_change(*((y, self.cursor.x) if how == 0 else (-1, -1)))
        for row in [row for row in self.buffer if how > 1 or (row < y if how else row > y)]:
            del self.buffer[row]
        if how < 2:
            self._erase(how)

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        self.before_change(self.cursor.y, self.cursor.x if how == 0 else -1)
        self._erase(how)

    def _erase(self, how: int) -> None:
        line, x = self.buffer[self.cursor.y], self.cursor.x
        for column in [at for at in line if how > 1 or (at <= x if how else at >= x)]:
            del line[column]

    def row(self, y: int) -> list[Painted]:
        """Return the cells of a row, as far as the last that was written."""
        line: Any = self.buffer.get(y, {})
        written = {x: cell for x, cell in line.items() if isinstance(cell, Painted)}
        cells = (written.get(x, _BLANK) for x in range(max(written, default=-1) + 1))
        return [cell for cell in cells if cell is not _SECOND_HALF]


class Stream(pyte.Stream):
    """pyte's parser, with the codes that it lacks and programs use."""

    csi = pyte.Stream.csi | {
        "s": "save_cursor",
        "u": "restore_cursor",
        "b": "repeat",
        "S": "scroll_up",
        "T": "scroll_down",
    }


def _with_faint_as_struck(codes: Sequence[int]) -> Iterator[int]:
    """Yield style codes with faint text, which pyte lacks, as struck text, which we do not show."""
    remaining = iter(codes)
    for code in remaining:
        yield from {2: [9], 22: [22, 29], 9: []}.get(code, [code])
        if code in (38, 48):  # The numbers of a colour follow.
            yield (kind := next(remaining, 0))
            yield from islice(remaining, 3 if kind == 2 else 1)


@lru_cache(2**16)
def _cell_of(symbol: str, style: Any) -> tuple[Painted, int]:
    """Return a symbol with the colours that it shows in a style, and how many columns it takes."""
    ink = "brightwhite" if style.bold and style.fg == "default" else style.fg
    ink = "brightblack" if style.strikethrough else ink
    ink, paper = (style.bg, ink) if style.reverse else (ink, style.bg)
    if style.reverse:
        ink, paper = ink.replace("default", "black"), paper.replace("default", "white")
    names = [paper, ink] if ink in _NEUTRAL and paper != "black" else [ink, paper]
    if symbol in " █":
        names = [paper if symbol == " " else ink]
    elif symbol in "▀▄" and {ink, paper} != {"default"}:  # Two cells, of which the upper is first.
        halves = ink.replace("default", "white"), paper.replace("default", "black")
        symbol, names = "▀", list(halves if symbol == "▀" else halves[::-1])
    colors = tuple(_color(name) for name in names if name != "default")
    return Painted(symbol, colors), min(wcswidth(symbol), 2)


def _color(name: str) -> Color:
    return _PALETTE.get(name) or from_hex(f"#{name[:6]}")
