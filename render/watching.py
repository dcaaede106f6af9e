"""The live view of a program that is still printing its steps into our standard input."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from .base.errors import Error
from .base.inputs import input_watcher
from .data.recording import Recording
from .options.groups import Options, resolve
from .preview import still_of
from .publish.live import LiveView
from .publish.still import Still
from .step_files.reading import Reading
from .step_files.text import steps_in

_TAIL = 2**22  # Bytes, in which the last whole step is looked for.


@contextmanager
def watching_input(options: dict[str, Any], reading: Reading) -> Iterator[None]:
    """Show the last whole step of the input whenever there is time, until the block ends."""
    chosen, view = resolve("frames", options), LiveView.if_watched()
    if not view:
        yield
        return
    received = bytearray()

    def watch(data: bytearray) -> None:
        nonlocal received
        received = data
        view.offer(partial(_last_whole_step, data, chosen, reading))

    token = input_watcher.set(watch)
    try:
        yield
        view.end(partial(_last_whole_step, received.rstrip() + b"\n\n", chosen, reading))
    finally:
        input_watcher.reset(token)


def _last_whole_step(data: bytearray, options: Options, reading: Reading) -> Still | None:
    tail = data[-_TAIL:].decode(errors="replace").replace("\r\n", "\n")
    # A step is whole once a blank line or a cleared screen follows it.
    *whole, _ = re.split(r"\n\n+|\f|\x1b\[[\d;]*[HJ]|\x1bc", tail)
    last = next(filter(str.strip, reversed(whole)), "")
    try:
        steps = list(steps_in([("", last)], reading._replace(is_quiet=True)))
    except Error:
        return None
    if not steps:
        return None
    # Its number is not known, and with no caption at all the view would show the default one.
    bare = options._replace(look=options.look._replace(caption=" "))
    return still_of(Recording.start(bare, steps[-1], None), 0, steps[-1], {})
