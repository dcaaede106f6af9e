"""A backend that is missing or runs out of memory, as one line."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..solvers import backends
from .errors import Error


@contextmanager
def computing() -> Iterator[None]:
    try:
        with backends.memory_guard():
            yield
    except backends.BackendError as error:
        # The guard goes by wording, so it also catches what an inner guard has reported.
        cause = error.__cause__
        raise (cause if isinstance(cause, Error) else Error(str(error))) from None
