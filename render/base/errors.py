"""The two ways in which gridreel speaks up."""

import sys
import warnings
from contextvars import ContextVar

on_command_line = ContextVar("on_command_line", default=False)
_OUR_MODULES = __name__.partition(".")[0] + "."


class Error(ValueError):
    """Input or options that cannot be used. The message is one line that names the cause."""


class Note(UserWarning):
    """Something worth knowing about a run that goes on all the same."""


class FlashWarning(Note):
    """An animation was written that fails the flash check."""


def option(name: str, value: object = None) -> str:
    """An option as the user would write it: `--max-size 1MB`, or in Python `max_size='1MB'`."""
    if on_command_line.get():
        if value is None or value is True:
            return flag(name)
        return f"{flag(name)} {','.join(map(str, value)) if isinstance(value, tuple) else value}"
    return name if value is None else f"{name}={value!r}"


def flag(name: str) -> str:
    return "--" + name.strip("_").replace("_", "-")


def note(text: str, kind: type[Note] = Note) -> None:
    """A warning that points at the user's line, not at ours."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OUR_MODULES):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, kind, stacklevel=level)
