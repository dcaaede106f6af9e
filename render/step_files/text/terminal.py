"""Cutting a terminal's output into the screens that a viewer would have seen."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ...color.painted import Painted
from .grid import InputError, Line
from .page import Page

if TYPE_CHECKING:
    from .screen import Screen, Stream

# Reset, restore the cursor, go home or up, erase the screen, or toggle the alternate screen.
_REDRAW = r"\f|\x1b[c8M]|\x1b\[(?:u|[\d;]*[HfAF]|[123]J|\?1049[hl])"
_FRESH_START = r"\f|\x1bc|\x1b\[(?:[01]?(?:;[01]?)?[Hf]|[23]J|\?1049[hl])"
_JUMP = re.compile(r"\x1b\[(?![01]?(?:;[01]?)?[Hf])([\d;]+)[Hfd]")
# Modes, private codes and strings change no cell, and some would fail in pyte.
_IDLE = re.compile(
    r"\x1b\[(?:[<=>?][0-?]*[ -/]*[@-~]|[\d;]*(?:[ -/]+[@-~]|[hlcnt]))"
    r"|\x1b[]P_^][^\a\x1b]*(?:\a|\x1b\\)|\ufeff"
)
_CURSES = re.compile(r"\x1b\[1;\d+r.{0,40}\x1b\[4l", re.DOTALL)  # How it sets a terminal up.
_COLOR = re.compile(r"\x1b\[[0;]*[1-9][\d;:]*m")
LARGEST_SCREEN = 1000  # Rows and columns, for a program that moves the cursor about.
_SHORTEST_PAUSE = 0.005  # Seconds, after which a program that moves the cursor has drawn a step.


class Output(NamedTuple):
    """What a program wrote to a terminal, and for a recording, when and to how large a one."""

    text: str
    starts: Sequence[int] = ()  # Where each burst of the text starts,
    seconds: Sequence[float] = ()  # and when.
    size: tuple[int, int] = (LARGEST_SCREEN, LARGEST_SCREEN)  # Columns and rows.

    def time_at(self, place: int) -> float | None:
        return self.seconds[max(0, bisect_right(self.starts, place) - 1)] if self.starts else None


def screens(output: Output, source: str) -> Iterator[Page]:
    """Yield each screen, just before the program starts on the next."""
    terminal = _Terminal(output, source)
    skips_cells = re.search(r"\x1b\[\d*C", output.text) and re.search(_REDRAW, output.text)
    moves_about = (
        skips_cells or _CURSES.search(output.text) or len(set(_JUMP.findall(output.text))) > 1
    )
    return terminal.addressed() if moves_about else terminal.printed()


def _pauses(output: Output) -> list[int]:
    """Return the places in a recording's text before which its program paused."""
    gaps = zip(output.starts[1:], output.seconds, output.seconds[1:], strict=False)
    return [start for start, before, now in gaps if now - before >= _SHORTEST_PAUSE]


def _fresh_starts(text: str) -> list[int]:
    """Return the places where a program clears the screen or goes home, if it does so regularly."""
    starts = [found.start() for found in re.finditer(_FRESH_START, text)]
    pieces = (text[start:end] for start, end in pairwise([0, *starts, len(text)]))
    drawn = sum(bool(re.sub(r"\x1b\[[0-?]*.|[\r\n]", "", piece)) for piece in pieces)
    return starts if drawn > 1 else []


