"""Runs one job on many files: on all cores, with a progress bar, and past any bad file."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from marktidy.cli.console import STDIN, explained, naming, report, write_message, write_output
from marktidy.cli.paths import named_files
from marktidy.errors import MarktidyError

# On macOS the system's libraries do not survive a fork.
_CAN_FORK = sys.platform == "linux"
_TRIAL_SECONDS = 0.02
_WORTH_WORKERS_SECONDS = 0.15 if _CAN_FORK else 1.0
_MAX_WORKERS = 16
_TASKS_PER_WORKER = 16
# Fewer files get no progress bar.
_MANY_FILES = 100
_BAR_WIDTH = 36


class Result(NamedTuple):
    status: int = 0
    output: Any = ""
    error: str | None = None


def run_on_files(
    job: Callable[[str], Result], paths: Iterable[str], show: Callable[[Any], None] = write_output
) -> int:
    """Prints each result in order, and returns the worst exit status."""
    errors: list[str] = []
    files = named_files(paths, errors.append)
    status = max(map(report, errors), default=0)
    results: Iterable[Result] = _results(partial(_contained, job), files)
    if len(files) >= _MANY_FILES and sys.stderr and sys.stderr.isatty():
        results = list(_with_progress(results, len(files)))
    for result in results:
        # The other files, and what they make of the exit status, do not depend on a reader.
        try:
            if result.output:
                show(result.output)
        except BrokenPipeError:
            pass
        except OSError as error:
            status = report(f"cannot write the output: {error.strerror}")
        status = max(status, report(result.error) if result.error else result.status)
    return status


def _with_progress(results: Iterable[Result], total: int) -> Iterator[Result]:
    for done, result in enumerate(results, 1):
        if done % 10 == 0 or done == total:
            bar = "#" * (done * _BAR_WIDTH // total)
            write_message(f"\r[{bar:-<{_BAR_WIDTH}}] {done}/{total}", end="")
        yield result
    write_message("")


def _results(job: Callable[[str], Result], files: list[str]) -> Iterator[Result]:
    """Starts alone, and calls in workers once the pace so far shows that they will pay.

    By then all that the job needs is imported, and a forked worker has it too.
    """
    cores = 1 if STDIN in files else min(_usable_cores(), _MAX_WORKERS)
    started = None
    for done, file in enumerate(files):
        left = len(files) - done
        if started is not None and done > 1 and min(cores, left) > 1:
            spent = time.perf_counter() - started
            if spent > _TRIAL_SECONDS and spent / (done - 1) * left > _WORTH_WORKERS_SECONDS:
                yield from _results_of_workers(job, files[done:], min(cores, left))
                return
        yield job(file)
        # The first file's time is mostly that of imports.
        started = started or time.perf_counter()


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _results_of_workers(
    job: Callable[[str], Result], files: list[str], workers: int
) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if _CAN_FORK else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_follow_parent)
    files_per_task = max(1, len(files) // (workers * _TASKS_PER_WORKER))
    try:
        yield from pool.map(job, files, chunksize=files_per_task)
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
    except Exception as error:
        return Result(error=f"{file}: {explained(error)}")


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
