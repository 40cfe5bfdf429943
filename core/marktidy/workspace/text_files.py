"""The text of all of a project's files, for a search, and of those that its walk leaves out."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import is_markdown, is_within
from marktidy.patterns import regex
from marktidy.workspace.git import checkouts
from marktidy.workspace.project import MAX_FOLDERS
from marktidy.workspace.roots import project_root
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.walking import NEVER_ENTERED

# As for Git, a file is binary if it has a zero byte this early.
_SNIFFED_BYTES = 8000
# A larger file is data, and not text that somebody keeps up.
_MOST_BYTES = 20_000_000
# Git's own files, and Obsidian's list of the notes that were last open.
_NOT_THE_WRITERS = regex(r"/\.git\Z|/\.obsidian/workspace[^/]*\Z")
# By these a tool marks a folder as its own.
_MARKS_OF_TOOLS = frozenset({"pyvenv.cfg", "CACHEDIR.TAG", "conda-meta", ".git"})


def text_files(snapshot: Snapshot, except_below: str = "\0") -> Iterator[tuple[str, str]]:
    """Each text file with its text, in which lines end in a line feed. Open pages give theirs."""
    tree, opened = snapshot.tree, set(snapshot.open_pages)
    for file in sorted(opened):
        yield file, "\n".join(snapshot.document(file).lines)
    for file in tree.files:
        if file in opened or file in tree.symbolic_links or is_within(file, except_below):
            continue
        if not _NOT_THE_WRITERS.search(file) and (text := text_of(file)):
            yield file, text


def text_of(file: str) -> str:
    """A file's text, or "" if it is binary, no plain file or unreadable."""
    with suppress(OSError):
        if os.path.isfile(file) and os.path.getsize(file) <= _MOST_BYTES:
            with open(file, "rb") as stream:
                start = stream.read(_SNIFFED_BYTES)
                return "" if b"\0" in start else _as_text(start + stream.read())
    return ""


def ignored_pages(snapshot: Snapshot) -> Iterator[str]:
    """The Markdown files that Git ignores, except in the folders of tools."""
    tree = snapshot.tree
    yield from sorted(set(filter(is_markdown, tree.files)).difference(tree.pages))
    folders = [path for path in tree.stamps if snapshot.kind(path) == "folder"]
    for folder in islice(folders, len(folders) + MAX_FOLDERS):
        names, is_walked = snapshot.names_in(folder), folder in tree.stamps
        for name, kind in names.items() if is_walked or _MARKS_OF_TOOLS.isdisjoint(names) else ():
            path = posixpath.join(folder, name)
            if kind == "folder" and path not in tree.stamps:
                if name[0] != "." and name not in NEVER_ENTERED and snapshot.real(path) == path:
                    folders.append(path)
            elif kind == "file" and not is_walked and is_markdown(name):
                yield path


def texts_not_checked_out(snapshot: Snapshot) -> Iterator[tuple[str, str | None]]:
    """The files that a sparse checkout leaves out, with their last text, if the clone has that."""
    top = snapshot.project.root
    left_out = snapshot.left_out(top)
    if not left_out.paths:
        return
    # Imported here because only a sparse checkout needs Git's objects.
    from marktidy.workspace.history.repository import Repository

    repository = Repository(top)
    try:
        head = repository.commit_named("HEAD")
        folders = [(top, head.tree)] if head else []
        for folder, tree in folders:
            for name, entry in repository.entries(tree).items():
                path = f"{folder}/{name}"
                if path not in left_out.paths and not f"{path}/".startswith(left_out.whole_folders):
                    continue
                if entry.kind == "folder":
                    folders.append((path, entry.id))
                elif entry.kind == "file" and not os.path.lexists(path):
                    try:
                        content = repository.content(entry.id, _MOST_BYTES) or b""
                    except MarktidyError:
                        yield path, None
                        continue
                    yield path, "" if b"\0" in content[:_SNIFFED_BYTES] else _as_text(content)
    except MarktidyError:
        yield min(left_out.paths), None
    finally:
        repository.close()


def outer_snapshot(snapshot: Snapshot) -> Snapshot | None:
    """A snapshot of the repository of which this project is a submodule, if it is one."""
    root = Path(snapshot.project.root)
    top = project_root(root)
    is_submodule = top and snapshot.project.root in checkouts.submodules(top.as_posix())
    return snapshot.workspace.snapshot(root) if is_submodule else None


def _as_text(content: bytes) -> str:
    text = content.decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
