"""Where a checkout comes from, and which of its repository's files it lacks.

Only Git's small text files are read, and its index where the checkout is sparse.
"""

import os
import posixpath
import re
from typing import NamedTuple

from marktidy.flavors.routing.routes import Remote, is_markdown
from marktidy.patterns import regex
from marktidy.workspace.git.folders import git_folder, index_entries, own_git_folder, text_in

# A fork's own address, and that of the project that it was forked from.
_USUAL_REMOTES = ("origin", "upstream")
_USUAL_BRANCHES = ("main", "master")
_REMOTE_SECTION = regex(r'(?im)^[ \t]*\[remote +"(?P<name>[^"\n]+)"\](?P<keys>(?:.|\n(?!\s*\[))*)')
_URL_KEY = regex(r'(?im)^[ \t]*url[ \t]*=[ \t]*"?([^\s"]+)')
# `https://user@host:port/path`, `ssh://…` or `user@host:path`.
_REMOTE_URL = regex(
    r"(?:\w[\w+]*://)?(?:[^/]*@)?(?:ssh\.|altssh\.|www\.)?(?P<host>[\w-]+(?:\.[\w-]+)+)"
    r"(?::\d+/|:/?|/)(?P<path>.+?)(?:\.git)?/?"
)
_SUBMODULE_PATH = regex(r'(?im)^[ \t]*path[ \t]*=[ \t]*"?(.+?)/?"?[ \t]*$')


class LeftOut(NamedTuple):
    """What Git tracks and a sparse checkout does not put on the disk, as absolute paths."""

    # The files, and the folders that hold any.
    paths: frozenset[str] = frozenset()
    # The folders that a sparse index lists in place of their files.
    whole_folders: tuple[str, ...] = ()
    # The folders that hold such a page, or may, at any depth.
    around_pages: frozenset[str] = frozenset()


def remotes(top: str) -> tuple[Remote, ...]:
    """The places where the repository at `top` is published. Other remotes may be anybody's."""
    git = git_folder(top)
    urls = {
        section["name"]: url[1]
        for section in _REMOTE_SECTION.finditer(text_in(git, "config"))
        if (url := _URL_KEY.search(section["keys"]))
    }
    names = list(urls) if len(urls) == 1 else [name for name in _USUAL_REMOTES if name in urls]
    return tuple(
        Remote(name, found["host"].lower(), found["path"], _default_branch(top, name))
        for name in names
        if (found := _REMOTE_URL.fullmatch(urls[name]))
    )


def submodules(top: str) -> tuple[str, ...]:
    """The folder of each submodule, whether or not it is checked out."""
    paths = _SUBMODULE_PATH.findall(text_in(top, ".gitmodules"))
    return tuple(posixpath.join(top, path) for path in paths)


def is_sparse(top: str) -> bool:
    return os.path.isfile(os.path.join(own_git_folder(top), "info", "sparse-checkout"))


def left_out(top: str) -> LeftOut:
    skipped = [f"{top}/{entry.path}" for entry in index_entries(top) if entry.is_skipped]
    folders = tuple(path for path in skipped if path.endswith("/"))
    pages = [path for path in skipped if is_markdown(path)]
    return LeftOut(_with_parents(skipped), folders, _with_parents([*pages, *folders]))


def _default_branch(top: str, remote: str) -> str:
    """The branch that the remote named when it was cloned, or else the one with a usual name."""
    git, start = git_folder(top), f"refs/remotes/{remote}/"
    if (head := text_in(git, start + "HEAD").strip()).startswith(f"ref: {start}"):
        return head.removeprefix(f"ref: {start}")
    listed = text_in(git, "packed-refs") + text_in(own_git_folder(top), "HEAD")
    for place in (start, "refs/heads/"):
        branches = [
            name
            for name in _USUAL_BRANCHES
            if text_in(git, place + name) or re.search(rf"(?m) {re.escape(place + name)}$", listed)
        ]
        if branches:
            return branches[0] if len(branches) == 1 else ""
    return ""


def _with_parents(paths: list[str]) -> frozenset[str]:
    found: set[str] = set()
    for path in paths:
        while path and path not in found:
            found.add(path)
            path = path.rpartition("/")[0]
    return frozenset(found)
