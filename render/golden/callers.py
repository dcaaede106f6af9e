"""Finding out whether a caller could catch a failed check. This module imports nothing large."""

import ast
import linecache
from functools import cache
from types import FrameType, TracebackType

# These run a function on another thread, and then have nobody to hand its exception to.
_THREAD_RUNNERS = ("threading", "multiprocessing.pool")
_FUTURE_RUNNER = "concurrent.futures.thread"


def uncaught_traceback(frame: FrameType | None) -> TracebackType | None:
    """Return the traceback that an exception in `frame` would have when it left its test or thread.

    Return None if a `try` or `with` on the way might catch it, or if no test function is running.
    """
    traceback = None
    while frame:
        if frame.f_code.co_name == "pytest_pyfunc_call" or _module(frame) in _THREAD_RUNNERS:
            return traceback
        if _is_in_try_or_with(frame):
            return None
        traceback = TracebackType(traceback, frame, frame.f_lasti, frame.f_lineno)
        frame = frame.f_back
    return None


def was_lost(error: BaseException) -> bool:
    """Return whether an exception ended its thread or its future, and was never raised again."""
    outermost = error.__traceback__
    return bool(outermost and _module(outermost.tb_frame) in (*_THREAD_RUNNERS, _FUTURE_RUNNER))


def _module(frame: FrameType) -> object:
    return frame.f_globals.get("__name__")


def _is_in_try_or_with(frame: FrameType) -> bool:
    source = "".join(linecache.getlines(frame.f_code.co_filename, frame.f_globals))
    return not source or any(
        frame.f_code.co_firstlineno <= first <= frame.f_lineno <= last
        for first, last in _guarded_lines(source)
    )


@cache
def _guarded_lines(source: str) -> list[tuple[int, int]]:
    """Return the first and last line of every `try` and `with` statement."""
    return [
        (node.lineno, node.end_lineno or node.lineno)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Try | ast.TryStar | ast.With | ast.AsyncWith)
    ]
