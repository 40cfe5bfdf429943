"""Runs one job on many files: on all cores, with a progress bar, and past any bad file."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import click

from marktidy.cli import report
from marktidy.errors import MarktidyError
from marktidy.workspace.files import discard_output, naming, write_output
from marktidy.workspace.walking import markdown_files

# Fewer files are done sooner than processes start.
_MANY_FILES = 100
_FILES_PER_TASK = 16


class Result(NamedTuple):
    status: int = 0
    output: str | bytes = ""
    error: str | None = None


def run_on_files(job: Callable[[str], Result], paths: Iterable[str]) -> int:
    """Prints each result in order, and returns the worst exit status."""
    errors: list[str] = []
    files = markdown_files(paths, errors.append)
    status = max(map(report, errors), default=0)
    results: Iterable[Result] = _results(partial(_contained, job), files)
    if len(files) >= _MANY_FILES and sys.stderr.isatty():
        with click.progressbar(results, len(files), file=sys.stderr, show_pos=True) as bar:
            results = list(bar)
    for result in results:
        try:
            if result.output:
                write_output(result.output)
        except BrokenPipeError:
            # The other files, and the exit status, do not depend on anybody reading.
            discard_output()
        status = max(status, report(result.error) if result.error else result.status)
    return status


def _results(job: Callable[[str], Result], files: list[str]) -> Iterator[Result]:
    workers = min(os.cpu_count() or 1, len(files) * 2 // _MANY_FILES)
    if workers < 2 or "-" in files:
        yield from map(job, files)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(min(workers, 16), initializer=_follow_parent)
    try:
        yield from pool.map(job, files, chunksize=_FILES_PER_TASK)
    except BrokenExecutor as error:
        raise MarktidyError("a worker process was ended; not all files were done") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _contained(job: Callable[[str], Result], file: str) -> Result:
    try:
        with naming(file):
            return job(file)
    except MarktidyError as error:
        return Result(error=str(error))
    except MemoryError:
        return Result(error=f"{file}: the file needs more memory than there is")
    except Exception as error:
        return Result(error=f"{file}: internal error: {error!r}")


def _follow_parent() -> None:
    """A worker leaves Ctrl+C to its parent, and would wait for ever if that were killed."""
    import multiprocessing
    import signal
    import threading

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
