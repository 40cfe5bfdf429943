"""Mermaid diagrams as pictures, which can run nothing.

The writer leaves a diagram as code. `with_diagrams` puts pictures into finished HTML, and the live
page asks for each with `draw`, so typing never waits for one. The drawing library is native code
that reads a stranger's text, so it has a process of its own, which may hang or crash.
"""

import atexit
import json
import os
import re
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, lru_cache
from html import escape, unescape
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from threading import Timer
from time import monotonic
from typing import NamedTuple

from marktidy.patterns import regex
from marktidy.render.options import MAX_EMBEDDED_BYTES

# Mermaid's own limit.
MAX_DIAGRAM_CHARACTERS = 50_000
_SECONDS_FOR_ONE = 5.0
_WORKER = [sys.executable, "-P", str(Path(__file__).with_name("diagram_worker.py"))]
# A drawing holds the interpreter's lock, so a busy worker cannot notice that its parent has gone.
# This program waits for the end of its input, which comes however the parent ends, and kills it.
_GUARD = [sys.executable, "-ISc", "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"]
# A document's own HTML has no classes, so only the writer can have written this.
_AS_CODE = regex(
    r'(?<=<div class="diagram">)<pre><code class="language-mermaid">([^<]*)</code></pre>'
)


class Drawing(NamedTuple):
    """A diagram's picture in each theme, as `data:` addresses, or why it has none."""

    light: str = ""
    dark: str = ""
    width: int = 0
    height: int = 0
    error: str = ""
    # Whether the error is in the diagram's text, as while it is being typed.
    is_mistyped: bool = False
    # The mistyped line of the diagram, from 0, if it was found.
    line: int | None = None
    # What the picture lacks of the text.
    notice: str = ""


def with_diagrams(html: str, seconds: float) -> str:
    """The HTML with its diagrams drawn. One that fails or passes a limit stays code."""
    deadline, room = monotonic() + seconds, MAX_EMBEDDED_BYTES

    def picture(code: re.Match[str]) -> str:
        nonlocal room
        text = unescape(code[1])
        if room < 0 or monotonic() > deadline:
            return code[0]
        try:
            drawing = draw(text).result(deadline - monotonic())
        except TimeoutError:
            return code[0]
        room -= len(drawing.light) + len(drawing.dark)
        if drawing.error:
            return code[0]
        notice = drawing.notice and f"<p>{escape(drawing.notice, quote=False)}</p>"
        return (
            f'<picture><source media="(prefers-color-scheme: dark)" srcset="{drawing.dark}" />'
            f'<img src="{drawing.light}" width="{drawing.width}" height="{drawing.height}"'
            f' alt="{escape(text.strip())}" /></picture>{notice}'
        )

    return _AS_CODE.sub(picture, html)


@lru_cache(maxsize=256)
def draw(text: str) -> Future[Drawing]:
    worker = _worker_of(os.getpid())
    return worker.queue.submit(worker.draw, text)


class _Worker:
    """The drawing process, started when first needed, and the one thread that talks to it."""

    def __init__(self) -> None:
        self.queue = ThreadPoolExecutor(1, "diagrams")
        self._process: Popen[bytes] | None = None
        self._guard: Popen[bytes] | None = None
        atexit.register(self._stop)

    def draw(self, text: str) -> Drawing:
        if len(text) > MAX_DIAGRAM_CHARACTERS:
            return Drawing(error=f"The diagram has over {MAX_DIAGRAM_CHARACTERS:,} characters")
        started = monotonic()
        try:
            return Drawing(**json.loads(self._ask(json.dumps(text))))
        except (OSError, ValueError):
            self._stop()
        if monotonic() - started >= _SECONDS_FOR_ONE:
            return Drawing(error=f"The diagram takes over {_SECONDS_FOR_ONE:g} seconds to draw")
        return Drawing(error="The diagram could not be drawn")

    def _ask(self, line: str) -> bytes:
        if self._process is None or self._process.poll() is not None:
            self._stop()
            self._process = Popen(_WORKER, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            guard = [*_GUARD, str(self._process.pid)]
            self._guard = Popen(guard, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL)
        process = self._process
        assert process.stdin and process.stdout
        watchdog = Timer(_SECONDS_FOR_ONE, process.kill)
        watchdog.start()
        try:
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            return process.stdout.readline()
        finally:
            watchdog.cancel()

    def _stop(self) -> None:
        processes, self._guard, self._process = (self._guard, self._process), None, None
        for process in filter(None, processes):
            with suppress(OSError), process:
                process.kill()


@cache
def _worker_of(_process_id: int) -> _Worker:
    """The worker of one process. A forked child cannot use its parent's thread and pipes."""
    return _Worker()
