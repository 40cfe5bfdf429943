"""Finds the Markdown files under a folder, less those that Git ignores."""

import os
from collections.abc import Callable, Iterator
from operator import attrgetter

from marktidy.errors import MarktidyError
from marktidy.flavors.routes import is_markdown
from marktidy.workspace.files import naming
from marktidy.workspace.git_attributes import Attributes, attributes_in
from marktidy.workspace.git_ignores import Ignores, ignores_above
from marktidy.workspace.names import is_junction

NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".venv", "node_modules"})

_OnFolder = Callable[[str, dict[str, os.DirEntry[str]]], object]
# A file's path through no linked folder, its entry, and the attributes in force there.
_Found = tuple[str, os.DirEntry[str], Attributes]


def files_at(path: str, on_error: Callable[[str], object]) -> Iterator[tuple[str, str]]:
    """The real path and the name to show of a file, or of each Markdown file under a folder.

    The search of a folder passes over vendored files.
    """
    if not os.path.isdir(path):
        yield os.path.realpath(path), path
        return
    searched = os.path.join(os.path.realpath(path), "")
    for real, entry, attributes in _walk(os.path.join(path, ""), on_error, None):
        if not attributes.is_vendored(real, searched):
            name = entry.path.removeprefix(os.curdir + os.sep)
            yield os.path.realpath(real) if entry.is_symlink() else real, name


def markdown_files(
    root: str,
    on_error: Callable[[str], object] = lambda message: None,
    on_folder: _OnFolder | None = None,
) -> Iterator[str]:
    """The path of each file, which starts with `root`, in the order of their names.

    A folder is read only when the caller gets to it. `on_error` hears of one that cannot be read.
    """
    return (entry.path for _, entry, _ in _walk(root, on_error, on_folder))


def _walk(
    root: str, on_error: Callable[[str], object], on_folder: _OnFolder | None
) -> Iterator[_Found]:
    real_root = os.path.join(os.path.realpath(root), "")

    def walk(folder: str, real: str, above: tuple[Ignores, Attributes] | None) -> Iterator[_Found]:
        try:
            with naming(folder):
                entries = {entry.name: entry for entry in os.scandir(folder)}
            ignores = (above[0] if above else ignores_above(real)).entering(real, entries)
            attributes = above[1].entering(real, entries) if above else attributes_in(real)
        except MarktidyError as error:
            on_error(str(error))
            return
        if on_folder:
            on_folder(folder, entries)
        for entry in sorted(entries.values(), key=attrgetter("name")):
            if entry.is_dir(follow_symlinks=False) and not is_junction(entry):
                inner = real + entry.name + os.sep
                if entry.name not in NEVER_ENTERED and not ignores.cover(inner):
                    yield from walk(entry.path, inner, (ignores, attributes))
            elif (
                is_markdown(entry.name)
                and _is_file_inside(entry, real_root)
                and not ignores.cover(real + entry.name)
            ):
                yield real + entry.name, entry, attributes

    return walk(root, real_root, None)


def _is_file_inside(entry: os.DirEntry[str], real_root: str) -> bool:
    if not entry.is_symlink():
        return entry.is_file()
    # A link in somebody's repository must not make us write outside it.
    return os.path.isfile(entry.path) and os.path.realpath(entry.path).startswith(real_root)
