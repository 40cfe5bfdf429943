"""Lets long background work step aside for a request, and go on later from its caches."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

# Set by a thread whose work may be paused. Elsewhere `pause_point` does nothing.
pause_wanted: ContextVar[Callable[[], bool] | None] = ContextVar("pause_wanted", default=None)


class Paused(BaseException):
    """Not an `Exception`, so that code which contains a feature's faults lets it through."""


def pause_point() -> None:
    """Call this in loops over the document, wherever stopping leaves every cache true."""
    wanted = pause_wanted.get()
    if wanted is not None and wanted():
        raise Paused


@contextmanager
def for_at_most(seconds: float) -> Iterator[None]:
    """Leaves the block at its first `pause_point` after that time, for a request to be answered."""
    deadline = time.monotonic() + seconds
    token = pause_wanted.set(lambda: time.monotonic() > deadline)
    try:
        with suppress(Paused):
            yield
    finally:
        pause_wanted.reset(token)
