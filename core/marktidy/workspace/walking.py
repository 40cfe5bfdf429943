"""Finds the Markdown files under a folder, less those that Git ignores."""

import os
from collections.abc import Callable, Container, Iterator
from operator import attrgetter
from typing import NamedTuple

from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import is_markdown
from marktidy.workspace.files import naming
from marktidy.workspace.git.attributes import Attributes, attributes_in
from marktidy.workspace.git.ignores import Ignores, ignores_above
from marktidy.workspace.git.tracked import TrackedPages
from marktidy.workspace.names import is_junction
from marktidy.workspace.roots import folders_down_to

NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".venv", "node_modules"})

_OnFolder = Callable[[str, dict[str, os.DirEntry[str]]], object]
# A file's path through no linked folder, its entry, and the attributes in force there.
_Found = tuple[str, os.DirEntry[str], Attributes]


class _Rules(NamedTuple):
    """What is in force in a folder."""

    ignores: Ignores
    attributes: Attributes
    # The pages to find though Git would ignore them, and whether it ignores the whole folder.
    tracked: TrackedPages | None
    is_ignored: bool = False


def files_at(
    path: str, on_error: Callable[[str], object], *, with_tracked: bool = False
) -> Iterator[tuple[str, str]]:
    """The real path and the name to show of a file, or of each Markdown file under a folder.

    The search of a folder passes over vendored files. `with_tracked` adds the ignored pages that
    Git tracks.
    """
    if not os.path.isdir(path):
        yield os.path.realpath(path), path
        return
    searched = os.path.join(os.path.realpath(path), "")
    for real, entry, attributes in _walk(os.path.join(path, ""), on_error, None, with_tracked):
        if not attributes.is_vendored(real, searched):
            name = entry.path.removeprefix(os.curdir + os.sep)
            yield os.path.realpath(real) if entry.is_symlink() else real, name


def markdown_files(
    root: str,
    on_error: Callable[[str], object] = lambda message: None,
    on_folder: _OnFolder | None = None,
    *,
    with_tracked: bool = False,
) -> Iterator[str]:
    """The path of each file, which starts with `root`, in the order of their names.

    A folder is read only when the caller gets to it. `on_error` hears of one that cannot be read.
    """
    return (entry.path for _, entry, _ in _walk(root, on_error, on_folder, with_tracked))


def _walk(
    root: str, on_error: Callable[[str], object], on_folder: _OnFolder | None, with_tracked: bool
) -> Iterator[_Found]:
    real_root = os.path.join(os.path.realpath(root), "")

    def rules_in(real: str, names: Container[str], above: _Rules | None) -> _Rules:
        ignores = (above.ignores if above else ignores_above(real)).entering(real, names)
        attributes = above.attributes.entering(real, names) if above else attributes_in(real)
        if above and ".git" not in names:
            return above._replace(ignores=ignores, attributes=attributes)
        top = real if ".git" in names else next(iter(folders_down_to(real)), real)
        return _Rules(ignores, attributes, TrackedPages(top) if with_tracked else None)

    def walk(folder: str, real: str, above: _Rules | None) -> Iterator[_Found]:
        try:
            with naming(folder):
                entries = {entry.name: entry for entry in os.scandir(folder)}
            rules = rules_in(real, entries, above)
        except MarktidyError as error:
            on_error(str(error))
            return
        if on_folder:
            on_folder(folder, entries)
        for entry in sorted(entries.values(), key=attrgetter("name")):
            is_folder = entry.is_dir(follow_symlinks=False) and not is_junction(entry)
            if entry.name in NEVER_ENTERED if is_folder else not is_markdown(entry.name):
                continue
            path = real + entry.name + os.sep * is_folder
            is_ignored = rules.is_ignored or rules.ignores.cover(path)
            if is_ignored and not (rules.tracked and rules.tracked.include(path)):
                continue
            if is_folder:
                yield from walk(entry.path, path, rules._replace(is_ignored=is_ignored))
            elif _is_file_inside(entry, real_root):
                yield path, entry, rules.attributes

    return walk(root, real_root, None)


def _is_file_inside(entry: os.DirEntry[str], real_root: str) -> bool:
    if not entry.is_symlink():
        return entry.is_file()
    # A link in somebody's repository must not make us write outside it.
    return os.path.isfile(entry.path) and os.path.realpath(entry.path).startswith(real_root)
