"""Finds the Markdown files under the paths given on the command line."""

import glob
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from marktidy.errors import MarktidyError
from marktidy.workspace.files import STDIN, naming
from marktidy.workspace.settings_files import gitignore_patterns

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SUFFIXES = (".md", ".markdown")
_NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".venv", "node_modules"})


class _Ignore(NamedTuple):
    folder: Path
    patterns: "GitIgnoreSpec"


def markdown_files(paths: Iterable[str], on_error: Callable[[str], object]) -> list[str]:
    """Each file once. One named outright is taken whatever its name and whatever Git ignores."""
    files: dict[Path | str, str] = {}
    for path in _expanded(paths):
        if path == STDIN:
            files[path] = path
        elif Path(path).is_dir():
            root = Path(path).resolve()
            for real, name in _walk(Path(path), root, root, _ignores_above(root), on_error):
                files.setdefault(real, name)
        else:
            files.setdefault(Path(os.path.realpath(path)), path)
    return list(files.values())


def _expanded(paths: Iterable[str]) -> Iterator[str]:
    """Windows' shells leave wildcards to the program."""
    for path in paths:
        is_pattern = sys.platform == "win32" and ("*" in path or "?" in path)
        yield from (is_pattern and glob.glob(path, recursive=True)) or [path]


def _walk(
    shown: Path, folder: Path, root: Path, ignores: list[_Ignore], on_error: Callable[[str], object]
) -> Iterator[tuple[Path, str]]:
    """The real path and the name to show of each file."""
    try:
        with naming(str(shown)):
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            # The rules of a repository do not reach into another one inside it.
            if any(entry.name == ".git" for entry in entries):
                ignores = _read_ignore(folder, ".git/info/exclude")
            ignores = ignores + _read_ignore(folder, ".gitignore")
    except MarktidyError as error:
        on_error(str(error))
        return
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        if entry.name in _NEVER_ENTERED or not (
            is_folder or (entry.name.lower().endswith(_SUFFIXES) and entry.is_file())
        ):
            continue
        path = folder / entry.name
        if _is_ignored(path, is_folder, ignores):
            continue
        if is_folder:
            yield from _walk(shown / entry.name, path, root, ignores, on_error)
        # A link in somebody's repository must not make us write outside it.
        elif (real := path.resolve() if entry.is_symlink() else path).is_relative_to(root):
            yield real, str(shown / entry.name)


def _ignores_above(folder: Path) -> list[_Ignore]:
    top = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)
    if top is None:
        return []
    ignores = _read_ignore(top, ".git/info/exclude")
    for parent in reversed(folder.parents):
        if parent.is_relative_to(top):
            ignores += _read_ignore(parent, ".gitignore")
    # A folder named outright is entered even where Git ignores the whole of it.
    return [] if folder != top and _is_ignored(folder, True, ignores) else ignores


def _read_ignore(folder: Path, name: str) -> list[_Ignore]:
    file = folder / name
    if not file.is_file():
        return []
    with naming(str(file)):
        lines = file.read_text(encoding="utf-8-sig", errors="surrogateescape").split("\n")
    rules = tuple(filter(_is_rule, lines))
    return [_Ignore(folder, gitignore_patterns(rules))] if rules else []


def _is_rule(line: str) -> bool:
    """Git passes over a pattern that it cannot read, such as `build\\` written on Windows."""
    try:
        return bool(line and not line.startswith("#") and gitignore_patterns((line,)))
    except MarktidyError:
        return False


def _is_ignored(path: Path, is_folder: bool, ignores: list[_Ignore]) -> bool:
    for folder, patterns in reversed(ignores):
        verdict = patterns.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False
