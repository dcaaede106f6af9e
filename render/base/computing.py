"""Reporting in one line that a backend is missing or has run out of memory."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import islice
from typing import ParamSpec, TypeVar

from ..solvers import arrays, backends
from .errors import Error

P = ParamSpec("P")
T = TypeVar("T")

_LIBRARIES = {
    __name__.partition(".")[0],
    "PIL",
    "array_api_compat",
    "array_api_strict",
    "jaxlib",
    *backends.BACKENDS,
}


@contextmanager
def computing() -> Iterator[None]:
    """Turn a backend's failure into an `Error`, and let the user's own exceptions through."""
    try:
        with arrays.without_users_mesh():
            yield
    except Exception as error:
        failure = not isinstance(error, Error) and backends.as_backend_error(error)
        if failure and not is_the_users(error):
            raise Error(str(failure)) from None
        raise


def computes(generate: Callable[P, Iterator[T]]) -> Callable[P, Iterator[T]]:
    """Make a generator run under `computing`, but not the user's code between its items."""

    @wraps(generate)
    def generator(*arguments: P.args, **keywords: P.kwargs) -> Iterator[T]:
        items = generate(*arguments, **keywords)
        while True:
            with computing():
                taken = list(islice(items, 1))
            if not taken:
                return
            yield taken.pop()

    return generator


def is_the_users(error: BaseException) -> bool:
    """Return whether an exception came to us through the user's code, such as a generator."""
    import traceback

    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    packages = {str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames}
    return not packages <= _LIBRARIES | sys.stdlib_module_names


@contextmanager
def reading_array(prefix: str = "") -> Iterator[None]:
    """Turn the refusal of an array into an `Error`, unless the user's own code raised it."""
    try:
        yield
    except ValueError as error:
        cause: BaseException = error
        while cause.__cause__ and not is_the_users(cause):
            cause = cause.__cause__
        raise (cause if is_the_users(cause) else Error(f"{prefix}{error}")) from None
