"""The errors and warnings of gridreel, and helpers for wording them."""

import sys
import warnings
from contextvars import ContextVar

on_command_line = ContextVar("on_command_line", default=False)
_OUR_MODULES = __name__.partition(".")[0] + "."


class Error(ValueError):
    """Input or options that cannot be used. The message is one line that names the cause.

    An input file that does not exist raises Python's usual `FileNotFoundError` instead.

    Examples
    --------
    >>> import render
    >>> try:
    ...     render.day20(seed=1)
    ... except render.Error as error:
    ...     print(error)
    seed does nothing without random
    """


class Note(UserWarning):
    """A warning of something worth knowing, in a run that goes on all the same.

    Examples
    --------
    This grid never synchronises, so only 100 steps are drawn. Here the note is silenced.

    >>> import render, warnings
    >>> with warnings.catch_warnings(action="ignore", category=render.Note):
    ...     len(render.day11(random=(10, 10), seed=1))
    101
    """


class FlashWarning(Note):
    """A warning that the animation just written flashes enough to risk causing seizures.

    Examples
    --------
    >>> import render, warnings
    >>> strobe = render.animate(["#", "."], colors=["black", "white"], fps=20, hold=0)
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     saved = strobe.save("strobe.gif")
    >>> caught[0].category is render.FlashWarning
    True
    """


def option(name: str, value: object = None) -> str:
    """Return an option as the user would write it: `--max-size 1MB`, or `max_size='1MB'`."""
    if on_command_line.get():
        if value is None or value is True:
            return flag(name)
        return f"{flag(name)} {','.join(map(str, value)) if isinstance(value, tuple) else value}"
    return name if value is None else f"{name}={value!r}"


def flag(name: str) -> str:
    """Return the command-line flag for a Python keyword: `max_size` gives `--max-size`."""
    return "--" + name.strip("_").replace("_", "-")


def note(text: str, kind: type[Note] = Note) -> None:
    """Issue a warning that points at the user's line of code, not at gridreel's."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OUR_MODULES):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, kind, stacklevel=level)
