"""Reads Git's own folder. Git is not asked, since a repository can make it run programs."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from marktidy.patterns import regex
from marktidy.workspace.files import naming

_HAS_LONG_HASHES = regex(r"(?im)^\s*objectformat\s*=\s*sha256")
# In version 4 of the index, a path starts with how much of the one before is dropped.
_WHOLE_PATH = rb"()([^\0]*+)\0"
_SHORTENED_PATH = rb"([\x80-\xff]{0,3}[\0-\x7f])([^\0]*+)\0"


class IndexEntry(NamedTuple):
    # From the repository's top. In a sparse index it may be a folder's, with a slash at the end.
    path: str
    # Whether Git does not keep it on the disk.
    is_skipped: bool


def index_file(top: str) -> str:
    """Where the repository lists the files that it tracks."""
    return os.path.join(own_git_folder(top), "index")


def index_entries(top: str) -> Iterator[IndexEntry]:
    """All that the repository tracks. A split index may give stale entries."""
    is_sha256 = bool(_HAS_LONG_HASHES.search(text_in(git_folder(top), "config")))
    for index in _indexes(top):
        yield from (entry for entry in _entries_in(index, is_sha256) if entry.path)


def may_be_tracked(top: str) -> Callable[[str], bool]:
    """A test that is false for most paths that start no tracked one, and parses no index."""
    indexes = list(_indexes(top))
    return lambda path: any(
        int.from_bytes(index[4:8]) == 4 or path.encode(errors="surrogateescape") in index
        for index in indexes
    )


def _indexes(top: str) -> Iterator[bytes]:
    folder = own_git_folder(top)
    with suppress(OSError):
        for name in os.listdir(folder):
            if name == "index" or name.startswith("sharedindex."):
                with open(os.path.join(folder, name), "rb") as stream:
                    yield stream.read()


def _entries_in(index: bytes, is_sha256: bool) -> Iterator[IndexEntry]:
    version, count = int.from_bytes(index[4:8]), int.from_bytes(index[8:12])
    pattern = re.compile(_SHORTENED_PATH if version == 4 else _WHOLE_PATH)
    start, path = 12, b""
    for _ in range(count):
        # An entry has times and sizes, a hash, one or two words of flags, and its path.
        flags = start + 40 + (32 if is_sha256 else 20)
        at = flags + (4 if int.from_bytes(index[flags : flags + 1]) & 0x40 else 2)
        if not (found := pattern.match(index, at)):
            return
        dropped = reduce(lambda high, byte: (high + 1) << 7 | byte & 0x7F, found[1], -1)
        path = (path[: len(path) - dropped] if version == 4 else b"") + found[2]
        start = found.end() + (0 if version == 4 else (start - found.end()) % 8)
        is_skipped = at == flags + 4 and bool(index[flags + 2] & 0x40)
        yield IndexEntry(path.decode(errors="surrogateescape"), is_skipped)


def own_git_folder(top: str) -> str:
    """Git's folder. In a submodule or a worktree, `.git` is a file that says where it is."""
    return os.path.join(top, text_in(top, ".git").removeprefix("gitdir:").strip() or ".git")


def git_folder(top: str) -> str:
    git = own_git_folder(top)
    return os.path.join(git, text_in(git, "commondir").strip())


def text_in(folder: str, name: str) -> str:
    file = os.path.join(folder, name)
    if not os.path.isfile(file):
        return ""
    with naming(file), open(file, encoding="utf-8-sig", errors="surrogateescape") as stream:
        return stream.read()
