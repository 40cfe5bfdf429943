"""Turns the paths on the command line into the files that they stand for."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator

from marktidy.cli.console import STDIN
from marktidy.workspace.walking import markdown_files


def named_files(paths: Iterable[str], on_error: Callable[[str], object]) -> list[str]:
    """Each file once. One named outright is taken whatever its name and whatever Git ignores."""
    by_real_path: dict[str, str] = {}
    for path in _expanded(paths):
        if path == STDIN:
            by_real_path[path] = path
        elif os.path.isdir(path):
            for real, name in _files_under(path, on_error):
                by_real_path.setdefault(real, name)
        else:
            by_real_path.setdefault(os.path.realpath(path), path)
    return list(by_real_path.values())


def _files_under(folder: str, on_error: Callable[[str], object]) -> Iterator[tuple[str, str]]:
    """The real path and the name to show of each file."""
    start = os.path.join(folder, "")
    real_start = os.path.join(os.path.realpath(folder), "")
    for file in markdown_files(start, on_error):
        is_link = os.path.islink(file)
        real = os.path.realpath(file) if is_link else real_start + file.removeprefix(start)
        yield real, file.removeprefix(os.curdir + os.sep)


def _expanded(paths: Iterable[str]) -> Iterator[str]:
    """Windows' shells leave wildcards to the program."""
    for path in paths:
        if sys.platform == "win32" and ("*" in path or "?" in path):
            import glob

            yield from glob.glob(path, recursive=True) or [path]
        else:
            yield path
