"""Whether an exception can be put off without its callers telling. Imports nothing large."""

import dis
from types import FrameType, TracebackType


def uncaught_traceback(frame: FrameType | None, outermost: str) -> TracebackType | None:
    """The traceback that an exception in `frame` would have in the function named `outermost`.

    None if a `try` or `with` on the way might catch it, or if no such function is running.
    """
    traceback = None
    while frame and not _is_in_try_or_with(frame):
        if frame.f_code.co_name == outermost:
            return traceback
        traceback = TracebackType(traceback, frame, frame.f_lasti, frame.f_lineno)
        frame = frame.f_back
    return None


def _is_in_try_or_with(frame: FrameType) -> bool:
    # The table in which the interpreter itself looks for a handler.
    handlers = getattr(dis.Bytecode(frame.f_code), "exception_entries", None)
    return handlers is None or any(block.start <= frame.f_lasti < block.end for block in handlers)