class _Terminal:
    def __init__(self, output: Output, source: str) -> None:
        self._output, self._source = output, source
        self._has_colors = bool(_COLOR.search(output.text))
        self._line = 1  # Of the file.
        self._changed: set[tuple[int, int]] = set()  # The cells, since the last step.
        self._last_changed = (0, 0)
        self._is_curses = bool(_CURSES.search(output.text))

    def printed(self) -> Iterator[Page]:
        """Yield the screens of a program that prints whole lines, of any length and number."""
        text, start = self._output.text, 0
        # A lone carriage return ends a line, unless the program redraws its only line with it.
        lone_return = "|\r" if "\n" not in text.strip() else ""
        page, is_cleared = self._empty_page(), False
        for end in re.finditer(rf"({_REDRAW}{lone_return})|\r*\n|\r+(?!\x1b)|\Z", text):
            self._print(text[start : end.start()], page, self._output.time_at(end.start() - 1))
            is_cleared = is_cleared or end[1] is not None
            if end[1] is not None or not end[0]:
                yield page._replace(is_screen=is_cleared)
                page = self._empty_page()
            start, self._line = end.end(), self._line + (end[1] is None)

    def addressed(self) -> Iterator[Page]:
        """Yield the screens of a program that moves the cursor about."""
        output, screen = self._output, self._screen
        text, pages = output.text, list[Page]()
        cuts = _pauses(output) or ([] if self._is_curses else _fresh_starts(text))

        def before_change(row: int, column: int) -> None:
            if not cuts and self._starts_a_step(row, column):
                pages.append(self._snapshot(None))
            self._changed.add((row, column))
            self._last_changed = row, column

        screen.before_change = before_change
        for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
            cleared = re.sub(r"\f|\x1b\[\?1049[hl]", "\x1b[2J\x1b[H", text[start:end])
            for piece in re.split(r"(?=\x1b\[[\d;]*[Hf])", cleared):  # So that few pages wait.
                self._feed(piece if output.starts else piece.replace("\n", "\r\n"))
                yield from pages
                pages.clear()
            if self._changed:
                yield self._snapshot(output.time_at(start))
            self._line += text.count("\n", start, end)

    def _starts_a_step(self, row: int, column: int) -> bool:
        """Return whether a change belongs to the next step, where nothing else marks the steps.

        curses writes each step's changes in reading order, and no program writes a cell twice.
        """
        if self._is_curses and self._changed:
            return (row, column) <= self._last_changed
        return (row, column) in self._changed

    @cached_property
    def _screen(self) -> "Screen":
        from .screen import Screen

        return Screen(*self._output.size)

    @cached_property
    def _stream(self) -> "Stream":
        from .screen import Stream

        stream = Stream(self._screen)
        stream.use_utf8 = False  # Otherwise it ignores the switch to line-drawing characters.
        return stream

    def _feed(self, text: str) -> None:
        text = _IDLE.sub("", text)
        if ":" in text:  # The newer spelling of a colour.
            text = _COLOR.sub(lambda code: re.sub(":+", ";", code[0]), text)
        try:
            self._stream.feed(text)
        except (TypeError, ValueError, IndexError):
            raise InputError("it has a terminal code that is not valid", self._line) from None

    def _empty_page(self) -> Page:
        return Page(self._source, [], paints={} if self._has_colors else None, seconds={})

    def _print(self, text: str, page: Page, seconds: float | None) -> None:
        """Add a line to a page, as the terminal would show it."""
        if self._has_colors or re.search(r"[\x1b\b\r\ufeff]", text):
            screen = self._screen
            screen.columns = 8 * len(text) + LARGEST_SCREEN
            self._feed(text)
            cells = screen.row(screen.cursor.y)
            screen.buffer.clear()
            screen.cursor_position()
            text = "".join(cells)
            if page.paints is not None:
                page.paints[self._line] = cells
        page.lines.append(Line(self._line, text))
        if seconds is not None:
            page.seconds[self._line] = seconds

    def _snapshot(self, seconds: float | None) -> Page:
        """Return the screen as it is, from its first row that has anything to its last."""
        screen = self._screen
        self._changed.clear()
        rows = {y: row for y in sorted(screen.buffer) if (row := screen.row(y))}
        top, bottom = min(rows, default=0), max(rows, default=-1)
        cells = {y + 1: rows.get(y, [Painted(" ")]) for y in range(top, bottom + 1)}
        return Page(
            f"{self._source}, on the screen",
            [Line(number, "".join(row)) for number, row in cells.items()],
            cells if self._has_colors else None,
            dict.fromkeys(cells, seconds) if seconds is not None else {},
            is_screen=True,
            is_addressed=True,
        )
