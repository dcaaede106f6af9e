"""The command line. Each command is a module with `configure(parser)` and `execute(arguments)`."""

import argparse
import atexit
import gc
import os
import re
import signal
import sys
import time
import warnings
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from .. import __version__
from ..base import extensions
from ..base.errors import Error, FlashWarning, Note, note, on_command_line
from ..base.interrupts import STOP_SIGNALS
from .stream import Stream

_COMMANDS = {
    "day11": ("draw", "draw the octopuses' flashes (Advent of Code 2021, day 11)"),
    "day20": ("draw", "draw the trench map (Advent of Code 2021, day 20)"),
    "life": ("draw", "draw a pattern under Life or any rule like it"),
    "frames": ("draw", "draw the grids that your own program wrote"),
    "solve": ("solve", "print a puzzle's answers"),
    "themes": ("themes", "draw every theme on one sheet"),
    "lint": ("lint", "check a GIF, APNG or WebP for flashing (WCAG 2.3.1)"),
    "diff": ("diff", "compare two animations as a viewer sees them"),
    "review": ("review", "accept or reject failed golden checks"),
    "backends": ("backends", "list the array libraries and devices that work here"),
}
_EXAMPLES = """examples:
  render day20 --frames 50                       the sample, to outputs/day20.gif
  render day11 --input my.txt -o a.gif -o pngs/  your input, as a GIF and as PNGs
  render solve day20 --input my.txt              both answers
  render day20 --help                            a command's options"""
_BAD_INPUT, _INTERRUPTED = 2, 130
_SLOW_SECONDS = 3  # In CPU time, so that waiting for input does not count.
# Declaring a flag makes a formatter, which would import shutil to ask for the terminal's width.
_FIXED_WIDTH = partial(argparse.HelpFormatter, width=80)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation would stop working when a later release adds a similar flag.
        super().__init__(allow_abbrev=False, formatter_class=_FIXED_WIDTH, **settings)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # So that -5,-5,9,9 is a value.

    def format_help(self) -> str:
        self.formatter_class = argparse.RawDescriptionHelpFormatter  # As wide as the terminal.
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise Error(f"{message} (see {self.prog} --help)")


def run_and_halt() -> NoReturn:
    """Run as the installed command, which need not spend 6 ms on taking its modules apart."""
    status = run()
    atexit._run_exitfuncs()
    os._exit(status)  # Our streams are flushed at every write.


def run() -> int:
    """Set up the process, run the command in `sys.argv`, and return its exit status."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would spin.
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    sys.stdout, sys.stderr = (stream and Stream(stream) for stream in (sys.stdout, sys.stderr))
    for stop in STOP_SIGNALS:
        if signal.getsignal(stop) is signal.SIG_DFL:
            signal.signal(stop, signal.default_int_handler)  # So temporary files are removed.
    status = main(words := sys.argv[1:])
    was_slow = words and status < _BAD_INPUT and time.process_time() >= _SLOW_SECONDS
    if was_slow and (advice := extensions.advice(words[0])):
        _say("note", advice)
    gc.freeze()  # Skips the garbage collection at exit.
    return status


def main(words: Sequence[str]) -> int:
    """Run a command line, print its notes and errors, and return the exit status."""
    said: set[str] = set()

    def say_once(message: object, *_: object, **__: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            _say("warning" if isinstance(message, FlashWarning) else "note", message)

    spelling = on_command_line.set(True)
    try:
        with warnings.catch_warnings(action="always", category=Note):
            warnings.showwarning = say_once
            return _dispatch(words)
    except Error as error:
        _say("error", error)
    except OSError as error:
        _say("error", f"{error.filename}: {error.strerror}" if error.filename else error)
    except MemoryError:
        _say("error", "out of memory")
    except KeyboardInterrupt:
        _say("error", "interrupted")
        return _INTERRUPTED
    finally:
        on_command_line.reset(spelling)
    return _BAD_INPUT


def _say(kind: str, message: object) -> None:
    print(f"{kind}: {message}".replace("\n", "\\n"), file=sys.stderr)


def _dispatch(words: Sequence[str]) -> int:
    if not words or words[0] not in _COMMANDS:
        return _overview(words)
    name, *rest = words
    module, summary = _COMMANDS[name]
    command = import_module(f"{__name__}.{module}")
    parser = _Parser(prog=f"render {name}", description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(command=name)
    command.configure(parser)
    return int(command.execute(parser.parse_intermixed_args(rest)))


def _overview(words: Sequence[str]) -> int:
    """Handle a command line that names no command: print the version or the help."""
    parser = _Parser(
        prog="render",
        description="Pixel-exact animations of grid simulations. Also installed as gridreel.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="store_true", help="show the version and the encoder")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (_, summary) in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    if parser.parse_args(words).version:
        from ..writers import gif

        print(f"gridreel {__version__} (GIF encoder: {gif.ENCODER})")
        if advice := extensions.advice():
            note(advice)
    else:
        parser.print_help()
    return 0
