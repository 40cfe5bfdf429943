"""The one background thread: work that waits for a pause in typing, and never holds up a request.

Handlers and background work share one lock. When a message arrives, the work is paused at its
next `pause_point` and tried again later, from the caches that it has filled.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Hashable

from marktidy.document.caching.pausing import Paused, pause_wanted

# Waking a thread costs a keystroke more than answering it does. So while the user is typing the
# thread polls for due work, and only after a quiet spell does it wait to be woken.
_BUSY_TICK = 0.02
_BUSY_SECONDS = 5.0
_CHORE_SECONDS = 1.0


class Background:
    """The background thread and its lock. `with background:` takes the lock ahead of its work."""

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self.lock = threading.RLock()
        # Jobs that are run about once a second, under the lock.
        self.chores: list[Callable[[], object]] = []
        self._on_error = on_error
        self._due: dict[Hashable, tuple[float, Callable[[], object]]] = {}
        self._busy_until = 0.0
        self._message_waits = False
        self._wake = threading.Event()
        self._processes: set[int] = set()

    def __enter__(self) -> None:
        self._message_waits = True
        self.lock.acquire()
        self._message_waits = False

    def __exit__(self, *_: object) -> None:
        self.lock.release()

    def start(self) -> None:
        # How long a message can wait for the interpreter while background work runs.
        sys.setswitchinterval(0.0002)
        threading.Thread(target=self._run, name="background", daemon=True).start()

    def schedule(self, key: Hashable, delay: float, work: Callable[[], object]) -> None:
        """Runs `work` after `delay` seconds, in place of what waits under the same key."""
        now = time.monotonic()
        self._due[key] = (now + delay, work)
        was_idle, self._busy_until = now > self._busy_until, now + _BUSY_SECONDS
        if was_idle:
            self._wake.set()

    def watch_process(self, process: object) -> None:
        """Exits when the editor's process ends, unless it cannot be seen, as from a container."""
        if isinstance(process, int) and 0 < process < 2**31 and _is_running(process):
            self._processes.add(process)

    def _run(self) -> None:
        pause_wanted.set(lambda: self._message_waits)
        next_chores = time.monotonic() + _CHORE_SECONDS
        while True:
            is_busy = self._due or time.monotonic() < self._busy_until + _BUSY_TICK
            self._wake.wait(_BUSY_TICK if is_busy else _CHORE_SECONDS)
            self._wake.clear()
            now = time.monotonic()
            for key, entry in list(self._due.items()):
                if entry[0] <= now:
                    with self.lock:
                        is_done = self._due.get(key) is entry and self._attempt(entry[1])
                        # The work may have scheduled its own sequel.
                        if is_done and self._due.get(key) is entry:
                            self._due.pop(key)
            if now >= next_chores:
                next_chores = now + _CHORE_SECONDS
                if not all(map(_is_running, list(self._processes))):
                    os._exit(1)
                with self.lock:
                    for chore in self.chores:
                        self._attempt(chore)

    def _attempt(self, work: Callable[[], object]) -> bool:
        """Runs the work. Returns False if it gave way to a message, and must be tried again."""
        if self._message_waits:
            return False
        try:
            work()
        except Paused:
            return False
        except BrokenPipeError:
            os._exit(1)
        except Exception as error:
            self._on_error(error)
        return True


def _is_running(process: int) -> bool:
    # On Windows any signal ends the process, so there the server only exits at the end of stdin.
    if sys.platform == "win32":
        return False
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True
