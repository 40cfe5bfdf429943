"""Runs one job on many files: on all cores, with a progress bar, and past any bad file."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from marktidy.cli.console import STDIN, explained, naming, report, write_message, write_output
from marktidy.cli.paths import named_files
from marktidy.errors import MarktidyError

# On macOS the system's libraries do not survive a fork.
_CAN_FORK = sys.platform == "linux"
_TRIAL_SECONDS = 0.02
_WORTH_WORKERS_SECONDS = 0.15 if _CAN_FORK else 1.0
_MAX_WORKERS = 16
# For each worker, at the least.
_TASKS = 12
_FIRST_FILES = 1500
# Fewer files get no progress bar.
_MANY_FILES = 100
_BAR_WIDTH = 36


class Result(NamedTuple):
    status: int = 0
    output: Any = ""
    error: str | None = None


_Job = Callable[[str], Result]
# Equal for files whose jobs share work, and which one worker should therefore get.
_GroupOf = Callable[[str], object] | None


def run_on_files(
    job: _Job,
    paths: list[str],
    show: Callable[[Any], None] = write_output,
    group_of: _GroupOf = None,
    *,
    with_tracked: bool = False,
) -> int:
    """Prints each result in order, and returns the worst exit status."""
    statuses = {0}
    files = named_files(paths, lambda error: statuses.add(report(error)), with_tracked=with_tracked)
    shows_progress = sys.stderr and sys.stderr.isatty()
    # The rest are found while workers are at these.
    first = list(islice(files, None if shows_progress else _FIRST_FILES))
    results: Iterable[Result] = _results(
        partial(_contained, job), first, files, STDIN in paths, group_of
    )
    if shows_progress and len(first) >= _MANY_FILES:
        results = list(_with_progress(results, len(first)))
    told = set()
    for result in results:
        # The other files, and what they make of the exit status, do not depend on a reader.
        try:
            if result.output:
                show(result.output)
        except BrokenPipeError:
            pass
        except OSError as error:
            statuses.add(report(f"cannot write the output: {error.strerror}"))
        statuses.add(result.status)
        # A fault in a project file is met again with each page under it.
        if result.error and result.error not in told:
            told.add(result.error)
            statuses.add(report(result.error))
    return max(statuses)


def _with_progress(results: Iterable[Result], total: int) -> Iterator[Result]:
    for done, result in enumerate(results, 1):
        if done % 10 == 0 or done == total:
            bar = "#" * (done * _BAR_WIDTH // total)
            write_message(f"\r[{bar:-<{_BAR_WIDTH}}] {done}/{total}", end="")
        yield result
    write_message("")


def _results(
    job: _Job, first: list[str], rest: Iterator[str], alone: bool, group_of: _GroupOf
) -> Iterator[Result]:
    """Starts alone, and calls in workers once the pace so far shows that they will pay.

    By then all that the job needs is imported, and a forked worker has it too.
    """
    cores = 1 if alone else min(_usable_cores(), _MAX_WORKERS)
    files, started = chain(first, rest), None
    for done, file in enumerate(files, 1):
        yield job(file)
        # The first file's time is mostly that of imports.
        started = started or time.perf_counter()
        spent = time.perf_counter() - started
        # Where the end is not in sight, at least as many are taken to be left as have been found.
        left = len(first) - done if len(first) != _FIRST_FILES else max(done, _FIRST_FILES)
        if (
            min(cores, left, done) > 1
            and spent > _TRIAL_SECONDS
            and spent / (done - 1) * left > _WORTH_WORKERS_SECONDS
        ):
            workers = min(cores, left)
            yield from _results_of_workers(job, _tasks(files, left, workers, group_of), workers)
            return


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _tasks(
    files: Iterator[str], expected: int, workers: int, group_of: _GroupOf
) -> Iterator[list[str]]:
    """The files in batches, which grow with the work but still end at about one time.

    A group stays whole unless it is half as much again as one worker's share.
    """
    handed_out, share = 0, expected / workers
    groups = (list(group) for _, group in groupby(files, group_of)) if group_of else [files]
    for group in groups:
        whole = len(group) if isinstance(group, list) and len(group) < 1.5 * share else 0
        rest = iter(group)
        while task := list(islice(rest, whole or int(share / _TASKS) + 1)):
            yield task
            handed_out += len(task)
            share = max(share, handed_out / workers)


def _results_of_workers(job: _Job, tasks: Iterator[list[str]], workers: int) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if _CAN_FORK else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_follow_parent)
    try:
        for done in [pool.submit(_each, job, task) for task in tasks]:
            yield from done.result()
    except BrokenExecutor as error:
        raise MarktidyError("a worker process was ended; not all files were done") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _each(job: _Job, files: list[str]) -> list[Result]:
    return list(map(job, files))


def _contained(job: _Job, file: str) -> Result:
    try:
        with naming(file):
            return job(file)
    except MarktidyError as error:
        return Result(error=str(error))
    except Exception as error:
        return Result(error=f"{file}: {explained(error)}")


def _follow_parent() -> None:
    """Makes a worker leave Ctrl+C to its parent, and end if that is killed."""
    import multiprocessing
    import signal
    import threading

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
