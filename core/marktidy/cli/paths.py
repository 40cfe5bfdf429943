"""Turns the paths on the command line into the files that they stand for."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator

from marktidy.cli.console import STDIN
from marktidy.workspace.walking import files_at


def named_files(
    paths: Iterable[str], on_error: Callable[[str], object], *, with_tracked: bool = False
) -> Iterator[str]:
    """The files, each once. One named outright counts whatever its name or Git's ignores."""
    seen = set()
    # A file that is found under its own name too goes by that, since its links start from there.
    symbolic_links: dict[str, str] = {}
    for path in _expanded(paths):
        found = files_at(path, on_error, with_tracked=with_tracked)
        for real, name in [(path, path)] if path == STDIN else found:
            if os.path.islink(name):
                symbolic_links.setdefault(real, name)
            elif real not in seen:
                seen.add(real)
                yield name
    yield from (name for real, name in symbolic_links.items() if real not in seen)


def _expanded(paths: Iterable[str]) -> Iterator[str]:
    """The paths that a wildcard matches, since Windows' shells leave that to the program."""
    for path in paths:
        if sys.platform == "win32" and ("*" in path or "?" in path):
            import glob

            yield from glob.glob(path, recursive=True) or [path]
        else:
            yield path
