"""Tells one state of a file or a folder from the next, without reading it."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

from marktidy.workspace.names import system_path

Result = TypeVar("Result")
# A file's times, size and number, or None where two states could have the same.
Stamp = tuple[int, int, int, int] | None

# A clock's tick may hold two changes. Some file systems count whole seconds, or two.
_TICK_NANOSECONDS = 20_000_000
_COARSE_TICK_NANOSECONDS = 2_000_000_000


def stamp_of(path: str) -> Stamp:
    try:
        status = os.stat(system_path(path))
    except (OSError, ValueError):
        return None
    changed = status.st_mtime_ns
    tick = _TICK_NANOSECONDS if changed % 1_000_000_000 else _COARSE_TICK_NANOSECONDS
    if 0 <= time.time_ns() - changed < tick:
        return None
    return changed, status.st_ctime_ns, status.st_size, status.st_ino


def until_changed(read: Callable[[str], Result]) -> Callable[[str], Result]:
    """Keeps what a function makes of a file or a folder, for as long as that has its stamp."""
    kept: dict[str, tuple[Stamp, Result]] = {}

    def current(path: str) -> Result:
        stamp = stamp_of(path)
        if stamp is None or path not in kept or kept[path][0] != stamp:
            kept[path] = stamp, read(path)
        return kept[path][1]

    return current
