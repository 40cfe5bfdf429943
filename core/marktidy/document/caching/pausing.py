"""Lets long background work step aside for a request, and go on later from its caches."""

from collections.abc import Callable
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
